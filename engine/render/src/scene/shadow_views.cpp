// Where shadow maps look from.
#include "scene/lights.h"

#include <cmath>

namespace xg::render {
namespace {

/// The least and the greatest distance of a box along a direction.
Vec2 SpanAlong(const Box& box, Vec3 origin, Vec3 direction) {
    const float center = Dot(box.Center() - origin, direction), radius = Dot(box.HalfSize(), Abs(direction));
    return {center - radius, center + radius};
}

// Cascades change size only in these steps, or their texels would crawl as the camera moves.
float StepDown(float value) { return value > 0 ? std::exp2(std::floor(std::log2(value) * 4) / 4) : value; }
float StepUp(float value) { return value > 0 ? std::exp2(std::ceil(std::log2(value) * 4) / 4) : value; }

/// Its size does not depend on which way the camera faces.
Sphere AroundSlice(const Lens& lens, float front, float back) {
    const float frontCorner = LengthSquared(lens.HalfSizeAt(front)), backCorner = LengthSquared(lens.HalfSizeAt(back));
    const float depth = Min((front + back + (backCorner - frontCorner) / (back - front)) / 2, back);
    return {lens.eye + lens.forward * depth, Sqrt((back - depth) * (back - depth) + backCorner)};
}

} // namespace

void ViewLights::AddCascades(const PlacedLight& sun, const Lens& lens, const Box& sceneExtent,
                             const RenderSettings& settings, ViewUniforms& uniforms) {
    const uint32_t count = settings.shadowCascades;
    if (count == 0 || sceneExtent.IsEmpty()) return;
    constexpr float kFadeRoom = 1.12f; // the last tenth fades out, so it must lie beyond the scene
    const Vec2 depths = SpanAlong(sceneExtent, lens.eye, lens.forward);
    const float first = Max(StepDown(depths.x), lens.zNear);
    const float last = Min(Min(StepUp(depths.y * kFadeRoom), sun.light.shadowDistance), lens.zFar * kFadeRoom);
    if (!(last > first && last > 0)) return;

    const Quat toLight = Inverse(Quat::LookAlong(sun.direction));
    const Sphere whole{sceneExtent.Center(), StepUp(Max(Length(sceneExtent.HalfSize()), 1e-6f))};
    const auto mapSize = static_cast<float>(settings.shadowMapSize);
    float front = first;
    for (uint32_t cascade = 0; cascade < count; ++cascade) {
        const float share = float(cascade + 1) / float(count), even = Lerp(first, last, share);
        const float geometric = last * std::pow(Max(first / last, 0.01f), 1 - share);
        const float back = lens.orthographic ? even : Lerp(even, geometric, 0.7f);
        Sphere sphere = AroundSlice(lens, front, back);
        if (whole.radius < sphere.radius) sphere = whole;

        const float radius = sphere.radius * (1 + 12 / mapSize), texel = 2 * radius / mapSize; // room for the filter
        const Vec3 center = toLight * sphere.center;
        const float x = Floor(center.x / texel) * texel, y = Floor(center.y / texel) * texel, depth = -center.z;
        // The depth range is limited, since it has only 16 bits. Casters nearer the sun are flattened onto the near
        // plane.
        const float nearest = Clamp(SpanAlong(sceneExtent, {}, sun.direction).x, depth - 16 * radius, depth - radius);
        const Mat4 projection =
            Mat4::Orthographic(x - radius, x + radius, y - radius, y + radius, nearest, depth + radius);
        shadows.push_back({projection * Mat4::Compose({}, toLight), {}});
        uniforms.cascadeTexels[cascade] = texel;
        for (uint32_t later = cascade; later < kMaxCascades; ++later) uniforms.cascadeEnds[later] = back;
        constexpr float kBlendedShare = 0.2f;
        front = blendStarts[cascade] = Lerp(back, front, kBlendedShare);
    }
    uniforms.cascadeCount = count;
}

void ViewLights::AddSpotShadow(const PlacedLight& spot, uint32_t mapSize, LocalLightData& data) {
    const float halfAngle = Clamp(spot.light.outerAngle + 0.02f, 0.02f, 1.45f), range = Min(spot.light.range, 1e4f);
    const Quat toLight = Inverse(Quat::LookAlong(spot.direction));
    const Mat4 view = Mat4::Compose(toLight * -spot.position, toLight);
    data.shadowMap = static_cast<float>(shadows.size());
    data.shadowTexel = 2 * Tan(halfAngle) / static_cast<float>(mapSize);
    shadows.push_back({Mat4::Perspective(2 * halfAngle, 1, range / 100, range) * view, {-1e30f}});
}

} // namespace xg::render
