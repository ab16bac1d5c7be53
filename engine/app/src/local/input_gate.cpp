#include "input_gate.h"

#include <algorithm>

namespace xg::runtime {
namespace {

void Deliver(const Event& event, bool isAllowed, auto& to) {
    if (isAllowed) {
        to.Push(event);
    } else if (event.kind == EventKind::PadMoved) {
        to.Push(Event::Pad(event.pad, event.control, 0)); // or a stick would stay where it was last seen
    }
}

} // namespace

Code InputGate::Filter(Span<const Event> events, float seconds) {
    reach.Clear();
    reach.Resize(events.size());
    const InputBatch batch{.seconds = seconds, .events = events, .reach = reach};
    for (const auto& filter : filters) XG_TRY(filter(&batch));
    for (const auto& listen : listeners) XG_TRY(listen(&batch));
    for (size_t index = 0; index < events.size(); ++index) {
        Deliver(events[index], reach[index] == InputReach::Everyone, passed);
        if (forLocal) Deliver(events[index], reach[index] != InputReach::Nobody, *forLocal);
    }
    return Code::Ok;
}

Code InputGate::FilterWindowEvents(float seconds) {
    const Code code = Filter(fromWindow, seconds);
    fromWindow.Clear();
    return code;
}

Code InputGate::Advance(InputQueue& queue, Input& input, float seconds) {
    Input unfiltered = input;
    const size_t count = xg_input_advance(&unfiltered, queue.Waiting());
    // The queue comes first: after a load it presses the keys that were held, which the window may since have released.
    later.Clear();
    std::swap(passed, later);
    XG_TRY(Filter(queue.Waiting().Slice(0, count), seconds));
    passed.Append(later);
    unfiltered = input;
    queue.Advance(unfiltered);

    const size_t taken = xg_input_advance(&input, passed);
    std::copy(passed.begin() + taken, passed.end(), passed.begin());
    passed.Resize(passed.size() - taken);
    return Code::Ok;
}

} // namespace xg::runtime
