#include <xg/runtime/module_access.h>

#include "scripts.h"

#include <script/internal/tables.h>

using namespace xg;
using namespace xg::runtime;

Code xg_script_run(ScriptEngineId engine, ScriptId module, StringView during, FunctionRef<Code()> work) {
    return ScriptEngines::With(engine, [&](Scripts& self) {
        return self.Enter("run a module's code", [&]() -> Code {
            XG_TRY_ASSIGN(Node * node, self.tree.Expect(module));
            const Result<> done = Check(Guard(work));
            if (done) return Code::Ok;
            if (module == ScriptId::Root || !node->IsEnabled()) {
                self.errors.Report(Fail(done.GetCode(), "{} failed: {}", during, done.Message()));
            } else {
                self.tree.Disable(*node, during, done.GetError());
            }
            return Code::Ok;
        });
    });
}

bool xg_scripts_is_off_main(ScriptEngineId engine) {
    const Scripts* scripts = ScriptEngines::Find(engine);
    return scripts && scripts->threads.MustWait();
}

const TypeDesc* xg_script_fields_type(ScriptEngineId engine, ScriptId module) {
    Scripts* scripts = ScriptEngines::Find(engine);
    if (!scripts) return nullptr;
    const auto lock = scripts->threads.LockToRead();
    const Node* node = scripts->tree.Find(module);
    return node && node->type.fields && !node->runsFree ? DescIn(node->type.fieldsType) : nullptr;
}

ScriptId xg_script_in_init(ScriptEngineId engine) {
    const Scripts* scripts = ScriptEngines::Find(engine);
    const Node* node = scripts ? scripts->lifecycle.Starting() : nullptr;
    return node ? node->id : ScriptId::None;
}

bool xg_script_handles(ScriptEngineId engine, ScriptId module, uint64_t typeKey) {
    const Scripts* scripts = ScriptEngines::Find(engine);
    const Node* node = scripts ? scripts->tree.Find(module) : nullptr;
    return node && std::ranges::count(node->handlers, typeKey, &Node::Handler::key) > 0;
}

Code xg_message_listen(ScriptEngineId engine, const void* key, MessageListener* listener) {
    return ScriptEngines::With(engine, [&](Scripts& self) -> Code {
        if (self.threads.MustWait()) return Fail(Code::InvalidState, "only the Main domain may listen; use Defer");
        self.deliverer.listeners.Set(key, listener ? std::move(*listener) : MessageListener());
        return Code::Ok;
    });
}
