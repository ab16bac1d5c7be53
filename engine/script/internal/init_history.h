#pragma once

#include <xg/runtime/script_type.h>

#include <map>

namespace xg::runtime {

/// How many children there are of each name and type, by a hash of the two.
using ChildCounts = std::map<uint64_t, ptrdiff_t>;
/// For each module whose Init has succeeded in some version of the code, the children that it added then.
using InitHistory = std::map<ScriptId, ChildCounts>;

} // namespace xg::runtime
