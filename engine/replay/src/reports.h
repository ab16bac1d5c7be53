// The reports folder, which crashes and F8 write to.
#pragma once

#include <xg/base/string.h>

namespace xg::runtime {

inline constexpr StringView kCrashReport = "crash", kRecentPlayReport = "recent", kDifferenceReport = "desync";

/// For a new report of one of those kinds, with no extension.
String NewReportPath(StringView dataFolder, StringView kind);
/// Removes the oldest reports of each kind. The latest always stays, as does a file that has been given another name.
void TrimReports(StringView dataFolder);

} // namespace xg::runtime
