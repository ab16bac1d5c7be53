#include "home.h"

#include <xg/base/log.h>
#include <xg/reflect/dynamic_object.h>
#include <xg/runtime/system_fields.h>

namespace xg::net {

uint32_t Home::OwnerOf(Entity entity) const {
    const auto* networked = entities.Get<Networked>(entity);
    return networked ? networked->owner : kHostPlayer;
}

std::vector<ScriptId> Home::Modules() const {
    std::vector<ScriptId> found, waiting;
    if (scripts == ScriptEngineId()) return found;
    const ScriptEngine tree(scripts);
    for (waiting = {tree.Info(ScriptId::Root).firstChild}; !waiting.empty();) {
        const ScriptId module = waiting.back();
        waiting.pop_back();
        if (module == ScriptId::None) continue;
        const ScriptInfo info = tree.Info(module);
        if (info.state == ScriptState::Running || info.state == ScriptState::Starting) found.push_back(module);
        waiting.insert(waiting.end(), {info.nextSibling, info.firstChild});
    }
    return found;
}

void* Home::FieldsOf(ScriptId module, const ReplicatedType& type) const {
    void* own = module == ScriptId::Root ? xg_ecs_resource_find(world, type.info)
                                         : xg_script_fields(scripts, module, type.info->key);
    return own ? own : xg_system_fields(scripts, module, type.info->key);
}

void Home::NoteWritten(ScriptId module, const ReplicatedType& type) const {
    if (xg_system_fields_written(scripts, module, type.info->key) != Code::Ok) LogError("{}", xg_error_message());
}

bool Home::CanRun(const Rpc& rpc, Entity holder) const {
    if (!rpc.IsOfComponent()) return true;
    const TypeSchema* type = xg_types_find(types, rpc.type->name);
    return type && xg_ecs_has(world, holder, &type->info);
}

Result<> Home::Run(const Rpc& rpc, Entity holder, const void* const* arguments, uint32_t caller) {
    const TypeSchema* type = xg_types_find(types, rpc.type->name);
    if (!type) return Fail(Code::NotFound, "the type of the RPC {} is not registered", rpc.name);
    if (!rpc.method) {
        DynamicObject message(*rpc.type, arguments[0]);
        if (auto* field = message.Find<uint32_t>("caller")) *field = caller;
        const Route everyone{.kind = Route::Kind::All};
        const bool trivial = HasAny(rpc.type->flags, TypeFlags::Trivial);
        return Check(xg_message_send(scripts, ScriptId::Root, &everyone, &type->info, trivial, message.Data()));
    }

    Result<> outcome;
    const auto callOn = [&](void* object) {
        if (object && outcome) outcome = rpc.method->Call(object, const_cast<void* const*>(arguments));
    };
    const uint32_t outerCaller = std::exchange(status.caller, caller);
    if (rpc.IsOfComponent()) {
        callOn(xg_ecs_write(world, holder, &type->info));
    } else {
        callOn(xg_system_fields(scripts, ScriptId::Root, type->info.key));
        for (const ScriptId module : Modules()) {
            void* own = xg_script_fields(scripts, module, type->info.key);
            callOn(own ? own : xg_system_fields(scripts, module, type->info.key));
        }
    }
    status.caller = outerCaller;
    return outcome;
}

ComponentWatch::ComponentWatch(const Schema& schema, ecs::WorldId world) {
    for (const ReplicatedType& type : schema.types) {
        ecs::ObserverId id{};
        if (type.isComponent) xg_ecs_observer_create(world, type.info, ecs::Events::All, nullptr, &id);
        observers.emplace_back(id);
    }
}

ecs::Changes ComponentWatch::Poll(TypeIndex type) {
    ecs::Changes changes;
    if (observers[type]) xg_ecs_observer_poll(observers[type].Get(), &changes);
    return changes;
}

} // namespace xg::net
