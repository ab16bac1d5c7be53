// A snapshot section that costs a game nothing until it holds something.
#pragma once

#include <xg/reflect/snapshot.h>

/// As xg_snapshotter_add, but snapshots and hashes leave the section out while `isEmpty(section->self)`. When a
/// snapshot lacks it, it is restored from a reader with no records.
XG_API xg::Code xg_snapshotter_add_optional(xg::SnapshotterId snapshotter, const xg::SnapshotSection* section,
                                            bool (*isEmpty)(const void* self));
