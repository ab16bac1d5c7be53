// Rendering follows change: what is uploaded, what is culled, and where moving things are drawn.
#include "stage.h"

#include <xg/ecs/snapshot.h>
#include <xg/math/random.h>
#include <xg/scene/smoothing.h>
#include <xg/scene/teleport.h>

using namespace test;

namespace {

struct NullStage : Stage {
    NullStage() : Stage(OpenRenderer("none")) {}

    /// For tests that count what is in the frustum.
    void DrawWhatIsHidden() {
        RenderSettings settings = renderer.Settings();
        settings.occlusionCulling = false;
        renderer.SetSettings(settings);
    }
};

/// A disc of 64 sides, with a square as its simpler level.
AssetRef<Mesh> MakeDisc(Stage& stage) {
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;
    for (uint32_t index = 0; index < 64; ++index) {
        vertices.push_back({Quat::FromAxisAngle({0, 0, 1}, float(index) * kPi / 32) * kRight, {0, 0, 1}});
        if (index >= 2) indices.insert(indices.end(), {0, index - 1, index});
    }
    indices.insert(indices.end(), {0, 16, 32, 0, 32, 48});
    const Primitive primitive{.lodCount = 2, .lods = {{0, 186}, {186, 6, 0.3f}}};
    return stage.Make(Mesh{vertices, indices, {&primitive, 1}});
}

} // namespace

TEST_CASE_FIXTURE(NullStage, "instances of a mesh and material share a draw, whatever their tints") {
    DrawWhatIsHidden();
    AddSun({-1, -1, -1}, 1, true);
    Random random{1};
    const AssetRef<Mesh> meshes[] = {Make(QuadMesh()), Make(QuadMesh()), Make(QuadMesh())};
    for (int index = 0; index < 3000; ++index)
        entities.Create(Transform{random.Direction()}, MeshRenderer{meshes[index % 3], {}, {random.Unit()}});
    const RenderStatistics statistics = Draw();
    CHECK(statistics.visibleInstances == 3000);
    CHECK(statistics.mostMeshDrawsInAPass == 3);
    CHECK(statistics.drawCalls <= 3 * (1 + kExact.shadowCascades) + 1);
}

TEST_CASE_FIXTURE(NullStage, "only what changed is uploaded, and a steady frame allocates nothing") {
    renderer.SetQuality(Quality::High);
    AddSun({-1, -1, -1}, 1, true);
    entities.Create(Transform{}, Light{.kind = LightKind::Spot});
    const Array<Entity> made(entities.CreateMany(5000, Transform{}, MeshRenderer{"builtin:cube"}));
    uint64_t tick = 0;
    const auto uploaded = [&] {
        const uint64_t counted = Draw({++tick}).instanceBytes;
        CHECK(renderer.Device().GetStatistics().frame.uploadedBytes >= counted);
        return renderer.Device().GetStatistics().frame.uploadedBytes;
    };
    CHECK(uploaded() > 5000 * 64);
    CHECK(uploaded() == 0);

    entities.ForEach([](Transform&, MeshRenderer&) {}); // written, with the values they had
    CHECK(uploaded() == 0);

    for (int frame = 0; frame < 8; ++frame) {
        const uint64_t allocations = AllocationCount();
        Edit<Transform>(made[10]).position.x += 0.001f;
        Edit<MeshRenderer>(made[4000]).tint.r -= 0.1f;
        CHECK(uploaded() == 2 * 80);
        if (frame > 3) CHECK(AllocationCount() == allocations);
    }
}

TEST_CASE_FIXTURE(NullStage, "through random edits, what is drawn is what a plain frustum test finds") {
    DrawWhatIsHidden();
    Edit<Camera>(camera) = {.zFar = 30};
    const AssetRef<Mesh> meshes[] = {"builtin:cube", "builtin:sphere", "builtin:cylinder"};
    Random random{5};
    const auto somewhere = [&] {
        return Transform{random.Direction() * random.Between(0, 40),
                         Quat::FromAxisAngle(random.Direction(), random.Unit() * 6),
                         random.Between(Vec3{-3, 1, 1}, Vec3{3, 3, 3})};
    };
    std::vector<Entity> made;
    SUBCASE("few") {}
    SUBCASE("enough to be sorted by place") {
        for (int index = 0; index < 3000; ++index)
            made.push_back(entities.Create(somewhere(), MeshRenderer{meshes[0]}));
    }
    for (uint64_t tick = 1; tick <= 150; ++tick) {
        if (tick % 50 == 0) entities.ForEach([](Transform& transform) { transform.position.x += 3; });
        for (uint32_t edit = random.Below(40); edit > 0; --edit) {
            const uint32_t kind = made.empty() ? 0 : random.Below(10);
            const Entity entity = made.empty() ? Entity() : made[random.Below(uint32_t(made.size()))];
            if (kind <= 2) made.push_back(entities.Create(somewhere(), MeshRenderer{meshes[kind]}));
            if (kind == 3) entities.Destroy(entity);
            if (kind == 4) entities.Remove<MeshRenderer>(entity);
            if (kind == 5)
                entities.Add(entity, MeshRenderer{.mesh = meshes[random.Below(3)], .visible = random.Chance(0.7f)});
            if (kind >= 6) entities.Add(entity, somewhere());
        }
        if (random.Chance(0.3f)) Edit<Transform>(camera).rotation = somewhere().rotation;
        if (random.Chance(0.3f)) continue; // a tick that no frame sees

        Draw({tick, random.Unit()});
        const uint32_t drawn = Draw({tick, 1}).visibleInstances;
        const Frustum frustum =
            Frustum::FromMatrix(Mat4::Perspective(kPi / 3, 1, 0.1f, 30) * Inverse(Edit<Transform>(camera).ToMatrix()));
        uint32_t surely = 0, perhaps = 0;
        entities.ForEach([&](const MeshRenderer& mesh, const WorldTransform& place) {
            const auto seen = [&](float half) {
                return Overlaps(frustum, TransformBox(place.matrix, Box::Around({}, {half, half, half})));
            };
            surely += mesh.visible && seen(0.499f);
            perhaps += mesh.visible && seen(0.501f);
        });
        REQUIRE(drawn >= surely);
        REQUIRE(drawn <= perhaps);
    }
}

TEST_CASE_FIXTURE(Stage, "through random edits, each entity is drawn in its own place and colour") {
    constexpr int kCells = 16;
    const AssetRef<Material> materials[] = {Make(Material{.unlit = true}), Make(Material{.unlit = true})};
    const auto center = [](int cell) {
        return Vec3{float(cell % kCells) + 0.5f, float(cell / kCells % kCells) + 0.5f, 0} * (2.0f / kCells) -
               Vec3{1, 1, 0};
    };
    std::vector<Entity> grid(size_t{kCells} * kCells);
    Random random{9};
    for (uint64_t tick = 1; tick <= 20; ++tick) {
        for (int edit = 0; edit < 60; ++edit) {
            const int cell = int(random.Below(kCells * kCells)), other = int(random.Below(kCells * kCells));
            const MeshRenderer look{"builtin:quad", materials[random.Below(2)], {random.Unit(), random.Unit(), 1}};
            if (!grid[cell]) {
                grid[cell] = entities.Create(Transform{center(cell), {}, {0.1f, 0.1f, 0.1f}}, look);
            } else if (random.Chance(0.3f)) {
                entities.Destroy(std::exchange(grid[cell], {}));
            } else if (!grid[other]) {
                Edit<Transform>(grid[other] = std::exchange(grid[cell], {})).position = center(other);
            } else {
                Edit<MeshRenderer>(grid[cell]) = look;
            }
        }
        Draw({tick, 0.5f});
        Shoot({tick, 1});
        for (int cell = 0; cell < kCells * kCells; ++cell)
            REQUIRE(At(center(cell).x, center(cell).y) ==
                    Near(grid[cell] ? entities.Get<const MeshRenderer>(grid[cell])->tint : kBlack));
    }
}

TEST_CASE_FIXTURE(Stage, "between ticks things are drawn part of the way") {
    const Entity square = AddSquare({-0.8f, 0, 0}, 0.1f, kWhite);
    Entity mover = square;
    float sign = 1;
    SUBCASE("a mesh") {}
    SUBCASE("the camera") {
        mover = camera;
        sign = -1;
    }
    const auto move = [&](float by) { Edit<Transform>(mover).position.x += by * sign; };
    const auto drawnAt = [&](uint64_t tick, float fraction, float x) {
        Shoot({tick, fraction});
        return At(x, 0) == Near(kWhite);
    };
    CHECK(drawnAt(1, 0.5f, -0.8f));
    move(0.36f);
    CHECK(drawnAt(2, 0.25f, -0.71f));
    CHECK(drawnAt(2, 0.75f, -0.53f));
    CHECK(drawnAt(3, 0.25f, -0.44f)); // at rest
    move(0.38f);
    CHECK(drawnAt(5, 0, -0.25f)); // two ticks shared the step
    move(0.06f);
    CHECK(drawnAt(5, 0, 0)); // moved while paused
    move(50);
    Draw({6});
    move(-50);
    CHECK(drawnAt(7, 0.5f, 0)); // a leap
    REQUIRE_OK(Teleport(entities, mover, Edit<Transform>(mover).position + kRight * (0.8f * sign)));
    CHECK(drawnAt(8, 0.25f, 0.8f));
    move(-0.3f);
    CHECK(drawnAt(9, 0, 0.8f));
    move(-60.5f);
    Draw({10});
    move(40);
    Draw({11});
    move(40);
    CHECK(drawnAt(12, 0.5f, 0)); // fast, but steady
    move(-40);
    CHECK(drawnAt(13, 0.5f, 0)); // it turns round
    move(20);
    Draw({14});
    Draw({15});
    for (uint64_t tick = 16; tick < 20; ++tick) { // from rest, and then to and fro
        const float by = tick % 2 == 0 ? 0.5f : -0.5f;
        move(by);
        CHECK(drawnAt(tick, 0.1f, Max(by, 0.0f)));
    }
    move(0.5f);
    Draw({20});
    move(0.5f);
    CHECK(drawnAt(21, 0.1f, 0.55f)); // that was a start
}

TEST_CASE_FIXTURE(Stage, "a corrected entity is drawn gliding to its place, though nothing writes to it meanwhile") {
    Entity mover = AddSquare({-0.6f, 0, 0}, 0.05f, kWhite);
    float sign = 1;
    SUBCASE("a mesh") {}
    SUBCASE("the camera") {
        mover = camera;
        sign = -1;
    }
    const auto drawnAt = [&](uint64_t tick, float fraction, float x) {
        Shoot({tick, fraction});
        return At(x, 0) == Near(kWhite);
    };
    CHECK(drawnAt(1, 1, -0.6f));
    Array<PoseBeforeCorrection> before;
    REQUIRE_OK(NotePoses(entities, mover, before));
    Edit<Transform>(mover).position.x += 1.2f * sign;
    REQUIRE_OK(SmoothCorrections(entities, before, 4, 2));
    CHECK(drawnAt(2, 0.5f, -0.6f));
    FadeCorrections(entities, 1);
    CHECK(drawnAt(3, 0.5f, -0.45f));
    CHECK(drawnAt(3, 1, -0.3f));
    FadeCorrections(entities, 3);
    CHECK(drawnAt(6, 1, 0.6f));
}

TEST_CASE_FIXTURE(NullStage, "a simpler level is drawn once its error is under a pixel") {
    Edit<Camera>(camera) = {.verticalFieldOfView = kPi / 2};
    Edit<Transform>(camera) = {};
    const AssetRef<Mesh> disc = MakeDisc(*this);
    // At 32 pixels a metre, 0.3 m is a pixel 9.6 m beyond the bounding sphere.
    entities.Create(Transform{{0, 0, -10.5f}}, MeshRenderer{disc});
    CHECK(Draw().triangles == 62);
    entities.Create(Transform{{0, 0, -11.5f}}, MeshRenderer{disc});
    CHECK(Draw().triangles == 62 + 2);
    entities.Create(Transform{{0, 0, -11.5f}, {}, {2, 2, 2}}, MeshRenderer{disc});
    CHECK(Draw().triangles == 62 + 2 + 62);

    RenderSettings settings = kExact;
    settings.lodError = 0;
    renderer.SetSettings(settings);
    CHECK(Draw().triangles == 3 * 62);
}

TEST_CASE_FIXTURE(NullStage, "device copies go a while after their last user") {
    Draw();
    const gpu::Statistics before = renderer.Device().GetStatistics();
    const Entity entity = Add({}, Make(QuadMesh()), {.baseColorMap = MakeMap({0})});
    Draw();
    CHECK(renderer.Device().GetStatistics().textures == before.textures + 1);
    entities.Destroy(entity);
    for (int frame = 0; frame < 600; ++frame) Draw();
    CHECK(renderer.Device().GetStatistics().textures == before.textures + 1); // frames do not count
    for (const float seconds : {21.0f, 21.1f}) REQUIRE_OK(renderer.Draw(world, {.seconds = seconds}));
    CHECK(renderer.Device().GetStatistics().textures == before.textures);
    CHECK(renderer.Device().GetStatistics().buffers == before.buffers + 1); // the list of what is visible
}

TEST_CASE_FIXTURE(Stage, "drawing leaves the world's hash alone, and follows a restore") {
    const Entity square = AddSquare({-0.5f, 0, 0}, 0.5f, kRed);
    AddSun({-1, -1, -1}, 1, true);
    REQUIRE_OK(UpdateTransforms(world));
    Snapshotter snapshotter;
    REQUIRE_OK(ecs::AddWorldSection(snapshotter, world));
    const Snapshot before = UNWRAP(snapshotter.Capture());
    world.Get<DebugDraw>().Axes({}, 0.1f);
    Draw({1, 0.5f});
    CHECK(UNWRAP(snapshotter.Hash()) == before.Hash());

    entities.Destroy(square);
    AddSquare({0.5f, 0, 0}, 0.5f, kGreen);
    Draw({2});
    REQUIRE_OK(snapshotter.Restore(before));
    Shoot({1});
    CHECK(At(-0.5f, 0) == Near(kRed));
    CHECK(At(0.5f, 0) == Near(kBlack));
}

TEST_CASE_FIXTURE(Stage, "values that make no sense spoil nothing else") {
    const float bad = Sqrt(-1.0f);
    AddSquare({}, 1, kGreen);
    AddSquare({bad, 0, 0}, 1, kRed, AlphaMode::Blend);
    AddSquare({0, 0, 1}, 0, kRed);
    AddSquare({}, kInfinity, kRed);
    AddSun({-1, -1, -1}, 1, true);
    for (const float value : {bad, kInfinity, 0.0f, -1.0f}) {
        for (const LightKind kind : {LightKind::Directional, LightKind::Point, LightKind::Spot})
            entities.Create(Transform{}, Light{kind, {}, 2, value, value, value, true, value});
        entities.Create(
            Transform{},
            Camera{.verticalFieldOfView = value, .halfHeight = value, .zNear = value, .zFar = value, .order = -1});
        entities.Create(Transform{{value, 0, 0}, {}, {value, value, value}}, Camera{.order = -1});
        entities.Create(Transform{}, Camera{.order = -1, .viewport = {value, value, value, value}});
    }
    Shoot({1, bad});
    CHECK(At(0, 0) == Near(kGreen));
}
