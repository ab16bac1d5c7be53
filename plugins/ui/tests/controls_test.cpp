#include "screen.h"

#include <xg/runtime/game_window.h>

using namespace xg;
using enum PadControl;

namespace {

struct Form : Screen {
    Form() {
        Listen();
        column = Add({}, {.stack = Stack::Column, .gap = 10});
    }
    Entity Item(auto... components) { return Add(column, {.size = {300, 40}}, components...); }
    UiEvent Last() const {
        REQUIRE_FALSE(heard.empty());
        return heard.back();
    }

    Entity column;
};

} // namespace

TEST_CASE_FIXTURE(Form, "a field takes accents and spaces, and neither the button nor the game gets them") {
    Item(UiButton{});
    const Entity name = Item(UiTextField{.maxLength = 12});
    Tick();
    Click(Center(name));
    CHECK_FALSE(Game().WasPressed(Key::MouseLeft));
    Type(U"Zoë");
    Tick({Event::KeyDown(Key::Space), Event::Text(' '), Event::KeyDown(Key::W), Event::Text('w')});
    CHECK(TextOf(name) == "Zoë w");
    CHECK(State().changed == name);
    CHECK_FALSE(State().activated);
    CHECK(Game().down == KeySet());
    CHECK(Game().Typed().empty());
    Tick({Event::KeyUp(Key::Space), Event::KeyUp(Key::W)});

    Type(U"e\u0301");
    Tap(Key::Backspace); // the letter goes with its accent
    CHECK(TextOf(name) == "Zoë w");
    Type(U"0123456789");
    CHECK(TextOf(name) == "Zoë w0123456");
    Tap(Key::Enter);
    CHECK(Last().kind == UiEventKind::Submitted);
    CHECK(Last().text == "Zoë w0123456");

    Tap(Key::Escape);
    Tap(Key::W);
    CHECK(Game().WasPressed(Key::W));
}

TEST_CASE_FIXTURE(Form, "a field selects, copies, pastes and undoes") {
    const Entity name = Item(UiTextField{.text = Intern("one two")});
    Tick();
    Tick({Event::KeyDown(Key::LeftShift)});
    Tap(Key::LeftControl, Key::Left);
    Tick({Event::KeyUp(Key::LeftShift)});
    Tap(Key::LeftControl, Key::X);
    CHECK(TextOf(name) == "one ");
    CHECK(UNWRAP(Get<GameWindow>().Clipboard()) == "two");
    Tap(Key::Home);
    REQUIRE_OK(Get<GameWindow>().SetClipboard("a\r\nb\xff\x01 "));
    Tap(Key::LeftControl, Key::V);
    CHECK(TextOf(name) == "a b one ");
    Tap(Key::LeftControl, Key::Z);
    CHECK(TextOf(name) == "one ");

    Drag(Center(name), Rect(name).position + Vec2{2, 20});
    Type(U"x");
    CHECK(TextOf(name) == "x");

    entities.Get<UiTextField>(name)->secret = true;
    Tap(Key::LeftControl, Key::A);
    Tap(Key::LeftControl, Key::C);
    CHECK(UNWRAP(Get<GameWindow>().Clipboard()) != "x");

    entities.Get<UiTextField>(name)->text = Intern("abcd");
    Tap(Key::End);
    Tick({Event::KeyDown(Key::Backspace)});
    Wait(40);
    CHECK(TextOf(name) == "");
}

TEST_CASE_FIXTURE(Form, "a gamepad types on the screen's keyboard") {
    const Entity name = Item(UiTextField{});
    Tick();
    for (const PadControl control : {South, Down, South, RightShoulder, Right, South, North, South, West}) Tap(control);
    CHECK(TextOf(name) == "qW ");
    for (const PadControl control : {Up, Up, Left, South}) Tap(control);
    CHECK(Last().kind == UiEventKind::Submitted);
}

TEST_CASE_FIXTURE(Form, "checkboxes, dropdowns and tabs work from each device") {
    const Entity box = Item(UiCheckbox{}), choice = Item(UiDropdown{Texts({"a", "b", "c"})});
    const Entity tabs = Add(column, {.size = {300, 120}}, UiTabs{Texts({"one", "two"})});
    const Entity first = Add(tabs, {.size = {100, 30}}, UiButton{}),
                 second = Add(tabs, {.size = {100, 30}}, UiButton{});
    Tick();

    Tap(Key::Space);
    CHECK(Read<UiCheckbox>(box).checked);
    Tap(South);
    CHECK_FALSE(Read<UiCheckbox>(box).checked);
    CHECK_FALSE(Game().gamepads[0].WasPressed(South));
    Click(Center(box));
    CHECK(Read<UiCheckbox>(box).checked);

    for (const Key key : {Key::Down, Key::Enter, Key::Down, Key::Enter}) Tap(key);
    CHECK(Read<UiDropdown>(choice).selected == 1);
    for (const PadControl control : {South, Down, East}) Tap(control);
    CHECK(Read<UiDropdown>(choice).selected == 1);
    Click(Center(choice));
    Click(Center(choice) + Vec2{0, 120}); // the menu lies over the first page's button
    CHECK(Last().entity == choice);
    CHECK(Last().index == 2);

    Tap(RightShoulder);
    CHECK(Read<UiTabs>(tabs).selected == 1);
    for (const Key key : {Key::Down, Key::Down, Key::Enter}) Tap(key);
    CHECK(State().activated == second);
    Click(Rect(tabs).position + Vec2{10, 10});
    Click(Center(first));
    CHECK(State().activated == first);
    for (const Key key : {Key::Up, Key::Right}) Tap(key);
    CHECK(Read<UiTabs>(tabs).selected == 1);
}

TEST_CASE_FIXTURE(Form, "a view scrolls, and what it clips cannot be clicked") {
    const Entity view = Add(column, {.size = {300, 100}, .stack = Stack::Column}, UiScroll{});
    Array<Entity> buttons;
    for (int count = 0; count < 10; ++count) buttons.Push(Add(view, {.size = {200, 40}}, UiButton{}));
    Tick();
    const float top = Rect(view).position.y;
    CHECK(Rect(view).size.y == 100);
    Click(Center(buttons[4]));
    CHECK(heard.empty());
    CHECK(Game().WasPressed(Key::MouseLeft));

    MoveTo(Center(view));
    Tick({Event::Wheel({0, -2})});
    CHECK(Rect(buttons[0]).position.y == top - 144);
    CHECK(Game().wheel == Vec2{});
    Click(Center(buttons[4]));
    CHECK(State().activated == buttons[4]);

    const Vec2 bar = Rect(view).position + Vec2{293, 50};
    Drag(bar, bar + Vec2{0, 500});
    CHECK(Rect(buttons[9]).position.y == top + 60);
    for (int count = 0; count < 4; ++count) Tap(Up);
    CHECK(State().focus == buttons[0]);
    CHECK(Rect(buttons[0]).position.y == top);
    Tick({Event::Pad(0, RightStickDown, 1)});
    CHECK(Rect(buttons[0]).position.y < top);
    Tick({Event::Pad(0, RightStickDown, 0)});
    REQUIRE_OK(ScrollUi(Get<ecs::World>(), view, {0, 30}));
    CHECK(Rect(buttons[0]).position.y == top - 30);
}

TEST_CASE_FIXTURE(Form, "what no scrolling would show takes no focus") {
    const Entity drawer = Item(UiLayout{.clip = true});
    const Entity hidden = Add(drawer, {.offset = {0, 100}, .size = {100, 40}}, UiButton{});
    const Entity shown = Item(UiButton{});
    Tick();
    CHECK(State().focus == shown);
    Tap(Key::Tab);
    CHECK(State().focus == shown);
    entities.Get<UiElement>(hidden)->offset = {};
    Tap(Key::Tab);
    CHECK(State().focus == hidden);
}

TEST_CASE_FIXTURE(Form, "the Space that presses a button types nothing, for the game or in the field that it opens") {
    Item(UiButton{});
    const Entity name = Item(UiTextField{});
    Tick();
    Tick({Event::KeyDown(Key::Space), Event::Text(' ')});
    CHECK(Game().Typed().empty());
    State().focus = name;
    Type(U"  "); // the system repeats it
    Tick({Event::KeyUp(Key::Space)});
    Tick({Event::KeyDown(Key::Space), Event::Text(' ')});
    CHECK(TextOf(name) == " ");
}

TEST_CASE_FIXTURE(Form, "a slider that was held when the game was saved keeps its value when it is loaded") {
    const Entity slider = Item(UiSlider{});
    Tick();
    MoveTo(Center(slider));
    Tick({Event::KeyDown(Key::MouseLeft)});
    const float value = Read<UiSlider>(slider).value;
    REQUIRE_OK(engine->Scripts().Clear());
    REQUIRE_OK(engine->SaveGame(folder / "held.save"));
    Open();
    REQUIRE_OK(engine->LoadGame(folder / "held.save"));
    Wait(2);
    CHECK((value > 0 && Read<UiSlider>(slider).value == value && !State().held));
}

TEST_CASE_FIXTURE(Form, "a press that was used does not cost the game one after the gamepad is plugged in again") {
    const Entity button = Item(UiButton{});
    Tick();
    Tick({Event::Pad(0, South, 1), Event{.kind = EventKind::PadDisconnected}});
    entities.Destroy(button);
    Tick({Event::Pad(0, South, 1)});
    CHECK(Game().gamepads[0].WasPressed(South));
}

TEST_CASE_FIXTURE(Form, "a long list reuses its children, and is exact at its end") {
    const Entity list = Add(column, {.size = {300, 108}}, UiList{.count = 100'000'000, .rowHeight = 25});
    Array<Entity> rows;
    for (int count = 0; count < 5; ++count) rows.Push(Add(list, {}, UiButton{}));
    Tick();
    Tap(Key::End);
    CHECK(Read<UiList>(list).selected == 99'999'999);
    CHECK(Read<UiList>(list).first == 99'999'996);
    CHECK(Rect(rows[3]).position.y == Rect(list).position.y + 79);
    Tap(Up);
    Tap(South);
    CHECK(Last().entity == rows[2]);
    CHECK(Last().row == 99'999'998);

    entities.Get<UiList>(list)->first = 500;
    Click(Center(rows[1]));
    CHECK(Last().kind == UiEventKind::Activated);
    CHECK(Last().row == 501);
    entities.Get<UiList>(list)->count = 3;
    Tick();
    CHECK(Read<UiList>(list).first == 0);
}

TEST_CASE_FIXTURE(Form, "a modal keeps the focus and all presses, and gives them back") {
    Item(UiButton{});
    const Entity opener = Item(UiButton{});
    const Entity dialog = Add(column, {.anchor = {}, .stack = Stack::Row, .visible = false}, UiModal{});
    const Entity yes = Add(dialog, {.size = {80, 40}}, UiButton{}), no = Add(dialog, {.size = {80, 40}}, UiButton{});
    Tick();
    Tap(Key::Down);
    entities.Get<UiElement>(dialog)->visible = true;
    Tick();
    CHECK(State().focus == yes);
    Click(Center(opener));
    CHECK(heard.empty());
    CHECK_FALSE(Game().WasPressed(Key::MouseLeft));
    Tap(Key::W);
    CHECK_FALSE(Game().WasPressed(Key::W));
    Tap(Key::Tab);
    CHECK(State().focus == no);
    Tap(Key::Tab);
    CHECK(State().focus == yes);
    Tap(East);
    CHECK(Last().kind == UiEventKind::Cancelled);
    CHECK_FALSE(Read<UiElement>(dialog).visible);
    Tap(Key::W);
    CHECK(Game().WasPressed(Key::W));
    CHECK(State().focus == opener);
}

TEST_CASE_FIXTURE(Form, "items are carried to the slots that accept them") {
    const Entity bag = Add(column, {.gap = 4}, UiLayout{.columns = 3});
    const Entity home = Add(bag, {}, UiDropTarget{.adopts = true});
    const Entity ring = Add(bag, {}, UiDropTarget{Intern("ring"), true}),
                 spare = Add(bag, {}, UiDropTarget{.adopts = true});
    const Entity sword = Add(home, {}, UiDraggable{Intern("weapon")});
    Tick();
    Drag(Center(sword), Center(ring));
    CHECK(heard.empty());
    Drag(Center(sword), Center(spare));
    CHECK(Last().kind == UiEventKind::Dropped);
    CHECK(Last().entity == sword);
    CHECK(Read<Parent>(sword).entity == spare);

    MoveTo({});
    for (const PadControl control : {South, Left, East}) Tap(control);
    CHECK(heard.size() == 1);
    for (const PadControl control : {Right, Right, South, Left, South}) Tap(control);
    CHECK(Last().target == home);
    Tick();
    for (const Key key : {Key::Enter, Key::Right, Key::Enter}) Tap(key);
    CHECK(Last().target == spare);
}

TEST_CASE_FIXTURE(Form, "disabled and mouse-only controls leave the keys to the game") {
    const Entity off = Item(UiButton{}, UiControl{.enabled = false}),
                 hud = Item(UiButton{}, UiControl{.takesFocus = false});
    Tick();
    Click(Center(off));
    CHECK(heard.empty());
    Click(Center(hud));
    CHECK(State().activated == hud);
    Tap(Key::Space);
    CHECK(Game().WasPressed(Key::Space));
    CHECK_FALSE(State().activated);
}

TEST_CASE_FIXTURE(Form, "grids, wrapping, limits, growing and fitting") {
    const auto place = [&](Entity entity, Entity parent) {
        return BitCast<Vec4>(UiRect{Rect(entity).position - Rect(parent).position, Rect(entity).size});
    };
    const Entity grid = Add({}, {.size = {210, 0}, .gap = 10}, UiLayout{.columns = 2});
    const Entity flow = Add({}, {.size = {130, 0}, .stack = Stack::Row, .gap = 10}, UiLayout{.wrap = true});
    Entity cell, word;
    for (int count = 0; count < 3; ++count) {
        cell = Add(grid, {.size = {0, 30}, .stretch = {1, 0}});
        word = Add(flow, {.size = {60, 20}});
    }
    CHECK(place(cell, grid) == Vec4{0, 40, 100, 30});
    CHECK(Rect(grid).size == Vec2{210, 70});
    CHECK(place(word, flow) == Vec4{0, 30, 60, 20});
    CHECK(Rect(flow).size == Vec2{130, 50});

    const Entity row = Add({}, {.size = {400, 10}, .stack = Stack::Row});
    const Entity wide = Add(row, {}, UiLayout{.grow = 1}),
                 narrow = Add(row, {}, UiLayout{.maxSize = {50, 0}, .grow = 1});
    const Entity least = Add(row, {}, UiLayout{.minSize = {30, 10}});
    CHECK(Rect(wide).size.x == 320);
    CHECK(Rect(narrow).size.x == 50);
    CHECK(place(least, row) == Vec4{370, 0, 30, 10});

    const UiLabel label{.text = Intern("several words that need room")};
    const Vec2 line = Rect(Add({}, {}, label, UiLayout{.fitWidth = true, .fitHeight = true})).size;
    const Vec2 wrapped =
        Rect(Add({}, {}, label, UiLayout{.maxSize = {150, 0}, .fitWidth = true, .fitHeight = true})).size;
    CHECK(line.x > 250);
    CHECK(wrapped.x == 150);
    CHECK(wrapped.y > 2.5f * line.y);
    Get<PlayerSettings>().uiScale = 2;
    Tick();
    CHECK(Rect(grid).size == Vec2{420, 140});
}

TEST_CASE_FIXTURE(Form, "a player's name in a label stays text, and a changed table shows") {
    const auto widthOf = [&](StringView text, UiText options) {
        return Rect(Add({}, {}, UiLabel{.text = Intern(text)}, options, UiLayout{.fitWidth = true})).size.x;
    };
    const auto named = Get<Pools>().MakeList<UiArgument>({{Intern("name"), Intern("[b]x[/b]")}});
    const float plain = widthOf("[b]x[/b]", {});
    CHECK(widthOf("[b]x[/b]", {.markup = true}) < plain / 2);
    CHECK(widthOf("{name}", {.markup = true, .arguments = named}) == plain);

    const Entity label = Add({}, {}, UiLabel{.text = Intern("key")}, UiLayout{.fitWidth = true});
    Get<StringTable>() = {.languages = {"en"}, .strings = {{"key", {"short"}}}};
    const float before = Rect(label).size.x;
    Get<StringTable>().strings[0].texts[0] = "a good deal longer";
    CHECK(Rect(label).size.x > 2 * before);
    CHECK(widthOf("key", {.literal = true}) < before);
}

TEST_CASE("seeded input on a changing screen keeps the focus on a control that works") {
    Form form;
    Random random(7);
    Array<Entity> all{form.column};
    const auto any = [&] { return all[random.Below(uint32_t(all.size()))]; };
    for (int step = 0; step < 3000; ++step) {
        const UiElement element{.size = {float(random.Below(200)), float(random.Below(90))},
                                .stack = Stack(random.Below(3))};
        const List<Text> texts = form.Texts({"a", "b", "c"});
        switch (random.Below(all.size() < 40 ? 14 : 400)) {
        case 0: all.Push(form.Add(any(), element, UiButton{}, UiDraggable{})); break;
        case 1: all.Push(form.Add(any(), element, UiTextField{})); break;
        case 2: all.Push(form.Add(any(), element, UiDropdown{texts, 7})); break;
        case 3: all.Push(form.Add(any(), element, UiTabs{texts})); break;
        case 4: all.Push(form.Add(any(), element, UiList{texts, 50}, UiDraggable{}, UiDropTarget{})); break;
        case 5: all.Push(form.Add(any(), element, UiScroll{true, true}, UiTooltip{.delay = 0})); break;
        case 6: all.Push(form.Add(any(), element, UiDropTarget{.adopts = true})); break;
        case 7: all.Push(form.Add(any(), element, UiSlider{})); break;
        case 8: all.Push(form.Add(any(), element, UiModal{})); break;
        case 9: form.entities.Destroy(any()); break;
        case 10: form.entities.Remove<UiTextField>(any()); break;
        case 11: form.entities.Remove<UiDropdown>(any()); break;
        }
        const Key keys[] = {Key::MouseLeft, Key::MouseLeft, Key::Enter, Key::Tab,
                            Key::Escape,    Key::Down,      Key::Left,  Key::End};
        const Key key = keys[random.Below(8)];
        form.Tick(
            {Event::MouseMove({440 + float(random.Below(400)), float(random.Below(720))}, {float(random.Below(2)), 0}),
             random.Chance(0.5f) ? Event::KeyDown(key) : Event::KeyUp(key), Event::Text('x'),
             Event::Wheel({0, float(random.Below(3)) - 1}),
             Event::Pad(0, PadControl(random.Below(kPadControlCount)), float(random.Below(2)))});
        REQUIRE_OK(DrawUi(form.Get<ecs::World>(), {1280, 720}));
        form.Wait(2);
        if (form.State().focus) REQUIRE_OK(FindUiRect(form.Get<ecs::World>(), {1280, 720}, form.State().focus));
    }
    CHECK(form.heard.size() > 100);
}
