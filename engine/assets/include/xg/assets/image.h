// Eight-bit pictures and PNG files, with no module needed: for screenshots and image tests.
#pragma once

#include <xg/base/array.h>
#include <xg/base/result.h>

namespace xg {

struct ImageView {
    uint32_t width = 0, height = 0;
    Bytes rgba; ///< rows from the top, with no padding
};

struct Image {
    uint32_t width = 0, height = 0;
    Array<uint8_t> rgba;

    operator ImageView() const { return {width, height, rgba}; }
    const uint8_t* Pixel(uint32_t x, uint32_t y) const { return &rgba[(size_t{y} * width + x) * 4]; }
};

/// Over red, green and blue, in steps of 1/255.
struct ImageDifference {
    float mean = 0;
    uint32_t largest = 0;
};

} // namespace xg

/// Writes RGB if every pixel is opaque, and RGBA otherwise.
XG_API xg::Code xg_image_write_png(xg::StringView path, xg::ImageView image);
/// Reads any PNG file as 8-bit RGBA. The values are as stored: gamma and colour profiles are ignored.
XG_API xg::Code xg_image_read_png(xg::StringView path, xg::Image* image);
XG_API xg::Code xg_image_compare(xg::ImageView a, xg::ImageView b, xg::ImageDifference* difference);

namespace xg {

inline Result<> WritePng(StringView path, ImageView image) { return Check(xg_image_write_png(path, image)); }

inline Result<Image> ReadPng(StringView path) {
    Image image;
    XG_TRY(xg_image_read_png(path, &image));
    return image;
}

/// Fails if the sizes differ.
inline Result<ImageDifference> CompareImages(ImageView a, ImageView b) {
    ImageDifference difference;
    XG_TRY(xg_image_compare(a, b, &difference));
    return difference;
}

} // namespace xg
