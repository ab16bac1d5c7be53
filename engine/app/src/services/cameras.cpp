#include <render/internal/screen_space.h>
#include <xg/platform/input.h>
#include <xg/runtime/cameras.h>
#include <xg/scene/transforms.h>

using namespace xg;

namespace {

Code WithView(ecs::WorldId id, Entity entity, FunctionRef<void(const render::CameraView&)> use) {
    return Guard([&]() -> Result<> {
        ecs::World world(id);
        XG_TRY_ASSIGN(const Mat4 pose, ComputeWorldMatrix(world, entity));
        const auto* camera = ecs::Entities(id).Get<const Camera>(entity);
        if (!camera) return Fail(Code::NotFound, "the entity {} has no Camera", entity);
        const Input* input = world.Find<Input>();
        if (!input) return Fail(Code::NotFound, "the world has no Input, which gives the size of the screen");
        use({*camera, pose, input->screenSize});
        return {};
    });
}

} // namespace

Code xg_camera_screen_to_ray(ecs::WorldId world, Entity camera, const Vec2* pixel, Vec3* origin, Vec3* direction,
                             float* length) {
    return WithView(world, camera, [&](const render::CameraView& view) {
        const render::SightLine line = render::SightLineThrough(view, *pixel);
        *origin = line.origin;
        *direction = line.direction;
        *length = line.length;
    });
}

Code xg_camera_screen_to_world(ecs::WorldId world, Entity camera, const Vec2* pixel, float depth, Vec3* point) {
    return WithView(world, camera,
                    [&](const render::CameraView& view) { *point = render::Unproject(view, *pixel, depth); });
}

Code xg_camera_world_to_screen(ecs::WorldId world, Entity camera, const Vec3* point, Vec2* pixel, float* depth,
                               bool* isVisible) {
    return WithView(world, camera, [&](const render::CameraView& view) {
        const render::ProjectedPoint projected = render::ProjectPoint(view, *point);
        *pixel = projected.pixel;
        *depth = projected.depth;
        *isVisible = projected.isVisible;
    });
}
