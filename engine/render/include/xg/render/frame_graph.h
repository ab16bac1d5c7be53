// A frame as passes that declare what they read and write. The graph orders them, drops those whose work is never
// seen, shares memory between targets and derives every barrier.
#pragma once

#include <xg/base/function.h>
#include <xg/render/device.h>

namespace xg {

enum class FrameGraphId : uint64_t {};

/// Names a texture until its graph is reset. Zero is none.
enum class GraphTexture : uint64_t {};

struct GraphTextureDesc {
    StringView name;
    gpu::Format format = gpu::Format::Rgba16F;
    uint32_t width = 1, height = 1;
    uint32_t samples = 1;
    uint32_t layers = 0; ///< more than zero makes an array
};

/// Keep, the default, draws over what earlier passes drew; where none has, it clears.
struct GraphColor {
    GraphTexture texture{};
    gpu::Load load = gpu::Load::Keep;
    Color clear{0, 0, 0, 0};
    uint32_t layer = 0;
    GraphTexture resolve{}; ///< receives the average of a multisampled texture
    Reserved<8> reserved{};
};

struct GraphDepth {
    GraphTexture texture{};
    gpu::Load load = gpu::Load::Keep;
    float clear = 1;
    uint32_t layer = 0;
    Reserved<8> reserved{};
};

/// A read sees what the passes added before it drew. If there are none and the texture is the graph's own, it waits for
/// the passes added after it.
struct GraphPass {
    StringView name;
    Span<const GraphTexture> reads; ///< sampled by shaders; null ones are skipped
    GraphColor colors[gpu::kMaxColorTargets];
    GraphDepth depth;
    Reserved<32> reserved{};
};

struct GraphStatistics {
    uint32_t passes = 0, droppedPasses = 0, barriers = 0;
    uint32_t transientTextures = 0; ///< used by the passes that ran
    uint32_t deviceTextures = 0;    ///< that it took to hold them
};

struct PassContext;
using PassFunction = void (*)(const void* state, const PassContext& pass);

} // namespace xg

XG_API xg::Code xg_frame_graph_create(xg::gpu::DeviceId device, xg::FrameGraphId* graph);
XG_API xg::Code xg_frame_graph_destroy(xg::FrameGraphId graph);
XG_API xg::Code xg_frame_graph_reset(xg::FrameGraphId graph);
XG_API xg::GraphTexture xg_frame_graph_create_texture(xg::FrameGraphId graph,
                                                      xg::Sized<const xg::GraphTextureDesc> desc);
XG_API xg::GraphTexture xg_frame_graph_import(xg::FrameGraphId graph, xg::StringView name, xg::gpu::TextureId texture);
XG_API xg::gpu::TextureId xg_frame_graph_texture(xg::FrameGraphId graph, xg::GraphTexture texture);
/// Copies the state, which the function gets back aligned to 16 bytes.
XG_API xg::Code xg_frame_graph_add_pass(xg::FrameGraphId graph, const xg::GraphPass* pass, xg::PassFunction function,
                                        xg::Bytes state);
XG_API xg::Code xg_frame_graph_execute(xg::FrameGraphId graph);
XG_API xg::Code xg_frame_graph_statistics(xg::FrameGraphId graph, xg::Sized<xg::GraphStatistics> statistics);
XG_API xg::Code xg_frame_graph_to_graphviz(xg::FrameGraphId graph, xg::String* text);

namespace xg {

/// What a pass draws with. The device is inside the pass already.
struct PassContext {
    gpu::DeviceRef device;
    gpu::TargetLayout targets;
    uint32_t width = 0, height = 0;
    FrameGraphId graph{};

    /// Of a texture that the pass declared it reads. Asking for any other fails Execute.
    gpu::TextureId Texture(GraphTexture texture) const { return xg_frame_graph_texture(graph, texture); }
};

/// Refers to a graph without owning it. The first mistake made while building one is the result of Execute.
class FrameGraphRef {
public:
    FrameGraphRef() = default;
    explicit FrameGraphRef(FrameGraphId graph) : id(graph) {}

    FrameGraphId Id() const { return id; }

    /// Forgets the passes and textures, and keeps their memory for the next frame.
    void Reset() const { xg_frame_graph_reset(id); }

    /// A target that exists only from the first pass that uses it to the last.
    GraphTexture Create(const GraphTextureDesc& desc) const { return xg_frame_graph_create_texture(id, &desc); }
    /// A texture that outlives the frame, so what is drawn into it counts as seen. It ends in the state ShaderRead.
    GraphTexture Import(StringView name, gpu::TextureId texture) const {
        return xg_frame_graph_import(id, name, texture);
    }

    /// `draw(const PassContext&)` is copied, and runs during Execute: capture by value whatever dies before then.
    template <class Draw>
    void AddPass(const GraphPass& pass, const Draw& draw) const {
        static_assert(std::is_trivially_copy_constructible_v<Draw> && std::is_trivially_destructible_v<Draw> &&
                          alignof(Draw) <= 16,
                      "a pass captures only plain values and pointers");
        const PassFunction call = [](const void* state, const PassContext& context) {
            (*static_cast<const Draw*>(state))(context);
        };
        xg_frame_graph_add_pass(id, &pass, call, AsBytes(Span<const Draw>(&draw, 1)));
    }
    /// A pass that only clears or resolves.
    void AddPass(const GraphPass& pass) const { xg_frame_graph_add_pass(id, &pass, nullptr, {}); }

    /// Records the passes on the device. A graph that cannot be ordered records nothing.
    Result<> Execute() const { return Check(xg_frame_graph_execute(id)); }

    /// Of the latest Execute.
    GraphStatistics GetStatistics() const {
        GraphStatistics statistics;
        xg_frame_graph_statistics(id, &statistics);
        return statistics;
    }

    /// After Execute, passes are numbered in the order they ran, and dropped ones are dashed.
    String ToGraphviz() const {
        String text;
        xg_frame_graph_to_graphviz(id, &text);
        return text;
    }

protected:
    FrameGraphId id{};
};

/// Owns a graph. Destroy it before its device.
class FrameGraph : public FrameGraphRef {
public:
    FrameGraph() = default;
    explicit FrameGraph(gpu::DeviceRef device) { xg_frame_graph_create(device.Id(), &id); }
    FrameGraph(FrameGraph&& other) noexcept { std::swap(id, other.id); }
    FrameGraph& operator=(FrameGraph other) noexcept {
        std::swap(id, other.id);
        return *this;
    }
    ~FrameGraph() {
        if (id != FrameGraphId()) xg_frame_graph_destroy(id);
    }
};

} // namespace xg
