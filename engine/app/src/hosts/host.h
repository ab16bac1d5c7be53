#pragma once

#include "declared_types.h"
#include "plugins/script_api.h"

#include <base/internal/handles.h>

#include <atomic>
#include <functional>
#include <unordered_set>

namespace xg::runtime {

class Host;
struct HostDeleter {
    void operator()(Host* host) const;
};
using OwnedHost = std::unique_ptr<Host, HostDeleter>;

/// One language of a project: what the engine keeps for a CodeHost.
class Host {
public:
    Host(StringView hostName, const HostContext& shared, DeclaredTypes& declaredTypes, const ScriptApi& systems)
        : name(hostName), context(shared), api(systems), declared(declaredTypes) {}

    /// Takes the table over, and offers its module types to the ScriptEngine.
    Code Attach(const CodeHost& offered);
    /// Destroys the table. Its library and its types stay.
    void Close();

    /// Gives another tree this host's module types. The result runs them there, and is null if no host is needed.
    Result<OwnedHost> Fork(ScriptEngineId scripts, ecs::WorldId world) const;

    /// Takes its types out of the registry.
    void Withdraw();
    Code Declare();
    Code Link() const { return table.link ? table.link(table.self) : Code::Ok; }
    /// As of its latest Declare.
    bool HasModuleType(StringView typeName) const { return moduleTypes.contains(HashName(typeName)); }

    uint64_t Fingerprint() const { return table.fingerprint ? table.fingerprint(table.self) : 0; }
    Code RegisterSystem(ScriptId module, const TypeSchema& type) const {
        if (table.registerSystem) return table.registerSystem(table.self, module, &type);
        return Fail(Code::Unsupported, "the host {} cannot make a system again", name);
    }

    bool CanReload() const { return table.build && table.swap && table.discard; }
    bool IsSource(StringView path) const { return CanReload() && table.isSource && table.isSource(table.self, path); }
    void ForEachOutsideSource(FunctionRef<void(StringView)> visit) const {
        if (table.forEachOutsideSource) table.forEachOutsideSource(table.self, visit);
    }
    Code Build() const { return table.build(table.self); }
    void Swap() const;
    void Discard() const { table.discard(table.self); }

    Code Define(const TypeDef& def, Span<const MethodDef> methods, const TypeSchema** schema);
    Code DefineContainer(Kind kind, const TypeDesc* element, uint32_t count, const TypeDesc** desc);
    Code DefineMap(Kind kind, const TypeDesc* key, const TypeDesc* value, const TypeDesc** desc);
    Code CallBeforeTicks(Code (*work)(void* self));
    Code BeforeTick() const { return beforeTick ? beforeTick(table.self) : Code::Ok; }

    /// Of its types in the registry.
    uint64_t Owner() const { return HashName(name); }

    const String name;
    HostContext context;
    const ScriptApi& api;
    Module library;
    std::function<void(const TypeDesc*, void*)> readSettings;
    std::function<const TypeDesc*(StringView)> findAssetType;
    std::atomic<bool> isClosing = false;

private:
    Code ExpectDeclaring() const;
    /// Makes the ScriptEngine drop its pointers to this host's module types.
    void ForgetModuleTypes() const;
    void ForEachType(FunctionRef<void(const ScriptType*)> visit) const;

    DeclaredTypes& declared;
    CodeHost table;
    Code (*beforeTick)(void* self) = nullptr;
    std::unordered_set<uint64_t> moduleTypes; ///< the hashes of their names
    bool isDeclaring = false;
    bool isTwin = false; ///< the host that it was forked from has defined its types
};

using HostHandles = internal::Handles<HostId, Host>;

} // namespace xg::runtime
