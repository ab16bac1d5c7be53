// A picture is a stack of layers, each of which adds passes to the frame's graph.
#pragma once

#include <xg/base/ids.h>
#include <xg/math/matrix.h>
#include <xg/render/frame_graph.h>

namespace xg {

namespace ecs {
enum class WorldId : uint64_t;
}
enum class RendererId : uint64_t;
enum class LayerId : uint64_t {};

enum class LayerSpace : uint32_t {
    Scene,  ///< once for each camera, in linear high dynamic range, with depth
    Screen, ///< once a frame, over every camera's finished picture
};

/// The places of the engine's own scene layers. Lower ones are drawn first.
inline constexpr int32_t kSolidLayer = -300, kSkyLayer = -200, kTransparentLayer = -100, kDebugLayer = 100;

struct LayerDesc {
    StringView name;
    LayerSpace space = LayerSpace::Screen;
    int32_t order = 0; ///< equal ones are drawn in the order they were added
    /// Zero hides the layer. Below one, it is drawn alone on a clear target, which the compositor blends in by alpha.
    float opacity = 1;
};

/// A camera as it is drawn. Depth is reversed: 1 at the near plane and 0 at the far, so test with GreaterEqual.
struct CameraView {
    Entity camera;
    Mat4 view, projection, viewProjection;
    Vec3 position;
};

/// What a shader that includes <xg/lighting.glsl> reads: a camera's view, lights, shadows and sky.
struct SceneLighting {
    GraphTexture textures{}; ///< put this among the pass's `reads`
    const void* self = nullptr;
    void (*bind)(const void* self, const PassContext* pass) = nullptr;

    void Bind(const PassContext& pass) const { bind(self, &pass); }
};

/// In a scene, `graph` shares these by name. What no pass reads is not drawn.
///
/// - "depth": a texture with the depth of what is solid, one sample a pixel. A pass may read it while it tests against
///   LayerFrame::depth. From kSkyLayer on, it includes what the layers below wrote.
/// - "normals": a texture with the world normals of solid meshes in xyz, and their roughness in w. Zero elsewhere.
/// - "shadows": the array of shadow maps.
/// - "view", "lights" and "light clusters": the buffers that <xg/view.glsl> and <xg/lighting.glsl> declare.
struct LayerFrame {
    gpu::DeviceRef device;
    FrameGraphRef graph;
    /// Holds the layers below, with premultiplied alpha. Draw over it; or read it, draw into a texture of the same
    /// size and format, and put that here. A scene's is multisampled when targets.samples says so, and unreadable.
    GraphTexture color{};
    GraphTexture depth{}; ///< none on the screen
    gpu::TargetLayout targets;
    uint32_t width = 0, height = 0;
    const CameraView* view = nullptr; ///< null on the screen; valid until the frame's passes have run
    RendererId renderer{};
    ecs::WorldId world{};                               ///< to read only; null in a frame with no world
    float fraction = 1;                                 ///< of the way from the tick before to the latest
    alignas(8) const SceneLighting* lighting = nullptr; ///< as `view`
};

struct LayerTable {
    uint32_t size = sizeof(LayerTable);
    void* self = nullptr;
    void (*destroy)(void* self) = nullptr;
    Code (*attach)(void* self, gpu::DeviceId device) = nullptr;
    void (*detach)(void* self, gpu::DeviceId device) = nullptr;
    Code (*addPasses)(void* self, LayerFrame* frame) = nullptr;
    void (*preparePipelines)(void* self, gpu::DeviceId device, const gpu::TargetLayout* targets) = nullptr;
};

/// Derive from this and give it to Renderer::AddLayer. A layer that fails or throws is logged and hidden.
class Layer {
public:
    virtual ~Layer() = default;

    /// Makes the layer's device resources: before its first frame, and again after each change of device.
    virtual Result<> Attach(gpu::DeviceRef) { return {}; }
    /// Destroys them, before the device or the layer goes.
    virtual void Detach(gpu::DeviceRef) {}
    /// Called outside any pass, so it may update buffers and textures.
    virtual Result<> AddPasses(LayerFrame& frame) = 0;
    /// Call DeviceRef::PreparePipeline here for each pipeline that the layer may need later, so that making it does
    /// not hold up a frame. This comes while a game loads, and again when the device or LayerFrame::targets changes.
    virtual void PreparePipelines(gpu::DeviceRef, const gpu::TargetLayout&) {}

    /// The table owns the layer.
    LayerTable IntoTable() {
        return {.self = this,
                .destroy = [](void* self) { delete static_cast<Layer*>(self); },
                .attach =
                    [](void* self, gpu::DeviceId device) {
                        return Guard([&] { return static_cast<Layer*>(self)->Attach(gpu::DeviceRef(device)); });
                    },
                .detach =
                    [](void* self, gpu::DeviceId device) {
                        Guard([&] { static_cast<Layer*>(self)->Detach(gpu::DeviceRef(device)); });
                    },
                .addPasses =
                    [](void* self, LayerFrame* frame) {
                        return Guard([&] { return static_cast<Layer*>(self)->AddPasses(*frame); });
                    },
                .preparePipelines =
                    [](void* self, gpu::DeviceId device, const gpu::TargetLayout* targets) {
                        Guard([&] { static_cast<Layer*>(self)->PreparePipelines(gpu::DeviceRef(device), *targets); });
                    }};
    }
};

} // namespace xg
