#include "frame/temporal.h"

#include <shaders.generated.h>

namespace xg::render {
namespace {

constexpr gpu::TargetLayout kTemporalTargets{{gpu::Format::Rgba16F, gpu::Format::Rg16F}};

struct TemporalUniforms {
    Mat4 toEarlierClip;
    Vec2 sceneSize, pictureSize, jitter;
    float frames = 0, exposure = 1;
};

gpu::PipelineId TemporalPipeline(Pipelines& pipelines) {
    return pipelines.Get("temporal", shaders::FullscreenVert(), shaders::TemporalFrag(), {.targets = kTemporalTargets});
}

} // namespace

TemporalFrame::TemporalFrame(FrameGraphRef frameGraph, uint64_t owner, uint32_t pictureWidth, uint32_t pictureHeight)
    : graph(frameGraph), width(pictureWidth), height(pictureHeight),
      colors(graph.History({"temporal picture", kTemporalTargets.colors[0], width, height}, owner)),
      speeds(graph.History({"temporal speeds", kTemporalTargets.colors[1], width, height}, owner)) {}

Picture TemporalFrame::Resolve(Toolkit& toolkit, const CameraHistory& camera, const Inputs& inputs) const {
    const TemporalUniforms uniforms{.toEarlierClip = camera.ToEarlierClip(),
                                    .sceneSize = {float(inputs.scene.width), float(inputs.scene.height)},
                                    .pictureSize = {float(width), float(height)},
                                    .jitter = inputs.jitter,
                                    .frames = float(camera.Frames()),
                                    .exposure = inputs.exposure > 0 ? Clamp(inputs.exposure, 1e-4f, 1e4f) : 1};
    const GraphTexture reads[] = {inputs.scene.texture, inputs.depth, inputs.motion, colors.previous, speeds.previous};
    const auto draw = [=, &toolkit](const PassContext& pass) {
        constexpr uint32_t kHistorySlot = 3;
        pass.device.BindPipeline(TemporalPipeline(toolkit.pipelines));
        pass.device.SetUniforms(0, uniforms);
        for (uint32_t slot = 0; slot < std::size(reads); ++slot)
            pass.BindTexture(slot, reads[slot], slot == kHistorySlot ? toolkit.clampSampler : toolkit.texelSampler);
        pass.device.Draw({3});
    };
    graph.AddPass({.name = "temporal",
                   .reads = reads,
                   .colors = {{colors.current, gpu::Load::Discard}, {speeds.current, gpu::Load::Discard}}},
                  draw);
    return {colors.current, width, height};
}

void TemporalFrame::AskForPipelines(Pipelines& pipelines) { TemporalPipeline(pipelines); }

} // namespace xg::render
