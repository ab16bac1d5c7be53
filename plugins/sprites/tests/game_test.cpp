// Sheets, clips and cameras in a running game.
#include "../../../tests/projects/project.h"
#include "pictures.h"

#include <xg/assets/library.h>
#include <xg/platform/input.h>
#include <xg/runtime/embedding.h>
#include <xg/runtime/script_module.h>
#include <xg/scene/names.h>
#include <xg/scene/teleport.h>
#include <xg/sprites/sprites.h>

using namespace xg;
using namespace art;

namespace {

std::string Fixture(const std::string& name) {
    return test::ReadFile(test::SourceDir() + "/plugins/sprites/tests/sheets/" + name);
}

struct Listener : ScriptModule {
    explicit Listener(std::string& log) : heard(log) {}
    Result<> Init(ScriptEngine*) override {
        return On<SpriteEvent>([this](const SpriteEvent& event) { heard += "MLF"[size_t(event.kind)]; });
    }
    std::string& heard;
};

struct Project {
    Project() {
        folder.Write("project.json", R"({"version": 1, "name": "flat"})");
        for (const std::string name : {"hero.json", "hero.sprites.json"}) folder.Write("assets/" + name, Fixture(name));
        REQUIRE_OK(
            WritePng(folder / "assets/hero.png", Paint(24, 8, [](uint32_t x, uint32_t) { return kRed >> x / 8 * 8; })));
    }

    test::TempDir folder;
};

struct Game : Project {
    ecs::Entities& Entities() const { return World().Get<ecs::Entities>(); }
    ecs::World& World() const { return *engine.Scripts().GetSystem<ecs::World>(ScriptId::Root); }
    Result<Handle<const SpriteSheet>> Load(const std::string& name, const std::string& text) const {
        folder.Write("assets/" + name, text);
        return World().Get<AssetLibrary>().Load(AssetRef<SpriteSheet>(name.c_str()));
    }
    void Tick(int ticks = 1) {
        while (ticks-- > 0) REQUIRE_OK(engine.Tick());
    }
    /// The frame of every third tick, which is every 50 ms.
    std::string Frames(Entity entity, int count) {
        std::string frames;
        while (count-- > 0) {
            Tick();
            frames += char('0' + Entities().Get<const SpriteRenderer>(entity)->frame);
            Tick(2);
        }
        return frames;
    }

    std::string heard;
    Engine engine = UNWRAP(
        Engine::Create({.folder = folder.Path(), .options = {.renderer = "none", .headless = true, .threads = 1}}));
};

} // namespace

TEST_CASE("clips play with their timings, directions, repeats and events") {
    Game game;
    REQUIRE_OK(game.engine.Scripts().Add<Listener>(ScriptId::Root, "listener", game.heard));
    const Entity hero = game.Entities().Create(Transform{}, SpriteRenderer{.sheet = "hero.json"});
    const auto play = [&](StringView clip, int count, const SpriteClipOptions& options = {}) {
        game.heard.clear();
        REQUIRE_OK(PlaySprite(game.World(), hero, clip, options));
        const std::string frames = game.Frames(hero, count);
        return frames + " " + game.heard;
    };
    CHECK(play("forward", 12) == "001220012222 MLMF");
    CHECK(play("forward", 2) == "22 ");
    CHECK(play("forward", 7, {.times = 1, .restart = true}) == "0012222 MF");
    CHECK(play("reverse", 7) == "2210000 MF");
    CHECK(play("pingpong", 13) == "0012210012222 MMLMF");
    CHECK(play("back", 13) == "2210012210012 MMLMM");
    CHECK(play("reverse", 5, {.speed = 2, .times = -1}) == "21020 MLM");
    CHECK_ERROR(PlaySprite(game.World(), hero, "fly"), Code::NotFound, "hero.json has no clip 'fly'; it has 'forward'");

    game.Entities().Get<SpriteRenderer>(hero)->sheet = "hero.sprites.json";
    CHECK(play("blink", 12) == "220022002222 F");
}

TEST_CASE("a saved game goes on from the middle of a clip, a shake and a spray") {
    Game game;
    const Entity hero = game.Entities().Create(Transform{{50, 0, 0}}, SpriteRenderer{.sheet = "hero.json"},
                                               ParticleEmitter2D{.duration = 0.2f});
    game.Entities().Create(Transform{}, Camera2D{.follow = hero, .hasArrived = true});
    REQUIRE_OK(PlaySprite(game.World(), hero, "back"));
    REQUIRE_OK(Cameras2D(game.World().Id()).Shake(4, 1));
    game.Tick(7);
    REQUIRE_OK(game.engine.SaveGame(game.folder / "game.save"));
    const std::string frames = game.Frames(hero, 8);
    const uint64_t hash = UNWRAP(game.engine.StateHash());
    REQUIRE_OK(game.engine.LoadGame(game.folder / "game.save"));
    CHECK(game.Frames(hero, 8) == frames);
    CHECK(UNWRAP(game.engine.StateHash()) == hash);
}

TEST_CASE("a slice is found from its frame on, and flips with the sprite") {
    Game game;
    const Entity hero = game.Entities().Create(SpriteRenderer{.sheet = "hero.json", .flipX = true});
    CHECK(!UNWRAP(SpriteSlice(game.World(), hero, "hit")).exists);
    game.Entities().Get<SpriteRenderer>(hero)->frame = 2;
    const SpriteArea area = UNWRAP(SpriteSlice(game.World(), hero, "hit"));
    CHECK((area.exists && area.center == Vec2{-2, 3} && area.size == Vec2{4, 2}));
    CHECK_ERROR(SpriteSlice(game.World(), hero, "hurt"), Code::NotFound, "has no slice 'hurt'");

    const Entity strip = game.Entities().Create(SpriteRenderer{.texture = "hero.png", .region = {.x = 4}, .pivot = {}});
    const SpriteArea whole = UNWRAP(SpriteBounds(game.World(), strip));
    CHECK((whole.center == Vec2{10, 4} && whole.size == Vec2{20, 8}));
}

TEST_CASE("a folder's pictures are packed whole, in the order of their numbers") {
    Game game;
    game.folder.Write("assets/run/notes.txt", "");
    for (uint32_t index = 1; index <= 12; ++index)
        REQUIRE_OK(
            WritePng(game.folder / Format("assets/run/{}.png", index).c_str(), Plain(index * 3, 40 - index, index)));
    const auto sheet = UNWRAP(game.Load("all.sprites.json", R"({"pictures": ["hero.png", "run"],
        "clips": [{"name": "run", "pictures": "run/"}]})"));
    const auto atlas = UNWRAP(game.World().Get<AssetLibrary>().Load(sheet->texture));
    const Image image{atlas->width, atlas->height, Array<uint8_t>(atlas->Mip(0))};
    REQUIRE(sheet->FindClip("run")->steps.size() == 12);
    for (uint32_t index = 1; index <= 12; ++index) {
        const SheetFrame& frame = sheet->frames[sheet->FindClip("run")->steps[index - 1].frame];
        CHECK(frame.name == Format("run/{}", index));
        CHECK(ColorAt(image, frame.region.x, frame.region.y) == index);
        CHECK(CountOf(image, index) == int(index * 3 * (40 - index)));
    }
}

TEST_CASE("a broken sheet names its file and the cause, and one saved as UTF-16 loads") {
    Game game;
    auto check = [&, number = 0](const std::string& ending, const std::string& text, StringView cause) mutable {
        const std::string name = std::to_string(++number) + ending;
        const Result<Handle<const SpriteSheet>> loaded = game.Load(name, text);
        CHECK_MESSAGE((!loaded && loaded.Message().Contains(cause) && loaded.Message().Contains(name)),
                      loaded.Message());
    };
    check(".sprites.json", R"({"picture": "hero.png"})", "give a cell's size");
    check(".sprites.json", R"({"picture": "hero.png", "cell": [8, 9]})", "8x9 does not fit in hero.png");
    check(".sprites.json", R"({"picture": "gone.png", "cell": [8, 8]})", "gone.png");
    check(".sprites.json", R"({"picture": "hero.png", "cell": [8, 8], "clips": [{"name": "a", "to": 3}]})",
          "clips[0] (\"a\"): there is no frame 3");
    std::string text = Fixture("hero.json");
    check(".json", text.substr(0, 400), ":4:49:");
    check(".json", std::string(text).replace(text.find("\"to\": 2"), 7, "\"to\": 9"), "tag \"forward\"");
    check(".json", std::string(text).replace(text.find("hero.png"), 4, "gone"), "gone.png is not there");
    std::string tags, wordy = text;
    for (int tag = 0; tag < 3000; ++tag) tags += R"({"name": ")" + std::to_string(tag) + R"(", "to": 2},)";
    wordy.insert(wordy.find("step"), 100000, 'x');
    check(".json", wordy.insert(wordy.find(R"({"name": "forward")"), tags), "past the limit of 256 MiB");

    const test::Run all = test::RunXge({"check", game.folder.Path()});
    CHECK_MESSAGE((all.Said("there is no frame 3") && all.Said("tag \"forward\"")), all.out, all.err);
    CHECK_STATUS(test::RunXge({"check", game.folder / "assets/2.sprites.json"}), 1);

    std::string wide = "\xff\xfe";
    for (const char letter : text) wide += {letter, '\0'};
    CHECK(UNWRAP(game.Load("wide.json", wide))->frames[0].name == "hero 10");
}

TEST_CASE("a sheet past its limits is refused") {
    Game game;
    REQUIRE_OK(WritePng(game.folder / "assets/most.png", Plain(256, 256, kRed)));
    REQUIRE_OK(WritePng(game.folder / "assets/wide.png", Plain(8193, 8, kRed)));
    auto load = [&, number = 0](const std::string& picture, int clips, int lastFrame) mutable {
        std::string text = R"({"picture": ")" + picture + R"(", "cell": [1, 1], "clips": [)";
        for (int clip = 0; clip < clips; ++clip)
            text += Format(R"({}{{"name": "{}", "to": {}}})", clip > 0 ? "," : "", clip, lastFrame).c_str();
        return game.Load(std::to_string(++number) + ".sprites.json", text + "]}");
    };
    CHECK(UNWRAP(load("most.png", 0, 0))->frames.size() == 65'536);
    CHECK_ERROR(load("wide.png", 0, 0), Code::LimitExceeded, "65536 frames");
    CHECK(UNWRAP(load("hero.png", 4096, 0))->FindClip("4095"));
    CHECK_ERROR(load("hero.png", 4097, 0), Code::LimitExceeded, "4096 clips");
    CHECK_ERROR(load("most.png", 17, 65'535), Code::LimitExceeded, "1048576 frames in all");
    CHECK_ERROR(game.Load("packed.sprites.json", R"({"pictures": ["wide.png"]})"), Code::LimitExceeded, "8192 by 8192");
}

TEST_CASE("the camera glides from one entity to another, unless the first has gone") {
    Game game;
    const Entity hero = game.Entities().Create(Transform{}), statue = game.Entities().Create(Transform{{80, 0, 0}});
    const Entity camera = game.Entities().Create(Transform{}, Camera2D{});
    const auto follow = [&](Entity entity, int ticks) {
        game.Entities().Get<Camera2D>(camera)->follow = entity;
        game.Tick(ticks);
        return game.Entities().Get<const Transform>(camera)->position.x;
    };
    REQUIRE_OK(Teleport(game.World(), hero, {}));
    CHECK(follow(statue, 1) == 80);
    CHECK(follow(hero, 1) > 60);
    game.Entities().Destroy(hero);
    CHECK(follow(statue, 1) == 80);
}

TEST_CASE("the HUD's view covers the camera's picture") {
    Game game;
    game.World().Get<Input>().screenSize = {1000, 600};
    game.Entities().Create(Transform{{70, 0, 0}},
                           Camera2D{.size = {320, 180}, .scaling = CameraScaling::Whole, .zoom = 2});
    const CanvasView view = UNWRAP(Cameras2D(game.World().Id()).HudView());
    CHECK((view.anchor == Vec2{20.0f / 1000, 30.0f / 600} && view.height == 200));
}

TEST_CASE("the camera follows smoothly, outside its dead zone and within its limits, and jumps with a teleport") {
    Game game;
    const Entity hero = game.Entities().Create(Transform{{100, 100, 0}});
    const Entity camera = game.Entities().Create(
        Transform{},
        Camera2D{
            .size = {160, 90}, .follow = hero, .followSeconds = 0.5f, .deadZone = {20, 20}, .limitMax = {1000, 0}});
    const auto moveTo = [&](float x, int ticks) {
        game.Entities().Get<Transform>(hero)->position.x = x;
        game.Tick(ticks);
        return game.Entities().Get<const Transform>(camera)->position.x;
    };
    CHECK(moveTo(100, 1) == 100);
    CHECK(moveTo(109, 5) == 100);
    CHECK(moveTo(210, 30) == doctest::Approx(163.2).epsilon(0.001));
    CHECK(moveTo(-500, 600) == 80);
    REQUIRE_OK(Teleport(game.World(), hero, {500, 100, 0}));
    CHECK(moveTo(500, 1) == 500);

    Cameras2D cameras(game.World().Id());
    const Vec2 still = UNWRAP(cameras.ScreenToWorld({}));
    REQUIRE_OK(cameras.Shake(5, 0.5f));
    game.Tick();
    const float stray = Distance(UNWRAP(cameras.ScreenToWorld({})), still);
    CHECK((stray > 0 && stray < 7.1f));
    game.Tick(31);
    CHECK(UNWRAP(cameras.ScreenToWorld({})) == still);
}

TEST_CASE("a local camera follows a shared entity, and is never half-way through its teleport") {
    Game game;
    const Entity hero = game.Entities().Create(Transform{{100, 0, 0}});
    REQUIRE_OK(OpenLocal(game.engine));
    ecs::Entities local(xg_local_world(game.engine.Id()));
    const Entity camera = local.Create(Transform{}, Camera2D{.follow = hero});
    game.Tick(2);
    CHECK(local.Get<const Transform>(camera)->position.x == 100);
    REQUIRE_OK(Teleport(game.World(), hero, {900, 0, 0}));
    game.Tick();
    CHECK(local.Get<const Transform>(camera)->position.x == 900);
    REQUIRE(xg_engine_draw_modules(game.engine.Id(), 0.5f) == Code::Ok);
    CHECK(UNWRAP(Simulation(game.engine.Id()).Pose(hero)).position.x == 900);
}

TEST_CASE("a Lua game with a local camera draws the same from its sources and exported") {
    const Project project;
    const test::TempDir& folder = project.folder;
    folder.Write("project.json", R"({"version": 1, "name": "flat", "hosts": ["lua"], "pixelArt": true,
        "modules": [{"type": "Game::Hero"}], "local": {"modules": [{"type": "Game::View"}]}})");
    folder.Write("assets/loose.sprites.json", R"({"pictures": ["hero.png"]})");
    folder.Write("scripts/game.lua", R"(
local Hero = xg.Module("Game.Hero")
function Hero:Init()
    local world = self:Require(xg.World)
    local hero = xg.entities:Create(xg.Transform { position = { 500, 300, 0 } }, xg.Name { text = "hero" },
                                    xg.SpriteRenderer { sheet = "hero.json" })
    world:PlaySprite(hero, "forward", { times = 1 })
    self:On(xg.SpriteEvent, function(_, event)
        if event.kind ~= "Finished" then return end
        xg.entities:Create(xg.Transform { position = { 500, 310, 0 } },
                           xg.SpriteRenderer { sheet = "loose.sprites.json", frameName = "hero" })
    end)
end
local View = xg.Module("Game.View")
function View:Init() xg.entities:Create(xg.Transform(), xg.Camera2D { size = { 30, 30 }, followName = "hero" }) end
function View:Draw()
    local pixel = self:Require(xg.Cameras2D):WorldToScreen({ 500, 290 })
    self:Require(xg.Canvas):AddRect(pixel, { 1, 1 }, { 1, 1, 1 })
end)");
    const auto check = [&](std::vector<std::string> command) {
        command.insert(command.end(),
                       {"--headless", "--ticks", "30", "--size", "64x64", "--screenshot", folder / "shot.png"});
        const test::Run run = test::RunProgram(command, {.environment = {"XGE_SOFTWARE_DRIVER=1"}});
        REQUIRE_STATUS(run, 0);
        const Image image = UNWRAP(ReadPng(folder / "shot.png"));
        CHECK(CountOf(image, kRed) == 16 * 16);
        CHECK(CountOf(image, kBlue) == 2 * 16 * 16);
        CHECK(ColorAt(image, 32, 52) == kWhite);
    };
    check({test::Program("xge"), "run", folder.Path()});
    if (XG_WINDOWS) return; // exports are made on Linux
    const test::TempDir out;
    const test::Run exported = test::RunXge({"export", folder.Path(), "--out", out / "game"});
    REQUIRE_STATUS(exported, 0);
    check({out / "game/game"});
}

TEST_CASE("a late sprite makes no pipeline, and shows a picture of which an export has only the compressed blocks") {
    if (XG_WINDOWS) SKIP("exports are made on Linux");
    const test::TempDir folder, out;
    folder.Write("project.json", R"({"version": 1, "hosts": ["lua"], "modules": [{"type": "Game::Late"}]})");
    folder.Write("assets/wall.material.json", R"({"version": 1, "baseColorMap": "brick.png"})");
    const auto halfClear = [](uint32_t x, uint32_t) { return x < 128 ? kRed : 0x80000080; };
    REQUIRE_OK(WritePng(folder / "assets/brick.png", Paint(256, 256, halfClear)));
    folder.Write("scripts/game.lua", R"(
local Late = xg.Module("Game.Late")
function Late:Init() self:After(0.1, "Show") end
function Late:Show()
    local unspelt = ("gnp.kcirb"):reverse()
    xg.entities:Create(xg.Transform(), xg.SpriteRenderer { texture = unspelt, lit = false }, xg.Light2D())
end)");
    const test::Run exported = test::RunXge({"export", folder.Path(), "--out", out / "game"});
    REQUIRE_STATUS(exported, 0);
    const test::Run run = test::RunProgram({out / "game/game", "--headless", "--ticks", "10", "--size", "64x64",
                                            "--screenshot", out / "shot.png", "--report", out / "report.json"},
                                           {.environment = {"XGE_SOFTWARE_DRIVER=1", "XGE_CACHE=" + out / "cache"}});
    REQUIRE_STATUS(run, 0);
    CHECK(test::ValueIn(test::ReadFile(out / "report.json"), "pipelines_in_play") == "0");
    const Image expected = Paint(64, 64, [](uint32_t x, uint32_t) { return x < 32 ? kRed : 0x40U; });
    CHECK(UNWRAP(CompareImages(UNWRAP(ReadPng(out / "shot.png")), expected)).largest <= 3);
}

TEST_CASE("xge view shows each frame of real Aseprite sheets as it is in their pictures") {
    if (test::MoreFilesDir().empty()) SKIP("XGE_TEST_MORE_FILES is not set");
    struct Case {
        std::string file, clip, time;
        PixelRect frame;
    };
    const test::TempDir folder;
    for (const Case& shown : {Case{"beetle/beetle", "Loop", "1.7", {64, 0, 64, 64}},
                              Case{"peachy/man", "WalkLeft", "0.15", {176, 0, 16, 24}},
                              Case{"peachy/countAndColours", "NumbersDown", "0.1", {448, 0, 32, 32}}}) {
        const std::string stem = test::MoreFilesDir() + "/aseprite/" + shown.file;
        const PixelRect frame = shown.frame;
        const test::Run run = test::RunXge(
            {"view", stem + ".json", "--animation", shown.clip, "--time", shown.time, "--headless", "--size",
             Format("{}x{}", frame.width + 2, frame.height + 2).c_str(), "--screenshot", folder / "shot.png"},
            {.environment = {"XGE_SOFTWARE_DRIVER=1"}});
        REQUIRE_STATUS(run, 0);
        const Image source = UNWRAP(ReadPng(stem + ".png"));
        const Image expected = Paint(frame.width + 2U, frame.height + 2U, [&](uint32_t x, uint32_t y) {
            const bool isInside = x - 1 < frame.width && y - 1 < frame.height;
            if (!isInside || source.Pixel(frame.x + x - 1, frame.y + y - 1)[3] == 0) return 0x808080U;
            return ColorAt(source, frame.x + x - 1, frame.y + y - 1);
        });
        CHECK(UNWRAP(CompareImages(UNWRAP(ReadPng(folder / "shot.png")), expected)).largest == 0);
    }
}
