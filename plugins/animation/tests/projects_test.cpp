// Models, graphs and bones as a project's files and scripts use them.
#include "figures.h"

#include <programs.h>
#include <xg/base/replace.h>
#include <xg/net.h>
#include <xg/platform.h>

using namespace xg;
using test::Game;
using test::IsNear;
using test::Roll;

namespace {

/// A model of two bones.
std::string Gltf(const std::string& tip, float length) {
    return Format(R"({{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}],
        "nodes": [{{"name": "base", "children": [1]}}, {{"name": "{}", "translation": [0, {}, 0]}}]}})",
                  tip, length)
        .c_str();
}

struct Level : Game {
    Level() {
        folder.Write("assets/short.gltf", Gltf("hand", 1));
        folder.Write("assets/long.gltf", Gltf("Hand", 3));
        folder.Write("assets/other.gltf", Gltf("claw", 2));
        WriteScene("short.gltf");
    }
    void WriteScene(const std::string& model, const std::string& holder = "hero") {
        scene = R"({"version": 1, "entities": [
            {"id": "hero", "components": {"Transform": {"position": [5, 0, 0]}, "PlacedModel": {"model": ")" +
                model + R"("}}},
            {"id": "squire", "components": {"Transform": {}, "PlacedModel": {"model": "short.gltf"}}},
            {"id": "sword", "parent": ")" +
                holder + R"(", "components": {"Transform": {}, "BoneAttachment": {"bone": "hand"}}}
        ]})";
        folder.Write("scenes/main.scene.json", scene);
    }
    void Open(const RunOptions& options = {}) { Start(options, R"("startScene": "scenes/main.scene.json",)"); }
    Entity Find(StringView id) const { return System<Scenes>().Find({1}, id); }
    Vec3 Sword() const { return Of<WorldTransform>(Find("sword")).matrix.Position(); }

    std::string scene;
};

} // namespace

TEST_CASE_FIXTURE(Level, "a scene places a model and hangs a sword on its bone, and saves as it was written") {
    Open();
    CHECK((Entities().Count() == 7 && Sword() == Vec3{5, 1, 0}));
    CHECK(UNWRAP(System<Scenes>().ToJson({1})) == scene.c_str());
    CHECK_FALSE(Bone(Find("hero"), "tail"));
    CHECK_ERROR(FindBone(World(), Find("sword"), "hand"), Code::InvalidArgument, "not the root");

    const Entity hand = Bone(Find("hero"), "hand");
    Of<PlacedModel>(Find("hero")).model = "long.gltf";
    Run(1);
    CHECK((Sword() == Vec3{5, 3, 0} && Bone(Find("hero"), "hand") == hand));
    const test::LogCapture log;
    Of<PlacedModel>(Find("hero")).model = "other.gltf";
    Run(2);
    CHECK((Sword() == Vec3{5, 0, 0} && Entities().Count() == 7 && log.Contains("no bone named 'hand'")));
    Of<PlacedModel>(Find("hero")).model = "absent.gltf";
    Run(2);
    World().Get<AssetLibrary>().WaitForAll();
    CHECK((Entities().Count() == 5 && log.Contains("absent.gltf")));

    REQUIRE_OK(System<Scenes>().Unload({1}));
    Run(1);
    CHECK(Entities().Count() == 0);
    folder.Write("scenes/one.scene.json",
                 R"({"version": 1, "entities": [{"components": {"PlacedModel": {"model": "long.gltf"}}}]})");
    CHECK(At(UNWRAP(System<Scenes>().Spawn("scenes/one.scene.json")), "hand").y == 3);
}

TEST_CASE_FIXTURE(Level, "an old save takes a patch to a placed model") {
    Open();
    Of<Transform>(Find("hero")).position.x = 8;
    Run(2);
    const String save = StringView(folder / "old.save");
    REQUIRE_OK(engine->SaveGame(save));
    const uint64_t hash = UNWRAP(engine->StateHash());
    Open({.load = save});
    CHECK(UNWRAP(engine->StateHash()) == hash);

    SUBCASE("another model") {
        WriteScene("long.gltf");
        Open({.load = save});
        CHECK(Sword() == Vec3{8, 3, 0});
    }
    SUBCASE("the same file, exported again") {
        folder.Write("assets/short.gltf", Gltf("hand", 1.5f));
        Open({.load = save});
        CHECK(Sword() == Vec3{8, 1.5f, 0});
    }
    SUBCASE("another holder") {
        WriteScene("short.gltf", "squire");
        Open({.load = save});
        CHECK(Sword() == Vec3{0, 1, 0});
    }
    SUBCASE("no such entity") {
        folder.Write("scenes/main.scene.json", R"({"version": 1, "entities": [{"id": "sword"}]})");
        Open({.load = save});
        CHECK_FALSE(Find("hero"));
    }
    CHECK(Entities().Count() == (Find("hero") ? 7 : 1));
}

TEST_CASE_FIXTURE(Level, "a placed model follows its file while the game runs") {
    Open({.watch = true});
    folder.Write("assets/short.gltf", Gltf("hand", 2));
    Await([&] { return Sword().y != 1; });
    CHECK(Sword() == Vec3{5, 2, 0});
}

TEST_CASE_FIXTURE(Game, "what Lua adds to a bone in LateUpdate holds for the tick, whether or not a clip moves it") {
    folder.Write("scripts/aim.lua", R"(
        local Aim = xg.Module("Aim", { ticks = 0 }, { group = "LateUpdate" })
        function Aim:Update()
            local world = self:Require(xg.World)
            local hero = world:FindByName("hero")
            self.ticks = self.ticks + 1
            for _, name in ipairs(self.ticks <= 4 and { "spine", "head" } or {}) do
                local bone = xg.entities:Get(world:FindBone(hero, name), xg.Transform)
                bone.rotation = bone.rotation * xg.Quat(0, 0, math.sin(0.1), math.cos(0.1))
            end
        end)");
    Start({}, R"("hosts": ["lua"], "modules": [{"type": "Aim"}],)");
    test::Figure figure = test::Figure::Person();
    figure.Key("lean", "spine", std::vector{Roll(0.5f), Roll(0.5f)});
    const Entity hero = Spawn(figure);
    Entities().Add(hero, xg::Name{Name("hero")});
    REQUIRE_OK(PlayAnimation(World(), hero, "lean"));
    Local(hero, "head").scale = {2, 2, 2};
    Run(2);
    REQUIRE_OK(engine->SaveGame(folder / "a.save"));
    Run(4);
    CHECK((IsNear(Local(hero, "head").rotation, Quat{}) && Entities().Count<LateBoneWrite>() == 0));
    REQUIRE_OK(engine->LoadGame(folder / "a.save"));
    Run(2);
    CHECK((IsNear(Local(hero, "spine").rotation, Roll(0.7f)) && IsNear(Local(hero, "head").rotation, Roll(0.2f))));
    CHECK(Local(hero, "head").scale.x == 2);
}

TEST_CASE_FIXTURE(Game, "a foot and a head keep to their targets while physics moves the model") {
    folder.Write("scenes/main.scene.json", R"({"version": 1, "entities": [
        {"id": "hero", "name": "hero", "components": {"Transform": {}, "Character": {"move": [0.4, 0, 0]}}},
        {"components": {"Transform": {"position": [0, -0.5, 0]}, "Collider": {"size": [9, 1, 9]}}}]})");
    folder.Write("scripts/aim.lua", R"(
        local Aim = xg.Module("Aim", {}, { group = "LateUpdate" })
        function Aim:Update()
            local world = self:Require(xg.World)
            xg.entities:Get(world:FindBone(world:FindByName("hero"), "hand.l"), xg.Transform).rotation = xg.Quat(0, 1, 0, 0)
        end)");
    Start({}, R"("startScene": "scenes/main.scene.json", "hosts": ["lua"], "modules": [{"type": "Aim"}],
                 "physics": {"enabled": true},)");
    test::Figure::Person().AddTo(World(), "made:figure");
    const Entity hero = System<Scenes>().Find({1}, "hero");
    const Vec3 step{0.2f, 0.4f, 0.2f}, lamp{0, 1.7f, 1};
    Entities().Add(hero, PlacedModel{"made:figure"});
    Entities().Add(hero, LimbIk{.bone = Name("foot.l"), .position = step});
    Entities().Add(hero, LookIk{.bone = Name("head"), .position = lamp});
    Entities().Create(Parent{hero}, LimbIk{.bone = Name("hand.l"), .position = lamp, .end = LimbEnd::Keep});
    for (int tick = 0; tick < 6; ++tick) {
        Run(1);
        CHECK(IsNear(At(hero, "foot.l"), step));
        CHECK(IsNear(InWorld(hero, "head").rotation * Vec3{0, 0, 1}, Normalize(lamp - At(hero, "head"))));
        CHECK(Local(hero, "hand.l").rotation == Quat{0, 1, 0, 0});
    }
    CHECK(Of<Transform>(hero).position.x > 0.2f);
}

TEST_CASE("a client follows the server's graph, and has the sword in its own model's hand") {
    if (!Module::Load("net")) SKIP("this build has no networking");
    MemoryNetwork wires;
    Game server, client;
    test::Figure figure = test::Figure::Person();
    figure.Key("idle", "arm.l", std::vector{Roll(0), Roll(0)});
    figure.Key("wave", "arm.l", std::vector{Roll(0), Roll(1)});
    for (Game* game : {&server, &client}) {
        game->folder.Write("assets/a.animation.json", R"({"version": 1,
            "parameters": [{"name": "greet", "kind": "Trigger"}], "layers": [{"name": "body", "states": [
                {"name": "idle", "clip": "idle"},
                {"name": "wave", "clip": "wave", "loop": false, "events": [{"name": "hi", "phase": 0.55}]}],
            "transitions": [{"from": "*", "to": "wave", "when": [{"parameter": "greet"}]}]}]})");
        game->Start({.net = {.tokenFolder = StringView(game->folder / "tokens")}}, R"("network": {"enabled": true},)");
        figure.AddTo(game->World(), "made:figure");
    }
    REQUIRE_OK(server.System<Network>().HostOn(wires.ServerEnd()));
    REQUIRE_OK(client.System<Network>().ConnectThrough(wires.ClientEnd()));
    const Entity hero = server.Entities().Create(Transform{{3, 0, 0}}, PlacedModel{"made:figure"},
                                                 GraphAnimator{"a.animation.json"}, Networked{});
    server.Entities().Create(Transform{}, Parent{hero}, BoneAttachment{server.Name("hand.l")}, Networked{});
    size_t heard = 0;
    const auto run = [&](int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            server.Run(1);
            client.Run(1);
            heard += client.World().Get<AnimationEvents>().events.size();
        }
    };
    run(30);
    REQUIRE_OK(TriggerAnimation(server.World(), hero, "greet"));
    run(20);
    Entity copy, sword;
    client.Entities().ForEach([&](Entity entity, const GraphAnimator&) { copy = entity; });
    client.Entities().ForEach([&](Entity entity, const BoneAttachment&) { sword = entity; });
    CHECK(UNWRAP(AnimationState(client.World(), copy)) == "wave");
    CHECK(heard == 1);
    CHECK(IsNear(client.Local(copy, "arm.l").rotation, Roll(1)));
    CHECK(IsNear(client.At(copy, "hand.l"), server.At(hero, "hand.l"), 0.01f));
    CHECK(client.Of<Parent>(sword).entity == client.Bone(copy, "hand.l"));
    CHECK(IsNear(client.Of<WorldTransform>(sword).matrix.Position(), client.At(copy, "hand.l")));
}

TEST_CASE_FIXTURE(Game, "a rig laid out as Mixamo's, with no root bone, walks a model of other proportions") {
    Start();
    const auto rig = [](const std::string& prefix, float size, float legs, float droop) {
        test::Figure figure;
        const auto chain = [&](std::string parent, const std::vector<std::string>& bones, Vec3 first, Vec3 next) {
            for (const std::string& bone : bones) {
                figure.Bone(prefix + bone, prefix + parent, (&bone == bones.data() ? first : next) * size);
                parent = bone;
            }
        };
        chain("none", {"Hips"}, {0, legs + 0.1f, 0}, {});
        chain("Hips", {"Spine", "Spine1", "Spine2", "Neck", "Head", "HeadTop_End"}, {0, 0.1f, 0}, {0, 0.13f, 0});
        for (const auto& [side, x] : {std::pair<std::string, float>{"Left", 1}, {"Right", -1}}) {
            const Vec3 out = Roll(-droop * x) * Vec3{x, 0, 0};
            chain("Spine2", {side + "Shoulder", side + "Arm"}, {0.06f * x, 0.1f, 0}, {0.12f * x, 0, 0});
            chain(side + "Arm", {side + "ForeArm", side + "Hand"}, out * 0.28f, out * 0.26f);
            chain(side + "Hand", {side + "HandThumb1", side + "HandThumb2"}, {0, 0, 0.03f}, out * 0.03f);
            chain(side + "Hand", {side + "HandIndex1", side + "HandIndex2"}, out * 0.1f, out * 0.03f);
            chain("Hips", {side + "UpLeg", side + "Leg", side + "Foot"}, {0.1f * x, 0, 0}, {0, -legs / 2, 0});
            chain(side + "Foot", {side + "ToeBase", side + "Toe_End"}, {0, -0.1f, 0.1f}, {0, 0, 0.08f});
        }
        return figure;
    };
    test::Figure mover = rig("mixamorig:", 100, 0.9f, 0);
    mover.hasSkin = false;
    mover.Key("mixamo.com", "mixamorig:Hips", std::vector<Vec3>{{0, 100, 0}, {0, 100, 160}});
    mover.Key("mixamo.com", "mixamorig:LeftArm", std::vector{Roll(-1.2f), test::Yaw(0.5f) * Roll(-1.2f)});
    mover.Key("mixamo.com", "mixamorig:RightUpLeg", std::vector{Quat{}, Quat::FromAxisAngle(kRight, -0.8f)});
    const Entity source = Spawn(mover, "made:walk.fbx"), dwarf = Spawn(rig("mixamorig9_", 1, 0.4f, 0.8f));
    Entities().Add(source, Animator{.now = {.clip = Name("mixamo.com")}});
    Entities().Add(dwarf, Animator{.now = {.clip = Name("made:walk.fbx#mixamo.com")}, .rootMotion = RootMotion::Apply});
    Run(5);
    for (const auto& [from, to] : {std::pair{"LeftArm", "LeftHand"},
                                   {"RightArm", "RightHandIndex2"},
                                   {"RightUpLeg", "RightFoot"},
                                   {"RightFoot", "RightToeBase"},
                                   {"Hips", "Head"}})
        CHECK_MESSAGE(IsNear(Direction(source, from, to), Direction(dwarf, from, to)), String(from));
    CHECK((IsNear(Of<Transform>(dwarf).position, {0, 0, 0.5f}) && IsNear(At(dwarf, "Hips"), {0, 0.5f, 0.5f})));
    CHECK(Abs(At(dwarf, "LeftToeBase").y) < 1e-3f);
}

TEST_CASE("each spelling of Mixamo's prefix names the same bone") {
    for (const char* name : {"mixamorig:LeftArm", "mixamorig7:LeftArm", "mixamorigLeftArm", "mixamorig12_LeftArm"})
        CHECK_MESSAGE(xg_model_bone_key(name) == xg_model_bone_key("left_arm"), String(name));
}

TEST_CASE_FIXTURE(Level, "xge check gives each mistake in a graph its place") {
    folder.Write("project.json", "{}");
    const auto check = [&](const std::string& graph) {
        folder.Write("assets/people/a.animation.json", graph);
        return test::RunXge({"check", "."}, {.workingFolder = folder.Path()});
    };
    const std::string good = test::ReadFile(test::SourceDir() + "/plugins/animation/tests/graphs/hero.animation.json");
    CHECK_STATUS(check("\xEF\xBB\xBF// saved on Windows\r\n" + std::string(Replace(good, "\n", "\r\n").View())), 0);

    const test::Run run = check(R"({"version": 1, "clipFiles": ["../short.gltf"], "parameters": [{"name": "speed"}],
"layers": [{"name": "a", "mask": ["hnad"], "states": [{"name": "run", "clip": "Run"}, {"name": "run"}], "transitions": [
  {"from": "run", "to": "rnu",
   "when": [{"parameter": "speed"}, {"parameter": "sped"}]}]}]})");
    CHECK_STATUS(run, 1);
    for (const char* line :
         {R"(a.animation.json:3:25: error: layers[0].transitions[0].to: there is no state "rnu")",
          R"(:4:13: error: layers[0].transitions[0].when[0]: "speed" is a Number)",
          R"(:4:51: error: layers[0].transitions[0].when[1].parameter: there is no parameter "sped"; did)",
          R"(:2:96: error: layers[0].states[1].name: "run" is taken)",
          R"(:2:79: error: layers[0].states[0].clip: in the clipFiles there is no clip "Run")",
          R"(:2:35: warning: layers[0].mask[0]: in the clipFiles there is no bone "hnad")"})
        CHECK_MESSAGE(run.Said(line), line, "\n", run.out);

    CHECK(check(R"({"version": 2, "rigs": []})").Said(":1:13: error: version: this is format 2"));
    CHECK(check(R"({"version": 1, "layer": []})").Said("error: layer: unknown key"));
    CHECK(check(R"({"version": 1, "layers": [{}, {}, {}, {}, {}, {}, {}, {}, {}]})").Said("at most 8"));
    CHECK(check(good + std::string(1 << 20, ' ')).Said("at most 1048576 bytes"));
}

TEST_CASE_FIXTURE(Game, "the FBX and glTF files of one pack play each other's clips alike") {
    if (test::MoreFilesDir().empty()) SKIP("XGE_TEST_MORE_FILES is not set");
    for (const std::string file : {"gltf/Knight.glb", "gltf/Rig_Medium_MovementBasic.glb", "fbx/Knight.fbx",
                                   "fbx/Rig_Medium_MovementBasic.fbx", "fbx/knight_texture.png"})
        folder.Write("assets/" + file, test::ReadFile(test::MoreFilesDir() + "/kaykit/adventurers/" + file));
    Start();
    const Entity original = UNWRAP(SpawnModel(World(), "gltf/Rig_Medium_MovementBasic.glb"));
    REQUIRE_OK(PlayAnimation(World(), original, "Running_A"));
    std::vector<Entity> knights;
    for (const char* model : {"gltf/Knight.glb", "fbx/Knight.fbx"}) {
        for (const char* clips : {"gltf/Rig_Medium_MovementBasic.glb", "fbx/Rig_Medium_MovementBasic.fbx"}) {
            knights.push_back(Entities().Create(PlacedModel{model}));
            REQUIRE_OK(PlayAnimation(World(), knights.back(), Format("{}#Running_A", clips)));
        }
    }
    for (int tick = 0; tick < 5; ++tick) {
        Run(1);
        for (size_t knight = 0; knight < knights.size(); ++knight)
            for (const char* bone : {"head", "handslot.r", "hand.l", "toes.l", "toes.r"})
                CHECK_MESSAGE(Distance(At(knights[knight], bone), At(original, bone)) < 0.01f, knight, " ",
                              String(bone));
    }
}
