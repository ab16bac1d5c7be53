// Flagstones that tile, as a colour map and a normal map from one height field; and an icon.
#include "art.h"

#include <xg/assets/image.h>
#include <xg/math.h>

namespace art {
namespace {

using namespace xg;

constexpr uint32_t kSide = 256, kStone = 64;

struct Texel {
    float height;
    Vec3 color;
};

Texel At(uint32_t x, uint32_t y) {
    y %= kSide;
    x = (x + y / kStone % 2 * kStone / 2) % kSide; // every other row is offset
    Random stone{y / kStone * 16 + x / kStone}, grain{y / 4 * kSide + x / 4};
    const auto inset = [](uint32_t at) { return float(Min(at % kStone, kStone - 1 - at % kStone)); };
    const float bevel = Min(Min(inset(x), inset(y)) / 3, 1.0f), speck = grain.Unit();
    const Vec3 color = Lerp(Vec3{0.70f, 0.62f, 0.50f}, Vec3{0.60f, 0.57f, 0.54f}, stone.Unit());
    return {bevel + speck * 0.08f, color * (0.62f + 0.38f * bevel) * (0.97f + 0.06f * speck)};
}

Vec4 Opaque(Vec3 color) { return {color.x, color.y, color.z, 1}; }

/// Draws a heart from a square that stands on its corner, and two discs.
Vec4 Heart(uint32_t x, uint32_t y) {
    const Vec2 at{Abs(float(x % kSide) - 127.5f), float(y % kSide) - 138};
    const bool isInside = at.x + Abs(at.y) < 100 || Distance(at, {50, -50}) < 70.7f;
    return {1, 0.2f - at.y / 700, 0.3f - at.y / 700, float(isInside)};
}

template <class Shade>
Result<> Save(StringView path, Shade shade) {
    Image image{kSide, kSide, {}};
    for (uint32_t index = 0; index < kSide * kSide; ++index) {
        const Vec4 value = shade(index % kSide + kSide, index / kSide + kSide) * 255;
        image.rgba.Append({uint8_t(value.x), uint8_t(value.y), uint8_t(value.z), uint8_t(value.w)});
    }
    return WritePng(path, image);
}

} // namespace

Result<> MakeTextures(StringView assets) {
    XG_TRY(Save(Format("{}/textures/flagstones.png", assets),
                [](uint32_t x, uint32_t y) { return Opaque(At(x, y).color); }));
    XG_TRY(Save(Format("{}/textures/heart.png", assets), Heart));
    return Save(Format("{}/textures/flagstones_normal.png", assets), [](uint32_t x, uint32_t y) {
        const Vec3 slope{At(x - 1, y).height - At(x + 1, y).height, At(x, y + 1).height - At(x, y - 1).height, 1.2f};
        return Opaque(Normalize(slope) / 2 + Vec3{0.5f, 0.5f, 0.5f});
    });
}

} // namespace art
