#pragma once

#include "frame/pass_times.h"
#include "frame/preparation.h"
#include "frame/world_renderer.h"

namespace xg::render {

/// The object behind a RendererId.
class RendererState {
public:
    explicit RendererState(const RendererDesc& desc);
    ~RendererState() { Close(); }
    RendererState(const RendererState&) = delete;
    RendererState& operator=(const RendererState&) = delete;

    Result<> Open(StringView backend);
    Result<> Switch(StringView backend);
    Result<> SwitchToNext();

    Result<> Draw(RendererId self, ecs::WorldId world, const FrameTime& time);
    Result<Image> Screenshot() const;
    Result<> Resize(uint32_t width, uint32_t height);

    bool WaitForFrame(double seconds) const;

    void SetVsync(bool vsync);
    void SetScale(float factor) { scale = factor > 0 ? Clamp(factor, 0.25f, 2.0f) : 1; }
    void OverrideAntiAliasing(std::optional<AntiAliasing> method) { chosenAntiAliasing = method; }
    void SetQuality(Quality level);
    void SetSettings(const RenderSettings& chosen);
    const RenderSettings& Settings() const { return settings; }
    RenderStatistics Statistics() const;
    void TimePasses(bool on);
    Span<const gpu::PassTime> MeanPassTimes();

    gpu::DeviceId DeviceId() const { return onDevice ? onDevice->device.Id() : gpu::DeviceId(); }
    FrameGraphId GraphId() const { return onDevice ? onDevice->graph.Id() : FrameGraphId(); }
    gpu::TextureId DeviceTextureOf(AssetId name);
    const FrameTime& LatestTime() const { return latestTime; }
    bool IsOffscreen() const { return config.window == WindowId(); }
    Compositor& Layers() { return compositor; }
    /// Layers and passes run inside Draw, and must not pull the frame from under it.
    Result<> RequireIdle() const;

private:
    /// Everything that goes with the device. A switch or a loss throws it away, and the next frame makes it again.
    struct DeviceState {
        explicit DeviceState(gpu::Device opened) : device(std::move(opened)), toolkit(device), graph(device) {}

        gpu::Device device;
        Toolkit toolkit;
        FrameGraph graph;
        HeldTexture screen;
        uint32_t screenWidth = 0, screenHeight = 0;
        std::unique_ptr<WorldRenderer> world;
        Preparation preparation;
        std::optional<uint64_t> pipelinesAtLoad; ///< how many had been made when its first frame ended
    };

    void Close();
    Result<> Recover();
    Result<> DrawOnce(RendererId self, ecs::WorldId world, const FrameTime& time);
    Result<> PrepareScreen();
    void FollowWorld(ecs::WorldId world);
    void AddEngineLayers();
    void PreparePipelines();
    RenderSettings SettingsInUse() const;
    void NoteTimes(Span<const gpu::PassTime> times);

    RendererDesc config;
    String backendName, gpuName, cacheName;
    float scale = 1;
    FrameTime latestTime;
    uint32_t earlyLosses = 0; ///< devices in a row that were lost with their first frames
    RenderSettings settings;
    std::optional<AntiAliasing> chosenAntiAliasing;
    bool customSettings = false, drawing = false;
    bool timesPasses = false;
    uint32_t latestTrace = 0; ///< the one that was being recorded in the frame before
    PassTimes passTimes;
    RenderStatistics statistics; ///< its validation errors and pipelines are those of closed devices
    std::vector<AssetPin> pins;  ///< keep assets loaded from one device to the next
    std::unique_ptr<DeviceState> onDevice;
    Compositor compositor;
};

} // namespace xg::render
