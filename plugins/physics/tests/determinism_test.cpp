#include "fixture.h"

#include <xg/ecs/snapshot.h>
#include <xg/math/random.h>

namespace {

/// A heap in which things keep coming, going, joining and being pushed, all decided by the tick's number.
struct Brawl : Playground {
    explicit Brawl(uint32_t threads) : Playground({.maxBodies = 1024}, threads) {
        REQUIRE_OK(ecs::AddWorldSection(snapshotter, world));
        REQUIRE_OK(physics.AddSectionTo(snapshotter));
        REQUIRE_OK((types.Add<Transform, WorldTransform, Collider, RigidBody, Character, Joint>()));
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

    TypeRegistry types;
    Snapshotter snapshotter;
};

} // namespace

TEST_CASE("every tick is the same on any number of threads, after a rewind, and after loading elsewhere") {
    constexpr uint64_t kTicks = 300;
    Brawl reference(1);
    std::vector<uint64_t> hashes;
    std::vector<Array<uint8_t>> saves;
    for (uint64_t tick = 0; tick < kTicks; ++tick) {
        if (tick % 70 == 0) saves.push_back(UNWRAP(UNWRAP(reference.snapshotter.Capture()).Encode()));
        hashes.push_back(reference.Tick(tick));
    }
    CHECK(reference.heard.size() > 200);

    const auto playOn = [&](Brawl& brawl, size_t save) {
        REQUIRE_OK(brawl.snapshotter.Restore(UNWRAP(Snapshot::Decode(saves[save])), {.types = brawl.types.Id()}));
        for (uint64_t tick = save * 70; tick < kTicks; ++tick)
            REQUIRE_MESSAGE(brawl.Tick(tick) == hashes[tick], "tick ", tick, " from save ", save);
    };
    for (size_t save = 0; save < saves.size(); ++save) {
        Brawl elsewhere(save % 2 ? 2 : 8);
        playOn(elsewhere, save);
    }
    playOn(reference, 2);
}
