#include "test.h"

#include <xg/gameplay/actions.h>
#include <xg/math/random.h>
#include <xg/reflect/json.h>

using namespace xg;

namespace {

constexpr const char* kMap = R"({
  "actions": [
    { "action": "jump", "controls": ["Space", "MouseLeft", "GamepadSouth"] },
    { "action": "left", "controls": ["A", "GamepadLeftStickLeft"] },
    { "action": "right", "controls": ["D", "GamepadLeftStickRight"] },
    { "action": "right", "controls": ["Pad6", "GamepadRight"], "player": 1 },
    { "action": "turnLeft", "controls": ["MouseMoveLeft"] },
    { "action": "turnRight", "controls": ["MouseMoveRight"] }
  ],
  "axes": [
    { "axis": "walk", "negative": "left", "positive": "right" },
    { "axis": "turn", "negative": "turnLeft", "positive": "turnRight" }
  ],
  "deadZone": 0.2
})";

struct Couch {
    void Tick(Span<const Event> events = {}) {
        queue.Push(events);
        queue.Advance(input);
    }

    Input input;
    InputQueue queue;
    Actions actions = UNWRAP(Actions::Create(UNWRAP(FromJson<InputMap>(kMap)), input));
};

} // namespace

TEST_CASE_FIXTURE(Couch, "axes come from keys, sticks and the mouse, for each player") {
    Tick({Event::KeyDown(Key::A), Event::KeyDown(Key::Pad6), Event::Pad(2, PadControl::LeftStickRight, 0.6f),
          Event::Pad(3, PadControl::LeftStickLeft, 0.1f), Event::MouseMove({}, {-7, 3})});
    CHECK(actions.Axis("walk") == -1);
    CHECK(actions.Axis("walk", 1) == 1);
    CHECK(actions.Axis("walk", 2) == doctest::Approx(0.5));
    CHECK(actions.Axis("walk", 3) == 0);
    CHECK(actions.Axis("turn") == -7);
    CHECK(Length(actions.Stick("walk", "walk")) == doctest::Approx(1));
}

TEST_CASE_FIXTURE(Couch, "an action with two controls down has one press and one release") {
    Tick({Event::KeyDown(Key::Space)});
    CHECK(actions.WasPressed("jump"));
    Tick({Event::Pad(0, PadControl::South, 1)});
    CHECK_FALSE(actions.WasPressed("jump"));
    Tick({Event::KeyUp(Key::Space)});
    CHECK((actions.IsDown("jump") && !actions.WasReleased("jump")));
    Tick({Event::Of(EventKind::FocusLost)});
    CHECK((!actions.IsDown("jump") && actions.WasReleased("jump")));
}

TEST_CASE_FIXTURE(Couch, "each tap of a key or button is seen once, however frames and ticks fall") {
    Random random{1};
    int taps = 0, presses = 0, releases = 0;
    for (int frame = 0; frame < 2000 || queue.Pending() > 0; ++frame) {
        for (uint32_t count = frame < 2000 ? random.Below(3) : 0; count > 0; --count, taps += 2) {
            queue.Tap(Key::Space);
            queue.Push({Event::Pad(2, PadControl::South, 1), Event::Pad(2, PadControl::South, 0)});
        }
        for (uint32_t ticks = random.Below(4); ticks > 0; --ticks) {
            Tick();
            presses += actions.WasPressed("jump") + actions.WasPressed("jump", 2);
            releases += actions.WasReleased("jump") + actions.WasReleased("jump", 2);
        }
    }
    CHECK(presses == taps);
    CHECK(releases == taps);
}

TEST_CASE_FIXTURE(Couch, "rebinding replaces one kind of device, and carries over as overrides") {
    Tick({Event::KeyDown(Key::RightShift)});
    REQUIRE_OK(actions.Rebind("jump", actions.PressedControl()));
    Couch later;
    REQUIRE_OK(later.actions.SetOverrides(actions.Overrides()));
    CHECK(UNWRAP(ToJson(later.actions.Controls("jump"), {.compact = true})) ==
          UNWRAP(ToJson(Array<String>{"RightShift", "GamepadSouth"}, {.compact = true})));
    later.actions.Hold(later.queue, "jump");
    later.Tick();
    CHECK((later.input.IsDown(Key::RightShift) && later.actions.WasPressed("jump")));
    REQUIRE_OK(later.actions.SetOverrides({}));
    CHECK_FALSE(later.actions.IsDown("jump"));
}

TEST_CASE_FIXTURE(Couch, "mistakes are named") {
    CHECK_ERROR(Actions::Create({.actions = {{"fire", {"Spcae"}}}}, input), Code::NotFound,
                "'fire': there is no control named 'Spcae'");
    CHECK_ERROR(Actions::Create({.axes = {{"x", "a", "b"}}}, input), Code::NotFound,
                "the axis 'x': there is no action named 'a'");
    CHECK_ERROR(actions.Rebind("fly", "F"), Code::NotFound, "'fly'");
    const test::LogCapture log;
    CHECK_FALSE((actions.IsDown("jmup") || actions.WasPressed("jmup")));
    CHECK(log.lines.size() == 1);
}
