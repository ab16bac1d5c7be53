#pragma once

#include <xg/base/span.h>

namespace xg::gpu {

/// A hash that is the same in every run.
uint64_t ContentKey(Bytes contents);

} // namespace xg::gpu
