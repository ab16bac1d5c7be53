// A graphics device: one interface over Vulkan, OpenGL, Direct3D 12, and "none", which only checks and counts.
//
// On every backend clip space has Y up and depth from 0 to 1, and row 0 of a texture is its top, as it is for
// gl_FragCoord. So a clip position lands on the texture coordinate `ndc.xy * vec2(0.5, -0.5) + 0.5`.
#pragma once

#include <xg/base/handle.h>
#include <xg/base/result.h>
#include <xg/render/device_types.h>

namespace xg {
enum class WindowId : uint64_t;
}

namespace xg::gpu {

enum class Driver : uint32_t {
    Best,     ///< a real GPU; the software driver only as a last resort, with a line in the log
    Hardware, ///< a real GPU or nothing
    Software, ///< for tests. XGE_SOFTWARE_DRIVER=1 in the environment makes Best mean this
};

struct DeviceDesc {
    StringView backend; ///< "vulkan", "opengl", "d3d12", "none", or empty for the first that works
    WindowId window{};  ///< null: offscreen only. It must outlive the device
    Driver driver = Driver::Best;
    bool validate = false; ///< adds the graphics API's own checks to the device's
    bool vsync = true;
    /// Part of a GPU's name in any case, "discrete", "integrated", or one digit: its place in the order of preference,
    /// from 0. Empty takes the first that works.
    StringView gpu;
    /// A name for the program. With one, the device keeps its pipelines on disk, and prepares them when it next opens.
    StringView pipelineCache;
};

enum class AdapterKind : uint32_t { Unknown, Discrete, Integrated, Software };

struct AdapterFacts {
    AdapterKind kind = AdapterKind::Unknown;
    /// In bytes, or zero if the driver does not say. An integrated GPU's includes what it may share with the system.
    uint64_t memory = 0;
    Reserved<32> reserved{};
};

} // namespace xg::gpu

// clang-format off
XG_API xg::Code xg_gpu_device_open(xg::Sized<const xg::gpu::DeviceDesc> desc, xg::gpu::DeviceId* device);
XG_API xg::Code xg_gpu_device_close(xg::gpu::DeviceId device);
XG_API const char* xg_gpu_device_backend(xg::gpu::DeviceId device);
XG_API const char* xg_gpu_device_adapter(xg::gpu::DeviceId device);
XG_API xg::Code xg_gpu_device_facts(xg::gpu::DeviceId device, xg::gpu::AdapterFacts* facts);
XG_API xg::Code xg_gpu_device_set_vsync(xg::gpu::DeviceId device, bool vsync);
XG_API bool xg_gpu_device_is_software(xg::gpu::DeviceId device);
XG_API bool xg_gpu_device_is_lost(xg::gpu::DeviceId device);
XG_API xg::Code xg_gpu_device_inject_loss(xg::gpu::DeviceId device);
XG_API xg::Code xg_gpu_device_statistics(xg::gpu::DeviceId device, xg::Sized<xg::gpu::Statistics> statistics);
XG_API xg::Code xg_gpu_device_abilities(xg::gpu::DeviceId device, xg::gpu::DeviceAbilities* abilities);
XG_API xg::Code xg_gpu_device_memory(xg::gpu::DeviceId device, xg::gpu::DeviceMemory* memory);
XG_API xg::Code xg_gpu_device_time_passes(xg::gpu::DeviceId device, bool on);
XG_API xg::Code xg_gpu_device_pass_times(xg::gpu::DeviceId device, bool wait, xg::Span<const xg::gpu::PassTime>* times);

XG_API xg::Code xg_gpu_buffer_create(xg::gpu::DeviceId device, xg::Sized<const xg::gpu::BufferDesc> desc, xg::gpu::BufferId* buffer);
XG_API xg::Code xg_gpu_buffer_update(xg::gpu::DeviceId device, xg::gpu::BufferId buffer, uint32_t offset, xg::Bytes data);
XG_API xg::Code xg_gpu_buffer_read(xg::gpu::DeviceId device, xg::gpu::BufferRange range, xg::Array<uint8_t>* data);
XG_API xg::Code xg_gpu_buffer_destroy(xg::gpu::DeviceId device, xg::gpu::BufferId buffer);
XG_API xg::Code xg_gpu_transient_write(xg::gpu::DeviceId device, xg::Bytes data, xg::gpu::BufferRange* range);

XG_API xg::Code xg_gpu_texture_create(xg::gpu::DeviceId device, const xg::gpu::TextureDesc* desc, xg::gpu::TextureId* texture);
XG_API xg::Code xg_gpu_texture_describe(xg::gpu::DeviceId device, xg::gpu::TextureId texture, xg::gpu::TextureDesc* desc);
XG_API xg::gpu::TextureState xg_gpu_texture_state(xg::gpu::DeviceId device, xg::gpu::TextureId texture);
XG_API xg::gpu::TextureState xg_gpu_texture_mip_state(xg::gpu::DeviceId device, xg::gpu::TextureId texture, uint32_t mip);
XG_API xg::Code xg_gpu_texture_update(xg::gpu::DeviceId device, xg::gpu::TextureId texture, const xg::gpu::TextureRegion* region, xg::Bytes pixels);
XG_API xg::Code xg_gpu_texture_read(xg::gpu::DeviceId device, xg::gpu::TextureId texture, const xg::gpu::TextureRegion* region, xg::Array<uint8_t>* pixels);
XG_API xg::Code xg_gpu_texture_destroy(xg::gpu::DeviceId device, xg::gpu::TextureId texture);

XG_API xg::Code xg_gpu_sampler_get(xg::gpu::DeviceId device, const xg::gpu::SamplerDesc* desc, xg::gpu::SamplerId* sampler);
XG_API xg::Code xg_gpu_pipeline_create(xg::gpu::DeviceId device, const xg::gpu::PipelineDesc* desc, xg::gpu::PipelineId* pipeline);
XG_API xg::Code xg_gpu_pipeline_prepare(xg::gpu::DeviceId device, const xg::gpu::PipelineDesc* desc);
XG_API xg::Code xg_gpu_pipelines_wait(xg::gpu::DeviceId device);
XG_API xg::Code xg_gpu_pipeline_destroy(xg::gpu::DeviceId device, xg::gpu::PipelineId pipeline);
XG_API xg::Code xg_gpu_shader_pack(xg::Bytes spirv, xg::StringView hlsl, xg::Array<uint8_t>* blob);

XG_API xg::Code xg_gpu_barriers_record(xg::gpu::DeviceId device, xg::Span<const xg::gpu::Barrier> barriers);
XG_API xg::Code xg_gpu_mips_transition(xg::gpu::DeviceId device, xg::gpu::TextureId texture, xg::gpu::TextureState state, xg::gpu::MipRange mips);
XG_API xg::Code xg_gpu_pass_begin(xg::gpu::DeviceId device, const xg::gpu::PassDesc* desc);
XG_API xg::Code xg_gpu_pass_set_viewport(xg::gpu::DeviceId device, xg::gpu::Rect viewport);
XG_API xg::Code xg_gpu_pass_set_scissor(xg::gpu::DeviceId device, xg::gpu::Rect scissor);
XG_API xg::Code xg_gpu_pass_bind_pipeline(xg::gpu::DeviceId device, xg::gpu::PipelineId pipeline);
XG_API xg::Code xg_gpu_pass_bind_vertices(xg::gpu::DeviceId device, uint32_t slot, xg::gpu::BufferRange range);
XG_API xg::Code xg_gpu_pass_bind_indices(xg::gpu::DeviceId device, xg::gpu::BufferRange range, xg::gpu::IndexType type);
XG_API xg::Code xg_gpu_pass_bind_uniforms(xg::gpu::DeviceId device, uint32_t slot, xg::gpu::BufferRange range);
XG_API xg::Code xg_gpu_pass_bind_storage(xg::gpu::DeviceId device, uint32_t slot, xg::gpu::BufferRange range);
XG_API xg::Code xg_gpu_pass_bind_texture(xg::gpu::DeviceId device, uint32_t slot, xg::gpu::TextureId texture, xg::gpu::SamplerId sampler);
XG_API xg::Code xg_gpu_pass_draw(xg::gpu::DeviceId device, const xg::gpu::DrawDesc* draw, bool indexed);
XG_API xg::Code xg_gpu_pass_begin_compute(xg::gpu::DeviceId device, xg::StringView name);
XG_API xg::Code xg_gpu_pass_set_stencil_reference(xg::gpu::DeviceId device, uint8_t reference);
XG_API xg::Code xg_gpu_pass_bind_mips(xg::gpu::DeviceId device, uint32_t slot, xg::gpu::TextureId texture, xg::gpu::SamplerId sampler, xg::gpu::MipRange mips);
XG_API xg::Code xg_gpu_pass_bind_image(xg::gpu::DeviceId device, uint32_t slot, xg::gpu::TextureId texture, uint32_t mip);
XG_API xg::Code xg_gpu_pass_draw_indirect(xg::gpu::DeviceId device, xg::gpu::BufferRange arguments, uint32_t count, bool indexed);
XG_API xg::Code xg_gpu_pass_dispatch(xg::gpu::DeviceId device, xg::gpu::DispatchSize groups);
XG_API xg::Code xg_gpu_pass_dispatch_indirect(xg::gpu::DeviceId device, xg::gpu::BufferRange size);
XG_API xg::Code xg_gpu_pass_end(xg::gpu::DeviceId device);
XG_API xg::Code xg_gpu_frame_end(xg::gpu::DeviceId device, xg::gpu::TextureId shown);
// clang-format on

namespace xg::gpu {

/// Refers to a device without owning it. Use a device from one thread, the one that opened it.
///
/// A frame is always being recorded, until EndFrame starts the next. A call that returns nothing reports a misuse in
/// the log, in validationErrors and as the result of EndFrame, and is otherwise skipped.
class DeviceRef {
public:
    DeviceRef() = default;
    explicit DeviceRef(DeviceId device) : id(device) {}

    DeviceId Id() const { return id; }
    explicit operator bool() const { return id != DeviceId(); }
    StringView Backend() const { return xg_gpu_device_backend(id); }
    StringView Adapter() const { return xg_gpu_device_adapter(id); }
    AdapterFacts Facts() const {
        AdapterFacts facts;
        xg_gpu_device_facts(id, &facts);
        return facts;
    }
    void SetVsync(bool vsync) const { xg_gpu_device_set_vsync(id, vsync); }
    bool IsSoftware() const { return xg_gpu_device_is_software(id); }
    /// A lost device fails with DeviceLost from then on. Close it, open another, and make the resources again.
    bool IsLost() const { return xg_gpu_device_is_lost(id); }
    void InjectLoss() const { xg_gpu_device_inject_loss(id); }
    Statistics GetStatistics() const {
        Statistics statistics;
        xg_gpu_device_statistics(id, &statistics);
        return statistics;
    }
    DeviceAbilities Abilities() const {
        DeviceAbilities abilities;
        xg_gpu_device_abilities(id, &abilities);
        return abilities;
    }
    DeviceMemory MemoryUse() const {
        DeviceMemory memory;
        xg_gpu_device_memory(id, &memory);
        return memory;
    }

    /// While this is on, the GPU notes the time before and after each pass, if it has timestamps.
    void TimePasses(bool on) const { xg_gpu_device_time_passes(id, on); }
    /// The passes of the latest frame that the GPU is known to have finished, which is the one before the last that
    /// ended. With `wait`, between passes, it is that last one. Valid until the next EndFrame or PassTimes.
    Span<const PassTime> PassTimes(bool wait = false) const {
        Span<const PassTime> times;
        xg_gpu_device_pass_times(id, wait, &times);
        return times;
    }

    // Resources may be made and destroyed at any time, even in a pass or while earlier frames still use them. Those
    // left over go with the device. Destroying a null handle does nothing.
    Result<BufferId> CreateBuffer(const BufferDesc& desc) const { return Make(xg_gpu_buffer_create, desc); }
    Result<TextureId> CreateTexture(const TextureDesc& desc) const { return Make(xg_gpu_texture_create, desc); }
    Result<PipelineId> CreatePipeline(const PipelineDesc& desc) const { return Make(xg_gpu_pipeline_create, desc); }
    /// Starts making a pipeline on another thread, so that CreatePipeline with an equal description does not have to.
    /// It copies what it needs. CreatePipeline reports any failure.
    void PreparePipeline(const PipelineDesc& desc) const { xg_gpu_pipeline_prepare(id, &desc); }
    /// Returns when all that are being prepared are made.
    void WaitForPipelines() const { xg_gpu_pipelines_wait(id); }
    /// Equal descriptions share one sampler, which lasts as long as the device.
    SamplerId GetSampler(const SamplerDesc& desc = {}) const {
        SamplerId sampler{};
        xg_gpu_sampler_get(id, &desc, &sampler);
        return sampler;
    }
    void Destroy(BufferId buffer) const { xg_gpu_buffer_destroy(id, buffer); }
    void Destroy(TextureId texture) const { xg_gpu_texture_destroy(id, texture); }
    void Destroy(PipelineId pipeline) const { xg_gpu_pipeline_destroy(id, pipeline); }

    /// Without its data.
    Result<TextureDesc> Describe(TextureId texture) const {
        TextureDesc desc;
        XG_TRY(xg_gpu_texture_describe(id, texture, &desc));
        return desc;
    }
    /// Of its first mip.
    TextureState StateOf(TextureId texture) const { return xg_gpu_texture_state(id, texture); }
    TextureState StateOf(TextureId texture, uint32_t mip) const { return xg_gpu_texture_mip_state(id, texture, mip); }

    /// Copies data for this frame alone, at any time. The range can be bound in every way.
    BufferRange Transient(Bytes data) const {
        BufferRange range;
        xg_gpu_transient_write(id, data, &range);
        return range;
    }

    // Between passes. An update is seen by the passes after it and not by those before, and needs no barrier.
    void Update(BufferId buffer, uint32_t offset, Bytes data) const { xg_gpu_buffer_update(id, buffer, offset, data); }
    /// The region's mip is in the state ShaderRead.
    void Update(TextureId texture, const TextureRegion& region, Bytes pixels) const {
        xg_gpu_texture_update(id, texture, &region, pixels);
    }
    /// Waits for everything recorded so far. The mip is in any state but Undefined. The format is not compressed, and
    /// has no stencil.
    Result<Array<uint8_t>> Read(TextureId texture, const TextureRegion& region = {}) const {
        Array<uint8_t> pixels;
        XG_TRY(xg_gpu_texture_read(id, texture, &region, &pixels));
        return pixels;
    }
    /// Waits likewise.
    Result<Array<uint8_t>> ReadBuffer(BufferRange range) const {
        Array<uint8_t> data;
        XG_TRY(xg_gpu_buffer_read(id, range, &data));
        return data;
    }
    /// Passes that draw into one target one after another need no barrier between them.
    void Transition(Span<const Barrier> barriers) const { xg_gpu_barriers_record(id, barriers); }
    void Transition(TextureId texture, TextureState state) const { Transition({Barrier{texture, state}}); }
    void Transition(TextureId texture, TextureState state, MipRange mips) const {
        xg_gpu_mips_transition(id, texture, state, mips);
    }

    /// Starts with nothing bound, and a viewport and scissor that cover the target. Bindings outlast BindPipeline.
    void BeginPass(const PassDesc& desc) const { xg_gpu_pass_begin(id, &desc); }
    void SetViewport(Rect viewport) const { xg_gpu_pass_set_viewport(id, viewport); }
    /// Clamped to the target.
    void SetScissor(Rect scissor) const { xg_gpu_pass_set_scissor(id, scissor); }
    /// Zero at the start of a pass.
    void SetStencilReference(uint8_t reference) const { xg_gpu_pass_set_stencil_reference(id, reference); }
    void BindPipeline(PipelineId pipeline) const { xg_gpu_pass_bind_pipeline(id, pipeline); }
    void BindVertices(uint32_t slot, BufferRange range) const { xg_gpu_pass_bind_vertices(id, slot, range); }
    void BindIndices(BufferRange range, IndexType type) const { xg_gpu_pass_bind_indices(id, range, type); }
    void BindUniforms(uint32_t slot, BufferRange range) const { xg_gpu_pass_bind_uniforms(id, slot, range); }
    /// Binds a transient copy of a struct laid out as std140.
    template <class T>
    void SetUniforms(uint32_t slot, const T& value) const {
        BindUniforms(slot, Transient(AsBytes(Span<const T>(&value, 1))));
    }
    void BindStorage(uint32_t slot, BufferRange range) const { xg_gpu_pass_bind_storage(id, slot, range); }
    void BindTexture(uint32_t slot, TextureId texture, SamplerId sampler) const {
        xg_gpu_pass_bind_texture(id, slot, texture, sampler);
    }
    /// The shader sees a texture of only these mips, so the others may be in any state.
    void BindTexture(uint32_t slot, TextureId texture, SamplerId sampler, MipRange mips) const {
        xg_gpu_pass_bind_mips(id, slot, texture, sampler, mips);
    }
    void Draw(const DrawDesc& draw) const { xg_gpu_pass_draw(id, &draw, false); }
    void DrawIndexed(const DrawDesc& draw) const { xg_gpu_pass_draw(id, &draw, true); }
    /// Makes `count` draws, from an array of DrawArguments in an Indirect buffer. Their values are not checked.
    void DrawIndirect(BufferRange arguments, uint32_t count = 1) const {
        xg_gpu_pass_draw_indirect(id, arguments, count, false);
    }
    /// The same with IndexedDrawArguments. The indices are bound from the start of their buffer.
    void DrawIndexedIndirect(BufferRange arguments, uint32_t count = 1) const {
        xg_gpu_pass_draw_indirect(id, arguments, count, true);
    }
    void EndPass() const { xg_gpu_pass_end(id); }

    /// Starts a pass of dispatches, which EndPass ends. Whatever follows a dispatch sees what it wrote, with no
    /// barrier.
    void BeginCompute(StringView name = {}) const { xg_gpu_pass_begin_compute(id, name); }
    /// Every layer of one mip of a writable texture. That mip is in the state ShaderWrite.
    void BindImage(uint32_t slot, TextureId texture, uint32_t mip = 0) const {
        xg_gpu_pass_bind_image(id, slot, texture, mip);
    }
    void Dispatch(DispatchSize groups) const { xg_gpu_pass_dispatch(id, groups); }
    /// Reads a DispatchSize from an Indirect buffer.
    void DispatchIndirect(BufferRange size) const { xg_gpu_pass_dispatch_indirect(id, size); }

    /// Submits the frame, and copies `shown` to the window if there are both: a Flat texture of Rgba8 or Rgba8Srgb, in
    /// any state but Undefined, whose bytes appear as they are. Give it the window's size; the swap chain follows.
    /// While the window has no area nothing is shown. Fails with DeviceLost, or with the frame's first misuse.
    Result<> EndFrame(TextureId shown = {}) const { return Check(xg_gpu_frame_end(id, shown)); }

protected:
    template <class Passed, class Made, class Desc>
    Result<Made> Make(Code (*create)(DeviceId, Passed, Made*), const Desc& desc) const {
        Made made{};
        XG_TRY(create(id, &desc, &made));
        return made;
    }

    DeviceId id{};
};

/// Owns a device.
class Device : public DeviceRef {
public:
    Device() = default;
    Device(Device&& other) noexcept { std::swap(id, other.id); }
    Device& operator=(Device other) noexcept {
        std::swap(id, other.id);
        return *this;
    }
    ~Device() {
        if (*this) xg_gpu_device_close(id);
    }

    static Result<Device> Open(const DeviceDesc& desc = {}) {
        Device device;
        XG_TRY(xg_gpu_device_open(&desc, &device.id));
        return device;
    }
};

/// Makes the blob that PipelineDesc takes from one compiled stage. The HLSL is optional.
inline Result<Array<uint8_t>> PackShader(Bytes spirv, StringView hlsl = {}) {
    Array<uint8_t> blob;
    XG_TRY(xg_gpu_shader_pack(spirv, hlsl, &blob));
    return blob;
}

} // namespace xg::gpu
