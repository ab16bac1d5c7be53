// Questions about 2D bodies, and their drawing. What goes in and comes out is in pixels.
#pragma once

#include "simulation.h"

#include <xg/physics/physics2d.h>

namespace xg::physics {

class FlatQueries {
public:
    FlatQueries(Simulation& asked, ecs::World& home, float scale) : simulation(asked), world(home), pixels(scale) {}

    /// With no shape, these two ask about a point.
    Result<PhysicsHit2D> Cast(const Collider2D* shape, Vec2 from, float angle, Vec2 travel,
                              const PhysicsFilter& filter) const;
    Result<> Overlap(const Collider2D* shape, Vec2 place, float angle, const PhysicsFilter& filter,
                     Array<Entity>& found) const;
    Result<> Wake(Vec2 min, Vec2 max) const;
    void Draw() const;

private:
    Simulation& simulation;
    ecs::World& world;
    float pixels; ///< in a metre
};

} // namespace xg::physics
