#include "entity_plan.h"

#include <ecs/internal/stored_types.h>

#include <algorithm>

namespace xg::scene {
namespace {

using Kit = std::vector<const TypeInfo*>;

bool Has(const Kit& kit, const TypeInfo& type) {
    return std::ranges::any_of(kit, [&](const TypeInfo* member) { return member->key == type.key; });
}

void Add(Kit& kit, const TypeInfo& type) {
    if (!Has(kit, type)) kit.push_back(&type);
}

void Remove(Kit& kit, const TypeInfo& type) {
    std::erase_if(kit, [&](const TypeInfo* member) { return member->key == type.key; });
}

Kit KitOf(const EntityPlan& plan, const std::vector<uint32_t>& savedTypes) {
    Kit kit;
    for (const uint32_t type : savedTypes)
        if (plan.types[type]) Add(kit, *plan.types[type]);
    return kit;
}

/// An entity in a sentence. It is formatted only if the sentence is kept.
struct Label {
    StringView file, id, name;

    friend String ToString(const Label& label) {
        if (label.id.empty()) return Format("an entity of {}", label.file);
        if (label.name.empty() || label.name == label.id) return Format("\"{}\" of {}", label.id, label.file);
        return Format("\"{}\" (id {}) of {}", label.name, label.id, label.file);
    }
};

struct PresentLabel {
    const Blueprint& file;
    uint32_t node;

    friend String ToString(const PresentLabel& label) {
        const std::string id = label.file.PathOf(label.node);
        return ToString(Label{label.file.path, id, label.file.nodes[label.node].name});
    }
};

/// Plans the entities of one saved file.
class FilePlanner {
public:
    FilePlanner(EntityPlan& into, const SavedWorld& world, const SavedWorld::Source& from, Report& lines)
        : plan(into), saved(world), source(from), report(lines),
          fileIndex(static_cast<uint32_t>(plan.files.size() - 1)), content(*plan.files.back().content),
          file(*content.blueprint), digests(content.GetDigests()), isPatched(digests.whole != source.digest) {}

    void Run() {
        plan.hasNewContent |= isPatched;
        MatchNodes();
        isSavedNodeListed.resize(source.nodes.size());
        isNewNodeListed.resize(file.nodes.size());
        for (size_t use = 0; use < source.uses.size(); ++use) PlanUse(use);
    }

private:
    enum class Presence : uint8_t { Unknown, There, Destroyed };

    /// A prefab's root is matched as the root, whatever its id.
    void MatchNodes() {
        groupOf.resize(file.nodes.size());
        for (uint32_t group = 0; group < file.groups.size(); ++group)
            for (const uint32_t node : file.groups[group].nodes) groupOf[node] = group;

        std::vector<bool> isTaken(file.nodes.size());
        if (source.isPrefab) isTaken[file.root] = true;
        matches.resize(source.nodes.size(), kNone);
        for (uint32_t index = 0; index < matches.size(); ++index) {
            if (index + Blueprint::kLookAhead < matches.size())
                file.Anticipate(source.nodes[index + Blueprint::kLookAhead].key);
            const uint32_t node = index == source.root ? file.root : file.Find(source.nodes[index].key);
            if (node == kNone || (isTaken[node] && index != source.root) || file.nodes[node].removed) continue;
            isTaken[node] = true;
            matches[index] = node;
        }
        for (const Group& group : file.groups)
            for (const uint32_t node : group.nodes)
                if (!isTaken[node]) newNodes.push_back(node);
    }

    void PlanUse(size_t savedUse) {
        const auto use = static_cast<uint32_t>(plan.uses.size());
        const size_t first = plan.placed.size();
        plan.uses.push_back({fileIndex, source.uses[savedUse], first});
        plan.placed.resize(first + file.nodes.size());
        presence.assign(file.nodes.size(), Presence::Unknown);
        for (uint32_t index = 0; index < matches.size(); ++index) {
            const uint32_t entity = source.entities[savedUse * matches.size() + index];
            const uint32_t node = matches[index];
            if (node != kNone) presence[node] = entity == kNone ? Presence::Destroyed : Presence::There;
            if (entity == kNone) continue;
            if (node == kNone) {
                RemoveEntity(entity, index);
                continue;
            }
            plan.placed[first + node] = {entity, saved.records[entity].generation};
            EntityPlan::Fate& fate = plan.fates[entity];
            fate = {KitFor(fate.kit, index), use, node,
                    isPatched && digests.ofNode[node] != source.nodes[index].digest};
            if (fate.isPatched && IsFirstMention(isSavedNodeListed, index))
                report.taken.Add("the changes to {}", PresentLabel{file, node});
        }
        for (const uint32_t node : newNodes) {
            if (PresenceOf(node) == Presence::Destroyed) continue;
            plan.placed[first + node] = {static_cast<uint32_t>(plan.fates.size()), 1};
            plan.fates.push_back({KitForNew(node), use, node, true});
            if (IsFirstMention(isNewNodeListed, node)) report.taken.Add("{}, which is new", PresentLabel{file, node});
        }
    }

    /// The instances of a prefab share their sentences.
    static bool IsFirstMention(std::vector<bool>& isListed, uint32_t index) {
        const bool isFirst = !isListed[index];
        isListed[index] = true;
        return isFirst;
    }

    void RemoveEntity(uint32_t entity, uint32_t savedNode) {
        plan.fates[entity].kit = EntityPlan::kGone;
        plan.hasNewContent = plan.removesAny = true;
        const SavedWorld::Node& node = source.nodes[savedNode];
        if (IsFirstMention(isSavedNodeListed, savedNode))
            report.leftOut.Add("{}: the file no longer has it", Label{file.path, node.id, node.name});
    }

    /// A new node shares the fate of its nearest saved ancestor: a taken chest does not leave its new lid behind.
    Presence PresenceOf(uint32_t node) {
        const auto parentOf = [&](uint32_t child) { return file.Follow(file.nodes[child].parent); };
        uint32_t top = node;
        while (top != kNone && presence[top] == Presence::Unknown) top = parentOf(top);
        const Presence found = top == kNone ? Presence::There : presence[top];
        for (uint32_t at = node; at != top; at = parentOf(at)) presence[at] = found;
        return found;
    }

    uint32_t Keep(Kit kit) {
        plan.kits.push_back(std::move(kit));
        return static_cast<uint32_t>(plan.kits.size() - 1);
    }

    uint32_t KitForNew(uint32_t node) {
        plan.hasNewContent = true;
        const auto [known, isNew] = kitOfGroup.try_emplace(groupOf[node]);
        return isNew ? known->second = Keep(content.TypesOf(node)) : known->second;
    }

    uint32_t KitFor(uint32_t table, uint32_t savedNode) {
        const Case wanted{table, source.nodes[savedNode].shape, groupOf[matches[savedNode]], savedNode == source.root};
        if (wanted == lastCase) return lastKit;
        const auto [known, isNew] = kitOfCase.try_emplace(wanted);
        if (isNew) known->second = MergeKit(table, savedNode);
        lastCase = wanted;
        return lastKit = known->second;
    }

    /// What the entity had, less what the file took away, and with what the file added.
    uint32_t MergeKit(uint32_t table, uint32_t savedNode) {
        const uint32_t node = matches[savedNode];
        const Kit before = KitOf(plan, source.shapes[source.nodes[savedNode].shape]), now = content.TypesOf(node);
        Kit kit = plan.kits[table];
        for (const TypeInfo* type : before) {
            const bool marksInstance = savedNode == source.root && type->key == TypeOf<PrefabInstance>().key;
            if (Has(now, *type) || !Has(kit, *type) || marksInstance) continue;
            Remove(kit, *type);
            if (type->key == TypeOf<Transform>().key) Remove(kit, TypeOf<WorldTransform>());
            report.leftOut.Add("the {} of {} and of entities like it: the file no longer gives it", type->name,
                               PresentLabel{file, node});
        }
        for (const TypeInfo* type : now)
            if (!Has(before, *type)) Add(kit, *type);
        return kit == plan.kits[table] ? table : Keep(std::move(kit));
    }

    EntityPlan& plan;
    const SavedWorld& saved;
    const SavedWorld::Source& source;
    Report& report;
    const uint32_t fileIndex;
    const Content& content;
    const Blueprint& file;
    const Content::Digests& digests;
    const bool isPatched;

    std::vector<uint32_t> matches; ///< for each saved node, the present one
    std::vector<uint32_t> newNodes, groupOf;
    std::vector<Presence> presence;
    std::vector<bool> isSavedNodeListed, isNewNodeListed;

    /// The saved table, the saved shape, the present group, and whether it is a prefab's root.
    using Case = std::tuple<uint32_t, uint32_t, uint32_t, bool>;
    std::map<Case, uint32_t> kitOfCase;
    Case lastCase{kNone, 0, 0, false};
    uint32_t lastKit = 0;
    std::map<uint32_t, uint32_t> kitOfGroup;
};

bool CanBeComponent(const TypeInfo& type, bool hasRows) {
    const TypeDesc* desc = ecs::internal::Reflected(type);
    if (type.align > ecs::kColumnAlignment || type.key == TypeOf<Entity>().key) return false;
    return desc ? HasAny(desc->flags, TypeFlags::Trivial) : !hasRows;
}

void FindTypes(EntityPlan& plan, const SavedWorld& saved, const ecs::internal::World& world, TypeRegistryId registry,
               Report& report) {
    std::vector<size_t> rows(saved.types.size());
    for (const SavedWorld::Table& table : saved.tables)
        for (const uint32_t type : table.types) rows[type] += table.entities.size();
    for (size_t index = 0; index < rows.size(); ++index) {
        const TypeInfo* type = FindStoredType(world, registry, saved.types[index].name);
        plan.types.push_back(type && CanBeComponent(*type, rows[index] > 0) ? type : nullptr);
        if (plan.types.back() || rows[index] == 0 || !saved.types[index].holdsState) continue;
        plan.hasNewContent = true;
        report.leftOut.Add("the component {}, on {} of the entities: the game no longer has that type",
                           saved.types[index].name, rows[index]);
    }
}

void RemoveFile(EntityPlan& plan, const SavedWorld::Source& source, Report& report) {
    size_t count = 0;
    for (const uint32_t entity : source.entities) {
        if (entity == kNone) continue;
        plan.fates[entity].kit = EntityPlan::kGone;
        ++count;
    }
    plan.hasNewContent = plan.removesAny = true;
    report.leftOut.Add("what came from {}, {} of the entities: the game no longer has that file", source.path, count);
}

} // namespace

Result<> EntityPlan::Make(const SavedWorld& saved, const ecs::internal::World& world, Contents& contents,
                          const MergeOptions& options, Report& report) {
    FindTypes(*this, saved, world, contents.Types(), report);
    for (const SavedWorld::Table& table : saved.tables) kits.push_back(KitOf(*this, table.types));
    fates.resize(saved.records.size());
    for (size_t index = 0; index < fates.size(); ++index)
        if (saved.records[index].archetype < kits.size()) fates[index].kit = saved.records[index].archetype;

    contents.LookAgain();
    size_t savedNodes = 0;
    for (const SavedWorld::Source& source : saved.sources) {
        const String path = options.sceneNamed(source.path);
        XG_TRY_ASSIGN(const SharedContent content, contents.ReadPresent(path));
        if (!content && options.needsEveryFile) return Fail(Code::NotFound, "there is no file {}", path);
        files.push_back({path, source.isPrefab, content});
        if (!content) {
            RemoveFile(*this, source, report);
            continue;
        }
        if (source.isPrefab && content->blueprint->root == kNone)
            return Fail(Code::InvalidData, "{} cannot be a prefab: exactly one of its entities must have no parent",
                        path);
        savedNodes += source.entities.size();
        if (placed.size() + source.uses.size() * content->blueprint->nodes.size() > savedNodes + kMaxMergedEntities)
            return Fail(Code::LimitExceeded, "{} would add more than {} entities", path, kMaxMergedEntities);
        if (path.View() != source.path) report.taken.Add("{} in place of {}", path, source.path);
        hasNewContent |= path.View() != source.path;
        FilePlanner(*this, saved, source, report).Run();
    }
    if (fates.size() > ecs::internal::World::kEntityLimit)
        return Fail(Code::LimitExceeded, "the world would have too many entities");
    return {};
}

Placement EntityPlan::PlacementOf(const Use& use) const {
    const File& file = files[use.file];
    const Span<const Entity> all = placed;
    return {file.content.get(), use.scene, file.isPrefab,
            all.Slice(use.firstEntity, file.content->blueprint->nodes.size())};
}

} // namespace xg::scene
