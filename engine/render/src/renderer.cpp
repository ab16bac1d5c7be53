#include "renderer.h"

#include "device/open.h"
#include "layer2d/layer2d.h"

#include <tasks/internal/gpu_trace.h>
#include <xg/platform/window.h>
#include <xg/render/layer_triangles.h>
#include <xg/tasks/profile.h>

#include <algorithm>

namespace xg::render {
namespace {

/// Of the scene, at Low on a software driver.
constexpr uint32_t kSoftwareHeight = 360;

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

Quality QualityFor(const gpu::AdapterFacts& adapter, bool hasWindow) {
    // A little under the sizes that cards are sold by, since drivers keep some for themselves.
    constexpr uint64_t kTwoGigabytes = uint64_t{1700} << 20, kFourGigabytes = uint64_t{3500} << 20;
    const uint64_t memory = adapter.memory > 0 ? adapter.memory : kFourGigabytes;
    switch (adapter.kind) {
    case gpu::AdapterKind::Software: return hasWindow ? Quality::Low : Quality::Medium;
    case gpu::AdapterKind::Integrated: return memory >= kTwoGigabytes ? Quality::Integrated : Quality::Low;
    case gpu::AdapterKind::Discrete:
        if (memory >= kFourGigabytes) return Quality::High;
        return memory >= kTwoGigabytes ? Quality::Medium : Quality::Integrated;
    default: return Quality::Medium;
    }
}

} // namespace

RendererState::RendererState(const RendererDesc& desc)
    : config(desc), gpuName(desc.gpu), cacheName(desc.pipelineCache) {
    config.backend = config.gpu = config.pipelineCache = {};
    AddEngineLayers();
}

void RendererState::AddEngineLayers() {
    const auto add = [this](StringView name, int32_t order, void (SceneView::*addPasses)(const LayerFrame&) const) {
        Layer* layer =
            new EngineLayer([=, this](LayerFrame& frame) { (onDevice->world->CurrentView().*addPasses)(frame); });
        (void)compositor.Add({name, LayerSpace::Scene, order}, layer->IntoTable());
    };
    add("solid", kSolidLayer, &SceneView::AddSolid);
    add("xg:depth", kSkyLayer, &SceneView::ShareDepth);
    add("decals", kSkyLayer, &SceneView::AddDecals);
    add("sky", kSkyLayer, &SceneView::AddSky);
    add("transparent", kTransparentLayer, &SceneView::AddTransparent);
    add("debug", kDebugLayer, &SceneView::AddDebug);
    (void)compositor.Add({"2d", LayerSpace::Screen, kCanvasLayer}, MakeLayer2D().release()->IntoTable());
}

Result<> RendererState::Open(StringView backend) {
    XG_TRY_ASSIGN(gpu::Device device, gpu::Device::Open({backend, config.window, config.driver, config.validate,
                                                         config.vsync, gpuName, cacheName}));
    if (config.presentsInBackground && config.window != WindowId()) gpu::FindDevice(device.Id())->PresentInBackground();
    gpu::FindDevice(device.Id())->ListenToTimes([this](Span<const gpu::PassTime> times) { NoteTimes(times); });
    backendName = device.Backend();
    onDevice = std::make_unique<DeviceState>(std::move(device));
    if (!customSettings) SetQuality(config.quality);
    return {};
}

void RendererState::Close() {
    if (!onDevice) return;
    gpu::FindDevice(DeviceId())->Settle();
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
    // A backend that opens but can show nothing would otherwise be opened for ever.
    constexpr uint32_t kFirstFrames = 2, kTriesOfABackend = 3, kTriesInAll = 9;
    const bool wasEarly = onDevice && onDevice->device.GetStatistics().frames <= kFirstFrames;
    earlyLosses = wasEarly && config.presentsInBackground ? earlyLosses + 1 : 0;
    if (earlyLosses >= kTriesInAll) return Fail(Code::DeviceLost, "no graphics device can show a frame in the window");
    ++statistics.recoveries;
    if (earlyLosses > 0 && earlyLosses % kTriesOfABackend == 0 && SwitchToNext()) return {};
    Close();
    return Open(backend) ? Result<>() : Open({});
}

bool RendererState::WaitForFrame(double seconds) const {
    return !onDevice || gpu::FindDevice(DeviceId())->WaitForFrame(seconds);
}

void RendererState::SetVsync(bool vsync) {
    if (std::exchange(config.vsync, vsync) != vsync && onDevice) onDevice->device.SetVsync(vsync);
}

Result<> RendererState::RequireIdle() const {
    if (drawing) return Fail(Code::InvalidState, "the renderer cannot do this while it draws a frame");
    return {};
}

Result<> RendererState::Draw(RendererId self, ecs::WorldId world, const FrameTime& time) {
    XG_ZONE("Renderer::Draw");
    XG_TRY(RequireIdle());
    latestTime = time;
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

    if (onDevice) gpu::FindDevice(DeviceId())->Settle(); // the frame before may have found the device lost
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
    const uint32_t trace = internal::CurrentTrace();
    state.device.TimePasses(timesPasses || trace != 0);
    PreparePipelines();
    statistics.mostMeshDrawsInAPass = statistics.visibleInstances = 0;
    statistics.triangles = statistics.shadowTriangles = statistics.instanceBytes = 0;

    const GraphTexture screen = graph.Import("screen", state.screen.Get());
    LayerFrame frame{.device = state.device,
                     .graph = graph,
                     .color = screen,
                     .targets = kScreenTargets,
                     .width = config.width,
                     .height = config.height,
                     .renderer = self,
                     .world = world,
                     .fraction = Clamp(time.fraction, 0.0f, 1.0f)};
    if (state.world) state.world->SetScale(scale);
    // A software driver decodes a block for every texel that it reads, which makes a frame five times as slow.
    if (state.world && state.device.Facts().kind == gpu::AdapterKind::Software)
        state.world->Assets().PreferExactTextures(settings.maxSceneHeight <= kSoftwareHeight);
    if (!state.world || !state.world->AddPasses(frame, time, SettingsInUse(), compositor, statistics))
        graph.AddPass({.name = "clear", .colors = {{screen, gpu::Load::Clear, {0, 0, 0, 1}}}});
    const PostProcess post(state.toolkit, graph);
    compositor.AddPasses(LayerSpace::Screen, frame, post);
    if (LayerTriangles* drawn = world != ecs::WorldId() ? ecs::World(world).Find<LayerTriangles>() : nullptr)
        statistics.triangles += std::exchange(drawn->count, 0);
    if (frame.color != screen) post.Composite("present", frame.color, 1, {{screen, gpu::Load::Discard}});

    const Result<> executed = graph.Execute();
    PreparePipelines(); // for what has loaded during this frame
    if (!state.pipelinesAtLoad) {
        state.device.WaitForPipelines();
        state.pipelinesAtLoad = state.device.GetStatistics().pipelinesMade;
        if (!IsOffscreen()) state.toolkit.pipelines.StopWaiting();
    }
    const Result<> ended = state.device.EndFrame(executed ? state.screen.Get() : gpu::TextureId());
    const gpu::FrameStatistics counted = state.device.GetStatistics().frame;
    statistics.drawCalls = counted.draws;
    statistics.passes = graph.GetStatistics().passes;
    statistics.frames += !state.device.IsLost();
    if (trace != 0) internal::TraceCount("triangles", statistics.triangles);
    // Times come a frame late, and a trace may be of one frame.
    if (std::exchange(latestTrace, trace) != trace && trace != 0) state.device.PassTimes(true);
    return executed ? ended : executed;
}

void RendererState::PreparePipelines() {
    if (!cacheName.empty() && backendName != "none")
        onDevice->preparation.Update(onDevice->toolkit, compositor, SettingsInUse());
}

RenderSettings RendererState::SettingsInUse() const {
    RenderSettings inUse = settings;
    inUse.antiAliasing = chosenAntiAliasing.value_or(settings.antiAliasing);
    return inUse;
}

void RendererState::NoteTimes(Span<const gpu::PassTime> times) {
    if (timesPasses) passTimes.AddFrame(times);
    if (internal::CurrentTrace() == 0) return;
    for (const gpu::PassTime& pass : times) internal::TraceGpuZone(pass.name, pass.milliseconds);
}

void RendererState::TimePasses(bool on) {
    if (!drawing) MeanPassTimes(); // so that a frame from before does not arrive later
    timesPasses = on;
    if (on) passTimes = {};
}

Span<const gpu::PassTime> RendererState::MeanPassTimes() {
    if (onDevice && !drawing && timesPasses) onDevice->device.PassTimes(true);
    return passTimes.Means();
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
    const gpu::AdapterFacts adapter = onDevice ? onDevice->device.Facts() : gpu::AdapterFacts();
    if (level == Quality::Auto && backendName != "none") level = QualityFor(adapter, config.window != WindowId());
    settings = RenderSettings::For(level);
    if (level == Quality::Low && adapter.kind == gpu::AdapterKind::Software) settings.maxSceneHeight = kSoftwareHeight;
}

void RendererState::SetSettings(const RenderSettings& chosen) {
    customSettings = true;
    settings = chosen;
    settings.maxSceneHeight = Clamp(chosen.maxSceneHeight, 16U, gpu::kMaxTextureSize);
    settings.shadowMapSize = Clamp(chosen.shadowMapSize, 64U, 8192U);
    settings.shadowCascades = Min(chosen.shadowCascades, kMaxCascades);
    settings.spotShadows = Min(chosen.spotShadows, kMaxSpotShadows);
    settings.pointShadows = Min(chosen.pointShadows, kMaxPointShadows);
    settings.anisotropy = Clamp(chosen.anisotropy, 1U, 16U);
}

RenderStatistics RendererState::Statistics() const {
    RenderStatistics total = statistics;
    if (!onDevice) return total;
    const gpu::Statistics device = onDevice->device.GetStatistics();
    total.validationErrors += device.validationErrors;
    total.pipelinesInPlay += device.pipelinesMade - onDevice->pipelinesAtLoad.value_or(device.pipelinesMade);
    return total;
}

gpu::TextureId RendererState::DeviceTextureOf(AssetId name) {
    if (!onDevice) return {};
    if (drawing && onDevice->world && name != AssetId()) {
        const gpu::TextureId picture = onDevice->world->Assets().Picture(AssetRef<Texture>(name));
        if (picture != gpu::TextureId()) return picture;
    }
    return onDevice->toolkit.white.Get();
}

} // namespace xg::render
