#include "resources/pipelines.h"

#include "device/checked_device.h"
#include "device/open.h"
#include "resources/shader_data.h"

#include <xg/assets/mesh.h>
#include <xg/render/debug_draw.h>

#include <algorithm>
#include <tuple>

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

gpu::PipelineDesc DescribePipeline(StringView name, Bytes vertexShader, Bytes fragmentShader,
                                   const PipelineState& state) {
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
    return desc;
}

} // namespace

const Pipelines::Entry* Pipelines::Find(Bytes vertexShader, Bytes fragmentShader, const PipelineState& state) const {
    for (const Entry& entry : entries)
        if (entry.fragmentShader == fragmentShader.data() && entry.vertexShader == vertexShader.data() &&
            entry.state == state)
            return &entry;
    return nullptr;
}

gpu::PipelineId Pipelines::Get(StringView name, Bytes vertexShader, Bytes fragmentShader, const PipelineState& state) {
    if (const Entry* entry = Find(vertexShader, fragmentShader, state)) return entry->pipeline.Get();
    const gpu::PipelineDesc desc = DescribePipeline(name, vertexShader, fragmentShader, state);
    if (isPreparing) {
        device.PreparePipeline(desc);
        return {};
    }
    entries.push_back({vertexShader.data(), fragmentShader.data(), state, {device, device.CreatePipeline(desc)}});
    return entries.back().pipeline.Get();
}

gpu::PipelineId Pipelines::GetIfReady(StringView name, Bytes vertexShader, Bytes fragmentShader,
                                      const PipelineState& state) {
    if (!waits && !isPreparing && !Find(vertexShader, fragmentShader, state)) {
        const gpu::PipelineDesc desc = DescribePipeline(name, vertexShader, fragmentShader, state);
        if (!gpu::FindDevice(device.Id())->HurryPipeline(desc)) return {};
    }
    return Get(name, vertexShader, fragmentShader, state);
}

void Pipelines::Announce(const MaterialProgram& program) {
    const auto keyOf = [](const MaterialProgram& each) {
        return std::tuple(each.vertexShader.data(), each.fragmentShader.data(), each.alphaMode, each.isDoubleSided,
                          each.isLayered);
    };
    if (std::ranges::find(programs, keyOf(program), keyOf) == programs.end()) programs.push_back(program);
}

Span<const MaterialProgram> Pipelines::TakePrograms(bool all) {
    const size_t taken = std::exchange(programsTaken, programs.size());
    return Span<const MaterialProgram>(programs).Slice(all ? 0 : taken);
}

void Pipelines::Forget(Bytes shader) {
    if (shader.empty()) return;
    const auto usesIt = [&](const MaterialProgram& program) {
        return program.vertexShader.data() == shader.data() || program.fragmentShader.data() == shader.data();
    };
    programsTaken -= static_cast<size_t>(std::count_if(programs.data(), programs.data() + programsTaken, usesIt));
    std::erase_if(programs, usesIt);
    std::erase_if(entries, [&](const Entry& entry) {
        return entry.vertexShader == shader.data() || entry.fragmentShader == shader.data();
    });
}

} // namespace xg::render
