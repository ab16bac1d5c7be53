#pragma once

#include "frame/scene_view.h"

namespace xg::render {

inline constexpr float kShadowSlopeBias = 1;

/// Draws batches in a pass whose view is bound already. A pass with no colour is taken to be a shadow's.
void DrawMeshes(const SceneFrame& scene, const PassContext& pass, gpu::BufferId slots, Span<const Batch> batches);

} // namespace xg::render
