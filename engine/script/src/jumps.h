#pragma once

#include <xg/runtime/script_type.h>

#include <set>

namespace xg::runtime {

class Scripts;

/// The modules that a load or a rewind makes again, with their subtrees, though the snapshot shares them with the tree.
std::set<ScriptId> ModulesToRestart(const Scripts& scripts);

} // namespace xg::runtime
