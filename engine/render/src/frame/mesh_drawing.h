#pragma once

#include "frame/scene_view.h"

namespace xg::render {

inline constexpr float kShadowSlopeBias = 1;

enum class MeshPass : uint8_t { Surface, Normals, Motion, Shadow };

/// Draws batches in a pass whose view is bound already.
void DrawMeshes(const SceneFrame& scene, const PassContext& pass, gpu::BufferId slots, Span<const Batch> batches,
                MeshPass kind);
/// A material's own vertex shader still sees the camera's place and time.
void DrawShadow(const SceneFrame& scene, const PassContext& pass, const VisibleSet& casters,
                const ShadowUniforms& light, const ViewUniforms& camera);
void BindMaterial(gpu::DeviceRef device, const DeviceMaterial& material);

// For Pipelines::Prepare. Each asks for every pipeline that the functions above may need for triangles.
void AskForShadowPipelines(Pipelines& pipelines);
void AskForNormalsPipelines(Pipelines& pipelines);
void AskForMotionPipelines(Pipelines& pipelines);
void AskForSurfacePipelines(Pipelines& pipelines, const gpu::TargetLayout& targets, Shading shading);
void AskForMaterialPipelines(Pipelines& pipelines, const RenderSettings& settings, Shading shading,
                             const MaterialProgram& program);

} // namespace xg::render
