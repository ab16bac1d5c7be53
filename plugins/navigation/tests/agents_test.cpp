#include "fixture.h"

#include <xg/math/random.h>

namespace {

enum class Legs { Transform, Character, Body };
constexpr Legs kAllLegs[] = {Legs::Transform, Legs::Character, Legs::Body};

struct Walk : Yard {
    explicit Walk(Legs kind) : legs(kind) {
        if (legs != Legs::Transform) UsePhysics();
    }

    Entity Start(Vec3 from, Vec3 to) {
        const float lift = legs == Legs::Body ? 0.9f : 0;
        const Entity agent = Send(from + kUp * lift, to, {.lift = lift});
        if (legs == Legs::Character) entities.Add(agent, Character{});
        if (legs == Legs::Body) {
            entities.Add(agent, Collider{.shape = Shape::Capsule, .radius = 0.35f, .height = 1.8f, .friction = 0});
            entities.Add(agent, RigidBody{.lockRotation = true});
        }
        return agent;
    }
    Vec3 Feet(Entity agent) const { return Place(agent) - kUp * Agent(agent).lift; }

    /// Runs until all have stopped, and gives the least distance that there was between two.
    float RunAll(const std::vector<Entity>& agents, float seconds) {
        float least = kInfinity;
        const auto hasStopped = [&](Entity agent) { return HasStopped(agent); };
        for (float time = 0; time < seconds && !std::ranges::all_of(agents, hasStopped); time += kTick) {
            Run(1);
            for (size_t a = 0; a < agents.size(); ++a)
                for (size_t b = 0; b < a; ++b) least = Min(least, Distance(Place(agents[a]), Place(agents[b])));
        }
        for (const Entity agent : agents) CHECK(Agent(agent).status == NavStatus::Arrived);
        return least;
    }

    const Legs legs;
};

} // namespace

TEST_CASE("an agent walks round a wall at its speed, faces its way, and says when it has arrived") {
    for (const Legs legs : kAllLegs) {
        INFO("legs ", static_cast<int>(legs));
        Walk walk(legs);
        walk.Floor(20, 20);
        walk.Block({0, 1.5f, 0}, {0.5f, 3, 10});
        const Entity agent = walk.Start({-5, 0, 0}, {5, 0, 1});
        const float length = UNWRAP(walk.navigation.PathOf(agent)).length;
        walk.Run(60);
        CHECK(walk.Agent(agent).status == NavStatus::Moving);
        CHECK(Abs(Length(walk.Agent(agent).velocity) - 3.5f) < 0.05f);
        CHECK(Dot(walk.entities.Get<const Transform>(agent)->rotation * kForward, walk.Agent(agent).velocity) > 3.4f);
        CHECK(walk.RunOut(agent, length / 3.5f - 0.5f) == NavStatus::Arrived);
        walk.Run(30);
        CHECK(Distance(walk.Feet(agent), Vec3{5, 0, 1}) < 0.12f);
        CHECK(walk.Agent(agent).velocity == Vec3{});

        REQUIRE_OK(walk.navigation.MoveTo(agent, {5, 0, -8}));
        CHECK(walk.Agent(agent).status == NavStatus::Moving);
        walk.Run(30);
        REQUIRE_OK(walk.navigation.Stop(agent));
        walk.Run(30);
        const Vec3 stopped = walk.Place(agent);
        walk.Run(30);
        CHECK(Distance(walk.Place(agent), stopped) < 0.001f);
        CHECK(walk.Agent(agent).status == NavStatus::Idle);
    }
}

TEST_CASE("a Character climbs stairs") {
    Walk walk(Legs::Character);
    walk.Floor(20, 10);
    for (float step = 1; step <= 8; ++step) walk.Block({3 + step * 0.3f, step * 0.125f, 0}, {6, step * 0.25f, 2});
    const Entity agent = walk.Start({8, 0, 4}, {7, 2, 0});
    CHECK(walk.RunOut(agent) == NavStatus::Arrived);
    CHECK(Distance(walk.Feet(agent), Vec3{7, 2, 0}) < 0.15f);
}

TEST_CASE("an agent waits at a shut door, says so, and goes on when it opens") {
    for (const Legs legs : kAllLegs) {
        INFO("legs ", static_cast<int>(legs));
        Walk walk(legs);
        walk.Floor(20, 10);
        walk.WallWithGap(1.5f);
        const Entity agent = walk.Start({-8, 0, 3}, {6, 0, 0});
        walk.Run(30);
        CHECK_FALSE(walk.Agent(agent).partial);
        const Entity door = walk.entities.Create(Transform{{0, 1, 0}}, Collider{.size = {0.1f, 2, 1.5f}},
                                                 RigidBody{.motion = Motion::Kinematic}, NavObstacle{});
        walk.Run(1);
        CHECK(walk.Agent(agent).partial);
        CHECK(walk.RunOut(agent) == NavStatus::Blocked);
        CHECK(Distance(walk.Feet(agent), Vec3{-0.5f, 0, 0}) < 0.5f);

        for (int tick = 0; tick < 30; ++tick) {
            walk.entities.Get<Transform>(door)->position.y += 0.1f;
            walk.Run(1);
        }
        walk.Run(20);
        CHECK(walk.RunOut(agent) == NavStatus::Arrived);
        CHECK_FALSE(walk.Agent(agent).partial);
    }
}

TEST_CASE("an agent jumps across a gap, up a ledge and down again") {
    for (const Legs legs : kAllLegs) {
        INFO("legs ", static_cast<int>(legs));
        Walk walk(legs);
        walk.Floor(6, 6);
        walk.Floor(12, 6, {12, 0, 0});
        walk.Block({15, 1, 0}, {6, 2, 6});
        const Entity gap = walk.entities.Create(Transform{{3, 0, 0}}, NavLink{.to = {3, 0, 0}});
        walk.entities.Create(Transform{{11.5f, 0, 0}}, NavLink{.to = {1, 2, 0}});
        const Entity agent = walk.Start({-2, 0, 0}, {16, 2, 0});
        for (int tick = 0; tick < 200 && walk.Agent(agent).status != NavStatus::Jumping; ++tick) walk.Run(1);
        CHECK(walk.Agent(agent).link == gap);
        walk.Run(19);
        CHECK(Abs(walk.Feet(agent).y - 0.5f) < 0.1f);
        CHECK(walk.RunOut(agent, 6) == NavStatus::Arrived);
        CHECK(Distance(walk.Feet(agent), Vec3{16, 2, 0}) < 0.15f);

        REQUIRE_OK(walk.navigation.MoveTo(agent, {-2, 0, 0}));
        CHECK(walk.RunOut(agent, 8) == NavStatus::Arrived);
        CHECK(Distance(walk.Feet(agent), Vec3{-2, 0, 0}) < 0.15f);
    }
}

TEST_CASE("agents get past each other") {
    for (const Legs legs : {Legs::Transform, Legs::Character}) {
        INFO("legs ", static_cast<int>(legs));
        const auto crossing = [&](int count, float wall, float gap, auto fromOf, auto toOf) {
            Walk walk(legs);
            walk.Floor(30, 24);
            for (const float side : {-1.0f, 1.0f})
                if (wall > 0) walk.Block({0, 1.5f, side * (gap / 2 + 6)}, {wall, 3, 12});
            std::vector<Entity> agents;
            for (int index = 0; index < count; ++index)
                agents.push_back(walk.Start(fromOf(static_cast<float>(index)), toOf(static_cast<float>(index))));
            const float least = walk.RunAll(agents, 30);
            for (int index = 0; index < count; ++index)
                CHECK(Distance(walk.Feet(agents[index]), toOf(static_cast<float>(index))) < 1);
            return least;
        };
        const auto onRing = [](float share) {
            return [=](float index) { return Quat::FromAxisAngle(kUp, 2 * kPi * index / share) * Vec3{8, 0, 0}; };
        };
        const auto opposite = [](auto placeOf) { return [=](float index) { return -placeOf(index); }; };
        const auto inRanks = [](float index) {
            return Vec3{index < 6 ? -6.0f : 7.5f, 0, (index < 6 ? index : index - 6) * 1.5f - 3.75f};
        };
        CHECK(crossing(2, 0, 0, onRing(2), opposite(onRing(2))) > 0.69f);
        CHECK(crossing(16, 0, 0, onRing(16), opposite(onRing(16))) > 0.65f);
        CHECK(crossing(12, 0.4f, 2, inRanks, opposite(inRanks)) > 0.55f);   // both ways through a door
        CHECK(crossing(2, 5, 1.2f, onRing(2), opposite(onRing(2))) > 0.4f); // a passage with room for one
    }
}

TEST_CASE("bodies that cannot squeeze past each other do not jam a doorway") {
    struct Doorway {
        float width, depth;
        int count;
        bool bothWays;
    };
    for (const Legs legs : {Legs::Character, Legs::Body}) {
        for (const Doorway door : {Doorway{1.1f, 0.4f, 24, false}, {1.5f, 0.4f, 24, true}, {1.2f, 4, 8, true}}) {
            INFO("legs ", static_cast<int>(legs), ", width ", door.width);
            Walk walk(legs);
            walk.Floor(30, 18);
            for (const float side : {-1.0f, 1.0f})
                walk.Block({0, 1.5f, side * (door.width / 2 + 6)}, {door.depth, 3, 12});
            std::vector<Entity> agents;
            for (int index = 0; index < door.count; ++index) {
                const int row = index / 10, column = index % 10;
                const float side = door.bothWays && index % 2 == 1 ? 1 : -1;
                const float x = side * (5 + 1.5f * static_cast<float>(row)), z = 1.5f * static_cast<float>(column) - 7;
                agents.push_back(walk.Start({x, 0, z}, {-1.5f * x, 0, z}));
            }
            walk.RunAll(agents, 40);
            for (const Entity agent : agents) CHECK(walk.Place(agent).x * walk.Agent(agent).goal.x > 0);
        }
    }
}

TEST_CASE("a Character takes the kind that is most like it, and is told when none is") {
    const test::LogCapture log;
    Yard yard({.kinds = {{.name = "walker"}, {.name = "climber", .stepHeight = 0.6f}}});
    yard.Floor(12, 8);
    yard.Block({4, 0, 0}, {4, 1, 8});
    const auto pathOf = [&](const Character& character) {
        const Entity agent = yard.Send({-4, 0, 0}, {4, 0.5f, 0});
        yard.entities.Add(agent, character);
        yard.Run(1);
        return UNWRAP(yard.navigation.PathOf(agent)).status;
    };
    CHECK(pathOf({}) == NavPathStatus::Partial);
    CHECK(pathOf({.stepHeight = 0.6f}) == NavPathStatus::Complete);
    CHECK(log.lines.empty());
    pathOf({.height = 2.5f});
    CHECK(log.Contains("a Character's height is 2.5, but that of its kind of agent is 1.8"));
}

TEST_CASE("a crowd that is sent to one place gathers round it and stops") {
    for (const Legs legs : {Legs::Transform, Legs::Character}) {
        Walk walk(legs);
        walk.Floor(30, 30);
        std::vector<Entity> agents;
        for (float x = 0; x < 5; ++x)
            for (float z = 0; z < 5; ++z) agents.push_back(walk.Start({x - 10, 0, z}, {5, 0, 0}));
        walk.RunAll(agents, 25);
        for (const Entity agent : agents) CHECK(Distance(walk.Feet(agent), Vec3{5, 0, 0}) < 4);
    }
}

TEST_CASE("an agent follows an entity, is teleported, and can leave its moving to the game") {
    Yard yard;
    yard.Floor(40, 40);
    const Entity leader = yard.Send({}, {15, 0, 0}, {.speed = 2});
    const Entity frame = yard.entities.Create(Transform{{-5, 3, 2}, Quat::FromAxisAngle(kUp, 1)});
    const Entity follower = yard.entities.Create(Transform{{0, -3, 0}}, Parent{frame}, NavAgent{.stopDistance = 1});
    REQUIRE_OK(yard.navigation.Follow(follower, leader));
    CHECK(yard.RunOut(leader) == NavStatus::Arrived);
    CHECK(yard.RunOut(follower) == NavStatus::Arrived);
    CHECK(Abs(Distance(UNWRAP(ComputeWorldMatrix(yard.world, follower)).Position(), yard.Place(leader)) - 1.7f) < 0.4f);

    yard.entities.Get<Transform>(leader)->position = {100, 0, 0};
    yard.Run(1);
    CHECK(yard.Agent(leader).status == NavStatus::OffMesh);
    yard.entities.Get<Transform>(leader)->position = {15, 0, -15};
    yard.entities.Get<NavAgent>(leader)->steers = false;
    yard.Run(30);
    CHECK(yard.Place(leader) == Vec3{15, 0, -15});
    CHECK(Distance(yard.Agent(leader).velocity, Vec3{0, 0, 2}) < 0.01f);

    yard.entities.Destroy(leader);
    yard.Run(1);
    CHECK(yard.Agent(follower).status == NavStatus::Idle);
    CHECK_ERROR(yard.navigation.MoveTo(frame, {}), Code::InvalidArgument, "has no NavAgent");
}

TEST_CASE("agents with numbers that make no sense stand still, and stop no other") {
    const test::LogCapture log;
    Yard yard({.searchBudget = 1});
    yard.Floor(20, 20);
    const float nan = kInfinity * 0;
    yard.Send({nan, 0, 0}, {});
    yard.Send({0, 0, 4}, {nan, 0, 0});
    yard.Send({0, 0, 6}, {}, {.speed = nan, .acceleration = nan, .turnSpeed = nan, .stopDistance = nan});
    yard.Send({0, 0, 8}, {}, {.kind = yard.Intern("ghost")});
    CHECK(yard.RunOut(yard.Send({-5, 0, -5}, {5, 0, -5})) == NavStatus::Arrived);
    CHECK(log.Contains("navigation.kinds has no \"ghost\""));
    CHECK(log.lines.size() == 2);
}

namespace {

/// A game in which all that navigation reads keeps changing, as a function of the tick.
struct Bustle : Yard {
    explicit Bustle(uint32_t threads)
        : Yard({.kinds = {{.name = "small"}, {.name = "large", .radius = 0.7f}},
                .areas = {{.name = "mud", .cost = 3}},
                .searchBudget = 600},
               threads) {
        REQUIRE_OK(ecs::AddWorldSection(snapshotter, world));
        REQUIRE_OK(navigation.AddSectionTo(snapshotter));
        REQUIRE_OK((types.Add<Transform, WorldTransform, Collider, NavAgent, NavObstacle, NavArea, NavLink>()));
    }

    void Build() {
        Floor(22, 16);
        Floor(4, 4, {0, 1, 12});
        WallWithGap(2, 5);
        entities.Create(Transform{{2, 0, 7}}, NavLink{.to = {-1, 1, 4}});
        entities.Create(Transform{{5, 0, 0}}, NavArea{.name = Intern("mud"), .size = {2, 1, 6}});
        entities.Create(Transform{}, NavObstacle{.size = {0.3f, 3, 2}});
        Random random{1};
        for (int index = 0; index < 140; ++index)
            Send(Anywhere(random), Anywhere(random), {.kind = Intern(index % 20 == 0 ? "large" : "small")});
    }
    static Vec3 Anywhere(Random& random) {
        return random.Chance(0.1f) ? Vec3{0, 1, 12} : random.Between({-10, 0, -7}, {10, 0, 7});
    }

    void Play(int tick) {
        Random random{static_cast<uint64_t>(tick)};
        entities.ForEach([&](Entity entity, NavAgent& agent) {
            if (random.Chance(0.005f)) agent.goal = Anywhere(random);
            if (random.Chance(0.0005f)) entities.Destroy(entity);
        });
        entities.ForEach([&](NavObstacle& obstacle, Transform& place) {
            if (random.Chance(0.05f)) obstacle.enabled = !obstacle.enabled;
            if (random.Chance(0.05f)) place.position.z += random.Between(-0.5f, 0.5f);
        });
        if (tick % 50 == 10) entities.Create(Transform{Anywhere(random)}, NavObstacle{});
        if (tick % 70 == 30) Floor(3, 3, {-12 - random.Between(0, 12), 0, 0}); // which may add tiles
        if (tick % 20 == 0) Send(Anywhere(random), Anywhere(random));
        Run(1);
    }
    uint64_t Hash() const { return UNWRAP(snapshotter.Hash()); }

    TypeRegistry types;
    Snapshotter snapshotter;
};

} // namespace

TEST_CASE("a game that is restored in mid-walk goes on to the same hashes, on any number of threads") {
    constexpr int kTicks = 240, kEvery = 37;
    Bustle first(1);
    first.Build();
    std::vector<uint64_t> hashes;
    std::vector<Snapshot> snapshots;
    bool sawJump = false;
    for (int tick = 0; tick < kTicks; ++tick) {
        if (tick % kEvery == 0) snapshots.push_back(UNWRAP(first.snapshotter.Capture()));
        first.Play(tick);
        hashes.push_back(first.Hash());
        first.entities.ForEach([&](const NavAgent& agent) { sawJump |= agent.status == NavStatus::Jumping; });
    }
    CHECK(sawJump);
    // The Windows build runs this test too. A new version of Recast, or of the steering, changes the number.
    Array<Vec3> places;
    first.entities.ForEach<ecs::With<NavAgent>>([&](const Transform& place) { places.Push(place.position); });
    CHECK(Format("{:x}", HashName(AsText(AsBytes(places)))) == "85638fc56c94dac9");

    const auto replay = [&](Bustle& game, int index, const Snapshot& snapshot) {
        REQUIRE_OK(game.snapshotter.Restore(snapshot, {.types = game.types.Id()}));
        for (int tick = index * kEvery; tick < Min(kTicks, (index + 1) * kEvery + 5); ++tick) {
            DebugDraw lines; // looking must change nothing
            if (tick % 9 == 0) REQUIRE_OK(game.navigation.DrawDebug(lines));
            game.Play(tick);
            REQUIRE_MESSAGE(game.Hash() == hashes[tick], "from snapshot ", index, ", at tick ", tick);
        }
    };
    for (int index = static_cast<int>(snapshots.size()); index-- > 0;) {
        replay(first, index, snapshots[index]);
        Bustle fresh(2 + index % 3);
        replay(fresh, index, UNWRAP(Snapshot::Decode(UNWRAP(snapshots[index].Encode()))));
    }
}
