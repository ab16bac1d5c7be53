#pragma once

#include <xg/runtime/script_host.h>

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace xg::runtime {

/// The types that a project's hosts define at run time. One that is defined again just as it was keeps its TypeDesc,
/// so that other languages need not notice a reload.
class DeclaredTypes {
public:
    DeclaredTypes();
    ~DeclaredTypes();
    DeclaredTypes(const DeclaredTypes&) = delete;
    DeclaredTypes& operator=(const DeclaredTypes&) = delete;

    Result<const TypeInfo*> Define(uint64_t owner, const TypeDef& def, Span<const MethodDef> methods);
    Result<const TypeDesc*> DefineContainer(uint64_t owner, Kind kind, const TypeDesc* element, uint32_t count);
    Result<const TypeDesc*> DefineMap(uint64_t owner, Kind kind, const TypeDesc* key, const TypeDesc* value);
    /// Notes that it holds a module's fields, which no other language uses.
    void MarkPrivate(const TypeDesc* type);

    /// The owner's types stay readable until Sweep, which frees those that were not defined again.
    void Retire(uint64_t owner);
    bool IsRetired(const void* type) const;
    bool AnySharedTypeIsRetired() const;
    void Sweep();

private:
    struct Entry;
    Entry* Revive(uint64_t owner, const String& signature);
    Entry& Keep(std::unique_ptr<Entry> entry);
    Result<const TypeDesc*> DefineUnnamed(uint64_t owner, const String& signature,
                                          FunctionRef<Code(TypeRegistryId, const TypeDesc**)> define);

    std::vector<std::unique_ptr<Entry>> entries; ///< each after those that it contains
    std::unordered_map<std::string, Entry*> byDefinition;
    std::unordered_map<const void*, Entry*> byDesc;
};

} // namespace xg::runtime
