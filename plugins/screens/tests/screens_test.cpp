// The screens in a game with no window, worked by events as a bot would.
#include "game.h"
#include "programs.h"

#include <xg/audio/audio.h>
#include <xg/base/replace.h>
#include <xg/net/memory_network.h>
#include <xg/net/network.h>
#include <xg/platform/file.h>
#include <xg/runtime/save_slots.h>
#include <xg/runtime/timeline.h>

using namespace xg;

namespace {

constexpr const char* kScript = R"(
local Walker = xg.Module("game.Walker")
function Walker:Init()
    self.body = xg.entities:Create(xg.Transform)
    self:On(xg.ScreenChosen, function(_, chosen) xg.entities:Get(self.body, xg.Transform).position.y = #chosen.name end)
end
function Walker:Update()
    local place, rules = xg.entities:Get(self.body, xg.Transform), xg.entities:Resource(xg.ScreenRules)
    place.position.x = place.position.x + 1
    if self:Require(xg.Actions):WasPressed("jump") then place.position.z = place.position.z + 1 end
    if self:Require(xg.Actions):WasPressed("jump", 6) then place.position.z = place.position.z + 10 end
    if self:Require(xg.Input):WasPressed("O") then self:Require(xg.Screens):Run("Options") end
    rules.summary, rules.value = "Camp {}", "3"
end

local Bot = xg.Module("game.Bot")
function Bot:Update()
    if self:Require(xg.Engine):TickCount() % 20 == 10 then self:Require(xg.InputQueue):Tap("Escape") end
end
)";

struct Played : Game {
    void Open(const std::string& screens = "", const std::string& keys = "", RunOptions options = {}) {
        Write("scripts/game.lua", kScript);
        Write("project.json", R"({"name": "Played", "hosts": ["lua"], "input": "input.json", "bot": "game::Bot", )" +
                                  keys + R"("modules": [{"type": "game::Walker"}], "screens": {)" + screens +
                                  R"("enabled": true}})");
        options.renderer = "none";
        options.headless = true;
        Start(options);
    }
    ~Played() {
        if (engine) CHECK(engine->Scripts().ErrorCount() + xg_local_error_count(engine->Id()) == 0);
    }

    void Wait(int ticks = 3) {
        while (ticks-- > 0) REQUIRE_OK(engine->Tick());
    }
    void Send(Span<const Event> events) {
        Get<InputQueue>().Push(events);
        Wait(4);
    }
    void Tap(Key key) { Send({Event::KeyDown(key), Event::KeyUp(key)}); }
    void Tap(PadControl control) { Send({Event::Pad(pad, control, 1), Event::Pad(pad, control, 0)}); }
    void Tap(auto first, auto second, auto... rest) {
        Tap(first);
        Tap(second, rest...);
    }
    void Click(StringView text, size_t which = 0) {
        const std::vector<Vec2> places = Places(text);
        REQUIRE_MESSAGE(which < places.size(), "nothing says ", text);
        Send({Event::MouseMove(places[which], {1, 1})});
        Tap(Key::MouseLeft);
    }
    Vec3 Walked() const {
        Vec3 position;
        Get<ecs::Entities>().ForEach([&](const Transform& place) { position = place.position; });
        return position;
    }
    Array<SlotInfo> Saves() const { return UNWRAP(Get<SaveSlots>().List()); }

    uint32_t pad = 0;
};

using enum PadControl;

} // namespace

TEST_CASE_FIXTURE(Played, "the pause menu stops a game that knows nothing of it, and a recording holds the pause") {
    const std::string recording = folder / "play.xrec";
    Open(R"("buttons": ["Give up"],)", "", {.record = StringView(recording)});
    Wait();
    CHECK(Local().Id() == ecs::WorldId());
    Tap(Key::Escape);
    const Vec3 paused = Walked();
    Tap(Key::K, North);
    CHECK((IsPaused() && Shows("Paused") && Walked() == paused));
    Tap(Key::Space); // Resume, and no jump
    CHECK((!IsPaused() && !Shows("Paused") && Walked().x > paused.x && Walked().z == 0));
    Tap(PadControl::Start);
    CHECK(IsPaused());
    Tap(PadControl::Start);
    CHECK_FALSE(IsPaused());
    Tap(Key::Escape);
    Click("Give up");
    CHECK((!IsPaused() && Walked().y == 7));
    Tap(Key::O);
    CHECK((IsPaused() && Shows("Restore defaults")));
    Tap(Key::Escape);
    CHECK(ecs::Entities(Local().Id()).Count() == 0);

    const uint64_t hash = UNWRAP(engine->StateHash()), end = engine->Scripts().TickCount();
    REQUIRE_OK(Get<Timeline>().Seek(9));
    CHECK(Walked() == paused);
    REQUIRE_OK(Get<Timeline>().Seek(end));
    CHECK(UNWRAP(engine->StateHash()) == hash);
    Open(R"("buttons": ["Give up"],)", "", {.replay = StringView(recording), .verify = true});
    REQUIRE_OK(engine->Run());
    CHECK(UNWRAP(engine->StateHash()) == hash);
    CHECK(Local().Id() == ecs::WorldId());
}

TEST_CASE_FIXTURE(Played, "the seventh gamepad works the menus, and the game gets only what they leave") {
    SUBCASE("with a pause action") {}
    SUBCASE("with none") { Write("input.json", R"({"actions": [{"action": "jump", "controls": ["GamepadSouth"]}]})"); }
    Open();
    pad = 6;
    Tap(PadControl::Start);
    CHECK((IsPaused() && Shows("Paused")));
    Tap(South); // Resume, and no jump
    CHECK((!IsPaused() && Walked().z == 0));
    Tap(PadControl::Start, Down, South);
    CHECK(Shows("Empty"));
    Tap(PadControl::Start, South);
    CHECK((!IsPaused() && Walked().z == 10));
}

TEST_CASE_FIXTURE(Played, "a bot plays on in a pause, a reload ends one, and the rules and a session forbid one") {
    Open("", "", {.autoplay = true});
    Wait(80);
    CHECK((Walked().x > 35 && Walked().x < 45));

    Open("", R"("network": {"enabled": true},)");
    Tap(Key::Escape);
    REQUIRE_OK(engine->Reload("lua"));
    Wait();
    CHECK((!IsPaused() && !Shows("Paused")));
    Get<ecs::World>().Get<ScreenRules>().canPause = false;
    Tap(Key::Escape);
    CHECK_FALSE(Shows("Resume"));
    Get<ecs::World>().Get<ScreenRules>().canPause = true;

    MemoryNetwork wires;
    REQUIRE_OK(Get<Network>().HostOn(wires.ServerEnd()));
    Tap(Key::Escape);
    CHECK((!IsPaused() && Shows("Menu") && Shows("Options") && !Shows("Save game")));
    engine.reset();
}

TEST_CASE_FIXTURE(Played, "slots ask before they overwrite, load or delete, and a loaded game is not paused") {
    Open(R"("slots": 3,)");
    Tap(Key::Escape);
    const float saved = Walked().x;
    Click("Save game");
    CHECK(Places("Empty").size() == 3);
    Click("Slot 2");
    REQUIRE(Saves().size() == 1);
    CHECK((Saves()[0].slot == "slot2" && Shows("Camp 3") && Shows("Saved.") && Places("Empty").size() == 2));

    Tap(PadControl::Start);
    Wait(20);
    Tap(PadControl::Start, Down, South, Down, South);
    CHECK(Shows("Overwrite this save?"));
    Tap(South); // the first answer loses nothing
    CHECK(Saves()[0].playTime < 0.4);
    Tap(East, Down, South, South, Right, South);
    CHECK((!IsPaused() && !Shows("Load game") && Walked().x > saved && Walked().x < saved + 5));

    Tap(Key::Escape, Key::Down, Key::Enter, Key::Down, Key::Enter, Key::Right, Key::Enter);
    CHECK(Saves()[0].playTime < 0.8);
    CHECK(Shows("Saved."));
    Tap(Key::Right, Key::Enter, Key::Escape);
    CHECK(Saves().size() == 1);
    Tap(Key::Enter, Key::Right, Key::Enter);
    CHECK((Saves().empty() && Places("Empty").size() == 3));

    REQUIRE_OK(WriteTextFile(engine->SavePath("broken"), "not a save"));
    Tap(Key::Escape);
    Click("Load game");
    CHECK((Shows("Broken") && Shows("This save cannot be read.")));
}

TEST_CASE_FIXTURE(Played, "the options change the settings with a gamepad alone, and undo a mode that is not kept") {
    Write("texts.csv", "key,en,fr,it\nOptions,Settings,,Opzioni\n");
    Open("", R"("translations": ["texts.csv"], "audio": {"enabled": true},)");
    const auto& settings = Get<PlayerSettings>();
    const auto& table = Get<StringTable>();
    CHECK((table.Translate("Options", "en") == "Settings" && table.Translate("Options", "it") == "Opzioni"));
    CHECK((table.Translate("Resume", "fr") == "Reprendre" && table.Translate("Resume", "it") == "Resume"));

    Tap(PadControl::Start, Up, Up, South, Down, South, Down, South);
    CHECK(settings.language == "fr");
    Tap(Down, South, Down, South, Down, Down, Left, Left);
    CHECK(settings.UiScale() == 1.1f);
    CHECK((Get<Audio>().Volume("music") == doctest::Approx(0.9) && Shows("90%") && settings.volumes.size() == 1));

    Tap(RightShoulder, Down, South, Down, South);
    CHECK((settings.windowMode == WindowModeChoice::Borderless && Shows("Keep these settings?")));
    Wait(13 * 60);
    CHECK(settings.windowMode == WindowModeChoice::Default);
    Tap(South, Down, South, Right, South, Down, South);
    Tap(Down, South, Down, South, Down, South, Down, South, Down, South, Up, South);
    CHECK((settings.windowMode == WindowModeChoice::Borderless && settings.vsync == VsyncChoice::Off));
    CHECK((settings.frameCap == 30 && settings.quality == "low" && settings.RenderScale() == 0.85f));
    Tap(Down, South, Down, Down, Down, Down, South);
    CHECK(settings.antiAliasing == AntiAliasingChoice::Temporal);

    Click("Restore defaults");
    Tap(Right, South);
    CHECK((settings.frameCap == 0 && settings.quality.empty() && settings.vsync == VsyncChoice::Default));
    CHECK(settings.antiAliasing == AntiAliasingChoice::Default);
    CHECK(settings.UiScale() == 1.1f); // on another page
}

TEST_CASE_FIXTURE(Played, "rebinding shows conflicts, can be cancelled, and is reset") {
    Open();
    Tap(Key::O, LeftShoulder);
    CHECK(Shows("Open bag"));
    Click("Space");
    Tap(Key::B);
    CHECK(ControlsOf("jump") == "B GamepadSouth ");
    CHECK(Places("Also used for: {name}").size() == 2);
    Tap(Key::Enter, Key::Escape, Key::Enter, East, Key::Enter);
    Wait(7 * 60);
    CHECK((ControlsOf("jump") == "B GamepadSouth " && Shows("Jump") && !Shows("Wait to leave it as it is.")));
    Tap(Key::Enter, Key::Enter, Right, South, Key::X, PadControl::Start);
    CHECK((ControlsOf("jump") == "GamepadStart Enter " && Shows("Jump")));
    Tap(South, East);
    CHECK((ControlsOf("jump") == "GamepadEast Enter " && !Shows("Also used for: {name}")));
    Tap(Key::Escape, Key::Enter);
    CHECK(Walked().z == 1);

    Tap(Key::O, LeftShoulder);
    Click("Restore defaults");
    Tap(Key::Right, Key::Enter);
    CHECK(ControlsOf("jump") == "Space GamepadSouth ");
}

TEST_CASE_FIXTURE(Played, "each of eight players is rebound alone") {
    Open(R"("players": 8,)");
    Tap(Key::O, LeftShoulder);
    Vec2 chooser;
    Local().Get<ecs::Entities>().ForEach([&](Entity entity, const UiDropdown& dropdown) {
        const std::optional<Vec2> center = CenterOf(Local(), entity);
        if (center && dropdown.options.size() == 8) chooser = *center;
    });
    Send({Event::MouseMove(chooser, {1, 1}), Event::KeyDown(Key::MouseLeft), Event::KeyUp(Key::MouseLeft)});
    for (int player = 0; player < 7; ++player) Tap(Key::Down);
    Tap(Key::Enter);
    CHECK_FALSE(Shows("Space"));
    Tap(Key::Down, Key::Enter, Key::K);
    size_t rebound = 0;
    for (uint32_t player = 0; player < 8; ++player)
        rebound += UNWRAP(Get<Actions>().BoundTo("K", player)).size() << player;
    CHECK(rebound == 1U << 7);
}

TEST_CASE_FIXTURE(Played, "a project's copies are checked, used and exported, and a broken one pauses nothing") {
    Open(R"("hide": ["load", "controls"],)", R"("translations": [],)");
    const std::string game = folder / "game", pause = game + "/scenes/screens/pause.scene.json";
    CHECK(test::RunXge({"screens", game, "paws"}).Said("no prefab is named 'paws'"));
    REQUIRE_STATUS(test::RunXge({"screens", game}), 0);
    const String restyled = Replace(test::ReadFile(pause), "Paused", "Take five");
    REQUIRE_OK(WriteTextFile(pause, restyled));
    REQUIRE_STATUS(test::RunXge({"screens", game, "pause"}), 0);
    Open(R"("hide": ["load", "controls", "lode"],)", R"("translations": ["screens.csv"],)");
    const test::Run check = test::RunXge({"check", game});
    CHECK_MESSAGE((check.Said(R"(the id "lode")") && check.Said("1 warning")), check.out, check.err);
    Tap(Key::Escape);
    CHECK((Shows("Take five") && Shows("Save game") && !Shows("Load game")));
    Click("Options");
    Tap(LeftShoulder);
    CHECK((Shows("Quality") && !Shows("Jump")));

    Tap(PadControl::Start);
    REQUIRE_OK(WriteTextFile(pause, Replace(restyled, "UiModal", "UiStyle")));
    const test::LogCapture log;
    Tap(Key::Escape);
    CHECK((!IsPaused() && log.Contains("has no UiModal")));

    REQUIRE_STATUS(test::RunXge({"export", game, "--out", folder / "out"}), 0);
    CHECK(test::RunProgram({folder / "out/game", "--headless", "--renderer", "none", "--autoplay", "--ticks", "15"})
              .Said("has no UiModal"));
}

TEST_CASE_FIXTURE(Played, "the manual's script runs") {
    const std::string page = test::ReadFile(test::SourceDir() + "/docs/screens.md");
    const size_t start = page.find("```lua\n") + 7;
    Write("scripts/camp.lua", page.substr(start, page.find("```", start) - start));
    Open(R"("buttons": ["Give up"],)", R"("local": {},)");
    REQUIRE_OK(engine->Scripts().Add({.typeName = "game::Camp"}));
    const test::LogCapture log;
    Tap(Key::F2);
    CHECK(Shows("Slot 1"));
    Tap(Key::Escape, Key::Escape);
    Click("Give up");
    CHECK(log.Contains("the player gave up"));
}
