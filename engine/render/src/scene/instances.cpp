#include "scene/instances.h"

#include <xg/ecs/differences.h>

#include <algorithm>

namespace xg::render {

Instances::Instances(ecs::World& world, gpu::DeviceRef owner, DeviceAssets& deviceAssets)
    : device(owner), assets(deviceAssets), entities(world.Id()),
      renderers(world, ecs::Events::All | ecs::kOnlyDifferences),
      transforms(world, ecs::Events::All | ecs::kOnlyDifferences), overrides(world) {}

uint64_t Instances::Update(ecs::World& world, const Moment& now, PoseTracker& tracker) {
    moment = now;
    if (std::exchange(assetRevision, assets.Revision()) != assetRevision) {
        for (const auto& group : groups) Resolve(*group);
        changes.NoteEverywhere();
    }

    const ecs::Changes meshes = renderers.Poll(), places = transforms.Poll();
    for (const Span<const Entity>& removed : {meshes.removed, places.removed})
        for (const Entity entity : removed) Release(entity);
    if (freeSlots.size() == records.size()) extent = {};
    for (const Span<const Entity>& touched : {overrides.Update(world), meshes.added, meshes.changed})
        for (const Entity entity : touched) Refresh(entity);
    for (const Entity entity : places.added)
        if (SlotOf(entity) == kNoSlot) Refresh(entity);
    for (const Entity entity : places.changed)
        if (const uint32_t slot = SlotOf(entity); slot != kNoSlot)
            Move(slot, moment.PoseOf(entity, *entities.Get<WorldTransform>(entity)));
    MoveSmoothed(world);

    Interpolate();
    const uint64_t poseBytes = UpdatePoses(world.Find<Pools>(), tracker);
    DropEmptyGroups();
    NoteShadedCasters();
    for (const auto& group : groups) Arrange(*group);
    const uint64_t historyBytes = AdvanceHistory();
    return poseBytes + historyBytes + UploadInstances();
}

/// A material's own vertex shader may move its mesh in any frame.
void Instances::NoteShadedCasters() {
    if (changes.IsEverywhere()) return;
    for (const auto& group : groups) {
        if (group->isUnbounded && group->key.castShadows) return changes.NoteEverywhere();
        if (group->movesVertices)
            for (const uint32_t slot : group->slots) NoteChange(records[slot]);
    }
}

uint32_t Instances::SlotOf(Entity entity) const {
    const uint32_t slot = entity.index < slotOfEntity.size() ? slotOfEntity[entity.index] : kNoSlot;
    return slot != kNoSlot && records[slot].entity == entity ? slot : kNoSlot;
}

uint32_t Instances::Acquire(Entity entity) {
    if (freeSlots.empty()) {
        freeSlots.push_back(static_cast<uint32_t>(records.size()));
        records.emplace_back();
        drawn.emplace_back();
        dirty.resize(records.size() / 64 + 1);
    }
    const uint32_t slot = freeSlots.back();
    freeSlots.pop_back();
    if (entity.index >= slotOfEntity.size()) slotOfEntity.resize(size_t{entity.index} + 1, kNoSlot);
    slotOfEntity[entity.index] = slot;
    records[slot].entity = entity;
    drawn[slot] = {};
    return slot;
}

void Instances::Release(Entity entity) {
    const uint32_t slot = SlotOf(entity);
    if (slot == kNoSlot) return;
    Leave(slot);
    slotOfEntity[entity.index] = kNoSlot;
    freeSlots.push_back(slot);
}

void Instances::Refresh(Entity entity) {
    const MeshRenderer* renderer = entities.Get<MeshRenderer>(entity);
    const WorldTransform* transform = entities.Get<WorldTransform>(entity);
    if (!renderer || !transform || !renderer->visible || !renderer->mesh) return Release(entity);

    uint32_t slot = SlotOf(entity);
    const bool isNew = slot == kNoSlot;
    if (isNew) {
        slot = Acquire(entity);
        records[slot].motion.Start(Affine::From(transform->matrix), moment.JumpsOf(entity));
    }
    const Record& record = records[slot];
    const bool mirrored = isNew ? record.motion.current.Mirrors() : record.group->key.mirrored;
    const GroupKey key{renderer->mesh, renderer->material, overrides.SetOf(entity), mirrored, renderer->castShadows};
    if (isNew || key != record.group->key) Join(slot, key);
    if (drawn[slot].tint == renderer->tint) return;
    if (drawn[slot].tint.a != renderer->tint.a) NoteChange(record); // which may cut holes
    drawn[slot].tint = renderer->tint;
    MarkDirty(slot);
}

void Instances::Move(uint32_t slot, const Mat4& matrix) {
    Record& record = records[slot];
    const Affine pose = Affine::From(matrix);
    if (pose == record.motion.current) return;
    if (record.movedAt + moment.ticksPassed < moment.tick) record.motion.Rest();
    record.motion.Advance(pose, moment.ticksPassed, moment.JumpsOf(record.entity));
    record.movedAt = moment.tick;

    if (pose.Mirrors() != record.group->key.mirrored && drawn[slot].deformation.jointCount == 0) {
        GroupKey key = record.group->key;
        key.mirrored = !key.mirrored;
        record.motion.Snap(pose);
        Join(slot, key);
    }
    if (moment.fraction >= 1) {
        ++record.group->moves;
        Place(slot, pose);
        return;
    }
    if (!std::exchange(record.listedAsMoving, true)) moving.push_back(slot);
}

/// These move in the picture though their WorldTransforms may not. Those of the last frame may have just arrived.
void Instances::MoveSmoothed(const ecs::World& world) {
    const Span<const Entity> now = SmoothedEntities(world);
    for (const Span<const Entity>& listed : {Span<const Entity>(smoothed), now})
        for (const Entity entity : listed)
            if (const uint32_t slot = SlotOf(entity); slot != kNoSlot)
                Move(slot, moment.PoseOf(entity, *entities.Get<WorldTransform>(entity)));
    smoothed.assign(now.begin(), now.end());
}

void Instances::Interpolate() {
    std::erase_if(moving, [this](uint32_t slot) {
        Record& record = records[slot];
        record.listedAsMoving = record.group && record.movedAt == moment.tick;
        if (!record.group) return true;
        const Affine pose = record.motion.At(record.listedAsMoving ? moment.fraction : 1);
        ++record.group->moves;
        if (pose != drawn[slot].transform) Place(slot, pose);
        return !record.listedAsMoving;
    });
}

void Instances::Place(uint32_t slot, const Affine& pose) {
    drawn[slot].transform = pose;
    MarkDirty(slot);
    if (drawn[slot].deformation.jointCount > 0) return; // its joints give its box
    const Record& record = records[slot];
    NoteChange(record);
    const Box& local = record.group->mesh->bounds;
    const Vec3 center = local.Center(), half = local.HalfSize();
    const Float4 x = Load4(&pose.rows[0].x), y = Load4(&pose.rows[1].x), z = Load4(&pose.rows[2].x);
    const Float4 low = Shuffle<0, 4, 1, 5>(x, y), high = Shuffle<2, 6, 3, 7>(x, y);
    const Float4 a = Shuffle<0, 1, 4, 4>(low, z), b = Shuffle<2, 3, 5, 5>(low, z), c = Shuffle<0, 1, 6, 6>(high, z);
    const auto reach = [](Float4 axis, float size) { return Max(axis, Splat4(0) - axis) * Splat4(size); };
    StoreBox(record, a * Splat4(center.x) + b * Splat4(center.y) + c * Splat4(center.z) + Shuffle<2, 3, 7, 7>(high, z),
             reach(a, half.x) + reach(b, half.y) + reach(c, half.z));
    NoteChange(record);
}

void Instances::StoreBox(const Record& record, Float4 center, Float4 halfSize) {
    Group& group = *record.group;
    halfSize = halfSize + Splat4(group.reach);
    const Float4 low = center - halfSize, high = center + halfSize;
    if (LessEqualMask(high - low, Splat4(1e30f)) == 15) {
        extent.Include(low, high);
        group.Enclose(record.member, low, high);
        group.largestHalf = Max(group.largestHalf, halfSize);
    } else {
        // The box is not finite. A negative size puts it outside every frustum.
        center = Splat4(0);
        halfSize = Splat4(-1e30f);
        group.hadInfiniteBox = true;
    }
    group.touched = true;
    BoxBlock& block = group.boxes[record.member / BoxBlock::kLanes];
    const uint32_t lane = record.member % BoxBlock::kLanes;
    for (int axis = 0; axis < 3; ++axis) {
        block.center[axis][lane] = center[axis];
        block.halfSize[axis][lane] = halfSize[axis];
    }
    ++revision;
}

Vec3 Instances::CenterOf(uint32_t slot) const {
    const Record& record = records[slot];
    return record.group->boxes[record.member / BoxBlock::kLanes].CenterOf(int(record.member % BoxBlock::kLanes));
}

void Instances::KeepHistory(bool keeps) {
    if (std::exchange(keepsHistory, keeps) != keeps) history = {};
}

uint64_t Instances::AdvanceHistory() {
    if (!keepsHistory) return 0;
    for (const auto& group : groups) group->hasMoved = group->movesVertices || group->mesh->Deforms();
    for (size_t word = 0; word < dirty.size(); ++word)
        for (uint64_t bits = dirty[word]; bits != 0; bits &= bits - 1)
            if (Group* group = records[word * 64 + LowestSetBit(bits)].group) group->hasMoved = true;
    return history.Advance(device, drawn, dirty, poses);
}

uint64_t Instances::UploadInstances() {
    const uint64_t bytes = UploadMarked(device, instanceBuffer, drawn, anyDirty ? dirty : Span<const uint64_t>());
    if (std::exchange(anyDirty, false)) std::fill(dirty.begin(), dirty.end(), 0);
    return bytes;
}

} // namespace xg::render
