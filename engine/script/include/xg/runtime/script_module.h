// The unit that a C++ game is organised in.
//
//     XG_STRUCT() class Player : public xg::ScriptModule {
//     public:
//         XG_FIELD() float health = 100; // set by project.json, kept by snapshots
//
//         xg::Result<> Init(xg::ScriptEngine*) override {
//             On(&Player::OnHit);
//             return Require(input);
//         }
//         void Update(float dt) override { if (health <= 0) Send(Died{}, xg::Route::ToParent()); }
//         void OnHit(const Hit& hit) { health -= hit.damage; }
//
//     private:
//         const xg::Input* input = nullptr;
//     };
#pragma once

#include <xg/ecs/dispatcher.h>
#include <xg/reflect/dynamic_object.h>
#include <xg/runtime/script_engine.h>

namespace xg {

class ScriptModule : public Messenger {
public:
    ScriptModule() = default;
    ScriptModule(const ScriptModule&) = delete;
    ScriptModule& operator=(const ScriptModule&) = delete;
    virtual ~ScriptModule() = default;

    /// Runs once, on the Main domain, after the parent's. The functions below work from here on.
    virtual Result<> Init(ScriptEngine* /*engine*/) { return {}; }
    virtual void Update(float /*dt*/) {}
    /// Once a frame, on the Main domain, `blend` of the way to the next tick. It must not change the simulation.
    virtual void Draw(float /*blend*/) {}
    /// Runs if Init succeeded: after the children's, and before the module's systems are destroyed.
    virtual void Shutdown() {}
    /// An override is asked after Init and after each Update. False disables the module.
    virtual bool IsValid() const { return scripts.IsEnabled(this); }

    ScriptId Id() const { return sender; }
    ScriptEngine& Scripts() { return scripts; }
    const ScriptEngine& Scripts() const { return scripts; }

    /// The module's own seeded stream, which snapshots hold.
    Random& GetRandom() { return *xg_script_random(engineId, Id()); }

    template <class Module, class... Arguments>
    Result<ScriptId> AddChild(StringView name = {}, Arguments&&... arguments) {
        return scripts.Add<Module>(this, name, std::forward<Arguments>(arguments)...);
    }

    template <class T>
    T* GetSystem() const {
        return scripts.GetSystem<T>(this);
    }
    template <class... Types>
    Result<> Require(Types*&... systems) {
        return scripts.Require(this, systems...);
    }

    /// Handles the message that a method takes: void (const Message&), or with Delivery& as well.
    template <class Module, class Return, class Message, class... Rest>
    Reported On(Return (Module::*method)(const Message&, Rest...)) {
        return On<Message>([self = static_cast<Module*>(this), method](const Message& message, Rest... rest) {
            return (self->*method)(message, rest...);
        });
    }
    /// The same with any callable. A handler may return a Result; a failure disables the module.
    template <class Message, class Handler>
    Reported On(Handler handler) {
        return Handle(TypeName<Message>(), [handler, codecs = xg_scripts_codecs(engineId)](const Payload* payload,
                                                                                           Delivery* delivery) mutable {
            return Guard([&] {
                Message message{};
                const Code decoded = CodecRegistry(codecs).DecodeInto(*payload, message);
                return decoded == Code::Ok ? Invoke(handler, message, *delivery) : decoded;
            });
        });
    }

    /// The same for a type defined at run time: handler(const DynamicObject&), or with Delivery& as well.
    template <class Handler>
    Reported OnDynamic(const TypeDesc& type, Handler handler) {
        return Handle(type.name, [handler, &type, codecs = xg_scripts_codecs(engineId)](const Payload* payload,
                                                                                        Delivery* delivery) mutable {
            return Guard([&]() -> Code {
                DynamicObject message(type);
                XG_TRY(CodecRegistry(codecs).DecodeDynamic(*payload, message));
                return Invoke(handler, message, *delivery);
            });
        });
    }

    /// Builds a Dispatcher on the world in scope. It runs after each Update of this module, and ends with it.
    Result<> AddSystems(ecs::DispatcherBuilder& systems) {
        ecs::World* world = nullptr;
        XG_TRY(Require(world));
        XG_TRY_ASSIGN(ecs::Dispatcher dispatcher, systems.Build(*world));
        Writes<ecs::World>();
        const String stages = dispatcher.Describe();
        Function<Code(float)> step(
            [owned = std::move(dispatcher)](float dt) mutable -> Code { return owned.Update(dt).GetError(); });
        return Check(xg_script_add_step(engineId, Id(), stages, &step));
    }
    /// The same for ECS systems whose constructors take nothing.
    template <class... Systems>
    Result<> AddSystems() {
        ecs::DispatcherBuilder builder;
        (builder.AddSystem<Systems>(), ...);
        return AddSystems(builder);
    }

    /// Modules off the Main domain run together unless these say that they would collide. Then they take turns, in
    /// tree order. T is a component, a system, or any type that stands for shared data.
    template <class... T>
    void Reads() {
        (xg_script_declare_access(engineId, Id(), TypeName<T>(), false), ...);
    }
    template <class... T>
    void Writes() {
        (xg_script_declare_access(engineId, Id(), TypeName<T>(), true), ...);
    }

    template <class Work>
    Reported Defer(Work work) {
        return scripts.Defer(std::move(work));
    }

private:
    template <class Module>
    friend const ScriptType& ScriptTypeOf();

    Code Start(ScriptEngineId engine, ScriptId id) {
        engineId = engine;
        sender = id;
        scripts = ScriptEngine(engine);
        return Guard([&] { return Init(&scripts); });
    }

    Reported Handle(StringView typeName, MessageHandler handler) {
        return xg_message_handle(engineId, Id(), typeName, &handler);
    }

    template <class Handler, class Message>
    static Code Invoke(Handler& handler, const Message& message, Delivery& delivery) {
        if constexpr (std::is_invocable_v<Handler&, const Message&, Delivery&>) {
            return Guard([&] { return handler(message, delivery); });
        } else {
            return Guard([&] { return handler(message); });
        }
    }

    ScriptEngine scripts{ScriptEngineId()};
};

/// A C++ module's table. What the class does not override stays null, and so costs nothing.
template <class Module>
const ScriptType& ScriptTypeOf() {
    static_assert(std::is_base_of_v<ScriptModule, Module>, "a module derives publicly from xg::ScriptModule");
    static constexpr auto kAs = [](void* instance) -> ScriptModule& { return *static_cast<Module*>(instance); };
    static constexpr ScriptType kType = [] {
        using Inherited = void (ScriptModule::*)(float);
        ScriptType type{.name = TypeName<Module>(), .fieldsType = TypeOf<Module>()};
        if constexpr (requires { Module::kDispatchGroup; }) type.group = Module::kDispatchGroup;
        if (type.group == "Async") type.domain = ThreadDomain::Worker;
        if constexpr (requires { Module::kThreadDomain; }) type.domain = Module::kThreadDomain;
        if constexpr (requires { Module::kGroupFollows; }) type.groupFollows = Module::kGroupFollows;
        if constexpr (std::is_default_constructible_v<Module>)
            type.create = [](void*, void** instance) { return Guard([&] { *instance = new Module(); }); };
        type.destroy = [](void* instance) { delete static_cast<Module*>(instance); };
        type.fields = [](void* instance) { return instance; };
        type.init = [](void* instance, ScriptEngineId engine, ScriptId id) { return kAs(instance).Start(engine, id); };
        type.shutdown = [](void* instance) { return Guard([&] { kAs(instance).Shutdown(); }); };
        if constexpr (!requires { requires std::is_same_v<decltype(&Module::Update), Inherited>; })
            type.update = [](void* instance, float dt) { return Guard([&] { kAs(instance).Update(dt); }); };
        if constexpr (!requires { requires std::is_same_v<decltype(&Module::Draw), Inherited>; })
            type.draw = [](void* instance, float blend) { return Guard([&] { kAs(instance).Draw(blend); }); };
        if constexpr (!requires {
                          requires std::is_same_v<decltype(&Module::IsValid), bool (ScriptModule::*)() const>;
                      })
            type.isValid = [](void* instance) {
                bool valid = false;
                Guard([&] { valid = kAs(instance).IsValid(); });
                return valid;
            };
        return type;
    }();
    return kType;
}

} // namespace xg
