#include "lights.h"

#include <xg/reflect/pools.h>
#include <xg/scene/components.h>

#include <array>

namespace xg::sprites {
namespace {

constexpr int kShadowDirections = 1024;
constexpr size_t kMaxShadowedLights = 256;

float Cross2D(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }

const std::array<Vec2, kShadowDirections>& ShadowRays() {
    static const auto rays = [] {
        std::array<Vec2, kShadowDirections> made;
        for (size_t index = 0; index < made.size(); ++index) {
            const auto [sine, cosine] = SinCos(2 * kPi * float(index) / kShadowDirections);
            made[index] = {cosine, sine};
        }
        return made;
    }();
    return rays;
}

/// The ends are in radii from the light.
void Shorten(float* reaches, Vec2 from, Vec2 to) {
    const Vec2 low = Min(from, to), high = Max(from, to), along = to - from;
    const float turn = Cross2D(from, to);
    if (!(turn > 0 && turn < 1e30f) || low.x > 1 || low.y > 1 || high.x < -1 || high.y < -1) return;
    const auto direction = [](Vec2 point) { return Atan2(point.y, point.x) / (2 * kPi) * kShadowDirections; };
    const float first = direction(from) + kShadowDirections, last = direction(to) + kShadowDirections;
    // Both edges at a corner take a ray that passes through it, so that no light slips between them.
    constexpr float kOverlap = 0.01f;
    const int end = int(Floor((last < first - 1 ? last + kShadowDirections : last) + kOverlap));
    const auto& rays = ShadowRays();
    for (int ray = int(Ceil(first - kOverlap)); ray <= end; ++ray) {
        const auto index = static_cast<size_t>(ray % kShadowDirections);
        if (const float slant = Cross2D(rays[index], along); slant > 0)
            reaches[index] = Min(reaches[index], turn / slant);
    }
}

} // namespace

void Lighting::FindLights(Stage& stage) {
    const ecs::Entities entities(stage.world);
    ambient = {};
    uint32_t ambientIndex = UINT32_MAX;
    entities.ForEach([&](Entity entity, const AmbientLight2D& light) {
        if (entity.index > ambientIndex) return;
        ambientIndex = entity.index;
        ambient = {light.color.r, light.color.g, light.color.b, 1};
    });

    lights.clear();
    shadowed.clear();
    entities.ForEach([&](Entity entity, const Light2D& light, const WorldTransform& place) {
        const Pose<Vec2> pose = stage.flatTrails.Follow(entity, place.matrix);
        const Vec2 nearest = Min(Max(pose.origin, stage.min), stage.max), reach{light.radius, light.radius};
        if (!(light.intensity > 0 && light.spread > 0 && Distance(nearest, pose.origin) < light.radius)) return;
        LightInstance& added = lights.emplace_back();
        added = {.position = pose.origin - stage.center,
                 .radius = light.radius,
                 .color = Vec3{light.color.r, light.color.g, light.color.b} * light.intensity,
                 .softness = Clamp(light.softness, 0.0f, 1.0f),
                 .direction = Normalize(pose.x)};
        if (light.spread < kPi - 0.01f) {
            added.fadedCosine = Cos(light.spread);
            added.fullCosine = Cos(light.spread * 0.75f) + 1e-6f;
        }
        if (!light.castShadows || shadowed.size() == kMaxShadowedLights) return;
        shadowMin = shadowed.empty() ? pose.origin - reach : Min(shadowMin, pose.origin - reach);
        shadowMax = shadowed.empty() ? pose.origin + reach : Max(shadowMax, pose.origin + reach);
        added.shadowRow = float(shadowed.size());
        shadowed.push_back({entity, pose.origin, light.radius});
    });
    reaches.assign(shadowed.size() * kShadowDirections, 2);
}

void Lighting::AddEdges(Span<const ShadowEdge> edges, Entity owner) {
    for (size_t row = 0; row < shadowed.size(); ++row) {
        const ShadowedLight& light = shadowed[row];
        if (light.entity == owner) continue;
        for (const ShadowEdge& edge : edges)
            Shorten(&reaches[row * kShadowDirections], (edge.from - light.position) / light.radius,
                    (edge.to - light.position) / light.radius);
    }
}

void Lighting::AddCasters(Stage& stage) {
    if (shadowed.empty()) return;
    ecs::World world(stage.world);
    const Pools& pools = world.Get<Pools>();
    ecs::Entities(stage.world).ForEach([&](Entity entity, const ShadowCaster2D& caster, const WorldTransform& place) {
        const Pose<Vec2> pose = stage.flatTrails.Follow(entity, place.matrix);
        const Vec2 half = caster.size / 2;
        const Vec2 box[] = {-half, {half.x, -half.y}, half, {-half.x, half.y}};
        const Span<const Vec2> points = caster.points.empty() ? Span<const Vec2>(box) : pools.Read(caster.points);
        outline.clear();
        float area = 0;
        Vec2 low = pose.origin, high = pose.origin;
        for (size_t index = 0; index < points.size(); ++index) {
            const Vec2 from = pose.At(points[index] + caster.offset);
            const Vec2 to = pose.At(points[(index + 1) % points.size()] + caster.offset);
            outline.push_back({from, to});
            area += Cross2D(from - pose.origin, to - pose.origin);
            low = Min(low, from);
            high = Max(high, from);
        }
        if (high.x < shadowMin.x || high.y < shadowMin.y || low.x > shadowMax.x || low.y > shadowMax.y) return;
        if (area < 0)
            for (ShadowEdge& edge : outline) std::swap(edge.from, edge.to);
        AddEdges(outline, entity);
    });
}

} // namespace xg::sprites
