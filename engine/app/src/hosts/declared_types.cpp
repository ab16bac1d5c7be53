#include "declared_types.h"

#include "hosted_system.h"

#include <algorithm>
#include <deque>

namespace xg::runtime {
namespace {

uint64_t AddressOf(const TypeDesc* type) { return reinterpret_cast<uintptr_t>(type); }

/// Equal for definitions that are the same in every respect.
String SignatureOf(const TypeDef& def, Span<const MethodDef> methods) {
    String signature;
    const auto note = [&](const auto&... parts) { (((signature += Format("{}", parts)) += "\x1f"), ...); };
    note(def.name, AddressOf(def.underlying), uint32_t(def.meta.flags), def.meta.tooltip, def.meta.formerNames);
    for (const FieldDef& field : def.fields) {
        const FieldMeta& meta = field.meta;
        note("field", field.name, AddressOf(field.type), field.defaultJson, uint32_t(meta.flags), meta.minimum,
             meta.maximum, meta.quantum, meta.tooltip, meta.formerNames);
    }
    for (const Enumerator& item : def.enumerators) note("value", item.name, item.value, item.formerNames);
    for (const MethodDef& method : methods) {
        note("method", method.name, AddressOf(method.result), method.parameterNames, method.tooltip);
        for (const TypeDesc* parameter : method.parameters) note(AddressOf(parameter));
    }
    return signature;
}

std::string DefinitionKey(uint64_t owner, const String& signature) {
    return std::string(Format("{} {}", owner, signature).View());
}

Result<> CheckMethods(const TypeDef& def, Span<const MethodDef> methods) {
    if (methods.size() > kMaxScriptMethods)
        return Fail(Code::LimitExceeded, "{} has more than {} methods", def.name, kMaxScriptMethods);
    for (const MethodDef& method : methods) {
        if (method.name.empty() || std::ranges::count(methods, method.name, &MethodDef::name) > 1)
            return Fail(Code::InvalidArgument, "{} needs a different name for each method: \"{}\"", def.name,
                        method.name);
        if (std::ranges::count(method.parameters, nullptr) > 0)
            return Fail(Code::InvalidArgument, "a parameter of {}::{} has no type", def.name, method.name);
    }
    return {};
}

} // namespace

struct DeclaredTypes::Entry {
    uint64_t owner = 0;
    String signature;
    bool isRetired = false, isPrivate = false;

    TypeRegistry store; ///< of its own, since a registry frees its types only all at once
    TypeDesc desc;
    TypeInfo info;
    std::vector<MethodDesc> methods;
    std::deque<std::vector<TypeRef>> parameters;
    std::deque<String> texts;

    void AddMethod(const MethodDef& def) {
        std::vector<TypeRef>& types = parameters.emplace_back();
        for (const TypeDesc* type : def.parameters) types.push_back({.known = type});
        methods.push_back({.name = texts.emplace_back(def.name),
                           .call = HostedThunk(methods.size()),
                           .result = {.known = def.result},
                           .parameters = types,
                           .parameterNames = texts.emplace_back(def.parameterNames),
                           .meta = {.tooltip = texts.emplace_back(def.tooltip)}});
        desc.methods = methods;
    }
};

DeclaredTypes::DeclaredTypes() = default;

DeclaredTypes::~DeclaredTypes() {
    while (!entries.empty()) entries.pop_back();
}

DeclaredTypes::Entry* DeclaredTypes::Revive(uint64_t owner, const String& signature) {
    const auto found = byDefinition.find(DefinitionKey(owner, signature));
    if (found == byDefinition.end()) return nullptr;
    found->second->isRetired = false;
    return found->second;
}

DeclaredTypes::Entry& DeclaredTypes::Keep(std::unique_ptr<Entry> entry) {
    byDefinition[DefinitionKey(entry->owner, entry->signature)] = entry.get();
    byDesc[&entry->desc] = entry.get();
    return *entries.emplace_back(std::move(entry));
}

Result<const TypeInfo*> DeclaredTypes::Define(uint64_t owner, const TypeDef& def, Span<const MethodDef> methods) {
    XG_TRY(CheckMethods(def, methods));
    const String signature = SignatureOf(def, methods);
    if (const Entry* known = Revive(owner, signature)) return &known->info;

    std::unique_ptr<Entry> entry(new Entry{owner, signature});
    XG_TRY_ASSIGN(const TypeSchema* schema, entry->store.Define(def));
    entry->desc = *schema->desc;
    entry->info = schema->info;
    entry->info.described = &entry->desc;
    for (const MethodDef& method : methods) entry->AddMethod(method);
    return &Keep(std::move(entry)).info;
}

Result<const TypeDesc*> DeclaredTypes::DefineContainer(uint64_t owner, Kind kind, const TypeDesc* element,
                                                       uint32_t count) {
    const String signature = Format("{} of {} {}", uint32_t(kind), count, AddressOf(element));
    if (const Entry* known = Revive(owner, signature)) return &known->desc;

    // Other languages reach it only through a type that contains it.
    std::unique_ptr<Entry> entry(new Entry{.owner = owner, .signature = signature, .isPrivate = true});
    const TypeDesc* container = nullptr;
    XG_TRY(xg_types_define_container(entry->store.Id(), kind, element, count, &container));
    entry->desc = *container;
    return &Keep(std::move(entry)).desc;
}

void DeclaredTypes::MarkPrivate(const TypeDesc* type) {
    if (const auto found = byDesc.find(type); found != byDesc.end()) found->second->isPrivate = true;
}

void DeclaredTypes::Retire(uint64_t owner) {
    for (const auto& entry : entries) entry->isRetired |= entry->owner == owner;
}

bool DeclaredTypes::IsRetired(const void* type) const {
    const auto found = byDesc.find(type);
    return found != byDesc.end() && found->second->isRetired;
}

bool DeclaredTypes::AnySharedTypeIsRetired() const {
    return std::ranges::any_of(entries, [](const auto& entry) { return entry->isRetired && !entry->isPrivate; });
}

void DeclaredTypes::Sweep() {
    for (size_t index = entries.size(); index-- > 0;) {
        std::unique_ptr<Entry>& entry = entries[index];
        if (!entry->isRetired) continue;
        byDefinition.erase(DefinitionKey(entry->owner, entry->signature));
        byDesc.erase(&entry->desc);
        entry.reset();
    }
    std::erase(entries, nullptr);
}

} // namespace xg::runtime
