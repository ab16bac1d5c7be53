#pragma once

#include <xg/base/span.h>

namespace xg::internal {

/// Takes part of a mapped file out of the process's memory. It stays readable, and comes back when it is read.
/// Any other bytes are left as they are.
void ReleaseMappedPages(Bytes part);

} // namespace xg::internal
