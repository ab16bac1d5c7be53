#include "stage.h"

#include <test_shaders.generated.h>
#include <xg/math/random.h>

#include <stdexcept>

using namespace test;

namespace {

/// Covers its target with half-transparent red; or, as a filter, swaps the red and blue of what is below.
class CoverLayer final : public Layer {
public:
    explicit CoverLayer(bool asFilter = false, int* attachCount = nullptr) : filters(asFilter), attached(attachCount) {}

    Result<> Attach(gpu::DeviceRef) override {
        if (attached) ++*attached;
        return {};
    }
    void Detach(gpu::DeviceRef device) override {
        if (attached) --*attached;
        device.Destroy(std::exchange(pipeline, {}));
    }
    Result<> AddPasses(LayerFrame& frame) override {
        const GraphTexture below = filters ? frame.color : GraphTexture();
        if (filters) frame.color = frame.graph.Create({"swapped", frame.targets.colors[0], frame.width, frame.height});
        frame.graph.AddPass({"cover", {below}, {{frame.color}}}, [this, below](const PassContext& pass) {
            if (pipeline == gpu::PipelineId())
                pipeline = *pass.device.CreatePipeline(
                    {.vertexShader = shaders::CoverVert(),
                     .fragmentShader = filters ? shaders::SwapChannelsFrag() : shaders::HalfRedFrag(),
                     .targets = pass.targets,
                     .blend = gpu::Blend::Premultiplied});
            pass.device.BindPipeline(pipeline);
            if (filters) pass.device.BindTexture(0, pass.Texture(below), pass.device.GetSampler());
            pass.device.Draw({3});
        });
        return {};
    }

private:
    bool filters;
    int* attached;
    gpu::PipelineId pipeline{};
};

} // namespace

TEST_CASE_FIXTURE(Stage, "the compositor blends a game's layer by its alpha and opacity") {
    LayerSpace space = LayerSpace::Screen;
    SUBCASE("on the screen") {}
    SUBCASE("in the scene") { space = LayerSpace::Scene; }
    SUBCASE("in a multisampled scene") {
        space = LayerSpace::Scene;
        renderer.SetSettings({.bloom = false});
    }
    AddSquare({}, 2, kBlue);
    const LayerId layer = UNWRAP(renderer.AddLayer({"cover", space}, new CoverLayer));
    for (const float opacity : {1.0f, 0.5f, 0.0f}) {
        REQUIRE_OK(renderer.SetLayerOpacity(layer, opacity));
        Shoot();
        CHECK(At(0, 0) == Near({opacity / 2, 0, 1 - opacity / 2}));
    }
    REQUIRE_OK(renderer.RemoveLayer(layer));
    CHECK_ERROR(renderer.RemoveLayer(layer), Code::InvalidHandle, "no such layer");
}

TEST_CASE_FIXTURE(Stage, "layers go by order, and one can filter all that is below it") {
    AddSquare({}, 2, kBlue);
    const LayerId filter = UNWRAP(renderer.AddLayer({.name = "filter", .order = 1}, new CoverLayer(true)));
    const LayerId cover = UNWRAP(renderer.AddLayer({.name = "cover", .order = 2}, new CoverLayer));
    Shoot();
    CHECK(At(0, 0) == Near(kRed));
    CHECK(renderer.Graph().ToGraphviz().View().Contains("swapped"));

    REQUIRE_OK(renderer.RemoveLayer(cover));
    const LayerId under = UNWRAP(renderer.AddLayer({.name = "cover", .order = 0}, new CoverLayer));
    Shoot();
    CHECK(At(0, 0) == Near({0.5f, 0, 0.5f}));
    CHECK_ERROR(renderer.AddLayer({"cover"}, new CoverLayer), Code::AlreadyExists, "'cover'");
    for (const LayerId layer : {filter, under}) REQUIRE_OK(renderer.RemoveLayer(layer));
}

TEST_CASE_FIXTURE(Stage, "the engine's own layers fade like any other") {
    AddSquare({}, 2, kGreen);
    REQUIRE_OK(renderer.SetLayerOpacity(renderer.FindLayer("solid"), 0.25f));
    Shoot();
    CHECK(At(0, 0) == Near({0, 0.25f, 0}));
    REQUIRE_OK(renderer.SetLayerOpacity(renderer.FindLayer("solid"), 1));
}

TEST_CASE("a layer is attached to each device in turn, and needs no world") {
    int attached = 0;
    {
        const Renderer renderer = OpenRenderer("none");
        REQUIRE_OK(renderer.AddLayer({"cover"}, new CoverLayer(false, &attached)));
        for (int device = 0; device < 2; ++device) {
            CHECK(attached == 0);
            REQUIRE_OK(renderer.Draw());
            CHECK(attached == 1);
            CHECK(renderer.GetStatistics().drawCalls == 1);
            if (device == 0) REQUIRE_OK(renderer.SwitchBackend("none"));
        }
    }
    CHECK(attached == 0);
}

TEST_CASE("a layer that throws or meddles is logged once and hidden") {
    struct Meddler final : Layer {
        Result<> AddPasses(LayerFrame& frame) override {
            const RendererRef renderer(frame.renderer);
            CHECK_ERROR(renderer.SwitchBackend("none"), Code::InvalidState, "while it draws");
            CHECK_ERROR(renderer.Draw(), Code::InvalidState, "while it draws");
            CHECK_ERROR(renderer.RemoveLayer(renderer.FindLayer("meddler")), Code::InvalidState, "while it draws");
            throw std::runtime_error("out of ideas");
        }
    };
    const Renderer renderer = OpenRenderer("none");
    REQUIRE_OK(renderer.AddLayer({"meddler"}, new Meddler));
    const LogCapture log;
    for (int frame = 0; frame < 3; ++frame) REQUIRE_OK(renderer.Draw());
    CHECK(log.lines.size() == 1);
    CHECK(log.Contains("layer 'meddler' is hidden"));
    CHECK(log.Contains("out of ideas"));
}

TEST_CASE_FIXTURE(Stage, "cameras draw into their viewports in order, and show through each other") {
    AddSquare({}, 4, kRed);
    AddSquare({20, 0, 0}, 1, kGreen);
    Camera inset = Edit<Camera>(camera);
    inset.viewport = {0.5f, 0, 0.5f, 0.5f};
    inset.background = {0, 0, 1, 0.5f};
    inset.order = 1;
    const Entity second = entities.Create(Transform{{20, 0, 10}}, inset);
    Shoot();
    CHECK(At(-0.5f, 0.5f) == Near(kRed));
    CHECK(At(0.5f, -0.5f) == Near(kRed));
    CHECK(At(0.5f, 0.5f) == Near(kGreen));
    CHECK(At(0.9f, 0.9f) == Near({0.5f, 0, 0.5f}));

    Edit<Camera>(second).order = -1;
    Shoot();
    CHECK(At(0.5f, 0.5f) == Near(kRed));
    Edit<Camera>(camera).active = Edit<Camera>(second).active = false;
    Shoot();
    CHECK(At(0.5f, 0.5f) == Near(kBlack));
}

TEST_CASE_FIXTURE(Stage, "a camera's target is a texture in the same frame, and the right way up") {
    const Entity marker = AddSquare({19.5f, 0.5f, 0}, 1, kGreen);
    Camera watcher = Edit<Camera>(camera);
    watcher.target = "target:monitor";
    watcher.targetWidth = watcher.targetHeight = 32;
    watcher.background = kBlue;
    const Entity watching = entities.Create(Transform{{20, 0, 10}}, watcher);
    const Material screen{.unlit = true, .baseColorMap = {"target:monitor"}};
    Add({.scale = {2, 2, 2}}, "builtin:quad", screen);
    Add({{20.5f, 0.5f, 0}}, "builtin:quad", screen); // which the watcher sees itself
    Shoot();
    CHECK(At(-0.5f, 0.5f) == Near(kGreen));
    CHECK(At(-0.5f, -0.5f) == Near(kBlue));
    Shoot();
    CHECK(At(0.25f, 0.75f) == Near(kGreen));

    Edit<Camera>(watching).targetWidth = Edit<Camera>(watching).targetHeight = 48;
    Edit<Transform>(marker).position.y = -0.5f;
    Shoot();
    CHECK(At(-0.5f, -0.5f) == Near(kGreen));

    Edit<Camera>(watching).active = false; // its last picture stays
    entities.Destroy(marker);
    Shoot();
    CHECK(At(-0.5f, -0.5f) == Near(kGreen));
}

TEST_CASE_FIXTURE(Stage, "debug lines are hidden by solids, and last until the next tick") {
    constexpr float kRow = 1.0f / kSide;
    AddSquare({0.5f, 0, 1}, 1, kBlue);
    DebugDraw& debug = world.Get<DebugDraw>();
    debug.Line({-1, kRow, 0}, {1, kRow, 0}, kRed);
    for (const float fraction : {0.2f, 0.7f}) {
        Shoot({1, fraction});
        CHECK(At(-0.5f, kRow) == Near(kRed));
        CHECK(At(0.5f, kRow) == Near(kBlue));
    }
    debug.Outline(Box{{-0.75f + kRow, -0.75f + kRow, 0}, {kRow, 0.75f + kRow, 0}}, kGreen);
    Shoot({2});
    CHECK(At(-0.5f, kRow) == Near(kBlack));
    CHECK(At(-0.75f + kRow, 0.3f) == Near(kGreen));
    Shoot({3});
    CHECK(At(-0.75f + kRow, 0.3f) == Near(kBlack));
}

TEST_CASE_FIXTURE(Stage, "the octree's nodes can be shown") {
    for (int index = 0; index < 200; ++index)
        entities.Create(Transform{Random{uint64_t(index)}.Direction(), {}, {0.01f, 0.01f, 0.01f}}, Bounds{});
    REQUIRE_OK(UpdateTransforms(world));
    REQUIRE_OK(UpdateBounds(world));
    Edit<Camera>(camera).halfHeight = 3;
    const Image plain = Shoot();
    world.Get<DebugDraw>().showOctree = true;
    CHECK(UNWRAP(CompareImages(plain, Shoot())).mean > 1);
    world.Get<DebugDraw>().showOctree = false;
    CHECK(UNWRAP(CompareImages(plain, Shoot())).largest == 0);
}
