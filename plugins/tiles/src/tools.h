// Maps in `xge view` and in the editor.
#pragma once

#include "asset.h"

namespace xg::tiles {

/// The settings must outlast the catalog.
Result<> DeclareMapsToEditor(Declarations& declare, const TilesConfig& config);
void AddMapViewer(PluginSetup& setup, const TilesConfig& config);

} // namespace xg::tiles
