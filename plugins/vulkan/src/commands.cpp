// Recording copies, barriers, passes and draws.
#include "vulkan_backend.h"

#include <algorithm>

namespace xg::gpu::vulkan {
namespace {

constexpr Use kAnyBufferUse{VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT | kShaderStages,
                            VK_ACCESS_2_INDEX_READ_BIT | VK_ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT |
                                VK_ACCESS_2_UNIFORM_READ_BIT | VK_ACCESS_2_SHADER_READ_BIT};

VkBufferImageCopy Describe(const Texture& texture, const backend::PixelCopy& copy) {
    const TextureRegion& region = copy.region;
    return {.bufferOffset = copy.offset,
            .bufferRowLength = copy.rowBytes / BytesPerPixel(texture.desc.format),
            .imageSubresource = {texture.aspect, region.mip, region.layer, 1},
            .imageOffset = {static_cast<int32_t>(region.x), static_cast<int32_t>(region.y), 0},
            .imageExtent = {region.width, region.height, 1}};
}

} // namespace

VkCommandBuffer Backend::Uploads() {
    hasUploads = true;
    return CurrentFrame().uploading.buffer;
}

// Copies in a row share one pair of barriers, unless one may overwrite another.
void Backend::CopyBuffer(const backend::BufferCopy& copy) {
    auto& target = static_cast<Buffer&>(*copy.target);
    if (!copy.initial) {
        const uint32_t from = copy.offset, to = from + copy.source.size;
        if (!copyingBuffers || (target.copyBatch == copyBatch && from < target.copiedTo && to > target.copiedFrom)) {
            RecordMemoryBarrier(commands, {kAnyBufferUse.stages | kCopyTarget.stages, kCopyTarget.access}, kCopyTarget);
            copyingBuffers = true;
            ++copyBatch;
        }
        const bool again = std::exchange(target.copyBatch, copyBatch) == copyBatch;
        target.copiedFrom = again ? std::min(target.copiedFrom, from) : from;
        target.copiedTo = again ? std::max(target.copiedTo, to) : to;
    }
    const VkBufferCopy region{copy.source.offset, copy.offset, copy.source.size};
    vkCmdCopyBuffer(copy.initial ? Uploads() : commands, HandleOf(copy.source.buffer), target.handle, 1, &region);
}

void Backend::EndBufferCopies() {
    if (std::exchange(copyingBuffers, false)) RecordMemoryBarrier(commands, kCopyTarget, kAnyBufferUse);
}

void Backend::WriteTexture(Texture& texture, Span<const backend::PixelCopy> copies, bool initial) {
    // A transfer queue knows no shader stages. The semaphore between the queues makes its writes visible to them.
    constexpr Use kHandedOver{VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, VK_ACCESS_2_NONE, kSampled.layout};
    VkCommandBuffer list = initial ? Uploads() : commands;
    Record(list, {ImageBarrier(texture, initial ? Use() : kSampled, kCopyTarget)});
    for (const backend::PixelCopy& copy : copies) {
        const VkBufferImageCopy region = Describe(texture, copy);
        vkCmdCopyBufferToImage(list, HandleOf(copy.buffer), texture.image, kCopyTarget.layout, 1, &region);
    }
    Record(list, {ImageBarrier(texture, kCopyTarget, initial ? kHandedOver : kSampled)});
}

void Backend::ReadTexture(Texture& texture, TextureState state, const backend::PixelCopy& copy) {
    const VkBufferImageCopy region = Describe(texture, copy);
    Record(commands, {ImageBarrier(texture, UseOf(texture, state), kCopySource)});
    vkCmdCopyImageToBuffer(commands, texture.image, kCopySource.layout, HandleOf(copy.buffer), 1, &region);
    Record(commands, {ImageBarrier(texture, kCopySource, UseOf(texture, state))});
    RecordMemoryBarrier(commands, kCopyTarget, {VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT});
}

void Backend::Transition(Span<const backend::Transition> changes) {
    barriers.clear();
    for (const auto& [base, before, after] : changes) {
        auto& texture = static_cast<Texture&>(*base);
        barriers.push_back(ImageBarrier(texture, UseOf(texture, before), UseOf(texture, after)));
    }
    Record(commands, barriers);
}

/// Also adds the barriers that order this pass after the last one to draw into the same images.
VkRenderingAttachmentInfo Backend::Attach(const backend::Attachment& attachment) {
    const auto claim = [&](backend::Texture* base, uint32_t mip, uint32_t layer) {
        auto& texture = static_cast<Texture&>(*base);
        const Use use = UseOf(texture, TextureState::RenderTarget);
        if (texture.drawnSinceBarrier) barriers.push_back(ImageBarrier(texture, use, use));
        return texture.TargetView(mip, layer);
    };
    constexpr VkAttachmentLoadOp kLoads[] = {VK_ATTACHMENT_LOAD_OP_CLEAR, VK_ATTACHMENT_LOAD_OP_LOAD,
                                             VK_ATTACHMENT_LOAD_OP_DONT_CARE};
    VkRenderingAttachmentInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                   .imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
                                   .resolveImageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
                                   .loadOp = backend::Lookup(kLoads, attachment.load),
                                   .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
    if (!attachment.texture) return info;
    const Color clear = attachment.clear;
    if (IsDepth(attachment.texture->desc.format))
        info.clearValue.depthStencil = {clear.r, 0};
    else
        info.clearValue.color = {{clear.r, clear.g, clear.b, clear.a}};
    info.imageView = claim(attachment.texture, attachment.mip, attachment.layer);
    if (attachment.resolve) {
        info.resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT;
        info.resolveImageView = claim(attachment.resolve, 0, 0);
    }
    return info;
}

void Backend::BeginPass(const backend::PassInfo& pass) {
    EndBufferCopies();
    barriers.clear();
    VkRenderingAttachmentInfo colors[kMaxColorTargets];
    for (uint32_t i = 0; i < pass.colorCount; ++i) colors[i] = Attach(pass.colors[i]);
    const VkRenderingAttachmentInfo depth = Attach(pass.depth);
    Record(commands, barriers);
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = {{}, {pass.width, pass.height}},
                               .layerCount = 1,
                               .colorAttachmentCount = pass.colorCount,
                               .pColorAttachments = colors,
                               .pDepthAttachment = &depth};
    vkCmdBeginRendering(commands, &info);
}

void Backend::EndPass(const backend::PassInfo& pass) {
    vkCmdEndRendering(commands);
    const auto mark = [](backend::Texture* texture) {
        if (texture) static_cast<Texture*>(texture)->drawnSinceBarrier = true;
    };
    for (const backend::Attachment& color : pass.colors) {
        mark(color.texture);
        mark(color.resolve);
    }
    mark(pass.depth.texture);
}

void Backend::SetArea(Rect viewport, Rect scissor) {
    // A negative height turns Vulkan's clip space, where Y points down, into the engine's.
    const auto width = static_cast<float>(viewport.width), height = static_cast<float>(viewport.height);
    const VkViewport flipped{
        static_cast<float>(viewport.x), static_cast<float>(viewport.y) + height, width, -height, 0, 1};
    const VkRect2D clip{{scissor.x, scissor.y}, {scissor.width, scissor.height}};
    vkCmdSetViewport(commands, 0, 1, &flipped);
    vkCmdSetScissor(commands, 0, 1, &clip);
}

Result<> Backend::BindSet(const backend::Bindings& bindings, uint32_t kind) {
    const auto& pipeline = static_cast<const Pipeline&>(*bindings.pipeline);
    XG_TRY_ASSIGN(VkDescriptorSet set, AllocateSet(pipeline.sets[kind]));
    VkWriteDescriptorSet writes[kTextureSlots];
    VkDescriptorImageInfo images[kTextureSlots];
    VkDescriptorBufferInfo buffers[kTextureSlots];
    uint32_t count = 0;
    backend::ForEachBit(pipeline.slots[kind], [&](uint32_t slot) {
        if (kind == backend::kTextures) {
            images[slot] = {static_cast<const Sampler*>(bindings.samplers[slot])->handle,
                            static_cast<const Texture*>(bindings.textures[slot])->view, kSampled.layout};
        } else {
            const backend::Range& range = kind == backend::kUniforms ? bindings.uniforms[slot] : bindings.storage[slot];
            buffers[slot] = {HandleOf(range.buffer), range.offset, range.size};
        }
        writes[count++] = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                           nullptr,
                           set,
                           slot,
                           0,
                           1,
                           kDescriptorTypes[kind],
                           &images[slot],
                           &buffers[slot]};
    });
    vkUpdateDescriptorSets(context.device, count, writes, 0, nullptr);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.layout, kind, 1, &set, 0, nullptr);
    return {};
}

void Backend::Draw(const backend::Bindings& bindings, const DrawDesc& draw, bool indexed) {
    const backend::Bindings::Changes& changed = bindings.changed;
    for (uint32_t kind = 0; kind < backend::kResourceKinds && recordingError.code == Code::Ok; ++kind)
        if (changed.slots[kind]) recordingError = BindSet(bindings, kind).GetError();
    if (recordingError.code != Code::Ok) return;

    if (changed.pipeline)
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                          static_cast<const Pipeline*>(bindings.pipeline)->handle);
    backend::ForEachBit(changed.vertices, [&](uint32_t slot) {
        VkBuffer buffer = HandleOf(bindings.vertices[slot].buffer);
        const VkDeviceSize offset = bindings.vertices[slot].offset;
        vkCmdBindVertexBuffers(commands, slot, 1, &buffer, &offset);
    });
    if (!indexed) return vkCmdDraw(commands, draw.count, draw.instances, draw.first, draw.firstInstance);
    if (changed.indices)
        vkCmdBindIndexBuffer(commands, HandleOf(bindings.indices.buffer), bindings.indices.offset,
                             bindings.indexType == IndexType::Uint16 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(commands, draw.count, draw.instances, draw.first, draw.baseVertex, draw.firstInstance);
}

} // namespace xg::gpu::vulkan
