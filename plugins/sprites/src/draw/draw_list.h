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
    return bits ^ ((0U - (bits >> 31)) | 1U << 31);
}

inline uint64_t SortableLayer(int32_t layer) {
    return static_cast<uint64_t>(int64_t{Clamp(layer, -32767, 32767)} + 32767);
}

/// Within a layer, what is sorted by Z comes first.
inline uint64_t LayerKey(int32_t layer, bool isByHeight) {
    return SortableLayer(layer) << 48 | uint64_t{isByHeight} << 32;
}

/// The value is a Y or a Z.
inline uint64_t FlatKey(int32_t layer, bool isByHeight, float value) {
    return LayerKey(layer, isByHeight) | SortableBits(isByHeight ? -value : value);
}

/// After everything flat, from far to near.
inline uint64_t DeepKey(int32_t layer, float distance) {
    return uint64_t{0xffff} << 48 | uint64_t{SortableBits(-distance)} << 16 | SortableLayer(layer);
}

class DrawList {
public:
    /// Empties it, and takes room on the device for somewhat more quads than it last had.
    Result<> Begin(gpu::DeviceRef device);
    /// Whether quads were lost for want of room. Begin again, and they will fit.
    bool HasOverflowed() const { return quadCount > room; }

    /// Goes straight to the device, so write all of it and read none.
    XG_INLINE SpriteQuad& NewQuad() { return quadCount++ < room ? memory[quadCount - 1] : overflow; }
    uint32_t QuadCount() const { return static_cast<uint32_t>(quadCount); }

    /// Makes the latest `count` quads a run, or part of the run before if nothing can come between them.
    XG_INLINE void EndRun(uint64_t key, uint32_t tie, uint32_t brush, uint32_t count) {
        if (tie != nextTie || key != latest.key || brush != latest.brush)
            StartRun({key, tie, brush, QuadCount() - count});
        latest.count += count;
        nextTie = tie + 1;
    }
    /// For a source's batch, whose quads may be kept elsewhere.
    void AddRun(const Run& run) {
        StartRun(run);
        nextTie = 0;
    }

    /// Puts the runs in order, and joins those that can share a draw.
    void Finish();

    std::vector<Brush> brushes;
    std::vector<Run> runs;
    gpu::BufferRange quads;
    std::vector<uint32_t> order; ///< the quads' indices, which the runs count in. Empty if they came in order
    std::vector<Vec4> depths;    ///< for a 3D camera, one for each quad: the Z of its corner and of its two sides

private:
    void StartRun(const Run& run) {
        if (latest.count > 0) runs.push_back(latest);
        latest = run;
    }
    void SortRuns();
    void ListOrder();

    SpriteQuad* memory = nullptr;
    SpriteQuad overflow;
    size_t quadCount = 0, room = 0;
    Run latest; ///< not yet among the runs
    uint32_t nextTie = 0;
    std::vector<Run> spareRuns;
};

} // namespace xg::sprites
