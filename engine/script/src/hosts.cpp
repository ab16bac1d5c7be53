#include "hosts.h"

#include <reflect/internal/packed_value.h>
#include <script/internal/tables.h>

#include <xg/reflect/type_registry.h>

namespace xg::runtime {

Hosts::Hosts() {
    const auto forEachType = [](void* self, FunctionRef<void(const ScriptType*)> visit) {
        for (const ScriptType& type : static_cast<Hosts*>(self)->nativeTypes) visit(&type);
    };
    hosts.push_back({.name = "native", .self = this, .forEachType = forEachType});
}

Hosts::~Hosts() {
    for (; !hosts.empty(); hosts.pop_back())
        if (hosts.back().destroy) hosts.back().destroy(hosts.back().self);
}

Code Hosts::Add(const ScriptHost& offered) {
    const ScriptHost host = CopyTable(offered);
    Error error;
    if (host.name.empty() || !host.forEachType)
        error = Fail(Code::InvalidArgument, "a script host needs a name and a forEachType function");
    for (const ScriptHost& other : hosts)
        if (other.name == host.name) error = Fail(Code::AlreadyExists, "there is already a script host {}", host.name);

    if (error.code == Code::Ok) {
        hosts.push_back(host);
    } else if (host.destroy) {
        host.destroy(host.self);
    }
    return error;
}

Code Hosts::AddNativeType(const ScriptType& offered) {
    const ScriptType type = CopyTable(offered);
    if (type.name.empty() || !type.init || !type.destroy)
        return Fail(Code::InvalidArgument, "a module type needs a name, and init and destroy functions");
    const ScriptType*& known = nativeByName[HashName(type.name)];
    if (!known) known = &nativeTypes.emplace_back(type);
    return Code::Ok;
}

std::vector<ScriptType> Hosts::TakeNativeTypes(FunctionRef<bool(const ScriptType&)> leaves) {
    std::vector<ScriptType> taken;
    nativeByName.clear();
    for (const ScriptType& type : std::exchange(nativeTypes, {})) {
        if (leaves(type)) {
            taken.push_back(type);
        } else {
            AddNativeType(type);
        }
    }
    return taken;
}

void Hosts::ForgetHostedTypes() {
    const std::lock_guard lock(hostedLock);
    hostedByName.clear();
}

void Hosts::ForEachType(FunctionRef<void(const ScriptType*)> visit) const {
    for (const ScriptHost& host : hosts) host.forEachType(host.self, visit);
}

const ScriptType* Hosts::Find(StringView name) const {
    const uint64_t key = HashName(name);
    if (const auto native = nativeByName.find(key); native != nativeByName.end()) return native->second;
    const std::lock_guard lock(hostedLock);
    if (!hostedByName.contains(key))
        for (const ScriptHost& host : Span<const ScriptHost>(hosts).Slice(1))
            host.forEachType(host.self,
                             [&](const ScriptType* type) { hostedByName.try_emplace(HashName(type->name), type); });
    if (const auto hosted = hostedByName.find(key); hosted != hostedByName.end()) return hosted->second;

    const ScriptType* renamed = nullptr;
    ForEachType([&](const ScriptType* type) {
        if (!renamed && internal::WasNamed(DescIn(type->fieldsType), name)) renamed = type;
    });
    return renamed;
}

Result<const ScriptType*> Hosts::FindCreatable(StringView name) const {
    const ScriptType* found = Find(name);
    if (found && found->create) return found;
    if (found) return Fail(Code::Unsupported, "the module type {} has no default constructor", name);

    std::vector<StringView> names;
    ForEachType([&](const ScriptType* type) { names.push_back(type->name); });
    size_t nearest = xg_name_nearest(name, names);
    for (size_t index = 0; index < names.size(); ++index)
        if (names[index].EndsWith(Format("::{}", name))) nearest = index;
    String hint = nearest == SIZE_MAX ? String() : Format("; did you mean \"{}\"?", names[nearest]);
    if (names.empty()) hint = R"(; for Lua or C#, project.json lists "lua" or "coreclr" under "hosts")";
    return Fail(Code::NotFound, "no script host has a module type \"{}\"{}", name, hint);
}

} // namespace xg::runtime
