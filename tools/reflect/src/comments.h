// Finds the /// comments that describe declarations.
#pragma once

#include "source.h"

namespace xg::generator {

/// The `///` lines just above the line that starts at `start`, as one line. Empty when other code comes before `start`.
std::string CommentAbove(const Source& source, Offset start);

/// The `///<` comment that follows `end` on its line, with any that continue it.
std::string CommentAfter(const Source& source, Offset end);

} // namespace xg::generator
