// Frames in flight: their command buffers, descriptor pools and submission.
#include "vulkan_backend.h"

#include <xg/platform/module.h>

namespace xg::gpu::vulkan {
namespace {

constexpr uint32_t kSetsPerPool = 256;

Result<> Restart(VkDevice device, VkCommandPool pool, VkCommandBuffer buffer) {
    const VkCommandBufferBeginInfo once{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                        VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    VK_TRY(vkResetCommandPool, device, pool, 0);
    VK_TRY(vkBeginCommandBuffer, buffer, &once);
    return {};
}

struct Semaphores {
    void Add(VkSemaphore semaphore, uint64_t value,
             VkPipelineStageFlags2 stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT) {
        items[count++] = {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, semaphore, value, stages};
    }

    VkSemaphoreSubmitInfo items[2] = {};
    uint32_t count = 0;
};

Result<> Send(const Queue& queue, VkCommandBuffer commands, const Semaphores& waits, const Semaphores& signals) {
    VK_TRY(vkEndCommandBuffer, commands);
    const VkCommandBufferSubmitInfo list{VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, commands};
    const VkSubmitInfo2 info{
        VK_STRUCTURE_TYPE_SUBMIT_INFO_2, nullptr, 0, waits.count, waits.items, 1, &list, signals.count, signals.items};
    VK_TRY(vkQueueSubmit2, queue.handle, 1, &info, VK_NULL_HANDLE);
    return {};
}

} // namespace

Backend::~Backend() {
    VkDevice device = context.device;
    if (!device) return;
    vkDeviceWaitIdle(device);
    for (const Frame& frame : frames) {
        vkDestroyCommandPool(device, frame.drawing.pool, nullptr);
        vkDestroyCommandPool(device, frame.uploading.pool, nullptr);
        for (VkDescriptorPool pool : frame.descriptorPools) vkDestroyDescriptorPool(device, pool, nullptr);
    }
    vkDestroyQueryPool(device, timestamps, nullptr);
    vkDestroySemaphore(device, uploaded, nullptr);
    vkDestroySemaphore(device, drawn, nullptr);
}

Result<> Backend::CreateList(CommandList& list, const Queue& queue) const {
    const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                       VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, queue.family};
    VK_TRY(vkCreateCommandPool, context.device, &pool, nullptr, &list.pool);
    const VkCommandBufferAllocateInfo buffer{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, list.pool,
                                             VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VK_TRY(vkAllocateCommandBuffers, context.device, &buffer, &list.buffer);
    return {};
}

Result<> Backend::Start(const DeviceDesc& desc) {
    XG_TRY(context.Start(desc, [&] { return swapchain.Attach(desc); }));
    for (Frame& frame : frames) {
        XG_TRY(CreateList(frame.drawing, context.graphics));
        XG_TRY(CreateList(frame.uploading, context.transfer));
    }
    const VkSemaphoreTypeCreateInfo timeline{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                             VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo semaphore{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline};
    VK_TRY(vkCreateSemaphore, context.device, &semaphore, nullptr, &uploaded);
    VK_TRY(vkCreateSemaphore, context.device, &semaphore, nullptr, &drawn);
    const VkQueryPoolCreateInfo queries{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP,
                                        backend::kTimestamps};
    VK_TRY(vkCreateQueryPool, context.device, &queries, nullptr, &timestamps);
    return BeginFrame();
}

Result<> Backend::WaitFor(uint64_t submission) const {
    const VkSemaphoreWaitInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &drawn, &submission};
    VK_TRY(vkWaitSemaphores, context.device, &info, UINT64_MAX);
    return {};
}

Result<> Backend::BeginFrame() {
    if (submitted >= backend::kFramesInFlight) XG_TRY(WaitFor(submitted + 1 - backend::kFramesInFlight));
    Frame& frame = CurrentFrame();
    XG_TRY(Restart(context.device, frame.drawing.pool, frame.drawing.buffer));
    XG_TRY(Restart(context.device, frame.uploading.pool, frame.uploading.buffer));
    for (VkDescriptorPool pool : frame.descriptorPools) VK_TRY(vkResetDescriptorPool, context.device, pool, 0);
    frame.setsUsed = 0;
    commands = frame.drawing.buffer;
    hasUploads = false;
    return {};
}

Result<> Backend::SubmitLists(bool presenting) {
    const Frame& frame = CurrentFrame();
    const uint64_t number = submitted + 1;
    Semaphores waits, signals;
    if (hasUploads) {
        waits.Add(uploaded, number);
        XG_TRY(Send(context.transfer, frame.uploading.buffer, {}, waits));
    }
    signals.Add(drawn, number);
    if (presenting) {
        waits.Add(swapchain.Acquired(), 0, kTransferStages);
        signals.Add(swapchain.Copied(), 0);
    }
    XG_TRY(Send(context.graphics, commands, waits, signals));
    submitted = number;
    return {};
}

Result<> Backend::Submit(Texture* shown, TextureState state, bool finish) {
    if (broken.code != Code::Ok) {
        vkDeviceWaitIdle(context.device);
        return broken;
    }
    EndBufferCopies();
    const Result<bool> acquired = shown ? swapchain.Acquire(shown->desc.format == Format::Rgba8Srgb) : false;
    const bool presenting = acquired && *acquired;
    if (presenting) swapchain.RecordCopy(commands, *shown, state);

    const auto advance = [&]() -> Result<> {
        XG_TRY(SubmitLists(presenting));
        if (presenting) XG_TRY(swapchain.Present());
        if (finish) XG_TRY(WaitFor(submitted));
        return BeginFrame();
    };
    if (const Result<> advanced = advance(); !advanced) {
        broken = {Code::DeviceLost, advanced.Message()};
        return Submit(nullptr, {}, true);
    }
    XG_TRY(acquired);
    return std::exchange(recordingError, {});
}

// Each pool has room for kSetsPerPool of the largest sets, so counting sets is enough.
Result<VkDescriptorSet> Backend::AllocateSet(VkDescriptorSetLayout layout) {
    Frame& frame = CurrentFrame();
    const uint32_t index = frame.setsUsed / kSetsPerPool;
    if (index == frame.descriptorPools.size()) {
        const VkDescriptorPoolSize sizes[] = {{kDescriptorTypes[backend::kUniforms], kSetsPerPool * kUniformSlots},
                                              {kDescriptorTypes[backend::kStorage], kSetsPerPool * kStorageSlots},
                                              {kDescriptorTypes[backend::kTextures], kSetsPerPool * kTextureSlots},
                                              {kDescriptorTypes[backend::kImageSet], kSetsPerPool * kImageSlots}};
        const VkDescriptorPoolCreateInfo info{
            VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, kSetsPerPool, kSets, sizes};
        VkDescriptorPool pool;
        VK_TRY(vkCreateDescriptorPool, context.device, &info, nullptr, &pool);
        frame.descriptorPools.push_back(pool);
    }
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                           frame.descriptorPools[index], 1, &layout};
    VkDescriptorSet set;
    VK_TRY(vkAllocateDescriptorSets, context.device, &info, &set);
    ++frame.setsUsed;
    return set;
}

} // namespace xg::gpu::vulkan

XG_MODULE(vulkan, xg::gpu::backend::Adapter<xg::gpu::vulkan::Backend>::kFactory)
