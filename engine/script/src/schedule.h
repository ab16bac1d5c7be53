#pragma once

#include "module_tree.h"

#include <script/internal/saved_state.h>

#include <list>

namespace xg::runtime {

/// An Engine animates between the two halves of a tick.
enum class TickHalf { Early, Late };

struct Group {
    String name;
    String follows;     ///< empty for a built-in one
    uint32_t depth = 0; ///< how many `follows` lead to a built-in one
    TickHalf half = TickHalf::Early;
    /// The enabled modules that have work in it, in tree order.
    std::vector<Node*> onMain, together, free;
};

/// The dispatch groups in their order, and which modules update in each. It runs nothing.
class Schedule {
public:
    explicit Schedule(const ModuleTree& modules);

    /// Finds the group, or else adds it after another and after any that were placed there before.
    Result<Group*> Place(StringView name, StringView after);
    /// Makes the groups those of a snapshot, in its order, plus any others that a module is in.
    Code RestoreGroups(Span<const SavedGroup> saved);

    /// Brings the lists of modules up to date with the tree. Only this changes them.
    void Refresh() {
        if (plannedVersion != tree.Version()) Plan();
    }
    const std::list<Group>& Groups() const { return groups; }
    Span<Node* const> Drawing() const { return drawing; }

private:
    std::list<Group>::iterator Find(StringView name);
    void Plan();

    const ModuleTree& tree;
    uint64_t plannedVersion = 0;
    std::list<Group> groups;
    std::vector<Node*> drawing;
};

/// The tree with its systems and handlers, and then the schedule, as text.
String Describe(const ModuleTree& tree, Schedule& schedule);

} // namespace xg::runtime
