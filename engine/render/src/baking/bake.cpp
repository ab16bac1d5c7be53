#include "baking/bake.h"

#include "baking/bounces.h"
#include "baking/reflections.h"

#include <future>

namespace xg::render::baking {

void Workers::Run(size_t count, FunctionRef<void(uint32_t index)> job) const {
    std::atomic<uint32_t> next = 0;
    const auto work = [&] {
        for (uint32_t index = next++; index < count && !IsCancelled(); index = next++) job(index);
    };
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < Min<size_t>(threadCount, count))
        helpers.push_back(std::async(std::launch::async, work));
    work();
    for (std::future<void>& helper : helpers) helper.get();
}

void Bake::Sum(Span<const Vec3> sourceStrengths, std::vector<SideLights>& lights) const {
    const auto widen = [](uint16_t upperHalf) { return BitCast<float>(uint32_t{upperHalf} << 16); };
    lights.assign(probes.size(), {});
    for (size_t source = 0; source < shares.size(); ++source) {
        const Vec3 color = sourceStrengths[source];
        if (color == Vec3{}) continue;
        const Float4 strength{color.x, color.y, color.z, 0};
        for (const Share& share : shares[source]) {
            Float4* sums = lights[share.probe].sides;
            for (int side = 0; side < kSideCount; ++side) {
                const auto& [r, g, b] = share.sides[side];
                sums[side] = sums[side] + Float4{widen(r), widen(g), widen(b), 0} * strength;
            }
        }
    }
}

std::optional<Bake> BakeLevel(const Level& level, const Workers& workers) {
    Bake bake{level.key, level.texelKey, FitGrid(level)};
    bake.shares.resize(level.sources.size());
    for (const Piece& piece : level.pieces) bake.pieceKeys.push_back(piece.key);
    for (const Source& source : level.sources) {
        bake.sourceKeys.push_back(source.key);
        bake.strengths.push_back(source.strength);
    }
    if (bake.grid.Size() == 0) return bake;

    const Tracer tracer(level);
    const std::vector<uint8_t> links = LayOutProbes(bake, tracer, workers);
    BakeBounces(bake, links, level, tracer, workers);
    BakeReflections(bake, links, level, tracer, workers);
    if (workers.IsCancelled()) return {};
    return bake;
}

} // namespace xg::render::baking
