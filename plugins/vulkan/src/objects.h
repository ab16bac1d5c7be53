// Buffers, textures, samplers and pipelines. Each frees what it holds.
#pragma once

#include "context.h"

#include <map>
#include <memory>
#include <tuple>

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
    Result<VkImageView> SampledView(MipRange mips);
    Result<VkImageView> WrittenView(uint32_t mip);

    const Context* context = nullptr;
    VkImage image = VK_NULL_HANDLE;
    VmaAllocation memory = nullptr;
    VkImageAspectFlags aspect = 0;
    VkImageView view = VK_NULL_HANDLE;
    std::vector<VkImageView> targetViews;
    uint32_t drawnSinceBarrier = 0; ///< a bit for each mip

private:
    struct PartView {
        MipRange mips;
        VkImageViewType type{};
        VkImageView view = VK_NULL_HANDLE;
    };

    Result<VkImageView> ViewOf(MipRange mips, VkImageViewType type);

    std::vector<PartView> partViews; ///< made when first bound
};

struct Sampler : backend::Sampler {
    ~Sampler();
    Result<> Create(const Context& owner, const SamplerDesc& info);

    const Context* context = nullptr;
    VkSampler handle = VK_NULL_HANDLE;
};

/// One for each backend::ResourceKind, and one for images.
inline constexpr uint32_t kSets = backend::kImageSet + 1;
inline constexpr VkDescriptorType kDescriptorTypes[kSets] = {
    VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};

/// What the driver compiles. Culling and winding are set as it is bound, so pipelines that differ in those share one.
struct Program {
    explicit Program(VkDevice owner) : device(owner) {}
    ~Program();
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;

    VkDevice device;
    VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_GRAPHICS;
    VkPipeline handle = VK_NULL_HANDLE;
    VkPipelineLayout layout = VK_NULL_HANDLE;
    VkDescriptorSetLayout sets[kSets] = {};
    uint32_t slots[kSets] = {};
};

/// For the one thread that makes pipelines.
class Programs {
public:
    explicit Programs(const Context& owner) : context(owner) {}
    ~Programs();
    Result<std::shared_ptr<Program>> Get(const backend::PipelineInfo& info);

private:
    Result<VkDescriptorSetLayout> SetLayout(uint32_t kind, uint32_t slots, VkShaderStageFlags stages);
    Result<> CreateLayout(const backend::PipelineInfo& info, Program& program);

    const Context& context;
    std::map<std::tuple<uint32_t, uint32_t, VkShaderStageFlags>, VkDescriptorSetLayout> layouts;
    std::map<uint64_t, std::weak_ptr<Program>> made;
};

struct Pipeline : backend::Pipeline {
    Result<> Create(Programs& programs, const backend::PipelineInfo& info);

    std::shared_ptr<Program> program;
    VkCullModeFlags cull = 0;
    VkFrontFace front{};
    bool usesStencil = false;
};

VkFormat Native(Format format);

inline VkBuffer HandleOf(const backend::Buffer* buffer) { return static_cast<const Buffer*>(buffer)->handle; }

} // namespace xg::gpu::vulkan
