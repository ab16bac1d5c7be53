#include "pictures/formats.h"

#include <algorithm>

namespace xg::importer {
namespace {

bool IsPng(Bytes file) { return AsText(file).StartsWith("\x89PNG"); }
bool IsJpeg(Bytes file) { return AsText(file).StartsWith("\xff\xd8\xff"); }
bool IsBmp(Bytes file) { return AsText(file).StartsWith("BM"); }
bool IsKtx2(Bytes file) { return AsText(file).StartsWith("\xabKTX 20\xbb"); }
bool IsWebp(Bytes file) { return AsText(file).StartsWith("RIFF") && AsText(file.Slice(8, 4)) == "WEBP"; }

} // namespace

void CheckPictureSize(uint32_t width, uint32_t height, size_t fileSize) {
    constexpr uint64_t kMostPixelsPerByte = 8 * 1032; // one bit a pixel, at deflate's best ratio
    if (Max(width, height) > kMaxTextureSize)
        Refuse(Code::LimitExceeded, "{}x{} is past the limit of {} a side", width, height, kMaxTextureSize);
    if (width == 0 || height == 0 || uint64_t{width} * height > fileSize * kMostPixelsPerByte)
        Refuse(Code::InvalidData, "{} bytes cannot hold a picture of {}x{}", fileSize, width, height);
}

Picture AllocatePicture(Job& job, uint32_t width, uint32_t height, size_t fileSize) {
    CheckPictureSize(width, height, fileSize);
    const size_t size = size_t{width} * height * 4;
    job.Spend(size);
    return {width, height, std::vector<uint8_t>(size)};
}

void IgnoreEmptyAlpha(Picture& picture) {
    for (size_t alpha = 3; alpha < picture.rgba.size(); alpha += 4)
        if (picture.rgba[alpha] != 0) return;
    for (size_t alpha = 3; alpha < picture.rgba.size(); alpha += 4) picture.rgba[alpha] = 255;
}

bool IsPictureExtension(StringView extension) {
    constexpr StringView kExtensions[] = {".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".ktx2"};
    return std::ranges::count(kExtensions, extension) > 0;
}

bool IsPicture(Bytes file) { return IsPng(file) || IsJpeg(file) || IsWebp(file) || IsKtx2(file); }

Picture DecodePicture(Job& job, Bytes file) {
    if (IsPng(file)) return DecodePng(job, file);
    if (IsJpeg(file)) return DecodeJpeg(job, file);
    if (IsWebp(file)) return DecodeWebp(job, file);
    if (IsKtx2(file)) return DecodeKtx2(job, file);
    if (IsBmp(file)) return DecodeBmp(job, file);
    if (MayBeTga(file)) return DecodeTga(job, file);
    Refuse(Code::InvalidData, "not a PNG or JPEG picture, nor WebP, KTX2, TGA or BMP");
}

void ImportPicture(Job& job) { job.Emit("", DecodePicture(job, job.host.source).AsTexture(job.host.linear)); }

} // namespace xg::importer
