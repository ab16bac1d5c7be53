#include "host.h"

#include "hosted_system.h"
#include <script/internal/for_engine.h>
#include <script/internal/tables.h>
#include <xg/runtime/host_maps.h>
#include <xg/runtime/named_resource.h>

namespace xg::runtime {

void HostDeleter::operator()(Host* host) const { HostHandles::Take(host->context.id); }

Code Host::Attach(const CodeHost& offered) {
    table = CopyTable(offered);
    if (!table.forEachType) return Fail(Code::InvalidArgument, "the script host {} has no forEachType", name);
    if (name == "native") return Code::Ok; // which a ScriptEngine has already
    const auto forEachType = [](void* self, FunctionRef<void(const ScriptType*)> visit) {
        static_cast<Host*>(self)->ForEachType(visit);
    };
    const ScriptHost source{.name = name, .self = this, .forEachType = forEachType};
    return xg_scripts_add_host(context.scripts, &source);
}

Result<OwnedHost> Host::Fork(ScriptEngineId scripts, ecs::WorldId world) const {
    if (name == "native") {
        Result<> status;
        ForEachType([&](const ScriptType* type) {
            if (status) status = Check(xg_scripts_add_type(scripts, type));
        });
        XG_TRY(status);
    }
    if (!table.fork) return OwnedHost();
    const HostId id = HostHandles::Adopt(std::make_unique<Host>(name, context, declared, api));
    OwnedHost twin(HostHandles::Find(id));
    twin->context.id = id;
    twin->context.scripts = scripts;
    twin->context.world = world;
    twin->readSettings = [](const TypeDesc*, void*) {};
    twin->findAssetType = findAssetType;
    twin->isTwin = true;
    CodeHost offered;
    XG_TRY(table.fork(table.self, &twin->context, &offered));
    XG_TRY(twin->Attach(offered));
    return twin;
}

void Host::Close() {
    isClosing = true;
    beforeTick = nullptr;
    ForgetModuleTypes();
    if (const CodeHost closed = std::exchange(table, {}); closed.destroy) closed.destroy(closed.self);
}

void Host::ForEachType(FunctionRef<void(const ScriptType*)> visit) const {
    if (table.forEachType) table.forEachType(table.self, visit);
}

void Host::ForgetModuleTypes() const { ForgetHostedTypes(context.scripts); }

void Host::Swap() const {
    table.swap(table.self);
    ForgetModuleTypes();
}

void Host::Withdraw() {
    xg_types_remove_owner(context.types, Owner());
    declared.Retire(Owner());
}

Code Host::Declare() {
    isDeclaring = true;
    beforeTick = nullptr;
    const Code code = table.declare ? table.declare(table.self) : Code::Ok;
    isDeclaring = false;
    ForgetModuleTypes();
    moduleTypes.clear();
    ForEachType([&](const ScriptType* type) {
        moduleTypes.insert(HashName(type->name));
        if (code == Code::Ok) declared.MarkPrivate(type->fieldsType.described);
    });
    return code;
}

Code Host::ExpectDeclaring() const {
    return isDeclaring ? Code::Ok : Fail(Code::InvalidState, "the host {} may define types only in declare", name);
}

Code Host::Define(const TypeDef& def, Span<const MethodDef> methods, const TypeSchema** schema) {
    XG_TRY(ExpectDeclaring());
    if (isTwin) {
        const TypeSchema* known = xg_types_find(context.types, def.name);
        if (schema) *schema = known;
        return known ? Code::Ok : Fail(Code::NotFound, "{} was not declared when the code first ran", def.name);
    }
    if (api.Find(def.name)) return Fail(Code::AlreadyExists, "{} is the name of an engine type", def.name);
    XG_TRY_ASSIGN(const TypeInfo* type, declared.Define(Owner(), def, methods));
    const TypeSchema* added = nullptr;
    XG_TRY(xg_types_add(context.types, type, Owner(), &added));
    if (added->desc != type->described && !methods.empty())
        return Fail(Code::AlreadyExists, "the system {} is declared twice", def.name);
    if (schema) *schema = added;
    return Code::Ok;
}

Code Host::DefineContainer(Kind kind, const TypeDesc* element, uint32_t count, const TypeDesc** desc) {
    XG_TRY(ExpectDeclaring());
    XG_TRY_ASSIGN(*desc, declared.DefineContainer(Owner(), kind, element, count));
    return Code::Ok;
}

Code Host::DefineMap(Kind kind, const TypeDesc* key, const TypeDesc* value, const TypeDesc** desc) {
    XG_TRY(ExpectDeclaring());
    XG_TRY_ASSIGN(*desc, declared.DefineMap(Owner(), kind, key, value));
    return Code::Ok;
}

Code Host::CallBeforeTicks(Code (*work)(void* self)) {
    if (!isDeclaring) return Fail(Code::InvalidState, "the host {} may ask for that only in declare", name);
    beforeTick = work;
    return Code::Ok;
}

} // namespace xg::runtime

using namespace xg;
using namespace xg::runtime;

void xg_host_read_settings(HostId host, const TypeDesc* type, void* object) {
    HostHandles::With(host, [&](Host& self) { self.readSettings(type, object); });
}

bool xg_host_is_closing(HostId host) {
    const Host* self = HostHandles::Find(host);
    return !self || self->isClosing;
}

Code xg_host_define(HostId host, const TypeDef* def, Span<const MethodDef> methods, const TypeSchema** schema) {
    return HostHandles::With(host, [&](Host& self) { return self.Define(*def, methods, schema); });
}

Code xg_host_define_container(HostId host, Kind kind, const TypeDesc* element, uint32_t count, const TypeDesc** desc) {
    return HostHandles::With(host, [&](Host& self) { return self.DefineContainer(kind, element, count, desc); });
}

Code xg_host_define_map(HostId host, Kind kind, const TypeDesc* key, const TypeDesc* value, const TypeDesc** desc) {
    return HostHandles::With(host, [&](Host& self) { return self.DefineMap(kind, key, value, desc); });
}

Code xg_host_call_before_ticks(HostId host, Code (*work)(void* self)) {
    return HostHandles::With(host, [&](Host& self) { return self.CallBeforeTicks(work); });
}

const TypeDesc* xg_host_find_type(HostId host, StringView name) {
    const Host* self = HostHandles::Find(host);
    if (!self) return nullptr;
    if (const TypeDesc* type = self->api.Find(name)) return type;
    if (const TypeDesc* type = self->findAssetType(name)) return type;
    const TypeSchema* schema = xg_types_find(self->context.types, name);
    return schema ? schema->desc : nullptr;
}

void xg_host_visit_engine_systems(HostId host, FunctionRef<void(const TypeDesc* system)> visit) {
    if (const Host* self = HostHandles::Find(host))
        for (const TypeDesc* system : self->api.Systems()) visit(system);
}

Code xg_host_register_system(HostId host, ScriptId module, const TypeSchema* type, const HostSystem* system,
                             void** fields) {
    const HostSystem offered = CopyTable(*system);
    const Host* self = HostHandles::Find(host);
    // The root outlives a reload, and the system's code does not.
    if (!self || !type || !type->desc->prototype || module == ScriptId::Root) {
        if (offered.destroy) offered.destroy(offered.self);
        return Fail(Code::InvalidArgument, "a script's system needs a host, a type from xg_host_define, and a module");
    }
    return Guard([&]() -> Code {
        const SystemTable table = MakeHostedSystem(*type, offered);
        XG_TRY(xg_system_register(self->context.scripts, module, &table));
        if (fields) *fields = table.self;
        return Code::Ok;
    });
}

Code xg_resource_of_type(ecs::WorldId world, const TypeSchema* type, void** object) {
    if ((*object = xg_ecs_resource_find(world, &type->info))) return Code::Ok;
    if (!type->desc->construct && !type->desc->prototype)
        return Fail(Code::NotFound, "the world has no {}, and that has no default value", type->info.name);
    void* made = NewObject(*type->desc);
    XG_TRY(xg_ecs_resource_insert(world, &type->info, made, DeleteObject));
    *object = made;
    return Code::Ok;
}

Code xg_host_resource(HostId host, const TypeSchema* type, void** object) {
    return HostHandles::With(host,
                             [&](const Host& self) { return xg_resource_of_type(self.context.world, type, object); });
}
