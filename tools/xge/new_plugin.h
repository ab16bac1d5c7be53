#pragma once

#include <xg/base/result.h>

namespace xg::tool {

/// Fills an empty folder with a plugin that is named after it, and returns that name.
Result<String> MakePlugin(StringView folder);

} // namespace xg::tool
