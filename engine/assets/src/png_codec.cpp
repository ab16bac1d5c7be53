#include "png_codec.h"

#include "validate.h"

#include <xg/base/byte_reader.h>
#include <xg/base/function.h>

#include <png.h>

#include <csetjmp>
#include <cstring>
#include <vector>

namespace xg::assets {
namespace {

/// Uses libpng's full interface, because its simplified one would change the pixels of a file that states a gamma.
class PngDecoder {
public:
    explicit PngDecoder(Bytes file) : in(file) {}
    ~PngDecoder() { png_destroy_read_struct(&png, &info, nullptr); }
    PngDecoder(const PngDecoder&) = delete;
    PngDecoder& operator=(const PngDecoder&) = delete;

    Result<Image> Decode() {
        if (!png || !info) return Fail(Code::Failed, "libpng could not start");
        XG_TRY(Attempt([&] { ReadHeader(); }));
        Image image{png_get_image_width(png, info), png_get_image_height(png, info)};
        XG_TRY(ValidateSides(image.width, image.height));
        // A small file that claims a huge picture is refused before the memory for it is taken.
        constexpr size_t kBestDeflateRatio = 1032;
        if (png_get_rowbytes(png, info) * image.height > in.Remaining() * kBestDeflateRatio)
            return Fail(Code::InvalidData, "the PNG file is too short for a picture of {}x{}", image.width,
                        image.height);

        const size_t rowSize = size_t{image.width} * 4;
        image.rgba.Resize(rowSize * image.height);
        std::vector<uint8_t*> rows;
        for (size_t start = 0; start < image.rgba.size(); start += rowSize) rows.push_back(&image.rgba[start]);
        XG_TRY(Attempt([&] { ReadAsRgba(rows.data()); }));
        return image;
    }

private:
    void ReadHeader() {
        png_set_read_fn(png, &in, Supply);
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);            // our own limit has a clearer message
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1); // skips text, profiles and the like
        png_read_info(png, info);
    }

    void ReadAsRgba(uint8_t** rows) {
        png_set_expand(png);
        png_set_scale_16(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
        png_read_image(png, rows);
    }

    /// libpng reports an error by longjmp, so `calls` must have no local variable with a destructor.
    Code Attempt(FunctionRef<void()> calls) {
        if (setjmp(png_jmpbuf(png))) return Fail(Code::InvalidData, "the PNG file is damaged: {}", problem);
        calls();
        return Code::Ok;
    }

    static void Supply(png_structp reader, png_bytep out, size_t size) {
        ByteReader& source = *static_cast<ByteReader*>(png_get_io_ptr(reader));
        const Bytes bytes = source.Raw(size);
        if (!source.Ok()) png_error(reader, "it is cut short");
        if (size > 0) std::memcpy(out, bytes.data(), size);
    }

    static void OnError(png_structp reader, const char* message) {
        *static_cast<String*>(png_get_error_ptr(reader)) = message;
        png_longjmp(reader, 1);
    }

    static void IgnoreWarning(png_structp, const char*) {}

    ByteReader in;
    String problem;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &problem, OnError, IgnoreWarning);
    png_infop info = png_create_info_struct(png);
};

bool IsOpaque(ImageView image) {
    for (size_t alpha = 3; alpha < image.rgba.size(); alpha += 4)
        if (image.rgba[alpha] != 255) return false;
    return true;
}

Array<uint8_t> WithoutAlpha(Bytes rgba) {
    Array<uint8_t> rgb;
    rgb.Resize(rgba.size() / 4 * 3);
    for (size_t pixel = 0; pixel < rgba.size() / 4; ++pixel) std::memcpy(&rgb[pixel * 3], &rgba[pixel * 4], 3);
    return rgb;
}

} // namespace

Result<Array<uint8_t>> EncodePng(ImageView image) {
    const bool isOpaque = IsOpaque(image);
    const Array<uint8_t> rgb = isOpaque ? WithoutAlpha(image.rgba) : Array<uint8_t>();
    png_image header{.version = PNG_IMAGE_VERSION,
                     .width = image.width,
                     .height = image.height,
                     .format = isOpaque ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
    Array<uint8_t> file;
    file.Resize(size);
    const uint8_t* pixels = isOpaque ? rgb.data() : image.rgba.data();
    if (!png_image_write_to_memory(&header, file.data(), &size, false, pixels, 0, nullptr))
        return Fail(Code::Failed, "the picture cannot be written as PNG: {}", StringView(header.message));
    file.Resize(size);
    return file;
}

Result<Image> DecodePng(Bytes file) {
    if (png_sig_cmp(file.data(), 0, file.size()) != 0) return Fail(Code::InvalidData, "not a PNG file");
    return PngDecoder(file).Decode();
}

} // namespace xg::assets
