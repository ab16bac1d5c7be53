#include "frame/preparation.h"

#include "frame/mesh_drawing.h"
#include "frame/temporal.h"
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

    const Shading shading = ShadingFor(settings, toolkit.hasDrawnProbes, toolkit.hasDrawnFog);
    const bool isNewShading = std::exchange(preparedShading, shading) != shading || isNew;
    Pipelines& pipelines = toolkit.pipelines;
    pipelines.Prepare([&] {
        for (const MaterialProgram& program : pipelines.TakePrograms(isNewShading))
            AskForMaterialPipelines(pipelines, settings, shading, program);
        if ((toolkit.hasDrawnNormals || settings.ambientOcclusion) && !std::exchange(hasNormals, true))
            AskForNormalsPipelines(pipelines);
        if (isNewShading) AskForSurfacePipelines(pipelines, targets, shading);
        if (!isNew) return;
        AskForShadowPipelines(pipelines);
        AskForSurfacePipelines(pipelines, targets, ShadingFor(settings, false, false));
        if (settings.ambientOcclusion) AskForAmbientOcclusionPipelines(pipelines);
        SceneView::AskForPipelines(pipelines, targets);
        PostProcess::AskForPipelines(pipelines, settings);
        if (settings.antiAliasing != AntiAliasing::Temporal) return;
        AskForMotionPipelines(pipelines);
        TemporalFrame::AskForPipelines(pipelines);
    });
}

} // namespace xg::render
