#pragma once

#include "resources/held.h"

#include <vector>

namespace xg::render {

enum class VertexInput : uint8_t { None, Mesh, DeformedMesh, DebugLines };

struct PipelineState {
    gpu::TargetLayout targets;
    VertexInput input = VertexInput::None;
    gpu::Topology topology = gpu::Topology::Triangles;
    gpu::Cull cull = gpu::Cull::None;
    bool clockwise = false;
    gpu::Blend blend = gpu::Blend::Opaque;
    gpu::Compare depthTest = gpu::Compare::Always;
    bool depthWrite = false;
    float depthBiasSlope = 0;

    friend bool operator==(const PipelineState&, const PipelineState&) = default;
};

/// The engine's own pipelines. One that was not prepared is made when it is first drawn with. Shaders are told apart by
/// address.
class Pipelines {
public:
    explicit Pipelines(gpu::DeviceRef owner) : device(owner) {}

    /// Null for one that the device refuses, which is logged once.
    gpu::PipelineId Get(StringView name, Bytes vertexShader, Bytes fragmentShader, const PipelineState& state);
    /// While `ask` runs, Get only has the device prepare a pipeline, and gives null.
    template <class Ask>
    void Prepare(Ask ask) {
        isPreparing = true;
        ask();
        isPreparing = false;
    }

    struct MaterialShader {
        StringView name;
        Bytes code;
    };
    /// Notes one that has loaded, so that its pipelines can be prepared.
    void Announce(const MaterialShader& shader) { materialShaders.push_back(shader); }
    /// Those announced since the last call; with `all`, the earlier ones too.
    Span<const MaterialShader> TakeMaterialShaders(bool all);
    /// Call before a shader's memory goes.
    void Forget(Bytes fragmentShader);

private:
    struct Entry {
        const uint8_t *vertexShader, *fragmentShader;
        PipelineState state;
        Held<gpu::PipelineId> pipeline;
    };

    gpu::DeviceRef device;
    std::vector<Entry> entries;
    std::vector<MaterialShader> materialShaders;
    size_t shadersTaken = 0;
    bool isPreparing = false;
};

} // namespace xg::render
