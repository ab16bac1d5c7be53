#include "frame/post_process.h"

#include <shaders.generated.h>

#include <cmath>

namespace xg::render {
namespace {

Destination Replace(const Picture& picture) { return {{picture.texture, gpu::Load::Discard}}; }

bool IsNeeded(const Grading& grading) { return grading.uniforms.isGraded > 0 || grading.uniforms.dithers > 0; }

/// The share of the way that is gone in this time.
float ShareAfter(float secondsPassed, float seconds) {
    return seconds > 0 ? 1 - std::exp(-secondsPassed / seconds) : 1;
}

gpu::PipelineId FilterPipeline(Pipelines& pipelines, Bytes shader, const gpu::TargetLayout& targets, gpu::Blend blend) {
    return pipelines.Get("filter", shaders::FullscreenVert(), shader, {.targets = targets, .blend = blend});
}

} // namespace

Picture PostProcess::Create(StringView name, gpu::Format format, uint32_t width, uint32_t height) const {
    return {graph.Create({name, format, width, height}), width, height};
}

void PostProcess::Filter(StringView name, Bytes shader, const Picture& source, GraphTexture second,
                         FilterUniforms uniforms, const Destination& to, const Grading& grading) const {
    uniforms.texel = Vec2{1, 1} / Vec2{float(source.width), float(source.height)};
    const auto draw = [=, &kit = toolkit, first = source.texture](const PassContext& pass) {
        const gpu::DeviceRef device = pass.device;
        if (to.viewport.width > 0) {
            device.SetViewport(to.viewport);
            device.SetScissor(to.viewport);
        }
        device.BindPipeline(FilterPipeline(kit.pipelines, shader, pass.targets, to.blend));
        device.SetUniforms(0, uniforms);
        pass.BindTexture(0, first, kit.clampSampler);
        pass.BindTexture(1, second != GraphTexture() ? second : first, kit.clampSampler);
        if (IsNeeded(grading)) {
            device.SetUniforms(1, grading.uniforms);
            device.BindTexture(2, grading.table != gpu::TextureId() ? grading.table : kit.white.Get(),
                               kit.texelSampler);
        }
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

GraphTexture PostProcess::BlurIntoMips(const Picture& source) const {
    const uint32_t mips = Min(gpu::FullMipCount(source.width, source.height), 9U);
    const GraphTexture blurred = graph.Create({.name = "backdrop",
                                               .format = gpu::Format::Rgba16F,
                                               .width = source.width,
                                               .height = source.height,
                                               .mips = mips});
    Picture larger = source;
    for (uint32_t mip = 0; mip < mips; ++mip) {
        const Picture level{graph.Mip(blurred, mip), gpu::MipSize(source.width, mip), gpu::MipSize(source.height, mip)};
        Filter("backdrop", mip == 0 ? shaders::CompositeFrag() : shaders::BlurDownFrag(), larger, {}, {},
               Replace(level));
        larger = level;
    }
    return blurred;
}

Picture PostProcess::Expose(const Picture& scene, const AutoExposure& eye, const CameraHistory& camera,
                            uint64_t owner) const {
    constexpr uint32_t kMeterSide = 16;
    const auto logOf = [](float value) { return std::log2(value > 1e-4f ? Min(value, 1e4f) : 1e-4f); };
    const float least = logOf(eye.minExposure), most = Max(logOf(eye.maxExposure), least);
    const Picture meter = Create("meter", gpu::Format::Rgba16F, kMeterSide, kMeterSide);
    Filter("exposure", shaders::MeterFrag(), scene, {}, {.values = {logOf(eye.middleGrey), least, most, 0}},
           Replace(meter));

    const GraphHistory exposure = graph.History({"exposure", gpu::Format::Rgba16F}, owner);
    const bool follows = exposure.isValid && camera.Frames() > 0;
    const Vec4 adaptation{least, most, follows ? ShareAfter(camera.SecondsPassed(), eye.secondsToDark) : 1,
                          follows ? ShareAfter(camera.SecondsPassed(), eye.secondsToLight) : 1};
    Filter("exposure", shaders::AdaptFrag(), meter, exposure.previous, {.values = adaptation},
           Replace({exposure.current}));

    const Picture exposed = Create("exposed", gpu::Format::Rgba16F, scene.width, scene.height);
    Filter("exposure", shaders::ExposeFrag(), scene, exposure.current, {}, Replace(exposed));
    return exposed;
}

void PostProcess::Finish(const Picture& scene, const Camera& camera, const RenderSettings& settings, Grading grading,
                         const Destination& to) const {
    const FilterUniforms uniforms{.exposure = camera.exposure,
                                  .bloom = settings.bloom ? camera.bloom : 0,
                                  .mode = static_cast<int32_t>(camera.toneMapping)};
    const GraphTexture bloom = uniforms.bloom > 0 ? Bloom(scene, camera.exposure) : GraphTexture();
    grading.uniforms.dithers = settings.dithering && camera.toneMapping != ToneMapping::None ? 1 : 0;
    const Bytes toneMap = IsNeeded(grading) ? shaders::ToneMapGradedFrag() : shaders::ToneMapFrag();
    if (settings.antiAliasing != AntiAliasing::Fxaa)
        return Filter("tone map", toneMap, scene, bloom, uniforms, to, grading);
    const Picture mapped = Create("tone mapped", gpu::Format::Rgba8Srgb, scene.width, scene.height);
    Filter("tone map", toneMap, scene, bloom, uniforms, Replace(mapped), grading);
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
        FilterPipeline(pipelines, shaders::ToneMapGradedFrag(), kScreenTargets, blend);
        FilterPipeline(pipelines, shaders::CompositeFrag(), kScreenTargets, blend);
    }
    FilterPipeline(pipelines, shaders::ToneMapFrag(), kScreenTargets, kReplace);
    gpu::TargetLayout scene = SceneTargets(settings);
    scene.depth = gpu::Format::None;
    FilterPipeline(pipelines, shaders::CompositeFrag(), scene, kBlend);
    for (const Bytes& shader : {shaders::CompositeFrag(), shaders::BlurDownFrag(), shaders::MeterFrag(),
                                shaders::AdaptFrag(), shaders::ExposeFrag()})
        FilterPipeline(pipelines, shader, kLightTargets, kReplace);
    if (!settings.bloom) return;
    FilterPipeline(pipelines, shaders::BloomDownFrag(), {{gpu::Format::Rgba16F}}, kReplace);
    FilterPipeline(pipelines, shaders::BloomUpFrag(), {{gpu::Format::Rgba16F}}, kBlend);
}

} // namespace xg::render
