// What the lead sends through the relay to another machine: a state, or the hashes of its sources.
#pragma once

#include "wire/protocol.h"

#include <xg/runtime/engine.h>

namespace xg::rollback {

inline constexpr size_t kMaxCargoBytes = size_t{256} << 20;

struct Unpacked {
    uint64_t tick = 0;
    Array<uint8_t> bytes;
};

Result<Buffer> PackCargo(uint64_t tick, Bytes bytes);
Result<Unpacked> UnpackCargo(Bytes packed);

/// As xg_catalog_hash_sources writes them, with a line for the engine. An export has them in its pack.
Result<String> ReadSourceHashes(const Engine& engine);
/// Names the first few files that differ.
String DescribeSourceDifferences(StringView here, StringView inRoom);
/// The first few values that differ, a line each.
String DescribeStateDifferences(Bytes here, Bytes ofLead);

} // namespace xg::rollback
