#include "stage.h"

#include <xg/platform/module.h>
#include <xg/render/particles.h>
#include <xg/scene/transforms.h>

using namespace test;

namespace {

struct Wall : Stage {
    Wall() { Add({.scale = {2, 2, 2}}, "builtin:quad", {.roughness = 1}); }

    /// Near the camera, and too short to reach the wall.
    void AddIdleLights(int count, LightKind kind) {
        for (int index = 0; index < count; ++index)
            entities.Create(Transform{{0.9f, 0.9f, 9}}, Light{.kind = kind, .range = 0.1f});
    }
    Color Seen(float x, float y) {
        Shoot();
        return At(x, y);
    }
};

struct Unseen : Stage {
    Unseen() : Stage(OpenRenderer("none")) {}
};

} // namespace

TEST_CASE_FIXTURE(Wall, "a fifth directional light gives nothing") {
    for (int sun = 0; sun < 5; ++sun) AddSun({0, 0, -1}, kPi / 10);
    CHECK(Seen(0, 0) == Near(0.4f));
}

TEST_CASE_FIXTURE(Wall, "only the nearest 4,096 lights in view shine") {
    entities.Create(Transform{{0, 0, 1}}, Light{.intensity = kPi / 2, .range = 4});
    AddIdleLights(4095, LightKind::Point);
    CHECK(Seen(0, 0) == Near(0.5f));
    AddIdleLights(1, LightKind::Point);
    CHECK(Seen(0, 0) == Near(0.0f));
}

TEST_CASE_FIXTURE(Wall, "only the nearest 8 spot lights cast shadows, whatever the settings ask") {
    RenderSettings settings = kExact;
    settings.spotShadows = 9;
    renderer.SetSettings(settings);
    entities.Create(Transform{{0, 0, 2}}, Light{.kind = LightKind::Spot, .intensity = 2 * kPi, .range = 4});
    Add({{0, 0.15f, 1}, {}, {0.1f, 0.1f, 0.1f}}, "builtin:quad", {});
    AddIdleLights(7, LightKind::Spot);
    CHECK(Seen(0, 0.3f) == Near(0.0f));
    AddIdleLights(1, LightKind::Spot);
    CHECK(Seen(0, 0.3f).r > 0.2f);
}

TEST_CASE_FIXTURE(Unseen, "settings are clamped, and a picture over 16,384 a side is refused") {
    renderer.SetSettings({.shadowMapSize = 8193, .shadowCascades = 5, .anisotropy = 17});
    const RenderSettings settings = renderer.Settings();
    CHECK((settings.shadowMapSize == 8192 && settings.shadowCascades == 4 && settings.anisotropy == 16));
    REQUIRE_OK(renderer.Resize(16'384, 1));
    CHECK_ERROR(renderer.Resize(16'385, 1), Code::LimitExceeded, "the limit is 16384 a side");
}

TEST_CASE_FIXTURE(Unseen, "an emitter draws at most 1,000,000 particles") {
    const auto instances = [&] {
        Draw();
        return renderer.Device().GetStatistics().frame.instances;
    };
    REQUIRE_OK(AddParticleLayer(renderer.Id()));
    instances(); // the first frame has work of its own
    const uint64_t before = instances();
    entities.Create(Transform{}, ParticleEmitter{.burst = 1'000'001});
    for (int step = 0; step < 2; ++step) {
        REQUIRE_OK(UpdateTransforms(world));
        REQUIRE_OK(UpdateParticles(world, 0.1f));
    }
    CHECK(instances() - before == 1'000'000);
}

TEST_CASE("debug lines past 262,144 are dropped") {
    DebugDraw debug;
    for (int line = 0; line <= 262'144; ++line) debug.Line({}, {});
    CHECK(debug.vertices.size() == 2 * size_t{262'144});
}

TEST_CASE_FIXTURE(Unseen, "glyphs that overflow the largest atlas are reported once") {
    if (!Module::Load("text")) SKIP("this build has no text module");
    const LogCapture log;
    Canvas& canvas = world.Get<Canvas>();
    for (int size = 200; size < 256; ++size) canvas.AddText("ABCDEGHKMNOQRUVWXYZ", {}, {.size = float(size)});
    Draw();
    Draw();
    CHECK((log.lines.size() == 1 && log.Contains("the glyphs of one frame do not fit in the largest atlas")));
}
