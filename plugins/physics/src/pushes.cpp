// Impulses and forces become changes to the RigidBody, so they are saved with it, and work before the body's first
// step.
#include "ranges.h"
#include "world_link.h"

#include <xg/ecs/pending.h>
#include <xg/scene/transforms.h>

namespace xg::physics {
namespace {

struct LatePush {
    WorldLink* link;
    Push push;
};

Code PushLate(ecs::WorldId, Entity entity, const LatePush& late) {
    return late.link->Apply(entity, late.push).GetCode();
}

} // namespace

Result<> WorldLink::Apply(Entity entity, const Push& push) {
    if (!IsSane(push.linear) || !IsSane(push.angular) || !IsSane(push.point))
        return Fail(Code::InvalidArgument, "the impulse, force or point is not finite");
    if (ecs::IsPending(world.Id(), entity))
        return ecs::CallAfterQuery<PushLate>(world.Id(), entity, LatePush{this, push});
    XG_TRY(ecs::ExpectAlive(world.Id(), entity));
    std::optional<Blueprint> blueprint = blueprints.Read(entity);
    if (!blueprint || blueprint->record.kind != BodyKind::Dynamic)
        return Fail(Code::InvalidArgument, "entity {} is not a dynamic body, which has {}", entity,
                    flat ? "a RigidBody2D and a Collider2D" : "a RigidBody and a Collider");

    BodyRecord& record = blueprint->record;
    if (entities.Has<Parent>(entity)) {
        const uint32_t slot = simulation->SlotOf(entity);
        XG_TRY_ASSIGN(const Mat4 matrix, ComputeWorldMatrix(world, entity));
        const bool keepsItsPlace = slot != Simulation::kNoSlot && simulation->bodies[slot].local == record.local;
        record.pose = keepsItsPlace ? simulation->bodies[slot].pose
                      : flat        ? record.pose
                                    : Transform::FromMatrix(matrix);
    }
    XG_TRY(CheckRanges(record, blueprint->details));
    XG_TRY_ASSIGN(const ShapeRef shape, shapes.Make(record, blueprint->details));

    const JPH::Quat rotation = ToJolt(record.pose.rotation);
    const JPH::Vec3 centre = ToJolt(record.pose.position) + rotation * shape->GetCenterOfMass();
    const Vec3 angular = push.angular + (push.isAtPoint ? Cross(push.point - FromJolt(centre), push.linear) : Vec3{});
    const auto add = [&](Vec3 linear, Vec3 turning) {
        if (flat) return flat->Add(entity, push.isImpulse, linear, turning);
        RigidBody& body = *entities.Get<RigidBody>(entity);
        (push.isImpulse ? body.velocity : body.force) += linear;
        (push.isImpulse ? body.angularVelocity : body.torque) += turning;
    };
    if (!push.isImpulse) {
        add(push.linear, angular);
        return {};
    }
    const JPH::BodyCreationSettings settings = SettingsFor(record, shape);
    JPH::MotionProperties motion;
    motion.SetMassProperties(settings.mAllowedDOFs, settings.GetMassProperties());
    add(FromJolt(motion.LockTranslation(ToJolt(push.linear / record.body.mass))),
        FromJolt(motion.MultiplyWorldSpaceInverseInertiaByVector(rotation, ToJolt(angular))));
    return {};
}

} // namespace xg::physics
