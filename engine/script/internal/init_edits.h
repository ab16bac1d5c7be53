#pragma once

#include "node.h"

#include <map>
#include <set>

namespace xg::runtime {

/// For each module whose Init has succeeded in some version of the code, the children that it added then.
using InitHistory = std::map<ScriptId, ChildCounts>;

/// Tells a restore where new code differs from old in the children that an Init adds. A snapshot cannot: it lacks a
/// child that the game has removed just as it lacks one that is new.
struct InitEdits {
    const InitHistory& before;
    std::set<ScriptId> addedByInit;
    /// The new children, which the restore keeps without starting them.
    std::set<ScriptId> added;
    /// No other version of the code can take the game back if this restore fails.
    bool isLastResort = false;

    /// How many more such children the parent's Init has added than it used to.
    ptrdiff_t Surplus(const Node& parent, StringView name, StringView type) const {
        const auto old = before.find(parent.id);
        if (old == before.end()) return 0;
        const uint64_t child = ChildKey(name, type);
        const auto countIn = [&](const ChildCounts& counts) { return counts.contains(child) ? counts.at(child) : 0; };
        return countIn(parent.initChildren) - countIn(old->second);
    }
};

} // namespace xg::runtime
