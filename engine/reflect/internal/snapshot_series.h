// Snapshots that are taken one after another, and share what has not changed.
#pragma once

#include <xg/reflect/snapshot.h>

#include <memory>
#include <vector>

namespace xg::internal {

/// As Snapshotter::Capture. `previous` is an earlier capture, or null, and may be `into` itself.
Code CaptureAfter(const Snapshotter& sections, Snapshot& into, const Snapshot* previous);
/// Whether this is such a capture. The engine makes them between ticks, when its derived data is up to date.
bool IsInSeries(const SnapshotWriter& writer);

/// The memory that a snapshot takes, less what it shares with the previous one, which may be null.
size_t BytesBeyond(const Snapshot& snapshot, const Snapshot* previous);
/// Frees what reading the snapshot has cached. No other thread may be restoring or comparing it.
void DropReadingCaches(const Snapshot& snapshot);

/// For snapshots that are far apart and long kept. Touching memory for the first time costs several times what filling
/// it does, so it reuses that of the dropped ones, and gets the rest ready a little at a time.
class SnapshotSeries {
public:
    SnapshotSeries();
    ~SnapshotSeries();

    /// Any thread may read the snapshot, and drop it. What its sections retain is kept only until the next capture.
    Result<std::shared_ptr<const Snapshot>> Capture(const Snapshotter& sections);
    /// The same, in the memory of the latest snapshot if nobody else holds that.
    Result<std::shared_ptr<const Snapshot>> CaptureOverLatest(const Snapshotter& sections);

    /// Of the latest snapshot, as if it shared nothing. GetReady holds about as much again.
    size_t WholeBytes() const { return wholeBytes; }
    /// Takes back the memory of dropped snapshots, and touches a part of what the next will need.
    void GetReady();
    /// Frees all but the latest snapshot.
    void DropSpareMemory();
    /// Frees everything that others do not hold.
    void Forget();

private:
    struct Memory;

    std::shared_ptr<Memory> memory;
    std::shared_ptr<const Snapshot> latest;
    std::vector<Function<void()>> retained;
    size_t wholeBytes = 0;
};

} // namespace xg::internal
