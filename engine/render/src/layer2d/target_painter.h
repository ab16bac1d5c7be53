// Draws the targets of a world's canvas. It goes before the cameras, so that materials show this frame's pictures.
#pragma once

#include "painter.h"
#include "resources/device_assets.h"

namespace xg::render {

class TargetPainter {
public:
    /// Appends to `drawn` each target that it draws.
    void AddPasses(const LayerFrame& frame, DeviceAssets& assets, std::vector<GraphTexture>& drawn);

private:
    CanvasPainter painter;
    std::map<AssetId, gpu::TextureId> textures;
    std::vector<Painting> paintings; ///< of this frame
    std::vector<PaintJob> jobs;
};

} // namespace xg::render
