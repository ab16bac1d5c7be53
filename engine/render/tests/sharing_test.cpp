// What the renderer shares with layers, what it prepares, and what it measures.
#include "stage.h"
#include "water_layer.h"

#include <driver.h>
#include <test_shaders.generated.h>
#include <xg/render/particles.h>
#include <xg/render/software_driver.h>
#include <xg/tasks/profile.h>

using namespace test;

namespace {

/// Replaces the picture with a shared texture.
class ShowShared final : public Layer {
public:
    explicit ShowShared(StringView shown) : name(shown) {}

    void Detach(gpu::DeviceRef device) override { device.Destroy(std::exchange(pipeline, {})); }
    Result<> AddPasses(LayerFrame& frame) override {
        Detach(frame.device);
        XG_TRY_ASSIGN(pipeline,
                      frame.device.CreatePipeline({shaders::CoverVert(), shaders::ShowFrag(), {}, {}, frame.targets}));
        const GraphTexture shown = frame.graph.FindTexture(name);
        frame.graph.AddPass({.name = "show", .reads = {shown}, .colors = {{frame.color}}, .depth = {frame.depth}},
                            [this, shown](const PassContext& pass) {
                                pass.device.BindPipeline(pipeline);
                                pass.BindTexture(0, shown, pass.device.GetSampler());
                                pass.device.Draw({3});
                            });
        return {};
    }

private:
    StringView name;
    gpu::PipelineId pipeline{};
};

bool Ran(RendererRef renderer, StringView pass) {
    return renderer.Graph().ToGraphviz().View().Contains(Format(". {}\"", pass));
}

void CheckWater(StringView backend) {
    Stage stage(OpenRenderer(backend));
    REQUIRE_OK(
        stage.renderer.AddLayer({"water", LayerSpace::Scene}, new Water(shaders::WaterVert(), shaders::WaterFrag())));
    stage.Edit<Transform>(stage.camera) = {{0, 10, 0}, Quat::LookAlong({0, -1, 0}, {0, 0, -1})};
    stage.AddSun(Normalize(Vec3{0, -1, -1}), kPi * 1.4142f, true);
    // A bed 25 cm down on the left, and a roof out of view whose shadow falls on the far right.
    const Material black{.baseColor = kBlack, .unlit = true};
    const Entity bed = stage.Add({{-0.5f, -0.25f, 0}, {}, {1, 1, 2}}, "builtin:plane", black);
    stage.Add({{0.5f, 3, 2.5f}, {}, {1, 1, 1}}, "builtin:plane", black);

    for (const Quality quality : {Quality::Low, Quality::Integrated, Quality::Medium, Quality::High}) {
        INFO(backend, " at quality ", int(quality));
        RenderSettings settings = RenderSettings::For(quality);
        settings.bloom = false;
        stage.renderer.SetSettings(settings);
        stage.Shoot();
        const Color deep = stage.At(0.5f, -0.5f);
        CHECK(deep == Near({0, 0.3f, 0.8f}, 0.05f));
        CHECK(stage.At(-0.5f, -0.5f) == Near({deep.r / 4, deep.g / 4, deep.b / 4}));
        CHECK(stage.At(0.5f, 0.5f) == Near(kBlack));
    }
    stage.entities.Destroy(bed); // so that no mesh is in view
    stage.entities.Create(Transform{{-0.5f, 1, -0.5f}}, Light{.color = kGreen, .intensity = kPi, .range = 100});
    stage.Shoot();
    CHECK(stage.At(-0.5f, 0.5f) == Near({0, 0.6f, 0.8f}, 0.06f));
    CHECK(stage.At(0.5f, 0.5f).b < 0.02f);
}

} // namespace

TEST_CASE("a layer is lit and shadowed, and reads depth, at every quality") {
    CheckWater(kMainBackend);
    if (StringView(kOtherBackend) != kMainBackend) CheckWater(kOtherBackend);
}

TEST_CASE("the manual's example is the one that is tested") {
    const std::string manual = ReadFile(SourceDir() + "/docs/rendering.md");
    for (const char* file : {"shaders/water.vert", "shaders/water.frag", "water_layer.h"}) {
        const std::string text = ReadFile(SourceDir() + "/engine/render/tests/" + file);
        CHECK_MESSAGE(manual.find(text.substr(text.find("#include"))) != std::string::npos, file);
    }
}

TEST_CASE_FIXTURE(Stage, "normals and readable depth are drawn only for a layer that reads them") {
    Add({{-0.5f, 0, 0}, Quat::LookAlong({-0.6f, 0, -0.8f})}, "builtin:quad", {});
    Add({{0.5f, 0, 0}}, "builtin:quad", {.baseColor = {1, 1, 1, 0}, .alphaMode = AlphaMode::Mask});
    const uint32_t passes = Draw().passes;
    CHECK((Ran(renderer, "solid") && !Ran(renderer, "normals") && !Ran(renderer, "copy depth")));

    LayerId layer = UNWRAP(renderer.AddLayer({"show", LayerSpace::Scene}, new ShowShared("normals")));
    Shoot();
    CHECK(At(-0.5f, 0) == Near({0.6f, 0, 0.8f}));
    CHECK(At(0.5f, 0) == Near(kBlack));
    CHECK((Ran(renderer, "normals") && !Ran(renderer, "copy depth")));
    REQUIRE_OK(renderer.RemoveLayer(layer));

    // Below the solid layer, the depth is already that of the solids.
    layer = UNWRAP(renderer.AddLayer({"show", LayerSpace::Scene, kSolidLayer - 1}, new ShowShared("depth")));
    REQUIRE_OK(renderer.SetLayerOpacity(renderer.FindLayer("solid"), 0));
    Shoot();
    REQUIRE_OK(renderer.SetLayerOpacity(renderer.FindLayer("solid"), 1));
    CHECK(At(-0.5f, 0).r == doctest::Approx(0.9).epsilon(0.02));
    REQUIRE_OK(renderer.RemoveLayer(layer));
    CHECK(Draw().passes == passes);
}

TEST_CASE("after an empty first frame, nothing that appears needs a new pipeline") {
    const TempDir cache;
    const gpu::backend::ScopedEnvironment folder("XGE_CACHE", cache.Path().c_str());
    for (const StringView game : {"game", ""}) {
        Stage stage(UNWRAP(Renderer::Open(
            {.backend = kMainBackend, .width = 16, .height = 16, .driver = TestedDriver(), .pipelineCache = game})));
        REQUIRE_OK(AddParticleLayer(stage.renderer.Id()));
        stage.renderer.SetQuality(Quality::Medium);
        REQUIRE_OK(stage.renderer.Draw());

        stage.Edit<Camera>(stage.camera).drawSky = true;
        stage.AddSun({0, -0.6f, -0.8f}, 1, true);
        for (const AlphaMode mode : {AlphaMode::Opaque, AlphaMode::Mask, AlphaMode::Blend})
            stage.Add({{}, {}, {-1, 1, 1}}, "builtin:cube",
                      {.alphaMode = mode, .doubleSided = mode == AlphaMode::Mask});
        stage.entities.Create(Transform{}, ParticleEmitter{.burst = 4});
        REQUIRE_OK(UpdateTransforms(stage.world));
        REQUIRE_OK(Check(xg_particles_update(stage.world.Id(), 0.1f)));
        const uint64_t late = stage.Draw().pipelinesInPlay;
        CHECK(Ran(stage.renderer, "particles"));
        CHECK((late == 0) == !game.empty());
    }
}

TEST_CASE_FIXTURE(Stage, "the GPU's time in each pass goes to PassTimes and to a trace of one frame") {
    AddSquare({}, 1, kRed);
    renderer.TimePasses(true);
    Draw();
    double solid = 0;
    for (const gpu::PassTime& pass : renderer.PassTimes())
        if (pass.name == "solid") solid = pass.milliseconds;
    renderer.TimePasses(false);
    CHECK(solid > 0);

    REQUIRE_OK(StartTrace());
    Draw();
    const std::string trace = UNWRAP(StopTrace()).c_str();
    CHECK(trace.find(R"("name":"GPU")") != std::string::npos);
    CHECK(trace.find(R"("name":"solid")") != trace.rfind(R"("name":"solid")"));
    CHECK(trace.find(R"("name":"triangles","args":{"count":2})") != std::string::npos);
}
