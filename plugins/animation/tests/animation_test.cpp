#include "test.h"

#include <xg/assets/library.h>
#include <xg/ecs/pending.h>
#include <xg/gameplay/animation.h>
#include <xg/render/spawn_model.h>

using namespace xg;

namespace {

constexpr float kOneSecond[] = {0, 1}, kTwoSeconds[] = {0, 2};
constexpr float kWalkHips[] = {0, 1, 0, 0, 1, 2}, kRunHips[] = {0, 3, 0, 0, 3, 8}, kWave[] = {0, 0, 0, 4, 0, 0},
                kSmile[] = {0, 1};
constexpr Channel kWalk[] = {{.node = 1, .times = kOneSecond, .values = kWalkHips}};
constexpr Channel kRun[] = {{.node = 1, .times = kTwoSeconds, .values = kRunHips}};
constexpr Channel kGreet[] = {
    {.node = 2, .times = kOneSecond, .values = kWave},
    {.node = 2, .target = ChannelTarget::MorphWeights, .times = kOneSecond, .values = kSmile}};

void DoNothing(ecs::WorldId, Entity, int) {}

struct Puppet {
    Puppet() {
        const ModelNode nodes[] = {{.name = "rig", .pose = {.scale = {2, 2, 2}}},
                                   {.name = "hips", .parent = 0},
                                   {.name = "head", .parent = 1, .weightCount = 1}};
        const Clip clips[] = {{"walk", 1, kWalk}, {"run", 2, kRun}, {"greet", 1, kGreet}};
        const float rest[] = {0};
        REQUIRE_OK(
            world.Get<AssetLibrary>().Add("puppet", Model{.nodes = nodes, .clips = clips, .morphWeights = rest}));
        root = UNWRAP(SpawnModel(world, "puppet"));
        entities.Add(root, Animator{});
    }

    Animator& State() { return *entities.Get<Animator>(root); }
    Entity Node(size_t index) { return pools.Read(entities.Get<ModelInstance>(root)->nodes)[index]; }
    Vec3 At(Entity entity) { return entities.Get<Transform>(entity)->position; }
    /// Returns the names of the markers passed.
    std::string Run(int eighths) {
        std::string passed;
        for (int tick = 0; tick < eighths; ++tick) {
            REQUIRE_OK(UpdateAnimation(world, 0.125f));
            for (const AnimationEvent& event : world.Get<AnimationEvents>().events)
                passed += std::string(pools.Read(event.name));
        }
        return passed;
    }

    ecs::World world;
    ecs::Entities entities{world.Id()};
    Pools& pools = world.Get<Pools>();
    Entity root;
};

} // namespace

TEST_CASE_FIXTURE(Puppet, "a clip moves nodes and morphs, and loops or holds its end") {
    State().now = {.clip = pools.Intern("greet")};
    Run(10);
    CHECK(At(Node(2)).x == 1);
    CHECK(pools.Read(entities.Get<MorphWeights>(Node(2))->weights)[0] == 0.25f);
    State().now.loop = false;
    Run(10);
    CHECK((At(Node(2)).x == 4 && State().now.phase == 1));
}

TEST_CASE_FIXTURE(Puppet, "a cross-fade mixes both clips, and leaves the old one's nodes at rest") {
    State().now = {.clip = pools.Intern("greet")};
    Run(2);
    State().Play({.clip = pools.Intern("walk")}, 0.5f);
    Run(2);
    CHECK(At(Node(2)).x == 1);
    CHECK(At(Node(1)) == Vec3{0, 0.5f, 0.25f});
    Run(2);
    CHECK(At(Node(2)).x == 0);
    CHECK(At(Node(1)) == Vec3{0, 1, 1});
}

TEST_CASE_FIXTURE(Puppet, "a blend keeps clips of different lengths in step") {
    State().now.points = pools.MakeList<BlendPoint>({{pools.Intern("walk"), 1}, {pools.Intern("run"), 5}});
    State().blend = 3;
    Run(6); // half of the mean length
    CHECK(Distance(At(Node(1)), {0, 2, 2.5f}) < 1e-5f);
    State().blend = 9;
    Run(1);
    CHECK(At(Node(1)).y == 3);
}

TEST_CASE_FIXTURE(Puppet, "each marker fires once a lap, at any speed") {
    const Text walk = pools.Intern("walk");
    State().markers = pools.MakeList<AnimationMarker>(
        {{walk, 0, pools.Intern("L")}, {walk, 0.5f, pools.Intern("R")}, {pools.Intern("run"), 0, pools.Intern("x")}});
    State().now = {.clip = walk};
    CHECK(Run(20) == "LRLRL");
    State().now.speed = 16;
    CHECK(Run(1).size() == 4);
}

TEST_CASE_FIXTURE(Puppet, "root motion moves the entity along its own axes, across laps, and pins the root") {
    entities.Get<Transform>(root)->rotation = Quat::FromEuler(kPi / 2, 0);
    State() = {.now = {.clip = pools.Intern("walk")}, .rootMotion = RootMotion::Apply};
    Run(20);
    CHECK(Distance(At(root), {10, 0, 0}) < 1e-4f);
    CHECK(Distance(At(Node(1)), {0, 1, 0}) < 1e-5f);
    State().rootMotion = RootMotion::Report;
    Run(1);
    CHECK(At(root).x == doctest::Approx(10));
    CHECK(State().travel == Vec3{0, 0, 0.5f});
}

TEST_CASE_FIXTURE(Puppet, "a missing clip is named once") {
    const test::LogCapture log;
    State().now.clip = pools.Intern("dance");
    Run(3);
    CHECK((log.lines.size() == 1 && log.Contains("'dance'")));
}

TEST_CASE_FIXTURE(Puppet, "PlayAnimation starts a clip, also on a model that a running query has spawned") {
    REQUIRE_OK(PlayAnimation(world, root, "run", {.speed = 2, .loop = false}));
    CHECK((pools.Read(State().now.clip) == "run" && State().now.speed == 2 && !State().now.loop));

    Entity late;
    entities.ForEach([&](Animator&) {
        late = UNWRAP(SpawnModel(world, "puppet"));
        CHECK(ecs::IsPending(world.Id(), late));
        CHECK_ERROR(ecs::ExpectAlive(world.Id(), late), Code::InvalidState, "made inside a query");
        REQUIRE_OK(PlayAnimation(world, late, "walk"));
    });
    REQUIRE_OK(ecs::ExpectAlive(world.Id(), late));
    CHECK(pools.Read(entities.Get<Animator>(late)->now.clip) == "walk");

    entities.Destroy(late);
    CHECK_ERROR(PlayAnimation(world, late, "walk"), Code::InvalidHandle, "is dead");
    CHECK_ERROR(ecs::CallAfterQuery<DoNothing>(world.Id(), root, 0), Code::InvalidState, "no query is running");
}
