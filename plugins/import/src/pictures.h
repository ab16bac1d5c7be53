#pragma once

#include "job.h"

#include <vector>

namespace xg::importer {

struct Picture {
    uint32_t width = 0, height = 0;
    std::vector<uint8_t> rgba;

    /// The engine makes the mips.
    Texture AsTexture(bool linear) const {
        return {width, height, linear ? PixelFormat::Rgba8 : PixelFormat::Rgba8Srgb, 0, rgba};
    }
};

/// With its dot, in lower case.
bool IsPictureExtension(StringView extension);
/// Whether it starts with the unmistakable mark of a picture.
bool IsPicture(Bytes file);
/// Formats are told apart by content. The picture is turned as its EXIF data says, and its values are as stored: gamma
/// and colour profiles are ignored, as glTF requires.
Picture DecodePicture(Job& job, Bytes file);

/// Refuses a size that is empty, too large, or more than a file of `fileSize` bytes could hold.
void CheckPictureSize(uint32_t width, uint32_t height, size_t fileSize);

} // namespace xg::importer
