// The largest mip of a KTX2 file's first picture.
#include "basis.h"
#include "formats.h"

#ifdef XGE_HAS_BASIS
#include <encoder/basisu_gpu_texture.h>
#include <transcoder/basisu_transcoder.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>

namespace xg::importer {
namespace {

struct Ktx2Start {
    uint8_t mark[12];
    uint32_t vulkanFormat, typeSize, width, height, depth, layers, faces, levels, supercompression;
    uint32_t descriptorOffset, descriptorSize, keysOffset, keysSize;
    uint64_t globalOffset, globalSize;
    uint64_t mipOffset, mipSize, mipInflatedSize;
};

enum Supercompression : uint32_t { kNone, kBasisLz, kZstandard, kZlib };

/// A format that Basis Universal leaves to others. Vulkan numbers the sRGB twin of each apart.
struct PlainFormat {
    uint32_t linear, srgb;
    uint32_t bytes; ///< of a texel, or of a block
    basisu::texture_format blocks = basisu::texture_format::cInvalidTextureFormat;
    bool isBlueFirst = false;
    bool hasAlpha = true;

    bool HasBlocks() const { return blocks != basisu::texture_format::cInvalidTextureFormat; }
};

constexpr PlainFormat kPlainFormats[] = {
    {9, 15, 1},
    {16, 22, 2},
    {23, 29, 3},
    {37, 43, 4},
    {.linear = 44, .srgb = 50, .bytes = 4, .isBlueFirst = true},
    {.linear = 131, .srgb = 132, .bytes = 8, .blocks = basisu::texture_format::cBC1, .hasAlpha = false},
    {133, 134, 8, basisu::texture_format::cBC1},
    {137, 138, 16, basisu::texture_format::cBC3},
    {139, 139, 8, basisu::texture_format::cBC4},
    {141, 141, 16, basisu::texture_format::cBC5},
    {145, 146, 16, basisu::texture_format::cBC7}};

void CheckKtx2(bool isSound) {
    if (!isSound) Refuse(Code::InvalidData, "not a valid KTX2 picture: it is damaged or cut short");
}

std::vector<uint8_t> ReadLargestMip(Job& job, Bytes file, const Ktx2Start& start, size_t size) {
    const Bytes stored = file.Slice(start.mipOffset, start.mipSize);
    CheckKtx2(stored.size() == start.mipSize && start.mipInflatedSize == size);
    job.Spend(size);
    std::vector<uint8_t> mip(size);
    if (start.supercompression == kZstandard) {
        CheckKtx2(ZSTD_decompress(mip.data(), size, stored.data(), stored.size()) == size);
    } else if (start.supercompression == kZlib) {
        uLongf inflated = size;
        CheckKtx2(uncompress(mip.data(), &inflated, stored.data(), stored.size()) == Z_OK && inflated == size);
    } else {
        CheckKtx2(start.supercompression == kNone && stored.size() == size);
        std::ranges::copy(stored, mip.begin());
    }
    return mip;
}

void UnpackBlock(const PlainFormat& format, const uint8_t* block, basisu::color_rgba (&texels)[16]) {
    using enum basisu::texture_format;
    std::ranges::fill(texels, basisu::color_rgba(0, 0, 0, 255));
    switch (format.blocks) {
    case cBC1: basisu::unpack_bc1(block, texels, format.hasAlpha); break;
    case cBC3: basisu::unpack_bc3(block, texels); break;
    case cBC4:
        for (int channel = 0; channel < 3; ++channel) basisu::unpack_bc4(block, &texels[0].m_comps[channel], 4);
        break;
    case cBC5: basisu::unpack_bc5(block, texels); break;
    default: basist::bc7u::unpack_bc7(block, reinterpret_cast<basist::color_rgba*>(texels));
    }
}

void ReadBlocks(Job& job, Bytes file, const Ktx2Start& start, const PlainFormat& format, Picture& picture) {
    const size_t columns = (picture.width + 3) / 4, rows = (picture.height + 3) / 4;
    const std::vector<uint8_t> blocks = ReadLargestMip(job, file, start, columns * rows * format.bytes);
    for (size_t block = 0; block < columns * rows; ++block) {
        basisu::color_rgba texels[16];
        UnpackBlock(format, &blocks[block * format.bytes], texels);
        for (size_t index = 0; index < 16; ++index) {
            const size_t x = block % columns * 4 + index % 4, y = block / columns * 4 + index / 4;
            if (x < picture.width && y < picture.height)
                std::copy_n(texels[index].m_comps, 4, &picture.rgba[(y * picture.width + x) * 4]);
        }
    }
}

/// One channel is grey, and two are red and green.
void ReadTexels(Job& job, Bytes file, const Ktx2Start& start, const PlainFormat& format, Picture& picture) {
    const size_t count = picture.rgba.size() / 4;
    const std::vector<uint8_t> texels = ReadLargestMip(job, file, start, count * format.bytes);
    for (size_t index = 0; index < count; ++index) {
        uint8_t* pixel = &picture.rgba[index * 4];
        pixel[3] = 255;
        std::copy_n(&texels[index * format.bytes], format.bytes, pixel);
        if (format.bytes == 1) pixel[1] = pixel[2] = pixel[0];
        if (format.isBlueFirst) std::swap(pixel[0], pixel[2]);
    }
}

void Transcode(Bytes file, const Ktx2Start& start, Picture& picture) {
    StartBasis();
    basist::ktx2_transcoder transcoder;
    const bool isRead = transcoder.init(file.data(), static_cast<uint32_t>(file.size()));
    if (isRead ? transcoder.is_hdr() : start.vulkanFormat != 0)
        Refuse(Code::Unsupported, "its Vulkan format is {}; save it as ETC1S, UASTC, BC7 or 8-bit colour",
               start.vulkanFormat);
    CheckKtx2(isRead && transcoder.start_transcoding());
    CheckKtx2(transcoder.transcode_image_level(0, 0, 0, picture.rgba.data(), picture.width * picture.height,
                                               basist::transcoder_texture_format::cTFRGBA32));
}

/// The keys are text, each ended by a zero, as their values are.
bool HasRowsUpward(Bytes file, const Ktx2Start& start) {
    using namespace std::string_view_literals;
    return AsText(file.Slice(start.keysOffset, start.keysSize)).Contains("KTXorientation\0ru"sv);
}

} // namespace

Picture DecodeKtx2(Job& job, Bytes file) {
    Ktx2Start start;
    CheckKtx2(file.size() >= sizeof(start));
    std::memcpy(&start, file.data(), sizeof(start));
    if (start.depth > 1 || start.layers > 1 || start.faces != 1)
        Refuse(Code::Unsupported, "it is a cube, an array or a volume, and a texture is one flat picture");

    // A few bytes can rightly hold a plain picture of any size, so the file's own size says nothing.
    Picture picture = AllocatePicture(job, start.width, Max(start.height, 1U), UINT32_MAX);
    const auto* plain = std::ranges::find_if(kPlainFormats, [&](const PlainFormat& format) {
        return format.linear == start.vulkanFormat || format.srgb == start.vulkanFormat;
    });
    if (plain == std::end(kPlainFormats)) {
        Transcode(file, start, picture);
    } else if (plain->HasBlocks()) {
        ReadBlocks(job, file, start, *plain, picture);
    } else {
        ReadTexels(job, file, start, *plain, picture);
    }
    return Oriented(std::move(picture), HasRowsUpward(file, start) ? Orientation::Flip : Orientation::Upright);
}

} // namespace xg::importer
#else
xg::importer::Picture xg::importer::DecodeKtx2(Job&, Bytes) {
    Refuse(Code::Unsupported, "this build was made without Basis Universal, which reads KTX2");
}
#endif
