// The largest mip of a KTX2 file's first picture.
#include "basis.h"
#include "formats.h"

#ifdef XGE_HAS_BASIS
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

enum class Blocks : uint8_t { None, Bc1, Bc1WithAlpha, Bc3, Bc4, Bc5, Bc7 };

/// A format that Basis Universal leaves to others. Vulkan numbers the sRGB twin of each apart.
struct PlainFormat {
    uint32_t linear, srgb;
    uint32_t bytes; ///< of a texel, or of a block
    Blocks blocks = Blocks::None;
    bool isBlueFirst = false;
};

constexpr PlainFormat kPlainFormats[] = {{9, 15, 1},
                                         {16, 22, 2},
                                         {23, 29, 3},
                                         {37, 43, 4},
                                         {44, 50, 4, Blocks::None, true},
                                         {131, 132, 8, Blocks::Bc1},
                                         {133, 134, 8, Blocks::Bc1WithAlpha},
                                         {137, 138, 16, Blocks::Bc3},
                                         {139, 139, 8, Blocks::Bc4},
                                         {141, 141, 16, Blocks::Bc5},
                                         {145, 146, 16, Blocks::Bc7}};

using BlockTexels = basist::color_rgba[16];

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

/// Two colours of 5, 6 and 5 bits, and two bits a texel that choose among them and those between.
void UnpackColors(const uint8_t* block, Blocks kind, BlockTexels& texels) {
    uint16_t ends[2];
    uint32_t choices = 0;
    std::memcpy(ends, block, sizeof(ends));
    std::memcpy(&choices, block + sizeof(ends), sizeof(choices));
    const bool hasThirds = ends[0] > ends[1] || kind == Blocks::Bc3;
    constexpr uint32_t kShifts[] = {11, 5, 0}, kMasks[] = {31, 63, 31};
    for (int channel = 0; channel < 3; ++channel) {
        const uint32_t mask = kMasks[channel];
        const auto widen = [&](uint32_t end) { return ((end >> kShifts[channel] & mask) * 255 + mask / 2) / mask; };
        const uint32_t a = widen(ends[0]), b = widen(ends[1]);
        const uint32_t values[] = {a, b, hasThirds ? (2 * a + b) / 3 : (a + b) / 2, hasThirds ? (a + 2 * b) / 3 : 0};
        for (int index = 0; index < 16; ++index)
            texels[index].m_comps[channel] = static_cast<uint8_t>(values[choices >> 2 * index & 3]);
    }
    for (int index = 0; index < 16; ++index)
        if (kind == Blocks::Bc1WithAlpha && !hasThirds && (choices >> 2 * index & 3) == 3) texels[index].a = 0;
}

/// Two values, and three bits a texel.
void UnpackChannel(const uint8_t* block, int channel, BlockTexels& texels) {
    const uint32_t a = block[0], b = block[1], steps = a > b ? 7 : 5;
    uint32_t values[8] = {a, b, 0, 0, 0, 0, 0, 255};
    for (uint32_t step = 1; step < steps; ++step) values[step + 1] = (a * (steps - step) + b * step) / steps;
    uint64_t choices = 0;
    std::memcpy(&choices, block + 2, 6);
    for (int index = 0; index < 16; ++index)
        texels[index].m_comps[channel] = static_cast<uint8_t>(values[choices >> 3 * index & 7]);
}

void UnpackBlock(Blocks kind, const uint8_t* block, BlockTexels& texels) {
    for (basist::color_rgba& texel : texels) texel.set(0, 0, 0, 255);
    switch (kind) {
    case Blocks::Bc3:
        UnpackChannel(block, 3, texels);
        UnpackColors(block + 8, kind, texels);
        break;
    case Blocks::Bc4:
        for (int channel = 0; channel < 3; ++channel) UnpackChannel(block, channel, texels);
        break;
    case Blocks::Bc5:
        UnpackChannel(block, 0, texels);
        UnpackChannel(block + 8, 1, texels);
        break;
    case Blocks::Bc7: basist::bc7u::unpack_bc7(block, texels); break;
    default: UnpackColors(block, kind, texels);
    }
}

void ReadBlocks(Job& job, Bytes file, const Ktx2Start& start, const PlainFormat& format, Picture& picture) {
    const size_t columns = (picture.width + 3) / 4, rows = (picture.height + 3) / 4;
    const std::vector<uint8_t> blocks = ReadLargestMip(job, file, start, columns * rows * format.bytes);
    for (size_t block = 0; block < columns * rows; ++block) {
        BlockTexels texels;
        UnpackBlock(format.blocks, &blocks[block * format.bytes], texels);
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
    } else if (plain->blocks != Blocks::None) {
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
