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

Blueprint StartingAs(const BodyRecord& former, Blueprint blueprint) {
    blueprint.record.pose.position = former.pose.position;
    blueprint.record.pose.rotation = former.pose.rotation;
    blueprint.record.teleports = former.teleports;
    blueprint.record.lastStride = former.lastStride;
    return blueprint;
}

void SortByIndex(std::vector<Entity>& entities) {
    std::ranges::sort(entities, ByIndex());
    entities.erase(std::unique(entities.begin(), entities.end()), entities.end());
}

} // namespace

WorldLink::WorldLink(ecs::WorldId home, const PhysicsConfig& settings, WorkerPoolId pool, float pixelsPerMetre)
    : world(home), config(settings),
      flat(pixelsPerMetre > 0 ? std::make_unique<FlatComponents>(world, pixelsPerMetre) : nullptr),
      shapes(home, pixelsPerMetre), entities(home), jobs(pool) {}

Result<> WorldLink::Prepare(const SnapshotReader& reader) {
    replacedAssets.merge(shapes.TakeReplacedAssets());
    if (!spare || reader.wasDecoded || !replacedAssets.empty()) spare = NewSimulation();
    Result<> restored = spare->Restore(reader);
    if (!restored) spare.reset();
    return restored;
}

void WorldLink::Adopt() {
    std::swap(simulation, spare);
    distrustsRecords = true;
    if (flat) flat->TakeContacts(simulation->contacts);
    // The restored bodies have the new shapes, and only those that they replace have the old.
    if (!std::exchange(replacedAssets, {}).empty()) spare.reset();
}

void WorldLink::GatherChanges() {
    touched = std::exchange(toRemake, {});
    const auto note = [&](Entity entity) { touched.push_back(entity); };
    for (const ecs::Changes& changes : {lostColliders.Poll(), lostFields.Poll()})
        std::ranges::for_each(changes.removed, note);
    for (const ecs::Changes& changes : {lostBodies.Poll(), lostCharacters.Poll()})
        lostCarriers.insert(lostCarriers.end(), changes.removed.begin(), changes.removed.end());
    if (flat) flat->GatherChanges(touched, lostCarriers);
    std::ranges::for_each(lostCarriers, note);
    for (const ecs::Changes& changes : {lostTransforms.Poll(), lostParents.Poll()})
        for (const Entity entity : changes.removed)
            if (blueprints.HasCollider(entity) || blueprints.HasBody(entity)) note(entity);
    if (!flat) {
        movedCompounds.ForEach(note);
        changedFields.ForEach(note);
        changedColliders.ForEach(note);
        changedBodies.ForEach(note);
        carriedColliders.ForEach(note);
        allCharacters.ForEach(note);
    }
    // An entity destroyed after the last step but before the capture is in no event.
    if (distrustsRecords)
        for (const BodyRecord& record : simulation->bodies)
            if (record.entity) note(record.entity);
    GatherRefused();
    GatherReshaped();
    const size_t children = flat ? entities.Count<Collider2D, Parent>() : entities.Count<Collider, Parent>();
    if (simulation->HasCompounds() || children > 0) GatherRelatives();
    lostCarriers.clear();
}

void WorldLink::GatherRelatives() {
    std::vector<Entity> carriers = lostCarriers;
    for (const Entity entity : touched) {
        if (const Entity owner = simulation->OwnerOf(entity)) carriers.push_back(owner);
        const bool hasParent = entities.Has<Parent>(entity);
        if (const Entity carrier = hasParent ? blueprints.CarrierOf(entity) : Entity()) carriers.push_back(carrier);
        if (blueprints.HasBody(entity) || (hasParent && blueprints.HasCharacter(entity))) carriers.push_back(entity);
    }
    SortByIndex(carriers);
    for (const Entity carrier : carriers) {
        touched.push_back(carrier);
        if (const uint32_t slot = simulation->SlotOf(carrier); slot != Simulation::kNoSlot)
            for (const PartRecord& part : PartsOf(simulation->details[slot])) touched.push_back(part.entity);
        blueprints.ForEachColliderBelow(carrier,
                                        [&](Entity child, const Collider&, const Mat4&) { touched.push_back(child); });
    }
}

void WorldLink::GatherReshaped() {
    replacedAssets.merge(shapes.TakeReplacedAssets());
    if (replacedAssets.empty()) return;
    spare.reset();
    for (uint32_t slot = 0; slot < simulation->bodies.size(); ++slot)
        if (simulation->bodies[slot].entity && HasOldShape(slot)) touched.push_back(simulation->bodies[slot].entity);
}

bool WorldLink::HasOldShape(uint32_t slot) const {
    return AnyAssetOf(simulation->bodies[slot], simulation->details[slot],
                      [&](AssetId asset) { return replacedAssets.contains(asset); });
}

void WorldLink::GatherRefused() {
    if (distrustsRecords)
        for (const auto& [entity, reason] : refusals.reasons) touched.push_back(entity);
    if (!touched.empty()) touched.insert(touched.end(), refusals.haveParts.begin(), refusals.haveParts.end());
    if (refusals.useAssets.empty()) return;
    const uint64_t revision = world.Get<AssetLibrary>().Revision();
    if (std::exchange(assetRevision, revision) != revision)
        touched.insert(touched.end(), refusals.useAssets.begin(), refusals.useAssets.end());
}

std::optional<Blueprint> WorldLink::Describe(Entity entity) {
    refusals.Reconsider(entity);
    std::optional<Blueprint> blueprint = blueprints.Read(entity);
    if (!blueprint) {
        refusals.Forget(entity);
    } else if (const Result<> checked = CheckRanges(blueprint->record, blueprint->details); !checked) {
        refusals.Note(entity, checked.GetError(), false, !PartsOf(blueprint->details).empty());
        blueprint.reset();
    }
    return blueprint;
}

// All that goes is removed first, so that which slots the newcomers get does not depend on what was reported.
bool WorldLink::RemoveStaleBodies() {
    SortByIndex(touched);
    bool changedStructure = false;
    wanted.clear();
    remade.clear();
    for (const Entity entity : touched) {
        std::optional<Blueprint> blueprint = Describe(entity);
        if (const uint32_t slot = simulation->SlotAtIndex(entity.index); slot != Simulation::kNoSlot) {
            const BodyRecord& present = simulation->bodies[slot];
            const bool isStale = present.entity == entity
                                     ? !blueprint || NeedsNewBody(present, blueprint->record) || HasOldShape(slot) ||
                                           !AreSame(simulation->details[slot], blueprint->details)
                                     : !entities.IsAlive(present.entity);
            if (isStale && present.kind == BodyKind::Kinematic) remade[present.entity] = present;
            if (isStale) simulation->Remove(slot);
            changedStructure |= isStale;
        }
        if (blueprint) wanted.push_back(std::move(*blueprint));
    }
    return changedStructure;
}

void WorldLink::WantThoseThatNeededRoom() {
    const size_t known = wanted.size();
    while (!refusals.needRoom.empty() && wanted.size() - known < simulation->Room())
        if (std::optional<Blueprint> blueprint = Describe(*refusals.needRoom.begin()))
            wanted.push_back(std::move(*blueprint));
    std::ranges::inplace_merge(wanted, wanted.begin() + static_cast<ptrdiff_t>(known), ByIndex(),
                               [](const Blueprint& blueprint) { return blueprint.record.entity; });
}

bool WorldLink::AddAndSteerBodies(float seconds) {
    bool changedStructure = false;
    for (const Blueprint& blueprint : wanted) {
        const Entity entity = blueprint.record.entity;
        if (simulation->SlotOf(entity) != Simulation::kNoSlot) continue;
        const auto former = remade.find(entity);
        const bool movesOn = former != remade.end() && blueprint.record.kind == BodyKind::Kinematic;
        if (const Result<> added = simulation->Add(movesOn ? StartingAs(former->second, blueprint) : blueprint)) {
            refusals.Forget(entity);
            changedStructure = true;
        } else {
            refusals.Note(entity, added.GetError(), UsesAssets(blueprint.record, blueprint.details),
                          !PartsOf(blueprint.details).empty());
        }
    }
    simulation->AdmitArrivals();

    struct Write {
        uint32_t slot;
        const BodyRecord* record;
        bool isTeleport;
    };
    std::vector<Write> writes;
    for (const Blueprint& blueprint : wanted)
        if (const uint32_t slot = simulation->SlotOf(blueprint.record.entity); slot != Simulation::kNoSlot)
            writes.push_back({slot, &blueprint.record, false});
    for (const Write& write : writes) simulation->NoteStride(write.slot, *write.record);
    for (Write& write : writes) write.isTeleport = simulation->IsTeleport(write.slot, *write.record, seconds);
    teleported.clear();
    jerked.clear();
    for (const Write& write : writes) {
        simulation->Steer(write.slot, *write.record, seconds, write.isTeleport);
        if (write.isTeleport) {
            teleported.push_back(write.slot);
        } else if (simulation->IsJerk(write.slot, seconds)) {
            jerked.push_back(write.slot);
        }
    }
    return changedStructure;
}

void WorldLink::FinishTeleports() {
    for (const uint32_t slot : teleported) {
        const bool isCharacter = simulation->bodies[slot].kind == BodyKind::Character;
        if (isCharacter && flat) flat->Arrive(simulation->bodies[slot].entity);
        if (isCharacter && !flat) simulation->Arrive(slot, scratch);
        (void)DrawAsJump(world, simulation->bodies[slot].entity);
    }
}

void WorldLink::ReconcileJoints() {
    touched.clear();
    for (size_t index = simulation->joints.size(); index-- > 0;) {
        const JointRecord& record = simulation->joints[index];
        const std::optional<Joint> joint = blueprints.JointOf(record.entity);
        if (joint && simulation->Retune(index, *joint)) {
            touched.push_back(record.entity);
        } else {
            simulation->RemoveJoint(index);
        }
    }
    std::ranges::sort(touched, {}, &Entity::index);
    const auto hasBody = [&](Entity entity) { return simulation->SlotOf(entity) != Simulation::kNoSlot; };
    const auto add = [&](Entity entity, const Joint& joint) {
        if (std::ranges::binary_search(touched, entity.index, {}, &Entity::index)) return;
        // The joint is added later, once both of its bodies exist.
        if (!hasBody(joint.body) || (joint.other && !hasBody(joint.other))) return;
        if (const Result<> added = simulation->AddJoint(entity, joint); !added)
            LogError("entity {} has no joint: {}", entity, added.Message());
    };
    if (flat) {
        entities.ForEach<ecs::With<Joint2D>>([&](Entity entity) { add(entity, *flat->JointOf(entity)); });
    } else {
        entities.ForEach(add);
    }
}

void WorldLink::Walk(uint32_t slot, float seconds, bool isAlone) {
    if (flat) {
        flat->Walk(*simulation, slot, seconds, isAlone);
    } else {
        simulation->Walk(slot, seconds, scratch, isAlone);
    }
    WriteBack(slot);
}

void WorldLink::WriteBack(uint32_t slot) {
    BodyRecord& record = simulation->bodies[slot];
    if (!MovesInRange(record)) {
        runaways.push_back(slot);
        return;
    }
    if (flat) return flat->WriteBack(record);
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
    if (!blueprints.HasCharacter(entity)) return Fail(Code::InvalidArgument, "entity {} has no Character", entity);
    if (seconds == 0) return {};
    touched = {entity};
    distrustsRecords |= RemoveStaleBodies();
    distrustsRecords |= AddAndSteerBodies(seconds);
    const uint32_t slot = simulation->SlotOf(entity);
    if (slot == Simulation::kNoSlot) return {};
    Walk(slot, seconds, true);
    RemoveRunaways();
    return {};
}

Result<> WorldLink::Step(float seconds) {
    XG_ZONE("Physics");
    if (!(seconds >= 0 && seconds <= 1)) return Fail(Code::InvalidArgument, "a step is 0 to 1 second, not {}", seconds);
    simulation->contacts.Clear();
    if (flat) flat->TakeContacts({});
    if (seconds == 0) return {};
    XG_TRY(UpdateTransforms(world));
    GatherChanges();
    bool changedStructure = RemoveStaleBodies();
    replacedAssets.clear();
    WantThoseThatNeededRoom();
    changedStructure |= AddAndSteerBodies(seconds);
    FinishTeleports();
    const bool haveJointsChanged = flat ? flat->HaveJointsChanged() : !jointChanges.Poll().empty();
    if (haveJointsChanged || changedStructure || distrustsRecords) ReconcileJoints();
    distrustsRecords = false;

    for (const auto& [slot, character] : simulation->characters) Walk(slot, seconds, false);
    RemoveRunaways();
    Result<> stepped = simulation->Step(seconds, scratch, jobs);
    for (const uint32_t slot : jerked) simulation->TakeBackSpeed(slot, seconds);
    const std::vector<JPH::BodyID>& moved = simulation->moved;
    for (size_t index = 0; index < moved.size(); ++index) {
        if (index + kLookAhead < moved.size()) simulation->PrefetchBody(moved[index + kLookAhead]);
        const JPH::BodyID id = moved[index];
        BodyRecord& record = simulation->bodies[id.GetIndex()];
        JPH::Body& body = *simulation->Find(id);
        if (record.kind == BodyKind::Kinematic && body.IsActive())
            record.stride.change = simulation->ChangeOfStride(id.GetIndex());
        record.lastStride = std::exchange(record.stride, {});
        if (record.kind == BodyKind::Dynamic) {
            record.pose.position = FromJolt(body.GetPosition());
            record.pose.rotation = FromJolt(body.GetRotation());
            record.body.velocity = FromJolt(body.GetLinearVelocity());
            record.body.angularVelocity = FromJolt(body.GetAngularVelocity());
            record.body.force = record.body.torque = {};
            if (IsAtSpeedLimit(record.body)) WarnOfSpeed(record.entity);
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
    movedCompounds.ForEachBlock([](auto) {});
    if (flat) {
        flat->IgnoreOwnWrites();
        flat->TakeContacts(simulation->contacts);
    }
    return stepped;
}

} // namespace xg::physics
