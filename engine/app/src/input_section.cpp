#include "input_section.h"

#include <cstring>

namespace xg::runtime {
namespace {

struct SavedEvent {
    uint8_t kind = 0, key = 0;
    uint32_t character = 0;
    Vec2 position, delta;
    uint8_t pad = 0, control = 0;
    float value = 0;
};

const TypeDesc* XgDescribe(detail::TypeTag<SavedEvent>) {
    static const StructDesc<SavedEvent> desc({
        Field<uint8_t>("kind", offsetof(SavedEvent, kind)),
        Field<uint8_t>("key", offsetof(SavedEvent, key)),
        Field<uint32_t>("character", offsetof(SavedEvent, character)),
        Field<Vec2>("position", offsetof(SavedEvent, position)),
        Field<Vec2>("delta", offsetof(SavedEvent, delta)),
        Field<uint8_t>("pad", offsetof(SavedEvent, pad)),
        Field<uint8_t>("control", offsetof(SavedEvent, control)),
        Field<float>("value", offsetof(SavedEvent, value)),
    });
    return &desc;
}

} // namespace

Result<> InputSection::Capture(const SnapshotWriter& writer) const {
    if (writer.hashOnly) return {};
    Array<SavedEvent> events;
    for (const Event& event : queue->Waiting())
        events.Push({uint8_t(event.kind), uint8_t(event.key), event.character, event.position, event.delta, event.pad,
                     uint8_t(event.control), event.value});
    if (const std::optional<ScriptId> module = *bot) {
        const auto id = static_cast<uint64_t>(*module);
        XG_TRY(writer.Write({"bot", DescOf<uint64_t>(), &id, 1, {}, RecordRole::Unhashed}));
    }
    XG_TRY(writer.Write({"input", DescOf<uint8_t>(), input, sizeof(Input), {}, RecordRole::Unhashed}));
    return writer.Write({"events", DescOf<SavedEvent>(), events.data(), events.size(), {}, RecordRole::Unhashed});
}

Result<> InputSection::Prepare(const SnapshotReader& reader) {
    Array<uint8_t> bytes;
    Array<SavedEvent> events;
    XG_TRY(reader.ReadAll("input", bytes));
    XG_TRY(reader.ReadAll("events", events));
    savedBot.reset();
    if (uint64_t id = 0; reader.Has("bot")) {
        XG_TRY(reader.Read("bot", id));
        savedBot = ScriptId{id};
    }
    // Another engine version's layout is dropped: the keys then start released.
    savedInput = {};
    if (bytes.size() == sizeof(Input)) std::memcpy(&savedInput, bytes.data(), sizeof(Input));
    if (savedInput.typedCount > Input::kMaxTyped) return Fail(Code::InvalidData, "the saved input is damaged");
    savedQueue = {};
    for (const SavedEvent& event : events)
        savedQueue.Push({EventKind{event.kind}, Key{event.key}, event.character, event.position, event.delta, event.pad,
                         PadControl{event.control}, event.value});
    return {};
}

void InputSection::Commit(const SnapshotReader&) {
    *input = savedInput;
    *bot = savedBot;
    *queue = std::move(savedQueue);
}

Input AfterAllEvents(Input input, InputQueue queue) {
    while (queue.Pending() > 0) queue.Advance(input);
    return input;
}

InputQueue EventsToReach(const Input& from, const Input& to) {
    InputQueue queue;
    for (uint32_t code = 1; code <= UINT8_MAX; ++code)
        if (from.IsDown(Key(code)) != to.IsDown(Key(code))) queue.Hold(Key(code), to.IsDown(Key(code)));
    if (from.mousePosition != to.mousePosition) queue.Push(Event::MouseMove(to.mousePosition, {}));
    for (uint8_t pad = 0; pad < kMaxGamepads; ++pad) {
        const Gamepad &was = from.gamepads[pad], &is = to.gamepads[pad];
        if (was.connected != is.connected)
            queue.Push({.kind = is.connected ? EventKind::PadConnected : EventKind::PadDisconnected, .pad = pad});
        for (uint8_t control = 0; control < kPadControlCount; ++control)
            if (was.values[control] != is.values[control] || was.down != is.down)
                queue.Push(Event::Pad(pad, PadControl{control}, is.values[control]));
    }
    return queue;
}

} // namespace xg::runtime
