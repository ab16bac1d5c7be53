// For source files whose names do not tell what they hold, such as another program's JSON. See docs/assets.md.
#pragma once

#include <xg/assets/library.h>

namespace xg {

/// Any thread may call it. It should be quick, and leave finding mistakes to the import.
using Recognizer = bool (*)(Bytes contents);

/// Before a folder's path given to ImportJob::read, it asks for the names of the files below that folder: sorted, and
/// each followed by a line break. The source is imported again when the answer changes.
inline constexpr StringView kListFolderPrefix = "list:";

} // namespace xg

XG_API xg::Code xg_assets_add_recognizer(xg::AssetLibraryId library, xg::StringView format, xg::StringView ending,
                                         xg::Recognizer recognize);
XG_API xg::AssetKind xg_assets_kind_of_source(xg::AssetLibraryId library, xg::StringView file);

namespace xg {

/// Gives the kind or importer named `format` each file with this ending that no extension claims, if `recognize` says
/// so. An export has such a file both cooked and as it is. A plugin passes PluginCatalog::AssetKinds.
inline Result<> AddRecognizer(AssetLibraryRef library, StringView format, StringView ending, Recognizer recognize) {
    return Check(xg_assets_add_recognizer(library.Id(), format, ending, recognize));
}

/// As KindOfFile, but it reads the file if a recognizer may know it.
inline AssetKind KindOfSource(AssetLibraryRef library, StringView file) {
    return xg_assets_kind_of_source(library.Id(), file);
}

} // namespace xg
