// Between the screen and the world. See docs/first-person.md.
#pragma once

#include <xg/ecs/api.h>
#include <xg/math/vector.h>
#include <xg/reflect/annotations.h>

XG_API xg::Code xg_camera_screen_to_ray(xg::ecs::WorldId world, xg::Entity camera, const xg::Vec2* pixel,
                                        xg::Vec3* origin, xg::Vec3* direction, float* length);
XG_API xg::Code xg_camera_screen_to_world(xg::ecs::WorldId world, xg::Entity camera, const xg::Vec2* pixel, float depth,
                                          xg::Vec3* point);
XG_API xg::Code xg_camera_world_to_screen(xg::ecs::WorldId world, xg::Entity camera, const xg::Vec3* point,
                                          xg::Vec2* pixel, float* depth, bool* isVisible);

namespace xg {

/// All the points that a camera draws at one pixel.
XG_STRUCT(unregistered) struct CameraRay {
    /// On the camera's near plane.
    XG_FIELD() Vec3 origin;
    /// One metre long.
    XG_FIELD() Vec3 direction;
    /// Metres from the origin to the far plane.
    XG_FIELD() float length = 0;
};

/// Where a camera draws a point.
XG_STRUCT(unregistered) struct ScreenPoint {
    /// From the top left. For a point out of view, it shows which way to turn.
    XG_FIELD() Vec2 pixel;
    /// Metres in front of the camera, along its -Z. Negative behind it.
    XG_FIELD() float depth = 0;
    /// It is inside the viewport, and between the near and far planes. Something may still hide it.
    XG_FIELD() bool isVisible = false;
};

/// Converts between the world and the pixels of an entity with a Camera, at the pose that it has now. Pixels count from
/// the top left of the screen, as the mouse's do, or of the camera's target.
XG_STRUCT(unregistered) class Cameras {
public:
    /// The world's Input resource gives the size of the screen.
    explicit Cameras(ecs::WorldId home) : world(home) {}

    /// The line of sight through the pixel, for picking.
    XG_METHOD() Result<CameraRay> ScreenToRay(Entity camera, Vec2 pixel) const {
        CameraRay ray;
        XG_TRY(xg_camera_screen_to_ray(world, camera, &pixel, &ray.origin, &ray.direction, &ray.length));
        return ray;
    }
    /// The point that shows at the pixel, `depth` metres in front of the camera.
    XG_METHOD() Result<Vec3> ScreenToWorld(Entity camera, Vec2 pixel, float depth) const {
        Vec3 point;
        XG_TRY(xg_camera_screen_to_world(world, camera, &pixel, depth, &point));
        return point;
    }
    /// Where the point shows.
    XG_METHOD() Result<ScreenPoint> WorldToScreen(Entity camera, Vec3 point) const {
        ScreenPoint shown;
        XG_TRY(xg_camera_world_to_screen(world, camera, &point, &shown.pixel, &shown.depth, &shown.isVisible));
        return shown;
    }

private:
    ecs::WorldId world;
};

} // namespace xg

#include <xg/runtime/cameras.generated.h>
