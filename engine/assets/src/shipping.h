// Writes assets, and all that they name, into a folder that loads with no sources and no importer.
#pragma once

#include "loader.h"

namespace xg::assets {

/// See AssetLibraryRef::Ship.
Result<> Ship(const Loader& loader, Span<const StringView> files, StringView folder,
              FunctionRef<bool(StringView picture)> isNamed, FunctionRef<void(StringView file)> started);

} // namespace xg::assets
