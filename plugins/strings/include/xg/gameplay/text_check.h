// For a plugin that shows texts: what `xge check` has to say of one that a scene holds.
#pragma once

#include <xg/assets/font.h>
#include <xg/assets/library.h>
#include <xg/runtime/plugin_catalog.h>

/// For a scene check. It names a text that looks like a key and is in none of the project's translations, and
/// characters that neither the font nor the fallbacks have. A literal text is never a key.
XG_API xg::Code xg_strings_check_text(xg::PluginCatalogId catalog, xg::StringView text, xg::AssetId font,
                                      bool isLiteral, xg::FunctionRef<void(xg::StringView)> warn);
