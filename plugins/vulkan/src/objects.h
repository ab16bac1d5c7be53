// Buffers, textures, samplers and pipelines. Each frees what it holds.
#pragma once

#include "context.h"

#include <map>

namespace xg::gpu::vulkan {

struct Buffer : backend::Buffer {
    ~Buffer();
    Result<> Create(const Context& owner, const backend::BufferInfo& info);

    const Context* context = nullptr;
    VkBuffer handle = VK_NULL_HANDLE;
    VmaAllocation memory = nullptr;
    uint64_t copyBatch = 0;                ///< the latest run of copies that wrote to it
    uint32_t copiedFrom = 0, copiedTo = 0; ///< spans what that run wrote
};

struct Texture : backend::Texture {
    ~Texture();
    Result<> Create(const Context& owner, const TextureDesc& info);
    VkImageView TargetView(uint32_t mip, uint32_t layer) const { return targetViews[layer * desc.mips + mip]; }

    const Context* context = nullptr;
    VkImage image = VK_NULL_HANDLE;
    VmaAllocation memory = nullptr;
    VkImageAspectFlags aspect = 0;
    VkImageView view = VK_NULL_HANDLE;
    std::vector<VkImageView> targetViews;
    bool drawnSinceBarrier = false;
};

struct Sampler : backend::Sampler {
    ~Sampler();
    Result<> Create(const Context& owner, const SamplerDesc& info);

    const Context* context = nullptr;
    VkSampler handle = VK_NULL_HANDLE;
};

/// By backend::ResourceKind, which is also the number of the set.
inline constexpr VkDescriptorType kDescriptorTypes[] = {
    VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER};

/// Pipelines that read the same slots of a kind share a descriptor set layout.
class SetLayouts {
public:
    explicit SetLayouts(const Context& owner) : context(owner) {}
    ~SetLayouts();
    Result<VkDescriptorSetLayout> Get(uint32_t kind, uint32_t slots);

private:
    const Context& context;
    std::map<std::pair<uint32_t, uint32_t>, VkDescriptorSetLayout> layouts;
};

struct Pipeline : backend::Pipeline {
    ~Pipeline();
    Result<> Create(const Context& owner, SetLayouts& layouts, const backend::PipelineInfo& info);

    const Context* context = nullptr;
    VkPipeline handle = VK_NULL_HANDLE;
    VkPipelineLayout layout = VK_NULL_HANDLE;
    VkDescriptorSetLayout sets[backend::kResourceKinds] = {};
    uint32_t slots[backend::kResourceKinds] = {};
};

VkFormat Native(Format format);

inline VkBuffer HandleOf(const backend::Buffer* buffer) { return static_cast<const Buffer*>(buffer)->handle; }

} // namespace xg::gpu::vulkan
