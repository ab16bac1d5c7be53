#include "router.h"

#include <xg/base/utf8.h>

#include <algorithm>

namespace xg::ui {
namespace {

constexpr float kRepeatDelay = 0.4f, kRepeatInterval = 0.05f, kStickUnitsInSecond = 900;
/// So that one slow frame does not make a tap count as a long press.
constexpr float kLongestStep = 0.1f;

constexpr std::pair<Key, Intent> kKeys[] = {
    {Key::Left, Intent::Left},         {Key::Right, Intent::Right},     {Key::Up, Intent::Up},
    {Key::Down, Intent::Down},         {Key::Tab, Intent::Next},        {Key::PageUp, Intent::PageUp},
    {Key::PageDown, Intent::PageDown}, {Key::Home, Intent::Home},       {Key::End, Intent::End},
    {Key::Enter, Intent::Accept},      {Key::PadEnter, Intent::Accept}, {Key::Space, Intent::Accept},
    {Key::Escape, Intent::Cancel}};

constexpr std::pair<PadControl, Intent> kPadControls[] = {{PadControl::Left, Intent::Left},
                                                          {PadControl::LeftStickLeft, Intent::Left},
                                                          {PadControl::Right, Intent::Right},
                                                          {PadControl::LeftStickRight, Intent::Right},
                                                          {PadControl::Up, Intent::Up},
                                                          {PadControl::LeftStickUp, Intent::Up},
                                                          {PadControl::Down, Intent::Down},
                                                          {PadControl::LeftStickDown, Intent::Down},
                                                          {PadControl::LeftTrigger, Intent::PageUp},
                                                          {PadControl::RightTrigger, Intent::PageDown},
                                                          {PadControl::LeftShoulder, Intent::PreviousTab},
                                                          {PadControl::RightShoulder, Intent::NextTab},
                                                          {PadControl::South, Intent::Accept},
                                                          {PadControl::East, Intent::Cancel},
                                                          {PadControl::West, Intent::Pick},
                                                          {PadControl::North, Intent::Other}};

template <class T, size_t N>
Intent IntentOf(const std::pair<T, Intent> (&table)[N], T pressed) {
    const auto* found = std::ranges::find(table, pressed, &std::pair<T, Intent>::first);
    return found == std::end(table) ? Intent::None : found->second;
}

bool Repeats(const Command& command) {
    const bool moves = command.intent >= Intent::Up && command.intent <= Intent::PageDown;
    return moves || command.key == Key::Backspace || command.key == Key::Delete;
}

/// Keys and gamepads come in the order of the tables: moves first, and then what acts on the result.
Array<Event> PressesIn(const Input& input) {
    Array<Event> events;
    for (uint32_t code = uint32_t(Key::A); code < uint32_t(Key::LeftControl); ++code)
        if (input.WasPressed(Key(code)) && IntentOf(kKeys, Key(code)) == Intent::None)
            events.Push(Event::KeyDown(Key(code)));
    for (const char32_t character : input.Typed()) events.Push(Event::Text(character));
    for (const bool moves : {true, false}) {
        for (const auto& [key, intent] : kKeys)
            if ((intent < Intent::Accept) == moves && input.WasPressed(key)) events.Push(Event::KeyDown(key));
        for (uint32_t pad = 0; pad < kMaxGamepads; ++pad)
            for (const auto& [control, intent] : kPadControls)
                if ((intent < Intent::Accept) == moves && input.gamepads[pad].WasPressed(control))
                    events.Append({Event::Pad(pad, control, 0), Event::Pad(pad, control, 1)});
    }
    return events;
}

} // namespace

void Router::ChooseKeyTarget() {
    const auto find = [&](auto test) {
        const auto* found = std::ranges::find_if(all, test);
        return found == all.end() ? nullptr : *found;
    };
    keyTarget = find([](const Controller* each) { return each->HasModal(); });
    if (!keyTarget && preferred < all.size() && all[preferred]->HasFocus() && all[preferred]->IsEnabled())
        keyTarget = all[preferred];
    if (!keyTarget) keyTarget = find([](const Controller* each) { return each->HasFocus(); });
    if (!keyTarget) keyTarget = all[all.size() - 1];
    for (Controller* controller : all) controller->GiveKeys(controller == keyTarget);
}

bool Router::Point(bool hasMoved) {
    bool isCovered = ignoresMouse;
    for (Controller* controller : all) isCovered |= controller->Point(devices.mousePosition, hasMoved, isCovered);
    return isCovered && !ignoresMouse;
}

bool Router::PressMouse() {
    if (ignoresMouse) return false;
    Point(false);
    bool isUsed = false;
    for (size_t place = 0; place < all.size(); ++place) {
        if (!all[place]->Press(IsHeld(Key::LeftShift, Key::RightShift))) continue;
        isUsed = true;
        preferred = place;
    }
    ChooseKeyTarget();
    return isUsed;
}

bool Router::Act(const Command& command) { return keyTarget->Act(command); }

bool Router::HandleKey(Key key) {
    if (key == Key::MouseLeft) return PressMouse();
    if (key > Key::MouseLeft) return Point(false) && keyTarget->IsEnabled();
    // Control with Alt is how Windows reports AltGr, which types characters.
    Command command{.intent = IntentOf(kKeys, key),
                    .key = key,
                    .shift = IsHeld(Key::LeftShift, Key::RightShift),
                    .control = IsHeld(Key::LeftControl, Key::RightControl) && !IsHeld(Key::LeftAlt, Key::RightAlt)};
    if (key == Key::Tab && command.shift) command.intent = Intent::Previous;
    if (key == Key::Tab && command.control) command.intent = command.shift ? Intent::PreviousTab : Intent::NextTab;
    if (command.control) {
        command.letter = letterOf ? letterOf(key) : 0;
        const bool isLatin = command.letter != 0 && command.letter < 0x80;
        if (!isLatin && key >= Key::A && key <= Key::Z) command.letter = 'a' + (uint32_t(key) - uint32_t(Key::A));
    }
    const bool wasEditing = keyTarget->IsEditing(), isUsed = Act(command);
    if (key == Key::Space) isSpaceACommand = isUsed && !wasEditing;
    if (!isUsed) return false;
    repeating = Repeats(command) ? std::optional(Event::KeyDown(key)) : std::nullopt;
    repeated = command;
    untilRepeat = kRepeatDelay;
    return true;
}

bool Router::HandlePad(const Event& event, bool wasDown) {
    if (event.control >= PadControl::RightStickLeft && event.control <= PadControl::RightStickDown)
        return keyTarget->ScrollFocus({});
    uint32_t& used = usedControls[event.pad];
    const uint32_t bit = 1U << uint32_t(event.control);
    const bool isDown = Pad(event.pad).IsDown(event.control);
    if (!isDown || !wasDown) used &= ~bit; // no event says that it came up, if the pad was unplugged
    if (const Command command{IntentOf(kPadControls, event.control)}; isDown && !wasDown && Act(command)) {
        used |= bit;
        repeating = Repeats(command) ? std::optional(event) : std::nullopt;
        repeated = command;
        untilRepeat = kRepeatDelay;
    }
    return (used & bit) != 0;
}

void Router::Follow(Event event) {
    xg_input_advance(&devices, {&event, 1});
    if (event.pad >= kMaxGamepads) {
        event.pad = static_cast<uint8_t>(event.pad - kMaxGamepads);
    } else if (event.kind != EventKind::FocusLost) {
        return;
    }
    xg_input_advance(&morePads, {&event, 1});
}

InputReach Router::Handle(const Event& event) {
    const bool isControl =
        event.kind == EventKind::PadMoved && event.pad < kPads && uint32_t(event.control) < kPadControlCount;
    const bool wasDown = isControl && Pad(event.pad).IsDown(event.control);
    const bool wasHeld = event.kind == EventKind::KeyDown && devices.IsDown(event.key);
    Follow(event);

    bool isUsed = false;
    switch (event.kind) {
    case EventKind::KeyDown:
        // A bot may say again that it holds a key. That must not become a press now.
        if (wasHeld) return usedKeys.Has(event.key) ? InputReach::Nobody : InputReach::Everyone;
        isUsed = HandleKey(event.key);
        break;
    case EventKind::PadMoved: isUsed = isControl && HandlePad(event, wasDown); break;
    case EventKind::Wheel:
        Point(false);
        for (Controller* controller : all) isUsed |= controller->Wheel(event.delta);
        break;
    case EventKind::Text: {
        String text;
        if (event.character <= 0x10FFFF) AppendUtf8(text, event.character);
        isUsed = (text == " " && isSpaceACommand && devices.IsDown(Key::Space)) || keyTarget->Type(text);
        break;
    }
    case EventKind::KeyUp:
        if (event.key == Key::MouseLeft)
            for (Controller* controller : all) controller->Release();
        return InputReach::Everyone;
    case EventKind::MouseMove: Point(event.delta != Vec2{}); return InputReach::Everyone;
    default: return InputReach::Everyone;
    }
    // A shared modal that is not enabled waits for a key, which its module must then be given.
    const bool isBlocked = std::ranges::any_of(all, [&](const Controller* each) {
        return each->BlocksInput() && (each->IsEnabled() || each != all[all.size() - 1]);
    });
    if (event.kind == EventKind::KeyDown) usedKeys.Set(event.key, isUsed || isBlocked);
    return isUsed ? InputReach::Nobody : isBlocked ? InputReach::LocalOnly : InputReach::Everyone;
}

void Router::Repeat(float seconds) {
    Vec2 stick;
    for (uint32_t index = 0; index < kPads; ++index) {
        const Gamepad& pad = Pad(index);
        stick += Vec2{pad.Value(PadControl::RightStickRight) - pad.Value(PadControl::RightStickLeft),
                      pad.Value(PadControl::RightStickDown) - pad.Value(PadControl::RightStickUp)};
    }
    if (stick != Vec2{}) keyTarget->ScrollFocus(stick * (Length(stick) * kStickUnitsInSecond * seconds));

    if (!repeating) return;
    const bool isHeld = repeating->kind == EventKind::KeyDown ? devices.IsDown(repeating->key)
                                                              : Pad(repeating->pad).IsDown(repeating->control);
    untilRepeat -= seconds;
    if (!isHeld) {
        repeating.reset();
    } else if (untilRepeat <= 0) {
        untilRepeat = kRepeatInterval;
        Act(repeated);
    }
}

void Router::Route(Span<Controller* const> controllers, const InputBatch& batch) {
    all = controllers;
    for (size_t place = all.size(); place-- > 0;) {
        const bool hadFocus = all[place]->HasFocus();
        all[place]->Begin(devices.IsDown(Key::MouseLeft));
        if (!hadFocus && all[place]->HasFocus()) preferred = place;
    }
    ChooseKeyTarget();
    for (size_t index = 0; index < batch.events.size(); ++index) {
        const InputReach reach =
            batch.reach[index] == InputReach::Nobody ? InputReach::Nobody : Handle(batch.events[index]);
        batch.reach[index] = std::max(batch.reach[index], reach);
    }
    const float seconds = Clamp(batch.seconds, 0.0f, kLongestStep);
    Repeat(seconds);
    Point(false); // since things may have moved under the pointer
    for (Controller* controller : all) controller->End(seconds, devices.IsDown(Key::MouseLeft));
}

void Router::Route(Controller& controller, const Input& input) {
    Array<Event> events{Event::MouseMove(input.mousePosition, input.mouseDelta)};
    const bool isDown = input.IsDown(Key::MouseLeft);
    if (input.WasPressed(Key::MouseLeft)) events.Push(Event::KeyDown(Key::MouseLeft));
    if (input.WasReleased(Key::MouseLeft) && !isDown) events.Push(Event::KeyUp(Key::MouseLeft));
    if (input.wheel != Vec2{}) events.Push(Event::Wheel(input.wheel));
    events.Append(PressesIn(input));

    // As they were before those events. The modifiers are as they are now, since the order of presses is lost.
    devices = input;
    if (input.WasReleased(Key::MouseLeft)) devices.down.Set(Key::MouseLeft, true);
    for (const Event& event : events)
        if (event.kind == EventKind::KeyDown) devices.down.Set(event.key, false);
    Array<InputReach> reach;
    reach.Resize(events.size());
    Controller* const only[] = {&controller};
    Route(only, {.events = events, .reach = reach});
}

} // namespace xg::ui
