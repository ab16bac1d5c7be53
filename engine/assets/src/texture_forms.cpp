#include <assets/internal/texture_forms.h>

#include <algorithm>

namespace xg::internal {
namespace {

/// Programs that store colour times alpha leave no colour worth keeping at or below this.
constexpr uint8_t kMostClearAlpha = 2;

/// One mip, to be changed in place.
struct MipTexels {
    uint8_t* rgba;
    uint32_t width, height;

    uint8_t* At(uint32_t x, uint32_t y) const { return rgba + (size_t{y} * width + x) * 4; }
};

/// Gives a texel the mean colour of the visible ones around it, if there are any. A picture may repeat, so those across
/// its edges count too, though for little.
bool TakeNeighboursColor(const MipTexels& mip, uint32_t x, uint32_t y) {
    constexpr uint32_t kInsideWeight = 1024;
    const uint32_t columns[] = {(x > 0 ? x : mip.width) - 1, x, x + 1 < mip.width ? x + 1 : 0};
    const uint32_t rows[] = {(y > 0 ? y : mip.height) - 1, y, y + 1 < mip.height ? y + 1 : 0};
    uint32_t sums[3] = {}, total = 0;
    for (uint32_t row = 0; row < 3; ++row) {
        for (uint32_t column = 0; column < 3; ++column) {
            const uint8_t* texel = mip.At(columns[column], rows[row]);
            if (texel[3] <= kMostClearAlpha) continue;
            const bool isInside = columns[column] + 1 == x + column && rows[row] + 1 == y + row;
            const uint32_t weight = texel[3] * (isInside ? kInsideWeight : 1);
            for (int channel = 0; channel < 3; ++channel) sums[channel] += texel[channel] * weight;
            total += weight;
        }
    }
    if (total == 0) return false;
    for (int channel = 0; channel < 3; ++channel)
        mip.At(x, y)[channel] = static_cast<uint8_t>((sums[channel] + total / 2) / total);
    return true;
}

/// Far from anything visible, a texel takes the colour of the smaller mip, with which filtering mixes it.
void SpreadInMip(const MipTexels& mip, const MipTexels* smaller) {
    for (uint32_t y = 0; y < mip.height; ++y) {
        for (uint32_t x = 0; x < mip.width; ++x) {
            uint8_t* texel = mip.At(x, y);
            if (texel[3] > kMostClearAlpha || TakeNeighboursColor(mip, x, y) || !smaller) continue;
            std::copy_n(smaller->At(Min(x / 2, smaller->width - 1), Min(y / 2, smaller->height - 1)), 3, texel);
        }
    }
}

} // namespace

TextureForm FormWanted(const Material& material, TextureBinding Material::* map) {
    const bool isBlended = map == &Material::baseColorMap && material.alphaMode != AlphaMode::Opaque;
    if ((material.*map).sampler.magnify == TextureFilter::Nearest) // pixel art, or a table
        return isBlended ? TextureForm::Spread : TextureForm::Saved;
    // A material's own shader may read all three channels.
    if (map == &Material::normalMap && !material.shader) return TextureForm::Bc5;
    return isBlended ? TextureForm::Bc7Spread : TextureForm::Bc7;
}

TextureForm FormWanted(const ExtraMap& map) {
    if (map.binding.sampler.magnify == TextureFilter::Nearest) return TextureForm::Saved;
    return map.kind == ExtraMap::Kind::ClearCoatNormal ? TextureForm::Bc5 : TextureForm::Bc7;
}

TextureForm ExactForm(TextureForm form) {
    return form == TextureForm::Spread || form == TextureForm::Bc7Spread ? TextureForm::Spread : TextureForm::Saved;
}

TextureForm FormAtHand(const Texture& texture, TextureForm wanted) {
    using enum TextureForm;
    const auto has = [&](TextureForm form) { return !StoredBytes(texture, form).empty(); };
    if (has(wanted)) return wanted;
    if (IsCompressed(wanted) && has(Bc7)) return Bc7;
    if (has(Saved)) return ExactForm(wanted);
    if (has(Bc7Spread) && (wanted == Spread || !has(Bc7))) return Bc7Spread;
    return has(Bc7) ? Bc7 : Bc5;
}

Bytes StoredBytes(const Texture& texture, TextureForm form) {
    if (!IsCompressed(form)) return texture.pixels;
    if (!texture.blocks) return {};
    if (form == TextureForm::Bc5) return texture.blocks->normals;
    return form == TextureForm::Bc7 ? texture.blocks->values : texture.blocks->blended;
}

size_t MipOffset(const Texture& texture, TextureForm form, uint32_t mip) {
    if (!IsCompressed(form)) return texture.MipOffset(mip);
    size_t blocks = 0;
    for (uint32_t larger = 0; larger < mip; ++larger)
        blocks += size_t{(texture.MipWidth(larger) + 3) / 4} * ((texture.MipHeight(larger) + 3) / 4);
    return blocks * 16;
}

bool HasClearTexels(const Texture& texture) {
    if (texture.format != PixelFormat::Rgba8Srgb) return false; // the fourth channel of data is no alpha
    const Bytes largest = texture.Mip(0);
    const uint8_t* texels = largest.data();
    uint8_t least = 255;
    for (size_t alpha = 3; alpha < largest.size(); alpha += 4) least = Min(least, texels[alpha]);
    return least <= kMostClearAlpha;
}

std::vector<uint8_t> SpreadColors(const Texture& texture) {
    std::vector<uint8_t> pixels(texture.pixels.begin(), texture.pixels.end());
    MipTexels smaller{};
    for (uint32_t index = texture.mipCount; index-- > 0;) {
        const MipTexels mip{&pixels[texture.MipOffset(index)], texture.MipWidth(index), texture.MipHeight(index)};
        SpreadInMip(mip, smaller.rgba ? &smaller : nullptr);
        smaller = mip;
    }
    return pixels;
}

} // namespace xg::internal
