// What the plugin does in a tick.
#pragma once

#include <xg/runtime/asset_viewer.h>
#include <xg/sprites/sprites.h>

#include <vector>

namespace xg::sprites {

/// Advances every SpriteAnimator, and appends what happened.
void AnimateSprites(ecs::World& world, float seconds, std::vector<SpriteEvent>& events);
/// Follows and shakes. With a simulation, the cameras are local and follow its entities.
void MoveCameras(ecs::World& world, const Simulation* simulation, float seconds);
void AgeEmitters(ecs::World& world, float seconds);
Result<> ShowSheet(const ViewRequest& request);

/// A resource, from which drawing knows how far back the tick before was.
struct EmitterClock {
    float latestStep = 0;
};

/// The time between two points of the emitter's path.
inline float PathStepOf(const ParticleEmitter2D& emitter) {
    return (emitter.lifetime > 0.01f ? emitter.lifetime : 0.01f) / (kEmitter2DPathPoints - 1);
}

} // namespace xg::sprites
