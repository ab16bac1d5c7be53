// Turns draw lists and lights into passes.
#pragma once

#include "../framing.h"
#include "lights.h"

namespace xg::sprites {

class Painter {
public:
    void BeginFrame(gpu::DeviceRef current, RendererId renderer);
    void Release();

    /// Draws the stage's list into a picture of the camera's own, and that onto the screen.
    Result<> PaintFlat(const LayerFrame& frame, const Stage& stage, const Lighting& lighting, const Framing& framing,
                       Color background);
    /// Draws it into a 3D camera's scene.
    Result<> PaintDeep(const LayerFrame& frame, const Stage& stage);

private:
    /// As sprite.vert reads them.
    struct PlacementUniforms {
        Mat4 toClip;
        Vec4 axes;
        Color tint;
        int32_t picture[4] = {};
        Vec2 origin, position;
        int32_t lastMip = 0, hasOrder = 0, hasDepths = 0, padding = 0;
    };
    /// As sprite.glsl reads them.
    struct LookUniforms {
        Vec4 parameters[kMaterialParameterCount];
        Vec2 lightScale;
        float seconds = 0;
        uint32_t flags = 0;
    };
    struct Call {
        gpu::PipelineId pipeline{};
        gpu::TextureId picture{}, baseColorMap{};
        gpu::BufferRange quads, order, depths;
        uint32_t first = 0, count = 0;
        PlacementUniforms placement;
        LookUniforms look;
    };
    struct QuadPipeline {
        AssetId shader{};
        uint32_t version = 0;
        gpu::TargetLayout targets;
        gpu::PipelineId id{};
    };

    Result<gpu::PipelineId> PipelineFor(const Surface* surface, const gpu::TargetLayout& targets);
    /// Appends a call for each run. The framing is null for a 3D camera.
    Result<> AddCalls(const Stage& stage, const Framing* framing, bool hasLight, const gpu::TargetLayout& targets);
    void Draw(const PassContext& pass, size_t first, size_t last, gpu::TextureId light) const;
    Result<GraphTexture> AddLightPass(FrameGraphRef graph, const Lighting& lighting, const Framing& framing);
    Result<> AddScreenPass(const LayerFrame& frame, GraphTexture picture, gpu::Rect area, bool isOpaque);

    gpu::DeviceRef device;
    gpu::TextureId white{};
    std::vector<Call> calls; ///< of all this frame's cameras
    std::vector<GraphTexture> reads;
    std::vector<QuadPipeline> quadPipelines;
    gpu::PipelineId lightPipeline{}, opaquePipeline{}, blendingPipeline{};
};

} // namespace xg::sprites
