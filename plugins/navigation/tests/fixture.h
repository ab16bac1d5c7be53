#pragma once

#include "test.h"

#include <xg/ecs.h>
#include <xg/ecs/snapshot.h>
#include <xg/navigation.h>
#include <xg/physics.h>
#include <xg/scene/transforms.h>

#include <algorithm>
#include <optional>

using namespace xg;

inline constexpr float kTick = 1.0f / 60;

/// A world with navigation, stepped as an Engine would.
struct Yard {
    explicit Yard(const NavigationConfig& config = {}, uint32_t threads = 1)
        : pool(UNWRAP(WorkerPool::Create(threads))),
          navigation(UNWRAP(Navigation::Create(world, config, {.pool = pool.Id()}))) {}

    void UsePhysics() { physics.emplace(UNWRAP(Physics::Create(world, {.maxBodies = 256}, pool.Id()))); }

    void Run(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            REQUIRE_OK(navigation.Step(kTick));
            if (physics) REQUIRE_OK(physics->Step(kTick));
            REQUIRE_OK(UpdateTransforms(world));
        }
    }
    /// Until the agent stops, or for that long.
    NavStatus RunOut(Entity agent, float seconds = 20) {
        Run(1);
        for (float time = 0; time < seconds && !HasStopped(agent); time += kTick) Run(1);
        return Agent(agent).status;
    }
    bool HasStopped(Entity agent) const {
        return Agent(agent).status == NavStatus::Arrived || Agent(agent).status == NavStatus::Blocked;
    }

    Entity Block(Vec3 position, Vec3 size, Quat rotation = {}) {
        return entities.Create(Transform{position, rotation}, Collider{.size = size});
    }
    /// Its top is at `center`.
    Entity Floor(float width, float depth, Vec3 center = {}) { return Block(center - kUp * 0.5f, {width, 1, depth}); }
    /// A wall along Z through the origin, with an opening at z = 0.
    void WallWithGap(float gap, float length = 20) {
        for (const float side : {-1.0f, 1.0f}) Block({0, 1.5f, side * (gap + length) / 2}, {0.4f, 3, length});
    }
    Entity Send(Vec3 from, Vec3 to, NavAgent agent = {}) {
        agent.hasGoal = true;
        agent.goal = to;
        return entities.Create(Transform{from}, agent);
    }

    NavPath Path(Vec3 from, Vec3 to, StringView kind = {}) { return UNWRAP(navigation.FindPath(from, to, kind)); }
    bool Reaches(Vec3 from, Vec3 to, StringView kind = {}) {
        return Path(from, to, kind).status == NavPathStatus::Complete;
    }
    Vec3 Place(Entity entity) const { return entities.Get<const Transform>(entity)->position; }
    const NavAgent& Agent(Entity entity) const { return *entities.Get<const NavAgent>(entity); }
    Text Intern(StringView text) { return world.Get<Pools>().Intern(text); }

    WorkerPool pool;
    ecs::World world;
    ecs::Entities& entities = world.Get<ecs::Entities>();
    Navigation navigation;
    std::optional<Physics> physics;
};
