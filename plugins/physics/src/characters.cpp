// Characters walk before the bodies step. One that rides a platform walks as the platform sees it, while that still
// stands where it was, and is then moved as far as the platform will move.
#include "simulation.h"

namespace xg::physics {
namespace {

constexpr float kSlowestRise = 0.1f; // from the ground, in metres a second

/// Collides as a character on that layer does.
struct Obstacles {
    Obstacles(const JPH::PhysicsSystem& system, const Character& character)
        : trees(system.GetDefaultBroadPhaseLayerFilter(Layers::Encode(character.layer, Layers::kMovingTree))),
          layers(system.GetDefaultLayerFilter(Layers::Encode(character.layer, Layers::kMovingTree))) {}

    JPH::DefaultBroadPhaseLayerFilter trees;
    JPH::DefaultObjectLayerFilter layers;
};

/// Shows a character the world as its platform sees it.
class Ride final : public JPH::CharacterContactListener {
public:
    Ride(const JPH::Body* ridden, Vec3 speed) : platform(ridden), velocity(ToJolt(speed)) {}

    void OnAdjustBodyVelocity(const JPH::CharacterVirtual*, const JPH::Body& body, JPH::Vec3& linear,
                              JPH::Vec3& angular) override {
        if (&body == platform) {
            linear = angular = JPH::Vec3::sZero();
        } else {
            linear -= velocity;
        }
    }

private:
    const JPH::Body* platform;
    JPH::Vec3 velocity;
};

bool IsOnGround(const JPH::CharacterVirtual& character) {
    return character.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
}

/// The straight line that takes a point of the body to where it will be after the step, over the step's length.
Vec3 VelocityOn(const JPH::Body& body, JPH::Vec3Arg point, float seconds) {
    const JPH::Vec3 spin = body.GetAngularVelocity(), arm = point - body.GetCenterOfMassPosition();
    if (spin.IsNearZero()) return FromJolt(body.GetLinearVelocity());
    const JPH::Quat turn = JPH::Quat::sRotation(spin.Normalized(), spin.Length() * seconds);
    return FromJolt(body.GetLinearVelocity() + (turn * arm - arm) / seconds);
}

/// Takes away the part of a level velocity that runs into walls.
Vec3 AlongWalls(const JPH::CharacterVirtual& character, Vec3 drift) {
    for (const auto& contact : character.GetActiveContacts()) {
        if (!contact.mHadCollision || !character.IsSlopeTooSteep(contact.mSurfaceNormal)) continue;
        const Vec3 level{contact.mContactNormal.GetX(), 0, contact.mContactNormal.GetZ()};
        if (LengthSquared(level) < 0.25f) continue; // a ceiling
        const Vec3 out = Normalize(level);
        const float retreat = Min(Dot(FromJolt(contact.mLinearVelocity), out), 0.0f);
        drift -= out * Min(Dot(drift, out) - retreat, 0.0f);
    }
    return drift;
}

} // namespace

void Simulation::InstantiateCharacter(uint32_t slot, const JPH::Shape* shape) {
    const BodyRecord& record = bodies[slot];
    JPH::CharacterVirtualSettings settings;
    settings.mID = JPH::CharacterID(slot); // the default is a counter of the whole process
    settings.mShape = shape;
    settings.mMaxSlopeAngle = record.character.maxSlope;
    settings.mMaxStrength = record.character.strength;
    settings.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), -record.character.radius);
    if (shapes.AreFlat()) settings.mCharacterPadding = 0; // it then only holds the inner body
    // A character gets an inner body, so that triggers, queries and other characters can hit it.
    settings.mInnerBodyShape = shape;
    settings.mInnerBodyIDOverride = IdOf(slot);
    settings.mInnerBodyLayer = Layers::Encode(record.character.layer, Layers::kMovingTree);
    characters[slot] =
        new JPH::CharacterVirtual(&settings, ToJolt(record.pose.position), JPH::Quat::sIdentity(), &system);
}

void Simulation::FindGround(uint32_t slot, JPH::TempAllocator& scratch) {
    const Obstacles obstacles(system, bodies[slot].character);
    characters[slot]->RefreshContacts(obstacles.trees, obstacles.layers, {}, {}, scratch);
}

void Simulation::Arrive(uint32_t slot, JPH::TempAllocator& scratch) {
    Character& state = bodies[slot].character;
    state.velocity -= std::exchange(state.carried, {});
    FindGround(slot, scratch);
}

void Simulation::Crouch(uint32_t slot, JPH::TempAllocator& scratch) {
    constexpr float kDeepestOverlap = 0.03f; // its own padding is 0.02
    BodyRecord& record = bodies[slot];
    Character wanted = record.character;
    wanted.crouching = wanted.crouch;
    const Result<ShapeRef> shape = shapes.Make(CapsuleOf(wanted), {1, 1, 1});
    const Obstacles obstacles(system, wanted);
    JPH::CharacterVirtual& character = *characters[slot];
    if (!shape || !character.SetShape(*shape, wanted.crouch ? FLT_MAX : kDeepestOverlap, obstacles.trees,
                                      obstacles.layers, {}, {}, scratch))
        return;
    character.SetInnerBodyShape(*shape);
    character.SetPosition(character.GetPosition()); // puts the inner body exactly where a restore would
    record.character = wanted;
    record.collider = CapsuleOf(wanted);
}

void Simulation::Walk(uint32_t slot, float seconds, JPH::TempAllocator& scratch, bool isAlone) {
    Character& state = bodies[slot].character;
    JPH::CharacterVirtual& character = *characters[slot];
    const Obstacles obstacles(system, state);
    const bool keptToGround = state.grounded && state.velocity.y - state.carried.y < kSlowestRise;
    if (isAlone || (state.grounded && !Find(character.GetGroundBodyID()))) FindGround(slot, scratch);
    // A client shows its platform a little in the past, so the server's character may be above it.
    if (isAlone && keptToGround && state.carried != Vec3{} && !IsOnGround(character))
        character.StickToFloor({0, -state.stepHeight, 0}, obstacles.trees, obstacles.layers, {}, {}, scratch);
    if (state.crouch != state.crouching) Crouch(slot, scratch);
    if (!isAlone) NoteDeparture(*Find(IdOf(slot)));

    const JPH::Body* floor = IsOnGround(character) ? Find(character.GetGroundBodyID()) : nullptr;
    const bool isOnPlatform = floor && floor->IsKinematic();
    Vec3 floorVelocity = floor ? VelocityOn(*floor, character.GetPosition(), seconds) : Vec3{};
    if (isAlone && isOnPlatform && state.grounded) floorVelocity = state.carried; // since platforms now stand still
    const bool stands = floor && (keptToGround || state.velocity.y - floorVelocity.y < kSlowestRise);
    // A jerk carries it, but may be a teleport, whose speed it must not keep.
    const bool isJerked = stands && !isAlone && state.jump == 0 && IsJerk(floor->GetID().GetIndex(), seconds);
    if (!isJerked) state.carried = stands ? floorVelocity : Vec3{state.carried.x, 0, state.carried.z};

    const Vec3 gravity = FromJolt(system.GetGravity()) * state.gravityScale;
    Vec3 velocity = state.carried + Vec3{state.move.x, stands ? 0 : state.velocity.y, state.move.z};
    if (state.jump != 0) velocity.y = state.carried.y + std::exchange(state.jump, 0.0f);
    if (!stands) velocity += gravity * seconds; // it would slide down a slope that it can stand on

    const Vec3 frame = stands && isOnPlatform ? state.carried : Vec3{};
    const bool rides = stands && isOnPlatform && !isAlone &&
                       !(floor->GetLinearVelocity().IsNearZero(0) && floor->GetAngularVelocity().IsNearZero(0));
    Ride ride(floor, floorVelocity);
    JPH::CharacterVirtual::ExtendedUpdateSettings settings;
    settings.mWalkStairsStepUp = {0, state.stepHeight, 0};
    settings.mStickToFloorStepDown = {0, -state.stepHeight, 0};
    // It looks for the tread from above the step's edge, since a bevel there is too steep to count as one.
    settings.mWalkStairsStepForwardTest = Max(settings.mWalkStairsStepForwardTest, state.radius);
    // A shorter step would not clear its own padding, and a slow walker would drop back.
    settings.mWalkStairsMinStepForward = Max(settings.mWalkStairsMinStepForward, state.radius / 4);
    const Vec3 placeBefore = FromJolt(character.GetPosition());
    const float heightBefore = placeBefore.y;
    character.SetLinearVelocity(ToJolt(velocity - frame));
    character.SetListener(rides ? &ride : nullptr);
    character.ExtendedUpdate(seconds, ToJolt(gravity), settings, obstacles.trees, obstacles.layers, {}, {}, scratch);
    // On stairs whose treads are shorter than its radius, that look meets the next step. So it then looks nearer.
    const Vec3 wanted = (velocity - frame) * Vec3{seconds, 0, seconds};
    const bool isHeldUp = Dot(FromJolt(character.GetPosition()) - placeBefore, wanted) < LengthSquared(wanted) / 2;
    if (isHeldUp && state.stepHeight > 0 && character.CanWalkStairs(ToJolt(velocity - frame))) {
        const JPH::Vec3 ahead = ToJolt(Normalize(wanted));
        const float shortLook = JPH::CharacterVirtual::ExtendedUpdateSettings().mWalkStairsStepForwardTest;
        character.WalkStairs(seconds, settings.mWalkStairsStepUp, ahead * settings.mWalkStairsMinStepForward,
                             ahead * shortLook, JPH::Vec3::sZero(), obstacles.trees, obstacles.layers, {}, {}, scratch);
    }
    character.SetListener(nullptr);

    velocity = FromJolt(character.GetLinearVelocity());
    const float rise = (character.GetPosition().GetY() - heightBefore) / seconds;
    if (velocity.y > 0 && rise < velocity.y / 2) velocity.y = Max(rise, 0.0f); // under a ceiling
    if (rides) {
        const JPH::Vec3 reached = character.GetPosition();
        character.SetPosition(reached + ToJolt(VelocityOn(*floor, reached, seconds) * seconds));
    }
    state.velocity = velocity + frame;
    if (!stands && state.carried != Vec3{}) state.carried = AlongWalls(character, state.carried);
    state.grounded = IsOnGround(character);
    const JPH::BodyID ground = character.GetGroundBodyID();
    state.ground = state.grounded && Find(ground) ? bodies[ground.GetIndex()].entity : Entity();
    bodies[slot].pose.position = FromJolt(character.GetPosition());
}

} // namespace xg::physics
