#include "framing.h"
#include "simulation.h"

#include <xg/platform/input.h>
#include <xg/render/pixel_art.h>
#include <xg/scene/names.h>
#include <xg/scene/teleport.h>

#include <optional>

namespace xg::sprites {
namespace {

/// A component of the camera of `xge view`.
struct SteeredByMouse {};

std::optional<Vec2> FollowedPoint(const ecs::World& shared, const Simulation* simulation, Camera2D& camera) {
    const ecs::Entities entities(shared.Id());
    if (!entities.IsAlive(camera.follow) && !camera.followName.empty())
        camera.follow = FindByName(shared, shared.Find<Pools>()->Read(camera.followName));
    if (!entities.Has<Transform>(camera.follow)) return std::nullopt;
    if (simulation) {
        const Result<Transform> pose = simulation->Pose(camera.follow);
        return pose ? std::optional(Flat(pose->position)) : std::nullopt;
    }
    const Result<Mat4> matrix = ComputeWorldMatrix(entities, camera.follow);
    return matrix ? std::optional(Flat(matrix->Position())) : std::nullopt;
}

/// Where the camera should be after this much time, or at once if it jumps.
Vec2 FollowStep(const Camera2D& camera, Vec2 from, Vec2 point, float seconds, bool jumps) {
    const Vec2 aim = point + camera.followOffset, slack = jumps ? Vec2{} : Max(camera.deadZone / 2, Vec2{});
    // The window's size is no part of the state, so the rest of the limit is applied when drawing.
    const Vec2 half = Max(camera.size, Vec2{}) / (2 * Max(camera.zoom, 0.001f));
    const Vec2 goal = KeepWithinLimits(camera, Min(Max(from, aim - slack), aim + slack), half, half);
    constexpr float kNearEnough = 1.0f / 256;
    if (jumps || !(camera.followSeconds > 0) || Distance(from, goal) < kNearEnough) return goal;
    return goal + (from - goal) * Exp(-seconds / camera.followSeconds);
}

void SteerViewer(ecs::World& world) {
    ecs::Entities(world.Id()).ForEach<ecs::With<SteeredByMouse>>([&](Camera2D& camera, Transform& place) {
        const Input& input = world.Get<Input>();
        if (input.IsDown(Key::MouseLeft))
            place.position += Vec3{-input.mouseDelta.x, input.mouseDelta.y, 0} / camera.zoom;
        if (input.wheel.y != 0) camera.zoom = Clamp(camera.zoom * Pow(2, input.wheel.y / 4), 0.01f, 100.0f);
    });
}

Result<Framing> FramingNow(ecs::WorldId home, ecs::WorldId shared, Entity named) {
    if (!xg_ecs_world_executor(home) || !xg_ecs_world_executor(shared))
        return Fail(Code::InvalidHandle, "the world is null or destroyed");
    PlacedCamera2D placed{named, {}, home != shared};
    if (named) {
        const auto* camera = ecs::Entities(home).Get<const Camera2D>(named);
        if (!camera) return Fail(Code::InvalidArgument, "entity {} has no Camera2D", named);
        placed.camera = *camera;
    } else if (const std::vector<PlacedCamera2D> active = ActiveCameras2D(shared, home); !active.empty()) {
        placed = active.front();
    }
    const ecs::Entities entities(placed.isLocal ? home : shared);
    Mat4 pose;
    if (entities.Has<Transform>(placed.entity)) {
        XG_TRY_ASSIGN(pose, ComputeWorldMatrix(entities, placed.entity));
    }
    ecs::World world(shared);
    return Framing(placed.camera, Flat(pose.Position()), Flat(pose.Axis(0)), world.Get<Input>().screenSize,
                   PixelArt::IsOnIn(world));
}

} // namespace

void MoveCameras(ecs::World& world, const Simulation* simulation, float seconds) {
    ecs::Entities entities(world.Id());
    if (entities.Count<Camera2D>() == 0) return;
    const ecs::World shared(simulation ? simulation->Entities().Id() : world.Id());
    std::vector<Entity> jumped;
    entities.ForEach([&](Entity entity, Camera2D& camera, Transform* place) {
        const float left = Max(camera.shakeSeconds - seconds, 0.0f);
        if (camera.shakeSeconds > 0) camera.shake *= left / camera.shakeSeconds;
        camera.shakeSeconds = left;

        const std::optional<Vec2> point = FollowedPoint(shared, simulation, camera);
        if (!place || !point || !IsFinite(point->x + point->y)) return;
        const auto* teleported = ecs::Entities(shared.Id()).Get<const Teleported>(camera.follow);
        const uint32_t teleports = teleported ? teleported->count : 0;
        const bool jumps = !camera.hasArrived || teleports > camera.teleports;
        const Vec2 next = FollowStep(camera, Flat(place->position), *point, seconds, jumps);
        place->position = {next.x, next.y, place->position.z};
        camera.hasArrived = true;
        camera.teleports = teleports;
        if (jumps) jumped.push_back(entity);
    });
    for (const Entity entity : jumped) (void)DrawAsJump(entities, entity);
    SteerViewer(world);
}

} // namespace xg::sprites

xg::Code xg_camera2d_screen_to_world(xg::ecs::WorldId world, xg::ecs::WorldId shared, xg::Entity camera,
                                     const xg::Vec2* pixel, xg::Vec2* point) {
    return xg::Guard([&]() -> xg::Result<> {
        XG_TRY_ASSIGN(const xg::sprites::Framing framing, xg::sprites::FramingNow(world, shared, camera));
        *point = framing.ToWorld(*pixel);
        return {};
    });
}

xg::Code xg_camera2d_world_to_screen(xg::ecs::WorldId world, xg::ecs::WorldId shared, xg::Entity camera,
                                     const xg::Vec2* point, xg::Vec2* pixel) {
    return xg::Guard([&]() -> xg::Result<> {
        XG_TRY_ASSIGN(const xg::sprites::Framing framing, xg::sprites::FramingNow(world, shared, camera));
        *pixel = framing.ToScreen(*point);
        return {};
    });
}

xg::Code xg_camera2d_shake(xg::ecs::WorldId world, xg::Entity named, float pixels, float seconds) {
    using namespace xg;
    return Guard([&]() -> Result<> {
        if (!xg_ecs_world_executor(world)) return Fail(Code::InvalidHandle, "the world is null or destroyed");
        if (!IsFinite(pixels + seconds) || pixels < 0 || seconds < 0)
            return Fail(Code::InvalidArgument, "a shake's pixels and seconds must be zero or more");
        const std::vector<sprites::PlacedCamera2D> active = sprites::ActiveCameras2D(world, {});
        Camera2D* camera = ecs::Entities(world).Get<Camera2D>(named || active.empty() ? named : active.front().entity);
        if (!camera) return Fail(Code::NotFound, "there is no Camera2D to shake among this module's entities");
        if (camera->shakeSeconds > 0 && camera->shake > pixels) return {};
        camera->shake = pixels;
        camera->shakeSeconds = seconds;
        return {};
    });
}

xg::Code xg_camera2d_add_viewer(xg::ecs::WorldId world, const xg::Vec2* center, float zoom, xg::Entity* camera) {
    using namespace xg;
    if (!xg_ecs_world_executor(world)) return Fail(Code::InvalidHandle, "the world is null or destroyed");
    return Guard([&] {
        *camera = ecs::Entities(world).Create(Transform{{center->x, center->y, 0}}, Camera2D{.zoom = zoom},
                                              sprites::SteeredByMouse{});
    });
}
