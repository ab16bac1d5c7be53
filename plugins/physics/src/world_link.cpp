#include "world_link.h"

#include "ranges.h"

#include <xg/scene/transforms.h>
#include <xg/tasks/profile.h>

#include <algorithm>

namespace xg::physics {
namespace {

/// The solver leaves little of the bodies in the cache, so writing them back waits on memory.
constexpr size_t kLookAhead = 8;

bool NeedsNewBody(const BodyRecord& present, const BodyRecord& wanted) {
    // A scale taken out of a turning parent's matrix wavers in its last bits.
    const bool rescaled = Distance(present.pose.scale, wanted.pose.scale) > 1e-4f * Length(present.pose.scale);
    return Build(present) != Build(wanted) || (rescaled && present.kind != BodyKind::Character);
}

} // namespace

WorldLink::WorldLink(ecs::WorldId home, const PhysicsConfig& settings, WorkerPoolId pool)
    : world(home), config(settings), shapes(home), entities(home), jobs(pool) {}

Result<> WorldLink::Prepare(const SnapshotReader& reader) {
    replacedMeshes.merge(shapes.TakeReplacedMeshes());
    if (!spare || reader.wasDecoded || !replacedMeshes.empty()) spare = NewSimulation();
    Result<> restored = spare->Restore(reader);
    if (!restored) spare.reset();
    return restored;
}

void WorldLink::Adopt() {
    std::swap(simulation, spare);
    distrustsRecords = true;
    // The restored bodies have the new shapes, and only those that they replace have the old.
    if (!std::exchange(replacedMeshes, {}).empty()) spare.reset();
}

void WorldLink::GatherChanges() {
    touched = std::exchange(toRemake, {});
    const auto note = [&](Entity entity) { touched.push_back(entity); };
    for (const ecs::Changes& changes : {lostColliders.Poll(), lostBodies.Poll(), lostCharacters.Poll()})
        std::ranges::for_each(changes.removed, note);
    for (const ecs::Changes& changes : {lostTransforms.Poll(), lostParents.Poll()})
        for (const Entity entity : changes.removed)
            if (entities.Has<Collider>(entity)) note(entity);
    changedColliders.ForEach(note);
    changedBodies.ForEach(note);
    carriedColliders.ForEach(note);
    allCharacters.ForEach(note);
    // An entity destroyed after the last step but before the capture is in no event.
    if (distrustsRecords)
        for (const BodyRecord& record : simulation->bodies)
            if (record.entity) note(record.entity);
    GatherRefused();
    GatherReshaped();
}

void WorldLink::GatherReshaped() {
    replacedMeshes.merge(shapes.TakeReplacedMeshes());
    if (replacedMeshes.empty()) return;
    spare.reset();
    for (const BodyRecord& record : simulation->bodies)
        if (record.entity && HasOldShape(record)) touched.push_back(record.entity);
}

bool WorldLink::HasOldShape(const BodyRecord& record) const {
    return UsesMesh(record.collider) && replacedMeshes.contains(record.collider.mesh.id);
}

void WorldLink::GatherRefused() {
    if (distrustsRecords)
        for (const auto& [entity, reason] : refusals.reasons) touched.push_back(entity);
    if (refusals.useMeshes.empty()) return;
    const uint64_t revision = world.Get<AssetLibrary>().Revision();
    if (std::exchange(assetRevision, revision) != revision)
        touched.insert(touched.end(), refusals.useMeshes.begin(), refusals.useMeshes.end());
}

bool WorldLink::Describe(Entity entity, BodyRecord& record) {
    const auto* local = entities.Get<const Transform>(entity);
    const auto* collider = entities.Get<const Collider>(entity);
    const auto* character = entities.Get<const Character>(entity);
    refusals.Reconsider(entity);
    if (!local || (!collider && !character)) {
        refusals.Forget(entity);
        return false;
    }
    record = {.entity = entity, .local = *local, .pose = *local};
    if (const auto* placed = entities.Has<Parent>(entity) ? entities.Get<const WorldTransform>(entity) : nullptr)
        record.pose = Transform::FromMatrix(placed->matrix);
    if (character) {
        record.kind = BodyKind::Character;
        record.character = *character;
        record.collider = CapsuleOf(*character);
    } else {
        record.collider = *collider;
        if (const auto* body = entities.Get<const RigidBody>(entity)) {
            record.kind = body->motion == Motion::Dynamic ? BodyKind::Dynamic : BodyKind::Kinematic;
            record.body = *body;
        }
    }
    const Result<> checked = CheckRanges(record);
    if (!checked) refusals.Note(entity, checked.GetError(), false);
    return static_cast<bool>(checked);
}

// All that goes is removed first, so that which slots the newcomers get does not depend on what was reported.
bool WorldLink::RemoveStaleBodies() {
    std::ranges::sort(touched, ByIndex());
    touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
    bool changedStructure = false;
    wanted.clear();
    for (const Entity entity : touched) {
        BodyRecord record;
        const bool hasBody = Describe(entity, record);
        uint32_t slot = simulation->SlotAtIndex(entity.index);
        if (slot != Simulation::kNoSlot) {
            const BodyRecord& present = simulation->bodies[slot];
            const bool isStale = present.entity == entity
                                     ? !hasBody || NeedsNewBody(present, record) || HasOldShape(present)
                                     : !entities.IsAlive(present.entity);
            if (isStale) simulation->Remove(slot);
            changedStructure |= isStale;
        }
        if (hasBody) wanted.push_back(record);
    }
    return changedStructure;
}

void WorldLink::WantThoseThatNeededRoom() {
    const size_t known = wanted.size();
    while (!refusals.needRoom.empty() && wanted.size() - known < simulation->Room())
        if (BodyRecord record; Describe(*refusals.needRoom.begin(), record)) wanted.push_back(record);
    std::ranges::inplace_merge(wanted, wanted.begin() + static_cast<ptrdiff_t>(known), ByIndex(), &BodyRecord::entity);
}

bool WorldLink::AddAndSteerBodies(float seconds) {
    bool changedStructure = false;
    for (BodyRecord& record : wanted) {
        if (simulation->SlotOf(record.entity) != Simulation::kNoSlot) continue;
        if (const Result<> added = simulation->Add(record)) {
            refusals.Forget(record.entity);
            changedStructure = true;
        } else {
            refusals.Note(record.entity, added.GetError(), UsesMesh(record.collider));
            record.entity = {};
        }
    }
    simulation->AdmitArrivals();
    for (const BodyRecord& record : wanted)
        if (record.entity) simulation->Steer(simulation->SlotOf(record.entity), record, seconds);
    return changedStructure;
}

void WorldLink::ReconcileJoints() {
    touched.clear();
    for (size_t index = simulation->joints.size(); index-- > 0;) {
        const JointRecord& record = simulation->joints[index];
        const auto* joint = entities.Get<const Joint>(record.entity);
        if (joint && *joint == record.joint) {
            touched.push_back(record.entity);
        } else {
            simulation->RemoveJoint(index);
        }
    }
    std::ranges::sort(touched, {}, &Entity::index);
    const auto hasBody = [&](Entity entity) { return simulation->SlotOf(entity) != Simulation::kNoSlot; };
    entities.ForEach([&](Entity entity, const Joint& joint) {
        if (std::ranges::binary_search(touched, entity.index, {}, &Entity::index)) return;
        // The joint is added later, once both of its bodies exist.
        if (!hasBody(joint.body) || (joint.other && !hasBody(joint.other))) return;
        if (const Result<> added = simulation->AddJoint(entity, joint); !added)
            LogError("entity {} has no joint: {}", entity, added.Message());
    });
}

void WorldLink::WriteBack(uint32_t slot) {
    BodyRecord& record = simulation->bodies[slot];
    if (!MovesInRange(record)) {
        runaways.push_back(slot);
        return;
    }
    Transform* local = entities.Get<Transform>(record.entity);
    if (!local) return;
    Transform pose = record.pose;
    if (const auto* parent = entities.Get<const Parent>(record.entity))
        if (const auto* above = entities.Get<const WorldTransform>(parent->entity))
            pose = Transform::FromMatrix(Inverse(above->matrix) * pose.ToMatrix());
    local->position = pose.position;
    if (record.kind == BodyKind::Character) {
        if (auto* character = entities.Get<Character>(record.entity)) *character = record.character;
    } else {
        local->rotation = pose.rotation;
        if (auto* body = entities.Get<RigidBody>(record.entity)) *body = record.body;
    }
    record.local = *local;
}

// Jolt must not go on with such numbers, nor the game see them.
void WorldLink::RemoveRunaways() {
    std::ranges::sort(runaways);
    for (const uint32_t slot : runaways) {
        toRemake.push_back(simulation->bodies[slot].entity);
        LogError("entity {} moved out of range, and its body is made anew where it last stood", toRemake.back());
        simulation->Remove(slot);
    }
    runaways.clear();
}

Result<> WorldLink::StepCharacter(Entity entity, float seconds) {
    if (!(seconds >= 0 && seconds <= 1)) return Fail(Code::InvalidArgument, "a step is 0 to 1 second, not {}", seconds);
    if (!entities.Has<Character>(entity)) return Fail(Code::InvalidArgument, "entity {} has no Character", entity);
    if (seconds == 0) return {};
    touched = {entity};
    distrustsRecords |= RemoveStaleBodies();
    distrustsRecords |= AddAndSteerBodies(seconds);
    const uint32_t slot = simulation->SlotOf(entity);
    if (slot == Simulation::kNoSlot) return {};
    simulation->FindGround(slot, scratch);
    simulation->Walk(slot, seconds, scratch);
    WriteBack(slot);
    RemoveRunaways();
    return {};
}

Result<> WorldLink::Step(float seconds) {
    XG_ZONE("Physics");
    if (!(seconds >= 0 && seconds <= 1)) return Fail(Code::InvalidArgument, "a step is 0 to 1 second, not {}", seconds);
    simulation->contacts.Clear();
    if (seconds == 0) return {};
    XG_TRY(UpdateTransforms(world));
    GatherChanges();
    bool changedStructure = RemoveStaleBodies();
    replacedMeshes.clear();
    WantThoseThatNeededRoom();
    changedStructure |= AddAndSteerBodies(seconds);
    if (!jointChanges.Poll().empty() || changedStructure || distrustsRecords) ReconcileJoints();
    distrustsRecords = false;

    for (const auto& [slot, character] : simulation->characters) {
        simulation->Walk(slot, seconds, scratch);
        WriteBack(slot);
    }
    RemoveRunaways();
    Result<> stepped = simulation->Step(seconds, scratch, jobs);
    const std::vector<JPH::BodyID>& moved = simulation->moved;
    for (size_t index = 0; index < moved.size(); ++index) {
        if (index + kLookAhead < moved.size()) simulation->PrefetchBody(moved[index + kLookAhead]);
        const JPH::BodyID id = moved[index];
        BodyRecord& record = simulation->bodies[id.GetIndex()];
        JPH::Body& body = *simulation->Find(id);
        if (record.kind == BodyKind::Dynamic) {
            record.pose.position = FromJolt(body.GetPosition());
            record.pose.rotation = FromJolt(body.GetRotation());
            record.body.velocity = FromJolt(body.GetLinearVelocity());
            record.body.angularVelocity = FromJolt(body.GetAngularVelocity());
            record.body.force = record.body.torque = {};
            WriteBack(id.GetIndex());
        } else if (record.kind == BodyKind::Kinematic) { // it has arrived
            body.SetLinearVelocity(JPH::Vec3::sZero());
            body.SetAngularVelocity(JPH::Vec3::sZero());
        }
    }
    RemoveRunaways();
    // Discards the change events from the writes above, so that the next step does not take them for the game's.
    changedColliders.ForEachBlock([](auto) {});
    changedBodies.ForEachBlock([](auto) {});
    return stepped;
}

} // namespace xg::physics
