// Switching backends, losing the device, and windows that change under the renderer.
#include "programs.h"
#include "sanitizers.h"
#include "stage.h"

#include <driver.h>
#include <xg/math/random.h>
#include <xg/platform/system.h>

using namespace test;

namespace {

/// Some of everything: sky, sun, spot and point lights, shadows, maps, glass, glow and debug lines.
void Furnish(Stage& stage) {
    stage.Edit<Camera>(stage.camera) = {};
    stage.Edit<Transform>(stage.camera) = {{0, 3, 6}, Quat::FromEuler(0, -0.4f)};
    stage.Edit<Sky>(stage.sky) = {};
    stage.AddSun({1, -1, -0.3f}, 3, true);
    stage.entities.Create(Transform{{-2, 3, 1}, Quat::LookAlong({0.5f, -1, 0})}, Light{LightKind::Spot, kRed, 30});
    stage.entities.Create(Transform{{2, 0.5f, 2}}, Light{LightKind::Point, kBlue});
    const TextureBinding bumps = stage.MakeMap({0xda80daff, 0x2580daff}, PixelFormat::Rgba8);
    stage.Add({.scale = {12, 1, 12}}, "builtin:plane", {.baseColor = {0.4f, 0.4f, 0.4f}, .normalMap = bumps});
    stage.Add({{-1.5f, 1, 0}, {}, {2, 2, 2}}, "builtin:sphere", {.metallic = 1, .roughness = 0.3f});
    stage.Add({{1, 1, 0}, {}, {1, 2, 1}}, "builtin:cube", {.baseColorMap = stage.MakeMap({0xff8000ff, 0x0080ffff})});
    stage.Add({{0, 0.5f, 2.5f}}, "builtin:cylinder", {.baseColor = {0, 1, 0, 0.4f}, .alphaMode = AlphaMode::Blend});
    stage.Add({{2.5f, 0.5f, -1}}, "builtin:cone", {.emissive = {9, 4, 1}});
}

float MeanDifference(const Image& a, const Image& b) { return UNWRAP(CompareImages(a, b)).mean; }

} // namespace

TEST_CASE("both backends draw one picture, at every quality, within less than a missing shadow") {
    Stage stage(OpenRenderer(kMainBackend, 160, 90));
    Furnish(stage);
    const Quality levels[] = {Quality::Low, Quality::Medium, Quality::High};
    std::vector<Image> pictures;
    for (const Quality level : levels) {
        stage.renderer.SetQuality(level);
        pictures.push_back(stage.Shoot());
    }
    REQUIRE_OK(stage.renderer.SwitchBackend(kOtherBackend));
    CHECK(stage.renderer.Backend() == kOtherBackend);
    constexpr float kTolerance = 0.35f;
    for (size_t index = 0; index < pictures.size(); ++index) {
        stage.renderer.SetQuality(levels[index]);
        CHECK(MeanDifference(pictures[index], stage.Shoot()) < kTolerance);
    }
    stage.entities.ForEach([](Light& light) { light.castShadows = false; });
    CHECK(MeanDifference(pictures.back(), stage.Shoot()) > 2 * kTolerance);
}

TEST_CASE("a lost device is replaced within the frame, and the picture is the same") {
    struct Saboteur final : Layer {
        bool armed = false;
        Result<> AddPasses(LayerFrame& frame) override {
            if (std::exchange(armed, false)) frame.device.InjectLoss();
            return {};
        }
    };
    Stage stage(OpenRenderer(kMainBackend));
    Furnish(stage);
    auto* saboteur = new Saboteur;
    REQUIRE_OK(stage.renderer.AddLayer({"saboteur"}, saboteur));
    const Image before = stage.Shoot();

    const LogCapture log;
    stage.renderer.Device().InjectLoss();
    CHECK(MeanDifference(before, stage.Shoot()) == 0);
    saboteur->armed = true;
    CHECK(MeanDifference(before, stage.Shoot()) == 0);
    CHECK(stage.renderer.GetStatistics().recoveries == 2);
    CHECK(stage.renderer.GetStatistics().frames == 3);
    CHECK(log.Contains("device was lost"));
}

TEST_CASE("a backend that does not open leaves the old one drawing") {
    Stage stage(OpenRenderer("none"));
    stage.AddSquare({}, 1, kRed);
    CHECK_ERROR(stage.renderer.SwitchBackend("chalk"), Code::NotFound, "chalk");
    CHECK(stage.renderer.Backend() == "none");
    CHECK(stage.Draw().visibleInstances == 1);
    REQUIRE_OK(stage.renderer.SwitchToNextBackend());
    CHECK(stage.renderer.Backend() == kMainBackend);
}

TEST_CASE("50 swaps leave memory flat, and keep what only the renderer held loaded") {
    Stage stage(UNWRAP(Renderer::Open({kMainBackend, {}, kSide, kSide, Quality::Low, test::TestedDriver()})));
    const Entity square = stage.AddSquare({}, 1, kRed);
    stage.Draw();
    REQUIRE_OK(stage.assets.Remove(stage.Edit<MeshRenderer>(square).material.Name()));
    constexpr int kWarmUp = 6;
    [[maybe_unused]] uint64_t settled = 0;
    for (int swap = 0; swap < kWarmUp + 50; ++swap) {
        if (swap == kWarmUp) settled = ResidentBytes();
        REQUIRE_OK(stage.renderer.SwitchBackend(swap % 2 ? kMainBackend : kOtherBackend));
        stage.Shoot();
        REQUIRE(stage.At(0, 0) == Near(kRed));
    }
    if (!kIsSanitized) CHECK(ResidentBytes() < settled + (uint64_t{8} << 20));
}

TEST_CASE("a frame of no area is skipped, and what changed meanwhile is drawn after it") {
    Stage stage;
    const Entity square = stage.AddSquare({}, 1, kRed);
    const RenderStatistics before = stage.Draw({1});
    REQUIRE_OK(stage.renderer.Resize(0, 0));
    stage.Edit<Transform>(square).position.x = 0.5f;
    CHECK(stage.Draw({2}).skippedFrames == before.skippedFrames + 1);
    REQUIRE_OK(stage.renderer.Resize(40, 40));
    CHECK(stage.Shoot({3}).width == 40);
    CHECK(stage.At(0.8f, 0) == Near(kRed));
    CHECK_ERROR(stage.renderer.Resize(20000, 1), Code::LimitExceeded, "20000x1");
}

TEST_CASE("a window can be resized on every frame, and change backend") {
    if (!UseDisplay()) SKIP("Xvfb is not installed");
    Window window = UNWRAP(Window::Create({.width = 100, .height = 100}));
    Stage stage(UNWRAP(Renderer::Open({.backend = kMainBackend,
                                       .window = window.Id(),
                                       .driver = test::TestedDriver(),
                                       .validate = true,
                                       .vsync = false})));
    stage.AddSquare({}, 100, kGreen);
    Random random{2};
    for (int frame = 0; frame < 40; ++frame) {
        if (frame == 20) REQUIRE_OK(stage.renderer.SwitchBackend(kOtherBackend));
        REQUIRE_OK(window.SetSize(1 + random.Below(300), 1 + random.Below(300)));
        window.Poll();
        stage.Shoot();
        CHECK(stage.image.width == window.State().width);
        CHECK(stage.At(0, 0) == Near(kGreen));
    }
    CHECK(stage.renderer.Device().GetStatistics().textures < 16);
}

TEST_CASE("a renderer outlives its world") {
    const Renderer renderer = OpenRenderer("none");
    ecs::WorldId gone{};
    {
        ecs::World world;
        gone = world.Id();
        world.Get<ecs::Entities>().Create(WorldTransform{}, MeshRenderer{"builtin:cube"}, Camera{});
        REQUIRE_OK(renderer.Draw(world));
    }
    CHECK_ERROR(renderer.Draw(gone), Code::InvalidHandle, "destroyed");
    REQUIRE_OK(renderer.SwitchBackend("none"));
    CHECK_ERROR(renderer.Screenshot(), Code::InvalidState, "not drawn");
    REQUIRE_OK(renderer.Draw());
}
