// Saves that were changed on purpose, with their checksums corrected.
#include "../../../engine/reflect/tests/resealed.h"
#include "fixture.h"
#include "zoo.h"

#include <xg/platform.h>
#include <xg/reflect/pools.h>

#include <limits>

namespace {

struct Zoo : SavedPlayground {
    Zoo() : SavedPlayground({.maxBodies = 16}) {
        const float heights[] = {0, 0.2f, 0.1f, 0};
        entities.Create(Transform{{9, 0.1f, 9}}, Collider{.shape = Shape::HeightField, .size = {4, 1, 4}},
                        HeightField{.heights = world.Get<Pools>().MakeList<float>(heights)});
        const Entity cart = Drop({9, 0.9f, 9}), arm = Drop({9, 4, 9});
        entities.Create(Transform{{1, 0, 0}}, Parent{cart}, Collider{.shape = Shape::Sphere});
        entities.Add(
            cart,
            Joint{.kind = JointKind::Slider, .body = cart, .motor = JointMotor::Speed, .target = -1, .strength = 9});
        entities.Add(arm, Joint{.kind = JointKind::Cone, .body = arm, .other = cart, .motor = JointMotor::Position});
        test::BuildZoo(entities, [&](int ticks) { Run(ticks); });
        save = Save();
        // The section is last, and Jolt's record ends it, before the checksum.
        const StringView text = AsText(save);
        section = text.Find("physics\2");
        jolt = text.Find(StringView("\0\5\5\0", 4), text.Find("\4jolt"));
        end = save.size() - sizeof(uint64_t);
        REQUIRE(section < jolt);
        REQUIRE(jolt < end);
    }

    template <class T>
    Array<uint8_t> With(size_t at, T value) const {
        Array<uint8_t> altered = save;
        std::memcpy(&altered[at], &value, sizeof value);
        test::Reseal(altered);
        return altered;
    }
    template <class T>
    size_t Find(T value, size_t from) const {
        const size_t at = AsText(save).Find(AsText(AsBytes(Span(&value, 1))), from);
        REQUIRE(at < end);
        return at;
    }

    /// It must be refused and change nothing, or else play on with finite numbers.
    void Try(Bytes altered) {
        log.lines.clear();
        const uint64_t before = UNWRAP(snapshotter.Hash());
        if (!Load(altered)) {
            ++refused;
            REQUIRE(UNWRAP(snapshotter.Hash()) == before);
            return;
        }
        ++loaded;
        const int lostBefore = CountNotFinite();
        for (int tick = 0; tick < 2; ++tick) (void)physics.Step(1.0f / 30);
        (void)physics.CastRay({0, 9, -3}, {0, -20, 0});
        REQUIRE(CountNotFinite() <= lostBefore);
    }
    int CountNotFinite() {
        int count = 0;
        entities.ForEach([&](const Transform& t) { count += !IsFinite(t.position.x + t.position.y + t.position.z); });
        return count;
    }

    test::LogCapture log;
    Array<uint8_t> save;
    size_t section = 0, jolt = 0, end = 0;
    int loaded = 0, refused = 0;
};

constexpr float kNotANumber = std::numeric_limits<float>::quiet_NaN();

/// XGE_TEST_LONG=1 makes the random tests this many times as long.
int Effort() { return GetEnvironment("XGE_TEST_LONG").empty() ? 1 : 100; }

} // namespace

TEST_CASE_FIXTURE(Zoo, "an honest save with one of everything loads exactly") {
    Run(20);
    const uint64_t later = UNWRAP(snapshotter.Hash());
    log.lines.clear();
    REQUIRE_OK(Load(save));
    CHECK(AsText(Save()) == AsText(save));
    Run(20);
    CHECK(UNWRAP(snapshotter.Hash()) == later);
    CHECK(log.lines.empty());
}

TEST_CASE_FIXTURE(Zoo, "any byte of Jolt's state may change") {
    for (size_t at = jolt; at < end; ++at) {
        INFO("byte ", at - jolt);
        for (const int value : {save[at] ^ 1, save[at] ^ 0x40, 0xFF}) Try(With(at, static_cast<uint8_t>(value)));
    }
    CHECK(refused > 300);
    CHECK(loaded > 500);
}

TEST_CASE_FIXTURE(Zoo, "any byte of the records may change") {
    Random random{1};
    for (size_t at = section; at < jolt; ++at) {
        INFO("byte ", at - section);
        Try(With(at, static_cast<uint8_t>(save[at] ^ (1 + random.Below(255)))));
    }
    CHECK(refused > 100);
    CHECK(loaded > 500);
}

TEST_CASE_FIXTURE(Zoo, "numbers may be extreme, in the records and the components alike") {
    constexpr float kExtremes[] = {0,    1e-44f, 1e-30f, 2e-6f, 3e-4f,     9e5f,
                                   5e8f, 9e9f,   9e14f,  1e30f, kInfinity, kNotANumber};
    std::vector<size_t> numbers; // where a float of ordinary size seems to be
    for (size_t at = 16; at + sizeof(float) <= end; ++at) {
        float value = 0;
        std::memcpy(&value, &save[at], sizeof value);
        if (Abs(value) > 0.01f && Abs(value) < 500) numbers.push_back(at);
    }
    Random random{2};
    for (int round = 0; round < 1500 * Effort(); ++round) {
        INFO("round ", round);
        Array<uint8_t> altered = save;
        for (uint32_t left = 1 + random.Below(4); left > 0; --left) {
            const float value = kExtremes[random.Below(std::size(kExtremes))] * (random.Chance(0.3f) ? -1.0f : 1.0f);
            std::memcpy(&altered[numbers[random.Below(static_cast<uint32_t>(numbers.size()))]], &value, sizeof value);
        }
        test::Reseal(altered);
        Try(altered);
    }
    CHECK(loaded > 500);
}

TEST_CASE_FIXTURE(Zoo, "many components may be at the edge of their ranges at once, and what follows can be saved") {
    constexpr float kEdges[] = {0, 1e-38f, 1.1e-6f, 3e-4f, 30, 9e5f, 3e8f, 9e11f};
    Random random{3};
    const auto stretch = [&](auto&... numbers) {
        for (float* number : {&numbers...})
            if (random.Chance(0.15f))
                *number = kEdges[random.Below(std::size(kEdges))] * (random.Chance(0.2f) ? -1.0f : 1.0f);
    };
    for (int round = 0; round < 200 * Effort(); ++round) {
        INFO("round ", round);
        REQUIRE_OK(Load(save));
        for (int tick = 0; tick < 3; ++tick) {
            entities.ForEach([&](Transform& t) { stretch(t.position.y, t.rotation.w, t.scale.x, t.scale.y); });
            entities.ForEach([&](Collider& c) { stretch(c.size.z, c.radius, c.offset.x, c.friction, c.bounce); });
            entities.ForEach([&](RigidBody& b) {
                stretch(b.mass, b.gravityScale, b.drag, b.velocity.x, b.angularVelocity.y, b.force.z, b.torque.x);
            });
            entities.ForEach([&](Character& c) {
                stretch(c.radius, c.height, c.maxSlope, c.stepHeight, c.strength, c.move.x, c.jump);
            });
            entities.ForEach([&](Joint& j) {
                stretch(j.anchor.x, j.axis.y, j.otherAnchor.z, j.min, j.max, j.target, j.strength, j.twist, j.aim.x);
            });
            (void)physics.Step(0.05f);
        }
        REQUIRE(CountNotFinite() == 0);
        Try(Save());
    }
    CHECK(refused == 0);
}

TEST_CASE_FIXTURE(Zoo, "wrong ids and counts are refused with their cause") {
    const size_t count = jolt + 4 + 1 + 4 + 12; // after the version, the list of parts, the step and gravity
    CHECK_ERROR(Load(With(count, UINT32_MAX)), Code::InvalidData, "the number of bodies is wrong");
    CHECK_ERROR(Load(With(count + 4, 77U)), Code::InvalidData, "a body has the wrong id");
    CHECK_ERROR(Load(With(count + 8, true)), Code::InvalidData, "a static body is awake");
    CHECK_ERROR(Load(With(Find(floor, section), Entity{1, 1})), Code::InvalidData, "an entity has two bodies");
    CHECK_ERROR(Load(With(Find(floor, section), Entity{})), Code::InvalidData, "free slots contradict");
}

TEST_CASE_FIXTURE(Zoo, "a body may name any entity, at no cost") {
    REQUIRE_OK(Load(With(Find(floor, section), Entity{UINT32_MAX - 1, 1})));
    Run(1);
    CHECK(physics.CastRay({20, 1, 20}, {0, -2, 0}).entity == floor);
}

TEST_CASE_FIXTURE(Zoo, "numbers that cannot be right give way to the records, the components and the project") {
    const Vec3 floorCentre{0, -0.5f, 0};
    const auto loadAndFindFloor = [&](Bytes altered, StringView warning) {
        const test::LogCapture heard; // a new one, since a sink hears a repeated warning only once
        REQUIRE_OK(Load(altered));
        Run(1);
        CHECK(physics.CastRay({20, 1, 20}, {0, -2, 0}).distance == About(1));
        if (!warning.empty()) CHECK(heard.Contains(warning));
    };
    for (const float height : {kNotANumber, 1e30f, -9.0f})
        loadAndFindFloor(With(Find(floorCentre, jolt), Vec3{0, height, 0}), "play goes on from poses and velocities");
    loadAndFindFloor(With(Find(Vec3{100, 1, 100}, section), kNotANumber),
                     "the saved body of entity 0v1 is left out: its size");

    loadAndFindFloor(With(Find(-9.81f, jolt), 50.0f), "");
    const Entity ball = Drop({20, 5, 20});
    Run(10);
    CHECK(Place(ball).y < 5);
}
