// What other plugins draw.
#pragma once

#include "lights.h"

namespace xg::sprites {

/// A resource of the world, and no part of its state.
struct SpriteSources {
    std::vector<SpriteSource> all;
};

/// Asks each source for its batches, and keeps their quads on the device.
class SourceGatherer {
public:
    void BeginFrame(gpu::DeviceRef current);
    /// With no lighting, no shadows are asked for.
    Result<> Gather(Stage& stage, Lighting* lighting);
    void Release();

private:
    struct Kept {
        gpu::BufferId buffer{};
        uint32_t count = 0;
        uint64_t revision = 0, lastFrame = 0;
    };

    const Kept& Keep(size_t source, const QuadBatch& batch);
    void Add(Stage& stage, size_t source, const QuadBatch& batch);

    gpu::DeviceRef device;
    uint64_t frameNumber = 0;
    std::map<std::pair<size_t, uint64_t>, Kept> kept; ///< by source and key
    std::vector<gpu::BufferId> replaced;              ///< an earlier camera of this frame may still draw them
    Array<SpriteQuad> filled;
};

} // namespace xg::sprites
