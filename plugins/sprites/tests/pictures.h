#pragma once

#include "test.h"

#include <xg/assets/image.h>

#include <functional>

namespace art {

inline constexpr uint32_t kRed = 0xff0000, kGreen = 0x00ff00, kBlue = 0x0000ff, kWhite = 0xffffff;

/// The colours are 0xTTRRGGBB, where TT is how clear it is.
inline xg::Image Paint(uint32_t width, uint32_t height, const std::function<uint32_t(uint32_t, uint32_t)>& color) {
    xg::Image image{width, height};
    for (uint32_t y = 0; y < height; ++y)
        for (uint32_t x = 0; x < width; ++x)
            for (const int shift : {16, 8, 0, 24}) image.rgba.Push(uint8_t((color(x, y) ^ 0xff000000) >> shift));
    return image;
}

inline xg::Image Plain(uint32_t width, uint32_t height, uint32_t color) {
    return Paint(width, height, [=](uint32_t, uint32_t) { return color; });
}

inline uint32_t ColorAt(const xg::Image& image, uint32_t x, uint32_t y) {
    const uint8_t* pixel = image.Pixel(x, y);
    return uint32_t{pixel[0]} << 16 | uint32_t{pixel[1]} << 8 | pixel[2];
}

inline int CountOf(const xg::Image& image, uint32_t color) {
    int count = 0;
    for (uint32_t y = 0; y < image.height; ++y)
        for (uint32_t x = 0; x < image.width; ++x) count += ColorAt(image, x, y) == color;
    return count;
}

} // namespace art
