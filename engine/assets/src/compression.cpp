#include "compression.h"

#include "codec.h"

namespace xg::assets {
namespace {

using internal::TextureForm;

enum class Effort : uint8_t { Quick, Careful };

/// Smaller pictures save little, and are often pixel art or palettes. Direct3D takes only whole blocks.
bool IsWorthCompressing(const Texture& texture) {
    constexpr uint64_t kFewestTexels = uint64_t{256} * 256;
    return uint64_t{texture.width} * texture.height >= kFewestTexels && texture.width % 4 == 0 &&
           texture.height % 4 == 0;
}

/// Whether nearly every texel is a unit vector that points out of the surface, so that its blue can be worked out.
bool HoldsNormals(const Texture& texture) {
    if (texture.format != PixelFormat::Rgba8) return false;
    constexpr size_t kStep = size_t{4} * 61;
    const Bytes texels = texture.Mip(0);
    size_t tried = 0, misses = 0;
    for (size_t at = 0; at < texels.size(); at += kStep, ++tried) {
        const Vec3 vector =
            Vec3{float(texels[at]), float(texels[at + 1]), float(texels[at + 2])} / 127.5f - Vec3{1, 1, 1};
        misses += vector.z < -0.02f || Abs(Length(vector) - 1) > 0.1f;
    }
    return misses * 20 < tried;
}

std::vector<uint8_t> Compress(Texture texture, TextureForm form, const Importer& importer, Effort effort) {
    std::vector<uint8_t> spread;
    if (form == TextureForm::Bc7Spread) {
        spread = internal::SpreadColors(texture);
        texture.pixels = spread;
    }
    std::vector<uint8_t> blocks(internal::MipOffset(texture, form, texture.mipCount));
    for (uint32_t mip = 0; mip < texture.mipCount; ++mip) {
        const size_t start = internal::MipOffset(texture, form, mip), end = internal::MipOffset(texture, form, mip + 1);
        importer.compress(texture.Mip(mip), texture.MipWidth(mip), form == TextureForm::Bc5, effort == Effort::Careful,
                          {&blocks[start], end - start});
    }
    return blocks;
}

/// A picture with no clear texel needs no spread form, and BC5 suits only normals.
TextureForm FormThatServes(const Texture& texture, TextureForm wanted) {
    if (wanted == TextureForm::Bc7Spread && !internal::HasClearTexels(texture)) return TextureForm::Bc7;
    if (wanted == TextureForm::Bc5 && !HoldsNormals(texture)) return TextureForm::Bc7;
    return wanted;
}

Result<std::vector<uint8_t>> EncodeForms(Texture texture, const TextureForms& wanted, const Importer& importer,
                                         Effort effort) {
    if (texture.pixels.empty() || !importer.compress || !IsWorthCompressing(texture))
        return EncodeEngines(kAssetKind<Texture>, &texture);

    std::vector<uint8_t> made[internal::kTextureFormCount];
    const auto blocksOf = [&](TextureForm form) -> std::vector<uint8_t>& { return made[static_cast<size_t>(form)]; };
    bool keepsPixels = false;
    for (const TextureForm use : wanted) {
        const TextureForm form = FormThatServes(texture, use);
        keepsPixels |= !IsCompressed(form);
        if (IsCompressed(form) && blocksOf(form).empty()) blocksOf(form) = Compress(texture, form, importer, effort);
    }
    const TextureBlocks blocks{blocksOf(TextureForm::Bc7), blocksOf(TextureForm::Bc7Spread),
                               blocksOf(TextureForm::Bc5)};
    texture.blocks = &blocks;
    if (!keepsPixels) texture.pixels = {};
    return EncodeEngines(kAssetKind<Texture>, &texture);
}

} // namespace

Result<std::vector<uint8_t>> WithForms(const KindEntry& textureKind, Bytes encoded, const TextureForms& wanted,
                                       const Importer& importer) {
    XG_TRY_ASSIGN(const DecodedAsset decoded, Decode(textureKind, encoded, ""));
    return EncodeForms(*static_cast<const Texture*>(decoded.value), wanted, importer, Effort::Careful);
}

Result<std::vector<uint8_t>> WithLikelyForms(const KindEntry& textureKind, Bytes encoded, const Importer& importer) {
    using enum TextureForm;
    XG_TRY_ASSIGN(const DecodedAsset decoded, Decode(textureKind, encoded, ""));
    const Texture& texture = *static_cast<const Texture*>(decoded.value);
    const bool isData = texture.format == PixelFormat::Rgba8;
    return EncodeForms(texture, isData ? TextureForms{Saved, Bc5} : TextureForms{Saved, Bc7, Bc7Spread}, importer,
                       Effort::Quick);
}

} // namespace xg::assets
