// The C functions of <xg/render/device.h> and <xg/render/transient.h>.
#include "open.h"

#include <base/internal/handles.h>
#include <xg/render/transient.h>

using namespace xg;
using namespace xg::gpu;

namespace {

using Devices = internal::Handles<DeviceId, CheckedDevice>;

template <class Work>
Code Run(DeviceId id, bool unseen, Work&& work) {
    CheckedDevice* device = Devices::Find(id);
    if (!device) return Devices::Invalid();
    device->Settle();
    if (device->IsLost()) return xg_error_set(Code::DeviceLost, "the graphics device is lost");
    const Code code = Guard([&] { return work(*device); });
    if (code != Code::Ok) device->NoteFailure(code, unseen);
    return code;
}

/// A call whose C++ wrapper returns nothing, so the device keeps its failure.
template <class... Parameters>
Code Record(DeviceId id, Result<> (CheckedDevice::*method)(Parameters...),
            std::type_identity_t<Parameters>... arguments) {
    return Run(id, true, [&](CheckedDevice& device) { return (device.*method)(arguments...); });
}

template <class T, class Make>
Code Produce(DeviceId id, bool unseen, T* out, Make&& make) {
    return Run(id, unseen, [&](CheckedDevice& device) -> Result<> {
        XG_TRY_ASSIGN(*out, make(device));
        return {};
    });
}

/// Works on a lost device too, so that its users can tidy up as usual.
template <class Id>
Code Destroy(DeviceId id, Id resource) {
    if (resource == Id()) return Code::Ok;
    return Devices::With(id, [&](CheckedDevice& device) {
        device.Settle();
        const Code code = device.Destroy(resource).GetError();
        if (code != Code::Ok) device.NoteFailure(code, true);
        return code;
    });
}

} // namespace

CheckedDevice* gpu::FindDevice(DeviceId id) { return Devices::Find(id); }

Code xg_gpu_device_open(Sized<const DeviceDesc> desc, DeviceId* device) {
    return Guard([&]() -> Result<> {
        XG_TRY_ASSIGN(auto opened, OpenDevice(desc.Read()));
        *device = Devices::Adopt(std::move(opened));
        return {};
    });
}

Code xg_gpu_device_close(DeviceId device) { return Devices::Take(device) ? Code::Ok : Devices::Invalid(); }

const char* xg_gpu_device_backend(DeviceId id) {
    const CheckedDevice* device = Devices::Find(id);
    return device ? device->BackendName() : "";
}

const char* xg_gpu_device_adapter(DeviceId id) {
    const CheckedDevice* device = Devices::Find(id);
    return device ? device->AdapterName() : "";
}

Code xg_gpu_device_facts(DeviceId id, AdapterFacts* facts) {
    return Devices::With(id, [&](const CheckedDevice& device) { *facts = device.Facts(); });
}

Code xg_gpu_device_set_vsync(DeviceId id, bool vsync) {
    return Devices::With(id, [&](CheckedDevice& device) { device.SetVsync(vsync); });
}

bool xg_gpu_device_is_software(DeviceId id) {
    const CheckedDevice* device = Devices::Find(id);
    return device && device->IsSoftware();
}

bool xg_gpu_device_is_lost(DeviceId id) {
    const CheckedDevice* device = Devices::Find(id);
    return device && device->IsLost();
}

Code xg_gpu_device_inject_loss(DeviceId id) {
    return Devices::With(id, [](CheckedDevice& device) { device.Lose(); });
}

Code xg_gpu_device_statistics(DeviceId id, Sized<Statistics> statistics) {
    return Devices::With(id, [&](CheckedDevice& device) { statistics.Write(device.GetStatistics()); });
}

Code xg_gpu_device_abilities(DeviceId id, DeviceAbilities* abilities) {
    return Devices::With(id, [&](const CheckedDevice& device) { *abilities = device.Abilities(); });
}

Code xg_gpu_device_memory(DeviceId id, DeviceMemory* memory) {
    return Run(id, false, [&](const CheckedDevice& device) { *memory = device.MemoryUse(); });
}

Code xg_gpu_device_time_passes(DeviceId id, bool on) {
    return Devices::With(id, [&](CheckedDevice& device) { device.TimePasses(on); });
}

Code xg_gpu_device_pass_times(DeviceId id, bool wait, Span<const PassTime>* times) {
    return Produce(id, true, times, [&](CheckedDevice& device) { return device.PassTimes(wait); });
}

Code xg_gpu_buffer_read(DeviceId id, BufferRange range, Array<uint8_t>* data) {
    return Produce(id, false, data, [&](CheckedDevice& device) { return device.Read(range); });
}

Code xg_gpu_buffer_create(DeviceId id, Sized<const BufferDesc> desc, BufferId* buffer) {
    return Produce(id, false, buffer, [&](CheckedDevice& device) { return device.CreateBuffer(desc.Read()); });
}

Code xg_gpu_buffer_update(DeviceId id, BufferId buffer, uint32_t offset, Bytes data) {
    return Run(id, true, [&](CheckedDevice& device) { return device.Update(buffer, offset, data); });
}

Code xg_gpu_buffer_destroy(DeviceId id, BufferId buffer) { return Destroy(id, buffer); }

Code xg_gpu_transient_write(DeviceId id, Bytes data, BufferRange* range) {
    return Produce(id, true, range, [&](CheckedDevice& device) { return device.Transient(data); });
}

Code xg_gpu_transient_reserve(DeviceId id, uint32_t size, BufferRange* range, void** memory) {
    return Produce(id, true, range, [&](CheckedDevice& device) { return device.ReserveTransient(size, *memory); });
}

Code xg_gpu_texture_create(DeviceId id, const TextureDesc* desc, TextureId* texture) {
    return Produce(id, false, texture, [&](CheckedDevice& device) { return device.CreateTexture(*desc); });
}

Code xg_gpu_texture_describe(DeviceId id, TextureId texture, TextureDesc* desc) {
    return Produce(id, false, desc, [&](CheckedDevice& device) { return device.Describe(texture); });
}

TextureState xg_gpu_texture_state(DeviceId id, TextureId texture) { return xg_gpu_texture_mip_state(id, texture, 0); }

TextureState xg_gpu_texture_mip_state(DeviceId id, TextureId texture, uint32_t mip) {
    const CheckedDevice* device = Devices::Find(id);
    return device ? device->StateOf(texture, mip) : TextureState::Undefined;
}

Code xg_gpu_texture_update(DeviceId id, TextureId texture, const TextureRegion* region, Bytes pixels) {
    return Run(id, true, [&](CheckedDevice& device) { return device.Update(texture, *region, pixels); });
}

Code xg_gpu_texture_read(DeviceId id, TextureId texture, const TextureRegion* region, Array<uint8_t>* pixels) {
    return Produce(id, false, pixels, [&](CheckedDevice& device) { return device.Read(texture, *region); });
}

Code xg_gpu_texture_destroy(DeviceId id, TextureId texture) { return Destroy(id, texture); }

Code xg_gpu_sampler_get(DeviceId id, const SamplerDesc* desc, SamplerId* sampler) {
    return Produce(id, true, sampler, [&](CheckedDevice& device) { return device.GetSampler(*desc); });
}

Code xg_gpu_pipeline_create(DeviceId id, const PipelineDesc* desc, PipelineId* pipeline) {
    return Produce(id, false, pipeline, [&](CheckedDevice& device) { return device.CreatePipeline(*desc); });
}

Code xg_gpu_pipeline_prepare(DeviceId id, const PipelineDesc* desc) {
    return Record(id, &CheckedDevice::PreparePipeline, *desc);
}

Code xg_gpu_pipelines_wait(DeviceId id) { return Record(id, &CheckedDevice::WaitForPipelines); }

Code xg_gpu_pipeline_destroy(DeviceId id, PipelineId pipeline) { return Destroy(id, pipeline); }

Code xg_gpu_shader_pack(Bytes spirv, StringView hlsl, Array<uint8_t>* blob) {
    return Guard([&]() -> Result<> {
        XG_TRY_ASSIGN(*blob, WriteShader(spirv, hlsl));
        return {};
    });
}

Code xg_gpu_barriers_record(DeviceId id, Span<const Barrier> barriers) {
    return Record(id, &CheckedDevice::Transition, barriers);
}

Code xg_gpu_mips_transition(DeviceId id, TextureId texture, TextureState state, MipRange mips) {
    return Record(id, &CheckedDevice::TransitionMips, texture, state, mips);
}

Code xg_gpu_pass_begin_compute(DeviceId id, StringView name) { return Record(id, &CheckedDevice::BeginCompute, name); }

Code xg_gpu_pass_begin(DeviceId id, const PassDesc* desc) { return Record(id, &CheckedDevice::BeginPass, *desc); }

Code xg_gpu_pass_set_viewport(DeviceId id, gpu::Rect viewport) {
    return Record(id, &CheckedDevice::SetViewport, viewport);
}

Code xg_gpu_pass_set_scissor(DeviceId id, gpu::Rect scissor) { return Record(id, &CheckedDevice::SetScissor, scissor); }

Code xg_gpu_pass_bind_pipeline(DeviceId id, PipelineId pipeline) {
    return Record(id, &CheckedDevice::BindPipeline, pipeline);
}

Code xg_gpu_pass_bind_vertices(DeviceId id, uint32_t slot, BufferRange range) {
    return Record(id, &CheckedDevice::BindVertices, slot, range);
}

Code xg_gpu_pass_bind_indices(DeviceId id, BufferRange range, IndexType type) {
    return Record(id, &CheckedDevice::BindIndices, range, type);
}

Code xg_gpu_pass_bind_uniforms(DeviceId id, uint32_t slot, BufferRange range) {
    return Record(id, &CheckedDevice::BindUniforms, slot, range);
}

Code xg_gpu_pass_bind_storage(DeviceId id, uint32_t slot, BufferRange range) {
    return Record(id, &CheckedDevice::BindStorage, slot, range);
}

Code xg_gpu_pass_bind_texture(DeviceId id, uint32_t slot, TextureId texture, SamplerId sampler) {
    return xg_gpu_pass_bind_mips(id, slot, texture, sampler, {});
}

Code xg_gpu_pass_bind_mips(DeviceId id, uint32_t slot, TextureId texture, SamplerId sampler, MipRange mips) {
    return Record(id, &CheckedDevice::BindTexture, slot, texture, sampler, mips);
}

Code xg_gpu_pass_bind_image(DeviceId id, uint32_t slot, TextureId texture, uint32_t mip) {
    return Record(id, &CheckedDevice::BindImage, slot, texture, mip);
}

Code xg_gpu_pass_set_stencil_reference(DeviceId id, uint8_t reference) {
    return Record(id, &CheckedDevice::SetStencilReference, reference);
}

Code xg_gpu_pass_draw(DeviceId id, const DrawDesc* draw, bool indexed) {
    return Record(id, &CheckedDevice::Draw, *draw, indexed);
}

Code xg_gpu_pass_draw_indirect(DeviceId id, BufferRange arguments, uint32_t count, bool indexed) {
    return Record(id, &CheckedDevice::DrawIndirect, arguments, count, indexed);
}

Code xg_gpu_pass_dispatch(DeviceId id, DispatchSize groups) { return Record(id, &CheckedDevice::Dispatch, groups); }

Code xg_gpu_pass_dispatch_indirect(DeviceId id, BufferRange size) {
    return Record(id, &CheckedDevice::DispatchIndirect, size);
}

Code xg_gpu_pass_end(DeviceId id) { return Record(id, &CheckedDevice::EndPass); }

Code xg_gpu_frame_end(DeviceId id, TextureId shown) {
    return Run(id, false, [&](CheckedDevice& device) { return device.EndFrame(shown); });
}
