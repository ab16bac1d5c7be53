#include "baking/small_picture.h"

#include "device/content_key.h"

#include <assets/internal/texture_forms.h>
#include <xg/math/color.h>

#include <bit>

namespace xg::render::baking {
namespace {

constexpr uint32_t kLargestPictureSide = 128;

/// The mean of a BC7 block's end points, which is near the mean of its texels.
Vec4 MeanOfBc7(const uint8_t* block) {
    struct Mode {
        uint32_t ends, skippedBits, colorBits, alphaBits;
    };
    constexpr Mode kModes[] = {{6, 4, 4, 0}, {4, 6, 6, 0}, {6, 6, 5, 0}, {4, 6, 7, 0},
                               {2, 3, 5, 6}, {2, 2, 7, 8}, {2, 0, 7, 7}, {4, 6, 5, 5}};
    if (block[0] == 0) return {};
    const auto number = static_cast<uint32_t>(std::countr_zero(block[0]));
    const Mode& mode = kModes[number];
    uint32_t at = number + 1;
    const auto take = [&](uint32_t bits) {
        uint32_t value = 0;
        for (uint32_t bit = 0; bit < bits; ++bit, ++at) value |= (block[at / 8] >> at % 8 & 1U) << bit;
        return value;
    };
    const uint32_t skipped = take(mode.skippedBits);
    float mean[4] = {0, 0, 0, mode.alphaBits == 0 ? 1.0f : 0.0f};
    for (uint32_t channel = 0; channel < 4; ++channel) {
        const uint32_t bits = channel < 3 ? mode.colorBits : mode.alphaBits;
        for (uint32_t end = 0; end < mode.ends && bits > 0; ++end)
            mean[channel] += float(take(bits)) / float(((1U << bits) - 1) * mode.ends);
    }
    const uint32_t swappedWithAlpha = number == 4 || number == 5 ? skipped & 3 : 0;
    if (swappedWithAlpha > 0) std::swap(mean[swappedWithAlpha - 1], mean[3]);
    return {mean[0], mean[1], mean[2], mean[3]};
}

uint32_t WrapTexel(float coordinate, TextureWrap wrap, uint32_t size) {
    float share = coordinate;
    if (wrap == TextureWrap::Repeat) share -= Floor(coordinate);
    if (wrap == TextureWrap::Mirror) share = 1 - Abs(coordinate - 2 * Floor(coordinate / 2) - 1);
    return share > 0 ? Min(static_cast<uint32_t>(Min(share, 1.0f) * float(size)), size - 1) : 0;
}

} // namespace

SmallPicture::SmallPicture(const Texture& texture) : isRough(texture.pixels.empty()) {
    using internal::TextureForm;
    const TextureForm form = isRough ? internal::FormAtHand(texture, TextureForm::Bc7) : TextureForm::Saved;
    const Bytes stored = form == TextureForm::Bc5 ? Bytes() : internal::StoredBytes(texture, form);
    if (stored.empty() || isRough != IsCompressed(form)) {
        texels = {{1, 1, 1, 1}};
        return;
    }
    const uint32_t side = isRough ? 4 : 1, bytesOfEach = isRough ? 16 : 4;
    uint32_t mip = 0;
    while (mip + 1 < texture.mipCount &&
           Max(texture.MipWidth(mip), texture.MipHeight(mip)) > kLargestPictureSide * side)
        ++mip;
    const size_t columns = (texture.MipWidth(mip) + side - 1) / side, rows = (texture.MipHeight(mip) + side - 1) / side;
    const uint8_t* first = stored.data() + internal::MipOffset(texture, form, mip);
    width = static_cast<uint32_t>(Min<size_t>(columns, kLargestPictureSide));
    height = static_cast<uint32_t>(Min<size_t>(rows, kLargestPictureSide));
    for (size_t y = 0; y < height; ++y) {
        for (size_t x = 0; x < width; ++x) {
            const uint8_t* at = first + (y * rows / height * columns + x * columns / width) * bytesOfEach;
            Vec4 texel = isRough ? MeanOfBc7(at) : Vec4{float(at[0]), float(at[1]), float(at[2]), float(at[3])} / 255;
            if (texture.format == PixelFormat::Rgba8Srgb)
                texel = {SrgbToLinear(texel.x), SrgbToLinear(texel.y), SrgbToLinear(texel.z), texel.w};
            texels.push_back(texel);
        }
    }
    key = gpu::ContentKey(AsBytes(texels));
}

Vec4 SmallPicture::At(Vec2 uv, const TextureSampler& sampler) const {
    return texels[size_t{WrapTexel(uv.y, sampler.wrapV, height)} * width + WrapTexel(uv.x, sampler.wrapU, width)];
}

} // namespace xg::render::baking
