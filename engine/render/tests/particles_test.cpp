#include "stage.h"

#include <xg/render/particles.h>
#include <xg/scene/transforms.h>

using namespace test;

namespace {

void Age(Stage& stage, int tenths) {
    for (int tenth = 0; tenth < tenths; ++tenth) {
        REQUIRE_OK(UpdateTransforms(stage.world));
        REQUIRE_OK(UpdateParticles(stage.world, 0.1f));
    }
}

constexpr ParticleEmitter kExactRed{.rate = 0,
                                    .lifetime = 2,
                                    .speed = 1,
                                    .variety = 0,
                                    .spread = 0,
                                    .startSize = 0.4f,
                                    .endSize = 0.4f,
                                    .startColor = kRed,
                                    .endColor = kRed};

} // namespace

TEST_CASE("a burst flies, falls, fades and takes its entity with it, in one draw") {
    Stage stage;
    const uint32_t drawsBefore = stage.Draw().drawCalls;
    ParticleEmitter emitter = kExactRed;
    emitter.burst = 500;
    emitter.destroyWhenDone = true;
    emitter.gravity = {1, 0, 0};
    emitter.endColor = kBlue;
    const Entity entity = stage.entities.Create(Transform{{0, -0.5f, 0}}, emitter);
    Age(stage, 10);
    stage.Shoot();
    CHECK(stage.At(0.5f, 0.5f) == Near({0.5f, 0, 0.5f}));
    CHECK(stage.At(0, -0.5f) == Near(0));
    CHECK(stage.Draw().drawCalls == drawsBefore + 1);
    Age(stage, 11);
    CHECK_FALSE(stage.entities.IsAlive(entity));
}

TEST_CASE("a moving emitter leaves a trail, which solid things hide") {
    Stage stage;
    ParticleEmitter emitter = kExactRed;
    emitter.rate = 50;
    emitter.speed = 0;
    emitter.lifetime = 1;
    const Entity entity = stage.entities.Create(Transform{{-0.9f, 0, 0}}, emitter);
    stage.AddSquare({0.3f, 0, 1}, 0.2f, kGreen);
    for (int step = 0; step < 17; ++step, stage.Edit<Transform>(entity).position.x += 0.1f) Age(stage, 1);
    stage.Shoot();
    CHECK(stage.At(0.65f, 0) == Near(kRed));
    CHECK(stage.At(0.3f, 0) == Near(kGreen));
    CHECK(stage.At(-0.1f, 0) == Near(kRed));
    CHECK(stage.At(-0.75f, 0) == Near(0));
}
