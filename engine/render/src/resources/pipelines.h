#pragma once

#include "resources/held.h"

#include <xg/assets/material.h>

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

/// What a material's pipelines depend on.
struct MaterialProgram {
    AssetId name{};                     ///< of one of its own shaders
    Bytes vertexShader, fragmentShader; ///< empty for the engine's
    AlphaMode alphaMode = AlphaMode::Opaque;
    bool isDoubleSided = false;
    bool isLayered = false; ///< it has a clear coat, or transmits

    bool IsPlain() const { return vertexShader.empty() && fragmentShader.empty() && !isLayered; }
};

/// The engine's own pipelines. One that was not prepared is made when it is first drawn with. Shaders are told apart by
/// address.
class Pipelines {
public:
    explicit Pipelines(gpu::DeviceRef owner) : device(owner) {}

    /// Null for one that the device refuses, which is logged once.
    gpu::PipelineId Get(StringView name, Bytes vertexShader, Bytes fragmentShader, const PipelineState& state);
    /// After StopWaiting, this is also null while the device makes the pipeline on another thread.
    gpu::PipelineId GetIfReady(StringView name, Bytes vertexShader, Bytes fragmentShader, const PipelineState& state);
    void StopWaiting() { waits = false; }
    /// While `ask` runs, Get only has the device prepare a pipeline, and gives null.
    template <class Ask>
    void Prepare(Ask ask) {
        isPreparing = true;
        ask();
        isPreparing = false;
    }

    /// Notes a material that has loaded, so that its pipelines can be prepared.
    void Announce(const MaterialProgram& program);
    /// Those announced since the last call; with `all`, the earlier ones too.
    Span<const MaterialProgram> TakePrograms(bool all);
    /// Call before a shader's memory goes.
    void Forget(Bytes shader);

private:
    struct Entry {
        const uint8_t *vertexShader, *fragmentShader;
        PipelineState state;
        Held<gpu::PipelineId> pipeline;
    };

    const Entry* Find(Bytes vertexShader, Bytes fragmentShader, const PipelineState& state) const;

    gpu::DeviceRef device;
    std::vector<Entry> entries;
    std::vector<MaterialProgram> programs;
    size_t programsTaken = 0;
    bool isPreparing = false, waits = true;
};

} // namespace xg::render
