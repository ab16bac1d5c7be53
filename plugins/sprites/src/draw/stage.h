// What gathering for one camera works with.
#pragma once

#include "draw_list.h"
#include "trails.h"

#include <xg/ecs/world.h>
#include <xg/sprites/components.h>

#include <map>
#include <tuple>

namespace xg::sprites {

struct Stage {
    /// The brush that everything with this picture's texture and this look shares.
    uint32_t SharedBrush(const Picture& picture, const Surface* surface, bool isLit, bool isAdditive);

    Art art;
    Trails<Vec2> flatTrails;
    Trails<Vec3> deepTrails;

    // Of the frame.
    ecs::WorldId world{};
    DrawnFrame frame;
    float fraction = 1;
    bool isPixelArt = false;

    // Of the camera.
    Vec2 center, min, max; ///< as in SpriteView
    float pixelsPerUnit = 1;
    const CameraView* camera3D = nullptr;
    DrawList list;
    std::map<std::tuple<gpu::TextureId, const Surface*, bool, bool>, uint32_t> sharedBrushes;
};

void GatherSprites(Stage& stage);
void GatherSprites3D(Stage& stage);
void GatherParticles(Stage& stage);

} // namespace xg::sprites
