#include "objects.h"

namespace xg::gpu::vulkan {
namespace {

using backend::Lookup;

constexpr VkFormat kVertexFormats[] = {
    VK_FORMAT_R32_SFLOAT,    VK_FORMAT_R32G32_SFLOAT,       VK_FORMAT_R32G32B32_SFLOAT,   VK_FORMAT_R32G32B32A32_SFLOAT,
    VK_FORMAT_R16G16_SFLOAT, VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_R8G8B8A8_UNORM,     VK_FORMAT_R8G8B8A8_SNORM,
    VK_FORMAT_R16G16_UNORM,  VK_FORMAT_R16G16_SNORM,        VK_FORMAT_R16G16B16A16_UNORM, VK_FORMAT_R16G16B16A16_SNORM,
    VK_FORMAT_R8G8B8A8_UINT, VK_FORMAT_R16G16B16A16_UINT,   VK_FORMAT_R32_UINT,           VK_FORMAT_R32G32B32A32_UINT};
constexpr VkPrimitiveTopology kTopologies[] = {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
                                               VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP, VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
                                               VK_PRIMITIVE_TOPOLOGY_LINE_STRIP, VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
constexpr VkCullModeFlags kCullModes[] = {VK_CULL_MODE_NONE, VK_CULL_MODE_BACK_BIT, VK_CULL_MODE_FRONT_BIT};
constexpr VkBlendFactor kBlendFactors[] = {VK_BLEND_FACTOR_ZERO,      VK_BLEND_FACTOR_ONE,
                                           VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                           VK_BLEND_FACTOR_DST_COLOR, VK_BLEND_FACTOR_DST_ALPHA};

struct Stages {
    explicit Stages(VkDevice owner) : device(owner) {}
    ~Stages() {
        for (const auto& stage : list) vkDestroyShaderModule(device, stage.module, nullptr);
    }

    Result<> Add(VkShaderStageFlagBits stage, Span<const uint32_t> spirv) {
        if (spirv.empty()) return {};
        const VkShaderModuleCreateInfo code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, spirv.size() * 4,
                                            spirv.data()};
        list.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .pName = "main"});
        VK_TRY(vkCreateShaderModule, device, &code, nullptr, &list.back().module);
        return {};
    }

    VkDevice device;
    std::vector<VkPipelineShaderStageCreateInfo> list;
};

struct VertexInput {
    explicit VertexInput(const PipelineDesc& desc) {
        uint32_t slots = 0;
        for (const auto& [location, format, offset, slot] : desc.attributes) {
            attributes[state.vertexAttributeDescriptionCount++] = {location, slot, Lookup(kVertexFormats, format),
                                                                   offset};
            slots |= 1U << slot;
        }
        backend::ForEachBit(slots, [&](uint32_t slot) {
            const auto [stride, perInstance] = desc.vertexBuffers[slot];
            buffers[state.vertexBindingDescriptionCount++] = {
                slot, stride, perInstance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX};
        });
    }

    VkVertexInputBindingDescription buffers[kVertexBufferSlots] = {};
    VkVertexInputAttributeDescription attributes[kMaxVertexAttributes] = {};
    VkPipelineVertexInputStateCreateInfo state{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                               .pVertexBindingDescriptions = buffers,
                                               .pVertexAttributeDescriptions = attributes};
};

struct Targets {
    explicit Targets(const PipelineDesc& desc) {
        const backend::BlendFactors factors = backend::FactorsOf(desc.blend);
        const VkBlendFactor target = Lookup(kBlendFactors, factors.target);
        uint32_t count = 0;
        for (; count < kMaxColorTargets && desc.targets.colors[count] != Format::None; ++count) {
            formats[count] = Native(desc.targets.colors[count]);
            blends[count] = {desc.blend != Blend::Opaque,
                             Lookup(kBlendFactors, factors.color),
                             target,
                             VK_BLEND_OP_ADD,
                             Lookup(kBlendFactors, factors.alpha),
                             target,
                             VK_BLEND_OP_ADD,
                             0xf};
        }
        rendering.colorAttachmentCount = blending.attachmentCount = count;
        rendering.depthAttachmentFormat = Native(desc.targets.depth);
    }

    VkFormat formats[kMaxColorTargets] = {};
    VkPipelineColorBlendAttachmentState blends[kMaxColorTargets] = {};
    VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                            .pColorAttachmentFormats = formats};
    VkPipelineColorBlendStateCreateInfo blending{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .pAttachments = blends};
};

Result<> Build(VkDevice device, const PipelineDesc& desc, const Stages& stages, Pipeline& pipeline) {
    const VertexInput input(desc);
    const Targets targets(desc);
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = Lookup(kTopologies, desc.topology)};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = Lookup(kCullModes, desc.cull),
        .frontFace = desc.clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .depthBiasEnable = desc.depthBias != 0 || desc.depthBiasSlope != 0,
        .depthBiasConstantFactor = static_cast<float>(desc.depthBias),
        .depthBiasSlopeFactor = desc.depthBiasSlope,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = static_cast<VkSampleCountFlagBits>(desc.targets.samples)};
    const VkPipelineDepthStencilStateCreateInfo depth{.sType =
                                                          VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                      .depthTestEnable = backend::UsesDepth(desc),
                                                      .depthWriteEnable = desc.depthWrite,
                                                      .depthCompareOp = static_cast<VkCompareOp>(desc.depthTest)};
    constexpr VkDynamicState kDynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 2,
                                                   kDynamic};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = &targets.rendering,
                                            .stageCount = static_cast<uint32_t>(stages.list.size()),
                                            .pStages = stages.list.data(),
                                            .pVertexInputState = &input.state,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &targets.blending,
                                            .pDynamicState = &dynamic,
                                            .layout = pipeline.layout};
    VK_TRY(vkCreateGraphicsPipelines, device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline.handle);
    return {};
}

} // namespace

SetLayouts::~SetLayouts() {
    for (const auto& [key, layout] : layouts) vkDestroyDescriptorSetLayout(context.device, layout, nullptr);
}

Result<VkDescriptorSetLayout> SetLayouts::Get(uint32_t kind, uint32_t slots) {
    VkDescriptorSetLayout& layout = layouts[{kind, slots}];
    if (layout) return layout;
    VkDescriptorSetLayoutBinding bindings[kTextureSlots];
    VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                         .pBindings = bindings};
    backend::ForEachBit(slots, [&](uint32_t slot) {
        bindings[info.bindingCount++] = {slot, kDescriptorTypes[kind], 1,
                                         VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT};
    });
    VK_TRY(vkCreateDescriptorSetLayout, context.device, &info, nullptr, &layout);
    return layout;
}

Pipeline::~Pipeline() {
    vkDestroyPipeline(context->device, handle, nullptr);
    vkDestroyPipelineLayout(context->device, layout, nullptr);
}

Result<> Pipeline::Create(const Context& owner, SetLayouts& layouts, const backend::PipelineInfo& info) {
    context = &owner;
    for (uint32_t kind = 0; kind < backend::kResourceKinds; ++kind) {
        slots[kind] = info.vertex.slots[kind] | info.fragment.slots[kind];
        XG_TRY_ASSIGN(sets[kind], layouts.Get(kind, slots[kind]));
    }
    const VkPipelineLayoutCreateInfo shape{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                           .setLayoutCount = backend::kResourceKinds,
                                           .pSetLayouts = sets};
    VK_TRY(vkCreatePipelineLayout, owner.device, &shape, nullptr, &layout);

    Stages stages(owner.device);
    XG_TRY(stages.Add(VK_SHADER_STAGE_VERTEX_BIT, info.vertex.spirv));
    XG_TRY(stages.Add(VK_SHADER_STAGE_FRAGMENT_BIT, info.fragment.spirv));
    XG_TRY(Build(owner.device, info.desc, stages, *this));
    owner.Name(VK_OBJECT_TYPE_PIPELINE, handle, info.desc.name);
    return {};
}

} // namespace xg::gpu::vulkan
