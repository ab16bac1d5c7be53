#include "frame_view.h"

#include <render/internal/screen_space.h>
#include <scene/internal/jumps.h>
#include <xg/scene/smoothing.h>
#include <xg/scene/transforms.h>

#include <cstring>

namespace xg::runtime {
namespace {

/// The one that is drawn first, since later ones are insets and overlays.
Entity MainCamera(const ecs::Entities& entities) {
    Entity main;
    int32_t order = 0;
    entities.ForEach([&](Entity entity, const Camera& camera, const WorldTransform&) {
        if (!camera.active || camera.target) return;
        if (main && std::pair(camera.order, entity.index) > std::pair(order, main.index)) return;
        main = entity;
        order = camera.order;
    });
    return main;
}

uint32_t JumpCountOf(const ecs::World& world, Entity entity) {
    const auto* jumps = world.Find<scene::Jumps>();
    return jumps ? jumps->CountOf(entity) : 0;
}

} // namespace

void FrameView::AfterTick() {
    constexpr uint32_t kTicksKept = 600;
    const ecs::Entities entities(world.Id());
    for (auto entry = trails.begin(); entry != trails.end();) {
        Trail& trail = entry->second;
        const auto* transform = entities.Get<WorldTransform>(BitCast<Entity>(entry->first));
        if (!transform || ++trail.ticksUnasked > kTicksKept) {
            entry = trails.erase(entry);
            continue;
        }
        trail.before = std::exchange(trail.now, SmoothedPose(world, BitCast<Entity>(entry->first), transform->matrix));
        const uint32_t jumps = JumpCountOf(world, BitCast<Entity>(entry->first));
        if (std::exchange(trail.jumps, jumps) != jumps) trail.before = trail.now; // as the picture shows a teleport
        ++entry;
    }
}

Result<Transform> FrameView::Pose(Entity entity) {
    const ecs::Entities entities(world.Id());
    const auto* transform = entities.Get<WorldTransform>(entity);
    if (!transform) return Fail(Code::NotFound, "the shared entity {} is gone, or has no Transform", entity);
    Trail& trail = trails[BitCast<uint64_t>(entity)];
    const Mat4 drawn = SmoothedPose(world, entity, transform->matrix);
    // It is new here, or a load has moved it.
    if (std::memcmp(&trail.now, &drawn, sizeof(Mat4)) != 0) trail = {drawn, drawn, JumpCountOf(world, entity)};
    trail.ticksUnasked = 0;
    const Transform from = Transform::FromMatrix(trail.before), to = Transform::FromMatrix(trail.now);
    if (fraction >= 1) return to;
    return Transform{Lerp(from.position, to.position, fraction), Slerp(from.rotation, to.rotation, fraction),
                     Lerp(from.scale, to.scale, fraction)};
}

Result<ScreenPoint> FrameView::Project(Vec3 point, ecs::WorldId local, Vec2 screen) {
    render::CameraView view{.screenSize = screen};
    const ecs::Entities locals(local), shared(world.Id());
    if (const Entity own = local == ecs::WorldId() ? Entity() : MainCamera(locals)) {
        view.camera = *locals.Get<Camera>(own);
        XG_TRY_ASSIGN(view.pose, ComputeWorldMatrix(locals, own));
    } else if (const Entity main = MainCamera(shared)) {
        view.camera = *shared.Get<Camera>(main);
        XG_TRY_ASSIGN(const Transform pose, Pose(main));
        view.pose = pose.ToMatrix();
    } else {
        return Fail(Code::NotFound, "no camera draws to the screen");
    }
    const render::ProjectedPoint shown = render::ProjectPoint(view, point);
    return ScreenPoint{shown.pixel, shown.depth, shown.isVisible};
}

} // namespace xg::runtime
