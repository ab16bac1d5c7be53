#include "rows.h"

#include <xg/gameplay/ui_controls.h>
#include <xg/render/canvas.h>
#include <xg/scene/components.h>

using namespace xg;

namespace {

constexpr Vec2 kScreen{1280, 720};

struct Screen {
    /// All that the UI does in a frame: it takes the input, lays out what needs it, and draws.
    void Frame() {
        world.Get<Canvas>().Clear();
        (void)UpdateUi(world, input);
        (void)DrawUi(world, kScreen, strings, "en");
    }

    ecs::World world;
    ecs::Entities entities{world.Id()};
    Pools& pools = world.Get<Pools>();
    StringTable strings{.languages = {"en"}};
    Input input{.mousePosition = kScreen / 2, .screenSize = kScreen};
};

void StillRow() {
    const char* work = "a frame of a still screen of 1,000 UI elements";
    if (!bench::Selected(work)) return;
    Screen screen;
    const Entity grid = screen.entities.Create(UiElement{.gap = 1}, UiLayout{.columns = 9});
    for (int card = 0; card < 333; ++card) {
        const String key = Format("item{}", card);
        screen.strings.strings.Push({key, {Format("Item {}", card)}});
        const Entity row = screen.entities.Create(UiElement{.stack = Stack::Row, .order = card}, Parent{grid});
        screen.entities.Create(UiElement{}, Parent{row}, UiLabel{.text = screen.pools.Intern(key), .size = 12},
                               UiLayout{.fitWidth = true, .fitHeight = true});
        screen.entities.Create(UiElement{.size = {40, 16}, .order = 1}, Parent{row}, UiButton{});
    }
    screen.Frame();
    constexpr int kFrames = 20;
    const auto still = [&] {
        screen.Frame();
        return bench::Seconds([&] {
                   for (int frame = 0; frame < kFrames; ++frame) screen.Frame();
               }) /
               kFrames;
    };
    // Layout alone, with every text already shaped, and no drawing.
    const auto layOut = [&] {
        return bench::Seconds([&] {
                   for (int frame = 0; frame < kFrames; ++frame) {
                       screen.entities.Get<UiElement>(grid)->offset.x = float(frame + 1);
                       (void)FindUiRect(screen.world, kScreen, grid);
                   }
               }) /
               kFrames;
    };
    bench::Compare(work, "laying it out", bench::AtMost(0.05), still, layOut);
}

struct ScrolledList : Screen {
    explicit ScrolledList(uint32_t rows) {
        List<Text> items;
        for (uint32_t row = 0; row < rows; ++row) pools.Push(items, pools.Intern(Format("Row {}", 100'000 + row)));
        list = entities.Create(UiElement{.size = {400, 600}}, UiList{.items = items, .first = rows / 2 - 40});
    }

    /// Down through 60 rows and back.
    double Scroll() {
        constexpr int kFrames = 120;
        return bench::Seconds([&] {
                   for (int frame = 0; frame < kFrames; ++frame) {
                       input.wheel.y = frame < kFrames / 2 ? -0.5f : 0.5f;
                       Frame();
                   }
               }) /
               kFrames;
    }

    Entity list;
};

void ListRow() {
    const char* work = "a frame of scrolling a UI list of 100,000 rows";
    if (!bench::Selected(work)) return;
    ScrolledList many(100'000), few(100);
    bench::Compare(work, "100 rows", bench::AtMost(1.5), [&] { return many.Scroll(); }, [&] { return few.Scroll(); });
}

} // namespace

void UiRows() {
    StillRow();
    ListRow();
}
