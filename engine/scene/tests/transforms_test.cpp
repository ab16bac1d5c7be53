#include <test.h>
#include <xg/ecs.h>
#include <xg/math/random.h>
#include <xg/scene/octree.h>
#include <xg/scene/transforms.h>
#include <xg/tasks.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

using namespace xg;

namespace {

struct Marker {
    int value = 0;
};

Transform AnyTransform(Random& random) {
    return {random.Direction() * 3, Quat::FromAxisAngle(random.Direction(), random.Between(0, 6)),
            random.Between(Vec3{0.8f, 0.8f, 0.8f}, {1.2f, 1.2f, 1.2f})};
}

struct Scene {
    ecs::World world;
    ecs::Entities& entities = world.Get<ecs::Entities>();

    void Update() {
        REQUIRE_OK(UpdateTransforms(world));
        REQUIRE_OK(UpdateBounds(world));
    }
    const Mat4& Pose(Entity entity) const { return entities.Get<const WorldTransform>(entity)->matrix; }
    Entity ParentOf(Entity entity) const {
        const Parent* parent = entities.Get<const Parent>(entity);
        return parent && entities.IsAlive(parent->entity) ? parent->entity : Entity();
    }
};

/// Changes a world and a naive tree alike.
class Trial : public Scene {
public:
    explicit Trial(uint64_t seed) : random{seed} {}

    void Change() {
        const Entity entity = Pick(), other = random.Chance(0.15f) ? Entity() : Pick();
        const uint32_t action = entity ? random.Below(20) : 0;
        if (action < 6) return Create(other);
        Node& node = model.at(entity.index);
        if (action < 9 && node.local) {
            *entities.Get<Transform>(entity) = *(node.local = AnyTransform(random));
        } else if (action < 10) {
            entities.Add(entity, *(node.local = AnyTransform(random)));
        } else if (action < 13) {
            Reparent(node, other);
        } else if (action == 13) {
            node.parent = {};
            entities.Remove<Parent>(entity);
        } else if (action == 14) {
            node.local.reset();
            entities.Remove<Transform>(entity);
        } else if (action == 15) {
            entities.Remove<WorldTransform>(entity);
            if (node.local && random.Chance(0.5f)) entities.Add(entity, WorldTransform{});
        } else if (action == 16) {
            random.Chance(0.5f) ? entities.Add(entity, Marker{}) : entities.Remove<Marker>(entity);
        } else if (action == 17) {
            random.Chance(0.7f) ? entities.Add(entity, Bounds{Box::Around({}, Abs(random.Direction()))})
                                : entities.Remove<Bounds>(entity);
        } else {
            Destroy(entity, random.Chance(0.3f));
        }
    }

    void Compare() {
        Update();
        REQUIRE(entities.Count() == model.size());
        const Octree& tree = world.Get<Octree>();
        Array<Entity> children;
        for (const auto& [index, node] : model) {
            if (node.local) REQUIRE(Pose(node.entity) == NaivePose(node.entity));
            const Bounds* bounds = entities.Get<const Bounds>(node.entity);
            const bool placed = bounds && entities.Has<WorldTransform>(node.entity);
            REQUIRE(tree.BoxOf(node.entity) == (placed ? TransformBox(Pose(node.entity), bounds->box) : Box()));
            REQUIRE_OK(GetChildren(world, node.entity, children));
            std::vector<Entity> expected;
            for (const auto& [otherIndex, other] : model)
                if (other.parent == node.entity) expected.push_back(other.entity);
            REQUIRE(std::equal(children.begin(), children.end(), expected.begin(), expected.end()));
        }
        REQUIRE(tree.Count() == entities.Count<const WorldBounds>());
    }

private:
    struct Node {
        Entity entity, parent;
        std::optional<Transform> local;
    };

    Entity Pick() {
        return model.empty() ? Entity() : std::next(model.begin(), random.Below(model.size()))->second.entity;
    }
    const Node* Find(Entity entity) const {
        const auto found = model.find(entity.index);
        return found != model.end() && found->second.entity == entity ? &found->second : nullptr;
    }
    bool IsUnder(Entity entity, Entity root) const {
        return Find(entity) && (entity == root || IsUnder(Find(entity)->parent, root));
    }
    Mat4 NaivePose(Entity entity) const {
        const Node* node = Find(entity);
        return node && node->local ? NaivePose(node->parent) * node->local->ToMatrix() : Mat4();
    }

    void Create(Entity parent) {
        const Transform local = AnyTransform(random);
        const Entity entity = parent ? entities.Create(local, Parent{parent}, Bounds{}) : entities.Create(local);
        model[entity.index] = {entity, parent, local};
    }

    void Reparent(Node& node, Entity parent) {
        if (IsUnder(parent, node.entity))
            return CHECK_ERROR(SetParent(world, node.entity, parent), Code::Cycle, "cycle");
        node.parent = parent;
        if (random.Chance(0.5f)) return REQUIRE_OK(SetParent(entities, node.entity, parent));
        entities.Add(node.entity, Parent{parent});
    }

    void Destroy(Entity root, bool recursive) {
        std::vector<uint32_t> doomed;
        for (const auto& [index, node] : model)
            if (recursive ? IsUnder(node.entity, root) : node.entity == root) doomed.push_back(index);
        for (const uint32_t index : doomed) model.erase(index);
        CHECK((recursive ? static_cast<bool>(DestroyRecursive(world, root)) : entities.Destroy(root)));
    }

    Random random;
    std::map<uint32_t, Node> model;
};

} // namespace

TEST_CASE("world transforms, children and the octree agree with a naive model") {
    for (uint64_t seed = 1; seed <= 10; ++seed) {
        CAPTURE(seed);
        Trial trial(seed);
        for (int round = 0; round < 60; ++round) {
            for (int change = 0; change < 1 + round % 5 * 6; ++change) trial.Change();
            trial.Compare();
        }
    }
}

TEST_CASE_FIXTURE(Scene, "only dirty subtrees are recomputed") {
    const Entity root = entities.Create(Transform{}, Bounds{});
    const Entity arm = entities.Create(Transform{}, Parent{root}), other = entities.Create(Transform{}, Parent{root});
    const Entity hand = entities.Create(Transform{}, Parent{arm});
    ecs::Observer<WorldTransform> poses(world);
    ecs::Observer<WorldBounds> boxes(world);
    Update();
    poses.Poll();
    boxes.Poll();
    Update();
    CHECK(poses.Poll().empty());

    entities.Get<Transform>(arm)->position.x = 1;
    Update();
    const Span<const Entity> changed = poses.Poll().changed;
    CHECK(std::vector(changed.begin(), changed.end()) == std::vector{arm, hand});
    CHECK(boxes.Poll().empty());
    CHECK(Pose(other) == Mat4());
}

TEST_CASE_FIXTURE(Scene, "re-parenting keeps the local or the world pose") {
    const Entity turned = entities.Create(Transform{{1, 2, 3}, Quat::FromEuler(1, 0.5f), {2, 2, 2}});
    const Entity mirrored = entities.Create(Transform{{-4, 0, 0}, {}, {-1, 1, 1}}, Parent{turned});
    const Entity child = entities.Create(Transform{{0, 1, 0}, Quat::FromEuler(0.3f, 0)});
    const Mat4 before = UNWRAP(ComputeWorldMatrix(world, child));
    for (const Entity parent : {turned, mirrored, Entity()}) {
        REQUIRE_OK(SetParent(world, child, parent, Keep::World));
        if (parent == turned) continue; // so that the next one starts from stale world transforms
        Update();
        for (int column = 0; column < 4; ++column)
            CHECK(Distance(Pose(child).Axis(column), before.Axis(column)) < 1e-5f);
    }
    const Transform* local = entities.Get<const Transform>(child);
    REQUIRE_OK(SetParent(world, child, turned));
    CHECK(entities.Get<const Transform>(child) == local); // the row did not move
    Update();
    CHECK(Pose(child) == Pose(turned) * local->ToMatrix());

    const Entity flat = entities.Create(Transform{.scale = {1, 0, 1}});
    CHECK_ERROR(SetParent(world, child, flat, Keep::World), Code::InvalidArgument, "scale is zero");
    CHECK(ParentOf(child) == turned);
    entities.Destroy(flat);
    CHECK_ERROR(SetParent(world, child, flat), Code::InvalidHandle, "not alive");
    CHECK_ERROR(DestroyRecursive(world, flat), Code::InvalidHandle, "not alive");
}

TEST_CASE_FIXTURE(Scene, "a cycle written straight into Parent is undone, and trading places is not one") {
    const test::LogCapture log;
    const Entity top = entities.Create(Transform{}), a = entities.Create(Transform{}, Parent{top});
    const Entity b = entities.Create(Transform{}, Parent{a});
    Update();
    entities.Get<Parent>(a)->entity = b;
    entities.Get<Parent>(b)->entity = top;
    Update();
    CHECK(log.lines.empty());
    entities.Get<Parent>(b)->entity = a;
    entities.Add(top, Parent{top});
    Update();
    CHECK(log.Contains(Format("entity {} cannot be a child of {}", b, a)));
    CHECK(ParentOf(b) == top);
    CHECK(!ParentOf(top));
}

TEST_CASE_FIXTURE(Scene, "the hierarchy can be changed from inside a query") {
    const Entity child = entities.Create(Transform{}, Parent{}), doomed = entities.Create(Marker{});
    entities.Create(Parent{doomed});
    entities.ForEach([&](Entity entity, const Marker&) {
        entities.Get<Parent>(child)->entity = entities.Create(Transform{{5, 0, 0}});
        REQUIRE_OK(DestroyRecursive(entities, entity));
        CHECK_ERROR(UpdateTransforms(world), Code::InvalidState, "inside a query");
    });
    Update();
    CHECK(entities.Count() == 2);
    CHECK(Pose(child).Position().x == 5);
}

TEST_CASE_FIXTURE(Scene, "a chain 100,000 deep") {
    const Span<const Entity> created = entities.CreateMany(100'000, Transform{{1, 0, 0}}, Parent{});
    std::vector chain(created.begin(), created.end());
    SUBCASE("from the top") {}
    SUBCASE("from the bottom") { std::reverse(chain.begin(), chain.end()); }
    for (size_t i = 1; i < chain.size(); ++i) entities.Get<Parent>(chain[i])->entity = chain[i - 1];
    Update();
    CHECK(Pose(chain.back()).Position().x == 100'000);
    entities.Get<Transform>(chain.front())->position.x = 2;
    Update();
    CHECK(Pose(chain.back()) == UNWRAP(ComputeWorldMatrix(world, chain.back())));
    CHECK(Pose(chain.back()).Position().x == 100'001);
    CHECK_ERROR(SetParent(world, chain.front(), chain.back()), Code::Cycle, "cycle");
    REQUIRE_OK(DestroyRecursive(world, chain[1]));
    CHECK(entities.Count() == 1);
}

TEST_CASE("threads change no bit, and a steady tick allocates nothing") {
    std::vector<Box> expected;
    for (const uint32_t threads : {1, 2, 8}) {
        const auto pool = UNWRAP(WorkerPool::Create(threads));
        auto dispatcher = UNWRAP(ecs::DispatcherBuilder()
                                     .SetExecutor(pool.GetExecutor())
                                     .AddSystem<BoundsSystem>()
                                     .AddSystem<TransformSystem>()
                                     .Build());
        auto& entities = dispatcher.GetWorld().Get<ecs::Entities>();
        Random random{3};
        std::vector<Entity> all;
        for (uint32_t i = 0; i < 12'000; ++i)
            all.push_back(entities.Create(AnyTransform(random), Parent{i > 99 ? all[i / 20] : Entity()}, Bounds{}));
        for (uint32_t i = 600; i < 5600; ++i) entities.Get<Parent>(all[i])->entity = all[i + 6000]; // a later row
        uint64_t allocations = 0;
        for (int tick = 0; tick < 8; ++tick) {
            if (tick == 6) allocations = test::AllocationCount();
            for (uint32_t i = 0; i < 90; ++i) entities.Get<Transform>(all[i])->position.y += tick % 2 ? 0.01f : -0.01f;
            REQUIRE_OK(dispatcher.Update(0));
        }
        CHECK(test::AllocationCount() == allocations);
        std::vector<Box> boxes(all.size());
        for (size_t i = 0; i < all.size(); ++i) boxes[i] = dispatcher.GetWorld().Get<Octree>().BoxOf(all[i]);
        if (threads == 1) expected = boxes;
        CHECK(Distance(boxes[600].Center(), UNWRAP(ComputeWorldMatrix(entities, all[600])).Position()) < 1e-4f);
        CHECK((boxes == expected && !boxes.back().IsEmpty()));
    }
}

TEST_CASE_FIXTURE(Scene, "an entity at NaN is named and left out of the octree until it recovers") {
    const Entity sound = entities.Create(Transform{}, Bounds{}), lost = entities.Create(Transform{}, Bounds{});
    Update();
    entities.Get<Transform>(lost)->position.y = NAN;
    entities.Get<Transform>(sound)->position.y = 4;
    REQUIRE_OK(UpdateTransforms(world));
    CHECK_ERROR(UpdateBounds(world), Code::InvalidArgument, Format("entity {}", lost));
    CHECK(world.Get<Octree>().Count() == 1);
    CHECK(world.Get<Octree>().BoxOf(sound).Center().y == 4);
    entities.Get<Transform>(lost)->position.y = 0;
    Update();
    CHECK(world.Get<Octree>().Count() == 2);
}
