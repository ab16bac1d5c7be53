// Compiled ahead of each source of Recast and Detour. It replaces the three functions of the C library whose results
// differ between systems: qsort orders ties as it likes, and sines differ in their last bits.
#pragma once

#include <xg/math/scalar.h>

#include <math.h>
#include <stdlib.h>

namespace xg::navigation {

/// By insertion, which keeps ties in order. Recast sorts only the holes and diagonals of one region.
inline void SortStably(void* items, size_t count, size_t size, int (*compare)(const void*, const void*)) {
    auto* const first = static_cast<unsigned char*>(items);
    for (size_t next = 1; next < count; ++next) {
        for (unsigned char* item = first + next * size; item != first; item -= size) {
            unsigned char* const before = item - size;
            if (compare(before, item) <= 0) break;
            for (size_t at = 0; at < size; ++at) {
                const unsigned char kept = item[at];
                item[at] = before[at];
                before[at] = kept;
            }
        }
    }
}

} // namespace xg::navigation

#define qsort ::xg::navigation::SortStably
#define sinf ::xg::Sin
#define cosf ::xg::Cos
