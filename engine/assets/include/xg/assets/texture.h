// Assets are plain views. A loaded one points into memory that its Handle keeps alive.
#pragma once

#include <xg/base/span.h>
#include <xg/math/vector.h>

namespace xg {

enum class PixelFormat : uint32_t {
    Rgba8Srgb, ///< colour, with straight alpha
    Rgba8,     ///< linear data, such as normals
};

inline constexpr uint32_t kMaxTextureSize = 16384;

/// A texture's mips in compressed blocks of 4 by 4 texels, a quarter of their size. Any of these may be empty.
struct TextureBlocks {
    Bytes values;  ///< BC7
    Bytes blended; ///< BC7, with the clear texels coloured as their neighbours are. Empty if no texel is clear
    Bytes normals; ///< red and green, as BC5
    Reserved<32> reserved{};
};

struct Texture {
    uint32_t width = 0, height = 0;
    PixelFormat format = PixelFormat::Rgba8Srgb;
    uint32_t mipCount = 1;
    /// Largest mip first, rows from the top with no padding. An export leaves them out of a picture that only materials
    /// use; see docs/assets.md.
    Bytes pixels;
    const TextureBlocks* blocks = nullptr; ///< what materials draw with, where there are any
    Reserved<8> reserved{};

    constexpr uint32_t MipWidth(uint32_t mip) const { return Max(width >> mip, 1u); }
    constexpr uint32_t MipHeight(uint32_t mip) const { return Max(height >> mip, 1u); }
    constexpr size_t MipSize(uint32_t mip) const { return size_t{MipWidth(mip)} * MipHeight(mip) * 4; }
    constexpr size_t MipOffset(uint32_t mip) const { return mip == 0 ? 0 : MipOffset(mip - 1) + MipSize(mip - 1); }
    constexpr Bytes Mip(uint32_t mip) const { return pixels.Slice(MipOffset(mip), MipSize(mip)); }
};

enum class TextureWrap : uint8_t { Repeat, Clamp, Mirror };
XG_ENUM(apart) enum class TextureFilter : uint8_t { Linear, Nearest };

struct TextureSampler {
    TextureWrap wrapU = TextureWrap::Repeat, wrapV = TextureWrap::Repeat;
    TextureFilter magnify = TextureFilter::Linear, minify = TextureFilter::Linear, betweenMips = TextureFilter::Linear;
    bool useMips = true;

    friend constexpr bool operator==(TextureSampler, TextureSampler) = default;
};

/// The light from all around, as an equirectangular picture. The top row is +Y, and the middle column is -Z.
struct Environment {
    uint32_t width = 0, height = 0;
    Span<const Vec3> radiance; ///< linear and finite
};

} // namespace xg
