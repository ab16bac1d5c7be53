#include "schedule.h"

#include <string_view>

namespace xg::runtime {
namespace {

constexpr StringView kLateUpdate = "LateUpdate";

/// Gives each module the first wave after those of the earlier modules that it would collide with.
class WavePlanner {
public:
    uint32_t Place(const Node& node) {
        uint32_t wave = 0;
        for (const Node::Access& access : node.accesses) {
            const Use& use = uses[access.what.View()];
            wave = std::max(wave, access.writes ? use.firstToWrite : use.firstToRead);
        }
        for (const Node::Access& access : node.accesses) {
            Use& use = uses[access.what.View()];
            use.firstToWrite = std::max(use.firstToWrite, wave + 1);
            if (access.writes) use.firstToRead = wave + 1;
        }
        return wave;
    }

private:
    struct Use {
        uint32_t firstToRead = 0, firstToWrite = 0;
    };

    std::unordered_map<std::string_view, Use> uses;
};

} // namespace

Schedule::Schedule(const ModuleTree& modules) : tree(modules) {
    for (const char* name : {"Input", "Gameplay", "Animation", "RenderPrep", "Async"}) groups.push_back({.name = name});
}

std::list<Group>::iterator Schedule::Find(StringView name) {
    return std::ranges::find_if(groups, [&](const Group& group) { return group.name.View() == name; });
}

Result<Group*> Schedule::Place(StringView name, StringView after) {
    if (const auto known = Find(name); known != groups.end()) {
        if (after.empty() || known->follows.View() == after) return &*known;
        return Fail(Code::AlreadyExists, "the dispatch group {} already has another place than after {}", name, after);
    }
    // LateUpdate joins the list on first use. Snapshots hold the list, so it would otherwise change every game's hash.
    if (name == kLateUpdate && after.empty()) return &groups.emplace_back(Group{.name = name, .half = TickHalf::Late});
    if (name.empty() || after.empty())
        return Fail(Code::NotFound, "there is no dispatch group \"{}\"; place it with XG_DISPATCH_GROUP_AFTER", name);
    if (after == kLateUpdate && name != after) XG_TRY(Place(kLateUpdate, {}));
    const auto earlier = Find(after);
    if (earlier == groups.end())
        return Fail(Code::NotFound, "there is no dispatch group \"{}\" for {} to follow", after, name);

    const uint32_t depth = earlier->depth + 1;
    auto place = std::next(earlier);
    while (place != groups.end() && place->depth >= depth) ++place;
    return &*groups.insert(place, {.name = name, .follows = after, .depth = depth, .half = earlier->half});
}

Code Schedule::RestoreGroups(Span<const SavedGroup> saved) {
    std::list<Group> others = std::exchange(groups, {});
    for (const SavedGroup& wanted : saved)
        if (const auto found = std::ranges::find(others, wanted.name, &Group::name); found != others.end())
            groups.splice(groups.end(), others, found);

    plannedVersion = 0;
    const Node& root = tree.Root();
    for (Node* node = root.firstChild; node; node = node->NextWithin(root)) {
        const Result<Group*> placed = Place(node->group->name, node->group->follows);
        if (!placed) {
            groups.splice(groups.end(), others); // modules still point to these
            return placed.GetError();
        }
        node->group = *placed;
    }
    return Code::Ok;
}

void Schedule::Plan() {
    plannedVersion = tree.Version();
    for (Group& group : groups) {
        group.onMain.clear();
        group.together.clear();
        group.free.clear();
    }
    drawing.clear();
    WavePlanner waves;
    uint32_t order = 0;
    tree.Root().ForSubtree([&](Node& node) {
        node.order = order++;
        if (!node.parent || !node.IsEnabled()) return;
        if (node.type.draw) drawing.push_back(&node);
        if (node.runsFree) {
            node.group->free.push_back(&node);
        } else if (node.domain == ThreadDomain::Main) {
            if (node.Updates()) node.group->onMain.push_back(&node);
        } else {
            node.wave = waves.Place(node);
            if (node.Updates()) node.group->together.push_back(&node);
        }
    });
}

} // namespace xg::runtime
