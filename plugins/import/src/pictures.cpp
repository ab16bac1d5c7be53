#include "pictures.h"

#include <png.h>
#include <turbojpeg.h>

#include <csetjmp>
#include <cstring>
#include <memory>

namespace xg::importer {
namespace {

bool IsPng(Bytes file) { return AsText(file).StartsWith("\x89PNG"); }
bool IsJpeg(Bytes file) { return AsText(file).StartsWith("\xff\xd8\xff"); }

Picture Allocate(Job& job, uint32_t width, uint32_t height, Bytes file) {
    CheckPictureSize(width, height, file.size());
    const size_t size = size_t{width} * height * 4;
    job.Spend(size);
    return {width, height, std::vector<uint8_t>(size)};
}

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
        Picture picture = Allocate(job, png_get_image_width(png, info), png_get_image_height(png, info), file);
        std::vector<uint8_t*> rows;
        for (size_t y = 0; y < picture.height; ++y) rows.push_back(&picture.rgba[y * picture.width * 4]);
        Attempt([&] {
            png_set_expand(png);
            png_set_scale_16(png);
            png_set_gray_to_rgb(png);
            png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
            png_read_image(png, rows.data());
        });
        return picture;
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

Picture DecodeJpeg(Job& job, Bytes file) {
    const std::unique_ptr<void, void (*)(void*)> decoder(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
    const auto check = [&](int status) {
        if (status != 0) Refuse(Code::InvalidData, "not a valid JPEG picture: {}", tj3GetErrorStr(decoder.get()));
    };
    check(tj3Set(decoder.get(), TJPARAM_SCANLIMIT, 500));
    check(tj3DecompressHeader(decoder.get(), file.data(), file.size()));
    Picture picture = Allocate(job, static_cast<uint32_t>(tj3Get(decoder.get(), TJPARAM_JPEGWIDTH)),
                               static_cast<uint32_t>(tj3Get(decoder.get(), TJPARAM_JPEGHEIGHT)), file);
    check(tj3Decompress8(decoder.get(), file.data(), file.size(), picture.rgba.data(), 0, TJPF_RGBA));
    return picture;
}

} // namespace

void CheckPictureSize(uint32_t width, uint32_t height, size_t fileSize) {
    constexpr uint64_t kMostPixelsPerByte = 8 * 1032; // one bit a pixel, at deflate's best ratio
    if (Max(width, height) > kMaxTextureSize)
        Refuse(Code::LimitExceeded, "{}x{} is past the limit of {} a side", width, height, kMaxTextureSize);
    if (width == 0 || height == 0 || uint64_t{width} * height > fileSize * kMostPixelsPerByte)
        Refuse(Code::InvalidData, "{} bytes cannot hold a picture of {}x{}", fileSize, width, height);
}

bool IsPicture(Bytes file) { return IsPng(file) || IsJpeg(file); }

Picture DecodePicture(Job& job, Bytes file) {
    if (IsPng(file)) return PngReader(file).Decode(job);
    if (IsJpeg(file)) return DecodeJpeg(job, file);
    Refuse(Code::InvalidData, "not a PNG or JPEG picture");
}

void ImportPicture(Job& job) { job.Emit("", DecodePicture(job, job.host.source).AsTexture(job.host.linear)); }

} // namespace xg::importer
