// The passes that cover a target: exposure, bloom, tone mapping, anti-aliasing and compositing.
#pragma once

#include "frame/camera_history.h"
#include "frame/grading.h"
#include "frame/toolkit.h"

#include <xg/render/components.h>
#include <xg/render/frame_graph.h>
#include <xg/render/settings.h>

namespace xg::render {

struct Picture {
    GraphTexture texture{};
    uint32_t width = 0, height = 0;
};

/// Part of a target, to be blended into or replaced.
struct Destination {
    GraphColor color;
    gpu::Rect viewport; ///< of no area for the whole target
    gpu::Blend blend = gpu::Blend::Opaque;
};

class PostProcess {
public:
    PostProcess(Toolkit& kit, FrameGraphRef frameGraph) : toolkit(kit), graph(frameGraph) {}

    /// Turns a camera's linear light into its finished picture.
    void Finish(const Picture& scene, const Camera& camera, const RenderSettings& settings, Grading grading,
                const Destination& to) const;
    /// Gives the scene, multiplied by an exposure that follows its light. `owner` tells cameras apart.
    Picture Expose(const Picture& scene, const AutoExposure& eye, const CameraHistory& camera, uint64_t owner) const;
    /// Gives a copy whose mips are more and more blurred.
    GraphTexture BlurIntoMips(const Picture& source) const;
    /// The source has premultiplied alpha.
    void Composite(StringView name, GraphTexture source, float opacity, const Destination& to) const;
    /// Gives a readable copy of a multisampled texture.
    GraphTexture Resolve(const Picture& source, gpu::Format format) const;
    /// For Pipelines::Prepare: all that the passes above may need.
    static void AskForPipelines(Pipelines& pipelines, const RenderSettings& settings);

private:
    struct FilterUniforms {
        Vec2 texel;
        float exposure = 1, bloom = 0;
        float opacity = 1;
        int32_t mode = 0;
        float unused[2] = {};
        Vec4 values;
    };

    GraphTexture Bloom(const Picture& scene, float exposure) const;
    Picture Create(StringView name, gpu::Format format, uint32_t width, uint32_t height) const;
    void Filter(StringView name, Bytes shader, const Picture& source, GraphTexture second, FilterUniforms uniforms,
                const Destination& to, const Grading& grading = {}) const;

    Toolkit& toolkit;
    FrameGraphRef graph;
};

} // namespace xg::render
