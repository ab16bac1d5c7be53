// One Jolt system and the records of what is in it. It knows entities only as names.
#pragma once

#include "layers.h"
#include "records.h"
#include "shapes.h"

#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/ContactListener.h>
#include <Jolt/Physics/Constraints/Constraint.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <tuple>
#include <unordered_map>
#include <vector>

namespace xg::physics {

/// The part of a record that Jolt cannot change in a living body.
inline auto Build(const BodyRecord& record) {
    const RigidBody& body = record.body;
    const Character& character = record.character;
    return std::tie(record.entity, record.kind, record.collider, body.mass, body.gravityScale, body.drag,
                    body.angularDrag, body.lockRotation, body.fast, character.maxSlope, character.strength);
}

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
    Result<> Add(const BodyRecord& record);
    /// Call after Add, before anything else touches those bodies.
    void AdmitArrivals();
    void Remove(uint32_t slot);
    /// Takes in a new pose, velocity or force.
    void Steer(uint32_t slot, const BodyRecord& wanted, float seconds);
    /// For a character that was put somewhere else.
    void FindGround(uint32_t slot, JPH::TempAllocator& scratch);
    /// Moves a character as its record asks, and updates that record.
    void Walk(uint32_t slot, float seconds, JPH::TempAllocator& scratch);
    Result<> Step(float seconds, JPH::TempAllocator& scratch, JPH::JobSystem& jobs);

    // joints.cpp
    Result<> AddJoint(Entity entity, const Joint& joint);
    void RemoveJoint(size_t index);

    // queries.cpp
    Result<PhysicsHit> Cast(const Collider* shape, const Transform& from, Vec3 travel,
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
    Array<JointRecord> joints; ///< in Jolt's order, which is the order of solving
    Array<Contact> contacts;
    std::map<uint32_t, JPH::Ref<JPH::CharacterVirtual>> characters; ///< by slot
    std::vector<JPH::BodyID> moved;                                 ///< in the latest step, in no order

private:
    static uint64_t PairKey(JPH::BodyID a, JPH::BodyID b);
    static bool AsksForContacts(const BodyRecord& record) {
        return record.collider.trigger || record.collider.reportContacts;
    }

    Result<ShapeRef> ShapeOf(const BodyRecord& record) const;
    void Instantiate(uint32_t slot, const JPH::Shape* shape);
    void InstantiateJoint(const JointRecord& record);
    void WakeAround(const JPH::Body& body);
    void Destroy(uint32_t slot);
    /// Destroys the joints, and the bodies that are not among `wanted`.
    void KeepOnly(Span<const BodyRecord> wanted);
    Result<> RestoreJolt(Bytes state, bool isTrusted);

    // contacts.cpp
    JPH::ValidateResult OnContactValidate(const JPH::Body& a, const JPH::Body& b, JPH::RVec3Arg,
                                          const JPH::CollideShapeResult&) override;
    void OnContactAdded(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                        JPH::ContactSettings&) override;
    void OnContactRemoved(const JPH::SubShapeIDPair& pair) override;
    bool IsReported(JPH::BodyID a, JPH::BodyID b) const;
    void SettleContacts();

    Shapes& shapes;
    Array<uint32_t> freeSlots;
    std::unordered_map<uint32_t, uint32_t> slotByIndex; ///< not an array, since a file can name any index
    std::vector<JPH::BodyID> arrivals;                  ///< made, and waiting to enter the broad phase together
    std::vector<JPH::Ref<JPH::Constraint>> constraints;
    std::vector<uint64_t> joinedPairs; ///< sorted; these pass through each other
    Array<TouchRecord> touches;        ///< sorted by bodies
    uint32_t reporterCount = 0;        ///< bodies that ask for contacts
    bool hasLostBodies = false;
    uint32_t restoredSinceStep = 0; ///< bodies that restores have made

    struct PartChange {
        TouchRecord touch;
        uint64_t parts;
    };
    std::mutex changesLock;
    std::vector<PartChange> partChanges;
};

} // namespace xg::physics
