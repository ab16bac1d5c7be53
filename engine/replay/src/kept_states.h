// What is behind KeptTicks: a snapshot for each, which shares with the one before what has not changed.
#pragma once

#include <xg/reflect/snapshot.h>

#include <future>
#include <vector>

namespace xg::runtime {

class KeptStates {
public:
    /// In place of that tick and the later ones.
    Code Keep(uint64_t tick, const Snapshotter& sections);
    /// Makes it the only one.
    void Adopt(uint64_t tick, Snapshot snapshot);
    void DropBefore(uint64_t tick);

    /// Null when it is not kept. The other two take a tick that is.
    const Snapshot* Find(uint64_t tick) const;
    void BeginHash(uint64_t tick);
    uint64_t Hash(uint64_t tick);

private:
    struct State {
        uint64_t tick = 0;
        Snapshot snapshot;
        /// From another thread. It is destroyed first, which waits for that thread.
        std::shared_future<uint64_t> hash;
    };

    /// Of the first that is at or after the tick.
    size_t PlaceOf(uint64_t tick) const;
    void Drop(size_t first, size_t end);

    std::vector<State> states;    ///< by tick
    std::vector<Snapshot> unused; ///< for their memory
};

} // namespace xg::runtime
