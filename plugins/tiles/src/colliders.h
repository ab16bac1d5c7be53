// Keeps the terrain of each layer's Collider2D, and of its triggers, in step with its tiles.
#pragma once

#include "layers.h"

#include <xg/physics/physics2d.h>

namespace xg::tiles {

class Colliders {
public:
    Colliders(Layers& known, Physics2D& system) : layers(known), physics(system) {}

    /// Costs what has changed since the last call, and a little for each layer.
    void Update();
    /// Call when play has changed a cell.
    Result<> FollowSet(LiveLayer& layer, int32_t x, int32_t y);

private:
    /// An entity that has some of a layer's pieces.
    struct Target {
        Entity entity;
        std::optional<std::string> trigger;

        friend bool operator==(const Target&, const Target&) = default;
    };
    struct Built {
        uint64_t contentRevision = 0;
        std::vector<Target> targets;
    };

    void Rebuild(LiveLayer& layer, const Built& built);
    void RebuildStale(LiveLayer& layer, const Built& built);
    void SetChunk(const LiveLayer& layer, const Built& built, uint64_t chunk, const std::vector<Piece>& pieces);
    void Clear(const Built& built);

    Layers& layers;
    Physics2D& physics;
    std::map<uint64_t, Built> all; ///< by layer
};

} // namespace xg::tiles
