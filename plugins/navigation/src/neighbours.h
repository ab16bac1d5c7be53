// Finds the agents nearest to each, in a grid that is made anew in every step.
#pragma once

#include "common.h"

#include <vector>

namespace xg::navigation {

/// An agent as others see it.
struct Disc {
    Vec3 position, velocity, wish;
    float radius = 0, height = 0;
    bool isSolid = false; ///< those that are not are never found
};

struct Neighbours {
    static constexpr uint32_t kMost = 6;

    Span<const uint32_t> All() const { return {indices, count}; }
    void Offer(uint32_t index, float gap);

    uint32_t indices[kMost] = {}; ///< nearest first
    float gaps[kMost] = {};
    uint32_t count = 0;
};

class DiscGrid {
public:
    void Fill(Span<const Disc> all);
    /// Any number of threads may call it.
    Neighbours Near(uint32_t index) const;

private:
    struct Cell {
        int32_t x, z;
    };
    struct Item {
        Cell cell;
        uint32_t disc;
    };

    Cell CellOf(Vec3 point) const;
    uint32_t BucketOf(Cell cell) const;
    void Visit(Cell cell, uint32_t index, Neighbours& found) const;

    Span<const Disc> discs;
    float cellWidth = 1;
    std::vector<Item> unsorted, items;
    std::vector<uint32_t> bucketEnds; ///< a power of two of them
};

} // namespace xg::navigation
