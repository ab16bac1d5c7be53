#pragma once

#include <xg/reflect/snapshot.h>

namespace xg::internal {

/// A record that is set aside from a snapshot, to be written into later ones as it is. It needs no type.
class HeldRecord {
public:
    /// The record is one of values, not of rows or a column. It gets that name.
    HeldRecord(const SnapshotReader& from, size_t index, StringView newName);

    StringView Name() const { return name; }
    Code WriteTo(const SnapshotWriter& writer) const;
    /// Of a section that has only this record.
    SnapshotReader Reader() const { return {.snapshot = store.Id(), .recordCount = 1}; }

private:
    String name;
    Snapshot store;
};

} // namespace xg::internal
