// Local entities and modules, and what a recording keeps of the UI.
#include "programs.h"
#include "screen.h"

#include <xg/assets/library.h>
#include <xg/platform/path.h>
#include <xg/render/components.h>
#include <xg/render/renderer.h>
#include <xg/runtime/embedding.h>
#include <xg/runtime/timeline.h>
#include <xg/scene/names.h>

using namespace xg;

namespace {

constexpr const char* kScripts = R"(
local Buy = xg.Message("shop.Buy", { item = "" })
local Purse = xg.Component("shop.Purse", { gold = 100, last = "", language = "" })

local Shop = xg.Module("shop.Shop")
function Shop:Init()
    self.purse = xg.entities:Create(Purse)
    self.settings = self:Require(xg.PlayerSettings)
    self:On(Buy, function(_, buy)
        local purse = xg.entities:Get(self.purse, Purse)
        purse.gold, purse.last = purse.gold - 10, buy.item
    end)
end
function Shop:Update() xg.entities:Get(self.purse, Purse).language = self.settings:Language() end

local Menu = xg.Module("shop.Menu", { item = "", frames = 0 })
function Menu:Init()
    self.label = self:Require(xg.World):FindByName("gold")
    self:On(xg.UiEvent, function(_, event)
        if event.kind ~= "Activated" then return end
        self:SendToSimulation(Buy { item = self.item })
        self:Require(xg.PlayerSettings):SetLanguage("fr")
    end)
end
function Menu:Update()
    self.frames = self.frames + 1
    xg.entities:Destroy(xg.entities:Create(xg.UiLabel { text = ("garbage %d "):format(self.frames):rep(300) }))
    local purse = xg.shared:Get(xg.shared:With(Purse)[1], Purse)
    xg.entities:Get(self.label, xg.UiLabel).text = ("%d %s %s"):format(purse.gold, purse.last, purse.language)
    purse.gold = 0 -- only a copy
end
)";

struct Shop : Screen {
    Shop()
        : Screen(R"({"hosts": ["lua"], "modules": [{"type": "shop::Shop"}],
                     "local": {"scene": "scenes/menu.scene.json", "modules": [{"type": "shop::Menu", "fields": {"item": "épée"}}]}})") {
        folder.Write("scripts/shop.lua", kScripts);
        folder.Write("scenes/menu.scene.json", R"({"version": 1, "entities": [
            {"id": "buy", "name": "buy", "components": {"UiElement": {}, "UiButton": {}, "UiLabel": {"text": "Buy"}}},
            {"id": "gold", "name": "gold", "components": {"UiElement": {}, "UiLabel": {}}}]})");
    }
    StringView Label(StringView name) const {
        const ecs::World local(xg_local_world(engine->Id()));
        return Get<Pools>().Read(ecs::Entities(local.Id()).Get<const UiLabel>(FindByName(local, name))->text);
    }
};

bool IsNear(const uint8_t* pixel, Vec3 color) {
    return Distance(Vec3{float(pixel[0]), float(pixel[1]), float(pixel[2])}, color) < 12;
}

} // namespace

TEST_CASE_FIXTURE(Shop, "a local module reads the simulation, and changes it only through recorded input") {
    const std::string recording = folder / "play.xrec";
    Open({.record = StringView(recording)});
    Wait(3);
    CHECK(Label("gold") == "100  ");
    Tap(Key::Enter);
    CHECK_FALSE(Game().WasPressed(Key::Enter));
    Wait(600); // the pools are swept meanwhile
    CHECK(Label("gold") == "90 épée fr");
    CHECK(Label("buy") == "Buy");
    CHECK(Get<ecs::Entities>().Count() == 1);
    CHECK(xg_local_error_count(engine->Id()) == 0);
    const uint64_t hash = UNWRAP(engine->StateHash());

    Open({.replay = StringView(recording), .verify = true});
    REQUIRE_OK(engine->Run());
    CHECK(UNWRAP(engine->StateHash()) == hash);
    CHECK(Label("gold") == "90 épée fr");
}

TEST_CASE_FIXTURE(Shop, "local entities are in no hash, outlast loads and rewinds, and start afresh at a reload") {
    Open();
    Wait(2);
    const uint64_t hash = UNWRAP(engine->StateHash());
    const std::string save = folder / "game.save";
    REQUIRE_OK(engine->SaveGame(save));
    entities = ecs::Entities(xg_local_world(engine->Id()));
    const Entity own = entities.Create(UiLabel{.text = Intern("mine")});
    CHECK(UNWRAP(engine->StateHash()) == hash);

    Tap(Key::Enter);
    Wait(5);
    REQUIRE_OK(Timeline(engine->Id()).Seek(6));
    Tick();
    CHECK(Label("gold") == "90 épée fr");
    REQUIRE_OK(Timeline(engine->Id()).Seek(2));
    CHECK(UNWRAP(engine->StateHash()) == hash);
    REQUIRE_OK(engine->LoadGame(save));
    Tick();
    CHECK(Label("gold") == "100  ");
    CHECK(Get<Pools>().Read(Read<UiLabel>(own).text) == "mine");

    folder.Write("scripts/shop.lua",
                 std::string(kScripts) +
                     "function Menu:Update() xg.entities:Get(self.label, xg.UiLabel).text = 'new' end");
    REQUIRE_OK(engine->Reload("lua"));
    Tick();
    CHECK(Label("gold") == "new");
    CHECK(xg_local_error_count(engine->Id()) == 0);
}

TEST_CASE("a bot in Lua types into a field and scrolls a list") {
    Screen screen(R"({"hosts": ["lua"], "modules": [{"type": "Bot"}]})");
    screen.folder.Write("scripts/bot.lua", R"(local Bot = xg.Module("Bot")
        function Bot:Init()
            local queue = self:Require(xg.InputQueue)
            queue:TypeText("Zoé 森😀")
            queue:MoveMouse({ x = 10, y = 10 })
            queue:TurnWheel({ x = 0, y = -1 })
        end)");
    screen.Open();
    const Entity name = screen.Add({}, {}, UiTextField{});
    const Entity list = screen.Add({}, {.anchor = {}, .size = {200, 200}}, UiList{.count = 100});
    screen.Wait(3);
    CHECK(screen.TextOf(name) == "Zoé 森😀");
    CHECK(screen.Read<UiList>(list).first == 2);
}

TEST_CASE("xge check names the place of a mistake in the local modules or the theme") {
    Screen screen(R"({"local": {"modules": [{"type": "Nowhere"}]}, "theme": "theme.json"})");
    screen.folder.Write("theme.json",
                        "{\"version\": 1, \"styles\": [\n{\"name\": \"button\", \"hovered\": {\"radius\": \"big\"}}]}");
    const test::Run run = test::RunXge({"check", screen.folder.Path()});
    CHECK_STATUS(run, 1);
    CHECK_MESSAGE(run.Said("local.modules[0].type: no script host has a module type \"Nowhere\""), run.err);
    CHECK_MESSAGE(run.Said("theme.json:2:42: error: radius"), run.err);
}

TEST_CASE("a local modal lies over the shared UI, and its module hears the keys that it keeps from the game") {
    struct Watcher : ScriptModule {
        void Update(float) override { presses += GetSystem<Input>()->WasPressed(Key::K); }
        int presses = 0;
    };
    Screen screen;
    screen.Listen();
    const Entity shared = screen.Add({}, {.size = {100, 40}}, UiButton{});
    const Vec2 middle = screen.Center(shared);
    ScriptEngine local = UNWRAP(OpenLocal(*screen.engine));
    const Watcher& watcher = *local.Get<Watcher>(UNWRAP(local.Add<Watcher>()));
    screen.entities = *local.GetSystem<ecs::Entities>(ScriptId::Root);
    screen.Add(screen.Add({}, {.anchor = {}}, UiModal{}), {}, UiCheckbox{});
    screen.Wait(2);
    screen.Click(middle);
    screen.Tap(Key::Enter);
    screen.Tap(Key::K);
    CHECK(screen.heard.empty());
    CHECK_FALSE(screen.Game().WasPressed(Key::K));
    CHECK(watcher.presses == 1);
    screen.Tap(Key::Escape);
    screen.Tap(Key::Enter);
    CHECK(screen.heard.size() == 1);
}

TEST_CASE("a recording made in French at 4K verifies in English at 720p") {
    Screen screen(R"({"strings": "strings.json", "startScene": "scenes/main.scene.json"})");
    screen.folder.Write("strings.json", R"({"version": 1, "languages": ["en", "fr"],
        "strings": [{"key": "intro", "texts": ["Name", "Comment vous appelez-vous donc, cher ami ?"]}]})");
    screen.folder.Write("scenes/main.scene.json", R"({"version": 1, "entities": [
        {"id": "row", "components": {"UiElement": {"stack": "Row", "anchor": [0, 0]}}},
        {"parent": "row", "id": "a", "components": {"UiElement": {}, "UiLabel": {"text": "intro"}, "UiLayout": {"fitWidth": true}}},
        {"parent": "row", "id": "b", "name": "box", "components": {"UiElement": {"order": 1}, "UiCheckbox": {}}},
        {"parent": "row", "id": "c", "name": "name", "components": {"UiElement": {"order": 2}, "UiTextField": {}}}]})");
    const std::string recording = screen.folder / "play.xrec";
    screen.Open({.width = 3840, .height = 2160, .record = StringView(recording)});
    screen.Get<PlayerSettings>().language = "fr";
    screen.Tick();
    const Entity box = FindByName(screen.Get<ecs::World>(), "box"), name = FindByName(screen.Get<ecs::World>(), "name");
    CHECK(screen.Rect(box).position.x > 1280);
    screen.Click(screen.Center(box));
    screen.Click(screen.Center(name));
    screen.Type(U"Zoé B");
    CHECK(screen.Read<UiCheckbox>(box).checked);
    CHECK(screen.TextOf(name) == "Zoé B");

    screen.Open({.width = 1280,
                 .height = 720,
                 .replay = StringView(recording),
                 .verify = true,
                 .arguments = {.options = {{"--language", "en"}}}});
    REQUIRE_OK(screen.engine->Run());
    CHECK(screen.TextOf(name) == "Zoé B");
    CHECK(UNWRAP(FindUiRect(screen.Get<ecs::World>(), {1280, 720}, box)).position.x < 100);
    const test::Run run = test::RunXge({"replay", recording, "--verify", "--size", "1280x720", "--language", "en"});
    CHECK_STATUS(run, 0);
}

TEST_CASE("a bar follows its entity through the shared camera, and then through a local one, which draws") {
    Screen screen;
    screen.Open({.renderer = "opengl", .ticks = 3, .width = 320, .height = 180});
    const Camera flat{
        .projection = Projection::Orthographic, .halfHeight = 9, .drawSky = false, .toneMapping = ToneMapping::None};
    screen.entities.Create(Transform{{0, 0, 10}}, flat);
    const Entity target = screen.entities.Create(Transform{{4, 0, 0}});
    const Entity bar = screen.Add({}, {.size = {80, 40}}, UiBar{.color = {1, 0, 0}}, UiFollow{target, {0, 2, 0}});
    screen.Tick();
    CHECK(Distance(screen.Rect(bar).position, {190, 60}) < 0.01f);

    Camera blue = flat;
    blue.background = {0, 0, 1};
    UNWRAP(OpenLocal(*screen.engine)).GetSystem<ecs::Entities>(ScriptId::Root)->Create(Transform{{4, 0, 10}}, blue);
    REQUIRE_OK(screen.engine->Run());
    const Image picture = UNWRAP(screen.Get<Renderer>().Screenshot());
    CHECK(IsNear(picture.Pixel(160, 65), {255, 0, 0}));
    CHECK(IsNear(picture.Pixel(200, 65), {0, 0, 255}));

    screen.entities.Get<Transform>(target)->position.z = 20;
    screen.Tick();
    CHECK_FALSE(FindUiRect(screen.Get<ecs::World>(), {320, 180}, bar));
}

TEST_CASE("a theme gives each state a look, stretches only the middle of a picture, and styles tooltips") {
    Screen screen(R"({"theme": "theme.json"})");
    screen.folder.Write("theme.json", R"({"version": 1, "styles": [
        {"name": "button", "normal": {"picture": "frame.png", "slice": [1, 1, 1, 1], "pictureScale": 20, "pixelated": true},
                           "hovered": {"tint": [0, 1, 1]}},
        {"name": "tooltip", "normal": {"fill": [0, 0, 1], "text": [0, 0, 0, 0]}}]})");
    Image frame{3, 3};
    for (uint8_t pixel = 0; pixel < 9; ++pixel) frame.rgba.Append({255, uint8_t(pixel == 4 ? 255 : 0), 0, 255});
    screen.folder.Write("assets/keep", "");
    REQUIRE_OK(WritePng(screen.folder / "assets/frame.png", frame));
    screen.Open({.renderer = "opengl", .width = 360, .height = 360});
    screen.Add({}, {.size = {400, 200}}, UiButton{}, UiTooltip{screen.Intern("help")});
    const auto draw = [&] {
        REQUIRE_OK(Check(xg_engine_draw_modules(screen.engine->Id(), 1)));
        screen.Get<AssetLibrary>().WaitForAll();
        REQUIRE_OK(screen.Get<Renderer>().Draw(screen.Get<ecs::World>()));
        return UNWRAP(screen.Get<Renderer>().Screenshot());
    };
    screen.Tick();
    const Image normal = draw();
    CHECK(IsNear(normal.Pixel(88, 180), {255, 0, 0}));
    CHECK(IsNear(normal.Pixel(92, 180), {255, 255, 0}));
    screen.MoveTo({180, 180});
    CHECK(IsNear(draw().Pixel(180, 180), {0, 255, 0}));
    CHECK_FALSE(IsNear(draw().Pixel(180, 243), {0, 0, 255}));
    screen.Wait(40);
    CHECK(IsNear(draw().Pixel(180, 243), {0, 0, 255}));
}

TEST_CASE("a recording from before input was filtered still works its menu, and so does the same bot") {
    const std::string project = test::SourceDir() + "/plugins/ui/tests/earlier";
    const auto finalHash = [&](RunOptions options) {
        options.renderer = "none";
        options.headless = true;
        Engine engine = UNWRAP(Engine::Create({.folder = project, .options = options}));
        REQUIRE_OK(engine.Run());
        return UNWRAP(engine.StateHash());
    };
    const uint64_t recorded = finalHash({.replay = JoinPath(project, "play.xrec"), .verify = true});
    CHECK(finalHash({.autoplay = true, .ticks = 400, .width = 1001, .height = 777}) == recorded);
}
