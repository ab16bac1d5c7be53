#include "scene/in_view.h"

#include <algorithm>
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

/// Tests a hull against four planes at a time.
class PlaneSet {
public:
    static constexpr uint32_t kOutside = UINT32_MAX;

    explicit PlaneSet(Span<const Plane> planes) : count(planes.size()) {
        for (size_t index = 0; index < count; ++index) {
            for (int axis = 0; axis < 3; ++axis) {
                normals[axis][index] = planes[index].normal[axis];
                reaches[axis][index] = Abs(planes[index].normal[axis]);
            }
            offsets[index] = planes[index].offset;
        }
    }

    /// A bit for each plane that passes through the hull, since only those can exclude some of what is in it.
    XG_INLINE uint32_t Cutting(const Hull& hull) const {
        const Float4 center = (hull.min + hull.max) * Splat4(0.5f), half = (hull.max - hull.min) * Splat4(0.5f);
        uint32_t cutting = 0;
        for (size_t first = 0; first < count; first += 4) {
            const auto dot = [first](const auto& terms, Float4 v) {
                return Load4(terms[0] + first) * Splat4(v[0]) + Load4(terms[1] + first) * Splat4(v[1]) +
                       Load4(terms[2] + first) * Splat4(v[2]);
            };
            const Float4 distance = dot(normals, center) + Load4(offsets + first), radius = dot(reaches, half);
            if (LessEqualMask(Splat4(0), distance + radius) != 15) return kOutside;
            cutting |= (LessEqualMask(radius, distance) ^ 15) << first;
        }
        return cutting;
    }

private:
    // The zeros of unused lanes hold everything.
    float normals[3][InView::kMaxPlanes] = {}, reaches[3][InView::kMaxPlanes] = {}, offsets[InView::kMaxPlanes] = {};
    size_t count;
};

/// The loops are written for the compiler to vectorise.
XG_INLINE uint64_t LanesInside(const BoxBlock& block, uint32_t lanes, Span<const Plane> planes, uint32_t cutting) {
    if (cutting == 0) return ~uint64_t{0};
    const auto& [x, y, z] = block.center;
    const auto& [hx, hy, hz] = block.halfSize;
    alignas(64) float margins[kLanes];
    std::fill_n(margins, kLanes, 0.0f);
    for (; cutting != 0; cutting &= cutting - 1) {
        const Plane plane = planes[size_t(LowestSetBit(cutting))];
        const Vec3 reach = Abs(plane.normal);
        for (uint32_t i = 0; i < lanes; ++i)
            margins[i] = Min(margins[i], plane.DistanceTo({x[i], y[i], z[i]}) + Dot(reach, Vec3{hx[i], hy[i], hz[i]}));
    }
    return NonNegative(margins, lanes);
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
    const PlaneSet set(planes);
    for (const auto& group : instances.Groups()) {
        if (group->materials.empty() || (onlyCasters && !group->key.castShadows)) continue;
        const auto blocks = static_cast<uint32_t>(group->boxes.size());
        for (uint32_t first = 0; first < blocks; first += Group::kBlocksInRegion) {
            const uint32_t ofRegion =
                group->isUnbounded ? 0 : set.Cutting(group->regions[first / Group::kBlocksInRegion]);
            if (ofRegion == PlaneSet::kOutside) continue;
            for (uint32_t block = first; block < Min(first + Group::kBlocksInRegion, blocks); ++block) {
                const uint32_t cutting = ofRegion == 0 ? 0 : set.Cutting(group->hulls[block]);
                if (cutting != PlaneSet::kOutside) AddBlock(*group, block, planes, cutting, viewer);
            }
        }
        AddSquads(*group);
    }
}

void InView::AddBlock(const Group& group, uint32_t index, Span<const Plane> planes, uint32_t cutting,
                      const Viewer& viewer) {
    const BoxBlock& block = group.boxes[index];
    const auto used = static_cast<uint32_t>(Min<size_t>(group.slots.size() - size_t{index} * kLanes, kLanes));
    const uint32_t lanes = (used + kLaneStep - 1) / kLaneStep * kLaneStep;
    uint64_t inside = used == kLanes ? LanesInside(block, kLanes, planes, cutting)
                                     : LanesInside(block, lanes, planes, cutting) & ~(~uint64_t{0} << used);
    if (group.hadInfiniteBox) inside &= NonNegative(block.halfSize[0], lanes);
    if (inside == 0) return;
    // A vertex shader may bend a sheet that a simpler mesh has made flat.
    if (viewer.detail > 0 && group.mesh->lodCount > 1 && !group.movesVertices)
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
