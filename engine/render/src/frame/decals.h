// Decals are drawn over the solid meshes, at the places that the depth buffer gives.
#pragma once

#include "frame/toolkit.h"
#include "resources/device_assets.h"
#include "scene/motion.h"

#include <xg/render/effects.h>
#include <xg/render/layer.h>

namespace xg::render {

struct PlacedDecal {
    Mat4 box; ///< from -0.5 to 0.5
    Color tint;
    float maxAngle = 0;
    int32_t order = 0;
    uint32_t entityIndex = 0;
    const DeviceMaterial* material = nullptr;
    gpu::TextureId picture{}; ///< null for none
};

/// In the order of drawing.
void GatherDecals(const ecs::Entities& entities, PoseTracker& tracker, DeviceAssets& assets,
                  std::vector<PlacedDecal>& decals);

/// Those that one camera sees.
class ViewDecals {
public:
    /// Returns whether it added a pass. `reads` has the lighting's textures.
    bool AddPass(Toolkit& toolkit, Span<const PlacedDecal> all, const LayerFrame& frame,
                 Span<const GraphTexture> reads);
    static void AskForPipelines(Pipelines& pipelines, const gpu::TargetLayout& targets);

private:
    struct DecalData {
        Affine toBox;
        Vec4 right, back;
        Color tint;
        Vec4 bounds;
    };
    /// Neighbours in the order that share a draw.
    struct Run {
        const DeviceMaterial* material;
        gpu::TextureId picture;
        uint32_t first, count;
    };

    std::vector<DecalData> seen;
    std::vector<Run> runs;
};

} // namespace xg::render
