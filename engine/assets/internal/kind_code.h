#pragma once

#include <xg/assets/library.h>

namespace xg::internal {

/// Keeps a module loaded for as long as the library, any that takes its kinds, or any of their assets exists. A handle
/// or a snapshot may outlive the Engine, and an asset is destroyed by its plugin's code.
Code KeepKindCodeLoaded(AssetLibraryId library, StringView module);

} // namespace xg::internal
