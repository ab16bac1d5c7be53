#pragma once

#include "saved_state.h"

#include <xg/runtime/codecs.h>
#include <xg/runtime/script_type.h>

namespace xg::runtime {

class Scripts;

/// A ScriptEngine whose ticks are recorded. Once this is made, messages and work from other threads no longer enter a
/// tick by themselves: they wait until the recorder admits them.
class RecordedScripts {
public:
    explicit RecordedScripts(ScriptEngineId engine);

    /// `ofBytes` says what made the message's `encoded`, if it has no JSON.
    using Note = FunctionRef<void(SavedMessage& message, Encoding ofBytes)>;
    /// Queues the waiting messages for this tick, and shows each to `note` if there is one.
    void AdmitMessages(Note note);
    /// Shows each waiting message to `note`, and drops it.
    void TakeMessages(Note note);
    /// Runs the waiting work. Returns whether that, or the failure of an Async module, may have changed the game.
    Result<bool> AdmitWork();
    /// Drops the waiting messages and work.
    void DropArrivals();
    /// Queues a message that AdmitMessages once showed.
    Result<> QueueRecorded(const SavedMessage& message, Encoding ofBytes);

    /// Async modules get no turns and lose their mail, until each pause has had its resume.
    void PauseAsync();
    void ResumeAsync();

    /// Whether the calling thread runs one of the engine's modules or jobs off the Main domain.
    bool MustWait() const;

private:
    Scripts& scripts;
};

} // namespace xg::runtime
