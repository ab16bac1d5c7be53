#include "tree_merge.h"

#include <array>
#include <deque>

namespace xg::runtime {
namespace {

constexpr auto kRootId = static_cast<uint64_t>(ScriptId::Root);
constexpr uint32_t kNoMatch = MergedTree::kNoMatch;

/// A module of the tree that is being made.
struct Place {
    SavedModule module;
    /// Orders siblings: its place in the save, then how far behind that one it was put.
    std::pair<size_t, size_t> rank;
    bool isContent = false; ///< of the base
    bool isListed = false;
    enum class Fate { Stays, Removed, AddedAgain } fate = Fate::Stays;
};

/// Finds the only item with a key.
class UniqueKeys {
public:
    void Add(StringView key, uint32_t item) {
        const auto [entry, isNew] = items.try_emplace(std::string(key), item);
        if (!isNew) entry->second = kNoMatch;
    }
    uint32_t Find(StringView key) const {
        const auto found = items.find(std::string(key));
        return found == items.end() ? kNoMatch : found->second;
    }

private:
    std::map<std::string, uint32_t> items;
};

class TreeMerger {
public:
    TreeMerger(std::vector<ContentModule> content, const TreeMergeInput& given, MergeNotes& to)
        : input(given), notes(to), merged{std::move(content)}, present(merged.content), inBase(merged.placeInBase) {
        base = input.base ? input.base->modules : Array<GivenModule>{{.id = kRootId}};
    }

    MergedTree Run(Array<SavedModule>& modules, uint64_t& nextId) {
        firstNewId = nextId;
        TakeSaved(modules);
        Match();
        Revive();
        isNewcomer.resize(present.size());
        for (uint32_t place = 1; place < present.size(); ++place)
            inBase[place] == kNoMatch ? Add(place, nextId) : Follow(place);
        RemoveUnmatched();
        Order();
        if (input.isLive) CarryOver();
        modules = Emit();
        return std::move(merged);
    }

private:
    Place* Find(uint64_t id) {
        const auto found = places.find(id);
        return found == places.end() ? nullptr : &found->second;
    }
    Place* Find(ScriptId id) { return Find(static_cast<uint64_t>(id)); }

    String PathOf(const Place& place) {
        constexpr size_t kMostShown = 16;
        String path;
        const Place* at = &place;
        for (size_t shown = 0; at && shown < kMostShown; ++shown) {
            path = Format("/{}{}", at->module.name, path);
            at = Find(at->module.parent);
        }
        return at ? Format("...{}", path) : path;
    }

    void NoteTaken(String line) {
        merged.hasChanged = true;
        notes.taken.Add(std::move(line));
    }

    /// A module that was named after its type still is.
    void FollowType(String& name, String& type) const {
        const StringView now = input.presentName(type);
        if (now == type.View()) return;
        if (name.View() == DefaultModuleName(type)) name = DefaultModuleName(now);
        type = now;
    }

    void TakeSaved(const Array<SavedModule>& modules) {
        for (const SavedModule& saved : modules) {
            const size_t rank = places.size() + 1;
            Place& place = places[saved.id] = {saved, {rank, 0}};
            FollowType(place.module.name, place.module.type);
            if (place.module.type == saved.type) continue;
            merged.savedNames[ScriptId{saved.id}] = saved.name;
            NoteTaken(Format("the module {} was a {}, and is a {}", PathOf(place), saved.type, place.module.type));
        }
        for (GivenModule& given : Span<GivenModule>(base).Slice(1)) {
            Place* place = Find(given.id);
            if (!place || std::exchange(place->isContent, true)) { // only a damaged save names one wrongly, or twice
                given.id = 0;
            } else {
                place->isListed = given.adder == 0;
            }
        }
    }

    /// Pairs the modules of the base with those of the present content.
    void Match() {
        std::map<ChildName, std::deque<uint32_t>> byPlace;
        UniqueKeys before, now;
        const auto keysOf = [](const auto& module) {
            return std::array{Format("{}/{}", module.name, module.type), module.type};
        };
        for (uint32_t place = 1; place < base.size(); ++place) {
            GivenModule& given = base[place];
            const String savedName = given.name;
            FollowType(given.name, given.type);
            byPlace[NameOfChild(given.parent, given.name, given.type)].push_back(place);
            if (savedName != given.name) byPlace[NameOfChild(given.parent, savedName, given.type)].push_back(place);
            if (given.adder == 0 || input.comparesInits)
                for (const String& key : keysOf(given)) before.Add(key, place);
        }
        for (uint32_t place = 1; place < present.size(); ++place)
            if (present[place].IsListed() || input.comparesInits)
                for (const String& key : keysOf(present[place])) now.Add(key, place);

        inBase.assign(present.size(), kNoMatch);
        inPresent.assign(base.size(), kNoMatch);
        const auto pair = [&](uint32_t place, uint32_t old) {
            if (old == kNoMatch || inBase[place] != kNoMatch || inPresent[old] != kNoMatch) return;
            inBase[place] = old;
            inPresent[old] = place;
        };
        const auto pairInPlace = [&](uint32_t place) {
            const ContentModule& module = present[place];
            auto& candidates = byPlace[NameOfChild(inBase[module.parent], module.name, module.type)];
            for (; inBase[place] == kNoMatch && !candidates.empty(); candidates.pop_front())
                pair(place, candidates.front());
        };
        pair(0, 0);
        for (uint32_t place = 1; place < present.size(); ++place) pairInPlace(place);
        // What is left may have been moved or renamed. That is certain enough only if it has no twin on either side.
        for (uint32_t place = 1; place < present.size(); ++place) {
            pairInPlace(place);
            for (const String& key : keysOf(present[place]))
                if (now.Find(key) == place) pair(place, before.Find(key));
        }
    }

    void Revive() {
        if (!input.revives) return;
        for (const uint64_t id : input.base->neverStarted)
            if (const Place* place = Find(id); place && !place->module.enabled) merged.fresh.insert(ScriptId{id});
        for (auto& [id, place] : places) {
            if (place.module.enabled) continue;
            if (!place.isListed && IsFresh(place.module.parent)) place.fate = Place::Fate::AddedAgain;
            if (const Place* parent = Find(place.module.parent); !parent || parent->module.enabled)
                NoteTaken(Format("the module {}, which an error had disabled, runs again", PathOf(place)));
        }
        for (auto& [id, place] : places) place.module.enabled = !IsFresh(id);
    }

    bool IsFresh(uint64_t id) const { return merged.fresh.contains(ScriptId{id}); }

    /// Whether the Init that adds it has yet to run for the first time, and will then add it by itself.
    bool IsAwaited(const ContentModule& module) const {
        const ContentModule& adder = present[module.adder];
        return adder.isAwaited || merged.fresh.contains(adder.id);
    }

    void Rename(Place& place, const String& name) {
        merged.savedNames.try_emplace(ScriptId{place.module.id}, place.module.name);
        place.module.name = name;
    }

    bool IsWithin(uint64_t module, uint64_t top) {
        while (module != kRootId && module != top) module = Find(module)->module.parent;
        return module == top;
    }

    /// Gives a saved module the name and the parent that the content now has for it.
    void Follow(uint32_t index) {
        ContentModule& module = present[index];
        const GivenModule& given = base[inBase[index]];
        Place* place = Find(given.id);
        if (place && place->module.type != module.type) place = nullptr;
        module.isAwaited = IsAwaited(module);
        if (place && module.isAwaited) place->fate = Place::Fate::AddedAgain;
        module.id = place && !module.isAwaited ? ScriptId{given.id} : ScriptId::None;
        if (module.id == ScriptId::None) return;

        const auto parent = static_cast<uint64_t>(present[module.parent].id);
        const bool playMovedIt = place->module.parent != base[given.parent].id;
        const bool moves =
            inBase[module.parent] != given.parent && !playMovedIt && parent && !IsWithin(parent, given.id);
        if (!moves && place->module.name == module.name) return;
        const String path = PathOf(*place);
        Rename(*place, module.name);
        if (moves) place->module.parent = parent;
        isNewcomer[index] = moves;
        NoteTaken(Format("the module {} is now {}", path, PathOf(*place)));
    }

    /// A saved module that the base knew nothing of, and that is this one.
    Place* Adopt(const ContentModule& module, uint64_t parent) {
        if (!unclaimed) {
            unclaimed.emplace();
            for (auto& [id, place] : places) {
                if (place.isContent || place.fate != Place::Fate::Stays) continue;
                (*unclaimed)[NameOfChild(place.module.parent, place.module.name, place.module.type)].push_back(&place);
                if (const auto old = merged.savedNames.find(ScriptId{id}); old != merged.savedNames.end())
                    (*unclaimed)[NameOfChild(place.module.parent, old->second, place.module.type)].push_back(&place);
            }
        }
        auto& candidates = (*unclaimed)[NameOfChild(parent, module.name, module.type)];
        while (!candidates.empty() && candidates.front()->isContent) candidates.pop_front();
        if (candidates.empty()) return nullptr;
        Place* place = candidates.front();
        place->isContent = true;
        if (place->module.name != module.name) Rename(*place, module.name);
        return place;
    }

    void Add(uint32_t index, uint64_t& nextId) {
        ContentModule& module = present[index];
        const auto parent = static_cast<uint64_t>(present[module.parent].id);
        module.id = ScriptId::None;
        module.isAwaited = IsAwaited(module);
        if (module.isAwaited || !parent || present[module.adder].id == ScriptId::None) return;
        if (const Place* known = module.IsListed() && input.base ? nullptr : Adopt(module, parent)) {
            module.id = ScriptId{known->module.id};
            return;
        }
        if (!input.base || (!module.IsListed() && !input.comparesInits)) return;

        const uint64_t id = nextId++;
        places[id] = {{id, parent, module.name, module.type, false}, {}, true, module.IsListed()};
        module.id = ScriptId{id};
        merged.fresh.insert(module.id);
        isNewcomer[index] = true;
    }

    void RemoveUnmatched() {
        for (uint32_t index = 1; index < base.size(); ++index) {
            Place* place = Find(base[index].id);
            if (!place || inPresent[index] != kNoMatch || place->fate != Place::Fate::Stays) continue;
            // An Init that fails now says nothing about the children that it should add.
            const uint32_t adder = inPresent[base[index].adder];
            if (base[index].adder == 0 || (input.comparesInits && (adder == kNoMatch || present[adder].hasStarted)))
                place->fate = Place::Fate::Removed;
        }
    }

    /// Siblings keep their saved order, unless the content has changed its own. A newcomer follows the sibling that it
    /// follows in the content.
    void Order() {
        std::map<uint32_t, std::vector<uint32_t>> families;
        for (uint32_t index = 1; index < present.size(); ++index)
            if (const Place* place = Find(present[index].id);
                place && ScriptId{place->module.parent} == present[present[index].parent].id)
                families[present[index].parent].push_back(index);

        for (const auto& [parent, children] : families) {
            std::vector<uint32_t> stayers;
            for (const uint32_t index : children)
                if (!isNewcomer[index] && inBase[index] != kNoMatch &&
                    (present[index].IsListed() || input.comparesInits))
                    stayers.push_back(index);
            if (!std::ranges::is_sorted(stayers, {}, [&](uint32_t index) { return inBase[index]; })) {
                std::set<std::pair<size_t, size_t>> ranks;
                for (const uint32_t index : stayers) ranks.insert(Find(present[index].id)->rank);
                for (auto rank = ranks.begin(); const uint32_t index : stayers) Find(present[index].id)->rank = *rank++;
                const Place* above = Find(present[parent].id);
                NoteTaken(Format("the modules under {} have a new order", above ? PathOf(*above) : String("/")));
            }
            std::pair<size_t, size_t> previous;
            for (const uint32_t index : children) {
                Place& place = *Find(present[index].id);
                if (isNewcomer[index]) place.rank = {previous.first, previous.second + 1};
                previous = place.rank;
            }
        }
    }

    void CarryOver() {
        for (uint32_t index = 1; index < base.size(); ++index) {
            const GivenModule& given = base[index];
            const uint32_t parent = inPresent[given.parent], adder = inPresent[given.adder];
            if (given.adder == 0 || inPresent[index] != kNoMatch || parent == kNoMatch || adder == kNoMatch) continue;
            inPresent[index] = static_cast<uint32_t>(present.size());
            inBase.push_back(index);
            present.push_back({parent, adder, given.name, given.type, {}, ScriptId{given.id}});
        }
    }

    /// In tree order, without what is removed or lies below that.
    Array<SavedModule> Emit() {
        std::map<uint64_t, std::vector<Place*>> children;
        for (auto& [id, place] : places) children[place.module.parent].push_back(&place);
        std::vector<Place*> pending;
        const auto pushChildren = [&](uint64_t parent, Place::Fate fate) {
            const auto found = children.find(parent);
            if (found == children.end()) return;
            std::ranges::stable_sort(found->second, {}, &Place::rank);
            pending.insert(pending.end(), found->second.rbegin(), found->second.rend());
            if (fate != Place::Fate::Stays)
                for (Place* child : found->second) child->fate = fate;
        };

        Array<SavedModule> modules;
        for (pushChildren(kRootId, Place::Fate::Stays); !pending.empty();) {
            const Place& place = *pending.back();
            const ScriptId id{place.module.id};
            pending.pop_back();
            pushChildren(place.module.id, place.fate);
            const bool isNew = merged.fresh.contains(id) && place.module.id >= firstNewId;
            if (place.fate == Place::Fate::Stays) {
                modules.Push(place.module);
                if (isNew) NoteTaken(Format("the module {} ({}) is new", PathOf(place), place.module.type));
                continue;
            }
            merged.hasChanged = true;
            merged.fresh.erase(id);
            if (place.fate != Place::Fate::Removed || isNew) continue;
            const String& path = merged.removedPaths[id] = PathOf(place);
            notes.leftOut.Add(Format("the module {} ({}): the game no longer has it", path, place.module.type));
        }
        return modules;
    }

    const TreeMergeInput& input;
    MergeNotes& notes;
    MergedTree merged;
    std::vector<ContentModule>& present;
    Array<GivenModule> base;
    /// For each module of the present content its place in the base, and the reverse.
    std::vector<uint32_t>& inBase;
    std::vector<uint32_t> inPresent;
    std::vector<bool> isNewcomer; ///< to its parent
    std::map<uint64_t, Place> places;
    uint64_t firstNewId = 0;
    std::optional<std::map<ChildName, std::deque<Place*>>> unclaimed;
};

} // namespace

MergedTree MergeTree(Array<SavedModule>& modules, uint64_t& nextId, std::vector<ContentModule> present,
                     const TreeMergeInput& input, MergeNotes& notes) {
    return TreeMerger(std::move(present), input, notes).Run(modules, nextId);
}

Code CheckContent(const SavedContent& content) {
    if (content.version > kSavedContentVersion)
        return Fail(Code::VersionMismatch, "it describes its modules in version {}, and this engine reads up to {}",
                    content.version, kSavedContentVersion);
    bool isWellFormed = !content.modules.empty() && content.modules[0].id == kRootId;
    for (size_t place = 1; place < content.modules.size(); ++place) {
        const GivenModule& module = content.modules[place];
        isWellFormed = isWellFormed && module.parent < place && module.adder < place && module.id != kRootId;
    }
    return isWellFormed ? Code::Ok : Fail(Code::InvalidData, "what it says of the project's modules is damaged");
}

} // namespace xg::runtime
