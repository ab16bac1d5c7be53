#include "simulation.h"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>

#include <algorithm>

namespace xg::physics {
namespace {

JPH::BodyCreationSettings SettingsFor(const BodyRecord& record, const JPH::Shape* shape) {
    const auto motion = record.kind == BodyKind::Static      ? JPH::EMotionType::Static
                        : record.kind == BodyKind::Kinematic ? JPH::EMotionType::Kinematic
                                                             : JPH::EMotionType::Dynamic;
    JPH::BodyCreationSettings settings(shape, ToJolt(record.pose.position), ToJolt(record.pose.rotation), motion,
                                       Layers::Encode(record.collider.layer, record.kind != BodyKind::Static));
    settings.mFriction = record.collider.friction;
    settings.mRestitution = record.collider.bounce;
    settings.mIsSensor = record.collider.trigger;
    if (record.kind == BodyKind::Kinematic) { // a mesh has no inertia to compute
        settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
        settings.mMassPropertiesOverride.SetMassAndInertiaOfSolidBox(JPH::Vec3::sOne(), 1);
    } else if (record.kind == BodyKind::Dynamic) {
        const RigidBody& body = record.body;
        settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        settings.mMassPropertiesOverride.mMass = body.mass;
        settings.mGravityFactor = body.gravityScale;
        settings.mLinearDamping = body.drag;
        settings.mAngularDamping = body.angularDrag;
        if (body.fast) settings.mMotionQuality = JPH::EMotionQuality::LinearCast;
        if (body.lockRotation)
            settings.mAllowedDOFs =
                JPH::EAllowedDOFs::TranslationX | JPH::EAllowedDOFs::TranslationY | JPH::EAllowedDOFs::TranslationZ;
    }
    return settings;
}

void SetVelocities(JPH::Body& body, const RigidBody& wanted) {
    body.SetLinearVelocityClamped(ToJolt(wanted.velocity));
    body.SetAngularVelocityClamped(ToJolt(wanted.angularVelocity));
}

} // namespace

Simulation::Simulation(const PhysicsConfig& config, Shapes& sharedShapes)
    : layers(config.passThrough), shapes(sharedShapes) {
    const uint32_t contactLimit = Clamp(config.maxBodies * 2, 1024u, 1u << 20);
    system.Init(config.maxBodies, 0, contactLimit * 2, contactLimit, layers, layers, layers);
    system.SetGravity(ToJolt(config.gravity));
}

Simulation::~Simulation() = default;

uint32_t Simulation::SlotAtIndex(uint32_t index) const {
    const auto found = slotByIndex.find(index);
    return found == slotByIndex.end() ? kNoSlot : found->second;
}

uint32_t Simulation::SlotOf(Entity entity) const {
    const uint32_t slot = SlotAtIndex(entity.index);
    return slot != kNoSlot && bodies[slot].entity == entity ? slot : kNoSlot;
}

void Simulation::PrefetchBody(JPH::BodyID id) const {
    const auto fetch = [](const void* object, size_t size) {
        for (size_t at = 0; at < size; at += JPH_CACHE_LINE_SIZE) Prefetch(static_cast<const char*>(object) + at);
    };
    fetch(&bodies[id.GetIndex()], sizeof(BodyRecord));
    fetch(Find(id), sizeof(JPH::Body) + JPH_CACHE_LINE_SIZE); // Jolt stores the velocities just after the body
}

Result<ShapeRef> Simulation::ShapeOf(const BodyRecord& record) const {
    constexpr float kLargestDynamic = 1e6f; // its inertia, which grows as the fifth power, must fit a float
    const bool isDynamic = record.kind == BodyKind::Dynamic;
    if (isDynamic && record.collider.shape == Shape::Mesh)
        return Fail(Code::InvalidArgument, "a dynamic body needs a shape other than Mesh, such as Convex");
    Result<ShapeRef> shape =
        shapes.Make(record.collider, record.kind == BodyKind::Character ? Vec3{1, 1, 1} : record.pose.scale);
    if (!shape) return Fail(Code::InvalidArgument, "{}", shape.Message());
    if (isDynamic && ReachOf(**shape) > kLargestDynamic)
        return Fail(Code::InvalidArgument, "its shape is too large for a dynamic body");
    return shape;
}

void Simulation::Instantiate(uint32_t slot, const JPH::Shape* shape) {
    const BodyRecord& record = bodies[slot];
    if (record.kind == BodyKind::Character) {
        JPH::CharacterVirtualSettings settings;
        settings.mID = JPH::CharacterID(slot); // the default is a counter of the whole process
        settings.mShape = shape;
        settings.mMaxSlopeAngle = record.character.maxSlope;
        settings.mMaxStrength = record.character.strength;
        settings.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), -record.character.radius);
        // A character gets an inner body, so that triggers, queries and other characters can hit it.
        settings.mInnerBodyShape = shape;
        settings.mInnerBodyIDOverride = IdOf(slot);
        settings.mInnerBodyLayer = Layers::Encode(record.character.layer, true);
        characters[slot] =
            new JPH::CharacterVirtual(&settings, ToJolt(record.pose.position), JPH::Quat::sIdentity(), &system);
    } else {
        JPH::Body* body = Bodies().CreateBodyWithID(IdOf(slot), SettingsFor(record, shape));
        if (record.kind == BodyKind::Dynamic) SetVelocities(*body, record.body);
        arrivals.push_back(body->GetID());
    }
    slotByIndex[record.entity.index] = slot;
    reporterCount += AsksForContacts(record);
}

Result<> Simulation::Add(const BodyRecord& record) {
    XG_TRY_ASSIGN(const ShapeRef shape, ShapeOf(record));
    if (Room() == 0)
        return Fail(Code::LimitExceeded, "there are already {} bodies, which is physics.maxBodies", bodies.size());
    if (freeSlots.empty()) {
        freeSlots.Push(static_cast<uint32_t>(bodies.size()));
        bodies.Push({});
    }
    const uint32_t slot = freeSlots.Last();
    freeSlots.Pop();
    const uint8_t sequence = bodies[slot].sequence;
    bodies[slot] = record;
    bodies[slot].sequence = sequence;
    Instantiate(slot, shape);
    return {};
}

void Simulation::AdmitArrivals() {
    if (arrivals.empty()) return;
    const auto count = static_cast<int>(arrivals.size());
    Bodies().AddBodiesFinalize(arrivals.data(), count, Bodies().AddBodiesPrepare(arrivals.data(), count),
                               JPH::EActivation::Activate);
    arrivals.clear();
}

void Simulation::WakeAround(const JPH::Body& body) {
    JPH::AABox around = body.GetWorldSpaceBounds();
    around.ExpandBy(JPH::Vec3::sReplicate(0.1f));
    JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> near;
    system.GetBroadPhaseQuery().CollideAABox(around, near);
    // The tree's boxes are loose, and differ after a restore.
    for (const JPH::BodyID id : near.mHits)
        if (const JPH::Body* other = Find(id); other->IsDynamic() && other->GetWorldSpaceBounds().Overlaps(around))
            Bodies().ActivateBody(id);
}

void Simulation::Destroy(uint32_t slot) {
    if (!characters.erase(slot)) {
        Bodies().RemoveBody(IdOf(slot));
        Bodies().DestroyBody(IdOf(slot));
    }
    slotByIndex.erase(bodies[slot].entity.index);
    reporterCount -= AsksForContacts(bodies[slot]);
}

void Simulation::Remove(uint32_t slot) {
    const JPH::BodyID id = IdOf(slot);
    const auto isEnd = [&](const JointEnd& end) { return JPH::BodyID(end.body) == id; };
    for (size_t index = joints.size(); index-- > 0;)
        if (std::ranges::any_of(joints[index].ends, isEnd)) RemoveJoint(index);
    WakeAround(*Find(id));
    Destroy(slot);
    bodies[slot] = VacancyAfter(bodies[slot]);
    freeSlots.Push(slot);
    hasLostBodies = true;
}

void Simulation::Steer(uint32_t slot, const BodyRecord& wanted, float seconds) {
    BodyRecord& record = bodies[slot];
    JPH::Body& body = *Find(IdOf(slot));
    // What moves by itself does not follow a parent.
    const bool movesItself = record.kind == BodyKind::Dynamic || record.kind == BodyKind::Character;
    // The record keeps the scale that the shape was made with, so that a restore makes the very same shape.
    const Transform pose{wanted.pose.position, wanted.pose.rotation, record.pose.scale};
    if (movesItself ? record.local != wanted.local : record.pose != pose) {
        const JPH::Vec3 position = ToJolt(wanted.pose.position);
        if (record.kind == BodyKind::Character) {
            if (record.local.position != wanted.local.position) characters[slot]->SetPosition(position);
        } else if (record.kind == BodyKind::Kinematic) {
            Bodies().MoveKinematic(body.GetID(), position, ToJolt(wanted.pose.rotation), seconds);
        } else {
            WakeAround(body);
            Bodies().SetPositionAndRotation(body.GetID(), position, ToJolt(wanted.pose.rotation),
                                            JPH::EActivation::DontActivate);
            WakeAround(body);
        }
        record.pose = pose;
    }
    if (record.kind == BodyKind::Dynamic &&
        (record.body != wanted.body || wanted.body.force != Vec3{} || wanted.body.torque != Vec3{})) {
        Bodies().ActivateBody(body.GetID());
        SetVelocities(body, wanted.body);
        body.AddForce(ToJolt(wanted.body.force));
        body.AddTorque(ToJolt(wanted.body.torque));
    }
    record.local = wanted.local;
    record.body = wanted.body;
    record.character = wanted.character;
}

void Simulation::FindGround(uint32_t slot, JPH::TempAllocator& scratch) {
    const JPH::ObjectLayer layer = Layers::Encode(bodies[slot].character.layer, true);
    characters[slot]->RefreshContacts(system.GetDefaultBroadPhaseLayerFilter(layer),
                                      system.GetDefaultLayerFilter(layer), {}, {}, scratch);
}

void Simulation::Walk(uint32_t slot, float seconds, JPH::TempAllocator& scratch) {
    Character& state = bodies[slot].character;
    JPH::CharacterVirtual& character = *characters[slot];
    character.UpdateGroundVelocity();
    const Vec3 groundVelocity = FromJolt(character.GetGroundVelocity());
    const Vec3 gravity = FromJolt(system.GetGravity()) * state.gravityScale;
    const auto isOnGround = [&] { return character.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround; };

    const bool stands = isOnGround() && state.velocity.y - groundVelocity.y < 0.1f;
    Vec3 velocity = stands ? groundVelocity : Vec3{0, state.velocity.y, 0};
    if (state.jump != 0) velocity.y = (stands ? groundVelocity.y : 0) + std::exchange(state.jump, 0.0f);
    // Gravity would slide it down a slope that it can stand on.
    velocity += Vec3{state.move.x, 0, state.move.z} + (stands ? Vec3{} : gravity * seconds);
    character.SetLinearVelocity(ToJolt(velocity));

    JPH::CharacterVirtual::ExtendedUpdateSettings settings;
    settings.mWalkStairsStepUp = {0, state.stepHeight, 0};
    settings.mStickToFloorStepDown = {0, -state.stepHeight, 0};
    const JPH::ObjectLayer layer = Layers::Encode(state.layer, true);
    const float heightBefore = character.GetPosition().GetY();
    character.ExtendedUpdate(seconds, ToJolt(gravity), settings, system.GetDefaultBroadPhaseLayerFilter(layer),
                             system.GetDefaultLayerFilter(layer), {}, {}, scratch);

    state.velocity = FromJolt(character.GetLinearVelocity());
    const float rise = (character.GetPosition().GetY() - heightBefore) / seconds;
    if (state.velocity.y > 0 && rise < state.velocity.y / 2) state.velocity.y = Max(rise, 0.0f); // under a ceiling
    state.grounded = isOnGround();
    const JPH::BodyID ground = character.GetGroundBodyID();
    state.ground = state.grounded && Find(ground) ? bodies[ground.GetIndex()].entity : Entity();
    bodies[slot].pose.position = FromJolt(character.GetPosition());
}

Result<> Simulation::Step(float seconds, JPH::TempAllocator& scratch, JPH::JobSystem& jobs) {
    const auto noteActive = [&] {
        const JPH::BodyID* active = system.GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody);
        moved.insert(moved.end(), active, active + system.GetNumActiveBodies(JPH::EBodyType::RigidBody));
    };
    // Both before and after, for those that fall asleep or wake in this step.
    moved.clear();
    restoredSinceStep = 0;
    noteActive();
    // Any listener makes Jolt rebuild every cached manifold to show to it.
    system.SetContactListener(reporterCount > 0 || !joinedPairs.empty() ? this : nullptr);
    const int substeps = Max(1, static_cast<int>(Ceil(seconds * 60 - 0.01f)));
    const JPH::EPhysicsUpdateError error = system.Update(seconds, substeps, &scratch, &jobs);
    std::erase_if(moved, [&](JPH::BodyID id) { return Find(id)->IsActive(); });
    noteActive();
    SettleContacts();
    if (error == JPH::EPhysicsUpdateError::None) return {};
    return Fail(Code::LimitExceeded, "too many bodies touch, so some contacts were dropped: raise physics.maxBodies");
}

} // namespace xg::physics
