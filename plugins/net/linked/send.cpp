#include <xg/net/network.h>
#include <xg/net/send.h>
#include <xg/runtime/script_engine.h>

using namespace xg;

Code xg_net_send(ScriptEngineId scripts, const TypeDesc* type, const void* value) {
    if (auto* network = ScriptEngine(scripts).GetSystem<Network>(ScriptId::Root))
        return network->Call(*type, {}, {}, &value).GetError();
    const TypeInfo info{HashName(type->name), type->name, type->size, type->align, nullptr, type};
    const Route everyone{.kind = Route::Kind::All};
    return xg_message_send(scripts, ScriptId::Root, &everyone, &info, HasAny(type->flags, TypeFlags::Trivial), value);
}
