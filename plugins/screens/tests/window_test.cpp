// A whole game's menus in a real window: with the keyboard and mouse, and then with a gamepad alone.
// XGE_TEST_PICTURES names a folder for what it shows.
#include "fonts.h"
#include "game.h"
#include "programs.h"

#include <xg/platform/file.h>
#include <xg/platform/window.h>
#include <xg/render/canvas.h>
#include <xg/render/renderer.h>
#include <xg/scene/names.h>

#include <SDL3/SDL.h>

#include <functional>

using namespace xg;

namespace {

std::string BagScene() {
    std::string scene = R"({"version": 1, "entities": [
      {"id": "form", "components": {"UiElement": {"stack": "Column", "gap": 14, "padding": 24}, "UiStyle": {}}},
      {"id": "title", "parent": "form", "components": {"UiElement": {}, "UiLabel": {"text": "bag.title"}, "UiStyle": {"name": "heading"}}},
      {"id": "name", "name": "name", "parent": "form", "components": {"UiElement": {"order": 1, "size": [350, 44]}, "UiTextField": {}}},
      {"id": "bag", "name": "bag", "parent": "form", "components": {"UiElement": {"order": 2, "size": [350, 250], "gap": 8},
                                                                    "UiScroll": {}, "UiLayout": {"columns": 4}}},
      {"id": "key", "name": "key", "parent": "s28", "components": {"UiElement": {}, "UiDraggable": {}, "UiLabel": {"text": "bag.key"}}})";
    for (int slot = 0; slot < 32; ++slot)
        scene +=
            Format(R"(, {{"id": "s{}", "name": "s{}", "parent": "bag", "components": {{"UiElement": {{"order": {}}},
                               "UiDropTarget": {{"adopts": true}}}}}})",
                   slot, slot, slot)
                .c_str();
    return scene + "]}";
}

/// Its steps run in a local module, one a frame, and each again until it returns true.
struct Player : Game {
    using Step = std::function<bool()>;

    struct Stepping : ScriptModule {
        explicit Stepping(Player& of) : player(of) {}
        void Update(float) override {
            if (player.done < player.steps.size() && player.steps[player.done].second()) {
                ++player.done;
                patience = NowSeconds() + 90;
            }
            if (player.done == player.steps.size() || NowSeconds() > patience) player.engine->Quit();
        }
        Player& player;
        double patience = NowSeconds() + 90;
    };

    bool Open() {
        for (const char* needed : {test::kArabicFont, test::kJapaneseFont, "/usr/bin/xdotool", "/usr/bin/setxkbmap"})
            if (!IsFile(needed)) return false;
        if (!test::UseDisplay()) return false;
        SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
        Write("assets/arabic.ttf", test::ReadFile(test::kArabicFont));
        Write("assets/japanese.ttf", test::ReadFile(test::kJapaneseFont));
        Write("texts.csv", "key,en,ar,ja\nbag.title,Your bag,حقيبتك (32),持ち物\nbag.key,Key,مفتاح,鍵\n"
                           "action.openBag,Open the bag,افتح الحقيبة,持ち物を開く\n");
        Write("scripts/look.lua", R"(local Look = xg.Module("Look")
            function Look:Update()
                if self:Require(xg.Input):WasPressed("F2") then self:Require(xg.GameWindow):CaptureCursor(true) end
            end)");
        Write("scenes/bag.scene.json", BagScene());
        Write("project.json", R"({"name": "Bag", "input": "input.json", "startScene": "scenes/bag.scene.json",
            "window": {"width": 800, "height": 450}, "screens": {"enabled": true},
            "hosts": ["lua"], "modules": [{"type": "Look"}],
            "translations": ["texts.csv"], "fallbackFonts": ["arabic.ttf", "japanese.ttf"]})");
        Start({.quality = "low", .threads = 1, .record = StringView(folder / "play.xrec")});
        Get<PlayerSettings>().frameCap = 30;
        const test::Run found = test::RunProgram({"xdotool", "search", "--sync", "--onlyvisible", "--name", "Bag"});
        window = found.out.substr(0, found.out.find('\n'));
        REQUIRE_STATUS(test::RunProgram({"xdotool", "windowfocus", "--sync", window}), 0);
        REQUIRE_STATUS(test::RunProgram({"setxkbmap", "fr"}), 0); // it has keys for é and ç
        Until("focus", [this] { return Get<Window>().State().focused; });
        Settle();
        return true;
    }

    /// Runs the steps, and then the recording of them in another language and size.
    void Play() {
        REQUIRE_OK(UNWRAP(OpenLocal(*engine)).Add<Stepping>(ScriptId::Root, "", *this));
        REQUIRE_OK(engine->Run());
        REQUIRE_MESSAGE(done == steps.size(), "step ", done, " never ended: ", steps[Min(done, steps.size() - 1)].first,
                        "; the name is ", Name());
        engine.reset();
        const test::Run replay =
            test::RunXge({"replay", folder / "play.xrec", "--verify", "--language", "en", "--size", "1280x720"});
        CHECK_STATUS(replay, 0);
    }

    void Until(const std::string& what, Step step) { steps.emplace_back(what, std::move(step)); }
    void UntilShown(const char* text) {
        Until(text, [=, this] { return Shows(text); });
    }
    void Do(std::function<void()> action) {
        Until("", [action = std::move(action)] {
            action();
            return true;
        });
    }
    /// Lets ticks and frames pass, so that a press has had its effect before the next.
    void Settle() {
        Until("frames", [this, ticks = UINT64_MAX, frames = 0]() mutable {
            ticks = std::min(ticks, engine->Scripts().TickCount());
            return ++frames > 3 && engine->Scripts().TickCount() > ticks + 4;
        });
    }
    void Xdotool(std::vector<std::string> words) {
        words.insert(words.begin(), "xdotool");
        Do([words] { CHECK(test::RunProgram(words).status == 0); });
        Settle();
    }
    void MoveTo(std::function<Vec2()> place) {
        Do([this, place = std::move(place)] {
            const Vec2 to = place();
            test::RunProgram(
                {"xdotool", "mousemove", "--window", window, std::to_string(int(to.x)), std::to_string(int(to.y))});
        });
        Settle();
    }
    void MoveTo(const char* name) {
        MoveTo([=, this] { return CenterOf(ecs::World(Get<ecs::World>().Id()), Named(name)).value_or(Vec2{}); });
    }
    void Click(const char* text, Vec2 offset = {}) {
        UntilShown(text);
        MoveTo([=, this] { return Places(text)[0] + offset; });
        Xdotool({"click", "1"});
    }
    void Tap(std::initializer_list<SDL_GamepadButton> buttons) {
        for (const SDL_GamepadButton button : buttons) {
            for (const bool isDown : {true, false})
                Until("the gamepad", [=, this] {
                    SDL_SetJoystickVirtualButton(pad, button, isDown);
                    return SDL_GetJoystickButton(pad, button) == isDown;
                });
            Settle();
        }
    }
    void Look(const std::string& name) {
        Settle();
        Do([=, this] { pictures.push_back(UNWRAP(Get<Renderer>().Screenshot())); });
        if (const String kept = GetEnvironment("XGE_TEST_PICTURES"); !kept.empty())
            Do([=, this] { REQUIRE_OK(WritePng(Format("{}/{}.png", kept, StringView(name)), pictures.back())); });
    }

    Entity Named(StringView name) const { return FindByName(Get<ecs::World>(), name); }
    StringView Name() const {
        return Get<Pools>().Read(Get<ecs::Entities>().Get<const UiTextField>(Named("name"))->text);
    }
    bool HasKeyIn(StringView slot) const {
        return Get<ecs::Entities>().Get<const Parent>(Named("key"))->entity == Named(slot);
    }
    bool IsKeyInSight() const {
        const auto y = [&](StringView name) { return CenterOf(ecs::World(Get<ecs::World>().Id()), Named(name))->y; };
        return y("key") < y("bag") + 70;
    }

    /// Arabic and then Japanese, which `choose` picks by moving one option down.
    void SwitchLanguages(const std::string& device, const std::function<void()>& choose) {
        Look(device + "-en");
        for (const char* language : {"ar", "ja"}) {
            choose();
            Until(language, [=, this] { return Get<PlayerSettings>().language == language; });
            Look(device + "-" + language);
            Do([this] { CHECK(UNWRAP(CompareImages(pictures.back(), pictures[pictures.size() - 2])).mean > 0.2); });
        }
        Do([this] {
            for (const char* text : {"مفتاح", "鍵"}) CHECK(Get<Canvas>().CanDraw(text));
            CHECK(test::ReadFile(folder / "data/Bag/settings.json").find("\"ja\"") != std::string::npos);
        });
    }

    std::vector<std::pair<std::string, Step>> steps;
    size_t done = 0;
    std::string window;
    SDL_Joystick* pad = nullptr;
    std::vector<Image> pictures;
};

constexpr const char* kNeeds = "this needs Xvfb, xdotool, setxkbmap and the test fonts";

} // namespace

TEST_CASE_FIXTURE(Player, "real keys and a mouse type a name, scroll, drag, rebind a key and switch languages") {
    if (!Open()) SKIP(kNeeds);
    MoveTo("name");
    Xdotool({"click", "1"});
    Xdotool({"key", "--delay", "40", "Z", "o", "eacute", "space", "F", "r", "a", "n", "ccedilla", "o", "i", "s"});
    Until("the name", [this] { return Name() == "Zoé François"; });
    Do([this] { CHECK_FALSE(IsKeyInSight()); });
    MoveTo("bag");
    Xdotool({"click", "--repeat", "12", "--delay", "10", "5"});
    Until("scrolling", [this] { return IsKeyInSight(); });
    MoveTo("key");
    Xdotool({"mousedown", "1"});
    MoveTo("s26");
    Look("mouse-drag");
    Xdotool({"mouseup", "1"});
    Until("the drop", [this] { return HasKeyIn("s26"); });

    Xdotool({"key", "F2"});
    Until("the capture", [this] { return Get<Window>().State().relativeMouse; });
    Xdotool({"key", "Escape"});
    Click("Options");
    Xdotool({"key", "ctrl+shift+Tab"});
    Click("Space");
    UntilShown("Press a key or a mouse button.");
    Xdotool({"key", "b"});
    UntilShown("Also used for: {name}");
    Do([this] { CHECK(ControlsOf("jump") == "B GamepadSouth "); });
    Look("mouse-conflict");

    Xdotool({"key", "ctrl+Tab"});
    Xdotool({"key", "Down"});
    SwitchLanguages("mouse", [this] { Xdotool({"key", "Return", "Down", "Return"}); });
    Click("Back");
    Click("Resume");
    Until("the game", [this] { return !IsPaused() && Get<Window>().State().relativeMouse; });
    Look("mouse-bag");
    Play();
}

TEST_CASE_FIXTURE(Player, "a gamepad alone does the same") {
    if (!Open()) SKIP(kNeeds);
    constexpr auto kUp = SDL_GAMEPAD_BUTTON_DPAD_UP, kDown = SDL_GAMEPAD_BUTTON_DPAD_DOWN;
    constexpr auto kRight = SDL_GAMEPAD_BUTTON_DPAD_RIGHT, kLeft = SDL_GAMEPAD_BUTTON_DPAD_LEFT;
    constexpr auto kSouth = SDL_GAMEPAD_BUTTON_SOUTH, kEast = SDL_GAMEPAD_BUTTON_EAST;
    constexpr auto kNorth = SDL_GAMEPAD_BUTTON_NORTH, kStart = SDL_GAMEPAD_BUTTON_START;
    constexpr auto kPrevious = SDL_GAMEPAD_BUTTON_LEFT_SHOULDER, kNext = SDL_GAMEPAD_BUTTON_RIGHT_SHOULDER;
    SDL_VirtualJoystickDesc desc;
    SDL_INIT_INTERFACE(&desc);
    desc.type = SDL_JOYSTICK_TYPE_GAMEPAD;
    desc.naxes = SDL_GAMEPAD_AXIS_COUNT;
    desc.nbuttons = SDL_GAMEPAD_BUTTON_COUNT;
    const SDL_JoystickID id = SDL_AttachVirtualJoystick(&desc);
    pad = SDL_OpenJoystick(id);
    REQUIRE(pad);
    Settle();

    Tap({kSouth, kPrevious, kSouth, kNorth, kLeft, kSouth});
    Until("the name", [this] { return Name() == "à é"; });
    Look("pad-keyboard");
    Tap({kEast, kDown, kLeft, kLeft, kDown, kDown, kDown, kDown, kDown, kDown, kDown});
    Until("scrolling", [this] { return IsKeyInSight(); });
    Tap({kSouth, kUp, kRight});
    Look("pad-drag");
    Tap({kSouth});
    Until("the drop", [this] { return HasKeyIn("s25"); });

    Tap({kStart, kUp, kUp, kSouth, kPrevious, kDown, kRight, kSouth});
    UntilShown("Press a button on the gamepad.");
    Look("pad-prompt");
    Tap({kNorth});
    UntilShown("Also used for: {name}");
    Do([this] { CHECK(ControlsOf("jump") == "GamepadNorth Space "); });
    Tap({kNext, kDown});
    SwitchLanguages("pad", [&] { Tap({kSouth, kDown, kSouth}); });
    Tap({kStart});
    Until("the game", [this] { return !IsPaused(); });
    Do([&] {
        SDL_CloseJoystick(pad);
        SDL_DetachVirtualJoystick(id);
    });
    Play();
}
