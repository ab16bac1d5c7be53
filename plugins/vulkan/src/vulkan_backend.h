#pragma once

#include "barriers.h"
#include "swapchain.h"

namespace xg::gpu::vulkan {

class Backend {
public:
    using Buffer = vulkan::Buffer;
    using Texture = vulkan::Texture;
    using Sampler = vulkan::Sampler;
    using Pipeline = vulkan::Pipeline;

    const char* AdapterName() const { return context.properties.deviceName; }
    uint64_t ValidationErrors() const { return context.validationErrors; }
    AdapterFacts DescribeAdapter() const { return context.DescribeAdapter(); }
    DeviceAbilities DescribeAbilities() const { return context.DescribeAbilities(); }
    void DescribeMemory(DeviceMemory& memory) const { context.DescribeMemory(memory); }
    void EnterCompiler() {}
    void LeaveCompiler() {}
    void SetVsync(bool vsync) { swapchain.SetVsync(vsync); }
    void LeaveThread() {}
    void AwaitWindow() { swapchain.AcquireEarly(); }

    Result<> Create(const backend::BufferInfo& info, Buffer& buffer) { return buffer.Create(context, info); }
    Result<> Create(const TextureDesc& info, Texture& texture) { return texture.Create(context, info); }
    Result<> Create(const SamplerDesc& info, Sampler& sampler) { return sampler.Create(context, info); }
    Result<> Create(const backend::PipelineInfo& info, Pipeline& pipeline) { return pipeline.Create(programs, info); }

    // frames.cpp
    ~Backend();
    Result<> Start(const DeviceDesc& desc);
    Result<> Submit(Texture* shown, TextureState state, bool finish);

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
    void WriteTimestamp(uint32_t index);
    void ReadTimestamps(uint32_t first, Span<uint64_t> nanoseconds) const;

private:
    struct CommandList {
        VkCommandPool pool = VK_NULL_HANDLE;
        VkCommandBuffer buffer = VK_NULL_HANDLE;
    };
    /// What one submission in flight holds.
    struct Frame {
        CommandList drawing, uploading;
        std::vector<VkDescriptorPool> descriptorPools;
        uint32_t setsUsed = 0;
    };

    Frame& CurrentFrame() { return frames[submitted % backend::kFramesInFlight]; }
    Result<> CreateList(CommandList& list, const Queue& queue) const;
    Result<> WaitFor(uint64_t submission) const;
    Result<> BeginFrame();
    Result<> SubmitLists(bool presenting);
    Result<VkDescriptorSet> AllocateSet(VkDescriptorSetLayout layout);
    Result<> BindSet(const backend::Bindings& bindings, uint32_t kind);
    bool BindPipelineAndSets(const backend::Bindings& bindings);
    bool BindForDraw(const backend::Bindings& bindings, bool indexed);
    VkCommandBuffer Uploads();
    VkRenderingAttachmentInfo Attach(const backend::Attachment& attachment);
    void EndBufferCopies();

    Context context;
    Programs programs{context};
    Swapchain swapchain{context};
    Frame frames[backend::kFramesInFlight];
    // Timelines: each reaches N when that part of submission N is complete.
    VkSemaphore uploaded = VK_NULL_HANDLE, drawn = VK_NULL_HANDLE;
    uint64_t submitted = 0;
    VkQueryPool timestamps = VK_NULL_HANDLE;

    VkCommandBuffer commands = VK_NULL_HANDLE;
    bool hasUploads = false, copyingBuffers = false;
    uint64_t copyBatch = 0;
    std::vector<VkImageMemoryBarrier2> barriers;
    Error recordingError;
    Error broken; ///< why recording could not start again, after which nothing is submitted
};

} // namespace xg::gpu::vulkan
