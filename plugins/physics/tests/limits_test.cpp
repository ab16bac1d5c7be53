#include "fixture.h"

TEST_CASE("a body past maxBodies is logged and left out") {
    Playground ground({.maxBodies = 2});
    const test::LogCapture log;
    ground.Drop({0, 5, 0});
    ground.Run(1);
    CHECK(log.lines.empty());
    const Entity past = ground.Drop({3, 5, 0});
    ground.Run(5);
    CHECK(log.Contains("there are already 2 bodies, which is physics.maxBodies"));
    CHECK(ground.Place(past).y == 5);
}

TEST_CASE("contacts past twice maxBodies, or 1,024, fail the step") {
    const auto stepHeapOf = [](int count) {
        Playground ground({.maxBodies = 64});
        for (int body = 0; body < count; ++body) ground.Drop({float(body) / 1000, 5, 0}, {.shape = Shape::Sphere});
        return ground.physics.Step(1.0f / 60);
    };
    REQUIRE_OK(stepHeapOf(45));                                                // 990 pairs
    CHECK_ERROR(stepHeapOf(46), Code::LimitExceeded, "too many bodies touch"); // 1,035
}

TEST_CASE_FIXTURE(Playground, "a step is at most a second") {
    REQUIRE_OK(physics.Step(1));
    CHECK_ERROR(physics.Step(1.001f), Code::InvalidArgument, "a step is 0 to 1 second");
}
