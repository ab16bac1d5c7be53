// A small world with one of everything that saved physics can hold. The fuzzer starts from it too.
#pragma once

#include <xg/ecs.h>
#include <xg/physics.h>

namespace test {

/// It needs a floor at zero. `run` plays that many sixtieths of a second, which is always an even number.
inline void BuildZoo(xg::ecs::Entities& entities, xg::FunctionRef<void(int)> run) {
    using namespace xg;
    entities.Create(Transform{{-3, 0.5f, -3}}, Collider{.reportContacts = true}, RigidBody{});
    run(80); // it falls asleep

    entities.Create(Transform{{0, 0.1f, -3}}, Collider{.shape = Shape::Mesh, .mesh = "builtin:plane"});
    entities.Create(Transform{{0, 0.5f, -3}}, Collider{.trigger = true});
    const Entity hull = entities.Create(Transform{{0, 0.6f, -3}},
                                        Collider{.shape = Shape::Convex, .mesh = "builtin:cube"}, RigidBody{});
    const Entity lift = entities.Create(Transform{{3, 0.5f, -3}}, Collider{}, RigidBody{.motion = Motion::Kinematic});
    entities.Create(Transform{{3, 1, -3}}, Character{});
    const Entity door = entities.Create(Transform{{0, 3, -6}}, Collider{.shape = Shape::Capsule, .offset = {0, 1, 0}},
                                        RigidBody{.velocity = {1, 0, 0}});
    const Entity knob =
        entities.Create(Transform{{1, 3, -6}}, Collider{.shape = Shape::Sphere}, RigidBody{.lockRotation = true});
    entities.Create(Joint{.kind = JointKind::Hinge, .body = door, .limited = true, .min = -1, .max = 1});
    entities.Create(Joint{.kind = JointKind::Fixed, .body = knob, .other = door});
    entities.Create(Joint{.kind = JointKind::Distance, .body = hull, .other = lift});
    entities.Create(Transform{.scale = {}}, Collider{}); // gets no body
    const Entity gone = entities.Create(Transform{{-6, 0.5f, -3}}, Collider{});
    run(4);

    // It hits the floor in the last sixtieth, which leaves a swept contact.
    entities.Create(Transform{{-3, 2.5f, -6}}, Collider{.shape = Shape::Sphere, .radius = 0.1f, .reportContacts = true},
                    RigidBody{.fast = true, .velocity = {0, -40, 0}});
    run(2);
    entities.Destroy(gone);
    entities.Get<Transform>(lift)->position.y += 0.01f;
    run(2);
}

} // namespace test
