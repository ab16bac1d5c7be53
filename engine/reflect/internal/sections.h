#pragma once

#include <xg/reflect/snapshot.h>

namespace xg::internal {

/// The name of the first section that passes, or nothing.
String FindSection(SnapshotterId snapshotter, FunctionRef<bool(const SnapshotSection&)> passes);

/// Adds a section that snapshots and hashes leave out while `isEmpty(self)`. When a snapshot lacks it, it is restored
/// from a reader with no records.
Code AddOptionalSection(SnapshotterId snapshotter, const SnapshotSection& section, bool (*isEmpty)(const void* self));

} // namespace xg::internal
