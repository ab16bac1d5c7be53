// What the renderer adds to a trace, beside the zones of threads.
#pragma once

#include <xg/base/string.h>

namespace xg::internal {

/// Zero unless a trace is being recorded. Each has a number of its own.
uint32_t CurrentTrace();
/// Adds a zone to the track called "GPU". Only its length is measured: it starts now, or where the one before ends.
void TraceGpuZone(StringView name, double milliseconds);
/// Adds a point to a graph. The name must last.
void TraceCount(const char* name, uint64_t value);

} // namespace xg::internal
