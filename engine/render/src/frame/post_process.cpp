#include "frame/post_process.h"

#include <shaders.generated.h>

namespace xg::render {
namespace {

Destination Replace(const Picture& picture) { return {{picture.texture, gpu::Load::Discard}}; }

gpu::PipelineId FilterPipeline(Pipelines& pipelines, Bytes shader, const gpu::TargetLayout& targets, gpu::Blend blend) {
    return pipelines.Get("filter", shaders::FullscreenVert(), shader, {.targets = targets, .blend = blend});
}

} // namespace

Picture PostProcess::Create(StringView name, gpu::Format format, uint32_t width, uint32_t height) const {
    return {graph.Create({name, format, width, height}), width, height};
}

void PostProcess::Filter(StringView name, Bytes shader, const Picture& source, GraphTexture second,
                         FilterUniforms uniforms, const Destination& to) const {
    uniforms.texel = Vec2{1, 1} / Vec2{float(source.width), float(source.height)};
    const auto draw = [=, &kit = toolkit, first = source.texture](const PassContext& pass) {
        const gpu::DeviceRef device = pass.device;
        if (to.viewport.width > 0) {
            device.SetViewport(to.viewport);
            device.SetScissor(to.viewport);
        }
        device.BindPipeline(FilterPipeline(kit.pipelines, shader, pass.targets, to.blend));
        device.SetUniforms(0, uniforms);
        device.BindTexture(0, pass.Texture(first), kit.clampSampler);
        device.BindTexture(1, pass.Texture(second != GraphTexture() ? second : first), kit.clampSampler);
        device.Draw({3});
    };
    graph.AddPass({.name = name, .reads = {source.texture, second}, .colors = {to.color}}, draw);
}

/// Halves the picture again and again, then blends each level into the one above.
GraphTexture PostProcess::Bloom(const Picture& scene, float exposure) const {
    constexpr uint32_t kMaxLevels = 6, kSmallest = 12;
    constexpr float kSpread = 0.65f;
    Picture levels[kMaxLevels + 1] = {scene};
    uint32_t count = 0;
    do {
        const Picture& larger = levels[count++];
        levels[count] = Create("bloom", gpu::Format::Rgba16F, (larger.width + 1) / 2, (larger.height + 1) / 2);
        Filter("bloom down", shaders::BloomDownFrag(), larger, {}, {.exposure = exposure, .mode = count == 1},
               Replace(levels[count]));
    } while (count < kMaxLevels && levels[count].height / 2 >= kSmallest);
    for (; count > 1; --count)
        Filter("bloom up", shaders::BloomUpFrag(), levels[count], {}, {.opacity = kSpread},
               {.color = {levels[count - 1].texture}, .blend = gpu::Blend::Premultiplied});
    return levels[1].texture;
}

void PostProcess::Finish(const Picture& scene, const Camera& camera, const RenderSettings& settings,
                         const Destination& to) const {
    const FilterUniforms uniforms{.exposure = camera.exposure,
                                  .bloom = settings.bloom ? camera.bloom : 0,
                                  .mode = static_cast<int32_t>(camera.toneMapping)};
    const GraphTexture bloom = uniforms.bloom > 0 ? Bloom(scene, camera.exposure) : GraphTexture();
    if (settings.antiAliasing != AntiAliasing::Fxaa)
        return Filter("tone map", shaders::ToneMapFrag(), scene, bloom, uniforms, to);
    const Picture mapped = Create("tone mapped", gpu::Format::Rgba8Srgb, scene.width, scene.height);
    Filter("tone map", shaders::ToneMapFrag(), scene, bloom, uniforms, Replace(mapped));
    Filter("anti-alias", shaders::FxaaFrag(), mapped, {}, {}, to);
}

void PostProcess::Composite(StringView name, GraphTexture source, float opacity, const Destination& to) const {
    Filter(name, shaders::CompositeFrag(), {source, 1, 1}, {}, {.opacity = opacity}, to);
}

GraphTexture PostProcess::Resolve(const Picture& source, gpu::Format format) const {
    const Picture resolved = Create("resolved", format, source.width, source.height);
    graph.AddPass({.name = "resolve", .colors = {{.texture = source.texture, .resolve = resolved.texture}}});
    return resolved.texture;
}

void PostProcess::AskForPipelines(Pipelines& pipelines, const RenderSettings& settings) {
    constexpr gpu::Blend kReplace = gpu::Blend::Opaque, kBlend = gpu::Blend::Premultiplied;
    const bool hasFxaa = settings.antiAliasing == AntiAliasing::Fxaa;
    for (const gpu::Blend blend : {kReplace, kBlend}) {
        FilterPipeline(pipelines, hasFxaa ? shaders::FxaaFrag() : shaders::ToneMapFrag(), kScreenTargets, blend);
        FilterPipeline(pipelines, shaders::CompositeFrag(), kScreenTargets, blend);
    }
    FilterPipeline(pipelines, shaders::ToneMapFrag(), kScreenTargets, kReplace);
    gpu::TargetLayout scene = SceneTargets(settings);
    scene.depth = gpu::Format::None;
    FilterPipeline(pipelines, shaders::CompositeFrag(), scene, kBlend);
    if (!settings.bloom) return;
    FilterPipeline(pipelines, shaders::BloomDownFrag(), {{gpu::Format::Rgba16F}}, kReplace);
    FilterPipeline(pipelines, shaders::BloomUpFrag(), {{gpu::Format::Rgba16F}}, kBlend);
}

} // namespace xg::render
