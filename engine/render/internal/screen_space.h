// Between a camera's pixels and the world, by the same rules that it is drawn with.
#pragma once

#include <xg/render/components.h>
#include <xg/render/device_types.h>

namespace xg::render {

gpu::Rect ToPixels(const Viewport& viewport, uint32_t width, uint32_t height);

struct CameraView {
    Camera camera;
    Mat4 pose;
    Vec2 screenSize; ///< in pixels; a camera with a target ignores it
};

struct ProjectedPoint {
    Vec2 pixel;
    float depth = 0;
    bool isVisible = false;
};

/// Where the pixel's line of sight enters the view, which way it runs, and how far.
struct SightLine {
    Vec3 origin, direction;
    float length = 0;
};

Vec3 Unproject(const CameraView& view, Vec2 pixel, float depth);
SightLine SightLineThrough(const CameraView& view, Vec2 pixel);
ProjectedPoint ProjectPoint(const CameraView& view, Vec3 point);

} // namespace xg::render
