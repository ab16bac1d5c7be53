#include "formats.h"

#include <png.h>

#include <csetjmp>
#include <cstring>

namespace xg::importer {
namespace {

class PngReader {
public:
    explicit PngReader(Bytes file) : rest(file) {
        const auto onError = [](png_structp png, const char* message) {
            static_cast<PngReader*>(png_get_error_ptr(png))->error = message;
            png_longjmp(png, 1);
        };
        png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, onError, [](png_structp, const char*) {});
        info = png_create_info_struct(png);
        png_set_read_fn(png, &rest, [](png_structp reader, png_bytep out, size_t size) {
            Bytes& unread = *static_cast<Bytes*>(png_get_io_ptr(reader));
            if (size > unread.size()) png_error(reader, "the file is cut short");
            std::memcpy(out, unread.data(), size);
            unread = unread.Slice(size);
        });
    }
    ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }
    PngReader(const PngReader&) = delete;

    Picture Decode(Job& job) {
        const Bytes file = rest;
        Attempt([&] { png_read_info(png, info); });
        Picture picture =
            AllocatePicture(job, png_get_image_width(png, info), png_get_image_height(png, info), file.size());
        std::vector<uint8_t*> rows;
        for (size_t y = 0; y < picture.height; ++y) rows.push_back(&picture.rgba[y * picture.width * 4]);
        Attempt([&] {
            png_set_expand(png);
            png_set_scale_16(png);
            png_set_gray_to_rgb(png);
            png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
            png_read_image(png, rows.data());
        });
        png_uint_32 exifSize = 0;
        png_bytep exif = nullptr;
        png_get_eXIf_1(png, info, &exifSize, &exif);
        return Oriented(std::move(picture), OrientationOf({exif, exifSize}));
    }

private:
    /// libpng fails by longjmp, so `calls` must hold nothing with a destructor.
    void Attempt(FunctionRef<void()> calls) {
        if (setjmp(png_jmpbuf(png))) Refuse(Code::InvalidData, "not a valid PNG picture: {}", error);
        calls();
    }

    Bytes rest;
    String error;
    png_structp png = nullptr;
    png_infop info = nullptr;
};

} // namespace

Picture DecodePng(Job& job, Bytes file) { return PngReader(file).Decode(job); }

} // namespace xg::importer
