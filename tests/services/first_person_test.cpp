// The manual's first-person scene, in each language.
#include "../projects/project.h"
#include "stage.h"

#include <xg/assets/image.h>
#include <xg/platform/desktop.h>
#include <xg/platform/file.h>
#include <xg/platform/input.h>
#include <xg/render/components.h>
#include <xg/render/renderer.h>
#include <xg/runtime/cameras.h>
#include <xg/runtime/game_window.h>
#include <xg/runtime/materials.h>

using namespace xg;
using test::Stage;

namespace {

constexpr Color kRed{1, 0.05f, 0.02f};

struct Language {
    std::string fence, host, file;
};
const Language kLua{"lua", "lua", "scripts/explorer.lua"}, kCSharp{"csharp", "coreclr", "code/Explorer.cs"};

struct Explorer : Stage {
    explicit Explorer(const Language& language)
        : Stage(test::kPhysics + (R"("name": "Explorer", "hosts": [")" + language.host) +
                R"("], "modules": [{"type": "Game::Explorer"}],)") {
        const std::string page = test::ReadFile(test::SourceDir() + "/docs/first-person.md");
        const std::string open = "```" + language.fence + "\n";
        const size_t start = page.find(open) + open.size();
        code = page.substr(start, page.find("```", start) - start);
        Write(language.file, code);
        Write("assets/stone.material.json", R"({"baseColor": [0.2, 0.25, 0.3]})");
        Write("scenes/hall.scene.json", R"({"version": 1, "entities": [
            {"components": {"Transform": {"position": [0, -0.5, 0], "scale": [30, 1, 30]},
                            "MeshRenderer": {"mesh": "builtin:cube", "material": "stone.material.json"}}},
            {"components": {"Transform": {"position": [-1, 2, -9], "scale": [1, 4, 1]},
                            "MeshRenderer": {"mesh": "builtin:cube", "material": "stone.material.json"}}}]})");
    }

    void Press(Key key) {
        Get<InputQueue>().Tap(key);
        Tick();
    }
    Color Paint() const { return UNWRAP(Get<Materials>().Read("made:paint")).baseColor; }

    std::string code;
};

void CheckReplay(const std::string& recording) {
    const test::Run replay = test::RunXge({"replay", recording, "--verify"});
    CHECK_STATUS(replay, 0);
}

void PlayRecordAndReload(const Language& language) {
    Explorer game(language);
    game.Start({.record = String(game.folder / "play.xrec")});
    game.Tick();
    game.Press(Key::MouseLeft);
    CHECK(game.Paint() == Color{});
    game.Get<InputQueue>().Push(Event::MouseMove({}, {127, 0}));
    game.Press(Key::MouseLeft);
    CHECK(game.Paint() == kRed);

    REQUIRE_OK(game.Get<GameWindow>().SetClipboard("Giza"));
    game.Press(Key::V);
    game.Press(Key::C);
    CHECK(UNWRAP(game.Get<GameWindow>().Clipboard()) == "Look at Giza");
    for (int tick = 0; tick < 6000 && game.Entities().Count() < 4; ++tick) {
        SleepSeconds(0.01);
        game.Tick();
    }
    CHECK(game.Entities().Count() == 4);
    game.Press(Key::Escape);
    REQUIRE_OK(game.engine->Scripts().Draw(1));
    CHECK(game.engine->Scripts().ErrorCount() == 0);
    game.SaveAndRestart();
    CheckReplay(game.folder / "play.xrec");

    // Init runs again, and asks for a white pyramid, the cursor and the hall.
    const uint64_t before = game.Hash();
    game.Write(language.file, game.code + "\n");
    REQUIRE_OK(game.engine->Reload(language.host));
    CHECK(game.Hash() == before);
    game.Tick(3);
    CHECK(game.Paint() == kRed);
    CHECK(!UNWRAP(game.Get<GameWindow>().IsCursorCaptured()));
    CHECK(game.Entities().Count() == 4);
}

} // namespace

TEST_CASE("in Lua it plays, replays, saves and reloads") { PlayRecordAndReload(kLua); }

TEST_CASE("in C# it plays, replays, saves and reloads") {
    if (!IsFile(test::BuildDir() + "/lib/xge/managed/Xge.dll")) SKIP("this needs the .NET SDK");
    PlayRecordAndReload(kCSharp);
}

TEST_CASE("an export finds the scene that a script loads in the background, and its assets") {
    const Explorer game(kLua);
    const test::Run exported = test::RunXge({"export", game.folder / "game", "--out", game.folder / "out"});
    REQUIRE_STATUS(exported, 0);
    const test::Run run = test::RunProgram({game.folder / "out/game", "--headless", "--renderer", "none", "--ticks",
                                            "3", "--report", game.folder / "report.json"});
    REQUIRE_STATUS(run, 0);
    CHECK_MESSAGE(!run.Said("warning"), run.err);
    CHECK(test::ValueIn(test::ReadFile(game.folder / "report.json"), "entities") == "4");
}

TEST_CASE("a loaded game draws the made mesh, in its changed material, where the camera says") {
    Explorer game(kLua);
    game.Start();
    game.Tick();
    game.Get<InputQueue>().Push(Event::MouseMove({}, {127, 0}));
    game.Press(Key::MouseLeft);
    game.Get<InputQueue>().Push(Event::MouseMove({}, {-60, -20}));
    game.Tick();
    REQUIRE_OK(game.engine->SaveGame(game.folder / "red.save"));

    game.Start({.renderer = "vulkan", .headless = true, .ticks = 2, .load = String(game.folder / "red.save")});
    REQUIRE_OK(game.engine->Run());
    const Image picture = UNWRAP(game.Get<Renderer>().Screenshot());
    Entity camera;
    game.Entities().ForEach([&](Entity entity, const Camera&) { camera = entity; });
    const auto isRedAt = [&](Vec3 point) {
        const Vec2 at = UNWRAP(game.Get<Cameras>().WorldToScreen(camera, point)).pixel;
        const uint8_t* pixel = picture.Pixel(uint32_t(at.x), uint32_t(at.y));
        return pixel[0] > 2 * pixel[2];
    };
    CHECK(isRedAt({2.9f, 0.05f, -4.05f}));
    CHECK(!isRedAt({3.1f, 0.05f, -4.05f}));
    CHECK(isRedAt({2, 1.85f, -5}));
    CHECK(!isRedAt({2.2f, 1.9f, -5}));
}

TEST_CASE("in a window it captures the cursor and uses the desktop's clipboard, and that replays without one") {
    if (!test::UseDisplay()) SKIP("this needs Xvfb");
    if (!RunProcess({.arguments = {"xdotool", "version"}})) SKIP("this needs xdotool");
    Window other = UNWRAP(Window::Create({.width = 8, .height = 8, .hidden = true}));
    REQUIRE_OK(Check(xg_clipboard_set("Giza")));
    const Explorer game(kLua);
    Process playing = test::StartProgram({test::Program("xge"), "run", game.folder / "game", "--renderer", "vulkan",
                                          "--record", game.folder / "play.xrec"});
    const test::Run focus = test::RunProgram(
        {"xdotool", "search", "--sync", "--onlyvisible", "--name", "Explorer", "windowfocus", "--sync"},
        {.timeoutSeconds = 60});
    REQUIRE_STATUS(focus, 0);

    // This process has to answer for its clipboard meanwhile.
    const auto eventually = [&](FunctionRef<bool()> holds) {
        for (int tries = 0; tries < 300; ++tries) {
            other.Poll();
            if (holds()) return true;
            SleepSeconds(0.1);
        }
        return false;
    };
    const auto reachesCorner = [] {
        return test::RunProgram({"xdotool", "mousemove", "1270", "1015", "getmouselocation"}).Said("x:1270 y:1015");
    };
    CHECK(eventually([&] { return !reachesCorner(); }));
    test::RunProgram({"xdotool", "key", "Escape"});
    CHECK(eventually(reachesCorner));

    test::RunProgram({"xdotool", "key", "v", "c"});
    CHECK(eventually([] {
        String copied;
        xg_clipboard_get(&copied);
        return copied == "Look at Giza";
    }));
    test::RunProgram({"xdotool", "key", "q"});
    REQUIRE_STATUS(test::Finish(playing, 120), 0);
    CheckReplay(game.folder / "play.xrec");
}
