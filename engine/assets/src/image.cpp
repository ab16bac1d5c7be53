#include "png_codec.h"
#include "validate.h"

#include <xg/platform/file.h>

#include <cstdlib>

namespace xg::assets {
namespace {

Result<> CheckShape(ImageView image) {
    XG_TRY(ValidateSides(image.width, image.height));
    if (image.width == 0 || image.height == 0 || image.rgba.size() != size_t{image.width} * image.height * 4)
        return Fail(Code::InvalidArgument, "{} bytes are not a picture of {}x{}", image.rgba.size(), image.width,
                    image.height);
    return {};
}

} // namespace
} // namespace xg::assets

using namespace xg;

Code xg_image_write_png(StringView path, ImageView image) {
    return Guard([&]() -> Result<> {
        XG_TRY(assets::CheckShape(image));
        XG_TRY_ASSIGN(const Array<uint8_t> file, assets::EncodePng(image));
        return WriteFile(path, file);
    });
}

Code xg_image_read_png(StringView path, Image* image) {
    return Guard([&]() -> Result<> {
        XG_TRY_ASSIGN(const Array<uint8_t> file, ReadFile(path));
        Result<Image> decoded = assets::DecodePng(file);
        if (!decoded) return Fail(decoded.GetCode(), "{}: {}", path, decoded.Message());
        *image = std::move(*decoded);
        return {};
    });
}

Code xg_image_compare(ImageView a, ImageView b, ImageDifference* difference) {
    XG_TRY(assets::CheckShape(a));
    XG_TRY(assets::CheckShape(b));
    if (a.width != b.width || a.height != b.height)
        return Fail(Code::InvalidArgument, "one picture is {}x{} and the other {}x{}", a.width, a.height, b.width,
                    b.height);
    uint64_t total = 0;
    uint32_t largest = 0;
    for (size_t at = 0; at < a.rgba.size(); ++at) {
        const auto step = static_cast<uint32_t>(at % 4 == 3 ? 0 : std::abs(a.rgba[at] - b.rgba[at]));
        total += step;
        largest = Max(largest, step);
    }
    *difference = {static_cast<float>(static_cast<double>(total) / (3.0 * a.width * a.height)), largest};
    return Code::Ok;
}
