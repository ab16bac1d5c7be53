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
    if (HasAny(usage, BufferUsage::Indirect)) flags |= VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
    return flags;
}

VkImageUsageFlags UsageOf(const TextureDesc& desc) {
    VkImageUsageFlags flags = 0;
    if (desc.samples == 1)
        flags |= VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (desc.renderTarget)
        flags |=
            IsDepth(desc.format) ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    if (desc.writable) flags |= VK_IMAGE_USAGE_STORAGE_BIT;
    return flags;
}

constexpr VkImageViewType kViewTypes[] = {VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY, VK_IMAGE_VIEW_TYPE_CUBE,
                                          VK_IMAGE_VIEW_TYPE_CUBE_ARRAY, VK_IMAGE_VIEW_TYPE_3D};

bool HasFaces(TextureKind kind) { return kind == TextureKind::Cube || kind == TextureKind::CubeArray; }

/// Shaders see only the depth of a texture that has a stencil too.
VkImageViewCreateInfo ShaderView(const Texture& texture, Format format, MipRange mips, VkImageViewType type) {
    return {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
            .image = texture.image,
            .viewType = type,
            .format = Native(format),
            .subresourceRange = {texture.aspect & ~VkImageAspectFlags{VK_IMAGE_ASPECT_STENCIL_BIT}, mips.first,
                                 mips.count, 0, VK_REMAINING_ARRAY_LAYERS}};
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
                                     VK_FORMAT_D32_SFLOAT,
                                     VK_FORMAT_D32_SFLOAT_S8_UINT,
                                     VK_FORMAT_BC1_RGBA_UNORM_BLOCK,
                                     VK_FORMAT_BC1_RGBA_SRGB_BLOCK,
                                     VK_FORMAT_BC3_UNORM_BLOCK,
                                     VK_FORMAT_BC3_SRGB_BLOCK,
                                     VK_FORMAT_BC4_UNORM_BLOCK,
                                     VK_FORMAT_BC5_UNORM_BLOCK,
                                     VK_FORMAT_BC6H_UFLOAT_BLOCK,
                                     VK_FORMAT_BC7_UNORM_BLOCK,
                                     VK_FORMAT_BC7_SRGB_BLOCK};
    return backend::Lookup(kFormats, format);
}

Buffer::~Buffer() { vmaDestroyBuffer(context->allocator, handle, memory); }

Result<> Buffer::Create(const Context& owner, const backend::BufferInfo& info) {
    context = &owner;
    const bool upload = info.memory == backend::Memory::Upload;
    VkBufferCreateInfo buffer{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = info.size, .usage = UsageOf(info.usage)};
    buffer.usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
    if (!upload) buffer.usage |= VK_BUFFER_USAGE_TRANSFER_DST_BIT;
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
    for (const PartView& part : partViews) vkDestroyImageView(context->device, part.view, nullptr);
    for (VkImageView target : targetViews) vkDestroyImageView(context->device, target, nullptr);
    vkDestroyImageView(context->device, view, nullptr);
    vmaDestroyImage(context->allocator, image, memory);
}

Result<> Texture::Create(const Context& owner, const TextureDesc& info) {
    context = &owner;
    aspect = IsDepth(info.format) ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    if (HasStencil(info.format)) aspect |= VK_IMAGE_ASPECT_STENCIL_BIT;
    const bool isVolume = info.kind == TextureKind::Volume;
    VkImageCreateInfo shape{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                            .imageType = isVolume ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
                            .format = Native(info.format),
                            .extent = {info.width, info.height, isVolume ? info.layers : 1},
                            .mipLevels = info.mips,
                            .arrayLayers = isVolume ? 1 : info.layers,
                            .samples = static_cast<VkSampleCountFlagBits>(info.samples),
                            .usage = UsageOf(info)};
    if (HasFaces(info.kind)) shape.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    if (!(info.renderTarget || info.writable) || !info.data.empty()) owner.Share(shape);
    const VmaAllocationCreateInfo placement{.usage = VMA_MEMORY_USAGE_AUTO};
    VK_TRY(vmaCreateImage, owner.allocator, &shape, &placement, &image, &memory, nullptr);
    owner.Name(VK_OBJECT_TYPE_IMAGE, image, info.name);

    VkImageViewCreateInfo part = ShaderView(*this, info.format, {0, info.mips}, backend::Lookup(kViewTypes, info.kind));
    VK_TRY(vkCreateImageView, owner.device, &part, nullptr, &view);
    part.viewType = VK_IMAGE_VIEW_TYPE_2D;
    for (uint32_t level = 0; info.renderTarget && level < info.layers * info.mips; ++level) {
        part.subresourceRange = {aspect, level % info.mips, 1, level / info.mips, 1};
        VK_TRY(vkCreateImageView, owner.device, &part, nullptr, &targetViews.emplace_back());
    }
    return {};
}

Result<VkImageView> Texture::ViewOf(MipRange mips, VkImageViewType type) {
    for (const PartView& part : partViews)
        if (part.mips == mips && part.type == type) return part.view;
    const VkImageViewCreateInfo info = ShaderView(*this, desc.format, mips, type);
    VkImageView made = VK_NULL_HANDLE;
    VK_TRY(vkCreateImageView, context->device, &info, nullptr, &made);
    partViews.push_back({mips, type, made});
    return made;
}

Result<VkImageView> Texture::SampledView(MipRange mips) {
    if (mips.count == desc.mips) return view;
    return ViewOf(mips, backend::Lookup(kViewTypes, desc.kind));
}

Result<VkImageView> Texture::WrittenView(uint32_t mip) {
    return ViewOf({mip, 1}, backend::Lookup(kViewTypes, HasFaces(desc.kind) ? TextureKind::Array : desc.kind));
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
        .addressModeW = static_cast<VkSamplerAddressMode>(info.wrapV),
        .anisotropyEnable = info.anisotropy > 1 && owner.features.samplerAnisotropy,
        .maxAnisotropy = std::min(static_cast<float>(info.anisotropy), owner.properties.limits.maxSamplerAnisotropy),
        .compareEnable = info.compare != Compare::Never,
        .compareOp = static_cast<VkCompareOp>(info.compare),
        .maxLod = info.maxLod};
    VK_TRY(vkCreateSampler, owner.device, &sampler, nullptr, &handle);
    return {};
}

} // namespace xg::gpu::vulkan
