// Where a server's replicated entities have lately been, so that a shot can be judged as its shooter saw it.
#pragma once

#include "home.h"

namespace xg::net {

/// Of a moment in the server's ticks. It is positive, and small enough for a float to hold exactly.
int32_t StampOf(double tick);

class Hindsight {
public:
    explicit Hindsight(Home& game);

    /// For each entity that has changed, at the end of the tick.
    void Note(Entity entity, uint32_t tick);
    void Forget(Entity entity) { trails.erase(KeyOf(entity)); }

    /// The entities that the player saw somewhere else, and all below them. `latest` is the last tick that was noted.
    Array<BodyPlace> PlacesSeenBy(uint32_t player, int32_t stamp, uint32_t latest) const;

private:
    struct Pose {
        uint32_t tick = 0;
        Transform local;
        Entity parent;
        uint32_t teleports = 0;
    };
    struct Trail {
        Entity entity;
        /// By rising tick. Each holds until the next.
        std::vector<Pose> poses;

        const Pose& At(uint32_t tick) const;
    };

    Pose PresentPose(Entity entity) const;
    bool IsPredictedBy(uint32_t player, Entity entity) const;
    Pose PoseSeenBy(uint32_t player, Entity entity, double moment) const;

    Home& home;
    const uint32_t ticksKept;
    std::map<uint64_t, Trail> trails;
};

} // namespace xg::net
