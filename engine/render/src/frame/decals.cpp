#include "frame/decals.h"

#include "frame/mesh_drawing.h"

#include <shaders.generated.h>

#include <algorithm>
#include <tuple>

namespace xg::render {
namespace {

constexpr Box kDecalBox{{-0.5f, -0.5f, -0.5f}, {0.5f, 0.5f, 0.5f}};

gpu::PipelineId DecalPipeline(Pipelines& pipelines, const gpu::TargetLayout& targets) {
    const PipelineState state{
        .targets = targets, .topology = gpu::Topology::TriangleStrip, .blend = gpu::Blend::Premultiplied};
    return pipelines.Get("decals", shaders::DecalVert(), shaders::DecalFrag(), state);
}

/// Around what is in front of the camera, in clip space: left, bottom, right and top.
Vec4 BoundsOnPicture(const Mat4& boxToClip) {
    constexpr float kNearest = 1e-5f;
    Vec4 corners[8];
    for (int index = 0; index < 8; ++index)
        corners[index] =
            boxToClip * Vec4{index & 1 ? 0.5f : -0.5f, index & 2 ? 0.5f : -0.5f, index & 4 ? 0.5f : -0.5f, 1};
    Vec2 low{1, 1}, high{-1, -1};
    const auto include = [&](float x, float y, float w) {
        const Vec2 point{Clamp(x / w, -1.0f, 1.0f), Clamp(y / w, -1.0f, 1.0f)};
        low = {Min(low.x, point.x), Min(low.y, point.y)};
        high = {Max(high.x, point.x), Max(high.y, point.y)};
    };
    for (int index = 0; index < 8; ++index) {
        const Vec4 corner = corners[index];
        if (!(corner.w > kNearest)) continue;
        include(corner.x, corner.y, corner.w);
        for (const int axis : {1, 2, 4}) {
            const Vec4 other = corners[index ^ axis];
            if (other.w > kNearest) continue;
            const Vec4 crossing = Lerp(corner, other, (corner.w - kNearest) / (corner.w - other.w));
            include(crossing.x, crossing.y, kNearest);
        }
    }
    return {low.x, low.y, high.x, high.y};
}

} // namespace

void GatherDecals(const ecs::Entities& entities, PoseTracker& tracker, DeviceAssets& assets,
                  std::vector<PlacedDecal>& decals) {
    decals.clear();
    entities.ForEach([&](Entity entity, const Decal& decal, const WorldTransform& transform) {
        const Mat4 box = tracker.Follow(entity, transform) * Mat4::Compose({}, {}, decal.size);
        const float volume = Abs(Dot(Cross(box.Axis(0), box.Axis(1)), box.Axis(2)));
        if (!(volume > 1e-20f && volume < 1e20f && decal.tint.a > 0 && IsFinite(box.Position()))) return;
        const DeviceMaterial& material =
            *assets.Get<DeviceMaterial>(decal.material ? decal.material : "builtin:default");
        const gpu::TextureId picture = decal.texture ? assets.Picture(decal.texture) : gpu::TextureId();
        // A placeholder would flash as a square.
        const bool isLoading = decal.material && material.state == ResourceState::Loading;
        if (isLoading || (decal.texture && picture == gpu::TextureId())) return;
        decals.push_back({box, decal.tint, decal.maxAngle, decal.order, entity.index, &material, picture});
    });
    std::sort(decals.begin(), decals.end(), [](const PlacedDecal& a, const PlacedDecal& b) {
        return std::tie(a.order, a.entityIndex) < std::tie(b.order, b.entityIndex);
    });
}

bool ViewDecals::AddPass(Toolkit& toolkit, Span<const PlacedDecal> all, const LayerFrame& frame,
                         Span<const GraphTexture> reads) {
    seen.clear();
    runs.clear();
    if (all.empty()) return false;
    const Frustum frustum = Frustum::FromMatrix(frame.view->viewProjection);
    for (const PlacedDecal& decal : all) {
        if (!Overlaps(frustum, TransformBox(decal.box, kDecalBox))) continue;
        const Vec4 bounds = BoundsOnPicture(frame.view->viewProjection * decal.box);
        if (bounds.x >= bounds.z || bounds.y >= bounds.w) continue;
        if (runs.empty() || runs.back().material != decal.material || runs.back().picture != decal.picture)
            runs.push_back({decal.material, decal.picture, static_cast<uint32_t>(seen.size()), 0});
        ++runs.back().count;
        const float steepest = Cos(Clamp(decal.maxAngle, 0.02f, kPi));
        seen.push_back({Affine::From(Inverse(decal.box)), Extend(Normalize(decal.box.Axis(0))),
                        Extend(Normalize(decal.box.Axis(2)), steepest), decal.tint, bounds});
    }
    if (seen.empty()) return false;

    const GraphTexture depth = frame.graph.FindTexture("depth");
    const gpu::BufferRange data = frame.device.Transient(AsBytes(seen));
    const auto draw = [this, &toolkit, lighting = frame.lighting, depth, data](const PassContext& pass) {
        constexpr uint32_t kDecalStorage = 6;
        const gpu::DeviceRef device = pass.device;
        const gpu::SamplerId sampler =
            device.GetSampler({.wrapU = gpu::Wrap::Clamp, .wrapV = gpu::Wrap::Clamp, .anisotropy = 4});
        device.BindPipeline(DecalPipeline(toolkit.pipelines, pass.targets));
        lighting->Bind(pass);
        device.BindStorage(kDecalStorage, data);
        pass.BindTexture(kSceneTexture, depth, toolkit.texelSampler);
        for (const Run& run : runs) {
            BindMaterial(device, *run.material);
            device.BindTexture(kFirstExtraTexture, run.picture != gpu::TextureId() ? run.picture : toolkit.white.Get(),
                               sampler);
            device.Draw({.count = 4, .instances = run.count, .firstInstance = run.first});
        }
    };
    frame.graph.AddPass({.name = "decals",
                         .reads = {frame.graph.Group(reads), depth},
                         .colors = {{frame.color}},
                         .depth = {frame.depth}},
                        draw);
    return true;
}

void ViewDecals::AskForPipelines(Pipelines& pipelines, const gpu::TargetLayout& targets) {
    DecalPipeline(pipelines, targets);
}

} // namespace xg::render
