// A frame as passes that declare what they read and write. The graph orders them, drops those whose work is never
// seen, shares memory between targets and derives every barrier.
#pragma once

#include <xg/base/function.h>
#include <xg/render/device.h>

namespace xg {

enum class FrameGraphId : uint64_t {};

/// Names a texture until its graph is reset. Zero is none.
enum class GraphTexture : uint64_t {};
/// The same for a buffer.
enum class GraphBuffer : uint64_t {};

struct GraphTextureDesc {
    StringView name;
    gpu::Format format = gpu::Format::Rgba16F;
    uint32_t width = 1, height = 1;
    uint32_t samples = 1;
    uint32_t layers = 0; ///< more than zero makes an array
    alignas(8) uint32_t mips = 1;
    gpu::TextureKind kind = gpu::TextureKind::Flat; ///< for a Cube, a CubeArray or a Volume
    bool writable = false;                          ///< by compute passes. Only History needs to be told
};

struct GraphBufferDesc {
    StringView name;
    uint32_t size = 0;
    gpu::BufferUsage usage = gpu::BufferUsage::Storage; ///< Storage is always added
};

/// Two textures that change places from one frame to the next.
struct GraphHistory {
    GraphTexture previous{}; ///< to read
    GraphTexture current{};  ///< to draw; the passes that do are never dropped
    bool isValid = false;    ///< whether `previous` is what the frame before drew. It starts as zeros
    Reserved<16> reserved{};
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
    alignas(8) GraphTexture resolveDepth{}; ///< receives one sample of each pixel of multisampled depth
    Span<const GraphBuffer> bufferReads;
    Reserved<8> reserved{};
};

/// A write keeps what earlier passes wrote. Where none has, the graph's own texture or buffer holds anything.
struct GraphComputePass {
    StringView name;
    Span<const GraphTexture> reads;
    Span<const GraphTexture> writes; ///< every layer of one mip
    Span<const GraphBuffer> bufferReads;
    Span<const GraphBuffer> bufferWrites; ///< which it may read too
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
XG_API xg::Code xg_frame_graph_add_compute_pass(xg::FrameGraphId graph, const xg::GraphComputePass* pass,
                                                xg::PassFunction function, xg::Bytes state);
XG_API xg::GraphTexture xg_frame_graph_mip(xg::FrameGraphId graph, xg::GraphTexture texture, uint32_t mip);
XG_API xg::gpu::MipRange xg_frame_graph_mips_of(xg::FrameGraphId graph, xg::GraphTexture texture);
XG_API xg::GraphTexture xg_frame_graph_group(xg::FrameGraphId graph, xg::Span<const xg::GraphTexture> textures);
XG_API xg::Code xg_frame_graph_history(xg::FrameGraphId graph, xg::Sized<const xg::GraphTextureDesc> desc,
                                       uint64_t owner, xg::GraphHistory* history);
XG_API xg::GraphBuffer xg_frame_graph_create_buffer(xg::FrameGraphId graph, xg::Sized<const xg::GraphBufferDesc> desc);
XG_API xg::GraphBuffer xg_frame_graph_import_buffer(xg::FrameGraphId graph, xg::StringView name,
                                                    xg::gpu::BufferRange range);
XG_API xg::gpu::BufferRange xg_frame_graph_buffer(xg::FrameGraphId graph, xg::GraphBuffer buffer);
XG_API xg::Code xg_frame_graph_share_texture(xg::FrameGraphId graph, xg::StringView name, xg::GraphTexture texture);
XG_API xg::Code xg_frame_graph_share_buffer(xg::FrameGraphId graph, xg::StringView name, xg::GraphBuffer buffer);
XG_API xg::GraphTexture xg_frame_graph_find_texture(xg::FrameGraphId graph, xg::StringView name);
XG_API xg::GraphBuffer xg_frame_graph_find_buffer(xg::FrameGraphId graph, xg::StringView name);
XG_API xg::Code xg_frame_graph_execute(xg::FrameGraphId graph);
XG_API xg::Code xg_frame_graph_statistics(xg::FrameGraphId graph, xg::Sized<xg::GraphStatistics> statistics);
XG_API xg::Code xg_frame_graph_to_graphviz(xg::FrameGraphId graph, xg::String* text);

namespace xg {

/// What a pass draws with. The device is inside the pass already.
struct PassContext {
    gpu::DeviceRef device;
    gpu::TargetLayout targets;
    uint32_t width = 0, height = 0; ///< of the targets; in a compute pass, of the first texture that it writes
    FrameGraphId graph{};

    /// Of a texture that the pass declared it reads, or writes by compute. Asking for any other fails Execute.
    gpu::TextureId Texture(GraphTexture texture) const { return xg_frame_graph_texture(graph, texture); }
    /// Likewise.
    gpu::BufferRange Buffer(GraphBuffer buffer) const { return xg_frame_graph_buffer(graph, buffer); }

    /// Binds the whole texture, or the one mip that was named with FrameGraphRef::Mip.
    void BindTexture(uint32_t slot, GraphTexture texture, gpu::SamplerId sampler) const {
        device.BindTexture(slot, Texture(texture), sampler, xg_frame_graph_mips_of(graph, texture));
    }
    void BindImage(uint32_t slot, GraphTexture texture) const {
        device.BindImage(slot, Texture(texture), xg_frame_graph_mips_of(graph, texture).first);
    }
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

    /// Names one mip, to read or write while the pass uses another. A write to a whole texture goes to its first mip.
    GraphTexture Mip(GraphTexture texture, uint32_t mip) const { return xg_frame_graph_mip(id, texture, mip); }
    /// One name that stands for all of these in a pass's `reads`.
    GraphTexture Group(Span<const GraphTexture> textures) const { return xg_frame_graph_group(id, textures); }
    /// Keeps a texture from one frame to the next, for as long as each frame asks for it with the same description.
    /// `owner` tells apart those of one name, such as each camera's.
    GraphHistory History(const GraphTextureDesc& desc, uint64_t owner = 0) const {
        GraphHistory history;
        xg_frame_graph_history(id, &desc, owner, &history);
        return history;
    }

    /// A buffer that exists only from the first pass that uses it to the last.
    GraphBuffer CreateBuffer(const GraphBufferDesc& desc) const { return xg_frame_graph_create_buffer(id, &desc); }
    /// A buffer that outlives the graph's passes, so what is written to it counts as seen.
    GraphBuffer ImportBuffer(StringView name, gpu::BufferRange range) const {
        return xg_frame_graph_import_buffer(id, name, range);
    }

    /// Lets the passes that are added later find it by name, until the name is shared again or the graph is reset.
    void Share(StringView name, GraphTexture texture) const { xg_frame_graph_share_texture(id, name, texture); }
    void Share(StringView name, GraphBuffer buffer) const { xg_frame_graph_share_buffer(id, name, buffer); }
    /// Null if nothing has that name.
    GraphTexture FindTexture(StringView name) const { return xg_frame_graph_find_texture(id, name); }
    GraphBuffer FindBuffer(StringView name) const { return xg_frame_graph_find_buffer(id, name); }

    /// `draw(const PassContext&)` is copied, and runs during Execute: capture by value whatever dies before then.
    template <class Draw>
    void AddPass(const GraphPass& pass, const Draw& draw) const {
        xg_frame_graph_add_pass(id, &pass, CallerOf<Draw>(), AsBytes(Span<const Draw>(&draw, 1)));
    }
    /// The same for a function that dispatches.
    template <class Work>
    void AddComputePass(const GraphComputePass& pass, const Work& work) const {
        xg_frame_graph_add_compute_pass(id, &pass, CallerOf<Work>(), AsBytes(Span<const Work>(&work, 1)));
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

private:
    template <class Work>
    static PassFunction CallerOf() {
        static_assert(std::is_trivially_copy_constructible_v<Work> && std::is_trivially_destructible_v<Work> &&
                          alignof(Work) <= 16,
                      "a pass captures only plain values and pointers");
        return [](const void* state, const PassContext& context) { (*static_cast<const Work*>(state))(context); };
    }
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
