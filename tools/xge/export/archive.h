// The one file that a maker uploads: a ZIP of an export, beside its folder.
#pragma once

#include <xg/base/result.h>

namespace xg::tool {

String ArchivePathFor(StringView folder);

/// Fails if writing the archive would replace a file that no export wrote.
Result<> CheckArchivePlace(StringView folder);

/// Holds these files of the folder, inside a folder of the same name. Warns of the others that are there.
Result<> WriteArchive(StringView folder, Span<const String> files);

} // namespace xg::tool
