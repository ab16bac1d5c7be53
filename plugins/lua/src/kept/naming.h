// The walks that give things their origins.
#pragma once

#include "kept.h"

namespace xg::lua {

/// What the scripts returned is in the table at that index.
void NameLoadedThings(Kept& kept, lua_State* L, int results);
/// The file's table is on top of the stack.
void NameFileTables(Kept& kept, lua_State* L, Origins& file);
/// What is younger than `start`, and can be reached from `self` or from the others: names, with references in Lua's
/// registry. It also makes the owner's copies.
void NameWhatInitMade(Kept& kept, lua_State* L, Owner& owner, uint64_t start,
                      Span<const std::pair<String, int>> others);

} // namespace xg::lua
