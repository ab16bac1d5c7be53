// A hash for each file that a project's simulation follows from. They are of the sources, so a game has the same ones
// from its folder, in an export for Linux and in one for Windows.
#pragma once

#include <xg/runtime/plugin_catalog.h>

namespace xg {

/// In an export's pack, beside the project's folder.
inline constexpr StringView kPackedSourceHashes = "sources.txt";
/// The first line, which has the format's version. Each of the others is a hash, a space and a file's name.
inline constexpr StringView kSourceHashesHeading = "xge sources 1\n";

} // namespace xg

/// Reads the project's files, but for those that `leaveOut` names. It may be empty.
XG_API xg::Code xg_catalog_hash_sources(xg::PluginCatalogId catalog, xg::FunctionRef<bool(xg::StringView)> leaveOut,
                                        xg::String* text);
