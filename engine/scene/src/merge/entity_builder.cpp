#include "entity_builder.h"

#include <ecs/internal/stored_types.h>
#include <reflect/internal/intern.h>
#include <xg/scene/transforms.h>

#include <algorithm>

namespace xg::scene {

using ecs::internal::Archetype;
using ecs::internal::Column;
using ecs::internal::Record;

namespace {
/// Interning some dozens of texts at once is faster.
constexpr size_t kNamesAtOnce = 32;
} // namespace

EntityBuilder::EntityBuilder(ecs::internal::World& into, const SavedWorld& from, const EntityPlan& planned,
                             const internal::Replacements& replacements, Report& lines)
    : world(into), saved(from), plan(planned), replace(replacements), report(lines), pools(PoolsOf(into)) {}

Result<> EntityBuilder::Build() {
    XG_TRY(ChooseArchetypes());
    world.BeginRestore(order);
    PlaceRows();
    WriteDefaults();
    for (const EntityPlan::Use& use : plan.uses) WriteContent(use);
    InternNames();
    for (const SavedWorld::Values& values : saved.values) WriteSaved(values);
    std::ranges::stable_sort(driven, {}, &DrivenValue::entity);
    NameInstances();
    if (plan.hasNewContent) BreakCycles();
    world.EndRestore();
    if (plan.removesAny) KeepPoses();
    return {};
}

Result<> EntityBuilder::ChooseArchetypes() {
    std::set<const Archetype*> chosen;
    for (const std::vector<const TypeInfo*>& kit : plan.kits) {
        std::vector<ecs::internal::Component*> members;
        for (const TypeInfo* type : kit) {
            XG_TRY_ASSIGN(members.emplace_back(), world.Register(*type));
        }
        archetypeOfKit.push_back(&world.ArchetypeFor(std::move(members)));
        if (chosen.insert(archetypeOfKit.back()).second) order.push_back(archetypeOfKit.back());
    }
    return {};
}

void EntityBuilder::Place(uint32_t index, uint32_t generation) {
    Archetype& archetype = *archetypeOfKit[plan.fates[index].kit];
    const uint32_t row = archetype.Append(1);
    archetype.Entities()[row] = {index, generation};
    world.Records()[index] = {generation, archetype.index, row};
}

/// In each archetype come those that were there, then those that have moved in, then the new.
void EntityBuilder::PlaceRows() {
    world.ReserveRecords(plan.fates.size());
    std::ranges::copy(saved.records, world.Records());
    world.recordCount = static_cast<uint32_t>(plan.fates.size());
    world.firstFree = saved.firstFree;

    std::vector<Entity> leaving;
    for (uint32_t table = 0; table < saved.tables.size(); ++table) {
        Archetype& archetype = *archetypeOfKit[table];
        archetype.Reserve(archetype.count + static_cast<uint32_t>(saved.tables[table].entities.size()));
        for (const Entity entity : saved.tables[table].entities) {
            if (plan.fates[entity.index].kit == table) {
                Place(entity.index, entity.generation);
            } else {
                leaving.push_back(entity);
            }
        }
    }
    for (const Entity entity : leaving) {
        if (plan.fates[entity.index].kit == EntityPlan::kGone) {
            world.Release(entity.index);
        } else {
            Place(entity.index, entity.generation);
        }
    }
    for (auto index = static_cast<uint32_t>(saved.records.size()); index < plan.fates.size(); ++index) Place(index, 1);
}

void EntityBuilder::WriteDefaults() const {
    constexpr size_t kValuesAtOnce = 256; // so that the source stays in the cache
    for (const Archetype* archetype : order) {
        if (archetype->count == 0) continue;
        for (const Column& column : archetype->dataColumns) {
            uint8_t* values = column.At(0);
            // With no default constructor, zeros stand for the defaults.
            if (xg_object_construct(ecs::internal::Reflected(column.component->type), values) != Code::Ok)
                std::memset(values, 0, column.size);
            for (size_t filled = 1; filled < archetype->count;) {
                const size_t step = std::min({filled, archetype->count - filled, kValuesAtOnce});
                std::memcpy(column.At(filled), values, step * column.size);
                filled += step;
            }
        }
    }
}

uint8_t* EntityBuilder::Find(uint32_t index, const TypeInfo& type) const {
    const Record& record = world.Records()[index];
    if (record.archetype >= world.archetypes.size()) return nullptr;
    const Column* column = world.archetypes[record.archetype]->Find(type.key);
    return column ? column->At(record.row) : nullptr;
}

void EntityBuilder::WriteContent(const EntityPlan::Use& use) {
    const Placement placement = plan.PlacementOf(use);
    for (uint32_t node = 0; node < placement.entities.size(); ++node) {
        const Entity entity = placement.entities[node];
        if (!entity) continue;
        const Record& record = world.Records()[entity.index];
        for (const Column& column : world.archetypes[record.archetype]->dataColumns) {
            const TypeInfo& type = column.component->type;
            if (type.key == TypeOf<Name>().key) {
                waitingTexts.push_back(placement.content->blueprint->nodes[node].name);
                waitingNames.push_back(column.values.Data<Name>() + record.row);
            } else {
                placement.Write(node, type, column.At(record.row), pools);
            }
        }
        if (waitingNames.size() == kNamesAtOnce) InternNames();
    }
}

void EntityBuilder::InternNames() {
    Text texts[kNamesAtOnce];
    ecs::detail::Expect(internal::InternAll(pools, waitingTexts, texts));
    for (size_t index = 0; index < waitingNames.size(); ++index) *waitingNames[index] = {texts[index]};
    waitingTexts.clear();
    waitingNames.clear();
}

void EntityBuilder::WriteSaved(const SavedWorld::Values& values) {
    const TypeInfo* type = plan.types[values.type];
    if (!type) return;
    const SavedWorld::Type& savedType = saved.types[values.type];
    const Leaf leaf = FindLeaf(*type, values.path, savedType.paths);
    const internal::StoredType storedType(values.storedType);
    ByteReader in(values.packed);
    size_t lost = 0;
    String cause = "the type no longer has that field";
    for (const uint32_t index : values.entities) {
        const Bytes value = storedType.Take(in);
        uint8_t* component = Find(index, *type);
        if (!component) continue;
        if (!leaf.type) {
            ++lost;
            continue;
        }
        const bool isReset = values.isDriven && plan.fates[index].isPatched;
        if (values.isDriven) driven.push_back({index, leaf.offset, leaf.type->size, isReset, type});
        if (isReset) continue;
        if (type->key == TypeOf<Parent>().key) reparented.push_back(index);
        if (storedType.Read(value, *leaf.type, leaf.In(component), pools, replace) != Code::Ok && lost++ == 0)
            cause = xg_error_message();
    }
    if (lost > 0 && !values.isDriven)
        report.leftOut.Add("{}.{}, in {} of the entities: {}", savedType.name, values.path, lost, cause);
}

/// The prefab may have been renamed.
void EntityBuilder::NameInstances() const {
    for (const EntityPlan::Use& use : plan.uses) {
        const EntityPlan::File& file = plan.files[use.file];
        if (!file.isPrefab) continue;
        const Entity root = plan.PlacementOf(use).entities[file.content->blueprint->root];
        if (auto* instance = Find<PrefabInstance>(root.index))
            ecs::detail::Expect(xg_pools_intern(pools, file.path, &instance->path));
    }
}

/// Play may have put one entity under another, and the patch that other under the first. Play wins.
void EntityBuilder::BreakCycles() {
    std::ranges::sort(reparented);
    const auto parentOf = [&](uint32_t index) {
        const Parent* link = Find<Parent>(index);
        return link && world.Find(link->entity) ? link->entity.index : kNone;
    };
    std::vector<uint32_t> reachedFrom(reparented.empty() ? 0 : world.recordCount, kNone);
    for (const uint32_t start : reparented) {
        if (reachedFrom[start] != kNone) continue;
        uint32_t at = start;
        for (; at != kNone && reachedFrom[at] == kNone; at = parentOf(at)) reachedFrom[at] = start;
        if (at == kNone || reachedFrom[at] != start) continue;
        uint32_t weakest = at;
        while (std::ranges::binary_search(reparented, weakest) && parentOf(weakest) != at) weakest = parentOf(weakest);
        Find<Parent>(weakest)->entity = {};
        report.leftOut.Add("the parent of entity {}: play has made that its descendant",
                           Entity{weakest, world.Records()[weakest].generation});
    }
}

void EntityBuilder::KeepPoses() const {
    using Pose = SavedWorld::Pose;
    const ecs::World owner(world.id);
    for (const Pose& pose : saved.poses) {
        auto* local = Find<Transform>(pose.child);
        if (!local || plan.fates[pose.parent].kit != EntityPlan::kGone) continue;
        Transform kept = pose.inWorld;
        // The file may have given it another parent.
        if (const Parent* link = Find<Parent>(pose.child); link && world.Find(link->entity)) {
            const Result<Mat4> above = ComputeWorldMatrix(owner, link->entity);
            const Mat4 matrix = above ? Inverse(*above) * kept.ToMatrix() : Mat4();
            if (!above || !IsFinite(Determinant3(matrix))) continue;
            kept = Transform::FromMatrix(matrix);
        }
        if (pose.fields & Pose::kPosition) local->position = kept.position;
        if (pose.fields & Pose::kRotation) local->rotation = kept.rotation;
        if (pose.fields & Pose::kScale) local->scale = kept.scale;
    }
}

bool EntityBuilder::ReadContent(Entity entity, const TypeInfo& type, void* value) const {
    if (!world.Find(entity) || entity.index >= plan.fates.size()) return false;
    const EntityPlan::Fate& fate = plan.fates[entity.index];
    if (fate.use == kNone) return false;
    const Placement placement = plan.PlacementOf(plan.uses[fate.use]);
    return placement.entities[fate.node] == entity && placement.Write(fate.node, type, value, pools);
}

std::pair<size_t, size_t> EntityBuilder::DrivenIn(Entity entity) const {
    const auto found = std::ranges::equal_range(driven, entity.index, {}, &DrivenValue::entity);
    return {static_cast<size_t>(found.begin() - driven.begin()), static_cast<size_t>(found.end() - driven.begin())};
}

void EntityBuilder::ResetDriven(Entity entity) {
    for (auto [index, end] = DrivenIn(entity); index < end; ++index) {
        DrivenValue& value = driven[index];
        if (value.isReset) continue;
        const std::unique_ptr<void, LargeDeleter> given(AllocateLarge(value.type->size));
        auto* component = static_cast<uint8_t*>(xg_ecs_write(world.id, entity, value.type));
        if (!component || !ReadContent(entity, *value.type, given.get())) continue;
        std::memcpy(component + value.offset, static_cast<const uint8_t*>(given.get()) + value.offset, value.size);
        value.isReset = true;
    }
}

void EntityBuilder::Drive(Entity entity, const TypeInfo& type, const void* from) const {
    for (auto [index, end] = DrivenIn(entity); index < end; ++index) {
        const DrivenValue& value = driven[index];
        if (!value.isReset || value.type->key != type.key) continue;
        if (auto* component = static_cast<uint8_t*>(xg_ecs_write(world.id, entity, &type)))
            std::memmove(component + value.offset, static_cast<const uint8_t*>(from) + value.offset, value.size);
    }
}

} // namespace xg::scene
