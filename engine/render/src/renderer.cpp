#include "renderer.h"

#include "layer2d/layer2d.h"

#include <xg/platform/window.h>
#include <xg/tasks/profile.h>

#include <algorithm>

namespace xg::render {
namespace {

/// One of the engine's own layers: a kind of pass of the camera being drawn.
template <class Add>
class EngineLayer final : public Layer {
public:
    explicit EngineLayer(Add function) : add(function) {}
    Result<> AddPasses(LayerFrame& frame) override {
        add(frame);
        return {};
    }

private:
    Add add;
};

} // namespace

RendererState::RendererState(const RendererDesc& desc) : config(desc) {
    config.backend = {};
    AddEngineLayers();
}

void RendererState::AddEngineLayers() {
    const auto add = [this](StringView name, int32_t order, void (SceneView::*addPasses)(const LayerFrame&) const) {
        Layer* layer =
            new EngineLayer([=, this](LayerFrame& frame) { (onDevice->world->CurrentView().*addPasses)(frame); });
        (void)compositor.Add({name, LayerSpace::Scene, order}, layer->IntoTable());
    };
    add("solid", kSolidLayer, &SceneView::AddSolid);
    add("sky", kSkyLayer, &SceneView::AddSky);
    add("transparent", kTransparentLayer, &SceneView::AddTransparent);
    add("debug", kDebugLayer, &SceneView::AddDebug);
    (void)compositor.Add({"2d", LayerSpace::Screen, kCanvasLayer}, MakeLayer2D().release()->IntoTable());
}

Result<> RendererState::Open(StringView backend) {
    XG_TRY_ASSIGN(gpu::Device device,
                  gpu::Device::Open({backend, config.window, config.driver, config.validate, config.vsync}));
    backendName = device.Backend();
    onDevice = std::make_unique<DeviceState>(std::move(device));
    if (!customSettings) SetQuality(config.quality);
    return {};
}

void RendererState::Close() {
    if (!onDevice) return;
    if (onDevice->world) pins = onDevice->world->Assets().Pin();
    compositor.DetachAll();
    statistics = Statistics();
    onDevice.reset();
}

/// A window takes one device at a time, so the old one closes before the new one is known to open.
Result<> RendererState::Switch(StringView backend) {
    XG_TRY(RequireIdle());
    const String wanted = backend, previous = backendName;
    Close();
    Result<> opened = Open(wanted);
    if (!opened) (void)Open(previous); // if this fails too, Draw tries again
    return opened;
}

Result<> RendererState::SwitchToNext() {
    constexpr StringView kBackends[] = {"vulkan", "opengl", "d3d12"};
    constexpr size_t kCount = XG_WINDOWS ? 3 : 2;
    const size_t current = std::find(kBackends, kBackends + kCount, backendName.View()) - kBackends;
    const size_t first = current < kCount ? current + 1 : 0;
    String reasons;
    for (size_t index = first; index < current + (current < kCount ? kCount : 0); ++index) {
        const Result<> switched = Switch(kBackends[index % kCount]);
        if (switched) return {};
        reasons += Format("; {}", switched.Message());
    }
    return Fail(Code::Unsupported, "no other renderer opens{}", reasons);
}

Result<> RendererState::Recover() {
    LogWarning("the graphics device was lost: opening {} again", backendName);
    const String backend = backendName;
    Close();
    if (!Open(backend)) XG_TRY(Open({}));
    ++statistics.recoveries;
    return {};
}

Result<> RendererState::RequireIdle() const {
    if (drawing) return Fail(Code::InvalidState, "the renderer cannot do this while it draws a frame");
    return {};
}

Result<> RendererState::Draw(RendererId self, ecs::WorldId world, const FrameTime& time) {
    XG_ZONE("Renderer::Draw");
    XG_TRY(RequireIdle());
    if (world != ecs::WorldId() && !xg_ecs_world_executor(world))
        return Fail(Code::InvalidHandle, "the world to draw has been destroyed");
    if (config.window != WindowId()) {
        WindowState window;
        XG_TRY(xg_window_state(config.window, &window));
        config.width = Min(window.width, gpu::kMaxTextureSize);
        config.height = Min(window.height, gpu::kMaxTextureSize);
    }
    if (config.width == 0 || config.height == 0) {
        ++statistics.skippedFrames;
        return {};
    }

    for (int attempt = 0; attempt < 2; ++attempt) {
        if (!onDevice || onDevice->device.IsLost()) XG_TRY(Recover());
        drawing = true;
        const Result<> drawn = Check(Guard([&] { return DrawOnce(self, world, time); }));
        drawing = false;
        if (onDevice->device.IsLost()) continue;
        pins.clear();
        return drawn;
    }
    return Fail(Code::DeviceLost, "the graphics device was lost again as soon as it was replaced");
}

Result<> RendererState::PrepareScreen() {
    DeviceState& state = *onDevice;
    if (state.screenWidth == config.width && state.screenHeight == config.height) return {};
    const Result<gpu::TextureId> screen = state.device.CreateTexture({.format = gpu::Format::Rgba8Srgb,
                                                                      .width = config.width,
                                                                      .height = config.height,
                                                                      .renderTarget = true,
                                                                      .name = "screen"});
    XG_TRY(screen);
    state.screen = {state.device, screen};
    state.screenWidth = config.width;
    state.screenHeight = config.height;
    return {};
}

void RendererState::FollowWorld(ecs::WorldId world) {
    std::unique_ptr<WorldRenderer>& current = onDevice->world;
    if (current && current->WorldId() == world) return;
    current.reset();
    if (world != ecs::WorldId())
        current = std::make_unique<WorldRenderer>(onDevice->toolkit, world, config.window == WindowId());
}

Result<> RendererState::DrawOnce(RendererId self, ecs::WorldId world, const FrameTime& time) {
    XG_TRY(PrepareScreen());
    FollowWorld(world);
    DeviceState& state = *onDevice;
    const FrameGraphRef graph = state.graph;
    graph.Reset();
    statistics.mostMeshDrawsInAPass = statistics.visibleInstances = 0;
    statistics.triangles = statistics.instanceBytes = 0;

    const GraphTexture screen = graph.Import("screen", state.screen.Get());
    LayerFrame frame{.device = state.device,
                     .graph = graph,
                     .color = screen,
                     .targets = {{gpu::Format::Rgba8Srgb}},
                     .width = config.width,
                     .height = config.height,
                     .renderer = self,
                     .world = world,
                     .fraction = Clamp(time.fraction, 0.0f, 1.0f)};
    if (!state.world || !state.world->AddPasses(frame, time, settings, compositor, statistics))
        graph.AddPass({.name = "clear", .colors = {{screen, gpu::Load::Clear, {0, 0, 0, 1}}}});
    const PostProcess post(state.toolkit, graph);
    compositor.AddPasses(LayerSpace::Screen, frame, post);
    if (frame.color != screen) post.Composite("present", frame.color, 1, {{screen, gpu::Load::Discard}});

    const Result<> executed = graph.Execute();
    const Result<> ended = state.device.EndFrame(executed ? state.screen.Get() : gpu::TextureId());
    const gpu::FrameStatistics counted = state.device.GetStatistics().frame;
    statistics.drawCalls = counted.draws;
    statistics.passes = graph.GetStatistics().passes;
    statistics.frames += !state.device.IsLost();
    return executed ? ended : executed;
}

Result<Image> RendererState::Screenshot() const {
    XG_TRY(RequireIdle());
    if (!onDevice || !onDevice->screen)
        return Fail(Code::InvalidState, "the renderer's device has not drawn a frame yet");
    XG_TRY_ASSIGN(Array<uint8_t> pixels, onDevice->device.Read(onDevice->screen.Get()));
    return Image{onDevice->screenWidth, onDevice->screenHeight, std::move(pixels)};
}

Result<> RendererState::Resize(uint32_t width, uint32_t height) {
    XG_TRY(RequireIdle());
    if (config.window != WindowId())
        return Fail(Code::InvalidState, "a renderer with a window follows that window's size");
    if (Max(width, height) > gpu::kMaxTextureSize)
        return Fail(Code::LimitExceeded, "a picture of {}x{} is too large: the limit is {} a side", width, height,
                    gpu::kMaxTextureSize);
    config.width = width;
    config.height = height;
    return {};
}

void RendererState::SetQuality(Quality level) {
    config.quality = level;
    customSettings = false;
    if (level == Quality::Auto && onDevice && onDevice->device.IsSoftware())
        level = config.window != WindowId() ? Quality::Low : Quality::Medium;
    settings = RenderSettings::For(level);
}

void RendererState::SetSettings(const RenderSettings& chosen) {
    customSettings = true;
    settings = chosen;
    settings.maxSceneHeight = Clamp(chosen.maxSceneHeight, 16U, gpu::kMaxTextureSize);
    settings.shadowMapSize = Clamp(chosen.shadowMapSize, 64U, 8192U);
    settings.shadowCascades = Min(chosen.shadowCascades, kMaxCascades);
    settings.spotShadows = Min(chosen.spotShadows, kMaxSpotShadows);
    settings.anisotropy = Clamp(chosen.anisotropy, 1U, 16U);
}

RenderStatistics RendererState::Statistics() const {
    RenderStatistics total = statistics;
    if (onDevice) total.validationErrors += onDevice->device.GetStatistics().validationErrors;
    return total;
}

gpu::TextureId RendererState::DeviceTextureOf(AssetId name) {
    if (!onDevice) return {};
    if (drawing && onDevice->world && name != AssetId()) {
        const HeldTexture& texture = onDevice->world->Assets().Get<DeviceTexture>(AssetRef<Texture>(name))->texture;
        if (texture) return texture.Get();
    }
    return onDevice->toolkit.white.Get();
}

} // namespace xg::render
