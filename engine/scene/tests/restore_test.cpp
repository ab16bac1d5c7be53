#include <test.h>
#include <xg/ecs.h>
#include <xg/ecs/differences.h>
#include <xg/ecs/snapshot.h>
#include <xg/math/random.h>
#include <xg/reflect.h>
#include <xg/scene.h>

using namespace xg;

namespace {

/// A game whose every step depends on child lists and octree queries, and on their order.
struct Simulation {
    ecs::World world;
    ecs::Entities& entities = world.Get<ecs::Entities>();
    Snapshotter snapshotter;

    Simulation() { REQUIRE_OK(ecs::AddWorldSection(snapshotter, world)); }

    void Update() {
        REQUIRE_OK(UpdateTransforms(world));
        REQUIRE_OK(UpdateBounds(world));
    }

    void Step(Random& random) {
        const Vec3 point = random.Direction() * 6;
        Array<Entity> near, children;
        world.Get<Octree>().Query(Sphere{point, 5}, near);
        const Entity first = near.empty() ? Entity() : near[0];
        for (int i = 0; i < 6; ++i) entities.Create(Transform{random.Direction() * 4}, Parent{first}, Bounds{});
        if (near.size() < 3) return;
        REQUIRE_OK(GetChildren(world, first, children));
        (void)SetParent(world, children[random.Below(children.size())], near.Last(), Keep::World);
        entities.Get<Transform>(near[1])->position += point * 0.1f;
        OctreeHit nearest;
        world.Get<Octree>().Nearest(point, {&nearest, 1});
        random.Chance(0.3f) ? REQUIRE_OK(DestroyRecursive(world, near[2])) : (void)entities.Destroy(nearest.entity);
    }

    uint64_t Play(uint64_t seed, int steps) {
        Random random{seed};
        for (int step = 0; step < steps; ++step) {
            Step(random);
            Update();
        }
        return UNWRAP(snapshotter.Hash());
    }
};

} // namespace

TEST_CASE("a restored world plays on as the original did") {
    for (uint64_t seed = 1; seed <= 5; ++seed) {
        CAPTURE(seed);
        Simulation original, other;
        const uint64_t atSnapshot = original.Play(seed, 150);
        const Snapshot snapshot = UNWRAP(original.snapshotter.Capture());
        const uint32_t boxes = original.world.Get<Octree>().Count();
        REQUIRE(boxes > 100);
        const uint64_t expected = original.Play(seed + 10, 100);

        other.Play(seed + 20, seed % 2 ? 400 : 10); // the same ids, with other meanings
        for (Simulation* simulation : {&original, &other}) {
            REQUIRE_OK(simulation->snapshotter.Restore(snapshot));
            simulation->Update();
            CHECK(UNWRAP(simulation->snapshotter.Hash()) == atSnapshot);
            CHECK(simulation->world.Get<Octree>().Count() == boxes);
            CHECK(simulation->Play(seed + 10, 100) == expected);
        }
    }
}

TEST_CASE_FIXTURE(Simulation, "a restore works out again only what differs, even from before an update") {
    const Entity parent = entities.Create(Transform{{5, 0, 0}});
    const Entity child = entities.Create(Transform{{0, 1, 0}}, Parent{parent}, Bounds{});
    const Entity mover = entities.Create(Transform{}, Bounds{});
    entities.CreateMany(50, Transform{}, Bounds{});
    Update();
    entities.Get<Transform>(mover)->position.z = 3;
    const Snapshot snapshot = UNWRAP(snapshotter.Capture());
    ecs::Observer<WorldBounds> boxes(world, ecs::Events::All | ecs::kOnlyDifferences);
    entities.Destroy(parent);
    Update();
    boxes.Poll();

    REQUIRE_OK(snapshotter.Restore(snapshot));
    Update();
    CHECK(world.Get<Octree>().BoxOf(child).Center() == Vec3{5, 1, 0});
    CHECK(world.Get<Octree>().BoxOf(mover).Center() == Vec3{0, 0, 3});
    const ecs::Changes changes = boxes.Poll();
    CHECK((changes.changed.size() == 2 && changes.added.empty() && changes.removed.empty()));
}

TEST_CASE_FIXTURE(Simulation, "a loaded scene joins the hierarchy and the octree, and leaves them") {
    TypeRegistry types;
    REQUIRE_OK(types.Add<Transform>());
    REQUIRE_OK(types.Add<Bounds>());
    Scenes scenes(world, types);
    Update();
    const SceneId scene = UNWRAP(scenes.LoadText("a.scene.json", R"({"version": 1, "entities": [
        {"id": "lamp", "parent": "desk", "components": {"Transform": {"position": [0, 1, 0]}, "Bounds": {}}},
        {"id": "desk", "components": {"Transform": {"position": [5, 0, 0]}}}]})"));
    Update();
    CHECK(world.Get<Octree>().BoxOf(scenes.Find(scene, "lamp")).Center() == Vec3{5, 1, 0});
    REQUIRE_OK(scenes.Unload(scene));
    Update();
    CHECK(world.Get<Octree>().Count() == 0);
}
