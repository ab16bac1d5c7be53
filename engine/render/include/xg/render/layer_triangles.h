#pragma once

#include <cstdint>

namespace xg {

/// A resource of the world, and no part of its state. A layer adds the triangles that it draws for a camera, and the
/// renderer moves them into its statistics.
struct LayerTriangles {
    uint64_t count = 0;
};

} // namespace xg
