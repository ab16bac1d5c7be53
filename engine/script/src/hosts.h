#pragma once

#include <xg/runtime/script_type.h>

#include <deque>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace xg::runtime {

/// The script hosts of one engine. The first is the native one, whose types are C++ classes.
class Hosts {
public:
    Hosts();
    ~Hosts();
    Hosts(const Hosts&) = delete;
    Hosts& operator=(const Hosts&) = delete;

    /// Takes the host over even when it fails.
    Code Add(const ScriptHost& offered);
    /// A type that it has already is left as it is.
    Code AddNativeType(const ScriptType& offered);
    std::vector<ScriptType> TakeNativeTypes(FunctionRef<bool(const ScriptType&)> leaves);

    void ForEachType(FunctionRef<void(const ScriptType*)> visit) const;
    /// The first host's type of that name, or else of that former name. Null when there is none.
    const ScriptType* Find(StringView name) const;
    /// The same type, which has a `create`. An error suggests the nearest name.
    Result<const ScriptType*> FindCreatable(StringView name) const;
    /// For a host that replaces its types.
    void ForgetHostedTypes();

private:
    /// By the hash of the name.
    using TypeIndex = std::unordered_map<uint64_t, const ScriptType*>;

    std::deque<ScriptType> nativeTypes;
    std::vector<ScriptHost> hosts;
    TypeIndex nativeByName;
    /// Filled again whenever a name is missing, since a host may gain types.
    mutable TypeIndex hostedByName;
    mutable std::mutex hostedLock;
};

} // namespace xg::runtime
