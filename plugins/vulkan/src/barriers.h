// How images are used, and the barriers between one use and the next.
#pragma once

#include "objects.h"

namespace xg::gpu::vulkan {

struct Use {
    VkPipelineStageFlags2 stages = VK_PIPELINE_STAGE_2_NONE;
    VkAccessFlags2 access = VK_ACCESS_2_NONE;
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
};

inline constexpr VkPipelineStageFlags2 kShaderStages = VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT |
                                                       VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT |
                                                       VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
inline constexpr VkPipelineStageFlags2 kTransferStages = VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT;
inline constexpr Use kCopySource{kTransferStages, VK_ACCESS_2_TRANSFER_READ_BIT, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
inline constexpr Use kCopyTarget{kTransferStages, VK_ACCESS_2_TRANSFER_WRITE_BIT, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
inline constexpr Use kSampled{kShaderStages, VK_ACCESS_2_SHADER_READ_BIT, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
inline constexpr Use kComputed{VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                               VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT, VK_IMAGE_LAYOUT_GENERAL};

inline Use UseOf(const Texture& texture, TextureState state) {
    if (state == TextureState::Undefined) return {};
    if (state == TextureState::ShaderRead) return kSampled;
    if (state == TextureState::ShaderWrite) return kComputed;
    if (texture.aspect == VK_IMAGE_ASPECT_COLOR_BIT)
        return {VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
                VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL};
    // Depth is resolved at the stage of colour.
    return {VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT |
                VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
            VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT |
                VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
            VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL};
}

inline VkImageMemoryBarrier2 ImageBarrier(VkImage image, VkImageAspectFlags aspect, Use before, Use after) {
    return {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
            nullptr,
            before.stages,
            before.access,
            after.stages,
            after.access,
            before.layout,
            after.layout,
            VK_QUEUE_FAMILY_IGNORED,
            VK_QUEUE_FAMILY_IGNORED,
            image,
            {aspect, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
}

inline VkImageMemoryBarrier2 ImageBarrier(Texture& texture, Use before, Use after, MipRange mips = {}) {
    if (mips.count == 0) mips.count = texture.desc.mips - mips.first;
    texture.drawnSinceBarrier &= ~(((1U << mips.count) - 1) << mips.first);
    VkImageMemoryBarrier2 barrier = ImageBarrier(texture.image, texture.aspect, before, after);
    barrier.subresourceRange.baseMipLevel = mips.first;
    barrier.subresourceRange.levelCount = mips.count;
    return barrier;
}

inline void Record(VkCommandBuffer commands, Span<const VkImageMemoryBarrier2> barriers) {
    const VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                .imageMemoryBarrierCount = static_cast<uint32_t>(barriers.size()),
                                .pImageMemoryBarriers = barriers.data()};
    if (!barriers.empty()) vkCmdPipelineBarrier2(commands, &info);
}

/// For every buffer at once.
inline void RecordMemoryBarrier(VkCommandBuffer commands, Use before, Use after) {
    const VkMemoryBarrier2 barrier{
        VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, nullptr, before.stages, before.access, after.stages, after.access};
    const VkDependencyInfo info{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1, .pMemoryBarriers = &barrier};
    vkCmdPipelineBarrier2(commands, &info);
}

} // namespace xg::gpu::vulkan
