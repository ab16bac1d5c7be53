// Recording copies, barriers, passes, draws and dispatches.
#include "vulkan_backend.h"

#include <algorithm>
#include <bit>

namespace xg::gpu::vulkan {
namespace {

constexpr Use kAnyBufferUse{
    VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT | VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT | kShaderStages,
    VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_2_INDEX_READ_BIT | VK_ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT |
        VK_ACCESS_2_UNIFORM_READ_BIT | VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT};
constexpr Use kHostRead{VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT};

VkBufferImageCopy Describe(const Texture& texture, const backend::PixelCopy& copy) {
    const TextureRegion& region = copy.region;
    const Format format = texture.desc.format;
    const bool isVolume = texture.desc.kind == TextureKind::Volume;
    return {.bufferOffset = copy.offset,
            .bufferRowLength = copy.rowBytes / BytesPerBlock(format) * BlockSide(format),
            .imageSubresource = {texture.aspect, region.mip, isVolume ? 0 : region.layer, 1},
            .imageOffset = {static_cast<int32_t>(region.x), static_cast<int32_t>(region.y),
                            isVolume ? static_cast<int32_t>(region.layer) : 0},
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
    const MipRange mips = initial ? MipRange() : MipRange{copies[0].region.mip, 1};
    Record(list, {ImageBarrier(texture, initial ? Use() : kSampled, kCopyTarget, mips)});
    for (const backend::PixelCopy& copy : copies) {
        const VkBufferImageCopy region = Describe(texture, copy);
        vkCmdCopyBufferToImage(list, HandleOf(copy.buffer), texture.image, kCopyTarget.layout, 1, &region);
    }
    Record(list, {ImageBarrier(texture, kCopyTarget, initial ? kHandedOver : kSampled, mips)});
}

void Backend::ReadTexture(Texture& texture, TextureState state, const backend::PixelCopy& copy) {
    const VkBufferImageCopy region = Describe(texture, copy);
    const MipRange mip{copy.region.mip, 1};
    Record(commands, {ImageBarrier(texture, UseOf(texture, state), kCopySource, mip)});
    vkCmdCopyImageToBuffer(commands, texture.image, kCopySource.layout, HandleOf(copy.buffer), 1, &region);
    Record(commands, {ImageBarrier(texture, kCopySource, UseOf(texture, state), mip)});
    RecordMemoryBarrier(commands, kCopyTarget, kHostRead);
}

void Backend::ReadBuffer(const backend::BufferCopy& copy) {
    EndBufferCopies();
    RecordMemoryBarrier(commands, kCopyTarget, kCopySource);
    const VkBufferCopy region{copy.source.offset, copy.offset, copy.source.size};
    vkCmdCopyBuffer(commands, HandleOf(copy.source.buffer), HandleOf(copy.target), 1, &region);
    RecordMemoryBarrier(commands, kCopyTarget, kHostRead);
}

void Backend::TransitionMips(const backend::Transition& change, MipRange mips) {
    auto& texture = static_cast<Texture&>(*change.texture);
    Record(commands, {ImageBarrier(texture, UseOf(texture, change.before), UseOf(texture, change.after), mips)});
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
        if (texture.drawnSinceBarrier >> mip & 1) barriers.push_back(ImageBarrier(texture, use, use, {mip, 1}));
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
    const bool isDepth = IsDepth(attachment.texture->desc.format);
    if (isDepth)
        info.clearValue.depthStencil = {clear.r, 0};
    else
        info.clearValue.color = {{clear.r, clear.g, clear.b, clear.a}};
    info.imageView = claim(attachment.texture, attachment.mip, attachment.layer);
    if (attachment.resolve) {
        info.resolveMode = isDepth ? VK_RESOLVE_MODE_SAMPLE_ZERO_BIT : VK_RESOLVE_MODE_AVERAGE_BIT;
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
    const bool hasStencil = pass.depth.texture && HasStencil(pass.depth.texture->desc.format);
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = {{}, {pass.width, pass.height}},
                               .layerCount = 1,
                               .colorAttachmentCount = pass.colorCount,
                               .pColorAttachments = colors,
                               .pDepthAttachment = &depth,
                               .pStencilAttachment = hasStencil ? &depth : nullptr};
    vkCmdBeginRendering(commands, &info);
}

void Backend::EndPass(const backend::PassInfo& pass) {
    vkCmdEndRendering(commands);
    const auto mark = [](const backend::Attachment& target) {
        if (target.texture) static_cast<Texture*>(target.texture)->drawnSinceBarrier |= 1U << target.mip;
        if (target.resolve) static_cast<Texture*>(target.resolve)->drawnSinceBarrier |= 1U;
    };
    for (const backend::Attachment& color : pass.colors) mark(color);
    mark(pass.depth);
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
    const Program& program = *static_cast<const Pipeline&>(*bindings.pipeline).program;
    XG_TRY_ASSIGN(VkDescriptorSet set, AllocateSet(program.sets[kind]));
    VkWriteDescriptorSet writes[kTextureSlots];
    VkDescriptorImageInfo images[kTextureSlots];
    VkDescriptorBufferInfo buffers[kTextureSlots];
    uint32_t count = 0;
    for (uint32_t bits = program.slots[kind]; bits != 0; bits &= bits - 1) {
        const auto slot = static_cast<uint32_t>(std::countr_zero(bits));
        if (kind == backend::kTextures) {
            images[slot] = {static_cast<const Sampler*>(bindings.samplers[slot])->handle, {}, kSampled.layout};
            auto& texture = static_cast<Texture&>(*bindings.textures[slot]);
            XG_TRY_ASSIGN(images[slot].imageView, texture.SampledView(bindings.textureMips[slot]));
        } else if (kind == backend::kImageSet) {
            images[slot] = {.imageLayout = kComputed.layout};
            auto& texture = static_cast<Texture&>(*bindings.images[slot].texture);
            XG_TRY_ASSIGN(images[slot].imageView, texture.WrittenView(bindings.images[slot].mip));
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
    }
    vkUpdateDescriptorSets(context.device, count, writes, 0, nullptr);
    vkCmdBindDescriptorSets(commands, program.point, program.layout, kind, 1, &set, 0, nullptr);
    return {};
}

/// False once recording has failed.
bool Backend::BindPipelineAndSets(const backend::Bindings& bindings) {
    const Program& program = *static_cast<const Pipeline&>(*bindings.pipeline).program;
    for (uint32_t kind = 0; kind < kSets && recordingError.code == Code::Ok; ++kind) {
        const uint32_t changed = kind == backend::kImageSet ? program.slots[kind] : bindings.changed.slots[kind];
        if (changed) recordingError = BindSet(bindings, kind).GetError();
    }
    if (recordingError.code != Code::Ok) return false;
    if (bindings.changed.pipeline) vkCmdBindPipeline(commands, program.point, program.handle);
    return true;
}

bool Backend::BindForDraw(const backend::Bindings& bindings, bool indexed) {
    if (!BindPipelineAndSets(bindings)) return false;
    const auto& pipeline = static_cast<const Pipeline&>(*bindings.pipeline);
    const backend::Bindings::Changes& changed = bindings.changed;
    if (changed.pipeline) {
        vkCmdSetCullMode(commands, pipeline.cull);
        vkCmdSetFrontFace(commands, pipeline.front);
    }
    if (pipeline.usesStencil)
        vkCmdSetStencilReference(commands, VK_STENCIL_FACE_FRONT_AND_BACK, bindings.stencilReference);
    backend::ForEachBit(changed.vertices, [&](uint32_t slot) {
        VkBuffer buffer = HandleOf(bindings.vertices[slot].buffer);
        const VkDeviceSize offset = bindings.vertices[slot].offset;
        vkCmdBindVertexBuffers(commands, slot, 1, &buffer, &offset);
    });
    if (indexed && changed.indices)
        vkCmdBindIndexBuffer(commands, HandleOf(bindings.indices.buffer), bindings.indices.offset,
                             bindings.indexType == IndexType::Uint16 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
    return true;
}

void Backend::Draw(const backend::Bindings& bindings, const DrawDesc& draw, bool indexed) {
    if (!BindForDraw(bindings, indexed)) return;
    if (indexed)
        vkCmdDrawIndexed(commands, draw.count, draw.instances, draw.first, draw.baseVertex, draw.firstInstance);
    else
        vkCmdDraw(commands, draw.count, draw.instances, draw.first, draw.firstInstance);
}

void Backend::DrawIndirect(const backend::Bindings& bindings, backend::Range arguments, uint32_t count, bool indexed) {
    if (!BindForDraw(bindings, indexed)) return;
    VkBuffer buffer = HandleOf(arguments.buffer);
    if (indexed)
        vkCmdDrawIndexedIndirect(commands, buffer, arguments.offset, count, sizeof(IndexedDrawArguments));
    else
        vkCmdDrawIndirect(commands, buffer, arguments.offset, count, sizeof(DrawArguments));
}

void Backend::Dispatch(const backend::Bindings& bindings, DispatchSize groups, backend::Range size) {
    EndBufferCopies();
    if (!BindPipelineAndSets(bindings)) return;
    // Whatever read its buffers must finish first, and whatever comes next must see what it wrote.
    RecordMemoryBarrier(commands, {kAnyBufferUse.stages | kTransferStages}, {kComputed.stages});
    if (size.buffer)
        vkCmdDispatchIndirect(commands, HandleOf(size.buffer), size.offset);
    else
        vkCmdDispatch(commands, groups.x, groups.y, groups.z);
    RecordMemoryBarrier(
        commands, kComputed,
        {kAnyBufferUse.stages | kTransferStages, kAnyBufferUse.access | kCopySource.access | kCopyTarget.access});
}

void Backend::WriteTimestamp(uint32_t index) {
    vkCmdResetQueryPool(commands, timestamps, index, 1);
    vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, timestamps, index);
}

void Backend::ReadTimestamps(uint32_t first, Span<uint64_t> nanoseconds) const {
    vkGetQueryPoolResults(context.device, timestamps, first, static_cast<uint32_t>(nanoseconds.size()),
                          nanoseconds.size() * sizeof(uint64_t), nanoseconds.data(), sizeof(uint64_t),
                          VK_QUERY_RESULT_64_BIT);
    // Counted from the first, since a double cannot hold a whole clock exactly.
    const uint64_t origin = nanoseconds[0];
    const double period = context.properties.limits.timestampPeriod;
    for (uint64_t& time : nanoseconds)
        time = time > origin ? static_cast<uint64_t>(static_cast<double>(time - origin) * period) : 0;
}

} // namespace xg::gpu::vulkan
