#include "stage.h"

#include <xg/scene/membership.h>

using namespace test;

namespace {

constexpr float kTimes[] = {0, 1};

/// Two squares whose nodes share a name, the second under the first; a camera; and a light.
void AddPair(Stage& stage, Color imported) {
    REQUIRE_OK(stage.assets.Add("pair#material", Material{.baseColor = imported, .unlit = true}));
    const QuadMesh quad;
    const Primitive primitive{.material = "pair#material", .lods = {{0, 6}}};
    REQUIRE_OK(stage.assets.Add("pair#mesh", Mesh{quad.vertices, QuadMesh::kIndices, {&primitive, 1}}));
    const ModelNode nodes[] = {{.name = "twin", .pose = {{-0.5f, 0, 0}, {}, {0.5f, 0.5f, 0.5f}}, .mesh = "pair#mesh"},
                               {.name = "twin", .parent = 0, .pose = {{2, 0, 0}, {}, {-1, 1, 1}}, .mesh = "pair#mesh"},
                               {.name = "twin", .parent = 1, .camera = 0, .light = 0}};
    const float places[] = {2, 0, 0, 2, 2, 0};
    const Channel rise{.node = 1, .times = kTimes, .values = places};
    const Clip clip{"rise", 1, {&rise, 1}};
    const ModelCamera camera{.verticalFieldOfView = 0.5f};
    const ModelLight light{.kind = ModelLight::Kind::Spot, .intensity = 683};
    REQUIRE_OK(stage.assets.Add(
        "pair", Model{.nodes = nodes, .clips = {&clip, 1}, .cameras = {&camera, 1}, .lights = {&light, 1}}));
}

Entity NodeOf(Stage& stage, Entity root, size_t index) {
    return stage.world.Get<Pools>().Read(stage.entities.Get<const ModelInstance>(root)->nodes)[index];
}

} // namespace

TEST_CASE_FIXTURE(Stage, "a spawned model keeps its hierarchy by index, mirrored nodes, cameras and lights") {
    AddPair(*this, kRed);
    const Entity root = UNWRAP(SpawnModel(world, "pair", {.transform = {{0, -0.5f, 0}}}));
    const Entity last = NodeOf(*this, root, 2);
    CHECK(Edit<Parent>(last).entity == NodeOf(*this, root, 1));
    CHECK(world.Get<Pools>().Read(Edit<Name>(last).text) == "twin");
    CHECK(Edit<Camera>(last).verticalFieldOfView == 0.5f);
    CHECK_FALSE(Edit<Camera>(last).active);
    CHECK(Edit<Light>(last).intensity == doctest::Approx(1));
    Shoot();
    CHECK(At(-0.5f, -0.5f) == Near(kRed));
    CHECK(At(0.5f, -0.5f) == Near(kRed));

    REQUIRE_OK(PoseModel(world, root, "rise", 0.5f));
    Shoot();
    CHECK(At(-0.5f, -0.5f) == Near(kRed));
    CHECK(At(0.5f, -0.5f) == Near(kBlack));
    CHECK(At(0.5f, 0) == Near(kRed));

    CHECK_ERROR(PoseModel(world, root, "fall", 0), Code::NotFound, "pair has no animation 'fall': it has 'rise'");
    CHECK_ERROR(PoseModel(world, last, "rise", 0), Code::InvalidArgument, "not the root");
    CHECK_ERROR(SpawnModel(world, "absent.glb"), Code::NotFound, "absent.glb");
    REQUIRE_OK(DestroyRecursive(world, root));
    CHECK(Draw().visibleInstances == 0);
}

TEST_CASE_FIXTURE(Stage, "material overrides belong to one instance, and outlast importing again") {
    AddPair(*this, kRed);
    const Entity upper = UNWRAP(SpawnModel(world, "pair", {.transform = {{0, 0.5f, 0}}}));
    REQUIRE_OK(SpawnModel(world, "pair", {.transform = {{0, -0.5f, 0}}}));
    const auto paint = [&](Entity entity, Color color) {
        const MaterialOverride swap{"pair#material", Make(Material{.baseColor = color, .unlit = true})};
        entities.Add(entity, MaterialOverrides{world.Get<Pools>().MakeList<MaterialOverride>({swap})});
    };
    Draw();
    paint(upper, kGreen);
    paint(NodeOf(*this, upper, 1), kWhite);
    for (const Color imported : {kRed, kBlue}) {
        AddPair(*this, imported);
        Shoot();
        CHECK(At(-0.5f, 0.5f) == Near(kGreen));
        CHECK(At(0.5f, 0.5f) == Near(kWhite));
        CHECK(At(-0.5f, -0.5f) == Near(imported));
    }
    entities.Remove<MaterialOverrides>(upper);
    Shoot();
    CHECK(At(-0.5f, 0.5f) == Near(kBlue));
}

TEST_CASE_FIXTURE(Stage, "skinned vertices follow their joints, wherever the mesh's own node is") {
    const QuadMesh quad; // the left edge follows the first joint, and the right edge both equally
    const VertexSkin left{{0}, {65535}}, right{{0, 1}, {32768, 32767}}, skin[] = {left, right, right, left};
    const Primitive primitive{.material = Make(Material{.roughness = 1}), .lods = {{0, 6}}};
    const ModelNode nodes[] = {{.pose = {{40, 0, 0}, {}, {-1, 1, 1}},
                                .mesh = Make(Mesh{quad.vertices, QuadMesh::kIndices, {&primitive, 1}, skin}),
                                .skin = 0},
                               {},
                               {.parent = 1, .pose = {{3, 0, 0}}}};
    const uint32_t joints[] = {1, 2};
    const Mat4 inverseBinds[] = {{}, Mat4::Compose({-3, 0, 0})};
    const Skin rig{joints, inverseBinds};
    REQUIRE_OK(assets.Add("flag", Model{nodes, {&rig, 1}}));
    const Entity root = UNWRAP(SpawnModel(world, "flag"));
    AddSun(kForward, kPi / 2, true);
    Shoot({1});
    CHECK(At(0.4f, 0) == Near(0.5f));
    CHECK(At(0.6f, 0) == Near(0.0f));
    CHECK(Draw({2}).instanceBytes == 0);

    Edit<Transform>(NodeOf(*this, root, 2)).position.x += 1;
    Shoot({3, 0.5f});
    CHECK(At(0.7f, 0) == Near(0.5f));
    CHECK(At(0.8f, 0) == Near(0.0f));

    Edit<Transform>(root) = {.rotation = Quat::FromAxisAngle(kUp, kPi / 3), .scale = {-1, 1, 1}};
    Shoot({4});
    CHECK(At(-0.4f, 0) == Near(0.25f));
    CHECK(At(0.4f, 0) == Near(0.0f));

    Edit<Transform>(root).position.x = 10;
    CHECK(Draw({5}).visibleInstances == 0);
}

TEST_CASE_FIXTURE(Stage, "morph targets move positions and normals by each instance's own weights") {
    const QuadMesh quad;
    const MorphDelta slide{{1, 0, 0, 0}}, lean{{}, {Sqrt(3.0f), 0, 0, 0}};
    const MorphDelta deltas[] = {slide, slide, slide, slide, lean, lean, lean, lean};
    const float defaults[] = {0, 0}, keys[] = {0, 0, 1, 2};
    const Primitive primitive{.material = Make(Material{.roughness = 1}), .lods = {{0, 6}}};
    const ModelNode node{.mesh = Make(Mesh{quad.vertices, QuadMesh::kIndices, {&primitive, 1}, {}, deltas, defaults}),
                         .weightCount = 2};
    const Channel channel{.target = ChannelTarget::MorphWeights, .times = kTimes, .values = keys};
    const Clip clip{"morph", 1, {&channel, 1}};
    REQUIRE_OK(assets.Add("blob", Model{.nodes = {&node, 1}, .clips = {&clip, 1}, .morphWeights = defaults}));
    REQUIRE_OK(SpawnModel(world, "blob", {.transform = {{0, -0.5f, 0}}}));
    {
        const ecs::DeferScope asInsideAQuery(world.Id());
        REQUIRE_OK(PoseModel(world, UNWRAP(SpawnModel(world, "blob", {.transform = {{0, 0.5f, 0}}})), "morph", 0.5f));
    }
    AddSun(kForward, kPi / 2);
    Shoot();
    CHECK(At(-0.25f, -0.5f) == Near(0.5f));
    CHECK(At(0.75f, -0.5f) == Near(0.0f));
    CHECK(At(-0.25f, 0.5f) == Near(0.0f));
    CHECK(At(0.75f, 0.5f) == Near(0.25f));
}
