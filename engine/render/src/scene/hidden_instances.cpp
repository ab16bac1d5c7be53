// Occlusion culling. It uses only this frame's view and poses, so a cut or a sudden move cannot mislead it.
#include "scene/visibility.h"

#include <bit>

namespace xg::render {

void VisibleSet::DropHidden(const Instances& instances, bool viewLeapt) {
    constexpr OccluderEffort kThrifty{128, 12};
    constexpr uint32_t kLeastBudget = 1024, kMostBudget = 12288;
    constexpr uint32_t kThriftyUpdates = 30, kTrianglesWorthAnOccluder = 8;
    occlusion.Begin(culledWith.view);
    wasThrifty = false;
    if (!culledWith.occlusion) return;

    if (viewLeapt) thriftyUpdatesLeft = 0;
    wasThrifty = thriftyUpdatesLeft > 0;
    const auto fullBudget =
        static_cast<uint32_t>(Min<uint64_t>(kLeastBudget + inView.TriangleCount() / 16, kMostBudget));
    uint32_t drawn = 0;
    if (inView.InstanceCount() > 1)
        drawn = occluders.Draw(instances, inView, wasThrifty ? kThrifty : OccluderEffort{fullBudget, 2}, occlusion);

    uint64_t hidden = 0;
    const bool isCrowded = inView.InstanceCount() > kFewInstances;
    if (!occlusion.IsEmpty() || (culledWith.receivers && !culledWith.receivers->camera->occlusion.IsEmpty())) {
        const float lowest = instances.Extent().min.y;
        const bool testsCheap = !isCrowded || HidesManyCheap(lowest);
        for (const Squad& squad : inView.Squads())
            if (!squad.group->movesDepth && !squad.group->isUnbounded && (testsCheap || !squad.IsCheap()))
                hidden += DropHidden(squad, lowest) * squad.TrianglesOfEach();
    }

    const uint64_t cost = uint64_t{drawn} * kTrianglesWorthAnOccluder + inView.InstanceCount(); // in triangles
    if (wasThrifty) {
        --thriftyUpdatesLeft;
    } else if ((isCrowded || drawn > kThrifty.triangles) && hidden <= cost) {
        thriftyUpdatesLeft = kThriftyUpdates;
    }
}

/// Testing a cheap mesh costs about as much as drawing it, so a sample says whether to test them all.
bool VisibleSet::HidesManyCheap(float lowest) {
    constexpr uint64_t kSamples = 32, kEnough = 3;
    uint64_t total = 0;
    for (const Squad& squad : inView.Squads())
        if (squad.IsCheap()) total += squad.count;
    if (total <= kFewInstances) return true;

    uint64_t passed = 0, next = total / kSamples / 2, hidden = 0;
    for (const Squad& squad : inView.Squads()) {
        if (!squad.IsCheap()) continue;
        for (const BlockPart& part : inView.PartsOf(squad)) {
            const BoxBlock& block = squad.group->boxes[part.block];
            const uint64_t end = passed + static_cast<uint64_t>(std::popcount(part.lanes));
            for (uint64_t lanes = part.lanes; next < end; next += total / kSamples) {
                for (; passed < next; ++passed) lanes &= lanes - 1;
                hidden += IsHidden(block.CenterOf(LowestSetBit(lanes)), block.HalfSizeOf(LowestSetBit(lanes)), lowest);
            }
            passed = end;
        }
    }
    return hidden >= kEnough;
}

/// Returns how many instances went.
uint64_t VisibleSet::DropHidden(const Squad& squad, float lowest) {
    constexpr int kWorthTestingTogether = 8;
    uint64_t dropped = 0;
    for (BlockPart& part : inView.PartsOf(squad)) {
        const BoxBlock& block = squad.group->boxes[part.block];
        const auto isHidden = [&](int lane) { return IsHidden(block.CenterOf(lane), block.HalfSizeOf(lane), lowest); };
        const int count = std::popcount(part.lanes);
        if (count >= kWorthTestingTogether) {
            // Where meshes are cheap and many, two that show are taken to speak for their neighbours.
            const int first = LowestSetBit(part.lanes), last = 63 - std::countl_zero(part.lanes);
            if (!squad.RepaysCare() && !isHidden(first) && !isHidden(last)) continue;
            const Box hull = squad.group->hulls[part.block].ToBox();
            if (IsHidden(hull.Center(), hull.HalfSize(), lowest)) part.lanes = 0;
        }
        for (uint64_t lanes = part.lanes; lanes != 0; lanes &= lanes - 1)
            if (const int lane = LowestSetBit(lanes); isHidden(lane)) part.lanes &= ~(uint64_t{1} << lane);
        dropped += static_cast<uint64_t>(count - std::popcount(part.lanes));
    }
    return dropped;
}

/// A sun's caster also goes if the camera sees nothing of the space that it shades, down to the scene's lowest point.
bool VisibleSet::IsHidden(Vec3 center, Vec3 halfSize, float lowest) {
    if (occlusion.Hides(center, halfSize)) return true;
    constexpr float kLowestSun = -0.05f;
    const std::optional<ShadowReceivers>& receivers = culledWith.receivers;
    if (!receivers || receivers->lightDirection.y > kLowestSun) return false;
    const Vec3 half = halfSize + Vec3{1, 1, 1} * receivers->blur;
    const Vec3 fall = receivers->lightDirection * ((lowest - center.y - half.y) / receivers->lightDirection.y);
    Box shade = Merge(Box::Around(center, half), Box::Around(center + fall, half));
    shade.min.y = lowest - receivers->blur;
    return receivers->camera->occlusion.Hides(shade.Center(), shade.HalfSize());
}

} // namespace xg::render
