// Between the world's NavAgents and the crowd: what they are asked to do, and what they then do.
#pragma once

#include "crowd.h"
#include "level.h"

namespace xg::navigation {

class Agents {
public:
    Agents(ecs::WorldId home, Level& surfaces, float pull)
        : world(home), entities(home), level(surfaces), gravity(pull) {}

    /// Gives each agent a walker, and each walker its orders.
    void Read(FunctionRef<bool(Entity)> isRemote);
    void Write(float seconds);

    Orders OrdersOf(Entity entity, const NavAgent& agent, const Transform& local);
    /// Warns where the agent's Character and its mesh disagree on where it can walk.
    void CheckFit(Entity entity, const Orders& orders);

    Crowd crowd;

private:
    Vec3 PositionOf(Entity entity, const Transform& local) const;
    Result<size_t> KindOf(const NavAgent& agent, const Character* character);
    float RadiusOf(Entity entity);
    void Place(const Walker& walker);
    void Turn(const Walker& walker, float seconds);
    void Push(Walker& walker);

    ecs::World world;
    ecs::Entities entities;
    Level& level;
    const float gravity;
};

} // namespace xg::navigation
