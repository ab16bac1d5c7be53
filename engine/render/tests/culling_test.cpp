#include "stage.h"

#include <test_shaders.generated.h>
#include <xg/math/random.h>

using namespace test;

namespace {

/// A square of one metre that faces +Z, in small squares. `isOpen` says which of those are left out.
template <class IsOpen>
AssetRef<Mesh> MakeLattice(Stage& stage, uint32_t side, IsOpen isOpen) {
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;
    for (uint32_t at = 0; at < (side + 1) * (side + 1); ++at) {
        const uint32_t column = at % (side + 1), row = at / (side + 1);
        vertices.push_back({{float(column) / float(side) - 0.5f, float(row) / float(side) - 0.5f, 0}, {0, 0, 1}});
        if (column < side && row < side && !isOpen(column, row))
            for (const uint32_t step : {0U, 1U, side + 2, 0U, side + 2, side + 1}) indices.push_back(at + step);
    }
    return stage.Make(Mesh{vertices, indices});
}

/// A ball at the origin, behind whatever a test puts at Z = 2.
struct HidingStage : Stage {
    HidingStage() : Stage(OpenRenderer("none", 640, 360)) {
        Edit<Camera>(camera) = {};
        entities.Create(Transform{}, MeshRenderer{"builtin:sphere"});
        ballTriangles = Draw().triangles;
    }
    Entity AddWall(AssetRef<Mesh> mesh = "builtin:quad", const Material& material = {}) {
        return Add({{0, 0, 2}, {}, {6, 6, 1}}, mesh, material);
    }
    bool DrawsBall(const FrameTime& time = {}) { return Draw(time).visibleInstances == entities.Count<MeshRenderer>(); }

    uint64_t ballTriangles = 0;
};

/// Walls with slits, windows and glass, among small things, under a sun and a spot light.
std::vector<Entity> BuildMaze(Stage& stage, Random& random) {
    const AssetRef<Mesh> windows = MakeLattice(stage, 12, [](uint32_t x, uint32_t y) { return x % 5 == 4 && y == 6; });
    const AssetRef<Mesh> walls[] = {"builtin:cube", "builtin:cube", "builtin:quad", windows, "builtin:cylinder"};
    const AssetRef<Material> materials[] = {
        {},
        {},
        stage.Make(Material{.doubleSided = true}),
        stage.Make(Material{.baseColor = {1, 1, 1, 0.3f}, .alphaMode = AlphaMode::Blend}),
        stage.Make(Material{.alphaMode = AlphaMode::Mask, .baseColorMap = stage.MakeMap({0xffffffff, 0})})};
    const auto tint = [&] { return Color{random.Unit(), random.Unit(), random.Unit()}; };
    std::vector<Entity> movers;
    stage.entities.Create(Transform{{0, -0.5f, 0}, {}, {60, 1, 60}}, MeshRenderer{"builtin:cube"});
    for (int index = 0; index < 40; ++index) {
        const Vec3 place = random.Between(Vec3{-16, 2, -16}, Vec3{16, 3, 16});
        const Quat turn = Quat::FromEuler(random.Unit() * 6, random.Chance(0.2f) ? random.Unit() * 2 : 0);
        const Vec3 size{random.Chance(0.3f) ? -4.0f : 4.0f, 7, 0.3f};
        const float slit = random.Chance(0.5f) ? 0 : random.Unit() * 0.05f;
        const MeshRenderer look{walls[random.Below(5)], materials[random.Below(5)], tint()};
        stage.entities.Create(Transform{place, turn, size}, look);
        const Entity second = stage.entities.Create(Transform{place + turn * kRight * (4 + slit), turn, size}, look);
        if (index % 4 == 0) movers.push_back(second);
    }
    for (int index = 0; index < 500; ++index) {
        const Transform place{
            random.Between(Vec3{-20, 0, -20}, Vec3{20, 4, 20}), {}, Vec3{1, 1, 1} * random.Between(0.05f, 1.0f)};
        stage.entities.Create(
            place, MeshRenderer{index % 8 ? "builtin:cube" : "builtin:cone", materials[index % 20 ? 0 : 3], tint()});
    }
    stage.AddSun({0.7f, -0.5f, 0.3f}, 2, true);
    stage.entities.Create(Transform{{0, 4, 18}},
                          Light{.kind = LightKind::Spot, .intensity = 200, .range = 40, .castShadows = true});
    stage.Edit<Sky>(stage.sky).lighting = 0.5f;
    return movers;
}

} // namespace

TEST_CASE_FIXTURE(Stage, "along random camera paths, with cuts, culling changes no pixel") {
    Random random{24};
    const std::vector<Entity> movers = BuildMaze(*this, random);
    REQUIRE_OK(renderer.Resize(160, 96));
    RenderSettings settings = kExact;
    settings.shadowCascades = 2;
    uint64_t instances[2] = {}, shadowTriangles[2] = {};
    for (uint64_t tick = 1; tick <= 36; ++tick) {
        CAPTURE(tick);
        Transform& eye = Edit<Transform>(camera);
        if (tick % 2 == 1) {
            eye = {random.Between(Vec3{-18, 0.2f, -18}, Vec3{18, 6, 18})};
            eye.rotation = Quat::LookAlong(Normalize(random.Direction() * 8 - eye.position));
            Edit<Camera>(camera) = {.projection =
                                        random.Chance(0.25f) ? Projection::Orthographic : Projection::Perspective,
                                    .verticalFieldOfView = random.Between(0.3f, 2.0f),
                                    .halfHeight = 5,
                                    .zNear = random.Chance(0.3f) ? 3 : 0.1f};
            settings.antiAliasing = random.Chance(0.3f) ? AntiAliasing::Msaa : AntiAliasing::None;
        }
        eye.position += random.Direction() * 0.3f;
        eye.rotation = Normalize(eye.rotation * Quat::FromAxisAngle(random.Direction(), 0.1f));
        for (const Entity mover : movers) Edit<Transform>(mover).position += random.Direction() * 0.35f;

        const FrameTime time{tick, random.Unit()};
        Image shots[2];
        for (const bool culls : {true, false}) {
            settings.occlusionCulling = culls;
            renderer.SetSettings(settings);
            shots[culls] = Shoot(time);
            instances[culls] += renderer.GetStatistics().visibleInstances;
            shadowTriangles[culls] += renderer.GetStatistics().shadowTriangles;
        }
        uint32_t differences = 0;
        for (size_t at = 0; at < shots[0].rgba.size(); ++at) differences += shots[0].rgba[at] != shots[1].rgba[at];
        CHECK(differences == 0);
    }
    CHECK(instances[true] < instances[false] * 3 / 4);
    CHECK(shadowTriangles[true] < shadowTriangles[false] * 3 / 4);
}

TEST_CASE_FIXTURE(HidingStage, "a solid wall hides what is behind it, in the very frame of a cut") {
    SUBCASE("perspective") {}
    SUBCASE("orthographic") { Edit<Camera>(camera) = {.projection = Projection::Orthographic, .halfHeight = 4}; }
    AddWall("builtin:cube");
    CHECK_FALSE(DrawsBall());
    Edit<Transform>(camera) = {{0, 0, -10}, Quat::FromAxisAngle(kUp, kPi)};
    CHECK(DrawsBall());
    Edit<Transform>(camera) = {{0, 0, 10}};
    CHECK_FALSE(DrawsBall());
    Edit<Camera>(camera).zNear = 8.6f; // the wall is cut away
    entities.Create(Transform{{0, 0, 2}, Quat::FromAxisAngle(kUp, 0.5f), {6, 6, 1}}, MeshRenderer{"builtin:quad"});
    CHECK(Draw().triangles >= ballTriangles);
}

TEST_CASE_FIXTURE(HidingStage, "what may be seen through hides nothing") {
    SUBCASE("blended") { AddWall("builtin:quad", {.alphaMode = AlphaMode::Blend}); }
    SUBCASE("masked") { AddWall("builtin:quad", {.alphaMode = AlphaMode::Mask}); }
    SUBCASE("seen from behind") { Edit<Transform>(AddWall()).rotation = Quat::FromAxisAngle(kUp, kPi); }
    SUBCASE("mirrored to face away") { Edit<Transform>(AddWall()).scale.z = -1; }
    SUBCASE("a shader of its own") {
        REQUIRE_OK(assets.Add("own.frag", Shader{shaders::StripesFrag()}));
        AddWall("builtin:quad", {.shader = "own.frag"});
    }
    SUBCASE("morphed aside") {
        const QuadMesh quad;
        const MorphDelta slide{{0.8f, 0, 0, 0}}, deltas[] = {slide, slide, slide, slide};
        const float weights[] = {1};
        AddWall(Make(Mesh{quad.vertices, QuadMesh::kIndices, {}, {}, deltas, weights}));
    }
    SUBCASE("drawn at a level that has a hole") {
        const QuadMesh quad;
        const Primitive primitive{.lodCount = 2, .lods = {{0, 6}, {0, 3, 1e-4f}}};
        AddWall(Make(Mesh{quad.vertices, QuadMesh::kIndices, {&primitive, 1}}));
    }
    SUBCASE("a hole of under a pixel") {
        AddWall(MakeLattice(*this, 250, [](uint32_t x, uint32_t y) { return x == 125 && y == 125; }));
    }
    SUBCASE("its layer is hidden") {
        AddWall();
        REQUIRE_OK(renderer.SetLayerOpacity(renderer.FindLayer("solid"), 0));
    }
    CHECK(DrawsBall());
}

TEST_CASE_FIXTURE(HidingStage, "a wall may be finely divided, two-sided or made of tiles") {
    SUBCASE("divided, with a window") {
        AddWall(
            MakeLattice(*this, 200, [](uint32_t x, uint32_t y) { return x > 150 && x < 180 && y > 50 && y < 150; }));
    }
    SUBCASE("two-sided") {
        Edit<Transform>(AddWall("builtin:quad", {.doubleSided = true})).rotation = Quat::FromAxisAngle(kUp, kPi);
    }
    SUBCASE("tiles") {
        for (int column = -2; column < 2; ++column)
            for (int row = -2; row < 2; ++row)
                entities.Create(
                    Transform{{float(column) * 0.9f + 0.45f, float(row) * 0.9f + 0.45f, 2}, {}, {0.9f, 0.9f, 1}},
                    MeshRenderer{"builtin:quad"});
    }
    CHECK(Draw().visibleInstances == entities.Count<MeshRenderer>() - 1);
}

TEST_CASE_FIXTURE(HidingStage, "a slit of a tenth of a pixel is seen through, and a door hides where it is drawn") {
    Add({{-3, 0, 2}, {}, {6, 6, 1}}, "builtin:quad", {});
    const Entity door = Add({{3.0025f, 0, 2}, {}, {6, 6, 1}}, "builtin:quad", {});
    CHECK(DrawsBall({1}));
    Edit<Transform>(door).position.x = 2.9f;
    CHECK(DrawsBall({2, 0.01f}));
    CHECK_FALSE(DrawsBall({2, 0.5f}));
}

TEST_CASE_FIXTURE(HidingStage, "a shader that writes depth is never hidden") {
    REQUIRE_OK(assets.Add("on_top.frag", Shader{shaders::OnTopFrag()}));
    AddWall();
    Add({}, "builtin:cube", {.shader = "on_top.frag"});
    CHECK(Draw().triangles == 2 + 12);
}

TEST_CASE_FIXTURE(HidingStage, "a caster is left out if the light cannot see it, or the camera its shadow") {
    const Entity sun = AddSun({0.1f, -1, 0}, 1, true);
    CHECK(Draw().shadowTriangles >= ballTriangles);
    const Entity roof = Add({{0, 3, 0}, {}, {8, 0.1f, 8}}, "builtin:cube", {});
    CHECK(Draw().shadowTriangles < ballTriangles);
    Edit<MeshRenderer>(roof).castShadows = false;
    CHECK(Draw().shadowTriangles >= ballTriangles);

    AddWall();
    CHECK(Draw().shadowTriangles < ballTriangles);
    Add({{0, -3, 0}, {}, {40, 0.1f, 40}}, "builtin:cube", {});
    Edit<Transform>(sun).rotation = Quat::LookAlong(Normalize(Vec3{1, -0.5f, 0})); // it falls beside the wall
    CHECK(Draw().shadowTriangles >= ballTriangles);
}

TEST_CASE_FIXTURE(Stage, "solids are drawn from near to far") {
    // This shader gives everything one depth, so the last to be drawn shows.
    REQUIRE_OK(assets.Add("on_top.frag", Shader{shaders::OnTopFrag()}));
    const AssetRef<Material> shared = Make(Material{.shader = "on_top.frag"});
    for (const float z : {-5.0f, 0.0f, 5.0f}) {
        const Color color = z < 0 ? kRed : kBlue;
        entities.Create(Transform{{-0.5f, 0, z}}, MeshRenderer{"builtin:quad", shared, color});
        entities.Create(Transform{{0.5f, 0, z}}, MeshRenderer{Make(QuadMesh()), shared, color});
    }
    Shoot();
    CHECK(At(-0.5f, 0) == Near(kRed));
    CHECK(At(0.5f, 0) == Near(kRed));
}

TEST_CASE_FIXTURE(Stage, "a morph weight outside 0 to 1 brings a mesh into view") {
    const QuadMesh quad;
    const MorphDelta slide{{1, 0, 0, 0}}, deltas[] = {slide, slide, slide, slide};
    const float defaults[] = {0};
    const VertexSkin whole{{0}, {65535}}, skin[] = {whole, whole, whole, whole};
    const AssetRef<Mesh> mesh = Make(Mesh{quad.vertices, QuadMesh::kIndices, {}, skin, deltas, defaults});
    const Entity entity = Add({}, mesh, {.baseColor = kRed, .unlit = true});
    Pools& pools = world.Get<Pools>();
    SUBCASE("alone") {}
    SUBCASE("skinned") { entities.Add(entity, Skeleton{.joints = pools.MakeList<Entity>({entity})}); }
    for (const float weight : {6.0f, -6.0f}) {
        Edit<Transform>(entity).position.x = -weight;
        entities.Add(entity, MorphWeights{pools.MakeList<float>({weight})});
        Shoot();
        CHECK(At(0, 0) == Near(kRed));
        entities.Add(entity, MorphWeights{pools.MakeList<float>({0.5f})});
        CHECK(Draw().visibleInstances == 0);
    }
}

TEST_CASE_FIXTURE(HidingStage, "each primitive takes its simplest level that will do, further ones included") {
    const QuadMesh quad;
    std::vector<uint32_t> indices;
    for (int triangle = 0; triangle < 8; ++triangle) indices.insert(indices.end(), {0, 1, 2});
    const Primitive primitives[] = {{.lodCount = 2, .lods = {{0, 24}, {0, 3, 0.5f}}},
                                    {.lodCount = 4, .lods = {{0, 24}, {0, 21, 0.01f}, {0, 18, 0.02f}, {0, 15, 0.04f}}}};
    const FurtherLod further[] = {{1, {0, 12, 0.08f}}, {1, {0, 9, 0.16f}}};
    Mesh mesh{quad.vertices, indices, primitives};
    mesh.furtherLods = further;
    const Entity entity = Add({}, Make(mesh), {});
    // A pixel is 1 / 312 of the distance.
    for (const auto& [distance, triangles] : {std::pair(2.0f, 16U), {35.0f, 12U}, {80.0f, 11U}, {200.0f, 4U}}) {
        Edit<Transform>(entity).position = {distance / 2, 0, 10 - distance};
        CHECK(Draw().triangles - ballTriangles == triangles);
    }
}
