// Reading and restoring only some of a snapshot.
#pragma once

#include <xg/reflect/snapshot.h>

namespace xg::internal {

/// It is good for as long as the snapshot is.
Result<SnapshotReader> ReaderOf(const Snapshot& snapshot, StringView section, const RestoreOptions& options = {});

/// The snapshot's sections that the snapshotter lacks.
Array<String> UnknownSections(const Snapshotter& snapshotter, const Snapshot& snapshot);

/// Restores the sections that come between two others. An empty name for the second stands for the end.
Code RestoreBetween(Snapshotter& snapshotter, StringView first, StringView last, const Snapshot& snapshot,
                    const RestoreOptions& options);

} // namespace xg::internal
