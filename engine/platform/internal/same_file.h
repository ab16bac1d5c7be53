#pragma once

#include <xg/base/string.h>

namespace xg::internal {

/// Whether two paths name one file, through links or another spelling. Neither has to exist.
bool IsSameFile(StringView first, StringView second);

} // namespace xg::internal
