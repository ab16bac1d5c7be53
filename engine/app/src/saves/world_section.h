// The section that a save has in place of the world's. No capture has it, so no rewind pays for it.
#pragma once

#include <xg/reflect/snapshot.h>

namespace xg::runtime {

class Game;

inline constexpr StringView kWorldSection = "world";

/// Add it just after the world's. It is where a WorldLoad takes its turn in any restore.
Code AddChangesSection(Game& game);

/// `changes` are what EncodeWorld gave.
Result<Array<uint8_t>> EncodeWithChanges(const Snapshot& snapshot, Bytes changes);
/// Empty for a whole snapshot.
Result<Array<uint8_t>> ChangesIn(const Snapshot& snapshot);

} // namespace xg::runtime
