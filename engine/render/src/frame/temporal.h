// Temporal anti-aliasing, which also scales the scene up.
#pragma once

#include "frame/camera_history.h"
#include "frame/post_process.h"

namespace xg::render {

/// The pictures that a camera's earlier frames have built, and that this one adds to.
class TemporalFrame {
public:
    /// Ask before the scene is drawn. `owner` tells cameras apart.
    TemporalFrame(FrameGraphRef frameGraph, uint64_t owner, uint32_t pictureWidth, uint32_t pictureHeight);

    bool HasHistory() const { return colors.isValid && speeds.isValid; }

    struct Inputs {
        Picture scene;
        GraphTexture depth{}, motion{};
        Vec2 jitter;
        float exposure = 1;
    };
    Picture Resolve(Toolkit& toolkit, const CameraHistory& camera, const Inputs& inputs) const;

    static void AskForPipelines(Pipelines& pipelines);

private:
    FrameGraphRef graph;
    uint32_t width, height;
    GraphHistory colors, speeds;
};

} // namespace xg::render
