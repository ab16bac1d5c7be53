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
        if (HasStencil(desc.targets.depth)) rendering.stencilAttachmentFormat = rendering.depthAttachmentFormat;
    }

    VkFormat formats[kMaxColorTargets] = {};
    VkPipelineColorBlendAttachmentState blends[kMaxColorTargets] = {};
    VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                            .pColorAttachmentFormats = formats};
    VkPipelineColorBlendStateCreateInfo blending{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .pAttachments = blends};
};

/// The driver's cache for one program, so that its code is kept and dropped together with the program's recipe.
class StoredCode {
public:
    StoredCode(VkDevice owner, const backend::PipelineInfo& info)
        : device(owner), store(info.store), key(info.facelessKey) {
        if (!store) return;
        const Bytes code = store->load(store->self, key); // a driver ignores what another version of it wrote
        const VkPipelineCacheCreateInfo start{VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, nullptr, 0, code.size(),
                                              code.data()};
        if (vkCreatePipelineCache(device, &start, nullptr, &cache) != VK_SUCCESS) cache = VK_NULL_HANDLE;
    }
    ~StoredCode() { vkDestroyPipelineCache(device, cache, nullptr); }
    StoredCode(const StoredCode&) = delete;
    StoredCode& operator=(const StoredCode&) = delete;

    VkPipelineCache Cache() const { return cache; }

    void Save() const {
        size_t size = 0;
        if (!cache || vkGetPipelineCacheData(device, cache, &size, nullptr) != VK_SUCCESS) return;
        std::vector<uint8_t> code(size);
        if (vkGetPipelineCacheData(device, cache, &size, code.data()) == VK_SUCCESS)
            store->save(store->self, key, {code.data(), size});
    }

private:
    VkDevice device;
    const backend::CodeStore* store;
    uint64_t key;
    VkPipelineCache cache = VK_NULL_HANDLE;
};

/// StencilOp and Compare are in Vulkan's order.
VkStencilOpState StencilOf(const PipelineDesc& desc) {
    return {.failOp = static_cast<VkStencilOp>(desc.stencilFail),
            .passOp = static_cast<VkStencilOp>(desc.stencilPass),
            .depthFailOp = static_cast<VkStencilOp>(desc.stencilDepthFail),
            .compareOp = static_cast<VkCompareOp>(desc.stencilTest),
            .compareMask = backend::StencilMaskOf(desc),
            .writeMask = backend::StencilMaskOf(desc)};
}

Result<> BuildCompute(VkPipelineCache cache, const Stages& stages, Program& program) {
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stages.list[0], .layout = program.layout};
    VK_TRY(vkCreateComputePipelines, program.device, cache, 1, &info, nullptr, &program.handle);
    return {};
}

Result<> Build(VkPipelineCache cache, const PipelineDesc& desc, const Stages& stages, Program& program) {
    const VertexInput input(desc);
    const Targets targets(desc);
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = Lookup(kTopologies, desc.topology)};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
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
                                                      .depthCompareOp = static_cast<VkCompareOp>(desc.depthTest),
                                                      .stencilTestEnable = backend::UsesStencil(desc),
                                                      .front = StencilOf(desc),
                                                      .back = StencilOf(desc)};
    constexpr VkDynamicState kDynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                           VK_DYNAMIC_STATE_CULL_MODE, VK_DYNAMIC_STATE_FRONT_FACE,
                                           VK_DYNAMIC_STATE_STENCIL_REFERENCE};
    const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0,
                                                   std::size(kDynamic), kDynamic};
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
                                            .layout = program.layout};
    VK_TRY(vkCreateGraphicsPipelines, program.device, cache, 1, &info, nullptr, &program.handle);
    return {};
}

} // namespace

Program::~Program() {
    vkDestroyPipeline(device, handle, nullptr);
    vkDestroyPipelineLayout(device, layout, nullptr);
}

Programs::~Programs() {
    for (const auto& [key, layout] : layouts) vkDestroyDescriptorSetLayout(context.device, layout, nullptr);
}

/// Programs that use the same slots of a kind share one.
Result<VkDescriptorSetLayout> Programs::SetLayout(uint32_t kind, uint32_t slots, VkShaderStageFlags stages) {
    VkDescriptorSetLayout& layout = layouts[{kind, slots, stages}];
    if (layout) return layout;
    VkDescriptorSetLayoutBinding bindings[kTextureSlots];
    VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                         .pBindings = bindings};
    backend::ForEachBit(
        slots, [&](uint32_t slot) { bindings[info.bindingCount++] = {slot, kDescriptorTypes[kind], 1, stages}; });
    VK_TRY(vkCreateDescriptorSetLayout, context.device, &info, nullptr, &layout);
    return layout;
}

Result<> Programs::CreateLayout(const backend::PipelineInfo& info, Program& program) {
    const bool isCompute = program.point == VK_PIPELINE_BIND_POINT_COMPUTE;
    VkShaderStageFlags stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
    if (isCompute) stages = VK_SHADER_STAGE_COMPUTE_BIT;
    for (uint32_t kind = 0; kind < backend::kResourceKinds; ++kind)
        program.slots[kind] = info.vertex.slots[kind] | info.fragment.slots[kind] | info.compute.slots[kind];
    program.slots[backend::kImageSet] = info.images;
    const uint32_t setCount = isCompute ? kSets : backend::kImageSet;
    for (uint32_t kind = 0; kind < setCount; ++kind) {
        XG_TRY_ASSIGN(program.sets[kind], SetLayout(kind, program.slots[kind], stages));
    }
    const VkPipelineLayoutCreateInfo shape{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                           .setLayoutCount = setCount,
                                           .pSetLayouts = program.sets};
    VK_TRY(vkCreatePipelineLayout, context.device, &shape, nullptr, &program.layout);
    return {};
}

Result<std::shared_ptr<Program>> Programs::Get(const backend::PipelineInfo& info) {
    if (std::shared_ptr<Program> shared = made[info.facelessKey].lock()) return shared;
    auto program = std::make_shared<Program>(context.device);
    const bool isCompute = !info.compute.spirv.empty();
    if (isCompute) program->point = VK_PIPELINE_BIND_POINT_COMPUTE;
    XG_TRY(CreateLayout(info, *program));

    Stages stages(context.device);
    XG_TRY(stages.Add(VK_SHADER_STAGE_VERTEX_BIT, info.vertex.spirv));
    XG_TRY(stages.Add(VK_SHADER_STAGE_FRAGMENT_BIT, info.fragment.spirv));
    XG_TRY(stages.Add(VK_SHADER_STAGE_COMPUTE_BIT, info.compute.spirv));
    const StoredCode code(context.device, info);
    XG_TRY(isCompute ? BuildCompute(code.Cache(), stages, *program) : Build(code.Cache(), info.desc, stages, *program));
    code.Save();
    context.Name(VK_OBJECT_TYPE_PIPELINE, program->handle, info.desc.name);
    made[info.facelessKey] = program;
    return program;
}

Result<> Pipeline::Create(Programs& programs, const backend::PipelineInfo& info) {
    XG_TRY_ASSIGN(program, programs.Get(info));
    if (program->point == VK_PIPELINE_BIND_POINT_COMPUTE) return {};
    cull = Lookup(kCullModes, info.desc.cull);
    front = info.desc.clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE;
    usesStencil = backend::UsesStencil(info.desc);
    return {};
}

} // namespace xg::gpu::vulkan
