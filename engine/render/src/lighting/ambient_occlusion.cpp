#include "lighting/ambient_occlusion.h"

#include "resources/shader_data.h"

#include <shaders.generated.h>

namespace xg::render {
namespace {

constexpr gpu::Format kOcclusionFormat = gpu::Format::Rg16F;

struct OcclusionUniforms {
    Vec4 right, up, forward;
    Vec2 half, size;
    float zNear = 0, zFar = 0, radius = 0, strength = 0;
};

gpu::PipelineId OcclusionPipeline(Pipelines& pipelines, Bytes shader) {
    return pipelines.Get("ambient occlusion", shaders::FullscreenVert(), shader, {.targets = {{kOcclusionFormat}}});
}

} // namespace

GraphTexture AddAmbientOcclusion(Toolkit& toolkit, FrameGraphRef graph, const AmbientOcclusion& settings,
                                 const Lens& lens, uint32_t width, uint32_t height, LightingUniforms& lighting) {
    const OcclusionUniforms uniforms{.right = Extend(lens.right),
                                     .up = Extend(lens.up),
                                     .forward = Extend(lens.forward, lens.orthographic ? 1.0f : 0.0f),
                                     .half = lens.half,
                                     .size = {float(width), float(height)},
                                     .zNear = lens.zNear,
                                     .zFar = lens.zFar,
                                     .radius = Clamp(settings.radius, 0.01f, 100.0f),
                                     .strength = Min(settings.strength, 4.0f)};
    const uint32_t halfWidth = (width + 1) / 2, halfHeight = (height + 1) / 2;
    lighting.occlusionSize = {float(halfWidth), float(halfHeight)};
    lighting.pixelAtOneMetre = 2 * lens.half.y / float(height);
    const auto add = [&](StringView name, Bytes shader, GraphTexture first, GraphTexture second) {
        const GraphTexture target = graph.Create({name, kOcclusionFormat, halfWidth, halfHeight});
        graph.AddPass({.name = name, .reads = {first, second}, .colors = {{target, gpu::Load::Discard}}},
                      [=, &toolkit](const PassContext& pass) {
                          constexpr gpu::Filter kNearest = gpu::Filter::Nearest;
                          const gpu::SamplerId sampler = pass.device.GetSampler({kNearest, kNearest, kNearest});
                          pass.device.BindPipeline(OcclusionPipeline(toolkit.pipelines, shader));
                          pass.device.SetUniforms(0, uniforms);
                          pass.BindTexture(0, first, sampler);
                          pass.BindTexture(1, second, sampler);
                          pass.device.Draw({3});
                      });
        return target;
    };
    const GraphTexture normals = graph.FindTexture("normals");
    const GraphTexture rough = add("ambient occlusion", shaders::OcclusionFrag(), graph.FindTexture("depth"), normals);
    return add("smooth occlusion", shaders::OcclusionBlurFrag(), rough, normals);
}

void AskForAmbientOcclusionPipelines(Pipelines& pipelines) {
    OcclusionPipeline(pipelines, shaders::OcclusionFrag());
    OcclusionPipeline(pipelines, shaders::OcclusionBlurFrag());
}

} // namespace xg::render
