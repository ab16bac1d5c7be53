#include "painter.h"

#include <sprite_shaders.generated.h>
#include <xg/base/log.h>

#include <algorithm>

namespace xg::sprites {
namespace {

constexpr uint32_t kCrispFlag = 1, kLitFlag = 2, kAdditiveFlag = 4, kLinearPictureFlag = 8, kLinearTargetFlag = 16;
constexpr gpu::TargetLayout kFlatTargets{{gpu::Format::Rgba8}}, kLightTargets{{gpu::Format::Rgba16F}};

/// From the axes of a plane, as pixels to the right and up, and the pixel that its origin is at.
Mat4 PixelsToClip(Vec2 xAxis, Vec2 yAxis, Vec2 origin, Vec2 size) {
    const Vec2 scale = Vec2{2, 2} / size, x = xAxis * scale, y = yAxis * scale, at = origin * scale;
    return {{{x.x, x.y, 0, 0}, {y.x, y.y, 0, 0}, {}, {at.x - 1, at.y - 1, 0.5f, 1}}};
}

Vec2 MiddleFromBottom(const Framing& framing) { return {framing.middle.x, framing.Size().y - framing.middle.y}; }

/// Chooses an origin of the brush's quads near the view's middle, and gives the matrix for what is measured from there.
Mat4 PlaceBrush(const Brush& brush, const Framing& framing, Vec2& origin) {
    const Vec2 away = framing.center - brush.position, x = brush.xAxis, y = brush.yAxis;
    const float area = x.x * y.y - x.y * y.x;
    origin = {Floor((away.x * y.y - away.y * y.x) / area), Floor((x.x * away.y - x.y * away.x) / area)};
    if (!IsFinite(origin.x + origin.y)) origin = {};
    const auto fromCenter = [&](float Vec2::* axis) {
        const double start = double{brush.position.*axis} - framing.center.*axis;
        return float(start + double{x.*axis} * origin.x + double{y.*axis} * origin.y);
    };
    Vec2 pixel = framing.ToPixels({fromCenter(&Vec2::x), fromCenter(&Vec2::y)}) + MiddleFromBottom(framing);
    if (brush.isCrisp) {
        // Keeps the edges of texels off the centres of pixels, where rounding would make some texels wider than others.
        constexpr float kSteps = 32;
        pixel = {(Floor(pixel.x * kSteps + 0.25f) + 0.5f) / kSteps, (Floor(pixel.y * kSteps + 0.25f) + 0.5f) / kSteps};
    }
    return PixelsToClip(framing.ToPixels(x), framing.ToPixels(y), pixel, framing.Size());
}

gpu::SamplerId ClampingSampler(gpu::DeviceRef device, gpu::Filter filter) {
    return device.GetSampler({filter, filter, filter, gpu::Wrap::Clamp, gpu::Wrap::Clamp});
}

} // namespace

void Painter::BeginFrame(gpu::DeviceRef current, RendererId renderer) {
    device = current;
    white = RendererRef(renderer).DeviceTexture({});
    calls.clear();
}

void Painter::Release() {
    if (!device) return;
    for (const QuadPipeline& pipeline : quadPipelines) device.Destroy(pipeline.id);
    quadPipelines.clear();
    for (gpu::PipelineId* pipeline : {&lightPipeline, &opaquePipeline, &blendingPipeline})
        device.Destroy(std::exchange(*pipeline, {}));
}

Result<gpu::PipelineId> Painter::PipelineFor(const Surface* surface, const gpu::TargetLayout& targets) {
    const AssetId shader = surface ? surface->shader : AssetId();
    const uint32_t version = surface ? surface->shaderVersion : 0;
    auto found = std::ranges::find_if(
        quadPipelines, [&](const QuadPipeline& known) { return known.shader == shader && known.targets == targets; });
    if (found == quadPipelines.end() || found->version != version) {
        const Result<gpu::PipelineId> made = device.CreatePipeline(
            {.vertexShader = shaders::SpriteVert(),
             .fragmentShader = shader != AssetId() ? surface->shaderCode : shaders::SpriteFrag(),
             .targets = targets,
             .topology = gpu::Topology::TriangleStrip,
             .blend = gpu::Blend::Premultiplied,
             .depthTest = targets.depth != gpu::Format::None ? gpu::Compare::GreaterEqual : gpu::Compare::Always,
             .name = "sprites"});
        if (shader == AssetId() || device.IsLost()) XG_TRY(made);
        if (!made)
            LogError("{} cannot draw a sprite, so the engine's shader does: {}", xg_asset_id_name(shader),
                     made.Message());
        if (found == quadPipelines.end()) found = quadPipelines.insert(found, {shader, version, targets});
        device.Destroy(std::exchange(found->id, made ? *made : gpu::PipelineId()));
        found->version = version;
    }
    if (found->id == gpu::PipelineId()) return PipelineFor(nullptr, targets);
    return found->id;
}

Result<> Painter::AddCalls(const Stage& stage, const Framing* framing, bool hasLight,
                           const gpu::TargetLayout& targets) {
    const DrawList& list = stage.list;
    // Slots that the shader will not read still need something.
    const gpu::BufferRange order = list.order.empty() ? list.quads : device.Transient(AsBytes(list.order));
    const gpu::BufferRange depths = list.depths.empty() ? list.quads : device.Transient(AsBytes(list.depths));
    for (const Run& run : list.runs) {
        const Brush& brush = list.brushes[run.brush];
        const Surface* surface = brush.surface;
        const bool isKept = brush.kept != gpu::BufferId();
        XG_TRY_ASSIGN(const gpu::PipelineId pipeline, PipelineFor(surface, targets));
        Call& call = calls.emplace_back();
        call = {pipeline,
                brush.picture.texture,
                surface ? surface->baseColorMap : white,
                isKept ? gpu::BufferRange{brush.kept} : list.quads,
                order,
                depths,
                run.first,
                run.count};

        const auto [x, y, width, height] = brush.picture.place;
        const Color base = surface ? surface->material.baseColor : Color();
        const Vec2 xAxis = brush.xAxis, yAxis = brush.yAxis;
        call.placement = {
            .axes = {xAxis.x, xAxis.y, yAxis.x, yAxis.y},
            .tint = {brush.tint.r * base.r, brush.tint.g * base.g, brush.tint.b * base.b, brush.tint.a * base.a},
            .picture = {x, y, width, height},
            .position = brush.position,
            .lastMip = int32_t(brush.picture.lastMip),
            .hasOrder = !isKept && !list.order.empty(),
            .hasDepths = !isKept && !list.depths.empty()};
        if (framing) {
            call.placement.toClip = PlaceBrush(brush, *framing, call.placement.origin);
            call.look.lightScale = Vec2{1, 1} / framing->Size();
        } else {
            const Vec4 origin{brush.position.x, brush.position.y, brush.z, 1};
            const Mat4 plane{{{xAxis.x, xAxis.y, 0, 0}, {yAxis.x, yAxis.y, 0, 0}, {0, 0, 1, 0}, origin}};
            call.placement.toClip = stage.camera3D->viewProjection * plane;
        }

        if (surface) std::ranges::copy(surface->material.parameters, call.look.parameters);
        const bool isLit = hasLight && brush.isLit && !(surface && surface->material.unlit);
        call.look.seconds = stage.frame.seconds;
        call.look.flags = (brush.isCrisp ? kCrispFlag : 0) | (isLit ? kLitFlag : 0) |
                          (brush.isAdditive ? kAdditiveFlag : 0) | (brush.picture.isTarget ? kLinearPictureFlag : 0) |
                          (framing ? 0 : kLinearTargetFlag);
    }
    return {};
}

void Painter::Draw(const PassContext& pass, size_t first, size_t last, gpu::TextureId light) const {
    const gpu::SamplerId nearest = ClampingSampler(device, gpu::Filter::Nearest), repeating = device.GetSampler();
    pass.device.BindTexture(1, light, ClampingSampler(device, gpu::Filter::Linear));
    for (const Call& call : Span<const Call>(calls).Slice(first, last - first)) {
        pass.device.BindPipeline(call.pipeline);
        pass.device.SetUniforms(0, call.placement);
        pass.device.SetUniforms(1, call.look);
        pass.device.BindTexture(0, call.picture, nearest);
        pass.device.BindTexture(2, call.baseColorMap, repeating);
        pass.device.BindStorage(0, call.quads);
        pass.device.BindStorage(1, call.order);
        pass.device.BindStorage(2, call.depths);
        pass.device.Draw({.count = 4, .instances = call.count, .firstInstance = call.first});
    }
}

Result<GraphTexture> Painter::AddLightPass(FrameGraphRef graph, const Lighting& lighting, const Framing& framing) {
    if (lightPipeline == gpu::PipelineId()) {
        constexpr gpu::VertexBufferLayout kBuffers[] = {{sizeof(LightInstance), true}};
        constexpr gpu::VertexAttribute kAttributes[] = {
            {0, gpu::VertexFormat::Float4, offsetof(LightInstance, position)},
            {1, gpu::VertexFormat::Float4, offsetof(LightInstance, color)},
            {2, gpu::VertexFormat::Float4, offsetof(LightInstance, direction)}};
        XG_TRY_ASSIGN(lightPipeline, device.CreatePipeline({.vertexShader = shaders::Light2dVert(),
                                                            .fragmentShader = shaders::Light2dFrag(),
                                                            .vertexBuffers = kBuffers,
                                                            .attributes = kAttributes,
                                                            .targets = kLightTargets,
                                                            .topology = gpu::Topology::TriangleStrip,
                                                            .blend = gpu::Blend::Additive,
                                                            .name = "2d lights"}));
    }
    // Light changes slowly, so half the resolution is enough.
    const GraphTexture light = graph.Create(
        {"2d light", kLightTargets.colors[0], (framing.area.width + 1) / 2, (framing.area.height + 1) / 2});
    const Mat4 toClip =
        PixelsToClip(framing.ToPixels({1, 0}), framing.ToPixels({0, 1}), MiddleFromBottom(framing), framing.Size());
    const auto draw = [toClip, pipeline = lightPipeline, count = static_cast<uint32_t>(lighting.lights.size()),
                       lights = device.Transient(AsBytes(lighting.lights)),
                       reaches = device.Transient(AsBytes(lighting.reaches))](const PassContext& pass) {
        if (count == 0) return;
        pass.device.BindPipeline(pipeline);
        pass.device.SetUniforms(0, toClip);
        pass.device.BindStorage(0, reaches);
        pass.device.BindVertices(0, lights);
        pass.device.Draw({.count = 4, .instances = count});
    };
    graph.AddPass({.name = "2d lights", .colors = {{light, gpu::Load::Clear, lighting.ambient}}}, draw);
    return light;
}

Result<> Painter::AddScreenPass(const LayerFrame& frame, GraphTexture picture, gpu::Rect area, bool isOpaque) {
    gpu::PipelineId& made = isOpaque ? opaquePipeline : blendingPipeline;
    if (made == gpu::PipelineId()) {
        XG_TRY_ASSIGN(made, device.CreatePipeline({.vertexShader = shaders::SpriteScreenVert(),
                                                   .fragmentShader = shaders::SpriteScreenFrag(),
                                                   .targets = frame.targets,
                                                   .blend = isOpaque ? gpu::Blend::Opaque : gpu::Blend::Premultiplied,
                                                   .name = "2d camera"}));
    }
    const auto draw = [picture, area, pipeline = made](const PassContext& pass) {
        pass.device.SetViewport(area);
        pass.device.SetScissor(area);
        pass.device.BindPipeline(pipeline);
        pass.device.BindTexture(0, pass.Texture(picture), ClampingSampler(pass.device, gpu::Filter::Nearest));
        pass.device.Draw({3});
    };
    frame.graph.AddPass({.name = "2d camera", .reads = {picture}, .colors = {{frame.color}}}, draw);
    return {};
}

Result<> Painter::PaintFlat(const LayerFrame& frame, const Stage& stage, const Lighting& lighting,
                            const Framing& framing, Color background) {
    GraphTexture light{};
    if (lighting.IsNeeded()) {
        XG_TRY_ASSIGN(light, AddLightPass(frame.graph, lighting, framing));
    }
    const size_t first = calls.size();
    XG_TRY(AddCalls(stage, &framing, lighting.IsNeeded(), kFlatTargets));
    reads.assign(stage.art.Targets().begin(), stage.art.Targets().end());
    reads.push_back(light);

    const float alpha = Clamp(background.a, 0.0f, 1.0f);
    const auto encode = [alpha](float linear) { return LinearToSrgb(Clamp(linear, 0.0f, 1.0f)) * alpha; };
    const Color clear{encode(background.r), encode(background.g), encode(background.b), alpha};
    const GraphTexture picture =
        frame.graph.Create({"2d world", kFlatTargets.colors[0], framing.area.width, framing.area.height});
    frame.graph.AddPass({.name = "sprites", .reads = reads, .colors = {{picture, gpu::Load::Clear, clear}}},
                        [this, first, last = calls.size(), light](const PassContext& pass) {
                            Draw(pass, first, last, light != GraphTexture() ? pass.Texture(light) : white);
                        });
    return AddScreenPass(frame, picture, framing.area, alpha >= 1);
}

Result<> Painter::PaintDeep(const LayerFrame& frame, const Stage& stage) {
    if (stage.list.runs.empty()) return {};
    const size_t first = calls.size();
    XG_TRY(AddCalls(stage, nullptr, false, frame.targets));
    frame.graph.AddPass(
        {.name = "sprites", .reads = stage.art.Targets(), .colors = {{frame.color}}, .depth = {frame.depth}},
        [this, first, last = calls.size()](const PassContext& pass) { Draw(pass, first, last, white); });
    return {};
}

} // namespace xg::sprites
