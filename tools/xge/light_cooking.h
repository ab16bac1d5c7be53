#pragma once

#include <xg/runtime/plugin_catalog.h>

namespace xg::tool {

/// Bakes each of the scenes that has an IndirectLight, by itself, into a folder of cooked assets. Returns how many.
Result<size_t> CookSceneLighting(StringView project, const PluginCatalog& catalog, Span<const String> scenes,
                                 StringView assetsOut);

} // namespace xg::tool
