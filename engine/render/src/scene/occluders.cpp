#include "scene/occluders.h"

#include <algorithm>

namespace xg::render {
namespace {

// In cells of the buffer.
constexpr float kSmallestOccluderTriangle = 0.25f;

/// Whether the primitive writes depth all over the triangles that its mesh holds. A material's own shader may discard
/// or move any of them.
bool IsWall(const Group& group, uint32_t primitive) {
    const Material& material = group.materials[primitive]->value;
    return material.alphaMode == AlphaMode::Opaque && !material.shader && !material.vertexShader &&
           material.transmission == 0 && !group.mesh->Deforms() &&
           group.mesh->primitives[primitive].topology == Topology::Triangles;
}

bool HasWall(const Group& group) {
    for (uint32_t primitive = 0; primitive < group.materials.size(); ++primitive)
        if (IsWall(group, primitive)) return true;
    return false;
}

/// Roughly the most that a pose multiplies an area by.
float AreaScale(const Affine& pose) {
    const Mat4 matrix = pose.Matrix();
    const float x = LengthSquared(matrix.Axis(0)), y = LengthSquared(matrix.Axis(1)), z = LengthSquared(matrix.Axis(2));
    return Sqrt(Max(x * y, Max(y * z, z * x)));
}

} // namespace

uint32_t Occluders::Draw(const Instances& instances, const InView& inView, const OccluderEffort& effort,
                         OcclusionBuffer& buffer) {
    candidates.clear();
    surfaces.clear();
    for (const Squad& squad : inView.Squads())
        if (HasWall(*squad.group)) AddCandidates(squad, inView.PartsOf(squad), effort.smallestRadius, buffer);
    const auto isLarger = [](const Candidate& a, const Candidate& b) {
        return a.size != b.size ? a.size > b.size : a.slot < b.slot;
    };
    if (const uint32_t most = effort.triangles / 8; candidates.size() > most) {
        std::nth_element(candidates.begin(), candidates.begin() + most, candidates.end(), isLarger);
        candidates.resize(most);
    }
    std::sort(candidates.begin(), candidates.end(), isLarger);
    for (const Candidate& candidate : candidates) AddSurfaces(candidate, instances.PoseOf(candidate.slot));
    const uint32_t triangles = FitBudget(effort.triangles);

    // A closed shape shows a quarter of its area. Testing an instance costs about as much as drawing two triangles.
    float cells = 0;
    for (const Surface& surface : surfaces)
        cells += surface.shape->AreaOfLargest(surface.count) * surface.cellsPerArea / 4;
    const float share = Min(cells / float(buffer.CellCount()), 1.0f);
    const uint64_t tests = inView.InstanceCount();
    if (tests > kFewInstances && share * float(inView.TriangleCount()) < 2 * float(tests - kFewInstances)) return 0;

    for (const Surface& surface : surfaces)
        if (surface.count > 0) buffer.Draw(*surface.pose, surface.shape->Largest(surface.count), surface.sides);
    return triangles;
}

void Occluders::AddCandidates(const Squad& squad, Span<const BlockPart> parts, float smallestRadius,
                              const OcclusionBuffer& buffer) {
    const Group& group = *squad.group;
    const float reachOfAMetre = buffer.CellsPerMetre() / smallestRadius;
    const float reach = Length(Vec3{group.largestHalf[0], group.largestHalf[1], group.largestHalf[2]}) * reachOfAMetre;
    // Searching a crowd is not worth it for the odd one that is right before the eye.
    constexpr float kShortestReachInACrowd = 6;
    if (!squad.RepaysCare() && !buffer.IsOrthographic() && reach < kShortestReachInACrowd) return;
    for (const BlockPart& part : parts) {
        const Box hull = group.hulls[part.block].ToBox();
        if (buffer.DistanceTo(hull.Center(), hull.HalfSize()) > reach) continue;
        const BoxBlock& block = group.boxes[part.block];
        for (uint64_t lanes = part.lanes; lanes != 0; lanes &= lanes - 1) {
            const int lane = LowestSetBit(lanes);
            const float nearest = buffer.DistanceTo(block.CenterOf(lane), block.HalfSizeOf(lane));
            if (nearest > reach) continue;
            const float radius = Length(block.HalfSizeOf(lane));
            // Most of a thing that surrounds the eye is still some way off.
            const float cellsPerMetre =
                buffer.CellsPerMetre() / (buffer.IsOrthographic() ? 1 : Max(nearest, radius / 16));
            if (radius * cellsPerMetre >= smallestRadius)
                candidates.push_back({radius * cellsPerMetre, cellsPerMetre, group.SlotsOf(part.block)[lane], &squad});
        }
    }
}

void Occluders::AddSurfaces(const Candidate& candidate, const Affine& pose) {
    const Group& group = *candidate.squad->group;
    const float cellsPerArea = candidate.cellsPerMetre * candidate.cellsPerMetre * AreaScale(pose);
    if (!(cellsPerArea > 0)) return;
    const DrawnSides front = group.key.mirrored ? DrawnSides::Clockwise : DrawnSides::Anticlockwise;
    for (uint32_t primitive = 0; primitive < group.materials.size(); ++primitive) {
        if (!IsWall(group, primitive)) continue;
        const DrawnSides sides = group.materials[primitive]->value.doubleSided ? DrawnSides::Both : front;
        surfaces.push_back({&group.mesh->OccluderOf(primitive, candidate.squad->lod), &pose, sides, cellsPerArea});
    }
}

/// Leaves out the triangles that look smallest. Among equals, it leaves out the later surfaces.
uint32_t Occluders::FitBudget(uint32_t budget) {
    const auto countFrom = [this](float cells) {
        uint64_t sum = 0;
        for (Surface& surface : surfaces) {
            surface.count = surface.shape->CountFrom(cells / surface.cellsPerArea);
            sum += surface.count;
        }
        return sum;
    };
    float smallest = kSmallestOccluderTriangle;
    while (countFrom(smallest) > budget && smallest < 1e9f) smallest *= 4;
    uint32_t left = budget;
    for (Surface& surface : surfaces) {
        surface.count = Min(surface.count, left);
        left -= surface.count;
    }
    if (smallest == kSmallestOccluderTriangle) return budget - left;
    for (Surface& surface : surfaces) {
        const uint32_t more = surface.shape->CountFrom(smallest / 4 / surface.cellsPerArea) - surface.count;
        if (more > left) continue;
        surface.count += more;
        left -= more;
    }
    return budget - left;
}

} // namespace xg::render
