// The small picture of a saved game.
#pragma once

#include <xg/assets/image.h>

namespace xg::runtime {

struct Thumbnail {
    uint32_t width = 0, height = 0;
    Array<uint8_t> rgb;
};

/// Keeps the frame's shape. An empty frame gives an empty picture.
Thumbnail Shrink(const Image& frame);
Image ToImage(const Thumbnail& thumbnail);

} // namespace xg::runtime
