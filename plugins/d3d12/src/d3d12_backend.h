#pragma once

#include "pipeline.h"
#include "swapchain.h"

namespace xg::gpu::d3d12 {

class Backend {
public:
    using Buffer = d3d12::Buffer;
    using Texture = d3d12::Texture;
    using Sampler = d3d12::Sampler;
    using Pipeline = d3d12::Pipeline;

    const char* AdapterName() const { return context.adapterName.c_str(); }
    uint64_t ValidationErrors() { return context.CollectErrors(); }
    AdapterFacts DescribeAdapter() const { return context.facts; }
    void SetVsync(bool vsync) { swapchain.SetVsync(vsync); }
    void LeaveThread() {}
    void AwaitWindow() { swapchain.AwaitRoom(); }
    void EnterCompiler() {}
    void LeaveCompiler() {}

    Result<> Create(const backend::BufferInfo& info, Buffer& buffer) { return buffer.Create(Device(), info); }
    Result<> Create(const TextureDesc& info, Texture& texture);
    Result<> Create(const SamplerDesc& info, Sampler& sampler) { return sampler.Create(Device(), samplers, info); }
    Result<> Create(const backend::PipelineInfo& info, Pipeline& pipeline) {
        return pipeline.Create(Device(), shaders, info);
    }

    // frames.cpp
    Result<> Start(const DeviceDesc& desc);
    Result<> Submit(Texture* shown, TextureState state, bool finish);
    DeviceAbilities DescribeAbilities() const;
    void DescribeMemory(DeviceMemory& memory) const;
    void WriteTimestamp(uint32_t index);
    void ReadTimestamps(uint32_t first, Span<uint64_t> nanoseconds) const;

    // commands.cpp
    void CopyBuffer(const backend::BufferCopy& copy);
    void WriteTexture(Texture& texture, Span<const backend::PixelCopy> copies, bool initial);
    void ReadTexture(Texture& texture, TextureState state, const backend::PixelCopy& copy);
    void Transition(Span<const backend::Transition> changes);
    void BeginPass(const backend::PassInfo& pass);
    void SetArea(Rect viewport, Rect scissor);
    void Draw(const backend::Bindings& bindings, const DrawDesc& draw, bool indexed);
    void EndPass(const backend::PassInfo& pass);
    void ReadBuffer(const backend::BufferCopy& copy);
    void TransitionMips(const backend::Transition& change, MipRange mips);
    void DrawIndirect(const backend::Bindings& bindings, backend::Range arguments, uint32_t count, bool indexed);
    void Dispatch(const backend::Bindings& bindings, DispatchSize groups, backend::Range size);

private:
    /// What one submission in flight holds.
    struct Frame {
        ComPtr<ID3D12CommandAllocator> drawing, uploading;
        ViewHeaps views;
        uint64_t finished = 0; ///< the value that the fence reaches when this submission is complete
    };

    ID3D12Device* Device() const { return context.device.Get(); }
    Frame& CurrentFrame() { return frames[submitted % backend::kFramesInFlight]; }
    Result<> Advance(bool presenting, bool finish);

    void Use(Buffer& buffer, D3D12_RESOURCE_STATES state);
    Buffer& Reading(const backend::Range& range);
    Result<bool> PrepareHeaps();
    void SetTable(bool isCompute, UINT parameter, D3D12_GPU_DESCRIPTOR_HANDLE table);
    void BindStorage(const backend::Bindings& bindings, const Pipeline& pipeline, bool isCompute);
    void BindTextures(const backend::Bindings& bindings, const Pipeline& pipeline, bool isCompute);
    void BindWritten(const backend::Bindings& bindings, const Pipeline& pipeline);
    bool BindForDraw(const backend::Bindings& bindings, bool indexed);
    void ResolveDepth(const backend::PassInfo& pass);
    Result<> CreateIndirectTools();
    Result<> CreateTimestamps();

    Context context;
    Swapchain swapchain{context};
    ShaderCache shaders;
    DescriptorHeap samplers;
    DescriptorHeap colorViews, depthView; ///< a command copies these as it is recorded, so each pass reuses them
    Frame frames[backend::kFramesInFlight];
    uint64_t submitted = 0;

    ComPtr<ID3D12CommandSignature> indirectDraw, indirectIndexedDraw, indirectDispatch;
    Buffer noArguments; ///< zeros, which a direct draw's shader adds to its indices
    std::map<Format, DepthResolver> depthResolvers;
    ComPtr<ID3D12QueryHeap> timestamps;
    Buffer timestampValues;
    UINT64 ticksASecond = 0; ///< zero if there are no timestamps

    ComPtr<ID3D12GraphicsCommandList> commands, uploads;
    bool heapsBound = false;
    std::vector<D3D12_RESOURCE_BARRIER> barriers;
    Error recordingError;
    Error broken; ///< why recording could not start again, after which nothing is submitted
};

} // namespace xg::gpu::d3d12
