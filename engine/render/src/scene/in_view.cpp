#include "scene/in_view.h"

#include <bit>

namespace xg::render {
namespace {

constexpr uint32_t kLanes = BoxBlock::kLanes;
constexpr uint32_t kLaneStep = 8; // a part-filled block is worked in whole vectors

/// Bit N is set where values[N] is not negative.
uint64_t NonNegative(const float* values, uint32_t lanes) {
    uint64_t bits = 0;
    for (uint32_t lane = 0; lane < lanes; lane += 4)
        bits |= uint64_t{LessEqualMask(Splat4(0), Load4(values + lane))} << lane;
    return bits;
}

/// The planes that pass through a hull. Only they can exclude some of what is in it.
class CuttingPlanes {
public:
    /// Returns false if the whole hull is outside.
    XG_INLINE bool Find(const Hull& hull, Span<const Plane> all) {
        const Box box = hull.ToBox();
        const Vec3 center = box.Center(), half = box.HalfSize();
        count = 0;
        for (const Plane& plane : all) {
            const float distance = plane.DistanceTo(center), radius = Dot(Abs(plane.normal), half);
            if (!(distance + radius >= 0)) return false;
            planes[count] = plane;
            count += distance < radius;
        }
        return true;
    }
    Span<const Plane> Found() const { return {planes, count}; }

private:
    Plane planes[InView::kMaxPlanes];
    size_t count = 0;
};

/// The loops are written for the compiler to vectorise.
XG_INLINE uint64_t LanesInside(const BoxBlock& block, uint32_t lanes, Span<const Plane> planes) {
    const auto& [x, y, z] = block.center;
    const auto& [hx, hy, hz] = block.halfSize;
    uint64_t inside = ~uint64_t{0};
    for (size_t index = 0; index < planes.size(); index += 2) {
        const Plane first = planes[index], second = planes[Min(index + 1, planes.size() - 1)];
        alignas(64) float margins[kLanes];
        for (uint32_t i = 0; i < lanes; ++i) {
            const Vec3 center{x[i], y[i], z[i]}, half{hx[i], hy[i], hz[i]};
            margins[i] = Min(first.DistanceTo(center) + Dot(Abs(first.normal), half),
                             second.DistanceTo(center) + Dot(Abs(second.normal), half));
        }
        inside &= NonNegative(margins, lanes);
    }
    return inside;
}

/// Splits the part among the levels. A level will do once its error, seen from the nearest point of the box's sphere,
/// is within what is allowed.
void ChooseLods(const Group& group, BlockPart part, uint32_t lanes, const Viewer& viewer,
                Span<std::vector<BlockPart>> byLod) {
    const DeviceMesh& mesh = *group.mesh;
    const auto& [x, y, z] = group.boxes[part.block].center;
    const auto& [hx, hy, hz] = group.boxes[part.block].halfSize;
    const Vec3 eye = viewer.eye;
    const float perspective = viewer.orthographic ? 0.0f : 1.0f;
    alignas(64) float distances[kLanes], radii[kLanes], margins[kLanes]; // squared
    for (uint32_t i = 0; i < lanes; ++i) {
        distances[i] = LengthSquared(Vec3{x[i], y[i], z[i]} - eye) * perspective + (1 - perspective);
        radii[i] = hx[i] * hx[i] + hy[i] * hy[i] + hz[i] * hz[i];
    }
    for (uint32_t lod = 0; part.lanes != 0; ++lod) {
        uint64_t simpler = 0;
        if (lod + 1 < mesh.lodCount) {
            const float radiiAway = perspective + mesh.lodErrors[lod + 1] * viewer.detail;
            for (uint32_t i = 0; i < lanes; ++i) margins[i] = distances[i] - radii[i] * (radiiAway * radiiAway);
            simpler = part.lanes & NonNegative(margins, lanes);
        }
        if (simpler != part.lanes) byLod[lod].push_back({part.lanes & ~simpler, part.block});
        part.lanes = simpler;
    }
}

} // namespace

void InView::Gather(const Instances& instances, Span<const Plane> planes, const Viewer& viewer, bool onlyCasters) {
    squads.clear();
    parts.clear();
    instanceCount = triangleCount = 0;
    CuttingPlanes ofRegion, ofBlock;
    for (const auto& group : instances.Groups()) {
        if (group->materials.empty() || (onlyCasters && !group->key.castShadows)) continue;
        const auto blocks = static_cast<uint32_t>(group->boxes.size());
        for (uint32_t first = 0; first < blocks; first += Group::kBlocksInRegion) {
            if (!ofRegion.Find(group->regions[first / Group::kBlocksInRegion], planes)) continue;
            for (uint32_t block = first; block < Min(first + Group::kBlocksInRegion, blocks); ++block)
                if (ofBlock.Find(group->hulls[block], ofRegion.Found()))
                    AddBlock(*group, block, ofBlock.Found(), viewer);
        }
        AddSquads(*group);
    }
}

void InView::AddBlock(const Group& group, uint32_t index, Span<const Plane> planes, const Viewer& viewer) {
    const BoxBlock& block = group.boxes[index];
    const auto used = static_cast<uint32_t>(Min<size_t>(group.slots.size() - size_t{index} * kLanes, kLanes));
    const uint32_t lanes = (used + kLaneStep - 1) / kLaneStep * kLaneStep;
    uint64_t inside = used == kLanes ? LanesInside(block, kLanes, planes)
                                     : LanesInside(block, lanes, planes) & ~(~uint64_t{0} << used);
    if (group.hadInfiniteBox) inside &= NonNegative(block.halfSize[0], lanes);
    if (inside == 0) return;
    if (viewer.detail > 0 && group.mesh->lodCount > 1)
        return ChooseLods(group, {inside, index}, lanes, viewer, partsByLod);
    partsByLod[0].push_back({inside, index});
}

void InView::AddSquads(const Group& group) {
    for (uint32_t lod = 0; lod < group.mesh->lodCount; ++lod) {
        std::vector<BlockPart>& found = partsByLod[lod];
        if (found.empty()) continue;
        Squad squad{&group, lod, static_cast<uint32_t>(parts.size()), static_cast<uint32_t>(found.size())};
        for (const BlockPart& part : found) squad.count += static_cast<uint32_t>(std::popcount(part.lanes));
        squads.push_back(squad);
        instanceCount += squad.count;
        triangleCount += uint64_t{squad.count} * squad.TrianglesOfEach();
        parts.insert(parts.end(), found.begin(), found.end());
        found.clear();
    }
}

} // namespace xg::render
