#pragma once

#include <xg/platform/input.h>
#include <xg/reflect/snapshot_section.h>
#include <xg/runtime/route.h>

#include <optional>

namespace xg::runtime {

/// The keys that are down and the events that wait, so that a bot carries on from a saved game exactly. Input is what
/// state follows from rather than state, so hashes leave it out.
struct InputSection {
    Input* input;
    InputQueue* queue;
    std::optional<ScriptId>* bot; ///< left empty by a snapshot that does not name it
    Input savedInput;
    InputQueue savedQueue;
    std::optional<ScriptId> savedBot;

    Result<> Capture(const SnapshotWriter& writer) const;
    Result<> Prepare(const SnapshotReader& reader);
    void Commit(const SnapshotReader& reader);
};

/// What will be held once the queue is empty.
Input AfterAllEvents(Input input, InputQueue queue);
/// The presses, releases and moves that turn one state of the keys, mouse and gamepads into another.
InputQueue EventsToReach(const Input& from, const Input& to);

} // namespace xg::runtime
