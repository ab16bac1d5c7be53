#include "settling.h"

#include <xg/physics/components.h>
#include <xg/scene/components.h>
#include <xg/scene/membership.h>

namespace xg {
namespace {

// In metres, metres a second and radians a second. A body that starts a little inside the floor rises.
constexpr float kMostDrift = 0.05f, kMostRise = 0.1f, kMostSpin = 0.1f;
constexpr float kLeastAlignment = 0.9988f; // the cosine of half of 0.1 radians

/// Whether a displacement or a velocity is about nothing, or straight down.
bool IsFall(Vec3 motion, Vec3 gravity) {
    const Vec3 down = Length(gravity) > 0 ? Normalize(gravity) : Vec3{};
    const float drop = Dot(motion, down);
    return drop > -kMostRise && Length(motion - down * drop) < kMostDrift;
}

class Settler {
public:
    Settler(ecs::World& world, Vec3 pull, const DrivenValues& driven, float unitsPerMetre = 1)
        : entities(world.Id()), gravity(pull), values(driven), metre(unitsPerMetre) {}

    template <class Body, class Walker>
    void Run() {
        entities.ForEach<ecs::With<SceneMember>, ecs::Without<Walker>>(
            [&](Entity entity, const Transform& now, const Body& body) { Consider(entity, now, body); });
        entities.ForEach<ecs::With<SceneMember>>(
            [&](Entity entity, const Transform& now, const Walker& walker) { Consider(entity, now, walker); });
    }

private:
    bool HasOnlyFallen(Entity entity, Vec3 shift, Vec3 velocity, float gravityScale) const {
        if (const auto* parent = entities.Get<const Parent>(entity))
            if (const auto* above = entities.Get<const WorldTransform>(parent->entity))
                shift = TransformVector(above->matrix, shift);
        return IsFall(shift / metre, gravity * gravityScale) && IsFall(velocity / metre, gravity * gravityScale);
    }

    void Consider(Entity entity, const Transform& now, const RigidBody& body) const {
        Transform pose;
        RigidBody given;
        if (body.motion != Motion::Dynamic || !values.ReadContent(entity, pose) || !values.ReadContent(entity, given))
            return;
        const bool hasTurned = Abs(Dot(Normalize(pose.rotation), Normalize(now.rotation))) < kLeastAlignment ||
                               Length(body.angularVelocity) > kMostSpin;
        if (hasTurned || !HasOnlyFallen(entity, now.position - pose.position, body.velocity, body.gravityScale)) return;
        given.velocity = body.velocity;
        given.angularVelocity = body.angularVelocity;
        values.Drive(entity, Transform{now.position, now.rotation, pose.scale});
        values.Drive(entity, given);
    }

    void Consider(Entity entity, const Transform& now, const Character& walker) const {
        Transform pose;
        Character given;
        if (!values.ReadContent(entity, pose) || !values.ReadContent(entity, given) ||
            !HasOnlyFallen(entity, now.position - pose.position, walker.velocity, walker.gravityScale))
            return;
        pose.position = now.position;
        given.velocity = walker.velocity;
        given.grounded = walker.grounded;
        given.ground = walker.ground;
        given.carried = walker.carried;
        values.Drive(entity, pose);
        values.Drive(entity, given);
    }

    void Consider(Entity entity, const Transform& now, const RigidBody2D& body) const {
        Transform pose;
        RigidBody2D given;
        if (body.motion != Motion::Dynamic || !values.ReadContent(entity, pose) || !values.ReadContent(entity, given))
            return;
        const bool hasTurned = Abs(Dot(Normalize(pose.rotation), Normalize(now.rotation))) < kLeastAlignment ||
                               Abs(body.angularVelocity) > kMostSpin;
        const Vec3 position{now.position.x, now.position.y, pose.position.z},
            velocity{body.velocity.x, body.velocity.y, 0};
        if (hasTurned || !HasOnlyFallen(entity, position - pose.position, velocity, body.gravityScale)) return;
        given.velocity = body.velocity;
        given.angularVelocity = body.angularVelocity;
        values.Drive(entity, Transform{position, now.rotation, pose.scale});
        values.Drive(entity, given);
    }

    void Consider(Entity entity, const Transform& now, const Character2D& walker) const {
        Transform pose;
        Character2D given;
        if (!values.ReadContent(entity, pose) || !values.ReadContent(entity, given)) return;
        const Vec3 position{now.position.x, now.position.y, pose.position.z},
            velocity{walker.velocity.x, walker.velocity.y, 0};
        if (!HasOnlyFallen(entity, position - pose.position, velocity, walker.gravityScale)) return;
        pose.position = position;
        given.velocity = walker.velocity;
        given.grounded = walker.grounded;
        given.ground = walker.ground;
        given.groundNormal = walker.groundNormal;
        given.carried = walker.carried;
        values.Drive(entity, pose);
        values.Drive(entity, given);
    }

    ecs::Entities entities;
    Vec3 gravity;
    const DrivenValues& values;
    float metre;
};

template <class Body, class Walker>
void ResetSettled(ecs::World& world, const MergedWorld& merged) {
    ecs::Entities entities(world.Id());
    entities.ForEach([&](Entity entity, const Body& body) {
        if (body.motion == Motion::Dynamic) merged.resetDriven(entity);
    });
    entities.ForEach([&](Entity entity, const Walker&) { merged.resetDriven(entity); });
}

} // namespace

void DriveSettledBodies(ecs::World& world, Vec3 gravity, const DrivenValues& values) {
    Settler(world, gravity, values).Run<RigidBody, Character>();
}

void DriveSettledBodies(ecs::World& world, const Physics2DConfig& config, const DrivenValues& values) {
    Settler(world, {config.gravity.x, config.gravity.y, 0}, values, config.pixelsPerMetre)
        .Run<RigidBody2D, Character2D>();
}

void ResetSettledBodies(ecs::World& world, const MergedWorld& merged) {
    ResetSettled<RigidBody, Character>(world, merged);
}

void ResetSettledBodies2D(ecs::World& world, const MergedWorld& merged) {
    ResetSettled<RigidBody2D, Character2D>(world, merged);
}

} // namespace xg
