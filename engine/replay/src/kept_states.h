// What is behind KeptTicks.
#pragma once

#include <xg/reflect/snapshot.h>

#include <map>

namespace xg::runtime {

using KeptStates = std::map<uint64_t, Snapshot>;

} // namespace xg::runtime
