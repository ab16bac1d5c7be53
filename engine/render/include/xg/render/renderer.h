// Draws a world to a window or offscreen. It only reads the world, so a simulation is the same with any renderer or
// none.
#pragma once

#include <xg/assets/image.h>
#include <xg/assets/texture.h>
#include <xg/render/layer.h>
#include <xg/render/settings.h>

namespace xg {

enum class RendererId : uint64_t {};

struct RendererDesc {
    StringView backend;                  ///< "vulkan", "opengl", "d3d12", "none", or empty for the first that works
    WindowId window{};                   ///< null draws offscreen. It must outlive the renderer
    uint32_t width = 1280, height = 720; ///< offscreen only
    Quality quality = Quality::Auto;
    gpu::Driver driver = gpu::Driver::Best;
    bool validate = false;
    bool vsync = true;
    StringView gpu; ///< as in gpu::DeviceDesc
    /// Draw then leaves the wait for the window to another thread. See WaitForFrame.
    bool presentsInBackground = false;
    /// A name for the game. With one, the first frame makes every pipeline that later frames are likely to need, and
    /// they are kept on disk.
    alignas(8) StringView pipelineCache;
};

/// Things that moved in the latest tick are drawn `fraction` of the way from where they were.
struct FrameTime {
    uint64_t tick = 0; ///< how many have run. What moves while this stays the same is drawn where it is
    float fraction = 1;
    float seconds = 0; ///< for shaders
};

struct RenderStatistics {
    // Of the latest frame that was drawn.
    uint32_t drawCalls = 0, passes = 0;
    uint32_t mostMeshDrawsInAPass = 0;
    uint32_t visibleInstances = 0; ///< summed over the cameras
    uint64_t triangles = 0;        ///< likewise; shadows are not counted
    uint64_t instanceBytes = 0;    ///< uploaded for transforms, tints, joints, weights and lists of what is visible

    // Since the renderer opened, over all of its devices.
    uint64_t frames = 0, skippedFrames = 0;
    uint64_t validationErrors = 0;
    uint32_t recoveries = 0;                 ///< from a lost device
    alignas(8) uint64_t pipelinesInPlay = 0; ///< made after the first frame of their device

    uint64_t shadowTriangles = 0; ///< drawn into the shadow maps of the latest frame
};

} // namespace xg

// clang-format off
XG_API xg::Code xg_renderer_open(xg::Sized<const xg::RendererDesc> desc, xg::RendererId* renderer);
XG_API xg::Code xg_renderer_close(xg::RendererId renderer);
XG_API xg::Code xg_renderer_draw(xg::RendererId renderer, xg::ecs::WorldId world, xg::Sized<const xg::FrameTime> time);
XG_API xg::Code xg_renderer_screenshot(xg::RendererId renderer, xg::Image* image);
XG_API xg::Code xg_renderer_resize(xg::RendererId renderer, uint32_t width, uint32_t height);
XG_API xg::Code xg_renderer_switch_backend(xg::RendererId renderer, xg::StringView backend);
XG_API xg::Code xg_renderer_switch_to_next_backend(xg::RendererId renderer);
XG_API xg::gpu::DeviceId xg_renderer_device(xg::RendererId renderer);
XG_API xg::FrameGraphId xg_renderer_graph(xg::RendererId renderer);
XG_API xg::Code xg_renderer_settings(xg::RendererId renderer, xg::Sized<xg::RenderSettings> settings);
XG_API xg::Code xg_renderer_set_settings(xg::RendererId renderer, xg::Sized<const xg::RenderSettings> settings);
XG_API xg::Code xg_renderer_set_quality(xg::RendererId renderer, xg::Quality quality);
XG_API xg::Code xg_renderer_set_vsync(xg::RendererId renderer, bool vsync);
XG_API xg::Code xg_renderer_set_scale(xg::RendererId renderer, float scale);
XG_API bool xg_renderer_wait_for_frame(xg::RendererId renderer, double seconds);
XG_API xg::Code xg_renderer_statistics(xg::RendererId renderer, xg::Sized<xg::RenderStatistics> statistics);
XG_API xg::Code xg_renderer_time_passes(xg::RendererId renderer, bool on);
XG_API xg::Code xg_renderer_pass_times(xg::RendererId renderer, xg::Span<const xg::gpu::PassTime>* times);
/// Takes the layer over, even when it fails.
XG_API xg::Code xg_renderer_add_layer(xg::RendererId renderer, xg::Sized<const xg::LayerDesc> desc, const xg::LayerTable* table, xg::LayerId* layer);
XG_API xg::Code xg_renderer_remove_layer(xg::RendererId renderer, xg::LayerId layer);
XG_API xg::LayerId xg_renderer_find_layer(xg::RendererId renderer, xg::StringView name);
XG_API xg::Code xg_renderer_set_layer_opacity(xg::RendererId renderer, xg::LayerId layer, float opacity);
XG_API xg::gpu::TextureId xg_renderer_texture(xg::RendererId renderer, xg::AssetId texture);
// clang-format on

namespace xg {

/// Refers to a renderer without owning it. Use a renderer from the thread that opened it.
class RendererRef {
public:
    RendererRef() = default;
    explicit RendererRef(RendererId renderer) : id(renderer) {}

    RendererId Id() const { return id; }
    explicit operator bool() const { return id != RendererId(); }

    /// Draws every active Camera, then the screen layers. World transforms must be up to date. Offscreen it waits for
    /// assets; in a window it shows placeholders, and skips the frame while the window has no area. A lost device is
    /// replaced. Only what changed since the last call is uploaded, so keep to one world for each renderer.
    Result<> Draw(ecs::WorldId world = {}, const FrameTime& time = {}) const {
        return Check(xg_renderer_draw(id, world, &time));
    }
    template <class World>
    Result<> Draw(const World& world, const FrameTime& time = {}) const {
        return Draw(world.Id(), time);
    }

    /// With `presentsInBackground`, waits at most this long for the window to be ready for another frame, and says
    /// whether it is. Until then, whatever uses the device waits.
    bool WaitForFrame(double seconds) const { return xg_renderer_wait_for_frame(id, seconds); }

    /// The latest frame, in sRGB.
    Result<Image> Screenshot() const {
        Image image;
        XG_TRY(xg_renderer_screenshot(id, &image));
        return image;
    }

    /// Offscreen only: a window's size is followed. Frames of no area are skipped.
    Result<> Resize(uint32_t width, uint32_t height) const { return Check(xg_renderer_resize(id, width, height)); }

    /// Rebuilds everything on another device. If that does not open, the renderer goes on with the backend it had.
    Result<> SwitchBackend(StringView backend) const { return Check(xg_renderer_switch_backend(id, backend)); }
    /// For a key: goes round the real backends, passing over those that do not open.
    Result<> SwitchToNextBackend() const { return Check(xg_renderer_switch_to_next_backend(id)); }
    StringView Backend() const { return Device().Backend(); }

    /// Both are replaced when the backend is switched or the device is lost. The graph holds the latest frame.
    gpu::DeviceRef Device() const { return gpu::DeviceRef(xg_renderer_device(id)); }
    FrameGraphRef Graph() const { return FrameGraphRef(xg_renderer_graph(id)); }

    RenderSettings Settings() const {
        RenderSettings settings;
        xg_renderer_settings(id, &settings);
        return settings;
    }
    void SetSettings(const RenderSettings& settings) const { xg_renderer_set_settings(id, &settings); }
    void SetQuality(Quality quality) const { xg_renderer_set_quality(id, quality); }
    void SetVsync(bool vsync) const { xg_renderer_set_vsync(id, vsync); }
    /// Multiplies the size that the scene is drawn at, from 0.25 to 2, whatever the quality. Screen layers keep theirs.
    void SetScale(float scale) const { xg_renderer_set_scale(id, scale); }

    RenderStatistics GetStatistics() const {
        RenderStatistics statistics;
        xg_renderer_statistics(id, &statistics);
        return statistics;
    }

    /// Starts or stops measuring the GPU's time in each pass. Starting forgets what was measured before.
    void TimePasses(bool on) const { xg_renderer_time_passes(id, on); }
    /// For each name of a pass, its mean time in a frame. It waits for the GPU. Valid until the renderer is next used.
    Span<const gpu::PassTime> PassTimes() const {
        Span<const gpu::PassTime> times;
        xg_renderer_pass_times(id, &times);
        return times;
    }

    /// Takes the layer over: `AddLayer({"vignette"}, new Vignette)`. Names are unique.
    Result<LayerId> AddLayer(const LayerDesc& desc, Layer* layer) const {
        const LayerTable table = layer->IntoTable();
        LayerId added{};
        XG_TRY(xg_renderer_add_layer(id, &desc, &table, &added));
        return added;
    }
    Result<> RemoveLayer(LayerId layer) const { return Check(xg_renderer_remove_layer(id, layer)); }
    /// Null if there is none. The engine's are "solid", "sky", "transparent", "debug" and "2d".
    LayerId FindLayer(StringView name) const { return xg_renderer_find_layer(id, name); }
    Result<> SetLayerOpacity(LayerId layer, float opacity) const {
        return Check(xg_renderer_set_layer_opacity(id, layer, opacity));
    }

    /// For layers, during AddPasses: this frame's device copy of a texture of the world's library, or of a camera's
    /// target. Import a target into the graph and declare that you read it.
    gpu::TextureId DeviceTexture(AssetRef<Texture> texture) const { return xg_renderer_texture(id, texture.id); }

protected:
    RendererId id{};
};

/// Owns a renderer.
class Renderer : public RendererRef {
public:
    Renderer() = default;
    Renderer(Renderer&& other) noexcept { std::swap(id, other.id); }
    Renderer& operator=(Renderer other) noexcept {
        std::swap(id, other.id);
        return *this;
    }
    ~Renderer() {
        if (*this) xg_renderer_close(id);
    }

    static Result<Renderer> Open(const RendererDesc& desc = {}) {
        Renderer renderer;
        XG_TRY(xg_renderer_open(&desc, &renderer.id));
        return renderer;
    }
};

} // namespace xg
