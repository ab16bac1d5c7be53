#include "snapshot_data.h"

#include <reflect/internal/records.h>

namespace xg::internal {

HeldRecord::HeldRecord(const SnapshotReader& from, size_t index, StringView newName) : name(newName) {
    const SnapshotData& source = *Snapshots::Find(from.snapshot);
    SnapshotData& own = *Snapshots::Find(store.Id());
    own.BeginSection({}, 0);
    own.AppendCopy(source, source.RecordsOf(source.sections[from.section])[index]);
    own.records[0].name = own.Keep(AsBytes(name));
}

Code HeldRecord::WriteTo(const SnapshotWriter& writer) const {
    const SnapshotData& own = *Snapshots::Find(store.Id());
    return Snapshots::With(writer.snapshot, [&](SnapshotData& to) { to.AppendCopy(own, own.records[0]); });
}

} // namespace xg::internal
