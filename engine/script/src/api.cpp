// The C functions of a ScriptEngine.
#include "scripts.h"

using namespace xg;
using namespace xg::runtime;

namespace {

/// Gives read(node), or a default value if the engine or the module is gone.
template <class Read>
auto ReadNode(ScriptEngineId engine, ScriptId module, Read&& read) -> decltype(read(std::declval<Node&>())) {
    Scripts* scripts = ScriptEngines::Find(engine);
    if (!scripts) return {};
    const auto lock = scripts->threads.LockToRead();
    Node* node = scripts->tree.Find(module);
    if (!node) return {};
    return read(*node);
}

/// Changes what a module does. A failure is reported, since such calls sit in an Init with no check around them.
Code ChangeNode(ScriptEngineId engine, ScriptId module, StringView action, FunctionRef<Code(Node&)> change) {
    return ScriptEngines::With(engine, [&](Scripts& self) {
        return self.errors.ReportIfFailed(self.Enter(action, [&]() -> Code {
            XG_TRY_ASSIGN(Node * node, self.tree.Expect(module));
            if (node == &self.tree.Root() || (node->runsFree && node->state != ScriptState::Starting))
                return Fail(Code::InvalidState, "the root cannot {}, and an Async module only in its Init", action);
            self.tree.NoteChange();
            return change(*node);
        }));
    });
}

ScriptId IdOf(const Node* node) { return node ? node->id : ScriptId(); }

} // namespace

Code xg_scripts_create(Sized<const ScriptEngineDesc> given, ScriptEngineId* engine) {
    return Guard([&]() -> Code {
        const ScriptEngineDesc desc = given.Read();
        Executor executor;
        if (desc.pool != WorkerPoolId()) XG_TRY(xg_pool_get_executor(desc.pool, &executor));
        *engine = ScriptEngines::Adopt(std::make_unique<Scripts>(desc));
        ScriptEngines::Find(*engine)->lifecycle.SetEngineId(*engine);
        return Code::Ok;
    });
}

Code xg_scripts_destroy(ScriptEngineId engine) {
    const Code code = xg_scripts_clear(engine); // while the handle still works, for the modules' Shutdown
    if (code == Code::Ok) ScriptEngines::Take(engine);
    return code;
}

Code xg_scripts_clear(ScriptEngineId engine) {
    return ScriptEngines::With(engine, [&](Scripts& self) { return self.Clear(); });
}

Code xg_scripts_tick(ScriptEngineId engine, float dt) {
    return ScriptEngines::With(engine, [&](Scripts& self) { return self.Tick(dt); });
}

Code xg_scripts_draw(ScriptEngineId engine, float blend) {
    return ScriptEngines::With(
        engine, [&](Scripts& self) { return self.EnterBetweenTicks("draw", [&] { return self.ticker.Draw(blend); }); });
}

uint64_t xg_scripts_tick_count(ScriptEngineId engine) {
    const Scripts* scripts = ScriptEngines::Find(engine);
    return scripts ? scripts->ticker.Count() : 0;
}

uint64_t xg_scripts_error_count(ScriptEngineId engine) {
    const Scripts* scripts = ScriptEngines::Find(engine);
    return scripts ? scripts->errors.Count() : 0;
}

CodecRegistryId xg_scripts_codecs(ScriptEngineId engine) {
    const Scripts* scripts = ScriptEngines::Find(engine);
    return scripts ? scripts->codecsId.Get() : CodecRegistryId();
}

void xg_scripts_executor(ScriptEngineId engine, Executor* executor) {
    Scripts* scripts = ScriptEngines::Find(engine);
    *executor = scripts ? scripts->turns.OrderedExecutor() : Executor();
}

Code xg_scripts_add_host(ScriptEngineId engine, const ScriptHost* host) {
    return ScriptEngines::With(engine, [&](Scripts& self) {
        const auto lock = self.threads.LockToWrite();
        return self.hosts.Add(*host);
    });
}

Code xg_scripts_add_type(ScriptEngineId engine, const ScriptType* type) {
    return ScriptEngines::With(engine, [&](Scripts& self) {
        const auto lock = self.threads.LockToWrite();
        return self.hosts.AddNativeType(*type);
    });
}

Code xg_scripts_add_group(ScriptEngineId engine, StringView name, StringView after) {
    return ScriptEngines::With(engine, [&](Scripts& self) {
        return self.Enter("add a dispatch group",
                          [&]() -> Code { return self.schedule.Place(name, after).GetError(); });
    });
}

Code xg_scripts_defer(ScriptEngineId engine, Function<Code()>* work) {
    return ScriptEngines::With(engine, [&](Scripts& self) { return self.messages.Defer(std::move(*work)); });
}

Code xg_scripts_describe(ScriptEngineId engine, String* text) {
    return ScriptEngines::With(engine, [&](Scripts& self) {
        return self.EnterBetweenTicks("describe it", [&] {
            *text = Describe(self.tree, self.schedule);
            return Code::Ok;
        });
    });
}

Code xg_script_add(ScriptEngineId engine, const ScriptDesc* desc, ScriptId* module) {
    if (!ScriptEngines::Find(engine) && desc->instance && desc->type) desc->type->destroy(desc->instance);
    return ScriptEngines::With(engine, [&](Scripts& self) { return self.Add(*desc, module); });
}

Code xg_script_remove(ScriptEngineId engine, ScriptId module) {
    return ScriptEngines::With(engine, [&](Scripts& self) { return self.Remove(module); });
}

Code xg_script_move(ScriptEngineId engine, ScriptId module, ScriptId parent) {
    return ScriptEngines::With(engine, [&](Scripts& self) { return self.Move(module, parent); });
}

void xg_script_info(ScriptEngineId engine, ScriptId module, ScriptInfo* info) {
    *info = ReadNode(engine, module, [](const Node& node) {
        return ScriptInfo{node.state,
                          node.domain,
                          IdOf(node.parent),
                          IdOf(node.firstChild),
                          IdOf(node.next),
                          IdOf(node.previous),
                          node.name,
                          node.type.name,
                          node.group ? node.group->name.View() : ""};
    });
}

ScriptId xg_script_find(ScriptEngineId engine, ScriptId from, StringView path) {
    return ReadNode(engine, from, [&](Node& node) { return IdOf(node.Follow(path)); });
}

void xg_script_path(ScriptEngineId engine, ScriptId module, String* path) {
    *path = ReadNode(engine, module, [](const Node& node) { return node.Path(); });
}

void* xg_script_fields(ScriptEngineId engine, ScriptId module, uint64_t typeKey) {
    return ReadNode(engine, module,
                    [&](const Node& node) { return node.type.fieldsType.key == typeKey ? node.Fields() : nullptr; });
}

Random* xg_script_random(ScriptEngineId engine, ScriptId module) {
    return ReadNode(engine, module, [](Node& node) { return &node.random; });
}

Code xg_script_declare_access(ScriptEngineId engine, ScriptId module, StringView what, bool writes) {
    return ChangeNode(engine, module, "declare access", [&](Node& node) {
        node.accesses.push_back({what, writes});
        return Code::Ok;
    });
}

Code xg_script_add_step(ScriptEngineId engine, ScriptId module, StringView description, Function<Code(float)>* step) {
    return ChangeNode(engine, module, "add a step", [&](Node& node) -> Code {
        if (!*step) return Fail(Code::InvalidArgument, "the step is empty");
        node.steps.push_back({std::move(*step), description});
        return Code::Ok;
    });
}

Code xg_message_handle(ScriptEngineId engine, ScriptId module, StringView typeName, MessageHandler* handler) {
    return ChangeNode(engine, module, "add a handler", [&](Node& node) -> Code {
        if (!*handler) return Fail(Code::InvalidArgument, "the handler of {} is empty", typeName);
        const uint64_t key = HashName(typeName);
        if (node.HandlerFor(key)) return Fail(Code::AlreadyExists, "{} already handles {}", node.Path(), typeName);
        node.AddHandler({key, std::move(*handler), typeName});
        return Code::Ok;
    });
}

Code xg_message_send(ScriptEngineId engine, ScriptId sender, const Route* route, const TypeInfo* type, bool trivial,
                     const void* message) {
    return ScriptEngines::With(engine,
                               [&](Scripts& self) { return self.Send(sender, *route, *type, trivial, message); });
}

Code xg_message_send_encoded(ScriptEngineId engine, ScriptId sender, const Route* route, const Payload* message) {
    return ScriptEngines::With(engine,
                               [&](Scripts& self) { return self.messages.SendEncoded(sender, *route, *message); });
}

Code xg_system_register(ScriptEngineId engine, ScriptId module, const SystemTable* system) {
    if (!ScriptEngines::Find(engine) && system->self && system->destroy) system->destroy(system->self);
    return ScriptEngines::With(engine, [&](Scripts& self) { return self.RegisterSystem(module, *system); });
}

void* xg_system_get(ScriptEngineId engine, ScriptId module, uint64_t typeKey) {
    Scripts* scripts = ScriptEngines::Find(engine);
    if (!scripts) return nullptr;
    const auto lock = scripts->threads.LockToRead();
    const Node* node = scripts->tree.Find(module);
    return node ? scripts->scopes.Get(*node, typeKey) : nullptr;
}

Code xg_system_require(ScriptEngineId engine, ScriptId module, StringView user, Span<const TypeInfo> needs,
                       void** systems) {
    return ScriptEngines::With(engine, [&](Scripts& self) -> Code {
        const auto lock = self.threads.LockToRead();
        XG_TRY_ASSIGN(Node * node, self.tree.Expect(module));
        return self.scopes.Require(*node, user, needs, systems);
    });
}
