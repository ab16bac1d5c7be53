// Which files in an export's folder are the engine's own, so that exporting again touches no others.
#pragma once

#include <xg/base/result.h>

#include <set>
#include <string>

namespace xg::tool {

inline constexpr StringView kManifest = ".xge-export";

/// Lists every file below the folder, with a hash of its contents.
Result<> WriteManifest(StringView folder);

/// The files that an export wrote into the folder, and that nobody has changed since.
Result<std::set<std::string>> UnchangedExportFiles(StringView folder);

} // namespace xg::tool
