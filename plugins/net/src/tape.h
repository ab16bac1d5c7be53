// What a server takes from outside, kept in the Engine's recording. Each entry is taken back in the tick and in the
// order in which it was put. Packets are not kept, so a recording has no token, and a replay can start at any snapshot.
#pragma once

#include "bytes.h"

#include <xg/base/array.h>
#include <xg/net/network.h>

namespace xg::net {

class Tape {
public:
    explicit Tape(EngineId recorded);

    bool IsRecording() const { return records && !IsPlaying(); }
    bool IsPlaying() const;
    /// Whether the recording goes on through the session that is starting. Otherwise a session ends it.
    void RecordSession(bool isRecorded) const;

    /// The bytes are not empty. Outside a tick it does nothing.
    void Put(StringView name, Bytes bytes) const;
    /// Empty unless the tick's next entry has that name.
    Array<uint8_t> Take(StringView name) const;

    /// Does the work and records how it went. In a replay it gives that outcome instead, or success if there is none.
    Result<> Outcome(StringView name, FunctionRef<Result<>()> work) const;
    /// The same for work that fills in a reflected value.
    Result<> Value(StringView name, const TypeDesc& type, void* value, FunctionRef<void()> work) const;

private:
    EngineId engine;
    bool records = false, mayPlay = false;
};

} // namespace xg::net
