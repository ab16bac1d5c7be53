#include "resources/pipelines.h"

#include "resources/shader_data.h"

#include <xg/assets/mesh.h>
#include <xg/render/debug_draw.h>

#include <algorithm>

namespace xg::render {
namespace {

using gpu::VertexFormat;

// A rigid mesh stops before the skin's stream and its two attributes.
constexpr gpu::VertexBufferLayout kMeshStreams[] = {{sizeof(uint32_t), true}, {sizeof(Vertex)}, {sizeof(VertexSkin)}};
constexpr gpu::VertexAttribute kMeshAttributes[] = {
    {0, VertexFormat::Uint, 0, kSlotStream},
    {1, VertexFormat::Float3, offsetof(Vertex, position), kVertexStream},
    {2, VertexFormat::Float4, offsetof(Vertex, uv), kVertexStream},
    {3, VertexFormat::Unorm16x4, offsetof(Vertex, color), kVertexStream},
    {4, VertexFormat::Float3, offsetof(Vertex, normal), kVertexStream},
    {5, VertexFormat::Float4, offsetof(Vertex, tangent), kVertexStream},
    {6, VertexFormat::Uint16x4, offsetof(VertexSkin, joints), kSkinStream},
    {7, VertexFormat::Unorm16x4, offsetof(VertexSkin, weights), kSkinStream}};

constexpr gpu::VertexBufferLayout kLineStreams[] = {{sizeof(DebugVertex)}};
constexpr gpu::VertexAttribute kLineAttributes[] = {{0, VertexFormat::Float3, offsetof(DebugVertex, position)},
                                                    {1, VertexFormat::Float4, offsetof(DebugVertex, color)}};

void DescribeInput(VertexInput input, gpu::PipelineDesc& desc) {
    if (input == VertexInput::None) return;
    if (input == VertexInput::DebugLines) {
        desc.vertexBuffers = kLineStreams;
        desc.attributes = kLineAttributes;
        return;
    }
    const bool deformed = input == VertexInput::DeformedMesh;
    desc.vertexBuffers = {kMeshStreams, deformed ? 3U : 2U};
    desc.attributes = {kMeshAttributes, deformed ? 8U : 6U};
}

} // namespace

gpu::PipelineId Pipelines::Get(StringView name, Bytes vertexShader, Bytes fragmentShader, const PipelineState& state) {
    for (const Entry& entry : entries)
        if (entry.fragmentShader == fragmentShader.data() && entry.vertexShader == vertexShader.data() &&
            entry.state == state)
            return entry.pipeline.Get();

    gpu::PipelineDesc desc{.vertexShader = vertexShader,
                           .fragmentShader = fragmentShader,
                           .targets = state.targets,
                           .topology = state.topology,
                           .cull = state.cull,
                           .clockwise = state.clockwise,
                           .blend = state.blend,
                           .depthTest = state.depthTest,
                           .depthWrite = state.depthWrite,
                           .depthBiasSlope = state.depthBiasSlope,
                           .name = name};
    DescribeInput(state.input, desc);
    if (isPreparing) {
        device.PreparePipeline(desc);
        return {};
    }
    entries.push_back({vertexShader.data(), fragmentShader.data(), state, {device, device.CreatePipeline(desc)}});
    return entries.back().pipeline.Get();
}

Span<const Pipelines::MaterialShader> Pipelines::TakeMaterialShaders(bool all) {
    const size_t taken = std::exchange(shadersTaken, materialShaders.size());
    return Span<const MaterialShader>(materialShaders).Slice(all ? 0 : taken);
}

void Pipelines::Forget(Bytes fragmentShader) {
    if (fragmentShader.empty()) return;
    const auto isThis = [&](const MaterialShader& shader) { return shader.code.data() == fragmentShader.data(); };
    if (const auto found = std::ranges::find_if(materialShaders, isThis); found != materialShaders.end()) {
        if (static_cast<size_t>(found - materialShaders.begin()) < shadersTaken) --shadersTaken;
        materialShaders.erase(found);
    }
    std::erase_if(entries, [&](const Entry& entry) { return entry.fragmentShader == fragmentShader.data(); });
}

} // namespace xg::render
