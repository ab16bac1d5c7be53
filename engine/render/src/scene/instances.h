// The renderer's mirror of a world's meshes. It is kept up by observers, so a frame costs what changed.
#pragma once

#include "resources/device_assets.h"
#include "scene/caster_changes.h"
#include "scene/instance_history.h"
#include "scene/motion.h"
#include "scene/overrides.h"

#include <xg/reflect/pools.h>

namespace xg::render {

struct GroupKey {
    AssetRef<Mesh> mesh;
    AssetRef<Material> material;
    uint32_t overrides = 0;
    bool mirrored = false, castShadows = true;

    friend bool operator==(const GroupKey&, const GroupKey&) = default;
};

/// World boxes, laid out for the vector unit.
struct alignas(64) BoxBlock {
    static constexpr uint32_t kLanes = 64;
    float center[3][kLanes] = {}, halfSize[3][kLanes] = {};

    Vec3 CenterOf(int lane) const { return {center[0][lane], center[1][lane], center[2][lane]}; }
    Vec3 HalfSizeOf(int lane) const { return {halfSize[0][lane], halfSize[1][lane], halfSize[2][lane]}; }
};

/// A box in two registers. The default is empty.
struct Hull {
    Float4 min = Splat4(kInfinity), max = Splat4(-kInfinity);

    /// Returns whether it had to grow.
    bool Include(Float4 low, Float4 high) {
        if ((LessEqualMask(min, low) & LessEqualMask(high, max) & 7) == 7) return false;
        min = Min(min, low);
        max = Max(max, high);
        return true;
    }
    Box ToBox() const { return {{min[0], min[1], min[2]}, {max[0], max[1], max[2]}}; }
};

inline Float4 Widen(Vec3 v) { return Float4{v.x, v.y, v.z, 0}; }

/// Instances that one draw a primitive can show.
struct Group {
    static constexpr uint32_t kBlocksInRegion = 16;

    GroupKey key;
    std::shared_ptr<DeviceMesh> mesh;
    uint32_t meshVersion = 0;
    std::vector<std::shared_ptr<DeviceMaterial>> materials; ///< by primitive
    std::vector<uint32_t> slots;
    std::vector<BoxBlock> boxes;    ///< in the order of the slots
    std::vector<Hull> hulls;        ///< around each block, so that most need no scan once neighbours share blocks
    std::vector<Hull> regions;      ///< around each kBlocksInRegion hulls
    Float4 largestHalf = Splat4(0); ///< no box has been larger

    uint32_t moves = 0;    ///< in this frame
    uint32_t disorder = 0; ///< joins and growths of a hull since it was last sorted
    bool touched = false, sortedByPlace = false;
    bool hadInfiniteBox = false;
    bool movesDepth = false;    ///< a material's shader writes depth, so its box does not say what hides it
    bool movesVertices = false; ///< a material has its own vertex shader
    float reach = 0;            ///< how far that may move them, which the boxes allow for
    bool isUnbounded = false;   ///< a material does not say how far, so nothing may be culled
    bool hasMoved = false;      ///< since the frame before. Only known while a history is kept

    const uint32_t* SlotsOf(uint32_t block) const { return &slots[size_t{block} * BoxBlock::kLanes]; }
    /// Makes the hulls hold a member's box.
    void Enclose(uint32_t member, Float4 low, Float4 high) {
        const uint32_t block = member / BoxBlock::kLanes;
        if (!hulls[block].Include(low, high)) return;
        regions[block / kBlocksInRegion].Include(low, high);
        ++disorder;
    }
};

class Instances {
public:
    Instances(ecs::World& world, gpu::DeviceRef owner, DeviceAssets& deviceAssets);

    /// Brings the mirror and the device up to date. Returns the bytes uploaded.
    uint64_t Update(ecs::World& world, const Moment& now, PoseTracker& tracker);

    Span<const std::unique_ptr<Group>> Groups() const { return groups; }
    Vec3 CenterOf(uint32_t slot) const;
    /// As it is drawn in this frame, between ticks.
    const Affine& PoseOf(uint32_t slot) const { return drawn[slot].transform; }
    /// A box around every instance. It only grows, until there are no instances.
    Box Extent() const { return extent.ToBox(); }
    /// Rises whenever culling might give another answer.
    uint64_t Revision() const { return revision; }

    /// Its frame is begun before each Update.
    CasterChanges& Changes() { return changes; }
    const CasterChanges& Changes() const { return changes; }

    /// Call before Update.
    void KeepHistory(bool keeps);
    const InstanceHistory& History() const { return history; }

    gpu::BufferId InstanceBuffer() const { return instanceBuffer.Get(); }
    gpu::BufferId PoseBuffer() const { return poseBuffer.Get(); }

private:
    static constexpr uint32_t kNoSlot = UINT32_MAX;

    struct Record {
        Motion motion;
        Entity entity;
        Group* group = nullptr; ///< null for a free slot
        uint64_t movedAt = 0;
        uint32_t member = 0; ///< its place in the group
        bool listedAsMoving = false;
        bool overshoots = false; ///< a morph weight is outside 0 to 1, and its box allows for that
    };

    struct KeyHash {
        size_t operator()(const GroupKey& key) const {
            return static_cast<uint64_t>(key.mesh.id) * 31 + static_cast<uint64_t>(key.material.id) + key.overrides;
        }
    };

    uint32_t SlotOf(Entity entity) const;
    uint32_t Acquire(Entity entity);
    void Release(Entity entity);
    void Refresh(Entity entity);
    void Move(uint32_t slot, const Mat4& matrix);
    void MoveSmoothed(const ecs::World& world);
    void Interpolate();
    void Place(uint32_t slot, const Affine& pose);
    void MarkDirty(uint32_t slot) {
        dirty[slot / 64] |= uint64_t{1} << slot % 64;
        anyDirty = true;
    }
    void StoreBox(const Record& record, Float4 center, Float4 halfSize);
    void NoteChange(const Record& record) {
        if (changes.IsEverywhere() || !record.group->key.castShadows) return;
        const BoxBlock& block = record.group->boxes[record.member / BoxBlock::kLanes];
        const auto lane = static_cast<int>(record.member % BoxBlock::kLanes);
        changes.Note(Box::Around(block.CenterOf(lane), block.HalfSizeOf(lane)));
    }
    void NoteShadedCasters();
    uint64_t AdvanceHistory();
    uint64_t UploadInstances();

    // instance_groups.cpp
    void Join(uint32_t slot, const GroupKey& key);
    void Leave(uint32_t slot);
    void Resolve(Group& group);
    void DropEmptyGroups();
    void Arrange(Group& group);

    // instance_poses.cpp
    uint64_t UpdatePoses(const Pools* pools, PoseTracker& tracker);
    bool IsAsUploaded(size_t firstPose) const;
    Box PoseJoints(uint32_t slot, const Pools* pools, PoseTracker& tracker, const Box& overshoot,
                   Deformation& deformation);
    Box PoseMorphs(uint32_t slot, const Pools* pools, Deformation& deformation);

    gpu::DeviceRef device;
    DeviceAssets& assets;
    const ecs::Entities entities;
    ecs::Observer<MeshRenderer> renderers;
    ecs::Observer<WorldTransform> transforms;
    OverrideTable overrides;
    Moment moment;
    uint64_t revision = 1, assetRevision = 0;
    Hull extent;
    CasterChanges changes;
    InstanceHistory history;
    bool keepsHistory = false;

    std::vector<uint32_t> slotOfEntity, freeSlots, moving;
    std::vector<Entity> smoothed; ///< in the last frame
    std::vector<Record> records;
    std::vector<InstanceData> drawn; ///< by slot, as the device has it once the dirty ones are uploaded
    std::vector<uint64_t> dirty;
    bool anyDirty = false, anyGroupEmptied = false;

    std::vector<std::unique_ptr<Group>> groups;
    std::unordered_map<GroupKey, Group*, KeyHash> groupOfKey;

    std::vector<Vec4> poses, uploadedPoses;
    std::vector<uint32_t> flipped;
    std::vector<uint64_t> sortKeys;
    std::vector<BoxBlock> unsorted;
    GrowingBuffer instanceBuffer{gpu::BufferUsage::Storage, "instances"},
        poseBuffer{gpu::BufferUsage::Storage, "poses"};
};

} // namespace xg::render
