// Where two tiles meet, their sides and edges are inside the floor, and must not trip what slides over it.
#pragma once

#include "jolt.h"

#include <Jolt/Physics/PhysicsSystem.h>

namespace xg::physics {

/// Makes the system collide its bodies with a floor of many as with one slab.
void SmoothSeams(JPH::PhysicsSystem& system);

/// For a hit on a fast body's path: whether it lies inside the floor along which the body is moving.
bool SlidesOver(const JPH::PhysicsSystem& system, const JPH::Body& body, const JPH::CollideShapeResult& hit);

} // namespace xg::physics
