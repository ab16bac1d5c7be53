#pragma once

#include <xg/ecs/world.h>
#include <xg/runtime/cameras.h>
#include <xg/scene/components.h>

#include <map>

namespace xg::runtime {

/// The shared world as one frame shows it: between two ticks, and through the camera that draws.
class FrameView {
public:
    explicit FrameView(ecs::World& shared) : world(shared) {}

    /// Notes where the entities that have lately been asked for are now.
    void AfterTick();
    Result<Transform> Pose(Entity entity);
    /// `local` may be null.
    Result<ScreenPoint> Project(Vec3 point, ecs::WorldId local, Vec2 screen);

    float fraction = 1;

private:
    struct Trail {
        Mat4 before, now;
        uint32_t jumps = 0, ticksUnasked = 0;
    };

    ecs::World& world;
    std::map<uint64_t, Trail> trails;
};

} // namespace xg::runtime
