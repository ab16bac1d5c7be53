#include "schema.h"

#include <xg/net/components.h>

#include <algorithm>
#include <bit>

namespace xg::net {
namespace {

constexpr size_t kMaxSchemaEntries = 4096;

bool IsMessageRpc(const TypeDesc& type) {
    return !type.fields.empty() && HasAny(type.fields[0].meta.flags, NetFlags::kAnyTarget);
}

bool IsRpc(const MethodDesc& method) { return HasAny(method.meta.flags, NetFlags::kAnyTarget); }

std::vector<const TypeSchema*> StructsByName(TypeRegistryId registry, const NetConfig& config) {
    std::vector<const TypeSchema*> found;
    for (size_t index = 0; const TypeSchema* type = xg_types_at(registry, index); ++index)
        if (type->desc->kind == Kind::Struct && std::ranges::count(config.exclude, String(type->info.name)) == 0)
            found.push_back(type);
    std::ranges::sort(found, {}, [](const TypeSchema* type) { return std::string_view(type->info.name); });
    return found;
}

} // namespace

Result<Rpc> Rpc::Find(const TypeDesc& type, StringView method) {
    Rpc rpc{.name = std::string(type.name), .type = &type};
    if (method.empty() && IsMessageRpc(type) && type.fields[0].type->kind == Kind::Entity) {
        rpc.flags = type.fields[0].meta.flags;
        rpc.parameters = {&type};
    } else if (!method.empty()) {
        rpc.name += "." + std::string(method);
        rpc.method = type.FindMethod(method);
        if (rpc.method && !rpc.method->isStatic) {
            rpc.flags = rpc.method->meta.flags;
            for (const TypeRef& parameter : rpc.method->parameters) rpc.parameters.push_back(&*parameter);
        }
    }
    if (!std::has_single_bit(static_cast<uint32_t>(rpc.flags & NetFlags::kAnyTarget)))
        return Fail(Code::NotFound, "{} is not an RPC: it needs one of ToServer, ToOwner and ToAll", rpc.name);
    if (!rpc.HasSubject() && !rpc.Is(NetFlags::ToAll | NetFlags::FromAnyone))
        return Fail(Code::InvalidArgument, "the RPC {} has no owner: make its first parameter an Entity{}", rpc.name,
                    rpc.Is(NetFlags::ToServer) ? ", or mark it FromAnyone" : "");
    return rpc;
}

bool Rpc::HasSubject() const {
    return !method || IsOfComponent() || (!parameters.empty() && parameters[0]->kind == Kind::Entity);
}

Entity Rpc::SubjectOf(Entity holder, const void* const* arguments) const {
    if (IsOfComponent() || !HasSubject()) return holder;
    return *static_cast<const Entity*>(method ? arguments[0] : type->fields[0].In(arguments[0]));
}

Result<KnownStrings> KnownStrings::From(const NetConfig& config) {
    KnownStrings strings;
    for (const String& text : config.strings)
        if (const std::string& held = strings.try_emplace(HashOf(text), text.View()).first->second; text.View() != held)
            return Fail(Code::AlreadyExists, "network.strings: \"{}\" and \"{}\" have the same hash", held, text);
    return strings;
}

Result<> Schema::AddType(const TypeInfo& info, const TypeDesc& desc, const NetConfig& config) {
    ReplicatedType type{.info = &info, .desc = &desc};
    type.isComponent = HasAny(desc.flags, TypeFlags::Trivial);
    type.isGames = !desc.name.StartsWith("xg::");
    if (!types.empty())
        type.firstOdds = types.back().firstOdds + 1 +
                         static_cast<uint32_t>(std::max(types.back().In(Form::Rounded).fields.size(),
                                                        types.back().In(Form::Input).fields.size()));
    uint64_t hash = 0;
    for (const Form form : {Form::Rounded, Form::Exact, Form::Input}) {
        XG_TRY_ASSIGN(type.layouts[static_cast<int>(form)], Layout::OfFields(desc, form, config));
        hash = Mix(hash, type.In(form).hash);
    }
    indexOfKey[info.key] = static_cast<TypeIndex>(types.size());
    types.push_back(std::move(type));
    entries.Push({desc.name, hash});
    return {};
}

Result<> Schema::AddRpc(const TypeDesc& type, StringView method) {
    XG_TRY_ASSIGN(Rpc rpc, Rpc::Find(type, method));
    auto hash = static_cast<uint64_t>(rpc.flags);
    for (const TypeDesc* parameter : rpc.parameters) {
        Result<Layout> layout = Layout::OfValue(*parameter);
        if (!layout) return Fail(layout.GetCode(), "{}: {}", rpc.name, layout.Message());
        hash = Mix(hash, layout->hash);
        rpc.layouts.push_back(std::move(*layout));
    }
    entries.Push({StringView(rpc.name), hash});
    rpcs.push_back(std::move(rpc));
    return {};
}

Result<Schema> Schema::Build(TypeRegistryId registry, const NetConfig& config, float tickRate) {
    XG_TRY(xg_types_add(registry, &TypeOf<Networked>(), 0, nullptr));
    for (const String& name : config.exclude)
        if (!xg_types_find(registry, name) || name.View() == TypeName<Networked>())
            return Fail(Code::NotFound, "network.exclude: \"{}\" is not a type that can be left out", name);
    Schema schema;
    XG_TRY(schema.AddType(TypeOf<Origin>(), *DescOf<Origin>(), config));
    for (const TypeSchema* type : StructsByName(registry, config)) {
        const TypeDesc& desc = *type->desc;
        if (IsMessageRpc(desc)) XG_TRY(schema.AddRpc(desc, {}));
        for (const MethodDesc& method : desc.methods)
            if (IsRpc(method)) XG_TRY(schema.AddRpc(desc, method.name));
        const bool isCalled = HasAny(desc.flags, TypeFlags::Trivial) && std::ranges::any_of(desc.methods, IsRpc);
        if (isCalled || Layout::Marks(desc, FieldFlags::Replicated | NetFlags::FromOwner))
            XG_TRY(schema.AddType(type->info, desc, config));
        if (schema.entries.size() > kMaxSchemaEntries)
            return Fail(Code::LimitExceeded, "there are over {} replicated types and RPCs", kMaxSchemaEntries);
    }
    schema.networked = schema.indexOfKey.at(TypeOf<Networked>().key);

    XG_TRY_ASSIGN(schema.strings, KnownStrings::From(config));
    uint64_t hash = 0;
    for (const auto& [key, text] : schema.strings) hash = Mix(hash, HashName(text));
    schema.entries.Push({"network.strings", hash});
    schema.entries.Push({"tickRate", std::bit_cast<uint32_t>(tickRate)});
    return schema;
}

String Schema::Mismatch(Span<const SchemaEntry> client) const {
    for (const SchemaEntry& ours : entries) {
        const SchemaEntry* theirs = std::ranges::find(client, ours.name, &SchemaEntry::name);
        if (theirs == client.end()) return Format("the server has {}, and the client does not", ours.name);
        if (theirs->hash != ours.hash) return Format("{} differs between the server and the client", ours.name);
    }
    for (const SchemaEntry& theirs : client)
        if (std::ranges::find(entries, theirs.name, &SchemaEntry::name) == entries.end())
            return Format("the client has {}, and the server does not", theirs.name);
    return {};
}

View Schema::PartOf(const State* state, TypeIndex wanted) const {
    View found;
    if (!state) return found;
    ForEachPart(*state, [&](TypeIndex type, const Layout&, View values) {
        if (type == wanted) found = values;
    });
    return found;
}

bool Schema::IsValid(const State& state, bool fromClient) const {
    bool valid = true;
    ForEachPart(state,
                [&](TypeIndex, const Layout& layout, View values) { valid &= layout.IsValid(values, fromClient); });
    return valid;
}

void Schema::Append(State& state, TypeIndex type, const void* object, const Context& context) const {
    state.types.push_back(type);
    types[type].In(state.form).Read(object, context, state);
}

void Schema::AppendComponents(State& state, ecs::WorldId world, Entity entity, const Context& context) const {
    // Static to avoid allocating. That is safe because reading a component never calls this function again.
    static thread_local std::vector<std::pair<TypeIndex, const void*>> found;
    found.clear();
    xg_ecs_visit_components(world, entity, [&](const TypeInfo& type, const void* value) {
        if (const auto known = indexOfKey.find(type.key); known != indexOfKey.end())
            found.emplace_back(known->second, value);
    });
    std::ranges::sort(found, {}, &std::pair<TypeIndex, const void*>::first);
    for (const auto& [type, value] : found)
        if (state.form != Form::Input || !types[type].In(Form::Input).fields.empty())
            Append(state, type, value, context);
}

} // namespace xg::net
