#pragma once

#include <xg/runtime/script_type.h>

#include <deque>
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

    /// The first host's type of that name, which has a `create`. An error suggests the nearest name.
    Result<const ScriptType*> FindCreatable(StringView name) const;

private:
    std::deque<ScriptType> nativeTypes;
    std::vector<ScriptHost> hosts;
};

} // namespace xg::runtime
