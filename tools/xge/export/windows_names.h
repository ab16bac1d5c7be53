// Which names Windows knows, and which it can hold.
#pragma once

#include <xg/base/result.h>

#include <string>

namespace xg::tool {

/// Windows takes two names for the same if this makes them equal. It knows the usual Latin, Greek and Cyrillic letters.
std::string FoldCase(StringView name);

/// Whether every edition of Windows 10 has this DLL. Microsoft's C++ run-time DLLs are not among them.
bool IsPartOfWindows(StringView library);

/// Fails for a path that Windows cannot hold, and for two that differ only in case.
Result<> CheckWindowsPaths(Span<const String> paths);

/// A pack holds any name that Windows would not read as another path.
Result<> CheckPackedPath(StringView path);

} // namespace xg::tool
