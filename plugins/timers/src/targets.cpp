#include "targets.h"

#include "field_path.h"

#include <xg/ecs/pending.h>
#include <xg/reflect/dynamic_object.h>
#include <xg/runtime/module_access.h>
#include <xg/runtime/named_resource.h>

#include <algorithm>

namespace xg::timers {
namespace {

Result<DynamicObject> MakeDefault(const TypeDesc& type) {
    if (type.kind == Kind::Struct && !type.construct && !type.prototype)
        return Fail(Code::Unsupported, "{} has no default value", type.name);
    return DynamicObject(type);
}

bool HoldsOnlyNumbers(const TypeDesc& type) {
    return type.kind == Kind::Float || type.kind == Kind::Double || HasAny(type.flags, TypeFlags::Tuple);
}

bool HoldsEntity(const TypeDesc& type, int depth = 0) {
    constexpr int kDeepest = 8; // a type may hold an array of itself
    if (type.kind == Kind::Entity || type.kind == Kind::Actor) return true;
    if (depth == kDeepest) return false;
    if (type.element && HoldsEntity(*type.element, depth + 1)) return true;
    return std::ranges::any_of(type.fields,
                               [&](const FieldDesc& field) { return HoldsEntity(*field.type, depth + 1); });
}

} // namespace

Targets::Targets(PluginSetup& setup)
    : scripts(setup.Scripts()), world(setup.Get<ecs::World>().Id()), types(setup.Get<TypeRegistry>().Id()),
      pools(setup.Get<Pools>().Id()) {}

bool Targets::HasGone(ScriptId module) const {
    const ScriptState state = scripts.Info(module).state;
    return state == ScriptState::Missing || state == ScriptState::Stopping;
}

bool Targets::HasGone(Entity entity) const { return !xg_ecs_is_alive(world, entity) && !ecs::IsPending(world, entity); }

bool Targets::HasGone(const FieldRef& field) const {
    if (field.home == FieldHome::Resource) return false;
    return field.home == FieldHome::Module ? HasGone(field.module) : HasGone(field.entity);
}

Result<const TypeDesc*> Targets::TypeOfHome(const FieldRef& field) const {
    if (field.home != FieldHome::Module) {
        if (const TypeSchema* schema = xg_types_find(types, field.type)) return schema->desc;
        return Fail(Code::NotFound, "no reflected type is named \"{}\"", field.type);
    }
    if (HasGone(field.module)) return static_cast<const TypeDesc*>(nullptr);
    if (field.path.empty()) return Fail(Code::InvalidArgument, "name one of the module's fields");
    if (const TypeDesc* type = xg_script_fields_type(scripts.Id(), field.module)) return type;
    return Fail(Code::Unsupported, "the module {} has no fields that are state: it is not reflected, or is Async",
                scripts.PathOf(field.module));
}

Result<const TypeDesc*> Targets::TypeOf(const FieldRef& field) const {
    XG_TRY_ASSIGN(const TypeDesc* home, TypeOfHome(field));
    if (!home) return home;
    XG_TRY_ASSIGN(const FieldPath path, FollowPath(*home, field.path));
    return path.type;
}

void Targets::Rename(SequenceStep& step) const {
    if (HasMessage(step.kind))
        if (const TypeSchema* schema = xg_types_find(types, step.name)) step.name = schema->desc->name;
    if (!HasField(step.kind)) return;
    const Result<const TypeDesc*> home = TypeOfHome(step.field);
    if (!home || !*home) return;
    if (step.field.home != FieldHome::Module) step.field.type = (*home)->name;
    if (Result<FieldPath> path = FollowPath(**home, step.field.path)) step.field.path = std::move(path->text);
}

Result<Place> Targets::Find(const FieldRef& field, bool isBeginning) const {
    if (field.home == FieldHome::Component && !field.entity) return Fail(Code::InvalidArgument, "the entity is null");
    if (HasGone(field)) return Place();

    Place place;
    if (field.home == FieldHome::Module) {
        XG_TRY_ASSIGN(place.type, TypeOfHome(field));
        place.value = xg_script_fields(scripts.Id(), field.module, HashName(place.type->name));
    } else if (const TypeSchema* schema = xg_types_find(types, field.type)) {
        place.type = schema->desc;
        if (field.home == FieldHome::Resource) XG_TRY(xg_resource_of_type(world, schema, &place.value));
        if (field.home == FieldHome::Component) place.value = xg_ecs_write(world, field.entity, &schema->info);
    } else {
        return TypeOfHome(field).GetError();
    }
    if (!place.value && isBeginning) return Fail(Code::NotFound, "it has no {}", place.type->name);
    if (!place.value) return place;

    place.value = xg_object_find(&place.type, place.value, field.path);
    if (place.value) return place;
    XG_TRY(TypeOf(field));
    if (isBeginning) return Fail(Code::NotFound, "the array is too short");
    return place;
}

bool Targets::MayHoldEntity(const SequenceStep& step) const {
    if (HasField(step.kind)) {
        const Result<const TypeDesc*> type = TypeOf(step.field);
        return type && *type && HoldsEntity(**type);
    }
    const TypeSchema* schema = HasMessage(step.kind) ? xg_types_find(types, step.name) : nullptr;
    return schema && HoldsEntity(*schema->desc);
}

Result<> Targets::Read(const TypeDesc& type, const void* value, String& json) const {
    const JsonOptions options{.pools = pools, .compact = true};
    return xg::Check(xg_json_write(&type, value, &json, &options));
}

Result<> Targets::Write(const Place& place, StringView json) const {
    const JsonOptions options{.file = "the value", .pools = pools};
    return xg::Check(xg_json_read(place.type, place.value, json, &options));
}

Result<Array<uint8_t>> Targets::CopyEnds(const TypeDesc& type, StringView from, StringView to) const {
    XG_TRY_ASSIGN(DynamicObject value, MakeDefault(type));
    Array<uint8_t> ends;
    for (const StringView json : {from, to}) {
        XG_TRY(Write({&type, value.Data()}, json));
        ends.Append({static_cast<const uint8_t*>(value.Data()), type.size});
    }
    return ends;
}

Result<> Targets::CheckValue(const TypeDesc& type, String& json) const {
    XG_TRY_ASSIGN(DynamicObject value, MakeDefault(type));
    String unknownKey;
    const auto warn = [&](StringView message) { unknownKey = message; };
    XG_TRY(value.ReadJson(json, {.file = "the value", .pools = pools, .warn = warn}));
    if (!unknownKey.empty()) return Error{Code::InvalidData, unknownKey};
    if (type.kind != Kind::Enum) return {};
    json.Clear(); // a number becomes a name, which outlasts a renumbering
    return Read(type, value.Data(), json);
}

Result<> Targets::CheckMessage(const SequenceStep& step) const {
    if (step.name.empty()) return Fail(Code::InvalidArgument, "the message has no type");
    if (step.kind == StepKind::WaitFor) return {};
    // A C++ message need not be registered, and then its handler's type reads it.
    const TypeSchema* schema = xg_types_find(types, step.name);
    if (!schema) return FromJson<RawJson>(step.value, {.file = "the message"}).GetError();
    XG_TRY_ASSIGN(DynamicObject message, MakeDefault(*schema->desc));
    return message.ReadJson(step.value, {.file = "the message", .pools = pools, .warn = [](StringView) {}});
}

const MethodDesc* Targets::FindNativeMethod(ScriptId owner, StringView method) const {
    const TypeDesc* type = xg_script_fields_type(scripts.Id(), owner);
    const MethodDesc* found = type ? type->FindMethod(method) : nullptr;
    return found && found->parameters.empty() ? found : nullptr;
}

Result<> Targets::CheckMethod(ScriptId owner, StringView method) const {
    const ScriptInfo info = scripts.Info(owner);
    if (info.group == "Async" && info.domain != ThreadDomain::Main)
        return Fail(Code::Unsupported, "an Async module can only be sent messages");
    bool exists = FindNativeMethod(owner, method) != nullptr;
    if (const auto caller = callers.find(owner); caller != callers.end()) XG_TRY(caller->second(method, true, &exists));
    if (exists) return {};
    return Fail(Code::NotFound,
                "the module {} has no such method; in C++ it is an XG_METHOD, in C# a [Method], and it takes nothing",
                scripts.PathOf(owner));
}

Result<> Targets::Check(ScriptId owner, SequenceStep& step) {
    if (HasField(step.kind) && step.field.home == FieldHome::Module && step.field.module == ScriptId::None)
        step.field.module = owner;
    Rename(step);
    if (step.kind == StepKind::Call) return CheckMethod(owner, step.name);
    if (step.kind == StepKind::Send && owner == ScriptId::Root && step.recipient.empty())
        return Fail(Code::InvalidArgument, "the root handles no messages");
    if (HasMessage(step.kind)) return CheckMessage(step);
    if (!HasField(step.kind)) return {};

    // The entity is not looked at yet: an Init that a restore runs again still sees the world that is being replaced.
    XG_TRY_ASSIGN(const TypeDesc* type, TypeOf(step.field));
    if (!type) return {};
    XG_TRY(CheckValue(*type, step.value));
    const bool isFinite = !step.value.View().Contains("NaN") && !step.value.View().Contains("Infinity");
    if (step.kind == StepKind::Tween && HoldsOnlyNumbers(*type) && !isFinite)
        return Fail(Code::InvalidArgument, "{} is not finite", step.value);
    return {};
}

Result<> Targets::Send(ScriptId owner, const SequenceStep& step) const {
    // After a patch the message may no longer fit its type, and that would disable the module that gets it.
    XG_TRY(CheckMessage(step));
    Route route = step.recipient.empty() ? Route::Direct(owner) : Route::ToSpecificNode(step.recipient);
    if (step.kind == StepKind::SendToAll) route = {.kind = Route::Kind::All};
    const TypeInfo type{.key = HashName(step.name), .name = step.name};
    const Payload payload{&type, Encoding::Json, AsBytes(step.value)};
    (void)xg_message_send_encoded(scripts.Id(), owner, &route, &payload); // it reports its own failures
    return {};
}

Result<> Targets::Call(ScriptId owner, StringView method) {
    XG_TRY(CheckMethod(owner, method));
    return xg::Check(xg_script_run(scripts.Id(), owner, method, [&]() -> Code {
        bool exists = false;
        if (const auto caller = callers.find(owner); caller != callers.end())
            return caller->second(method, false, &exists);
        const uint64_t key = HashName(xg_script_fields_type(scripts.Id(), owner)->name);
        return FindNativeMethod(owner, method)->Call(xg_script_fields(scripts.Id(), owner, key)).GetError();
    }));
}

} // namespace xg::timers
