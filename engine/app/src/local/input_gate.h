#pragma once

#include <xg/platform/input.h>
#include <xg/runtime/plugin_local.h>

#include <vector>

namespace xg::runtime {

/// Shows each event to the plugins' filters once, and sends on what they leave: to the ticks, and to local modules.
class InputGate {
public:
    void TakeWindowEvent(const Event& event) { fromWindow.Push(event); }
    /// Once a frame.
    Code FilterWindowEvents(float seconds);
    /// Makes a live tick's Input. `queue` has the events of bots and tools, and gives as many as one tick can hold.
    Code Advance(InputQueue& queue, Input& input, float seconds);

    std::vector<Function<Code(const InputBatch*)>> filters, listeners;
    /// Null while no local module would read it.
    InputQueue* forLocal = nullptr;

private:
    Code Filter(Span<const Event> events, float seconds);

    Array<Event> fromWindow;
    Array<Event> passed; ///< they wait for a tick
    Array<Event> later;  ///< kept for its memory
    Array<InputReach> reach;
};

} // namespace xg::runtime
