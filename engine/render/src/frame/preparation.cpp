#include "frame/preparation.h"

#include "frame/mesh_drawing.h"
#include "lighting/ambient_occlusion.h"

namespace xg::render {
namespace {

/// A setting that changes which pipelines are needed goes here.
bool NeedSamePipelines(const RenderSettings& a, const RenderSettings& b) {
    return a.antiAliasing == b.antiAliasing && a.bloom == b.bloom && a.ambientOcclusion == b.ambientOcclusion &&
           NeedsLightingEffects(a) == NeedsLightingEffects(b);
}

} // namespace

void Preparation::Update(Toolkit& toolkit, Compositor& compositor, const RenderSettings& settings) {
    const gpu::TargetLayout targets = SceneTargets(settings);
    const bool isNew = !preparedFor || !NeedSamePipelines(*preparedFor, settings);
    preparedFor = settings;
    compositor.PreparePipelines(toolkit.device, targets);

    Pipelines& pipelines = toolkit.pipelines;
    pipelines.Prepare([&] {
        for (const Pipelines::MaterialShader& shader : pipelines.TakeMaterialShaders(isNew))
            AskForMaterialPipelines(pipelines, targets, shader);
        if ((toolkit.hasDrawnNormals || settings.ambientOcclusion) && !std::exchange(hasNormals, true))
            AskForNormalsPipelines(pipelines);
        if (toolkit.hasDrawnProbes && (!std::exchange(hasProbes, true) || isNew))
            AskForSurfacePipelines(pipelines, targets, true);
        if (!isNew) return;
        AskForShadowPipelines(pipelines);
        AskForSurfacePipelines(pipelines, targets, NeedsLightingEffects(settings));
        if (settings.ambientOcclusion) AskForAmbientOcclusionPipelines(pipelines);
        SceneView::AskForPipelines(pipelines, targets);
        PostProcess::AskForPipelines(pipelines, settings);
    });
}

} // namespace xg::render
