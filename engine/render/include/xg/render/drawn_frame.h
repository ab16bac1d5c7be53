// For a layer that finds its own cameras, or draws its own things between two ticks.
#pragma once

#include <xg/render/renderer.h>

namespace xg {

struct DrawnFrame {
    /// As in FrameTime.
    uint64_t tick = 0;
    float seconds = 0;
    /// It is drawn offscreen, where no placeholder may show.
    bool waitsForAssets = false;
    /// The world of local entities, whose cameras come first. It may be null.
    ecs::WorldId localWorld{};
    /// By entity index, and zero past the end. Do not interpolate a move across which the count rose.
    Span<const uint32_t> jumpCounts;
};

} // namespace xg

XG_API xg::Code xg_renderer_drawn_frame(xg::RendererId renderer, xg::ecs::WorldId world,
                                        xg::Sized<xg::DrawnFrame> frame);

namespace xg {

/// During AddPasses.
inline DrawnFrame DescribeFrame(const LayerFrame& frame) {
    DrawnFrame drawn;
    xg_renderer_drawn_frame(frame.renderer, frame.world, &drawn);
    return drawn;
}

} // namespace xg
