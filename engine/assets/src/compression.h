// Chooses the compressed forms of a texture, and has the import module encode them.
#pragma once

#include "kind_registry.h"

#include <assets/internal/texture_forms.h>
#include <xg/assets/importer.h>

#include <set>

namespace xg::assets {

using TextureForms = std::set<internal::TextureForm>;

/// The encoded texture with just the forms that serve those uses, compressed carefully. Where compressing would not
/// pay, or could not be done, the exact pixels serve.
Result<std::vector<uint8_t>> WithForms(const KindEntry& textureKind, Bytes encoded, const TextureForms& wanted,
                                       const Importer& importer);

/// The same for every use that the picture is likely to have, quickly.
Result<std::vector<uint8_t>> WithLikelyForms(const KindEntry& textureKind, Bytes encoded, const Importer& importer);

} // namespace xg::assets
