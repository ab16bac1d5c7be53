#include "flat_shape.h"
#include "jerks.h"
#include "ranges.h"
#include "seams.h"
#include "simulation.h"

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/Shape/CompoundShape.h>
#include <xg/base/log.h>

#include <algorithm>

namespace xg::physics {
namespace {

JPH::EAllowedDOFs FreedomsOf(const RigidBody& body) {
    using enum JPH::EAllowedDOFs;
    JPH::EAllowedDOFs free = None;
    if (!body.lockX) free |= TranslationX;
    if (!body.lockY) free |= TranslationY;
    if (!body.lockZ) free |= TranslationZ;
    if (!body.lockRotation && !body.lockRotationX) free |= RotationX;
    if (!body.lockRotation && !body.lockRotationY) free |= RotationY;
    if (!body.lockRotation && !body.lockRotationZ) free |= RotationZ;
    return free;
}

float FrictionAt(const JPH::Body& body, const JPH::SubShapeID& id) {
    const PartRecord* part = PartAt(body, id);
    return part ? part->collider.friction : body.GetFriction();
}

float BounceAt(const JPH::Body& body, const JPH::SubShapeID& id) {
    const PartRecord* part = PartAt(body, id);
    return part ? part->collider.bounce : body.GetRestitution();
}

float CombineFriction(const JPH::Body& a, const JPH::SubShapeID& inA, const JPH::Body& b, const JPH::SubShapeID& inB) {
    return Sqrt(FrictionAt(a, inA) * FrictionAt(b, inB));
}

float CombineBounce(const JPH::Body& a, const JPH::SubShapeID& inA, const JPH::Body& b, const JPH::SubShapeID& inB) {
    if (a.GetRestitution() == kNoBounce || b.GetRestitution() == kNoBounce) return 0;
    return Max(BounceAt(a, inA), BounceAt(b, inB));
}

} // namespace

const PartRecord* PartAt(const JPH::Body& body, const JPH::SubShapeID& id) {
    const auto* parts = reinterpret_cast<const PartRecord*>(static_cast<uintptr_t>(body.GetUserData()));
    if (parts && body.GetShape()->GetType() == JPH::EShapeType::User1)
        return &parts[FlatShape::Of(body).PartOf(id.GetValue())];
    if (!parts || body.GetShape()->GetType() != JPH::EShapeType::Compound) return parts; // Jolt unwraps a lone part
    const auto& compound = static_cast<const JPH::CompoundShape&>(*body.GetShape());
    JPH::SubShapeID rest;
    const uint32_t index = compound.GetSubShapeIndexFromID(id, rest); // a saved contact can name any
    return index < compound.GetNumSubShapes() ? &parts[compound.GetSubShape(index).mUserData] : parts;
}

void WarnOfSpeed(Entity entity) {
    LogWarning("entity {} is slowed to the limit of {} metres or {} radians a second", entity, uint32_t(kFastest),
               uint32_t(kFastestSpin));
}

JPH::BodyCreationSettings SettingsFor(const BodyRecord& record, const JPH::Shape* shape) {
    const auto motion = record.kind == BodyKind::Static      ? JPH::EMotionType::Static
                        : record.kind == BodyKind::Kinematic ? JPH::EMotionType::Kinematic
                                                             : JPH::EMotionType::Dynamic;
    const JPH::BroadPhaseLayer tree = record.collider.trigger           ? Layers::kTriggerTree
                                      : record.kind == BodyKind::Static ? Layers::kStaticTree
                                                                        : Layers::kMovingTree;
    JPH::BodyCreationSettings settings(shape, ToJolt(record.pose.position), ToJolt(record.pose.rotation), motion,
                                       Layers::Encode(record.collider.layer, tree));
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
        settings.mAllowedDOFs = FreedomsOf(body);
        settings.mMaxLinearVelocity = kFastest;
        settings.mMaxAngularVelocity = kFastestSpin;
    }
    return settings;
}

void Simulation::SetVelocities(JPH::Body& body, const BodyRecord& wanted) {
    if (IsAtSpeedLimit(wanted.body)) WarnOfSpeed(wanted.entity);
    body.SetLinearVelocityClamped(ToJolt(wanted.body.velocity));
    body.SetAngularVelocityClamped(ToJolt(wanted.body.angularVelocity));
}

Simulation::Simulation(const PhysicsConfig& config, Shapes& sharedShapes)
    : layers(config.passThrough), shapes(sharedShapes) {
    const uint32_t contactLimit = Clamp(config.maxBodies * 2, 1024u, 1u << 20);
    system.Init(config.maxBodies, 0, contactLimit * 2, contactLimit, layers, layers, layers);
    system.SetGravity(ToJolt(config.gravity));
    system.SetCombineFriction(CombineFriction);
    system.SetCombineRestitution(CombineBounce);
    if (shapes.AreFlat()) {
        HoldToPlane(system, bodies);
    } else {
        SmoothSeams(system);
    }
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

Entity Simulation::OwnerOf(Entity part) const {
    const auto found = ownerByIndex.find(part.index);
    return found == ownerByIndex.end() ? Entity() : found->second;
}

void Simulation::Instantiate(uint32_t slot, const JPH::Shape* shape) {
    const BodyRecord& record = bodies[slot];
    const Span<const PartRecord> parts = PartsOf(details[slot]);
    if (record.kind == BodyKind::Character) {
        InstantiateCharacter(slot, shape);
    } else {
        JPH::Body* body = Bodies().CreateBodyWithID(IdOf(slot), SettingsFor(record, shape));
        if (!parts.empty()) body->SetUserData(reinterpret_cast<uintptr_t>(parts.data()));
        if (record.kind == BodyKind::Dynamic) SetVelocities(*body, record);
        arrivals.push_back(body->GetID());
    }
    slotByIndex[record.entity.index] = slot;
    for (const PartRecord& part : parts) ownerByIndex[part.entity.index] = record.entity;
    triggerCount += record.collider.trigger;
    reporterCount += record.collider.reportContacts;
    fastCount += IsFast(record);
    Disturb(IdOf(slot));
}

Result<> Simulation::Add(const Blueprint& blueprint) {
    XG_TRY_ASSIGN(const ShapeRef shape, shapes.Make(blueprint.record, blueprint.details));
    if (Room() == 0)
        return Fail(Code::LimitExceeded, "there are already {} bodies, which is physics.maxBodies", bodies.size());
    if (freeSlots.empty()) {
        freeSlots.Push(static_cast<uint32_t>(bodies.size()));
        bodies.Push({});
        details.emplace_back();
    }
    const uint32_t slot = freeSlots.Last();
    freeSlots.Pop();
    const uint8_t sequence = bodies[slot].sequence;
    bodies[slot] = blueprint.record;
    details[slot] = blueprint.details;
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
    if (body.IsSensor()) return; // nothing rests on it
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
    const BodyRecord& record = bodies[slot];
    slotByIndex.erase(record.entity.index);
    for (const PartRecord& part : PartsOf(details[slot])) ownerByIndex.erase(part.entity.index);
    details[slot] = nullptr;
    triggerCount -= record.collider.trigger;
    reporterCount -= record.collider.reportContacts;
    fastCount -= IsFast(record);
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

Result<> Simulation::Step(float seconds, JPH::TempAllocator& scratch, JPH::JobSystem& jobs) {
    const auto noteActive = [&] {
        const JPH::BodyID* active = system.GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody);
        moved.insert(moved.end(), active, active + system.GetNumActiveBodies(JPH::EBodyType::RigidBody));
    };
    // Both before and after, for those that fall asleep or wake in this step.
    moved.clear();
    restoredSinceStep = 0;
    KeepMotorsAwake();
    noteActive();
    // Any listener makes Jolt rebuild every cached manifold to show to it.
    system.SetContactListener(reporterCount + fastCount > 0 || !joinedPairs.empty() ? this : nullptr);
    const int substeps = Max(1, static_cast<int>(Ceil(seconds * 60 - 0.01f)));
    const JPH::EPhysicsUpdateError error = shapes.AreFlat() ? UpdateInPlane(seconds, substeps, scratch, jobs)
                                                            : system.Update(seconds, substeps, &scratch, &jobs);
    std::erase_if(moved, [&](JPH::BodyID id) { return Find(id)->IsActive(); });
    noteActive();
    SettleContacts();
    if (error == JPH::EPhysicsUpdateError::None) return {};
    return Fail(Code::LimitExceeded, "too many bodies touch, so some contacts were dropped: raise physics.maxBodies");
}

} // namespace xg::physics
