#include "fixture.h"

namespace {

struct Walker : Playground {
    Character& State() { return *entities.Get<Character>(hero); }
    Vec3 Walk(Vec3 velocity, int ticks) {
        State().move = velocity;
        Run(ticks);
        return Place(hero);
    }

    Entity hero = entities.Create(Transform{{0, 0.1f, 0}}, Character{});
};

} // namespace

TEST_CASE_FIXTURE(Walker, "it climbs a step but not a wall") {
    const Entity step = Wall({3, 0.15f, 0}, {2, 0.3f, 4});
    Wall({5, 0.5f, 0}, {2, 1, 4});
    const Vec3 end = Walk({3, 0, 0}, 120);
    CHECK(end.x == About(3.63f));
    CHECK(end.y == About(0.3f));
    CHECK(State().ground == step);
}

TEST_CASE("it climbs and stands on a gentle slope, and not a steep one") {
    for (const float angle : {0.5f, 1.1f}) {
        Walker walker;
        walker.Wall({3, 0, 0}, {20, 0.01f, 4}, Quat::FromAxisAngle({0, 0, 1}, angle));
        const Vec3 top = walker.Walk({3, 0, 0}, 150), rest = walker.Walk({}, 60);
        CHECK((top.y > 1.5f) == (angle < 0.8f));
        CHECK(rest.y == About(angle < 0.8f ? top.y : 0));
    }
}

TEST_CASE_FIXTURE(Walker, "it jumps as high as its speed allows, unless there is a ceiling") {
    Walk({}, 20);
    REQUIRE(State().grounded);
    State().jump = 5;
    CHECK(Walk({}, 30).y == About(1.3f, 0.08f));
    CHECK_FALSE(State().grounded);
    Walk({}, 40);
    Wall({0, 2.5f, 0}, {4, 1, 4});
    State().jump = 5;
    CHECK(Walk({}, 20).y == About(0));
}

TEST_CASE_FIXTURE(Walker, "a moving platform carries it") {
    const Entity lift = Drop({0, 1, 0}, {.size = {3, 0.2f, 3}}, {.motion = Motion::Kinematic});
    entities.Get<Transform>(hero)->position.y = 1.2f;
    Walk({}, 20);
    for (int tick = 0; tick < 120; ++tick) {
        entities.Get<Transform>(lift)->position += Vec3{2, 1, 0} / 60;
        Run(1);
    }
    CHECK(Distance(Walk({}, 30), {4, 3.1f, 0}) < 0.1f);
}

TEST_CASE_FIXTURE(Walker, "it pushes props, enters triggers, and is stopped by another") {
    const Entity zone = entities.Create(Transform{{0, 1, 2}}, Collider{.trigger = true});
    entities.Create(Transform{{0, 0, 5}}, Character{});
    CHECK(Walk({0, 0, 3}, 120).z == About(4.28f, 0.05f));
    REQUIRE(heard.size() == 2);
    CHECK((heard[0].Other(hero) == zone && heard[1].kind == ContactKind::Ended));
    const Entity crate = Drop({2, 0.5f, 4.28f}, {}, {.mass = 5});
    Walk({3, 0, 0}, 90);
    CHECK(Place(crate).x > 3);
}
