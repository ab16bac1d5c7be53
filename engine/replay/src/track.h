// A stretch of play, the same in the rewind buffer and from a file: snapshots, and what entered the ticks between them.
#pragma once

#include "records.h"

#include <xg/reflect/snapshot.h>

#include <deque>
#include <memory>

namespace xg::runtime {

/// Bytes that others may share, in memory or in a mapped file.
struct Blob {
    std::shared_ptr<const void> owner;
    Bytes stored;
    bool isCompressed = false;
    size_t plainSize = 0;

    static Blob Of(Array<uint8_t> bytes) {
        const auto shared = std::make_shared<const Array<uint8_t>>(std::move(bytes));
        return {shared, *shared, false, shared->size()};
    }
};

struct Keyframe : KeyframeInfo {
    Blob snapshot;
    /// Takes the place of `snapshot` and `hash` in a running game, which leaves making those to whoever writes a file.
    std::shared_ptr<const Snapshot> captured;

    size_t BytesBeyond(const Keyframe* previous) const;
    bool IsCut() const { return !cause.empty(); }
};

struct Segment {
    Keyframe start;
    TickLog log;
    size_t snapshotBytes = 0; ///< less what it shares with the segment before

    uint64_t End() const { return start.tick + log.size(); }
};

/// Each segment starts where the one before ends.
class Track {
public:
    bool empty() const { return segments.empty(); }
    uint64_t First() const { return segments.front().start.tick; }
    uint64_t Last() const { return segments.back().End(); }

    /// The last that starts at or before a tick of this track.
    const Segment& At(uint64_t tick) const;
    /// Null when no keyframe comes at or after the tick.
    const Keyframe* NextKeyframe(uint64_t tick) const;
    /// Zero when none was taken.
    uint64_t HashAt(uint64_t tick) const;

    /// At the end. It replaces a keyframe that is there already.
    void Add(Keyframe keyframe);
    void DropAfter(uint64_t tick);
    void DropBefore(uint64_t tick);
    /// Spaces the snapshots out, which keeps every tick within reach, and only then drops the oldest ticks.
    void Shrink(size_t bytes);

    std::deque<Segment> segments;

private:
    void CountBytes(size_t index);
    void Erase(size_t index);
};

} // namespace xg::runtime
