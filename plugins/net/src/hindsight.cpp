#include "hindsight.h"

#include <xg/scene/teleport.h>

#include <algorithm>
#include <set>

namespace xg::net {
namespace {

constexpr float kUsualHindsightSeconds = 1;
/// Stamps come round again after 65,536 ticks, and so count from whichever moment is nearest.
constexpr int64_t kStampsInTick = 64, kStampPeriod = 1 << 22;
constexpr uint32_t kDeepestHierarchy = 1024;

double MomentOfStamp(int32_t stamp, uint32_t latest) {
    const int64_t ago = (int64_t{StampOf(latest)} - stamp) & (kStampPeriod - 1);
    const bool isAhead = ago >= kStampPeriod / 2;
    return isAhead ? latest : latest - static_cast<double>(ago) / kStampsInTick;
}

} // namespace

int32_t StampOf(double tick) {
    return static_cast<int32_t>(static_cast<int64_t>(Max(tick, 0.0) * kStampsInTick) % kStampPeriod + 1);
}

Hindsight::Hindsight(Home& game)
    : home(game),
      ticksKept(home.Ticks(home.config.hindsightSeconds > 0 ? home.config.hindsightSeconds : kUsualHindsightSeconds)) {}

const Hindsight::Pose& Hindsight::Trail::At(uint32_t tick) const {
    const auto after = std::ranges::upper_bound(poses, tick, {}, &Pose::tick);
    return after == poses.begin() ? *after : after[-1];
}

Hindsight::Pose Hindsight::PresentPose(Entity entity) const {
    Pose pose;
    if (const auto* transform = home.entities.Get<const Transform>(entity)) pose.local = *transform;
    if (const auto* parent = home.entities.Get<const Parent>(entity)) pose.parent = parent->entity;
    if (const auto* teleported = home.entities.Get<const Teleported>(entity)) pose.teleports = teleported->count;
    return pose;
}

void Hindsight::Note(Entity entity, uint32_t tick) {
    if (!home.physics || !home.entities.Has<Transform>(entity)) return;
    Trail& trail = trails[KeyOf(entity)];
    trail.entity = entity;
    trail.poses.push_back(PresentPose(entity));
    trail.poses.back().tick = tick;
    // There is at most one for each tick, so the latest of them reach back far enough.
    const size_t needed = size_t{ticksKept} + 1;
    if (trail.poses.size() >= 2 * needed)
        trail.poses.erase(trail.poses.begin(), trail.poses.end() - static_cast<ptrdiff_t>(needed));
}

/// A client shows what it predicts in the present.
bool Hindsight::IsPredictedBy(uint32_t player, Entity entity) const {
    if (home.OwnerOf(entity) != player || home.entities.Has<RigidBody>(entity)) return false;
    return home.resimulate || home.entities.Has<Character>(entity);
}

/// It blends as a client does.
Hindsight::Pose Hindsight::PoseSeenBy(uint32_t player, Entity entity, double moment) const {
    const auto trail = trails.find(KeyOf(entity));
    if (trail == trails.end() || IsPredictedBy(player, entity)) return PresentPose(entity);
    const auto tick = static_cast<uint32_t>(moment);
    Pose pose = trail->second.At(tick);
    const Pose& next = trail->second.At(tick + 1);
    if (next.teleports != pose.teleports || next.parent != pose.parent) return pose;
    const auto amount = static_cast<float>(moment - tick);
    pose.local = {Lerp(pose.local.position, next.local.position, amount),
                  Slerp(pose.local.rotation, next.local.rotation, amount),
                  Lerp(pose.local.scale, next.local.scale, amount)};
    return pose;
}

Array<BodyPlace> Hindsight::PlacesSeenBy(uint32_t player, int32_t stamp, uint32_t latest) const {
    Array<BodyPlace> places;
    if (stamp <= 0 || player == kHostPlayer) return places;
    const double moment = Max(MomentOfStamp(stamp, latest), static_cast<double>(latest - Min(latest, ticksKept)));

    std::vector<Entity> waiting;
    for (const auto& [key, trail] : trails)
        if (trail.poses.back().tick > moment && !IsPredictedBy(player, trail.entity)) waiting.push_back(trail.entity);
    std::set<uint64_t> visited;
    Array<Entity> children;
    while (!waiting.empty()) {
        const Entity entity = waiting.back();
        waiting.pop_back();
        if (!visited.insert(KeyOf(entity)).second || !GetChildren(home.entities, entity, children)) continue;
        waiting.insert(waiting.end(), children.begin(), children.end());
        if (!home.entities.Has<Collider>(entity) && !home.entities.Has<Character>(entity) &&
            !home.entities.Has<RigidBody>(entity))
            continue;

        Mat4 matrix;
        Entity above = entity;
        for (uint32_t depth = 0; depth < kDeepestHierarchy && home.entities.IsAlive(above); ++depth) {
            const Pose pose = PoseSeenBy(player, above, moment);
            matrix = pose.local.ToMatrix() * matrix;
            above = pose.parent;
        }
        const Transform seen = Transform::FromMatrix(matrix);
        places.Push({entity, seen.position, seen.rotation});
    }
    return places;
}

} // namespace xg::net
