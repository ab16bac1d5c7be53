#include "frame/camera_history.h"

namespace xg::render {
namespace {

float Halton(uint32_t index, uint32_t base) {
    float sum = 0, place = 1;
    for (; index > 0; index /= base) {
        place /= float(base);
        sum += place * float(index % base);
    }
    return sum;
}

/// Too great a change for one frame of any steady movement.
bool IsCut(const Lens& from, const Lens& to) {
    constexpr float kLongestStep = 10, kCosineOfWidestTurn = 0.8f, kGreatestZoom = 1.5f;
    const bool follows = from.orthographic == to.orthographic && Dot(from.forward, to.forward) > kCosineOfWidestTurn &&
                         Distance(from.eye, to.eye) < Max(kLongestStep, to.orthographic ? to.half.y : 0) &&
                         Max(from.half.y / to.half.y, to.half.y / from.half.y) < kGreatestZoom;
    return !follows;
}

/// With the world's origin moved near, since floats far from it are coarser than a pixel.
Mat4 ViewFrom(const Lens& lens, Vec3 origin) {
    const Vec3 eye = lens.eye - origin;
    Mat4 view = lens.view;
    view.columns[3] = {-Dot(lens.right, eye), -Dot(lens.up, eye), Dot(lens.forward, eye), 1};
    return view;
}

/// Worked out by hand, since a general inverse loses the precision of reversed depth.
Mat4 Unprojection(const Lens& lens) {
    const Mat4 projection = lens.Projection();
    const float scale = projection.columns[2].z, bias = projection.columns[3].z;
    const Vec4 x{lens.half.x, 0, 0, 0}, y{0, lens.half.y, 0, 0};
    if (lens.orthographic) return {{x, y, {0, 0, 1 / scale, 0}, {0, 0, -bias / scale, 1}}};
    return {{x, y, {0, 0, 0, 1 / bias}, {0, 0, -1, scale / bias}}};
}

} // namespace

void CameraHistory::Advance(Entity entity, const Lens& now, uint32_t jumpCount, float nowSeconds) {
    const bool follows = IsOf(entity) && jumpCount == jumps && !IsCut(lens, now);
    frames = follows ? frames + 1 : 0;
    earlierLens = follows ? lens : now;
    earlierSeconds = follows ? seconds : nowSeconds;
    camera = entity;
    lens = now;
    jumps = jumpCount;
    seconds = nowSeconds;
    hasBegun = true;
}

Mat4 CameraHistory::ToEarlierClip() const {
    const Mat4 toEarlierView = ViewFrom(earlierLens, lens.eye) * Transpose(ViewFrom(lens, lens.eye));
    return earlierLens.Projection() * (toEarlierView * Unprojection(lens));
}

Vec2 CameraHistory::Jitter(float zoom) const {
    if (frames == 0) return {};
    const auto phases = static_cast<uint32_t>(Clamp(8 * zoom * zoom, 8.0f, 128.0f));
    const uint32_t index = (frames - 1) % phases + 1;
    return {Halton(index, 2) - 0.5f, Halton(index, 3) - 0.5f};
}

} // namespace xg::render
