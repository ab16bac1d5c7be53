// The ECS links without the profiler, so a later layer sets this hook to time its systems.
#pragma once

#include <xg/base/function.h>
#include <xg/base/result.h>

#include <atomic>

namespace xg::ecs::internal {

/// When set, each system's Update is run through it.
inline std::atomic<Code (*)(StringView system, FunctionRef<Code()> update)> runInZone = nullptr;

} // namespace xg::ecs::internal
