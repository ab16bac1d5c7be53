// What one camera draws, and in what order.
#pragma once

#include "art.h"

#include <xg/sprites/drawing.h>

namespace xg::sprites {

/// All that stays the same through one draw.
struct Brush {
    Picture picture;
    const Surface* surface = nullptr;
    bool isCrisp = false, isLit = false, isAdditive = false;
    gpu::BufferId kept{}; ///< null for the list's own quads
    Vec2 position, xAxis{1, 0}, yAxis{0, 1};
    float z = 0;
    Color tint;
};

/// Quads that are drawn one after another.
struct Run {
    uint64_t key = 0;
    uint32_t tie = 0; ///< decides among equal keys
    uint32_t brush = 0, first = 0, count = 0;
};

/// Entities follow the batches of sources, by their index.
inline constexpr uint32_t kEntityTies = 1U << 31;

/// Bits that sort as the numbers do.
inline uint32_t SortableBits(float value) {
    const uint32_t bits = BitCast<uint32_t>(value + 0.0f); // the sum makes -0 equal to 0
    return bits >> 31 != 0 ? ~bits : bits | 1U << 31;
}

inline uint64_t SortableLayer(int32_t layer) { return static_cast<uint64_t>(Clamp(layer, -32767, 32767) + 32767); }

/// Within a layer, what is sorted by Z comes first. The value is a Y or a Z.
inline uint64_t FlatKey(int32_t layer, bool isByHeight, float value) {
    return SortableLayer(layer) << 48 | uint64_t{isByHeight} << 32 | SortableBits(isByHeight ? -value : value);
}

/// After everything flat, from far to near.
inline uint64_t DeepKey(int32_t layer, float distance) {
    return uint64_t{0xffff} << 48 | uint64_t{SortableBits(-distance)} << 16 | SortableLayer(layer);
}

class DrawList {
public:
    void Clear();

    /// Makes the latest `count` quads a run, or part of the run before if nothing can come between them.
    XG_INLINE void EndRun(uint64_t key, uint32_t tie, uint32_t brush, uint32_t count) {
        const uint32_t previous = std::exchange(latestTie, tie);
        if (tie == previous + 1 && tie > kEntityTies && runs.back().key == key && runs.back().brush == brush) {
            runs.back().count += count;
        } else {
            runs.push_back({key, tie, brush, static_cast<uint32_t>(quads.size()) - count, count});
        }
    }
    /// For a source's batch, whose quads may be kept elsewhere.
    void AddRun(const Run& run) {
        runs.push_back(run);
        latestTie = 0;
    }

    /// Puts the runs and their quads in order, and joins those that can share a draw.
    void Finish();

    std::vector<Brush> brushes;
    std::vector<Run> runs;
    std::vector<SpriteQuad> quads;
    std::vector<Vec3> depths; ///< for a 3D camera, one for each quad: the Z of its corner and of its two sides

private:
    void SortRuns();
    void ReorderQuads();

    uint32_t latestTie = 0;
    std::vector<Run> spareRuns;
    std::vector<SpriteQuad> spareQuads;
    std::vector<Vec3> spareDepths;
};

} // namespace xg::sprites
