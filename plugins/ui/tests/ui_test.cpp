#include "test.h"

#include <xg/gameplay/ui.h>
#include <xg/scene/components.h>

using namespace xg;

namespace {

/// A centred column of two buttons and a slider.
struct Menu {
    Menu() { Tick({Event{.kind = EventKind::Resized, .position = {640, 360}}}); }

    Entity Item(int order, auto kind) {
        return entities.Create(UiElement{.size = {200, 40}, .order = order}, Parent{column}, kind);
    }
    const UiState& Tick(Span<const Event> events) {
        queue.Push(events);
        queue.Advance(input);
        REQUIRE_OK(UpdateUi(world, input));
        return world.Get<UiState>();
    }
    const UiState& Tap(Key key) { return Tick({Event::KeyDown(key), Event::KeyUp(key)}); }
    const UiState& Tap(PadControl control) { return Tick({Event::Pad(1, control, 1), Event::Pad(1, control, 0)}); }
    Vec4 Rect(Entity entity, Vec2 screen = {1280, 720}) {
        return BitCast<Vec4>(UNWRAP(FindUiRect(world, screen, entity)));
    }

    ecs::World world;
    ecs::Entities entities{world.Id()};
    Entity column = entities.Create(UiElement{.stack = Stack::Column, .gap = 10, .padding = 20});
    Entity quit = Item(2, UiButton{}), volume = Item(1, UiSlider{}), play = Item(0, UiButton{});
    Input input;
    InputQueue queue;
};

} // namespace

TEST_CASE_FIXTURE(Menu, "stacks fit their children, anchors hold their corners, and all scales with the window") {
    CHECK(Rect(column) == Vec4{520, 270, 240, 180});
    CHECK(Rect(quit) == Vec4{540, 390, 200, 40});
    CHECK(Rect(quit, {640, 360}) == Vec4{270, 195, 100, 20});
    const Entity corner =
        entities.Create(UiElement{.anchor = {1, 1}, .offset = {-10, -10}, .size = {0, 30}, .stretch = {0.5f, 0}});
    CHECK(Rect(corner, {1000, 720}) == Vec4{490, 680, 500, 30});

    entities.Get<UiElement>(volume)->visible = false;
    CHECK(Rect(quit) == Vec4{540, 365, 200, 40});
    entities.Get<UiElement>(column)->visible = false;
    CHECK_ERROR(FindUiRect(world, {}, quit), Code::NotFound, "not a UI element that shows");
    CHECK_FALSE(Tap(Key::Enter).activated);
    entities.Get<UiElement>(column)->visible = true;
    entities.Add(column, Parent{play});
    CHECK_FALSE(FindUiRect(world, {}, quit));
}

TEST_CASE_FIXTURE(Menu, "keyboard and gamepad move the focus, slide and activate") {
    CHECK(Tap(Key::Enter).activated == play);
    CHECK_FALSE(Tick({}).activated);
    CHECK(Tap(Key::Down).focus == volume);
    CHECK(Tap(PadControl::LeftStickRight).changed == volume);
    CHECK(entities.Get<UiSlider>(volume)->value == doctest::Approx(0.6));
    CHECK(Tap(PadControl::Down).focus == quit);
    CHECK(Tap(PadControl::South).activated == quit);
    CHECK(Tap(Key::Tab).focus == play);
    CHECK(Tap(Key::Up).focus == quit);
    world.Get<UiState>().enabled = false;
    CHECK_FALSE(Tap(Key::Enter).activated);
}

TEST_CASE_FIXTURE(Menu, "the mouse hovers, clicks and drags") {
    const Event down = Event::KeyDown(Key::MouseLeft), up = Event::KeyUp(Key::MouseLeft);
    const auto to = [](float x, float y) { return Event::MouseMove({x, y}, {1, 1}); };
    CHECK(Tick({to(300, 200)}).focus == quit);
    CHECK(Tick({down, up}).activated == quit);
    Tick({down});
    CHECK_FALSE(Tick({to(300, 150), up}).activated);
    CHECK(Tick({to(295, 180), down}).changed == volume);
    CHECK(entities.Get<UiSlider>(volume)->value == 0.25f);
    Tick({to(600, 10)});
    CHECK(entities.Get<UiSlider>(volume)->value == 1);
}

TEST_CASE("a string falls back to the first language, then to its key") {
    const StringTable table{.languages = {"en", "fr"}, .strings = {{"play", {"Play", "Jouer"}}, {"quit", {"Quit"}}}};
    CHECK(table.Translate("play", "fr") == "Jouer");
    CHECK(table.Translate("quit", "fr") == "Quit");
    CHECK(table.Translate("play", "de") == "Play");
    CHECK(table.Translate("42", "fr") == "42");
}
