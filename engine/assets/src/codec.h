// One asset to bytes and back.
#pragma once

#include "kind_registry.h"

#include <memory>
#include <string_view>
#include <vector>

namespace xg::assets {

struct Reference {
    AssetKind kind;
    AssetId id;

    friend auto operator<=>(const Reference&, const Reference&) = default;
};

struct DecodedAsset {
    void* value = nullptr;                      ///< a Mesh, a Texture or whatever its kind says
    std::vector<std::shared_ptr<void>> storage; ///< what the value points into, apart from the encoded bytes
    std::vector<Reference> references;          ///< the other assets that it names
};

/// Fills in what a maker may leave out (mips, bounds, a mesh's only primitive), and refuses what is not valid.
Result<std::vector<uint8_t>> EncodeEngines(AssetKind kind, const void* asset);
/// That for one of the engine's kinds, and otherwise the kind's own Encode.
Result<std::vector<uint8_t>> Encode(const KindEntry& kind, const void* asset);

/// Bulk data stays in `bytes`, which must be aligned to 16. Names inside are taken as relative to `file`.
Result<DecodedAsset> Decode(const KindEntry& kind, Bytes bytes, std::string_view file);

} // namespace xg::assets
