// Occlusion culling. It uses only this frame's view and poses, so a cut or a sudden move cannot mislead it.
#include "scene/visibility.h"

#include <bit>

namespace xg::render {

void VisibleSet::DropHidden(const Instances& instances, bool viewLeapt) {
    constexpr uint32_t kThriftyBudget = 128, kLeastBudget = 1024, kMostBudget = 12288;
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
        drawn = occluders.Draw(instances, inView, wasThrifty ? kThriftyBudget : fullBudget, occlusion);

    uint64_t hidden = 0;
    if (!occlusion.IsEmpty() || (culledWith.receivers && !culledWith.receivers->camera->occlusion.IsEmpty()))
        for (const Squad& squad : inView.Squads())
            if (!squad.group->movesDepth)
                hidden += DropHidden(squad, instances.Extent().min.y) * squad.TrianglesOfEach();

    if (wasThrifty) {
        --thriftyUpdatesLeft;
    } else if (drawn > kThriftyBudget && hidden < uint64_t{drawn} * kTrianglesWorthAnOccluder) {
        thriftyUpdatesLeft = kThriftyUpdates;
    }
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
