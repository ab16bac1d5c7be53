#pragma once

#include "node.h"

#include <algorithm>
#include <map>
#include <set>

namespace xg::runtime {

/// For each module whose Init has succeeded in some version of the code, the children that it added then.
using InitHistory = std::map<ScriptId, std::vector<uint64_t>>;

/// Tells a restore where new code differs from old in the children that an Init adds. A snapshot cannot: it lacks a
/// child that the game has removed just as it lacks one that is new.
struct InitEdits {
    const InitHistory& before;
    std::set<ScriptId> addedByInit;
    /// The new children, which the restore keeps without starting them.
    std::vector<ScriptId> added;

    /// How many more such children the parent's Init has added than it used to.
    ptrdiff_t Surplus(const Node& parent, StringView name, StringView type) const {
        const auto old = before.find(parent.id);
        if (old == before.end()) return 0;
        const uint64_t child = ChildKey(name, type);
        return std::ranges::count(parent.initChildren, child) - std::ranges::count(old->second, child);
    }
};

} // namespace xg::runtime
