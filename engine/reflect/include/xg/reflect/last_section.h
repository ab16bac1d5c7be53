// A snapshot section for state that refers to that of all the others, such as a language's own objects.
#pragma once

#include <xg/reflect/snapshot.h>

/// As xg_snapshotter_add, but the section comes after every ordinary one, even those that are added later. Snapshots
/// and hashes leave it out while it writes no record. When a snapshot lacks it, its reader has no records.
XG_API xg::Code xg_snapshotter_add_last(xg::SnapshotterId snapshotter, const xg::SnapshotSection* section);
