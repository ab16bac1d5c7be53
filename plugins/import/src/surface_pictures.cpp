#include "surface_pictures.h"

#include <cmath>

namespace xg::importer {

Picture MergeChannels(Job& job, const ChannelSource (&sources)[4]) {
    Picture merged;
    for (const ChannelSource& source : sources) {
        merged.width = Max(merged.width, source.picture->width);
        merged.height = Max(merged.height, source.picture->height);
    }
    const size_t size = size_t{merged.width} * merged.height * 4;
    job.Spend(size);
    merged.rgba.assign(size, 255);
    for (size_t channel = 0; channel < 4; ++channel) {
        const auto& [picture, from, inverted] = sources[channel];
        if (picture->rgba.empty()) continue;
        for (size_t y = 0; y < merged.height; ++y) {
            const uint8_t* row = &picture->rgba[y * picture->height / merged.height * picture->width * 4];
            for (size_t x = 0; x < merged.width; ++x) {
                const uint8_t value = row[x * picture->width / merged.width * 4 + from];
                merged.rgba[(y * merged.width + x) * 4 + channel] = inverted ? 255 - value : value;
            }
        }
    }
    return merged;
}

void MakeOpacityMap(Picture& picture) {
    if (AlphaModeOf(picture) != AlphaMode::Opaque) return;
    for (size_t at = 0; at < picture.rgba.size(); at += 4) {
        uint8_t* pixel = &picture.rgba[at];
        pixel[3] = static_cast<uint8_t>((pixel[0] + pixel[1] + pixel[2]) / 3);
    }
}

AlphaMode AlphaModeOf(const Picture& picture) {
    constexpr uint8_t kMargin = 16;
    size_t holes = 0, partial = 0;
    bool isOpaque = true;
    for (size_t at = 3; at < picture.rgba.size(); at += 4) {
        const uint8_t alpha = picture.rgba[at];
        isOpaque &= alpha == 255;
        holes += alpha < kMargin;
        partial += alpha >= kMargin && alpha <= 255 - kMargin;
    }
    if (isOpaque) return AlphaMode::Opaque;
    const size_t shown = picture.rgba.size() / 4 - holes;
    return holes > 0 && partial * 5 <= shown ? AlphaMode::Mask : AlphaMode::Blend;
}

bool IsGrey(const Picture& picture) {
    // A flat normal is (128, 128, 255), so this leaves room for a tinted or noisy picture of heights.
    constexpr int64_t kMostBlueOverRest = 32;
    int64_t blueOverRest = 0;
    for (size_t at = 0; at < picture.rgba.size(); at += 4)
        blueOverRest += picture.rgba[at + 2] - (picture.rgba[at] + picture.rgba[at + 1]) / 2;
    return std::abs(blueOverRest) < kMostBlueOverRest * static_cast<int64_t>(picture.rgba.size() / 4);
}

Picture NormalsOfHeights(Job& job, const Picture& heights) {
    constexpr float kDepth = 1.0f / 64;
    job.Spend(heights.rgba.size());
    const size_t width = heights.width, height = heights.height;
    const auto at = [&](size_t x, size_t y) { return float(heights.rgba[(y % height * width + x % width) * 4]) / 255; };
    Picture normals{heights.width, heights.height};
    normals.rgba.reserve(heights.rgba.size());
    for (size_t y = 0; y < height; ++y) {
        for (size_t x = 0; x < width; ++x) {
            const float rightward = (at(x + 1, y) - at(x + width - 1, y)) * float(width) * kDepth / 2;
            const float upward = (at(x, y + height - 1) - at(x, y + 1)) * float(height) * kDepth / 2;
            const Vec3 normal = Normalize(Vec3{-rightward, -upward, 1});
            for (const float value : {normal.x, normal.y, normal.z, 1.0f})
                normals.rgba.push_back(static_cast<uint8_t>(std::lround((value + 1) * 127.5f)));
        }
    }
    return normals;
}

} // namespace xg::importer
