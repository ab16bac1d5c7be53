// What a bake makes: a grid of probes, the light that each gets from each source, and cubes for reflections.
#pragma once

#include "baking/level.h"

#include <xg/base/executor.h>

#include <array>
#include <atomic>
#include <optional>

namespace xg::render::baking {

using Cell = std::array<int, 3>;

struct Grid {
    static constexpr uint32_t kMaxProbes = 32768;

    Vec3 origin;
    float spacing = 1;
    Cell counts{};

    uint32_t Size() const { return static_cast<uint32_t>(counts[0] * counts[1] * counts[2]); }
    bool Holds(Cell at) const {
        return at[0] >= 0 && at[1] >= 0 && at[2] >= 0 && at[0] < counts[0] && at[1] < counts[1] && at[2] < counts[2];
    }
    uint32_t IndexOf(Cell at) const { return static_cast<uint32_t>((at[2] * counts[1] + at[1]) * counts[0] + at[0]); }
    Cell CellOf(uint32_t index) const {
        const auto at = static_cast<int>(index);
        return {at % counts[0], at / counts[0] % counts[1], at / counts[0] / counts[1]};
    }
    Vec3 PlaceOf(uint32_t index) const {
        const Cell at = CellOf(index);
        return origin + Vec3{float(at[0]), float(at[1]), float(at[2])} * spacing;
    }
};

/// Sides are numbered +X, -X, +Y, -Y, +Z, -Z.
inline constexpr int kSideCount = 6;

inline Cell StepTo(Cell at, int side) {
    at[side / 2] += side % 2 == 0 ? 1 : -1;
    return at;
}

inline Vec3 DirectionOf(int side) {
    Vec3 direction;
    direction[side / 2] = side % 2 == 0 ? 1.0f : -1.0f;
    return direction;
}

/// As probes.glsl reads it.
struct Probe {
    static constexpr Vec4 kNoWall{0, 0, 0, 100};

    /// Planes around the probe, in cells. It lights only what is in front of them all, and so nothing through a wall.
    Vec4 walls[4] = {kNoWall, kNoWall, kNoWall, kNoWall};
    float isUsable = 0; ///< zero inside something solid
    float cube = -1;    ///< which gives the reflections here
    float openness = 0; ///< the share of what is above that is sky
    float unused = 0;
};

/// What a white surface reflects when it faces each side.
struct SideLights {
    Float4 sides[kSideCount] = {};

    Float4 Facing(Vec3 normal) const {
        Float4 sum = Splat4(0);
        for (int axis = 0; axis < 3; ++axis)
            sum = sum + sides[2 * axis + (normal[axis] < 0 ? 1 : 0)] * Splat4(normal[axis] * normal[axis]);
        return sum;
    }
};

/// One probe's SideLights from one source. Each number is the upper half of a float.
struct Share {
    uint32_t probe = 0;
    uint16_t sides[kSideCount][3] = {};
};

struct ReflectionCube {
    static constexpr uint32_t kMost = 16, kSide = 64, kMips = 5;
    static constexpr size_t kHalves = size_t{4} * 6 * (64 * 64 + 32 * 32 + 16 * 16 + 8 * 8 + 4 * 4);

    Vec3 position;
    uint32_t probe = 0; ///< the nearest that it can see
    Box room;
};

struct Bake {
    uint64_t key = 0, texelKey = 0; ///< the level's
    Grid grid;
    std::vector<uint64_t> pieceKeys, sourceKeys;
    std::vector<Probe> probes;
    std::vector<std::vector<Share>> shares; ///< by source, in the order of the probes
    std::vector<Vec3> strengths;            ///< of the sources, as the cubes show them
    std::vector<ReflectionCube> cubes;
    /// Half floats: each cube's first mip, then each one's second. Alpha is the share of sky, which the colours lack.
    std::vector<uint16_t> cubeTexels;

    /// The light at each probe, with the sources at these strengths.
    void Sum(Span<const Vec3> sourceStrengths, std::vector<SideLights>& lights) const;
};

/// The threads of a bake. Once `isCancelled` is set they skip all jobs, and what they leave is of no use.
struct Workers {
    uint32_t threadCount = 1;
    const std::atomic<bool>* isCancelled = nullptr;

    bool IsCancelled() const { return isCancelled && *isCancelled; }
    void Run(size_t count, FunctionRef<void(uint32_t index)> job) const;
};

/// The result does not depend on the number of threads. There is none if it was cancelled.
std::optional<Bake> BakeLevel(const Level& level, const Workers& workers);

} // namespace xg::render::baking
