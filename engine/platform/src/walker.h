#pragma once

#include <xg/platform/walk.h>

#include <string>

namespace xg::platform {

/// WalkFolder, with errors that give only the cause.
Result<> Walk(const std::string& folder, FunctionRef<bool(StringView path, EntryKind kind)> visit);

} // namespace xg::platform
