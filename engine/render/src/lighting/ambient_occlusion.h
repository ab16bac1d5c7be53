#pragma once

#include "frame/toolkit.h"
#include "lighting/lighting_data.h"
#include "scene/lens.h"

#include <xg/render/frame_graph.h>
#include <xg/render/lighting.h>

namespace xg::render {

/// Reads the "depth" and "normals" that the graph shares. The result has half their size, and holds the share of the
/// surroundings that each point sees, and its depth.
GraphTexture AddAmbientOcclusion(Toolkit& toolkit, FrameGraphRef graph, const AmbientOcclusion& settings,
                                 const Lens& lens, uint32_t width, uint32_t height, LightingUniforms& lighting);

void AskForAmbientOcclusionPipelines(Pipelines& pipelines);

} // namespace xg::render
