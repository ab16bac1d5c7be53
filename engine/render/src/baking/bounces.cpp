// Rays are cast once. What they hit is gathered into patches, and each source's light is then passed back and forth
// between patches and probes with no more rays than its shadows need.
#include "baking/bounces.h"

#include "resources/sky_maps.h"

#include <algorithm>

namespace xg::render::baking {
namespace {

constexpr int kBounceCount = 5;
constexpr uint32_t kNoProbe = Grid::kMaxProbes;

Float4 InRegister(Vec3 color) { return Float4{color.x, color.y, color.z, 0}; }

/// Surface within half a cell, that faces one way and takes its light from one probe.
struct Patch {
    Vec3 position, normal; ///< of the hit nearest its middle
    float offCenter = kInfinity;
    Vec3 albedo, emission; ///< sums until all rays are cast, and then means
    float hits = 0;
    uint32_t probe = kNoProbe;
};

class Bouncer {
public:
    Bouncer(Bake& target, Span<const uint8_t> probeLinks, const Level& source, const Tracer& rays)
        : bake(target), grid(target.grid), links(probeLinks), level(source), tracer(rays),
          directions(SpreadDirections(Clamp(3'000'000 / grid.Size(), 96U, 256U))),
          rayCount(static_cast<uint32_t>(directions.size())), seen(size_t{grid.Size()} * rayCount) {
        for (int side = 0; side < kSideCount; ++side)
            for (const Vec3 direction : directions) sideTotals[side] += Max(Dot(direction, DirectionOf(side)), 0.0f);
    }

    void CastRays(const Workers& workers) {
        constexpr uint32_t kProbesAtOnce = 512;
        std::vector<Found> found(size_t{kProbesAtOnce} * rayCount);
        for (uint32_t first = 0; first < grid.Size() && !workers.IsCancelled(); first += kProbesAtOnce) {
            const uint32_t count = Min(kProbesAtOnce, grid.Size() - first);
            workers.Run(count, [&](uint32_t index) {
                for (uint32_t ray = 0; ray < rayCount; ++ray)
                    found[size_t{index} * rayCount + ray] = CastRay(first + index, ray);
            });
            for (uint32_t index = 0; index < count; ++index) Record(first + index, &found[size_t{index} * rayCount]);
        }
        for (Patch& patch : patches) {
            patch.albedo /= patch.hits;
            patch.emission /= patch.hits;
        }
    }

    std::vector<Share> Solve(const Source& source, const Workers& workers) const {
        // By what rays see: first the sky in each direction, then the patches.
        std::vector<Float4> direct(rayCount + patches.size());
        for (uint32_t ray = 0; ray < rayCount; ++ray) direct[ray] = InRegister(SkyLight(source, directions[ray]));
        bool isAnyLit = source.kind < Source::Kind::Emission;
        for (size_t index = 0; index < patches.size(); ++index) {
            const Vec3 light = FirstLight(source, patches[index]);
            direct[rayCount + index] = InRegister(light);
            isAnyLit |= light != Vec3{};
        }
        if (!isAnyLit) return {};

        const bool isLocal = source.kind == Source::Kind::Light && source.light.kind != LightKind::Directional;
        const float reach = isLocal ? 2 * source.light.range + 4 * grid.spacing : kInfinity;
        std::vector<uint32_t> reached;
        for (uint32_t probe = 0; probe < grid.Size(); ++probe)
            if (bake.probes[probe].isUsable > 0 && Distance(grid.PlaceOf(probe), source.position) < reach)
                reached.push_back(probe);

        std::vector<SideLights> lights(grid.Size());
        std::vector<Float4> radiance = direct;
        for (int bounce = 0; bounce < kBounceCount && !workers.IsCancelled(); ++bounce) {
            for (size_t index = 0; index < patches.size() && bounce > 0; ++index) {
                const Patch& patch = patches[index];
                if (patch.probe == kNoProbe) continue;
                radiance[rayCount + index] =
                    direct[rayCount + index] + InRegister(patch.albedo) * lights[patch.probe].Facing(patch.normal);
            }
            for (const uint32_t probe : reached) lights[probe] = Gather(probe, radiance);
        }
        return Pack(reached, lights, isLocal);
    }

private:
    struct Found {
        std::optional<Hit> hit;
        uint64_t patchKey = 0;
        uint32_t probe = kNoProbe;
        float offCenter = 0;
    };

    Found CastRay(uint32_t probe, uint32_t ray) const {
        if (bake.probes[probe].isUsable == 0) return {};
        Found found{tracer.Cast({grid.PlaceOf(probe), directions[ray]})};
        if (!found.hit) return found;
        const Hit& hit = *found.hit;
        found.probe = BlendAt(bake, hit.position, hit.normal).Heaviest().value_or(kNoProbe);
        const Vec3 size = Abs(hit.normal), at = (hit.position - grid.origin) * (2 / grid.spacing);
        const int facing = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
        found.patchKey = uint64_t{found.probe} << 3 | uint64_t(2 * facing + (hit.normal[facing] < 0 ? 1 : 0));
        for (int axis = 0; axis < 3; ++axis) {
            const float step = at[axis] < 0 || at[axis] > 2 * float(grid.counts[axis]) ? 8 : 1; // coarse outside
            const float cell = Clamp(Floor(at[axis] / step) * step, -8000.0f, 24000.0f);
            const float offset = at[axis] - cell - step / 2;
            found.patchKey = found.patchKey << 15 | static_cast<uint64_t>(cell + 8000);
            found.offCenter += offset * offset;
        }
        return found;
    }

    void Record(uint32_t probe, const Found* found) {
        for (uint32_t ray = 0; ray < rayCount; ++ray) {
            uint32_t& target = seen[size_t{probe} * rayCount + ray];
            target = ray;
            if (!found[ray].hit) {
                bake.probes[probe].openness += Max(directions[ray].y, 0.0f) / sideTotals[2];
                continue;
            }
            const auto [entry, isNew] = patchOfKey.try_emplace(found[ray].patchKey, uint32_t(patches.size()));
            if (isNew) patches.push_back({.probe = found[ray].probe});
            target = rayCount + entry->second;
            Patch& patch = patches[entry->second];
            const Hit& hit = *found[ray].hit;
            patch.albedo += hit.albedo;
            patch.emission += hit.emission;
            ++patch.hits;
            if (found[ray].offCenter >= patch.offCenter) continue;
            patch.offCenter = found[ray].offCenter;
            patch.position = hit.position;
            patch.normal = hit.normal;
        }
    }

    Vec3 SkyLight(const Source& source, Vec3 direction) const {
        if (source.kind > Source::Kind::Environment) return {};
        if (source.kind != Source::Kind::Environment)
            return Vec3{1, 1, 1} * GradientWeights(direction)[static_cast<int>(source.kind)];
        const Vec3 turned = Quat::FromAxisAngle(kUp, -level.skyRotation) * direction;
        return SampleEquirectangular({Level::kSkyWidth, Level::kSkyHeight, level.sky}, turned);
    }

    Vec3 FirstLight(const Source& source, const Patch& patch) const {
        if (source.kind == Source::Kind::Emission) return patch.emission;
        if (source.kind != Source::Kind::Light || patch.albedo == Vec3{}) return {};
        // One point stands for the whole patch, so it must not sit in the glare right beside a lamp.
        return patch.albedo * tracer.Lighting(source, patch.position, patch.normal, grid.spacing * 0.35f);
    }

    SideLights Gather(uint32_t probe, Span<const Float4> radiance) const {
        // For each axis, the light weighed by the cosine: from all around, and from the positive side alone.
        Float4 signedSums[3] = {}, sums[3] = {};
        const uint32_t* targets = &seen[size_t{probe} * rayCount];
        for (uint32_t ray = 0; ray < rayCount; ++ray) {
            const Float4 light = radiance.data()[targets[ray]];
            const auto [x, y, z] = directions[ray];
            const Float4 weighed[] = {light * Splat4(x), light * Splat4(y), light * Splat4(z)};
            for (int axis = 0; axis < 3; ++axis) {
                signedSums[axis] = signedSums[axis] + weighed[axis];
                sums[axis] = sums[axis] + Max(weighed[axis], Splat4(0));
            }
        }
        SideLights lights;
        for (int side = 0; side < kSideCount; ++side) {
            const Float4 sum = side % 2 == 0 ? sums[side / 2] : sums[side / 2] - signedSums[side / 2];
            lights.sides[side] = Max(sum, Splat4(0)) * Splat4(1 / sideTotals[side]);
        }
        return lights;
    }

    /// Mixing in the neighbours that a probe can see evens out the luck of its rays.
    SideLights Smoothed(uint32_t probe, Span<const SideLights> lights) const {
        constexpr float kOwnWeight = 3;
        SideLights sum;
        float total = 0;
        const auto add = [&](uint32_t other, float weight) {
            for (int side = 0; side < kSideCount; ++side)
                sum.sides[side] = sum.sides[side] + lights[other].sides[side] * Splat4(weight);
            total += weight;
        };
        add(probe, kOwnWeight);
        for (int side = 0; side < kSideCount; ++side)
            if (links[probe] >> side & 1) add(grid.IndexOf(StepTo(grid.CellOf(probe), side)), 1);
        for (Float4& light : sum.sides) light = light * Splat4(1 / total);
        return sum;
    }

    std::vector<Share> Pack(Span<const uint32_t> reached, Span<const SideLights> lights, bool dropsFaint) const {
        std::vector<Share> shares;
        std::vector<float> peaks;
        for (const uint32_t probe : reached) {
            const SideLights smooth = Smoothed(probe, lights);
            Share share{probe};
            float peak = 0;
            for (int side = 0; side < kSideCount; ++side) {
                for (int channel = 0; channel < 3; ++channel) {
                    const float light = smooth.sides[side][channel], value = light > 0 ? Min(light, 1e9f) : 0;
                    share.sides[side][channel] = static_cast<uint16_t>((BitCast<uint32_t>(value) + 0x8000) >> 16);
                    peak = Max(peak, value);
                }
            }
            shares.push_back(share);
            peaks.push_back(peak);
        }
        const float faint = dropsFaint && !peaks.empty() ? std::ranges::max(peaks) / 2000 : 0;
        std::vector<Share> kept;
        for (size_t index = 0; index < shares.size(); ++index)
            if (peaks[index] > faint) kept.push_back(shares[index]);
        return kept;
    }

    Bake& bake;
    const Grid grid;
    const Span<const uint8_t> links;
    const Level& level;
    const Tracer& tracer;
    const std::vector<Vec3> directions;
    const uint32_t rayCount;
    float sideTotals[kSideCount] = {};
    std::vector<uint32_t> seen; ///< by probe and ray: the ray's own number for the sky, or past those, a patch
    std::vector<Patch> patches;
    std::unordered_map<uint64_t, uint32_t> patchOfKey;
};

} // namespace

void BakeBounces(Bake& bake, Span<const uint8_t> links, const Level& level, const Tracer& tracer,
                 const Workers& workers) {
    Bouncer bouncer(bake, links, level, tracer);
    bouncer.CastRays(workers);
    workers.Run(level.sources.size(),
                [&](uint32_t source) { bake.shares[source] = bouncer.Solve(level.sources[source], workers); });
}

} // namespace xg::render::baking
