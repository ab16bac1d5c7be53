#pragma once

#include <xg/reflect/snapshot.h>

namespace xg::internal {

/// The name of the first section that passes, or nothing.
String FindSection(SnapshotterId snapshotter, FunctionRef<bool(const SnapshotSection&)> passes);

/// The snapshot's sections that the snapshotter lacks.
Array<String> UnknownSections(const Snapshotter& snapshotter, const Snapshot& snapshot);
/// Fails if one of the others is of a later version than the snapshotter's. A restore checks that too.
Code CheckVersions(const Snapshotter& snapshotter, const Snapshot& snapshot);
/// Restores the sections that come between two others, whose versions must have been checked. An empty name for the
/// second stands for the end.
Code RestoreBetween(Snapshotter& snapshotter, StringView first, StringView last, const Snapshot& snapshot,
                    const RestoreOptions& options);

} // namespace xg::internal
