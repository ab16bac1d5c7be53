#pragma once

#include "test.h"

#include <xg/ecs.h>
#include <xg/ecs/snapshot.h>
#include <xg/math/random.h>
#include <xg/physics2d.h>
#include <xg/reflect/pools.h>
#include <xg/scene/teleport.h>

#include <algorithm>
#include <bit>

using namespace xg;

#define CHECK_NEAR(value, wanted, within)                                                                              \
    CHECK((value) == doctest::Approx(wanted).epsilon((within) / (1 + Abs(float(wanted)))))

/// An empty 2D world.
struct Patio {
    using Outline = std::vector<Vec2>;

    explicit Patio(const Physics2DConfig& config = {.maxBodies = 1024}, uint32_t threads = 1)
        : pool(UNWRAP(WorkerPool::Create(threads))), physics(UNWRAP(Physics2D::Create(world, config, pool.Id()))) {
        REQUIRE_OK(ecs::AddWorldSection(snapshotter, world));
        REQUIRE_OK(physics.AddSectionTo(snapshotter));
        REQUIRE_OK((
            types.Add<Transform, WorldTransform, Parent, Collider2D, RigidBody2D, Character2D, Joint2D, Teleported>()));
    }

    void Run(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            REQUIRE_OK(physics.Step(1.0f / 60));
            heard.insert(heard.end(), physics.Contacts().begin(), physics.Contacts().end());
        }
    }
    template <class... Components>
    Entity Put(Vec2 at, const Components&... components) {
        return entities.Create(Transform{{at.x, at.y, 0}}, components...);
    }
    Entity Block(Vec2 min, Vec2 max, bool oneWay = false) {
        return Put((min + max) / 2, Collider2D{.size = max - min, .oneWay = oneWay});
    }
    Entity Floor() { return Block({-10000, -16}, {10000, 0}); }
    Collider2D Polygon(const Outline& points) {
        return {.shape = Shape2D::Polygon, .points = world.Get<Pools>().MakeList<Vec2>(points)};
    }
    static Outline Tile(float x, float y) { return {{x, y}, {x + 16, y}, {x + 16, y + 16}, {x, y + 16}}; }
    /// Each outline is a chunk of one terrain, or else a body of its own.
    Entity Lay(const std::vector<Outline>& outlines, bool asTerrain = true, float friction = 0.5f) {
        const Entity map = Put({}, Collider2D{.shape = Shape2D::Terrain, .friction = friction});
        for (size_t chunk = 0; chunk < outlines.size(); ++chunk) {
            const TerrainPiece piece[] = {{.points = outlines[chunk]}};
            if (asTerrain) {
                REQUIRE_OK(SetTerrainChunk(world, map, chunk, piece));
            } else {
                entities.Get<Collider2D>(Put({}, Polygon(outlines[chunk])))->friction = friction;
            }
        }
        return map;
    }
    Vec3& Place(Entity entity) { return entities.Get<Transform>(entity)->position; }
    RigidBody2D& Body(Entity entity) { return *entities.Get<RigidBody2D>(entity); }
    Character2D& Walker(Entity entity) { return *entities.Get<Character2D>(entity); }

    WorkerPool pool;
    ecs::World world;
    ecs::Entities& entities = world.Get<ecs::Entities>();
    Physics2D physics;
    TypeRegistry types;
    Snapshotter snapshotter;
    std::vector<Contact2D> heard;
};
