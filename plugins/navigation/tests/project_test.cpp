// Navigation as a game's maker meets it: in project.json, scenes, Lua and the tools.
#include "../../../tests/projects/project.h"

#include <xg/navigation.h>
#include <xg/platform/file.h>
#include <xg/platform/system.h>
#include <xg/runtime/plugin_catalog.h>

using namespace xg;

namespace {

std::string SceneWithWallAt(const std::string& x, const std::string& more = "") {
    return R"({"version": 1, "entities": [
      {"id": "floor", "components": {"Transform": {"position": [0, -0.5, 0]}, "Collider": {"size": [20, 1, 20]}}},
      {"id": "wall", "components": {"Transform": {"position": [)" +
           x + R"(, 1, 0]}, "Collider": {"size": [1, 2, 12]}}},
      {"id": "cart", "components": {"Transform": {"position": [3, 0, 7]}, "NavObstacle": {}}},
      {"id": "guard", "name": "guard",
       "components": {"Transform": {"position": [-5, 0, 0]}, "Character": {}, "NavAgent": {}}})" +
           more + "]}";
}

constexpr const char* kScript = R"(
local Patrol = xg.Module("game.Patrol")
function Patrol:Init()
    self.navigation = self:Require(xg.Navigation)
    self.guard = self:Require(xg.World):FindByName("guard")
    self.navigation:MoveTo(self.guard, xg.Vec3(5, 0, 0))
    local path = self.navigation:FindPath(xg.Vec3(-5, 0, 0), xg.Vec3(50, 0, 0))
    print(path.status, #path.points > 2, self.navigation:CastRay(xg.Vec3(-5, 0, 0), xg.Vec3(9, 0, 0)).blocked)
end
function Patrol:Update()
    if xg.entities:Get(self.guard, xg.NavAgent).status == "Arrived" and not self.told then
        self.told = true
        print("the guard has arrived")
    end
end
)";

struct Game {
    explicit Game(const std::string& navigation = R"({"enabled": true})") {
        SetEnvironment("XGE_CACHE", folder / "cache");
        SetEnvironment("XGE_DATA", folder / "data");
        folder.Write("game/project.json", R"({"name": "Patrol", "renderer": "none", "hosts": ["lua"],
            "startScene": "scenes/main.scene.json", "modules": [{"type": "game::Patrol"}],
            "physics": {"enabled": true}, "navigation": )" +
                                              navigation + "}");
        folder.Write("game/scripts/patrol.lua", kScript);
        WriteScene(SceneWithWallAt("0"));
    }
    void WriteScene(const std::string& text) const { folder.Write("game/scenes/main.scene.json", text); }

    /// Gives its report.
    std::string Play(std::vector<std::string> command, int ticks) {
        command.insert(command.end(), {"--headless", "--ticks", std::to_string(ticks), "--report", folder / "report"});
        latest = test::RunProgram(command);
        REQUIRE_STATUS(latest, 0);
        CHECK_MESSAGE((!latest.Said("error") && !latest.Said("warning")), latest.err);
        return test::ReadFile(folder / "report");
    }
    std::string Run(int ticks, const std::vector<std::string>& options = {}) {
        std::vector<std::string> command{test::Program("xge"), "run", folder / "game"};
        command.insert(command.end(), options.begin(), options.end());
        return Play(command, ticks);
    }

    test::TempDir folder;
    test::Run latest;
};

bool BuiltNothing(const std::string& report) { return report.find("\"tiles_built\": 0") != std::string::npos; }

} // namespace

TEST_CASE("a Lua game finds its way, from the cache, from a save, and in an export that builds no tile") {
    Game game;
    const std::string first = game.Run(400), hash = test::ValueIn(first, "state_hash");
    CHECK(game.latest.Said("Partial\ttrue\ttrue"));
    CHECK(game.latest.Said("the guard has arrived"));
    CHECK_FALSE(BuiltNothing(first));

    CHECK(BuiltNothing(game.Run(90, {"--save", game.folder / "walk.save", "--threads", "1"})));
    CHECK(test::ValueIn(game.Run(310, {"--load", game.folder / "walk.save"}), "state_hash") == hash);

    if (!XG_WINDOWS) {
        const test::Run exported = test::RunXge({"export", game.folder / "game", "--out", game.folder / "shipped"});
        REQUIRE_STATUS(exported, 0);
        REQUIRE_OK(RemovePath(game.folder / "cache"));
        const std::string shipped = game.Play({game.folder / "shipped/game"}, 400);
        CHECK(BuiltNothing(shipped));
        CHECK(test::ValueIn(shipped, "state_hash") == hash);
    }

    // A patch moves the wall across the saved path.
    game.WriteScene(SceneWithWallAt("2.5"));
    game.Run(400, {"--load", game.folder / "walk.save"});
    CHECK(game.latest.Said("the guard has arrived"));
}

TEST_CASE("KayKit's FBX Knight runs around walls and upstairs, with a sword, looking at a torch") {
    if (test::MoreFilesDir().empty()) SKIP("XGE_TEST_MORE_FILES is not set");
    Game game;
    REQUIRE_OK(RemovePath(game.folder / "game"));
    for (const std::string file :
         {"project.json", "scripts/quest.lua", "scripts/judge.lua", "scenes/dungeon.scene.json",
          "scenes/floor.scene.json", "scenes/wall.scene.json", "scenes/stairs.scene.json"})
        game.folder.Write("game/" + file,
                          test::ReadFile(test::SourceDir() + "/plugins/navigation/tests/dungeon/" + file));
    const auto bring = [&](const std::string& from, const std::vector<std::string>& files) {
        for (const std::string& file : files)
            game.folder.Write("game/assets/" + file, test::ReadFile(test::MoreFilesDir() + from + file));
    };
    bring("/kaykit/adventurers/fbx/", {"Knight.fbx", "knight_texture.png", "sword_1handed.fbx",
                                       "Rig_Medium_MovementBasic.fbx", "Rig_Medium_General.fbx"});
    bring("/kaykit/dungeon/",
          {"floor_tile_large.gltf.glb", "wall.gltf.glb", "stairs.gltf.glb", "torch_mounted.gltf.glb"});
    const test::Run checked = test::RunXge({"check", game.folder / "game", "--strict"});
    CHECK_STATUS(checked, 0);

    // scripts/judge.lua makes the checks of each tick.
    const auto hashOfWin = [&](const std::string& report) {
        CHECK_MESSAGE(game.latest.Said("the knight is upstairs"), game.latest.err);
        return test::ValueIn(report, "state_hash");
    };
    const std::string hash = hashOfWin(game.Run(600, {"--renderer", "none"}));
    game.Run(340, {"--renderer", "none", "--threads", "1", "--save", game.folder / "stairs.save"});
    CHECK(hashOfWin(game.Run(260, {"--renderer", "none", "--load", game.folder / "stairs.save"})) == hash);

    if (XG_WINDOWS) return;
    const test::Run exported = test::RunXge({"export", game.folder / "game", "--out", game.folder / "shipped"});
    REQUIRE_STATUS(exported, 0);
    REQUIRE_OK(RemovePath(game.folder / "cache"));
    const std::string shipped = game.Play({game.folder / "shipped/game", "--renderer", "none"}, 600);
    CHECK(hashOfWin(shipped) == hash);
    CHECK(BuiltNothing(shipped));
}

TEST_CASE("the mesh follows a scene that is edited while the game runs") {
    Game game;
    Engine engine =
        UNWRAP(Engine::Create({.folder = game.folder / "game", .options = {.headless = true, .watch = true}}));
    Navigation& navigation = *engine.Scripts().GetSystem<Navigation>(ScriptId::Root);
    const auto isBlocked = [&] { return UNWRAP(navigation.CastRay({-5, 0, 0}, {9, 0, 0})).blocked; };
    CHECK(isBlocked());
    game.WriteScene(SceneWithWallAt("8"));
    for (int tick = 0; tick < 3000 && isBlocked(); ++tick) {
        SleepSeconds(0.01);
        REQUIRE_OK(engine.Tick());
    }
    CHECK_FALSE(isBlocked());
}

TEST_CASE("the editor's overlay draws the project's mesh, though its Engine has no navigation") {
    Game game(R"({"kinds": [{"radius": 2}]})");
    const ProjectConfig bare{.startScene = "scenes/main.scene.json"};
    const Engine stage = UNWRAP(Engine::Create(
        {.folder = game.folder / "game", .config = &bare, .options = {.renderer = "none", .headless = true}}));
    ecs::World& world = *stage.Scripts().GetSystem<ecs::World>(ScriptId::Root);
    DebugDraw lines;
    REQUIRE_OK(PluginCatalog(stage).DrawOverlays({.world = world.Id(), .lines = &lines}, {}));
    CHECK(lines.vertices.empty());
    REQUIRE_OK(PluginCatalog(stage).DrawOverlays({.world = world.Id(), .lines = &lines}, {String("Navigation")}));
    Box drawn;
    for (const DebugVertex& vertex : lines.vertices) drawn = Merge(drawn, vertex.position);
    CHECK(Abs(drawn.max.x - 8) < 0.7f);
}

TEST_CASE("check finds mistakes in navigation") {
    const auto check = [](const Game& game) { return test::RunXge({"check", game.folder / "game"}); };
    CHECK(check(Game("{}")).Said("nothing will move a NavAgent"));
    const test::Run twice = check(Game(R"({"enabled": true, "areas": [{"name": "mud"}, {"name": "mud"}]})"));
    CHECK_STATUS(twice, 1);
    CHECK(twice.Said("navigation.areas[1]: \"mud\" is listed twice"));

    const Game game;
    CHECK_FALSE(check(game).Said("warning:"));
    game.WriteScene(SceneWithWallAt("0", R"(,
        {"id": "a", "components": {"Transform": {}, "NavArea": {"name": "lava"}}},
        {"id": "b", "components": {"Transform": {"position": [5, 0, 0]}, "NavLink": {"to": [40, 0, 0]}}},
        {"id": "c", "components": {"Transform": {"position": [40, 0, 0]}, "NavAgent": {"goal": [1, 0, 1]}}},
        {"id": "e", "components": {"Transform": {}, "NavAgent": {}, "Character": {"stepHeight": 0.5}}},
        {"id": "d", "components": {"Transform": {}, "NavAgent": {"kind": "ogre"}}})"));
    const test::Run run = check(game);
    for (const char* warning :
         {"\"lava\", which navigation.areas does not list", "NavLink from (5.0, 0.0, 0.0)",
          "is not on the navigation mesh", "until hasGoal is true", "has no \"ogre\"", "finds no way up higher steps"})
        CHECK_MESSAGE(run.Said(warning), warning, run.out, run.err);
}
