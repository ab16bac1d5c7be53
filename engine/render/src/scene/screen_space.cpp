#include "scene/lens.h"

#include <render/internal/screen_space.h>

#include <cmath>

namespace xg::render {
namespace {

/// A camera's lens, and the pixels that it covers.
struct Framing {
    explicit Framing(const CameraView& view) {
        const Camera& camera = view.camera;
        const auto pixels = [](float size) { return size >= 1 ? static_cast<uint32_t>(Min(size, 65536.0f)) : 1; };
        const Vec2 whole =
            camera.target ? Vec2{float(camera.targetWidth), float(camera.targetHeight)} : view.screenSize;
        const gpu::Rect area = ToPixels(camera.viewport, pixels(whole.x), pixels(whole.y));
        corner = {float(area.x), float(area.y)};
        size = {float(Max(area.width, 1U)), float(Max(area.height, 1U))};
        lens = Lens(camera, view.pose, size.x / size.y);
    }

    /// How far the pixel lies beside the line of sight of the view's centre, at this depth.
    Vec3 SideStep(Vec2 pixel, float depth) const {
        const Vec2 half = lens.HalfSizeAt(depth);
        const float across = (pixel.x - corner.x) / size.x * 2 - 1, above = 1 - (pixel.y - corner.y) / size.y * 2;
        return lens.right * (across * half.x) + lens.up * (above * half.y);
    }
    Vec3 PointAt(Vec2 pixel, float depth) const { return lens.eye + lens.forward * depth + SideStep(pixel, depth); }

    Vec2 corner, size;
    Lens lens;
};

} // namespace

gpu::Rect ToPixels(const Viewport& viewport, uint32_t width, uint32_t height) {
    const auto edge = [](float share, uint32_t size) {
        return static_cast<int32_t>(std::lround(Clamp(share, 0.0f, 1.0f) * float(size)));
    };
    const int32_t left = edge(viewport.x, width), right = edge(viewport.x + viewport.width, width);
    const int32_t top = edge(viewport.y, height), bottom = edge(viewport.y + viewport.height, height);
    return {left, top, static_cast<uint32_t>(Max(right - left, 0)), static_cast<uint32_t>(Max(bottom - top, 0))};
}

Vec3 Unproject(const CameraView& view, Vec2 pixel, float depth) { return Framing(view).PointAt(pixel, depth); }

SightLine SightLineThrough(const CameraView& view, Vec2 pixel) {
    const Framing framing(view);
    const Lens& lens = framing.lens;
    const Vec3 perDepth = lens.orthographic ? lens.forward : lens.forward + framing.SideStep(pixel, 1);
    return {framing.PointAt(pixel, lens.zNear), Normalize(perDepth), Length(perDepth) * (lens.zFar - lens.zNear)};
}

ProjectedPoint ProjectPoint(const CameraView& view, Vec3 point) {
    const Framing framing(view);
    const Lens& lens = framing.lens;
    const Vec3 offset = point - lens.eye;
    const float depth = Dot(offset, lens.forward);
    // Without the sign, a point behind the camera stays on its own side of the screen.
    const Vec2 half = lens.HalfSizeAt(Max(Abs(depth), 1e-6f));
    const float across = Dot(offset, lens.right) / half.x, above = Dot(offset, lens.up) / half.y;
    const Vec2 inside{(across + 1) / 2 * framing.size.x, (1 - above) / 2 * framing.size.y};
    return {framing.corner + inside, depth,
            Abs(across) <= 1 && Abs(above) <= 1 && depth >= lens.zNear && depth <= lens.zFar};
}

} // namespace xg::render
