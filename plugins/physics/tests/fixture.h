#pragma once

#include "test.h"

#include <xg/ecs.h>
#include <xg/ecs/snapshot.h>
#include <xg/physics.h>
#include <xg/scene/teleport.h>

using namespace xg;

/// A world with a floor whose top is at zero.
struct Playground {
    explicit Playground(const PhysicsConfig& config = {.maxBodies = 1024}, uint32_t threads = 1)
        : pool(UNWRAP(WorkerPool::Create(threads))), physics(UNWRAP(Physics::Create(world, config, pool.Id()))) {}

    void Run(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            REQUIRE_OK(physics.Step(1.0f / 60));
            heard.insert(heard.end(), physics.Contacts().begin(), physics.Contacts().end());
        }
    }
    Entity Drop(Vec3 position, const Collider& collider = {}, const RigidBody& body = {}) {
        return entities.Create(Transform{position}, collider, body);
    }
    Entity Wall(Vec3 position, Vec3 size, Quat rotation = {}) {
        return entities.Create(Transform{position, rotation}, Collider{.size = size});
    }
    Vec3 Place(Entity entity) { return entities.Get<const Transform>(entity)->position; }

    WorkerPool pool;
    ecs::World world;
    ecs::Entities& entities = world.Get<ecs::Entities>();
    Physics physics;
    Entity floor = Wall({0, -0.5f, 0}, {100, 1, 100});
    std::vector<Contact> heard;
};

struct SavedPlayground : Playground {
    explicit SavedPlayground(const PhysicsConfig& config, uint32_t threads = 1) : Playground(config, threads) {
        REQUIRE_OK(ecs::AddWorldSection(snapshotter, world));
        REQUIRE_OK(physics.AddSectionTo(snapshotter));
        REQUIRE_OK((types.Add<Transform, WorldTransform, Parent, Collider, RigidBody, Character, Joint, HeightField,
                              Teleported>()));
    }

    Array<uint8_t> Save() const { return UNWRAP(UNWRAP(snapshotter.Capture()).Encode()); }
    Result<> Load(Bytes save) {
        XG_TRY_ASSIGN(const Snapshot snapshot, Snapshot::Decode(save));
        return snapshotter.Restore(snapshot, {.types = types.Id()});
    }

    TypeRegistry types;
    Snapshotter snapshotter;
};

inline doctest::Approx About(float value, float within = 0.03f) {
    return doctest::Approx(value).epsilon(within / (1 + Abs(value)));
}
