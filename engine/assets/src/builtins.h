#pragma once

#include "kind_registry.h"

#include <string_view>
#include <vector>

namespace xg::assets {

/// The encoded form of "builtin:NAME", given NAME.
Result<std::vector<uint8_t>> EncodeBuiltin(const KindEntry& kind, std::string_view name);

/// What stands in for an asset of one of the engine's kinds that is still loading or is broken.
const void* PlaceholderFor(AssetKind kind);

} // namespace xg::assets
