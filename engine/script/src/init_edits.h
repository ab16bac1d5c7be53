#pragma once

#include "node.h"

#include <set>

namespace xg::runtime {

/// Tells a restore which children the new code's Inits add that the old code's did not, and the reverse. The snapshot
/// alone cannot tell: a child that it lacks may be new, or may have been removed during play.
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
