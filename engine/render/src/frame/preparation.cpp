#include "frame/preparation.h"

#include "frame/mesh_drawing.h"

namespace xg::render {
namespace {

/// A setting that changes which pipelines are needed goes here.
bool NeedSamePipelines(const RenderSettings& a, const RenderSettings& b) {
    return a.antiAliasing == b.antiAliasing && a.bloom == b.bloom;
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
        if (toolkit.hasDrawnNormals && !std::exchange(hasNormals, true)) AskForNormalsPipelines(pipelines);
        if (!isNew) return;
        AskForShadowPipelines(pipelines);
        AskForSurfacePipelines(pipelines, targets);
        SceneView::AskForPipelines(pipelines, targets);
        PostProcess::AskForPipelines(pipelines, settings);
    });
}

} // namespace xg::render
