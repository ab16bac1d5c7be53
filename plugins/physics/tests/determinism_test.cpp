#include "fixture.h"

#include <xg/math/random.h>

#include <limits>

namespace {

/// A heap in which things keep coming, going, joining and being pushed, all decided by the tick's number.
struct Brawl : SavedPlayground {
    explicit Brawl(uint32_t threads) : SavedPlayground({.maxBodies = 1024}, threads) {
        entities.Create(Transform{}, Collider{.size = {3, 3, 3}, .trigger = true});
        entities.Create(Transform{{3, 0, 0}}, Character{});
    }

    /// The edits come after the step, so that a capture holds some that physics has not seen.
    uint64_t Tick(uint64_t tick) {
        Run(1);
        Random random{tick};
        std::vector<Entity> bodies;
        entities.ForEach<ecs::With<RigidBody>>([&](Entity entity) { bodies.push_back(entity); });
        const auto any = [&] {
            return bodies.empty() ? Entity() : bodies[random.Below(static_cast<uint32_t>(bodies.size()))];
        };
        if (tick < 150 || tick % 20 == 0) {
            const Vec3 place = random.Between({-3, 2, -3}, {3, 5, 3});
            Drop(place,
                 {.shape = Shape(random.Below(4)), .mesh = "builtin:cone", .reportContacts = random.Chance(0.5f)});
        }
        if (random.Chance(0.3f) && tick < 200) entities.Destroy(any());
        if (const Entity a = any(), b = any(); random.Chance(0.1f) && a != b)
            entities.Add(a, Joint{JointKind(random.Below(3)), a, b});
        if (auto* body = random.Chance(0.1f) ? entities.Get<RigidBody>(any()) : nullptr) body->force.y = 200;
        entities.ForEach(
            [&](Character& c, const Transform& place) { c.move = Cross(kUp, place.position) - place.position * 0.1f; });
        return UNWRAP(snapshotter.Hash());
    }
};

/// Too many things for maxBodies, which keep being spoiled in every way that loses a body or a joint, and mended.
struct Junkyard : SavedPlayground {
    explicit Junkyard(uint64_t gameSeed) : SavedPlayground({.maxBodies = 10}), seed(gameSeed) {}

    uint64_t Tick(uint64_t tick) {
        Run(1);
        Random random{seed << 32 | tick};
        std::vector<Entity> things;
        entities.ForEach([&](Entity entity, const Collider&) { things.push_back(entity); });
        std::erase(things, floor);
        if (things.size() < 3 || (things.size() < 16 && random.Chance(0.4f))) {
            Mend(entities.Create(), random);
        } else {
            const auto any = [&] { return things[random.Below(static_cast<uint32_t>(things.size()))]; };
            const Entity thing = any();
            const Entity other = any();
            if (random.Chance(0.15f)) {
                entities.Destroy(thing);
            } else {
                Mend(thing, random);
                if (random.Chance(0.4f)) entities.Add(thing, Joint{JointKind(random.Below(3)), thing, other});
                if (random.Chance(0.6f)) Spoil(thing, random);
            }
        }
        // These mend a thing without writing to it.
        if (tick % 23 == 0) entities.Get<Transform>(holder)->scale.y = float(tick / 23 % 2);
        if (tick % 31 == 0)
            for (const Entity thing : things) entities.Remove<Parent>(thing);
        return UNWRAP(snapshotter.Hash());
    }

    void Mend(Entity thing, Random& random) {
        entities.Add(thing, Transform{random.Between({-2, 0.5f, -2}, {2, 2, 2})});
        entities.Add(thing, Collider{.shape = Shape(random.Below(4)), .mesh = "builtin:cube", .reportContacts = true});
        entities.Add(thing, RigidBody{.motion = random.Chance(0.2f) ? Motion::Kinematic : Motion::Dynamic});
        entities.Remove<Character>(thing);
        if (random.Chance(0.2f)) entities.Add(thing, Character{.move = {1, 0, 0}});
    }

    void Spoil(Entity thing, Random& random) {
        const float numbers[] = {0, -1, 1e30f, kInfinity, std::numeric_limits<float>::quiet_NaN()};
        const float bad = numbers[random.Below(std::size(numbers))];
        switch (random.Below(16)) {
        case 0: entities.Get<Transform>(thing)->scale.x = bad; break;
        case 1: entities.Get<Transform>(thing)->position.x = bad; break;
        case 2: entities.Remove<Transform>(thing); break;
        case 3: entities.Add(thing, Parent{holder}); break;
        case 4: entities.Add(thing, Collider{.size = {1, bad, 1}}); break;
        case 5: entities.Add(thing, Collider{.radius = bad, .friction = bad}); break;
        case 6: entities.Add(thing, Collider{.shape = Shape::Convex, .mesh = "builtin:teapot"}); break;
        case 7: entities.Add(thing, Collider{.shape = Shape::Convex}); break;
        case 8: entities.Add(thing, Collider{.shape = Shape::Mesh, .mesh = "builtin:cube"}); break;
        case 9: entities.Get<RigidBody>(thing)->mass = bad; break;
        case 10: entities.Get<RigidBody>(thing)->velocity.y = bad; break;
        case 11: entities.Add(thing, Character{.radius = bad}); break;
        case 12: entities.Add(thing, Character{.maxSlope = bad, .stepHeight = bad}); break;
        case 13: entities.Add(thing, Joint{.kind = JointKind::Hinge, .body = thing, .axis = {bad, 0, 0}}); break;
        case 14:
            entities.Add(thing, Joint{.kind = JointKind::Distance, .body = thing, .limited = true, .min = bad});
            break;
        default: // it flies out of range
            entities.Get<Transform>(thing)->position.x = 9.99e8f;
            entities.Add(thing, Character{.move = {9e8f, 0, 0}});
        }
    }

    uint64_t seed;
    Entity holder = entities.Create(Transform{});
};

} // namespace

TEST_CASE("every tick is the same on any number of threads, after a rewind, and after loading elsewhere") {
    constexpr uint64_t kTicks = 300;
    Brawl reference(1);
    std::vector<uint64_t> hashes;
    std::vector<Array<uint8_t>> saves;
    for (uint64_t tick = 0; tick < kTicks; ++tick) {
        if (tick % 70 == 0) saves.push_back(reference.Save());
        hashes.push_back(reference.Tick(tick));
    }
    CHECK(reference.heard.size() > 200);

    const auto playOn = [&](Brawl& brawl, size_t save) {
        REQUIRE_OK(brawl.Load(saves[save]));
        for (uint64_t tick = save * 70; tick < kTicks; ++tick)
            REQUIRE_MESSAGE(brawl.Tick(tick) == hashes[tick], "tick ", tick, " from save ", save);
    };
    for (size_t save = 0; save < saves.size(); ++save) {
        Brawl elsewhere(save % 2 ? 2 : 8);
        playOn(elsewhere, save);
    }
    playOn(reference, 2);
}

TEST_CASE("colliders and joints that are refused, or cease to be, do not make a restored game differ") {
    const test::LogCapture log;
    for (uint64_t seed = 1; seed <= 6; ++seed) {
        Junkyard reference(seed), loading(seed), rewinding(seed);
        for (uint64_t tick = 0; tick < 250; ++tick) {
            INFO("seed ", seed, ", tick ", tick);
            REQUIRE_OK(loading.Load(reference.Save()));
            const uint64_t hash = reference.Tick(tick);
            REQUIRE(loading.Tick(tick) == hash);

            const Snapshot before = UNWRAP(rewinding.snapshotter.Capture());
            rewinding.Tick(tick + 1000);
            rewinding.Tick(tick + 2000);
            REQUIRE_OK(rewinding.snapshotter.Restore(before));
            REQUIRE(rewinding.Tick(tick) == hash);
        }
    }
    for (const char* text : {"physics.maxBodies", "scale is zero", "not finite", "teapot", "needs a mesh", "its mass",
                             "needs a radius", "has no joint", "moved out of range"})
        CHECK_MESSAGE(log.Contains(text), text);
    CHECK_FALSE(log.Contains("the saved"));
}
