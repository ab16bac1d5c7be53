// The forms in which a picture goes to a device, and which of them each use of it takes.
#pragma once

#include <xg/assets/material.h>

#include <vector>

namespace xg::internal {

/// Filtering mixes the colour of a clear texel into its visible neighbours, and paint programs save black or white
/// there. So what is blended draws a "spread" form, whose clear texels have the colours nearby.
enum class TextureForm : uint8_t { Saved, Spread, Bc7, Bc7Spread, Bc5 };
inline constexpr size_t kTextureFormCount = 5;

constexpr bool IsCompressed(TextureForm form) { return form >= TextureForm::Bc7; }

/// The form that suits one of a material's maps, whether or not the picture has it.
TextureForm FormWanted(const Material& material, TextureBinding Material::* map);
TextureForm FormWanted(const ExtraMap& map);
/// The nearest form that the texture has, or can be given.
TextureForm FormAtHand(const Texture& texture, TextureForm wanted);
/// The exact form for the same use.
TextureForm ExactForm(TextureForm form);

/// What is stored for that form: the pixels as saved, for either exact one.
Bytes StoredBytes(const Texture& texture, TextureForm form);
/// Where a mip starts in those bytes. One past the last mip gives their size.
size_t MipOffset(const Texture& texture, TextureForm form, uint32_t mip);

bool HasClearTexels(const Texture& texture);
/// Every mip, in the form Spread.
std::vector<uint8_t> SpreadColors(const Texture& texture);

} // namespace xg::internal
