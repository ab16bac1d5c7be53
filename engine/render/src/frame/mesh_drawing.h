#pragma once

#include "frame/scene_view.h"

namespace xg::render {

inline constexpr float kShadowSlopeBias = 1;

/// Draws batches in a pass whose view is bound already. A pass with no colour is taken to be a shadow's.
void DrawMeshes(const SceneFrame& scene, const PassContext& pass, gpu::BufferId slots, Span<const Batch> batches,
                bool normals = false);

// For Pipelines::Prepare. Each asks for every pipeline that DrawMeshes may need for triangles.
void AskForShadowPipelines(Pipelines& pipelines);
void AskForNormalsPipelines(Pipelines& pipelines);
void AskForSurfacePipelines(Pipelines& pipelines, const gpu::TargetLayout& targets, bool withEffects);
void AskForMaterialPipelines(Pipelines& pipelines, const gpu::TargetLayout& targets,
                             const Pipelines::MaterialShader& own);

} // namespace xg::render
