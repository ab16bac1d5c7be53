// Where a Camera2D puts the world on the screen.
#pragma once

#include <xg/render/device_types.h>
#include <xg/sprites/camera.h>

#include <vector>

namespace xg::sprites {

struct PlacedCamera2D {
    Entity entity;
    Camera2D camera;
    bool isLocal = false;
};

/// The active ones in the order that they are drawn. If the local world has any, the shared ones are left out.
std::vector<PlacedCamera2D> ActiveCameras2D(ecs::WorldId shared, ecs::WorldId local);

struct Framing {
    /// The camera is at `position`, and `right` is its X axis.
    Framing(const Camera2D& camera, Vec2 position, Vec2 right, Vec2 screenSize, bool isPixelArt);

    /// A step in the world, as pixels to the right and up.
    Vec2 ToPixels(Vec2 step) const { return Vec2{Dot(step, right), Dot(step, Up())} * scale; }
    Vec2 ToScreen(Vec2 point) const { return Corner() + middle + ToPixels(point - center) * Vec2{1, -1}; }
    Vec2 ToWorld(Vec2 pixel) const {
        const Vec2 step = (pixel - Corner() - middle) / scale;
        return center + right * step.x - Up() * step.y;
    }
    Vec2 Corner() const { return {float(area.x), float(area.y)}; }
    Vec2 Size() const { return {float(area.width), float(area.height)}; }
    Vec2 Up() const { return {-right.y, right.x}; }

    gpu::Rect area; ///< of the screen, inside the bars. It may be empty
    Vec2 middle;    ///< in pixels from its top left
    Vec2 center;    ///< what shows there
    Vec2 right{1, 0};
    float scale = 1;
};

/// The nearest place from which a view that reaches this far below and above its centre stays within the limits.
Vec2 KeepWithinLimits(const Camera2D& camera, Vec2 center, Vec2 below, Vec2 above);

inline Vec2 Flat(Vec3 point) { return {point.x, point.y}; }

} // namespace xg::sprites
