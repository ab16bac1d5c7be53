#include "framing.h"

#include <xg/math/random.h>

#include <algorithm>

namespace xg::sprites {
namespace {

float NearestWhole(float value) { return Floor(value + 0.5f); }

/// Pixels of the screen for one unit, before the zoom.
float FittingScale(const Camera2D& camera, Vec2 room, bool isPixelArt) {
    const Vec2 size = camera.size;
    if (!(size.x > 0) && !(size.y > 0)) return 1;
    const float across = room.x / size.x, down = room.y / size.y;
    const float scale = size.x > 0 && size.y > 0 ? Min(across, down) : size.x > 0 ? across : down;
    const bool isWhole =
        camera.scaling == CameraScaling::Whole || (camera.scaling == CameraScaling::Project && isPixelArt);
    return isWhole && scale >= 1 ? Floor(scale) : scale;
}

Vec2 ShakeOffset(const Camera2D& camera) {
    if (!(camera.shakeSeconds > 0 && camera.shake > 0)) return {};
    Random random{BitCast<uint32_t>(camera.shakeSeconds)};
    return Vec2{random.Between(-1, 1), random.Between(-1, 1)} * camera.shake;
}

} // namespace

std::vector<PlacedCamera2D> ActiveCameras2D(ecs::WorldId shared, ecs::WorldId local) {
    std::vector<PlacedCamera2D> cameras;
    for (const ecs::WorldId world : {local, shared}) {
        if (world == ecs::WorldId() || !cameras.empty()) continue;
        ecs::Entities(world).ForEach([&](Entity entity, const Camera2D& camera) {
            if (camera.active) cameras.push_back({entity, camera, world != shared});
        });
    }
    std::ranges::sort(cameras, {},
                      [](const PlacedCamera2D& placed) { return std::pair(placed.camera.order, placed.entity.index); });
    return cameras;
}

Vec2 KeepWithinLimits(const Camera2D& camera, Vec2 center, Vec2 below, Vec2 above) {
    const Vec2 lowest = camera.limitMin + below, highest = camera.limitMax - above;
    // A level that is smaller than the view stays in its middle.
    const auto keep = [](float value, float low, float high) {
        return low <= high ? Clamp(value, low, high) : (low + high) / 2;
    };
    if (camera.limitMin.x < camera.limitMax.x) center.x = keep(center.x, lowest.x, highest.x);
    if (camera.limitMin.y < camera.limitMax.y) center.y = keep(center.y, lowest.y, highest.y);
    return center;
}

Framing::Framing(const Camera2D& camera, Vec2 position, Vec2 xAxis, Vec2 screenSize, bool isPixelArt) {
    const auto edge = [](float share, float size) { return NearestWhole(share > 0 ? Min(share, 1.0f) * size : 0); };
    const Viewport& part = camera.viewport;
    const Vec2 corner{edge(part.x, screenSize.x), edge(part.y, screenSize.y)};
    const Vec2 end{edge(part.x + part.width, screenSize.x), edge(part.y + part.height, screenSize.y)};
    const Vec2 room = Max(end - corner, Vec2{});
    const float fitting = FittingScale(camera, room, isPixelArt);

    const auto shown = [&](float wanted, float most) {
        return camera.letterbox && wanted > 0 && wanted * fitting < most ? NearestWhole(wanted * fitting) : most;
    };
    const Vec2 size{shown(camera.size.x, room.x), shown(camera.size.y, room.y)};
    area = {int32_t(corner.x + Floor((room.x - size.x) / 2)), int32_t(corner.y + Floor((room.y - size.y) / 2)),
            uint32_t(size.x), uint32_t(size.y)};
    middle = {Floor(size.x / 2), Floor(size.y / 2)};
    if (const float zoomed = fitting * camera.zoom; zoomed > 1e-6f && zoomed < 1e6f) scale = zoomed;
    if (const float length = Length(xAxis); length > 0 && IsFinite(length)) right = xAxis / length;

    const Vec2 below = Vec2{middle.x, size.y - middle.y} / scale;
    center = KeepWithinLimits(camera, position, below, size / scale - below) + ShakeOffset(camera);
    if (!IsFinite(center.x + center.y)) center = {};
}

} // namespace xg::sprites
