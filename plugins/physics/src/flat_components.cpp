#include "flat_components.h"

#include "flat_shape.h"
#include "poses2d.h"
#include "ranges.h"
#include "simulation.h"

namespace xg::physics {

std::optional<Collider> FlatComponents::ColliderOf(Entity entity) const {
    const auto* collider = entities.Get<const Collider2D>(entity);
    if (!collider) return {};
    return RecordOf(*collider, pixels);
}

std::optional<RigidBody> FlatComponents::BodyOf(Entity entity) const {
    const auto* body = entities.Get<const RigidBody2D>(entity);
    if (!body) return {};
    const bool isStuck = body->lockX && body->lockY && body->lockRotation;
    return RigidBody{.motion = body->motion,
                     .mass = body->mass,
                     .gravityScale = body->gravityScale,
                     .drag = body->drag,
                     .angularDrag = body->angularDrag,
                     .lockRotation = body->lockRotation,
                     .fast = body->fast && (body->motion == Motion::Kinematic || isStuck),
                     .velocity = Deep(body->velocity / pixels),
                     .angularVelocity = {0, 0, body->angularVelocity},
                     .force = Deep(body->force / pixels),
                     .torque = {0, 0, body->torque / (pixels * pixels)},
                     .lockX = body->lockX,
                     .lockY = body->lockY,
                     .lockZ = true,
                     .lockRotationX = true,
                     .lockRotationY = true};
}

std::optional<Character> FlatComponents::CharacterOf(Entity entity) const {
    const auto* character = entities.Get<const Character2D>(entity);
    if (!character) return {};
    return Character{.radius = character->size.x / 2 / pixels,
                     .height = character->size.y / pixels,
                     .maxSlope = character->maxSlope,
                     .stepHeight = character->stepHeight / pixels,
                     .gravityScale = character->gravityScale,
                     .strength = character->strength / pixels,
                     .layer = character->layer,
                     .move = Deep(character->move / pixels),
                     .jump = character->jump / pixels,
                     .velocity = Deep(character->velocity / pixels),
                     .ground = character->ground,
                     .carried = Deep(character->carried / pixels),
                     .reportContacts = character->reportContacts};
}

std::optional<Joint> FlatComponents::JointOf(Entity entity) const {
    const auto* joint = entities.Get<const Joint2D>(entity);
    if (!joint) return {};
    const bool turns = joint->kind == JointKind2D::Hinge;
    const float unit = turns ? 1 : pixels;
    return Joint{.kind = JointKind(joint->kind <= JointKind2D::Slider ? uint8_t(joint->kind) : UINT8_MAX),
                 .body = joint->body,
                 .other = joint->other,
                 .anchor = Deep(joint->anchor / pixels),
                 .axis = joint->kind == JointKind2D::Slider ? Deep(joint->axis) : Vec3{0, 0, 1},
                 .otherAnchor = Deep(joint->otherAnchor / pixels),
                 .limited = joint->limited,
                 .min = joint->min / unit,
                 .max = joint->max / unit,
                 .collide = joint->collide,
                 .motor = joint->motor,
                 .target = joint->target / unit,
                 .strength = joint->strength / (turns ? pixels * pixels : pixels)};
}

Transform FlatComponents::LocalOf(const Transform& local) const {
    return {Deep(Flat(local.position) / pixels), TurnInPlane(local.rotation), Deep(Abs2D(Flat(local.scale)), 1)};
}

void FlatComponents::Complete(Blueprint& blueprint) const {
    BodyRecord& record = blueprint.record;
    const Transform pose = PoseInPlane(entities, record.entity);
    record.pose = LocalOf(pose);
    if (record.kind == BodyKind::Character) return;

    // A new scale makes a new body, so it has a sign only where a mirror can change the shape.
    const Span<const PartRecord> parts = PartsOf(blueprint.details);
    const bool isIrregular = !parts.empty() || !IsPrimitive(record.collider.shape);
    if (isIrregular || record.collider.offset.x != 0) record.pose.scale.x = pose.scale.x;
    if (isIrregular || record.collider.offset.y != 0) record.pose.scale.y = pose.scale.y;

    Array<CornerRecord> corners;
    const auto addCorners = [&](Entity entity, uint32_t part) {
        for (const Vec2 point : PointsOf(world, *entities.Get<const Collider2D>(entity)))
            corners.Push({.part = part, .point = point / pixels});
    };
    if (parts.empty()) addCorners(record.entity, 0);
    for (uint32_t part = 0; part < parts.size(); ++part) addCorners(parts[part].entity, part);
    if (corners.empty()) return;
    Details details = blueprint.details ? *blueprint.details : Details();
    details.corners = std::move(corners);
    blueprint.details = std::make_shared<Details>(std::move(details));
}

void FlatComponents::GatherChanges(std::vector<Entity>& touched, std::vector<Entity>& lostCarriers) {
    const auto note = [&](Entity entity) { touched.push_back(entity); };
    const ecs::Changes colliders = lostColliders.Poll();
    std::ranges::for_each(colliders.removed, note);
    for (const ecs::Changes& changes : {lostBodies.Poll(), lostCharacters.Poll()})
        lostCarriers.insert(lostCarriers.end(), changes.removed.begin(), changes.removed.end());
    movedCompounds.ForEach(note);
    changedColliders.ForEach(note);
    changedBodies.ForEach(note);
    carriedColliders.ForEach(note);
    allCharacters.ForEach(note);
}

void FlatComponents::IgnoreOwnWrites() {
    changedColliders.ForEachBlock([](auto) {});
    changedBodies.ForEachBlock([](auto) {});
    movedCompounds.ForEachBlock([](auto) {});
}

void FlatComponents::WriteBack(BodyRecord& record) {
    Transform* local = entities.Get<Transform>(record.entity);
    if (!local) return;
    Vec2 position = Flat(record.pose.position) * pixels;
    Quat rotation = record.pose.rotation;
    if (const auto* parent = entities.Get<const Parent>(record.entity)) {
        const Transform above = PoseInPlane(entities, parent->entity);
        position = Frame2D::Of(Flat(above.position), above.rotation).Undo(position) / Flat(above.scale);
        rotation = Quat{0, 0, -above.rotation.z, above.rotation.w} * rotation;
        if (above.scale.x * above.scale.y < 0) rotation.z = -rotation.z;
        if (!IsSane(Deep(position))) return;
    }
    local->position = Deep(position, local->position.z);
    if (auto* body = record.kind == BodyKind::Dynamic ? entities.Get<RigidBody2D>(record.entity) : nullptr) {
        if (!body->lockRotation) local->rotation = rotation;
        body->velocity = Flat(record.body.velocity) * pixels;
        body->angularVelocity = record.body.angularVelocity.z;
        body->force = {};
        body->torque = 0;
        record.body = *BodyOf(record.entity);
    }
    record.local = LocalOf(*local);
}

void FlatComponents::Walk(Simulation& simulation, uint32_t slot, float seconds, bool isAlone) {
    BodyRecord& record = simulation.bodies[slot];
    auto* character = entities.Get<Character2D>(record.entity);
    if (!character) return;
    Character2D state = *character;
    for (Vec2* vector : {&state.size, &state.move, &state.velocity, &state.carried}) *vector /= pixels;
    for (float* length : {&state.stepHeight, &state.maxFall, &state.strength, &state.jump}) *length /= pixels;
    const Vec2 position = simulation.WalkInPlane(slot, state, seconds, isAlone);

    record.pose.position = Deep(position);
    if (!MovesInRange(record)) return;
    WriteBack(record);
    // A client goes on from the Transform that it was sent, so the server must too.
    if (!entities.Has<Parent>(record.entity)) record.pose.position = record.local.position;
    simulation.characters[slot]->SetPosition(ToJolt(record.pose.position));
    character->jump = 0;
    character->drop = false;
    character->velocity = state.velocity * pixels;
    character->grounded = state.grounded;
    character->ceiling = state.ceiling;
    character->wall = state.wall;
    character->ground = state.ground;
    character->groundNormal = state.groundNormal;
    character->carried = state.carried * pixels;
    record.character = *CharacterOf(record.entity);
}

void FlatComponents::Arrive(Entity entity) {
    Character2D& character = *entities.Get<Character2D>(entity);
    character.velocity -= std::exchange(character.carried, {});
    character.grounded = false;
}

void FlatComponents::Add(Entity entity, bool isImpulse, Vec3 linear, Vec3 angular) {
    RigidBody2D& body = *entities.Get<RigidBody2D>(entity);
    if (isImpulse) {
        body.velocity += Flat(linear) * pixels;
        body.angularVelocity += angular.z;
    } else {
        body.force += Flat(linear) * pixels;
        body.torque += angular.z * pixels * pixels;
    }
}

void FlatComponents::TakeContacts(Span<const Contact> inMetres) {
    contacts.Clear();
    for (const Contact& contact : inMetres)
        contacts.Push({contact.kind, contact.trigger, contact.a, contact.b, Flat(contact.point) * pixels,
                       Flat(contact.normal), contact.speed * pixels});
}

} // namespace xg::physics
