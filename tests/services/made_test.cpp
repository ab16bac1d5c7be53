// Meshes and materials made during play.
#include "stage.h"

#include <xg/assets/library.h>
#include <xg/gameplay/time_scale.h>
#include <xg/math.h>
#include <xg/physics/physics.h>
#include <xg/platform/file.h>
#include <xg/render/components.h>
#include <xg/runtime/materials.h>
#include <xg/runtime/meshes.h>

#include <map>

using namespace xg;
using test::Stage;

namespace {

MeshData FloorAt(float height) {
    return {.positions = {{-9, height, -9}, {-9, height, 9}, {9, height, 9}, {9, height, -9}},
            .uvs = {{0, 0}, {0, 1}, {1, 1}, {1, 0}},
            .indices = {0, 1, 2, 0, 2, 3}};
}

/// What the library has under the name, or -1 for nothing.
float HeightOf(const Stage& stage, AssetRef<Mesh> mesh) {
    const Result<Handle<const Mesh>> loaded = stage.Get<AssetLibrary>().Load(mesh);
    return loaded && !(*loaded)->vertices.empty() ? (*loaded)->vertices[0].position.y : -1;
}

float GroundOf(const Stage& stage) { return stage.Get<Physics>().CastRay({1, 50, 2}, {0, -99, 0}).point.y; }

} // namespace

TEST_CASE("a mesh gets the normals, tangents and indices that it leaves out, and bad data is refused") {
    Stage stage;
    stage.Start();
    auto& meshes = stage.Get<Meshes>();
    const uint64_t untouched = stage.Hash();
    const auto refuses = [&](const MeshData& data, StringView cause) {
        CHECK_ERROR(meshes.Make("bad", data), Code::InvalidArgument, cause);
    };
    refuses({.positions = {{}, {}}}, "\"bad\": its 2 positions do not make whole triangles");
    refuses({.positions = {{}, {}, {}}, .indices = {1, 2, 3}}, "the index 3 is past its 3 positions");
    refuses({.positions = {{}, {}, {}}, .normals = {kUp}}, "1 normals for 3 positions");
    refuses({.positions = {{}, {0, kInfinity, 0}, {}}}, "positions[1] is not finite");
    CHECK_ERROR(meshes.Make("a@b", FloorAt(0)), Code::InvalidArgument, "cannot name");
    CHECK_ERROR(meshes.Read("bad"), Code::NotFound, "bad");
    CHECK(stage.Hash() == untouched);

    const Handle<const Mesh> floor = UNWRAP(stage.Get<AssetLibrary>().Load(UNWRAP(meshes.Make("floor", FloorAt(2)))));
    CHECK(floor->vertices[0].normal == kUp);
    CHECK(floor->vertices[0].tangent == Vec4{1, 0, 0, 1});
    CHECK(floor->bounds == Box{{-9, 2, -9}, {9, 2, 9}});
    CHECK(UNWRAP(meshes.Read("floor")).uvs.size() == 4);

    const MeshData triangle{.positions = {{}, {1, 0, 0}, {0, 1, 0}}, .colors = {{1, 0, 0}, {}, {}}};
    const Handle<const Mesh> bare = UNWRAP(stage.Get<AssetLibrary>().Load(UNWRAP(meshes.Make("bare", triangle))));
    CHECK((bare->indices.size() == 3 && bare->vertices[0].normal == Vec3{0, 0, 1}));
    CHECK((bare->vertices[0].color[0] == 65535 && bare->vertices[0].color[1] == 0));
}

TEST_CASE("a collider follows a remade mesh through a rewind") {
    Stage stage(test::kPhysics);
    stage.Start();
    Entity ground;
    stage.EachTick([&] {
        if (stage.Now() % 40 != 0) return;
        const Collider collider{.shape = Shape::Mesh,
                                .mesh = UNWRAP(stage.Get<Meshes>().Make("floor", FloorAt(float(stage.Now()) / 40)))};
        if (stage.Now() == 0) ground = stage.Entities().Create(Transform{});
        stage.Entities().Add(ground, collider);
    });
    stage.Tick(110);
    const AssetRef<Mesh> second = UNWRAP(stage.Get<Meshes>().Find("floor"));
    stage.Tick(60);
    const uint64_t expected = stage.Hash();
    CHECK(GroundOf(stage) == doctest::Approx(4));
    CHECK(HeightOf(stage, second) == -1);

    REQUIRE_OK(stage.Get<Timeline>().Seek(105));
    CHECK(GroundOf(stage) == doctest::Approx(2));
    CHECK(HeightOf(stage, second) == 2);
    stage.Tick(65);
    CHECK(stage.Hash() == expected);
}

TEST_CASE("a save holds every mesh that is still in use, and looks for no file") {
    Stage stage(test::kPhysics);
    stage.Start();
    const test::LogCapture log;
    auto& meshes = stage.Get<Meshes>();
    const AssetRef<Mesh> solid = UNWRAP(meshes.Make("floor", FloorAt(1)));
    const AssetRef<Mesh> shown = UNWRAP(meshes.Make("floor", FloorAt(2)));
    const AssetRef<Mesh> unused = UNWRAP(meshes.Make("floor", FloorAt(3)));
    REQUIRE_OK(meshes.Remove("floor"));
    const Entity ground =
        stage.Entities().Create(Transform{}, Collider{.shape = Shape::Mesh, .mesh = solid},
                                MeshRenderer{.mesh = shown, .material = UNWRAP(stage.Get<Materials>().Make("paint"))});
    stage.Tick(20);
    // While paused, the body outlasts its collider.
    stage.Get<ecs::World>().Get<TimeScale>().value = 0;
    stage.Entities().Remove<Collider>(ground);
    stage.Tick(20);

    stage.SaveAndRestart();
    stage.Get<AssetLibrary>().WaitForAll();
    CHECK(log.lines.empty());
    CHECK(GroundOf(stage) == doctest::Approx(1));
    CHECK(HeightOf(stage, shown) == 2);
    CHECK(HeightOf(stage, unused) == -1);
    CHECK(!UNWRAP(stage.Get<Meshes>().Find("floor")));
}

TEST_CASE("a material is copied from a file and changed, and its save outlasts that file") {
    Stage stage;
    stage.Write("assets/stone.material.json",
                R"({"roughness": 0.9, "alphaMode": "mask", "clearCoat": 0.5, "parameters": {"moss": 1, "damp": 2}})");
    stage.Start();
    auto& materials = stage.Get<Materials>();
    const AssetRef<Material> wet = UNWRAP(materials.Make("wet", "stone.material.json"));
    CHECK(wet == AssetRef<Material>("made:wet"));
    REQUIRE_OK(materials.SetColor(wet, {0, 0, 1}));
    REQUIRE_OK(materials.SetParameter(wet, 7, {1, 2, 3, 4}));
    REQUIRE_OK(materials.SetNamedNumber(wet, "damp", 5));
    CHECK((UNWRAP(materials.NamedParameter(wet, "moss")).x == 1 && UNWRAP(materials.Read(wet)).parameters[1].x == 5));
    CHECK_ERROR(materials.SetNamedNumber(wet, "dump", 5), Code::NotFound, "its file names moss, damp");
    MaterialExtras extras = UNWRAP(materials.ReadExtras(wet));
    extras.transmission = 0.25f;
    REQUIRE_OK(materials.WriteExtras(wet, extras));
    CHECK_ERROR(materials.WriteExtras(wet, {.thickness = -1}), Code::InvalidData, "thickness");
    CHECK(UNWRAP(materials.Read(UNWRAP(materials.Make("twin", wet)))) == UNWRAP(materials.Read(wet)));
    CHECK(UNWRAP(materials.Read("stone.material.json")).baseColor == Color{});
    CHECK_ERROR(materials.SetParameter(wet, 8, {}), Code::InvalidArgument, "the last is 7");
    CHECK_ERROR(materials.SetColor("stone.material.json", {}), Code::NotFound, "make a copy");
    CHECK_ERROR(materials.Make("x", "none.material.json"), Code::NotFound, "none.material.json");
    CHECK_ERROR(materials.Write(wet, {.transparency = Transparency{7}}), Code::InvalidData, "made:wet");

    REQUIRE_OK(RemovePath(stage.folder / "game/assets/stone.material.json"));
    const test::LogCapture log;
    stage.SaveAndRestart();
    CHECK(log.Contains("keeps its saved values"));
    const Material loaded = *UNWRAP(stage.Get<AssetLibrary>().Load(wet));
    CHECK((loaded.clearCoat == 0.5f && loaded.transmission == 0.25f));
    CHECK((loaded.baseColor == Color{0, 0, 1} && loaded.roughness == 0.9f && loaded.alphaMode == AlphaMode::Mask));
    CHECK(loaded.parameters[7] == Vec4{1, 2, 3, 4});
}

TEST_CASE("after any changes and restores, the library holds what a simple model does") {
    using Model = std::map<std::string, float>;
    Stage stage;
    stage.Start();
    auto& meshes = stage.Get<Meshes>();
    auto& materials = stage.Get<Materials>();
    Model model;
    std::vector<std::pair<Snapshot, Model>> past;
    Random random{3};
    for (int step = 0; step < 300; ++step) {
        const std::string name(1, char('a' + random.Below(4)));
        const uint32_t action = random.Below(6);
        if (action < 2) {
            const float value = model[name] = float(random.Below(5));
            REQUIRE_OK(meshes.Make(name, FloorAt(value)));
            REQUIRE_OK(materials.SetParameter(UNWRAP(materials.Make(name)), 0, {value}));
        } else if (action == 2) {
            model.erase(name);
            REQUIRE_OK(meshes.Remove(name));
            REQUIRE_OK(materials.Remove(name));
        } else if (action == 3) {
            past.emplace_back(UNWRAP(stage.engine->Snapshots().Capture()), model);
        } else if (action == 4 && !past.empty()) {
            const auto& [snapshot, then] = past[random.Below(uint32_t(past.size()))];
            REQUIRE_OK(stage.engine->Snapshots().Restore(snapshot));
            CHECK(stage.Hash() == snapshot.Hash());
            model = then;
        } else {
            stage.Tick(5);
        }
        for (const char* each : {"a", "b", "c", "d"}) {
            const AssetRef<Mesh> mesh = UNWRAP(meshes.Find(each));
            const AssetRef<Material> material = UNWRAP(materials.Find(each));
            REQUIRE((bool(mesh) == model.contains(each) && bool(material) == model.contains(each)));
            if (!mesh) continue;
            CHECK(HeightOf(stage, mesh) == model[each]);
            CHECK(UNWRAP(stage.Get<AssetLibrary>().Load(material))->parameters[0].x == model[each]);
        }
    }
}
