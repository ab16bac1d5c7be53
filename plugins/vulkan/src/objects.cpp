#include "objects.h"

#include <algorithm>

namespace xg::gpu::vulkan {
namespace {

VkBufferUsageFlags UsageOf(BufferUsage usage) {
    VkBufferUsageFlags flags = 0;
    if (HasAny(usage, BufferUsage::Vertex)) flags |= VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
    if (HasAny(usage, BufferUsage::Index)) flags |= VK_BUFFER_USAGE_INDEX_BUFFER_BIT;
    if (HasAny(usage, BufferUsage::Uniform)) flags |= VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
    if (HasAny(usage, BufferUsage::Storage)) flags |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    return flags;
}

VkImageUsageFlags UsageOf(const TextureDesc& desc) {
    VkImageUsageFlags flags = 0;
    if (desc.samples == 1)
        flags |= VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (desc.renderTarget)
        flags |=
            IsDepth(desc.format) ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    return flags;
}

} // namespace

VkFormat Native(Format format) {
    constexpr VkFormat kFormats[] = {VK_FORMAT_UNDEFINED,
                                     VK_FORMAT_R8_UNORM,
                                     VK_FORMAT_R8G8_UNORM,
                                     VK_FORMAT_R8G8B8A8_UNORM,
                                     VK_FORMAT_R8G8B8A8_SRGB,
                                     VK_FORMAT_R16_SFLOAT,
                                     VK_FORMAT_R16G16_SFLOAT,
                                     VK_FORMAT_R16G16B16A16_SFLOAT,
                                     VK_FORMAT_B10G11R11_UFLOAT_PACK32,
                                     VK_FORMAT_R32_SFLOAT,
                                     VK_FORMAT_R32G32B32A32_SFLOAT,
                                     VK_FORMAT_D16_UNORM,
                                     VK_FORMAT_D32_SFLOAT};
    return backend::Lookup(kFormats, format);
}

Buffer::~Buffer() { vmaDestroyBuffer(context->allocator, handle, memory); }

Result<> Buffer::Create(const Context& owner, const backend::BufferInfo& info) {
    context = &owner;
    const bool upload = info.memory == backend::Memory::Upload;
    VkBufferCreateInfo buffer{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = info.size, .usage = UsageOf(info.usage)};
    buffer.usage |= upload ? VK_BUFFER_USAGE_TRANSFER_SRC_BIT : VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    owner.Share(buffer);

    VmaAllocationCreateInfo placement{.usage = VMA_MEMORY_USAGE_AUTO};
    if (info.memory != backend::Memory::Device) {
        placement.flags = upload ? VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT
                                 : VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT;
        placement.flags |= VMA_ALLOCATION_CREATE_MAPPED_BIT;
        placement.requiredFlags = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    }
    VmaAllocationInfo placed;
    VK_TRY(vmaCreateBuffer, owner.allocator, &buffer, &placement, &handle, &memory, &placed);
    mapped = static_cast<uint8_t*>(placed.pMappedData);
    owner.Name(VK_OBJECT_TYPE_BUFFER, handle, info.name);
    return {};
}

Texture::~Texture() {
    for (VkImageView target : targetViews) vkDestroyImageView(context->device, target, nullptr);
    vkDestroyImageView(context->device, view, nullptr);
    vmaDestroyImage(context->allocator, image, memory);
}

Result<> Texture::Create(const Context& owner, const TextureDesc& info) {
    context = &owner;
    aspect = IsDepth(info.format) ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageCreateInfo shape{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                            .imageType = VK_IMAGE_TYPE_2D,
                            .format = Native(info.format),
                            .extent = {info.width, info.height, 1},
                            .mipLevels = info.mips,
                            .arrayLayers = info.layers,
                            .samples = static_cast<VkSampleCountFlagBits>(info.samples),
                            .usage = UsageOf(info)};
    if (info.kind == TextureKind::Cube) shape.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    if (!info.renderTarget || !info.data.empty()) owner.Share(shape);
    const VmaAllocationCreateInfo placement{.usage = VMA_MEMORY_USAGE_AUTO};
    VK_TRY(vmaCreateImage, owner.allocator, &shape, &placement, &image, &memory, nullptr);
    owner.Name(VK_OBJECT_TYPE_IMAGE, image, info.name);

    constexpr VkImageViewType kViewTypes[] = {VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                              VK_IMAGE_VIEW_TYPE_CUBE};
    VkImageViewCreateInfo part{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                               .image = image,
                               .viewType = backend::Lookup(kViewTypes, info.kind),
                               .format = shape.format,
                               .subresourceRange = {aspect, 0, info.mips, 0, info.layers}};
    VK_TRY(vkCreateImageView, owner.device, &part, nullptr, &view);
    part.viewType = VK_IMAGE_VIEW_TYPE_2D;
    for (uint32_t level = 0; info.renderTarget && level < info.layers * info.mips; ++level) {
        part.subresourceRange = {aspect, level % info.mips, 1, level / info.mips, 1};
        VK_TRY(vkCreateImageView, owner.device, &part, nullptr, &targetViews.emplace_back());
    }
    return {};
}

Sampler::~Sampler() { vkDestroySampler(context->device, handle, nullptr); }

Result<> Sampler::Create(const Context& owner, const SamplerDesc& info) {
    context = &owner;
    // Filter, Wrap and Compare are in Vulkan's order.
    const VkSamplerCreateInfo sampler{
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = static_cast<VkFilter>(info.magFilter),
        .minFilter = static_cast<VkFilter>(info.minFilter),
        .mipmapMode = static_cast<VkSamplerMipmapMode>(info.mipFilter),
        .addressModeU = static_cast<VkSamplerAddressMode>(info.wrapU),
        .addressModeV = static_cast<VkSamplerAddressMode>(info.wrapV),
        .anisotropyEnable = info.anisotropy > 1 && owner.features.samplerAnisotropy,
        .maxAnisotropy = std::min(static_cast<float>(info.anisotropy), owner.properties.limits.maxSamplerAnisotropy),
        .compareEnable = info.compare != Compare::Never,
        .compareOp = static_cast<VkCompareOp>(info.compare),
        .maxLod = info.maxLod};
    VK_TRY(vkCreateSampler, owner.device, &sampler, nullptr, &handle);
    return {};
}

} // namespace xg::gpu::vulkan
