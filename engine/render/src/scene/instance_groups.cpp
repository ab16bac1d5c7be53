// Sorting instances into the groups that are drawn together.
#include "scene/instances.h"

#include <algorithm>

namespace xg::render {
namespace {

constexpr uint32_t kBoxLanes = BoxBlock::kLanes, kRegionLanes = kBoxLanes * Group::kBlocksInRegion;

/// Copies a box between places in two lists of blocks.
void CopyBox(const std::vector<BoxBlock>& blocks, uint32_t from, Group& group, uint32_t to) {
    const BoxBlock& source = blocks[from / kBoxLanes];
    BoxBlock& target = group.boxes[to / kBoxLanes];
    Vec3 center, halfSize;
    for (int axis = 0; axis < 3; ++axis) {
        target.center[axis][to % kBoxLanes] = center[axis] = source.center[axis][from % kBoxLanes];
        target.halfSize[axis][to % kBoxLanes] = halfSize[axis] = source.halfSize[axis][from % kBoxLanes];
    }
    group.Enclose(to, Widen(center - halfSize), Widen(center + halfSize));
}

/// Where a point of the unit cube lies along a Morton curve, on which near places are mostly near.
uint32_t MortonCode(Vec3 point) {
    uint32_t code = 0;
    for (int axis = 0; axis < 3; ++axis) {
        auto bits = static_cast<uint32_t>(Clamp(point[axis] * 1024, 0.0f, 1023.0f));
        bits = (bits | bits << 16) & 0x030000ff;
        bits = (bits | bits << 8) & 0x0300f00f;
        bits = (bits | bits << 4) & 0x030c30c3;
        code |= ((bits | bits << 2) & 0x09249249) << axis;
    }
    return code;
}

} // namespace

void Instances::Join(uint32_t slot, const GroupKey& key) {
    Record& record = records[slot];
    if (record.group) Leave(slot);
    Group*& group = groupOfKey[key];
    if (!group) {
        group = groups.emplace_back(new Group{key, assets.Get<DeviceMesh>(key.mesh)}).get();
        Resolve(*group);
    }
    record.group = group;
    record.member = static_cast<uint32_t>(group->slots.size());
    group->slots.push_back(slot);
    if (record.member % kBoxLanes == 0) {
        group->boxes.emplace_back();
        group->hulls.emplace_back();
    }
    if (record.member % kRegionLanes == 0) group->regions.emplace_back();
    ++group->disorder;
    const Float4 place = Widen(record.motion.current.Position());
    if (!changes.IsEverywhere()) StoreBox(record, place, Splat4(0)); // or the lane's last box would count as changed
    drawn[slot].deformation = {};
    history.Forget(slot);
    Place(slot, record.motion.At(record.listedAsMoving && record.movedAt == moment.tick ? moment.fraction : 1));
}

void Instances::Leave(uint32_t slot) {
    NoteChange(records[slot]);
    Group& group = *std::exchange(records[slot].group, nullptr);
    const uint32_t hole = records[slot].member, last = static_cast<uint32_t>(group.slots.size() - 1);
    CopyBox(group.boxes, last, group, hole);
    group.slots[hole] = group.slots[last];
    records[group.slots[hole]].member = hole;
    group.slots.pop_back();
    if (last % kBoxLanes == 0) {
        group.boxes.pop_back();
        group.hulls.pop_back();
    }
    if (last % kRegionLanes == 0) group.regions.pop_back();
    anyGroupEmptied |= last == 0;
    ++revision;
}

/// Finds the materials, and the boxes again if the mesh is another.
void Instances::Resolve(Group& group) {
    const std::vector<Primitive>& primitives = group.mesh->primitives;
    group.materials.resize(primitives.size());
    group.movesDepth = group.movesVertices = group.isUnbounded = false;
    const float earlierReach = std::exchange(group.reach, 0.0f);
    for (size_t index = 0; index < primitives.size(); ++index) {
        const AssetRef<Material> own = group.key.material ? group.key.material : primitives[index].material;
        const AssetRef<Material> chosen = overrides.Apply(group.key.overrides, own);
        group.materials[index] = assets.Get<DeviceMaterial>(chosen ? chosen : "builtin:default");
        if (const DeviceShader* shader = group.materials[index]->shader.get()) group.movesDepth |= shader->writesDepth;
        const Material& material = group.materials[index]->value;
        if (!material.vertexShader) continue;
        group.movesVertices = true;
        group.reach = Max(group.reach, material.vertexReach);
        group.isUnbounded |= material.vertexReach == 0;
    }
    ++revision;
    const uint32_t earlierVersion = std::exchange(group.meshVersion, group.mesh->version);
    if (earlierVersion == group.meshVersion && earlierReach == group.reach) return;
    for (const uint32_t slot : group.slots) {
        drawn[slot].deformation = {};
        history.Forget(slot);
        Place(slot, drawn[slot].transform);
    }
}

/// A large group that mostly rests is kept in order of place, which culling gains from. One that mostly moves is kept
/// in order of slot, which updating gains from. A quarter of it must change between sorts, and that pays for them.
void Instances::Arrange(Group& group) {
    const auto count = static_cast<uint32_t>(group.slots.size());
    const uint32_t moves = std::exchange(group.moves, 0);
    if (!std::exchange(group.touched, false) || count <= 4 * kBoxLanes) return;
    const bool rests = moves < count / 16;
    if (rests ? group.disorder < count / 4 : !group.sortedByPlace || moves < count / 2) return;

    Hull whole;
    for (const Hull& hull : group.hulls) whole.Include(hull.min, hull.max);
    const Box box = whole.ToBox();
    const Vec3 size = box.max - box.min;
    const float scale = 1 / Max(size.x, Max(size.y, size.z));
    sortKeys.clear();
    for (const uint32_t slot : group.slots)
        sortKeys.push_back(uint64_t{rests ? MortonCode((CenterOf(slot) - box.min) * scale) : 0} << 32 | slot);
    std::sort(sortKeys.begin(), sortKeys.end());

    unsorted = group.boxes;
    std::fill(group.hulls.begin(), group.hulls.end(), Hull());
    std::fill(group.regions.begin(), group.regions.end(), Hull());
    for (uint32_t member = 0; member < count; ++member) {
        group.slots[member] = static_cast<uint32_t>(sortKeys[member]);
        CopyBox(unsorted, std::exchange(records[group.slots[member]].member, member), group, member);
    }
    group.disorder = 0;
    group.sortedByPlace = rests;
    ++revision;
}

void Instances::DropEmptyGroups() {
    if (!std::exchange(anyGroupEmptied, false)) return;
    std::erase_if(groups, [this](const std::unique_ptr<Group>& group) {
        return group->slots.empty() && groupOfKey.erase(group->key) > 0;
    });
}

} // namespace xg::render
