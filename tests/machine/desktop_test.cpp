// The window, the keyboard and gamepads, on a dense display that has a window manager.
#include "played.h"

#include "../saves/lua_game.h"

#include <xg/gameplay/actions.h>
#include <xg/platform/window.h>
#include <xg/render/components.h>
#include <xg/runtime/displays.h>
#include <xg/runtime/input_devices.h>
#include <xg/scene/components.h>

#include <SDL3/SDL.h>

#include <atomic>

using namespace xg;
using test::Played;

namespace {

bool Succeeds(const std::vector<std::string>& arguments) {
    const std::vector<StringView> words(arguments.begin(), arguments.end());
    const Result<ProcessResult> run = RunProcess({.arguments = words});
    return run && run->status == 0;
}

/// SDL looks for the window manager, and reads the scale, only once.
bool UseDesktop() {
    static const bool kIsThere = [] {
        if (!test::UseDisplay() || !Succeeds({"openbox", "--version"}) || !Succeeds({"xdotool", "version"}))
            return false;
        static const Process kManager = test::StartProgram({"openbox", "--sm-disable"});
        for (int tries = 0; tries < 600 && !Succeeds({"xdotool", "get_num_desktops"}); ++tries) SleepSeconds(0.05);
        SDL_SetHint(SDL_HINT_VIDEO_X11_SCALING_FACTOR, "2");
        SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
        return true;
    }();
    return kIsThere;
}

#define REQUIRE_DESKTOP()                                                                                              \
    if (!UseDesktop()) SKIP("this needs Xvfb, openbox and xdotool")

std::function<bool()> Becomes(const Played& game, WindowModeChoice mode, uint32_t width, uint32_t height) {
    return [=, &game] {
        const DisplayState state = UNWRAP(game.Get<Displays>().Current());
        return state.windowMode == mode && state.width == width && state.height == height;
    };
}

std::function<bool()> HasFocus(const Played& game) {
    return [&game] { return game.Get<Window>().State().focused; };
}

std::function<bool()> Press(const char* keys) {
    return Played::Do([keys] { REQUIRE(Succeeds({"xdotool", "key", keys})); });
}

constexpr const char* kInput = R"({"actions": [{"action": "jump", "controls": ["Space", "GamepadSouth"]},
    {"action": "walk", "controls": ["W"]}]})";

} // namespace

TEST_CASE("the window is sized for the display's density, follows the settings at once, and comes back so") {
    REQUIRE_DESKTOP();
    using enum WindowModeChoice;
    Played game;
    game.Open();
    CHECK(game.Get<Input>().screenSize == Vec2{320, 240});
    const Array<DisplayInfo> displays = UNWRAP(game.Get<Displays>().List());
    REQUIRE(displays.size() == 1);
    CHECK((displays[0].width == 1280 && displays[0].height == 1024 && displays[0].scale == 2));
    CHECK(UNWRAP(game.Get<Displays>().Current()).display == displays[0].name);
    const Array<DisplayResolution> sizes = UNWRAP(game.Get<Displays>().Resolutions());
    CHECK((sizes.size() == 2 && sizes[0].height == 1024 && sizes[1].height == 720));

    const auto choose = [&](WindowModeChoice mode, uint32_t width, uint32_t height) {
        return game.Do([=, &game] {
            game.Settings().windowMode = mode;
            game.Settings().width = width;
            game.Settings().height = height;
            game.Settings().display = "unplugged";
            game.Settings().frameCap = 5;
        });
    };
    game.Play({choose(Windowed, 200, 100), Becomes(game, Windowed, 200, 100), choose(Borderless, 200, 100),
               Becomes(game, Borderless, 1280, 1024), choose(Fullscreen, 0, 0), Becomes(game, Fullscreen, 1280, 1024),
               choose(Default, 0, 0), Becomes(game, Windowed, 320, 240), choose(Windowed, 240, 160),
               game.Do([&] { game.Settings().language = "never saved"; })});
    game.Open();
    CHECK(game.Get<Input>().screenSize == Vec2{240, 160});
    CHECK((game.Settings().frameCap == 5 && game.Settings().language.empty()));
    game.Open({.width = 90, .height = 80});
    CHECK(game.Get<Input>().screenSize == Vec2{90, 80});
}

TEST_CASE("Alt+Enter goes to the whole display and back, unseen by the game, and a recording of it verifies") {
    REQUIRE_DESKTOP();
    using enum WindowModeChoice;
    Played game;
    game.Write("../data/Played/settings.json", R"({"version": 1, "frameCap": 5})");
    game.Open();
    bool sawEnter = false;
    const auto watching = [&](std::function<bool()> step) {
        return [&, step] {
            sawEnter |= game.Get<Input>().WasPressed(Key::Enter);
            return step();
        };
    };
    game.Play({HasFocus(game), Press("alt+Return"), watching(Becomes(game, Borderless, 1280, 1024))});
    CHECK(!sawEnter);
    CHECK(test::ReadFile(game.folder / "data/Played/settings.json").find("Borderless") != std::string::npos);
    game.Open();
    game.Play({Becomes(game, Borderless, 1280, 1024), HasFocus(game), Press("alt+Return"),
               Becomes(game, Windowed, 320, 240)});

    const test::LuaGame lua(game.folder / "lua", game.folder / "data");
    lua.Configure(R"("name": "Lua", "window": {"width": 64, "height": 64},)");
    lua.Script(R"(
        local settings = self:Require(xg.PlayerSettings)
        settings:SetFrameCap(5)
        if self:Require(xg.GameWindow):HasFocus() and self.tick > 0 then self.tick = -100000; print("focused") end
        if settings:WindowMode() == "Borderless" then self.tick = self.tick - 7 end
        if self:Require(xg.Displays):Current().width == 1280 then engine:Quit() end)");
    Process playing = test::StartProgram(
        {test::Program("xge"), "run", lua.folder, "--threads", "1", "--record", game.folder / "r.xrec"});
    for (int tries = 0; tries < 2400; ++tries) {
        const ProcessResult so = UNWRAP(playing.Wait(0.05));
        if (so.finished || so.output.View().Contains("focused") || so.errors.View().Contains("focused")) break;
    }
    Press("alt+Return")();
    const test::Run played = test::Finish(playing, 120);
    REQUIRE_STATUS(played, 0);
    const test::Run verified =
        lua.Xge({"replay", game.folder / "r.xrec", "--verify", "--headless", "--renderer", "none"});
    CHECK_STATUS(verified, 0);
}

TEST_CASE("a frame cap limits frames and not ticks") {
    REQUIRE_DESKTOP();
    Played game;
    game.Open();
    game.Settings().frameCap = 4;
    game.Settings().vsync = VsyncChoice::Off;
    const double start = NowSeconds();
    game.Play({game.Frames(4)});
    CHECK(NowSeconds() - start >= 0.7);
    CHECK(game.Now() > 4 * game.engine->Config().maxCatchUp);
}

TEST_CASE("the render scale sizes the scene, and a rewind takes back no display setting") {
    Played game;
    game.Open({.renderer = "none", .headless = true});
    game.Entities().Create(Transform{}, Camera{});
    struct Measure : Layer {
        explicit Measure(uint32_t& out) : height(out) {}
        Result<> AddPasses(LayerFrame& frame) override {
            height = frame.height;
            return {};
        }
        uint32_t& height;
    };
    uint32_t height = 0;
    REQUIRE_OK(game.Renderer().AddLayer({"measure", LayerSpace::Scene}, new Measure(height)));
    const auto sceneHeight = [&] {
        game.Tick();
        REQUIRE_OK(game.Renderer().Draw(game.Get<ecs::World>()));
        return height;
    };
    CHECK(sceneHeight() == 120);
    game.Tick(10);
    for (const auto [scale, expected] : {std::pair{2.0f, 240U}, {0.01f, 30U}, {-1.0f, 120U}, {0.5f, 60U}}) {
        game.Settings().renderScale = scale;
        CHECK(sceneHeight() == expected);
    }
    REQUIRE_OK(game.Get<Timeline>().Seek(5));
    CHECK(sceneHeight() == 60);
    CHECK(game.Settings().renderScale == 0.5f);
}

TEST_CASE("ticks and frames go on while the event loop is blocked, and its input arrives afterwards") {
    REQUIRE_DESKTOP();
    static std::atomic<bool> isDragged, isBlocked;
    const auto drag = [](void*) {
        for (const double end = NowSeconds() + 60; isDragged && NowSeconds() < end; SleepSeconds(0.001))
            isBlocked = true;
        isBlocked = false;
    };
    Played game;
    game.Open();
    int blockedTicks = 0;
    isDragged = true;
    game.Play({HasFocus(game), game.Do([&] { SDL_RunOnMainThread(drag, nullptr, false); }),
               [] { return isBlocked.load(); }, Press("space"), game.Frames(2),
               [&] { return !isBlocked || ++blockedTicks == 30; }, game.Do([] { isDragged = false; }),
               [&] { return game.Get<Input>().WasPressed(Key::Space); }});
    CHECK(blockedTicks == 30);
}

TEST_CASE("keys outside the US layout can be bound, and are shown as they are printed") {
    REQUIRE_DESKTOP();
    Played game(R"("input": "input.json",)");
    game.Write("input.json", kInput);
    game.Open();
    auto& actions = game.Get<Actions>();
    const auto label = [&](StringView control) { return UNWRAP(actions.Label(control)); };
    const auto layout = [&](const char* name) { return game.Do([name] { REQUIRE(Succeeds({"setxkbmap", name})); }); };
    const auto check = [&](StringView control, StringView expected) {
        return game.Do([=] { CHECK(label(control).View() == expected); });
    };
    const auto bind = [&] {
        return !actions.PressedControl().empty() && actions.Rebind("jump", actions.PressedControl());
    };
    game.Play({HasFocus(game),
               check("W", "W"),
               layout("fr"),
               Press("094"),
               bind,
               [&] { return label("W") == "Z"; },
               check("NonUsBackslash", "<"),
               check("Semicolon", "M"),
               check("Digit2", "2"),
               check("Apostrophe", "ù"),
               check("LeftBracket", "^"),
               check("PageUp", "Page Up"),
               layout("de"),
               Press("space"),
               [&] { return label("Y") == "Z"; },
               check("Semicolon", "Ö"),
               check("Minus", "ß"),
               check("Equals", "´"),
               layout("ru"),
               Press("space"),
               [&] { return label("W") == "Ц"; },
               layout("us")});
    REQUIRE_OK(game.engine->SaveSettings());
    game.Open({.renderer = "none"});
    CHECK(game.Get<Actions>().Controls("jump")[0] == "NonUsBackslash");
}

TEST_CASE("a gamepad's buttons have its own names, and it rumbles once for a tick that is simulated twice") {
    REQUIRE_DESKTOP();
    static std::atomic<int> rumbles, strength;
    Played game(R"("input": "input.json",)");
    game.Write("input.json", kInput);
    game.Open();
    auto& devices = game.Get<InputDevices>();
    const auto settle = [&] { game.Get<Window>().Poll(); };
    settle();
    if (UNWRAP(devices.KindOfPad()) != PadKind::None) SKIP("a real gamepad is plugged in");
    const auto plug = [&](uint16_t vendor, uint16_t product) {
        SDL_VirtualJoystickDesc desc;
        SDL_INIT_INTERFACE(&desc);
        desc.type = SDL_JOYSTICK_TYPE_GAMEPAD;
        desc.vendor_id = vendor;
        desc.product_id = product;
        desc.naxes = SDL_GAMEPAD_AXIS_COUNT;
        desc.nbuttons = SDL_GAMEPAD_BUTTON_COUNT;
        desc.Rumble = [](void*, uint16_t low, uint16_t) {
            if (low > 0 && strength.exchange(low) != low) ++rumbles;
            return true;
        };
        const SDL_JoystickID id = SDL_AttachVirtualJoystick(&desc);
        settle();
        return id;
    };
    const SDL_JoystickID pads[] = {plug(0x054c, 0x0ce6), plug(0x057e, 0x2009), plug(0x045e, 0x02ea)};
    const std::tuple<PadKind, StringView, StringView> expected[] = {
        {PadKind::PlayStation, "Cross", "R2"}, {PadKind::Nintendo, "B", "ZR"}, {PadKind::Xbox, "A", "RT"}};
    for (uint32_t pad = 0; pad < 3; ++pad) {
        const auto& [kind, south, trigger] = expected[pad];
        CHECK(UNWRAP(devices.KindOfPad(pad)) == kind);
        CHECK(UNWRAP(game.Get<Actions>().Label("GamepadSouth", pad)).View() == south);
        CHECK(UNWRAP(devices.PadLabel(PadControl::RightTrigger, pad)).View() == trigger);
    }

    int calls = 0;
    game.onTick = [&] { REQUIRE_OK(devices.Rumble(float(++calls) / 100, 0, 30)); };
    game.Tick(10);
    REQUIRE_OK(game.Get<Timeline>().Seek(5));
    settle();
    CHECK(calls == 15);
    CHECK(rumbles == 10);
    CHECK(strength == 6553);
    CHECK_ERROR(devices.Rumble(1, 1, 1, 8), Code::InvalidArgument, "there is no gamepad 8");
    CHECK_ERROR(devices.Rumble(1, -1, 1), Code::InvalidArgument, "from 0 up");
    for (const SDL_JoystickID pad : pads) SDL_DetachVirtualJoystick(pad);
}

TEST_CASE("Lua has all that an options screen needs") {
    const test::TempDir folder;
    const test::LuaGame game(folder / "game", folder / "data");
    game.Configure(R"("name": "Options", "input": "input.json",)");
    game.Write("input.json", kInput);
    game.Script(R"(
        local settings, actions = self:Require(xg.PlayerSettings), self:Require(xg.Actions)
        print("was", settings:Resolution().width, settings:UiScale(), settings:RenderScale(), settings:FrameCap())
        settings:SetResolution(800, 600)
        settings:SetUiScale(99)
        settings:SetRenderScale(0.5)
        settings:SetFrameCap(144)
        settings:SetVsync("Off")
        assert(not pcall(settings.SetResolution, settings, 0, 600))
        assert(#self:Require(xg.Displays):List() == 0 and #self:Require(xg.Displays):Resolutions() == 0)
        self:Require(xg.InputDevices):Rumble(1, 1, 0.1)

        assert(table.concat(actions:Names(), " ") == "jump walk")
        actions:Rebind("walk", "Space")
        assert(actions:Conflicts("jump")[1] == "walk" and #actions:BoundTo("Space") == 2)
        actions:SetControls("jump", {})
        assert(#actions:Conflicts("walk") == 0)
        actions:ResetBindings("walk")
        assert(actions:Controls("walk")[1] == "W" and #actions:Controls("jump") == 0)
        actions:ResetBindings()
        print("labels", actions:Label(actions:Controls("jump")[2]), actions:Label("Pad5"), actions:Label("Slash")))");
    const test::Run first = game.Play(1), second = game.Play(1);
    CHECK_STATUS(first, 0);
    CHECK_SAID(first, "was\t0\t1.0\t1.0\t0");
    CHECK_SAID(first, "labels\tA\tKeypad 5\t/");
    CHECK_SAID(second, "was\t800\t4.0\t0.5\t144");
}

TEST_CASE("a fatal error goes to a log file, and to a message box unless a script is running the game") {
    REQUIRE_DESKTOP();
    const test::TempDir data;
    const std::string program = test::BuildDir() + "/lib/xge/game"; // it has no pack beside it
    const test::RunOptions player{.environment = {"XGE_DATA=" + data.Path(), "XGE_NO_DIALOGS", "CI"},
                                  .timeoutSeconds = 50};
    for (const std::string option : {"--headless", "--ticks=1"})
        CHECK_STATUS(test::RunProgram({program, option}, player), 1);
    const Array<String> files = UNWRAP(ListFolder(data.Path()));
    REQUIRE(files.size() == 1);
    CHECK(test::ReadFile(data / files[0].c_str()).find("fatal: the game's data is missing") != std::string::npos);

    Process game = test::StartProgram({program}, player);
    bool hasBox = false;
    for (int tries = 0; tries < 400 && !UNWRAP(game.Wait(0.1)).finished; ++tries) {
        if (!Succeeds({"xdotool", "getactivewindow"})) continue;
        hasBox = true;
        Press("Return")();
    }
    CHECK(hasBox);
    CHECK(test::Finish(game, 1).status == 1);
}
