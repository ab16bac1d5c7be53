// One Jolt system and the records of what is in it. It knows entities only as names.
#pragma once

#include "layers.h"
#include "shapes.h"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/ContactListener.h>
#include <Jolt/Physics/Constraints/Constraint.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <xg/physics/components2d.h>

#include <optional>
#include <tuple>
#include <unordered_map>
#include <vector>

namespace xg::physics {

/// The part of a record that Jolt cannot change in a living body.
inline auto Build(const BodyRecord& record) {
    const RigidBody& body = record.body;
    const Character& character = record.character;
    return std::tie(record.entity, record.kind, record.collider, body.mass, body.gravityScale, body.drag,
                    body.angularDrag, body.lockRotation, body.fast, body.lockX, body.lockY, body.lockZ,
                    body.lockRotationX, body.lockRotationY, body.lockRotationZ, character.maxSlope, character.strength);
}

JPH::BodyCreationSettings SettingsFor(const BodyRecord& record, const JPH::Shape* shape);
/// Null unless the body is compound.
const PartRecord* PartAt(const JPH::Body& body, const JPH::SubShapeID& id);
void WarnOfSpeed(Entity entity);

class Simulation final : private JPH::ContactListener {
public:
    static constexpr uint32_t kNoSlot = UINT32_MAX;

    Simulation(const PhysicsConfig& config, Shapes& sharedShapes);
    ~Simulation() override;

    // bodies.cpp
    uint32_t SlotOf(Entity entity) const;
    /// The slot of the body whose entity has this index. That may be an earlier entity, since indexes are reused.
    uint32_t SlotAtIndex(uint32_t index) const;
    JPH::BodyID IdOf(uint32_t slot) const { return JPH::BodyID(slot, bodies[slot].sequence); }
    /// How many more bodies fit.
    size_t Room() const { return system.GetMaxBodies() - bodies.size() + freeSlots.size(); }
    /// A failure changes nothing. It is LimitExceeded only for a body that lacks nothing but room.
    Result<> Add(const Blueprint& blueprint);
    /// Call after Add, before anything else touches those bodies.
    void AdmitArrivals();
    void Remove(uint32_t slot);
    /// The compound body that this entity is a part of, or null.
    Entity OwnerOf(Entity part) const;
    bool HasCompounds() const { return !ownerByIndex.empty(); }
    Result<> Step(float seconds, JPH::TempAllocator& scratch, JPH::JobSystem& jobs);

    // steering.cpp. Call each of these for all bodies that were written, before the next.
    void NoteStride(uint32_t slot, const BodyRecord& wanted);
    bool IsTeleport(uint32_t slot, const BodyRecord& wanted, float seconds) const;
    /// Takes in a new pose, velocity or force.
    void Steer(uint32_t slot, const BodyRecord& wanted, float seconds, bool isTeleport);

    // jerks.cpp
    float ChangeOfStride(uint32_t slot) const;
    /// Whether a kinematic body's move is out of line with those before: a start, or else a short teleport.
    bool IsJerk(uint32_t slot, float seconds) const;
    /// After a step with a jerk, and before the records are updated.
    void TakeBackSpeed(uint32_t slot, float seconds);

    // characters.cpp
    /// For a character that was teleported.
    void Arrive(uint32_t slot, JPH::TempAllocator& scratch);
    /// Moves a character as its record asks, and updates that record. It is alone when no step follows.
    void Walk(uint32_t slot, float seconds, JPH::TempAllocator& scratch, bool isAlone);

    // flat_characters.cpp
    /// Updates a 2D character's state, which is in metres, and gives the place that it walks to.
    Vec2 WalkInPlane(uint32_t slot, Character2D& state, float seconds, bool isAlone);

    // joints.cpp
    Result<> AddJoint(Entity entity, const Joint& joint);
    void RemoveJoint(size_t index);
    /// False when more than the motor differs, so that the joint must be made anew.
    bool Retune(size_t index, const Joint& joint);
    float JointPosition(Entity entity) const;

    // queries.cpp
    Result<PhysicsHit> Cast(const Collider* shape, const Transform& from, Vec3 travel,
                            const PhysicsFilter& filter) const;
    Result<PhysicsHit> CastRayAmong(Span<const BodyPlace> places, Vec3 from, Vec3 travel,
                                    const PhysicsFilter& filter) const;
    Result<> Overlap(const Collider& shape, const Transform& place, const PhysicsFilter& filter,
                     Array<Entity>& found) const;
    void Draw(ecs::World& world) const;

    // snapshot.cpp
    Result<> Capture(const SnapshotWriter& writer) const;
    /// Keeps those of its bodies that the snapshot has too. After a failure the simulation is of no use.
    Result<> Restore(const SnapshotReader& reader);

    JPH::BodyInterface& Bodies() { return system.GetBodyInterfaceNoLock(); }
    JPH::Body* Find(JPH::BodyID id) const { return system.GetBodyLockInterfaceNoLock().TryGetBody(id); }
    void PrefetchBody(JPH::BodyID id) const;

    Layers layers;
    JPH::PhysicsSystem system;
    Array<BodyRecord> bodies;
    std::vector<SharedDetails> details; ///< by slot
    Array<JointRecord> joints;          ///< in Jolt's order, which is the order of solving
    Array<Contact> contacts;
    std::map<uint32_t, JPH::Ref<JPH::CharacterVirtual>> characters; ///< by slot
    std::vector<JPH::BodyID> moved;                                 ///< in the latest step, in no order

private:
    static uint64_t PairKey(JPH::BodyID a, JPH::BodyID b);
    static bool IsFast(const BodyRecord& record) { return record.kind == BodyKind::Dynamic && record.body.fast; }
    static void SetVelocities(JPH::Body& body, const BodyRecord& wanted);

    void Instantiate(uint32_t slot, const JPH::Shape* shape);
    void InstantiateCharacter(uint32_t slot, const JPH::Shape* shape);
    void InstantiateJoint(const JointRecord& record);
    void SetMotor(size_t index);
    void KeepMotorsAwake();
    void WakeAround(const JPH::Body& body);
    void Place(JPH::Body& body, const Transform& pose);
    bool HasRiderThatCameAlong(uint32_t slot) const;
    void FindGround(uint32_t slot, JPH::TempAllocator& scratch);
    void Crouch(uint32_t slot, JPH::TempAllocator& scratch);
    void Destroy(uint32_t slot);
    /// Destroys the joints, and the bodies that are not among `wanted`.
    void KeepOnly(Span<const BodyRecord> wanted, std::vector<SharedDetails>& wantedDetails);
    Result<> RestoreJolt(Bytes state, bool isTrusted);

    // flat_sweeps.cpp
    JPH::EPhysicsUpdateError UpdateInPlane(float seconds, int substeps, JPH::TempAllocator& scratch,
                                           JPH::JobSystem& jobs);
    void StopFastBodies(float seconds);

    // contacts.cpp
    JPH::ValidateResult OnContactValidate(const JPH::Body& a, const JPH::Body& b, JPH::RVec3Arg,
                                          const JPH::CollideShapeResult&) override;
    void OnContactAdded(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                        JPH::ContactSettings&) override;
    void OnContactRemoved(const JPH::SubShapeIDPair& pair) override;
    static Contact EndOf(const Contact& began) { return {ContactKind::Ended, began.trigger, began.a, began.b}; }
    std::pair<const JPH::Body*, const JPH::Body*> BodiesOf(uint64_t pair) const;
    bool AreJoined(JPH::BodyID a, JPH::BodyID b) const;
    bool IsReported(JPH::BodyID first, JPH::BodyID second) const;
    Contact Describe(const JPH::Body& a, const JPH::Body& b, JPH::Vec3Arg point, JPH::Vec3Arg normal) const;
    /// Applies what the solver reported, and gives the pairs that are new.
    std::vector<TouchRecord> CountParts();
    bool HasEnded(const TouchRecord& touch) const;
    void SettleContacts();

    // sensing.cpp
    /// Whether Jolt's solver is what finds their contacts.
    static bool IsSolved(const BodyRecord& a, const BodyRecord& b);
    bool IsSensed(JPH::BodyID first, JPH::BodyID second) const;
    void Disturb(JPH::BodyID id);
    /// For a kinematic body or a character that is about to move.
    void NoteDeparture(const JPH::Body& body);
    JPH::Mat44 DepartureOf(const JPH::Body& body) const;
    std::vector<uint64_t> FindSensedPairs() const;
    bool StillTouch(const JPH::Body& a, const JPH::Body& b) const;
    void Sense(uint64_t pair);

    Shapes& shapes;
    Array<uint32_t> freeSlots;
    std::unordered_map<uint32_t, uint32_t> slotByIndex; ///< not an array, since a file can name any index
    std::vector<JPH::BodyID> arrivals;                  ///< made, and waiting to enter the broad phase together
    std::vector<JPH::Ref<JPH::Constraint>> constraints;
    std::vector<uint64_t> joinedPairs;                   ///< sorted; these pass through each other
    Array<TouchRecord> touches;                          ///< sorted by bodies
    std::unordered_map<uint32_t, Entity> ownerByIndex;   ///< by the index of a part's entity
    std::vector<JPH::BodyID> disturbed;                  ///< made or moved since contacts were last settled
    std::unordered_map<uint32_t, JPH::Mat44> departures; ///< by slot, within one step
    uint32_t triggerCount = 0, reporterCount = 0, fastCount = 0, motorCount = 0;
    bool hasLostBodies = false;
    uint32_t restoredSinceStep = 0; ///< bodies that restores have made

    struct PartChange {
        TouchRecord touch;
        uint64_t parts;
    };
    std::mutex changesLock;
    std::vector<PartChange> partChanges;
    mutable std::vector<uint8_t> captureMemory;
};

} // namespace xg::physics
