#include "scene/lights.h"

#include <algorithm>
#include <cmath>

namespace xg::render {
namespace {

constexpr uint32_t kClusterCount = kClustersX * kClustersY * kClustersZ;

float OuterAngle(const Light& light) { return Clamp(light.outerAngle, 1e-3f, kPi / 2); }

Sphere Reach(const PlacedLight& placed) {
    const Light& light = placed.light;
    if (light.kind != LightKind::Spot || OuterAngle(light) > kPi / 3) return {placed.position, light.range};
    const float radius = light.range / (2 * Cos(OuterAngle(light))); // through the cone's tip and rim
    return {placed.position + placed.direction * radius, radius};
}

uint8_t Cell(float position, int count) { return static_cast<uint8_t>(Clamp(position, 0.0f, float(count - 1))); }

} // namespace

PlacedLight DefaultSun() {
    return {{.kind = LightKind::Directional, .color = {1, 0.92f, 0.8f}, .intensity = 3},
            {},
            Normalize(Vec3{0.6f, -0.68f, -0.45f})};
}

LocalLightData DescribeLocalLight(const PlacedLight& placed) {
    const Light& light = placed.light;
    LocalLightData data{.position = placed.position,
                        .inverseRangeSquared = 1 / (light.range * light.range),
                        .color = Rgb(light.color) * light.intensity,
                        .direction = placed.direction};
    if (light.kind == LightKind::Spot) {
        const float outer = Cos(OuterAngle(light));
        data.coneScale = 1 / Max(Cos(light.innerAngle) - outer, 1e-4f);
        data.coneBias = -outer * data.coneScale;
    }
    return data;
}

void ViewLights::Update(Span<const PlacedLight> all, const Lens& lens, const Box& sceneExtent,
                        const RenderSettings& settings, ViewUniforms& uniforms) {
    shadows.clear();
    if (const PlacedLight* sun = AddSuns(all, uniforms)) AddCascades(*sun, lens, sceneExtent, settings, uniforms);
    AddLocals(all, lens, settings);
    ChoosePointCasters(settings.pointShadows);
    if (!locals.empty()) Cluster(lens, uniforms);

    uniforms.localLightCount = static_cast<uint32_t>(locals.size());
    uniforms.softShadows = settings.softShadows;
    uniforms.shadowTexel = 1 / float(settings.shadowMapSize);
    for (size_t map = 0; map < shadows.size(); ++map) uniforms.shadowMatrices[map] = shadows[map].viewProjection;
}

/// Returns the one that casts shadows, which the shader expects first: the brightest that asks to.
const PlacedLight* ViewLights::AddSuns(Span<const PlacedLight> all, ViewUniforms& uniforms) {
    const PlacedLight* caster = nullptr;
    for (const PlacedLight& placed : all)
        if (placed.light.kind == LightKind::Directional && placed.light.castShadows &&
            (!caster || placed.light.intensity > caster->light.intensity))
            caster = &placed;

    const auto add = [&](const PlacedLight& sun) {
        uniforms.sunDirections[uniforms.sunCount] = Extend(-sun.direction);
        uniforms.sunColors[uniforms.sunCount++] = Extend(Rgb(sun.light.color) * sun.light.intensity);
    };
    if (caster) add(*caster);
    for (const PlacedLight& placed : all)
        if (placed.light.kind == LightKind::Directional && &placed != caster && uniforms.sunCount < kMaxSuns)
            add(placed);
    return caster;
}

void ViewLights::AddLocals(Span<const PlacedLight> all, const Lens& lens, const RenderSettings& settings) {
    candidates.clear();
    locals.clear();
    const Frustum frustum = Frustum::FromMatrix(lens.Projection());
    for (const PlacedLight& placed : all) {
        if (placed.light.kind == LightKind::Directional || !(placed.light.range > 0)) continue;
        Sphere reach = Reach(placed);
        reach.center = TransformPoint(lens.view, reach.center);
        const auto touches = [&](const Plane& plane) { return plane.DistanceTo(reach.center) >= -reach.radius; };
        if (std::all_of(std::begin(frustum.planes), std::end(frustum.planes), touches))
            candidates.push_back({&placed, reach, Length(reach.center) - reach.radius});
    }
    std::sort(candidates.begin(), candidates.end(), [](const Candidate& a, const Candidate& b) {
        return a.distance != b.distance ? a.distance < b.distance : a.light < b.light;
    });
    candidates.resize(Min<size_t>(candidates.size(), kMaxLocalLights));

    const size_t shadowLimit = shadows.size() + settings.spotShadows;
    for (const Candidate& candidate : candidates) {
        const Light& light = candidate.light->light;
        locals.push_back(DescribeLocalLight(*candidate.light));
        if (light.kind == LightKind::Spot && light.castShadows && shadows.size() < shadowLimit)
            AddSpotShadow(*candidate.light, settings.shadowMapSize, locals.back());
    }
}

void ViewLights::ChoosePointCasters(uint32_t most) {
    pointCasters.clear();
    for (uint32_t index = 0; index < candidates.size() && pointCasters.size() < most; ++index) {
        const PlacedLight& placed = *candidates[index].light;
        if (placed.light.kind == LightKind::Point && placed.light.castShadows)
            pointCasters.push_back({index, {placed.position, placed.light.range}});
    }
}

/// Slices grow with depth, and span only the depths that some light reaches.
void ViewLights::Cluster(const Lens& lens, ViewUniforms& uniforms) {
    float nearest = kInfinity, farthest = 0;
    for (const Candidate& candidate : candidates) {
        nearest = Min(nearest, -candidate.reach.center.z - candidate.reach.radius);
        farthest = Max(farthest, -candidate.reach.center.z + candidate.reach.radius);
    }
    farthest = Clamp(farthest, 1e-3f, Max(lens.zFar, 1e-3f));
    nearest = Clamp(nearest, farthest / 200, farthest / 2);
    uniforms.sliceScale = kClustersZ / std::log2(farthest / nearest);
    uniforms.sliceBias = -std::log2(nearest) * uniforms.sliceScale;
    const auto sliceAt = [&](float depth) {
        return Cell(std::log2(Max(depth, 1e-6f)) * uniforms.sliceScale + uniforms.sliceBias, kClustersZ);
    };
    float edges[kClustersZ + 1] = {lens.zNear};
    for (int slice = 1; slice < kClustersZ; ++slice)
        edges[slice] = Max(nearest * std::exp2(float(slice) / uniforms.sliceScale), lens.zNear);
    edges[kClustersZ] = lens.zFar;

    patches.clear();
    for (size_t index = 0; index < candidates.size(); ++index) {
        const auto [center, radius] = candidates[index].reach;
        const float depth = -center.z;
        for (uint8_t slice = sliceAt(depth - radius), last = sliceAt(depth + radius); slice <= last; ++slice) {
            const float front = Max(edges[slice], depth - radius),
                        back = Max(Min(edges[slice + 1], depth + radius), front);
            const float offset = depth - Clamp(depth, front, back),
                        widest = Sqrt(Max(radius * radius - offset * offset, 0.0f));
            const Vec2 low{center.x - widest, -center.y - widest}, high{center.x + widest, -center.y + widest};
            const Vec2 narrow = lens.HalfSizeAt(front), wide = lens.HalfSizeAt(back), cells{kClustersX, kClustersY};
            const Vec2 from = (Min(low / narrow, low / wide) + Vec2{1, 1}) * cells / 2;
            const Vec2 to = (Max(high / narrow, high / wide) + Vec2{1, 1}) * cells / 2;
            patches.push_back({static_cast<uint16_t>(index), slice, Cell(from.x, kClustersX), Cell(to.x, kClustersX),
                               Cell(from.y, kClustersY), Cell(to.y, kClustersY)});
        }
    }
    ListPatches();
}

/// A counting sort. Each cluster's entry is first its count, then the end of its list, and at last the start.
void ViewLights::ListPatches() {
    const auto forEachCell = [this](auto visit) {
        for (const Patch& patch : patches)
            for (uint32_t y = patch.top; y <= patch.bottom; ++y)
                for (uint32_t x = patch.left; x <= patch.right; ++x)
                    visit(clusters[(patch.slice * kClustersY + y) * kClustersX + x], patch.light);
    };
    clusters.assign(kClusterCount + 1, 0);
    forEachCell([](uint32_t& count, uint32_t) { ++count; });
    uint32_t end = kClusterCount + 1;
    for (uint32_t& entry : clusters) entry = end += entry;
    clusters.resize(end);
    forEachCell([this](uint32_t& next, uint32_t light) { clusters[--next] = light; });
}

} // namespace xg::render
