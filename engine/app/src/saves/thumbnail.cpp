#include "thumbnail.h"

#include <reflect/internal/save_file.h>

#include <algorithm>

namespace xg::runtime {

Thumbnail Shrink(const Image& frame) {
    if (frame.width == 0 || frame.height == 0) return {};
    const uint32_t longest = std::max({frame.width, frame.height, internal::kMaxThumbnailSide});
    const auto scaled = [&](uint32_t side) { return std::max(side * internal::kMaxThumbnailSide / longest, 1U); };
    Thumbnail picture{scaled(frame.width), scaled(frame.height)};
    picture.rgb.Reserve(size_t{picture.width} * picture.height * 3);
    for (uint32_t row = 0; row < picture.height; ++row) {
        const uint32_t top = row * frame.height / picture.height, bottom = (row + 1) * frame.height / picture.height;
        for (uint32_t column = 0; column < picture.width; ++column) {
            const uint32_t left = column * frame.width / picture.width;
            const uint32_t right = (column + 1) * frame.width / picture.width;
            uint32_t sums[3] = {};
            for (uint32_t y = top; y < bottom; ++y)
                for (uint32_t x = left; x < right; ++x)
                    for (size_t channel = 0; channel < 3; ++channel) sums[channel] += frame.Pixel(x, y)[channel];
            const uint32_t count = (bottom - top) * (right - left);
            for (const uint32_t sum : sums) picture.rgb.Push(static_cast<uint8_t>((sum + count / 2) / count));
        }
    }
    return picture;
}

Image ToImage(const Thumbnail& thumbnail) {
    Image image{thumbnail.width, thumbnail.height};
    image.rgba.Reserve(thumbnail.rgb.size() / 3 * 4);
    for (size_t at = 0; at < thumbnail.rgb.size(); at += 3) {
        image.rgba.Append(Bytes(thumbnail.rgb).Slice(at, 3));
        image.rgba.Push(255);
    }
    return image;
}

} // namespace xg::runtime
