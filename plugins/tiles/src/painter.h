// Gives the 2D renderer the part of each map that a camera sees. The cost follows the view, and not the map.
#pragma once

#include "layers.h"

#include <xg/sprites/drawing.h>

namespace xg::tiles {

class MapPainter {
public:
    explicit MapPainter(Layers& known) : layers(known) {}

    void Draw(const SpriteView& view);

private:
    /// Quads that are one draw.
    struct Run {
        int32_t picture = -1;
        float height = 0;
        uint32_t first = 0, count = 0;
    };
    /// The quads of some cells of a layer. They last until those cells change or leave the view.
    struct Patch {
        uint64_t layerRevision = 0, revision = 0, lastUse = 0;
        std::vector<SpriteQuad> quads;
        std::vector<Run> runs;
        std::map<const MapTile*, uint32_t> frames; ///< that its animated tiles show
    };
    struct Shadows {
        uint64_t layerRevision = 0, lastUse = 0;
        std::vector<ShadowEdge> edges;
    };

    void DrawTiles(const SpriteView& view, const TileLayer& look, const LiveLayer& layer, QuadBatch batch);
    void Fill(Patch& patch, const LiveLayer& layer, const MapArea& area, bool byHeight, float seconds);
    void DrawObjects(const SpriteView& view);
    void CastShadows(const SpriteView& view, LiveLayer& layer, const Plane& plane);

    Layers& layers;
    std::unordered_map<uint64_t, Patch> patches;
    std::unordered_map<uint64_t, Shadows> shadows;
    uint64_t draws = 0, revisions = 0;
};

} // namespace xg::tiles
