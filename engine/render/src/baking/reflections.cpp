#include "baking/reflections.h"

#include "resources/shader_data.h"
#include "resources/sky_maps.h"

#include <algorithm>
#include <bit>

namespace xg::render::baking {
namespace {

constexpr float kNoWallWithin = 1000;

/// The middle one of several rays, so that a pillar or a window does not pass for the end of the room.
float DistanceToWall(const Tracer& tracer, Vec3 from, int side) {
    std::array<float, 9> distances{};
    for (int index = 0; index < 9; ++index) {
        const int column = index % 3 - 1, row = index / 3 - 1;
        const Vec3 slant =
            DirectionOf((side + 2) % kSideCount) * float(column) + DirectionOf((side + 4) % kSideCount) * float(row);
        const Vec3 direction = Normalize(DirectionOf(side) + slant * 0.15f);
        const std::optional<Hit> hit = tracer.Cast({from, direction});
        distances[index] = hit ? hit->distance * Dot(direction, DirectionOf(side)) : kNoWallWithin;
    }
    std::ranges::sort(distances);
    return distances[5];
}

/// High in the middle of a room, at the height of an eye.
float WorthAsViewpoint(const Tracer& tracer, Vec3 place, float spacing) {
    float distances[kSideCount];
    for (int side = 0; side < kSideCount; ++side) {
        const std::optional<Hit> hit = tracer.Cast({place, DirectionOf(side)});
        distances[side] = hit ? hit->distance / spacing : kNoWallWithin;
    }
    const auto [east, west, up, down, south, north] = distances;
    const auto room = [](float one, float other) { return Min(Min(one, other), 6.0f); };
    const auto walls =
        static_cast<float>(std::ranges::count_if(distances, [](float to) { return to < kNoWallWithin; }));
    return room(east, west) + room(south, north) - Abs(Min(down, 20.0f) - Min(1.6f, (up + down) / 2)) + 6 * walls;
}

class CubePlacer {
public:
    CubePlacer(Bake& target, Span<const uint8_t> probeLinks, const Tracer& rays)
        : bake(target), links(probeLinks), tracer(rays), steps(target.grid.Size(), UINT32_MAX) {}

    void Add(const PlacedProbe& placed) {
        const std::optional<uint32_t> probe = BlendAt(bake, placed.position, {}).Heaviest();
        if (!probe || bake.cubes.size() == ReflectionCube::kMost) return;
        Box room = Box::Around(placed.position, placed.size / 2);
        for (int axis = 0; axis < 3; ++axis) {
            if (placed.size[axis] > 0) continue;
            room.max[axis] += DistanceToWall(tracer, placed.position, 2 * axis);
            room.min[axis] -= DistanceToWall(tracer, placed.position, 2 * axis + 1);
        }
        Claim(*probe, float(bake.cubes.size()));
        bake.cubes.push_back({placed.position, *probe, room});
    }

    void FillGaps(const Workers& workers) {
        constexpr uint32_t kStepsApart = 12;
        constexpr float kLeastWorth = 15; // which takes a floor and a wall, or a wide floor
        const Grid& grid = bake.grid;
        std::vector<std::pair<float, uint32_t>> best(grid.Size());
        workers.Run(grid.Size(), [&](uint32_t probe) {
            const bool isFit = std::popcount(links[probe]) >= 3;
            best[probe] = {isFit ? WorthAsViewpoint(tracer, grid.PlaceOf(probe), grid.spacing) : 0, probe};
        });
        std::ranges::sort(best, std::greater());
        for (const auto& [worth, probe] : best)
            if (worth >= kLeastWorth && steps[probe] > kStepsApart) Add({grid.PlaceOf(probe), {}});
    }

private:
    void Claim(uint32_t start, float cube) {
        std::vector<uint32_t> claimed{start};
        steps[start] = 0;
        for (size_t index = 0; index < claimed.size(); ++index) {
            const uint32_t probe = claimed[index];
            bake.probes[probe].cube = cube;
            for (int side = 0; side < kSideCount; ++side) {
                if (!(links[probe] >> side & 1)) continue;
                const uint32_t next = bake.grid.IndexOf(StepTo(bake.grid.CellOf(probe), side));
                if (steps[next] <= steps[probe] + 1) continue;
                steps[next] = steps[probe] + 1;
                claimed.push_back(next);
            }
        }
    }

    Bake& bake;
    const Span<const uint8_t> links;
    const Tracer& tracer;
    std::vector<uint32_t> steps; ///< from each probe to its cube
};

Vec3 LightLeaving(const Hit& hit, const Bake& bake, Span<const SideLights> lights, const Level& level,
                  const Tracer& tracer) {
    Vec3 light;
    const ProbeBlend blend = BlendAt(bake, hit.position, hit.normal);
    for (int corner = 0; corner < 8; ++corner) {
        const Float4 bounced = lights[blend.probes[corner]].Facing(hit.normal);
        light += Vec3{bounced[0], bounced[1], bounced[2]} * blend.weights[corner];
    }
    for (const Source& source : level.sources)
        if (source.kind == Source::Kind::Light && source.strength != Vec3{})
            light += source.strength * tracer.Lighting(source, hit.position, hit.normal, 0.01f);
    return hit.emission + hit.albedo * light;
}

} // namespace

void BakeReflections(Bake& bake, Span<const uint8_t> links, const Level& level, const Tracer& tracer,
                     const Workers& workers) {
    CubePlacer placer(bake, links, tracer);
    for (const PlacedProbe& placed : level.reflectionProbes) placer.Add(placed);
    if (level.settings.placeReflections) placer.FillGaps(workers);

    std::vector<SideLights> lights;
    bake.Sum(bake.strengths, lights);
    std::vector<std::vector<uint16_t>> filtered(bake.cubes.size());
    workers.Run(bake.cubes.size(), [&](uint32_t cube) {
        filtered[cube] = FilterSurroundings(ReflectionCube::kSide, [&](Vec3 direction) {
            const std::optional<Hit> hit = tracer.Cast({bake.cubes[cube].position, direction});
            return hit ? Extend(LightLeaving(*hit, bake, lights, level, tracer)) : Vec4{0, 0, 0, 1};
        });
    });
    if (workers.IsCancelled()) return;
    size_t first = 0;
    for (size_t mip = 0, side = ReflectionCube::kSide; mip < ReflectionCube::kMips; ++mip, side /= 2) {
        const size_t count = 4 * 6 * side * side;
        for (const std::vector<uint16_t>& halves : filtered)
            bake.cubeTexels.insert(bake.cubeTexels.end(), halves.data() + first, halves.data() + first + count);
        first += count;
    }
}

} // namespace xg::render::baking
