// The tree of script modules, with its systems, messages and schedule. It works without the rest of the engine.
#pragma once

#include <xg/math/random.h>
#include <xg/reflect/pools.h>
#include <xg/runtime/codecs.h>
#include <xg/runtime/route.h>
#include <xg/runtime/system.h>
#include <xg/tasks/worker_pool.h>

namespace xg {

class Snapshotter;

struct ScriptEngineDesc {
    /// Must outlive the engine. With none, Worker and Pinned modules run on the thread that ticks.
    WorkerPoolId pool{};
    uint64_t seed = 0;
    /// How many bytes of messages may wait in one queue.
    uint32_t queueBytes = 16 << 20;
};

/// A module to add. It is `instance`, which the engine then owns, or else a new one of `type` or of `typeName`.
struct ScriptDesc {
    ScriptId parent = ScriptId::Root;
    /// Defaults to the type's name without its namespace.
    StringView name;
    StringView typeName;
    const ScriptType* type = nullptr;
    void* instance = nullptr;
    Reserved<16> reserved{};
};

enum class ScriptState : uint32_t { Missing, Starting, Running, Disabled, Stopping };

/// A module's place in the tree. The text lasts as long as the module.
struct ScriptInfo {
    ScriptState state = ScriptState::Missing;
    ThreadDomain domain = ThreadDomain::Main;
    ScriptId parent{}, firstChild{}, nextSibling{}, previousSibling{};
    StringView name, type, group;
    Reserved<16> reserved{};
};

using MessageHandler = Function<Code(const Payload* message, Delivery* delivery)>;

/// The outcome of a call whose failure the engine also logs and counts, so the caller need not look at it.
struct Reported : Result<> {
    Reported(Code code) {
        if (code != Code::Ok) error = {code, xg_error_message()};
    }
};

} // namespace xg

XG_API xg::Code xg_scripts_create(xg::Sized<const xg::ScriptEngineDesc> desc, xg::ScriptEngineId* engine);
XG_API xg::Code xg_scripts_destroy(xg::ScriptEngineId engine);
XG_API xg::Code xg_scripts_clear(xg::ScriptEngineId engine);
XG_API xg::Code xg_scripts_tick(xg::ScriptEngineId engine, float dt);
XG_API xg::Code xg_scripts_draw(xg::ScriptEngineId engine, float blend);
XG_API uint64_t xg_scripts_tick_count(xg::ScriptEngineId engine);
XG_API uint64_t xg_scripts_error_count(xg::ScriptEngineId engine);
XG_API xg::CodecRegistryId xg_scripts_codecs(xg::ScriptEngineId engine);
XG_API void xg_scripts_executor(xg::ScriptEngineId engine, xg::Executor* executor);
XG_API xg::Code xg_scripts_add_host(xg::ScriptEngineId engine, const xg::ScriptHost* host);
/// Gives the type to the native host.
XG_API xg::Code xg_scripts_add_type(xg::ScriptEngineId engine, const xg::ScriptType* type);
XG_API xg::Code xg_scripts_add_group(xg::ScriptEngineId engine, xg::StringView name, xg::StringView after);
XG_API xg::Code xg_scripts_defer(xg::ScriptEngineId engine, xg::Function<xg::Code()>* work);
XG_API xg::Code xg_scripts_add_sections(xg::ScriptEngineId engine, xg::Snapshotter* snapshotter, xg::PoolsId pools,
                                        xg::FunctionRef<xg::Code()> addOthers);
XG_API xg::Code xg_scripts_describe(xg::ScriptEngineId engine, xg::String* text);

XG_API xg::Code xg_script_add(xg::ScriptEngineId engine, const xg::ScriptDesc* desc, xg::ScriptId* module);
XG_API xg::Code xg_script_remove(xg::ScriptEngineId engine, xg::ScriptId module);
XG_API xg::Code xg_script_move(xg::ScriptEngineId engine, xg::ScriptId module, xg::ScriptId parent);
XG_API void xg_script_info(xg::ScriptEngineId engine, xg::ScriptId module, xg::ScriptInfo* info);
XG_API xg::ScriptId xg_script_find(xg::ScriptEngineId engine, xg::ScriptId from, xg::StringView path);
XG_API void xg_script_path(xg::ScriptEngineId engine, xg::ScriptId module, xg::String* path);
/// Null unless the module's fields are of this type.
XG_API void* xg_script_fields(xg::ScriptEngineId engine, xg::ScriptId module, uint64_t typeKey);
XG_API xg::Random* xg_script_random(xg::ScriptEngineId engine, xg::ScriptId module);
XG_API xg::Code xg_script_declare_access(xg::ScriptEngineId engine, xg::ScriptId module, xg::StringView what,
                                         bool writes);
/// Work that follows each Update of the module, and is destroyed before its Shutdown.
XG_API xg::Code xg_script_add_step(xg::ScriptEngineId engine, xg::ScriptId module, xg::StringView description,
                                   xg::Function<xg::Code(float dt)>* step);

/// Takes the system over even when it fails.
XG_API xg::Code xg_system_register(xg::ScriptEngineId engine, xg::ScriptId module, const xg::SystemTable* system);
XG_API void* xg_system_get(xg::ScriptEngineId engine, xg::ScriptId module, uint64_t typeKey);
/// `user` names who asks, for the error's chain; it may be empty.
XG_API xg::Code xg_system_require(xg::ScriptEngineId engine, xg::ScriptId module, xg::StringView user,
                                  xg::Span<const xg::TypeInfo> needs, void** systems);

XG_API xg::Code xg_message_handle(xg::ScriptEngineId engine, xg::ScriptId module, xg::StringView typeName,
                                  xg::MessageHandler* handler);
XG_API xg::Code xg_message_send(xg::ScriptEngineId engine, xg::ScriptId sender, const xg::Route* route,
                                const xg::TypeInfo* type, bool trivial, const void* message);
XG_API xg::Code xg_message_send_encoded(xg::ScriptEngineId engine, xg::ScriptId sender, const xg::Route* route,
                                        const xg::Payload* message);

namespace xg {

/// Sends on behalf of one module, or of the root. Any thread may use it.
class Messenger {
public:
    Messenger() = default;
    Messenger(ScriptEngineId engine, ScriptId from) : engineId(engine), sender(from) {}

    template <class Message>
    Reported Send(const Message& message, const Route& route) const {
        if constexpr (std::is_same_v<Message, DynamicObject>) {
            Array<uint8_t> storage;
            const Result<Payload> encoded = CodecRegistry(xg_scripts_codecs(engineId)).EncodeDynamic(message, storage);
            return encoded ? xg_message_send_encoded(engineId, sender, &route, &*encoded) : Code(encoded.GetError());
        } else {
            return xg_message_send(engineId, sender, &route, &TypeOf<Message>(), std::is_trivially_copyable_v<Message>,
                                   &message);
        }
    }

    /// To everything below the sender.
    template <class Message>
    Reported Broadcast(const Message& message) const {
        return Send(message, {.kind = Route::Kind::Descendants});
    }
    /// To every module, the sender included.
    template <class Message>
    Reported SendToAll(const Message& message) const {
        return Send(message, {.kind = Route::Kind::All});
    }

protected:
    ScriptEngineId engineId{};
    ScriptId sender{};
};

template <class Module>
const ScriptType& ScriptTypeOf();

/// Owns an engine, or refers to one. Modules may make any of these calls while they run; see docs/runtime.md for
/// when a change takes effect.
class ScriptEngine : public Messenger {
public:
    explicit ScriptEngine(const ScriptEngineDesc& desc = {}) : Messenger({}, ScriptId::Root) {
        XG_ASSERT(xg_scripts_create(&desc, &engineId) == Code::Ok, xg_error_message());
        owner = Owner(engineId);
    }
    explicit ScriptEngine(ScriptEngineId borrowed) : Messenger(borrowed, ScriptId::Root) {}

    ScriptEngineId Id() const { return engineId; }

    /// Runs every group and delivers every message. It returns the first error reported since the last tick; the
    /// engine has carried on past it, and can tick again.
    Reported Tick(float dt) { return xg_scripts_tick(Id(), dt); }
    Reported Draw(float blend) { return xg_scripts_draw(Id(), blend); }
    /// Shuts every module down and destroys every system, as the end of the engine does. Not from inside a module.
    Reported Clear() { return xg_scripts_clear(Id()); }
    /// How many ticks have finished.
    uint64_t TickCount() const { return xg_scripts_tick_count(Id()); }
    uint64_t ErrorCount() const { return xg_scripts_error_count(Id()); }

    // The tree.

    /// Constructs a module and runs its Init. If that fails the module still gets its id, and is disabled. Called
    /// from off the Main domain, it waits for the end of the group and returns None.
    template <class Module, class... Arguments>
    Result<ScriptId> Add(ScriptRef parent = ScriptId::Root, StringView name = {}, Arguments&&... arguments) {
        return Add({parent.id, name, {}, &ScriptTypeOf<Module>(), new Module(std::forward<Arguments>(arguments)...)});
    }
    Result<ScriptId> Add(const ScriptDesc& desc) {
        ScriptId added{};
        XG_TRY(xg_script_add(Id(), &desc, &added));
        return added;
    }
    /// With its subtree and their systems.
    Reported Remove(ScriptRef module) { return xg_script_remove(Id(), module.id); }
    Reported Move(ScriptRef module, ScriptRef newParent) { return xg_script_move(Id(), module.id, newParent.id); }

    ScriptInfo Info(ScriptRef module) const {
        ScriptInfo info;
        xg_script_info(Id(), module.id, &info);
        return info;
    }
    bool IsEnabled(ScriptRef module) const {
        const ScriptState state = Info(module).state;
        return state == ScriptState::Running || state == ScriptState::Starting;
    }
    ScriptId ParentOf(ScriptRef module) const { return Info(module).parent; }
    Array<ScriptId> ChildrenOf(ScriptRef module) const { return List(Info(module).firstChild, {}); }
    Array<ScriptId> SiblingsOf(ScriptRef module) const { return List(Info(ParentOf(module)).firstChild, module.id); }

    /// By a path such as "/game/hud" or "../hud". None if there is no such module.
    ScriptId Find(StringView path, ScriptRef from = ScriptId::Root) const {
        return xg_script_find(Id(), from.id, path);
    }
    String PathOf(ScriptRef module) const {
        String path;
        xg_script_path(Id(), module.id, &path);
        return path;
    }
    /// Null unless the module is exactly of this type.
    template <class Module>
    Module* Get(ScriptId module) const {
        return static_cast<Module*>(xg_script_fields(Id(), module, TypeOf<Module>().key));
    }

    // Systems.

    /// The module's scope owns the system from now on.
    template <class Impl>
    Result<> RegisterSystem(ScriptRef module, Impl* system) {
        return Register(module, detail::OwnedSystemTable(system));
    }
    /// Constructs it from what XG_INJECT names: on first request, or else when the module's Init ends.
    template <class Impl>
    Result<> RegisterSystem(ScriptRef module) {
        return Register(module, detail::InjectedSystemTable<Impl>());
    }
    /// Offers any object to the scope. It must outlive the module, and snapshots leave it out.
    template <class T>
    Result<> ShareSystem(ScriptRef module, T& object) {
        return Register(module, {.type = TypeOf<T>(), .implementation = TypeOf<T>(), .system = &object});
    }

    /// The closest one, from the module up, or null. Use Require for a pointer that you keep.
    template <class T>
    T* GetSystem(ScriptRef module) const {
        static_assert(std::is_same_v<T, typename detail::LookupType<T>::Type>, "ask for the base system");
        return static_cast<T*>(xg_system_get(Id(), module.id, TypeOf<T>().key));
    }
    /// Sets each pointer, or names what is missing. The module cannot then be moved out of those systems' scopes.
    template <class... Types>
    Result<> Require(ScriptRef module, Types*&... systems) {
        return Inject<detail::Needs<std::remove_const_t<Types>...>>(module, {}, [&](auto&... found) -> Result<> {
            ((systems = &found), ...);
            return {};
        });
    }
    /// Constructs any type, such as an entity factory, from what its XG_INJECT names.
    template <class T>
    Result<T> Make(ScriptRef module) {
        return Inject<detail::NeedsOf<T>>(module, TypeName<T>(), [](auto&... found) { return Result<T>(T(found...)); });
    }

    // Scheduling.

    /// Places a custom group after another, and after any that were placed there before.
    Result<> AddGroup(StringView name, StringView after) { return Check(xg_scripts_add_group(Id(), name, after)); }

    /// Runs work() on the Main domain, where it may write anything: at once when called there, and otherwise after
    /// the group has joined, in order with the caller's messages.
    template <class Work>
    Reported Defer(Work work) {
        Function<Code()> guarded([run = std::move(work)]() mutable { return Guard(run); });
        return xg_scripts_defer(Id(), &guarded);
    }

    /// The pool, wrapped so that what its jobs send and defer keeps the order of their indices.
    Executor GetExecutor() const {
        Executor executor;
        xg_scripts_executor(Id(), &executor);
        return executor;
    }

    // Hosts and types.

    /// Lets projects, saves and Add({.typeName = ...}) make a C++ module by its qualified name.
    template <class Module>
    Result<> AddType() {
        return Check(xg_scripts_add_type(Id(), &ScriptTypeOf<Module>()));
    }
    Result<> AddHost(const ScriptHost& host) { return Check(xg_scripts_add_host(Id(), &host)); }
    CodecRegistry Codecs() const { return CodecRegistry(xg_scripts_codecs(Id())); }

    /// Lets snapshots hold the tree, the fields of modules and systems, and queued messages. Restoring runs Init and
    /// Shutdown, so add the sections that those may write to, such as a world's, in addOthers. Text and List fields
    /// point into the pools.
    Result<> AddSectionsTo(Snapshotter& snapshotter, PoolsId pools = {}, FunctionRef<Code()> addOthers = {}) {
        return Check(xg_scripts_add_sections(Id(), &snapshotter, pools, addOthers));
    }

    /// The tree with its systems and handlers, then the schedule, as text.
    String Describe() const {
        String text;
        (void)xg_scripts_describe(Id(), &text);
        return text;
    }

private:
    Result<> Register(ScriptRef module, const SystemTable& table) {
        return Check(xg_system_register(Id(), module.id, &table));
    }

    template <class Needs, class Use>
    auto Inject(ScriptRef module, StringView user, Use use) -> decltype(Needs::Apply(nullptr, use)) {
        void* found[Needs::kCount + 1] = {};
        XG_TRY(xg_system_require(Id(), module.id, user, {Needs::kTypes, Needs::kCount}, found));
        return Needs::Apply(found, use);
    }

    Array<ScriptId> List(ScriptId first, ScriptId except) const {
        Array<ScriptId> list;
        for (ScriptId at = first; at != ScriptId(); at = Info(at).nextSibling)
            if (at != except) list.Push(at);
        return list;
    }

    using Owner = Owned<ScriptEngineId, xg_scripts_destroy>;
    Owner owner;
};

} // namespace xg
