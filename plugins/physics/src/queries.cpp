#include "joint_lines.h"
#include "simulation.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <xg/render/debug_draw.h>

#include <algorithm>
#include <cmath>

namespace xg::physics {
namespace {

class Filter final : public JPH::BodyFilter {
public:
    Filter(const PhysicsFilter& wanted, Span<const BodyRecord> records) : filter(wanted), bodies(records) {}

    bool ShouldCollideLocked(const JPH::Body& body) const override {
        return Layers::IsIn(body.GetObjectLayer(), filter.layers) && (filter.triggers || !body.IsSensor()) &&
               bodies[body.GetID().GetIndex()].entity != filter.ignore;
    }

private:
    const PhysicsFilter& filter;
    Span<const BodyRecord> bodies;
};

/// Passes what another filter does, except the bodies in some slots, which are sorted.
class FilterLessSlots final : public JPH::BodyFilter {
public:
    FilterLessSlots(const Filter& usual, Span<const uint32_t> leftOut) : filter(usual), slots(leftOut) {}

    bool ShouldCollideLocked(const JPH::Body& body) const override {
        return filter.ShouldCollideLocked(body) && !std::ranges::binary_search(slots, body.GetID().GetIndex());
    }

private:
    const Filter& filter;
    Span<const uint32_t> slots;
};

auto Rank(const JPH::RayCastResult& hit) { return std::tuple(hit.mFraction, hit.mBodyID, hit.mSubShapeID2.GetValue()); }
auto Rank(const JPH::ShapeCastResult& hit) {
    return std::tuple(hit.mFraction, hit.mBodyID2, hit.mSubShapeID2.GetValue());
}

/// Jolt's own keeps whichever of two equal hits comes first, and that order is not the same after a restore.
template <class Base>
class Nearest final : public Base {
public:
    void AddHit(const typename Base::ResultType& hit) override {
        if (found && Rank(best) <= Rank(hit)) return;
        best = hit;
        found = true;
        this->UpdateEarlyOutFraction(Min(this->GetEarlyOutFraction(), hit.mFraction + 1e-4f));
    }

    typename Base::ResultType best;
    bool found = false;
};

Result<ShapeRef> QueryShape(Shapes& shapes, const Collider& shape, const Transform& place) {
    if (IsHollow(shape.shape))
        return Fail(Code::InvalidArgument, "a query cannot use Shape::Mesh or HeightField; use Convex");
    if (!IsSane(place)) return Fail(Code::InvalidArgument, "the query's transform is not finite");
    return shapes.Make(shape, place.scale);
}

JPH::Mat44 CenterOfMassOf(const JPH::Shape& shape, const Transform& place) {
    return JPH::Mat44::sRotationTranslation(ToJolt(place.rotation), ToJolt(place.position))
        .PreTranslated(shape.GetCenterOfMass());
}

void DrawTriangles(const JPH::TransformedShape& leaf, const JPH::AABox& bounds, Color color, DebugDraw& lines) {
    constexpr int kBatch = JPH::Shape::cGetTrianglesMinTrianglesRequested;
    JPH::Shape::GetTrianglesContext context;
    Vec3 corners[kBatch * 3];
    leaf.GetTrianglesStart(context, bounds, JPH::Vec3::sZero());
    while (const int count = leaf.GetTrianglesNext(context, kBatch, reinterpret_cast<JPH::Float3*>(corners))) {
        if (lines.vertices.size() >= 2 * DebugDraw::kMaxLines) return;
        for (int at = 0; at < count * 3; ++at) lines.Line(corners[at], corners[at % 3 == 2 ? at - 2 : at + 1], color);
    }
}

void DrawBody(const JPH::Body& body, Color color, DebugDraw& lines) {
    JPH::AABox bounds = body.GetWorldSpaceBounds();
    bounds.ExpandBy(JPH::Vec3::sOne());
    JPH::AllHitCollisionCollector<JPH::TransformedShapeCollector> leaves;
    body.GetTransformedShape().CollectTransformedShapes(bounds, leaves);
    for (const JPH::TransformedShape& leaf : leaves.mHits) {
        const Vec3 centre = FromJolt(leaf.mShapePositionCOM);
        if (leaf.mShape->GetSubType() == JPH::EShapeSubType::Box) {
            const Box box = Box::Around({}, FromJolt(leaf.mShape->GetLocalBounds().GetExtent()));
            lines.Outline(box, color, Mat4::Compose(centre, FromJolt(leaf.mShapeRotation)));
        } else if (leaf.mShape->GetSubType() == JPH::EShapeSubType::Sphere) {
            lines.Outline(Sphere{centre, leaf.mShape->GetInnerRadius()}, color);
        } else {
            DrawTriangles(leaf, bounds, color, lines);
        }
    }
}

} // namespace

Result<PhysicsHit> Simulation::Cast(const Collider* shape, const Transform& from, Vec3 travel,
                                    const PhysicsFilter& wanted) const {
    if (!IsSane(from.position) || !IsSane(travel)) return Fail(Code::InvalidArgument, "the cast is not finite");
    const Filter filter(wanted, bodies);
    const auto partAt = [&](JPH::BodyID id, JPH::SubShapeID within) {
        const PartRecord* part = PartAt(*Find(id), within);
        return part ? part->entity : bodies[id.GetIndex()].entity;
    };
    const JPH::NarrowPhaseQuery& query = system.GetNarrowPhaseQueryNoLock();
    if (!shape) {
        const JPH::RRayCast ray(ToJolt(from.position), ToJolt(travel));
        Nearest<JPH::CastRayCollector> nearest;
        query.CastRay(ray, {}, nearest, {}, {}, filter);
        if (!nearest.found) return PhysicsHit();
        const JPH::RayCastResult& hit = nearest.best;
        const JPH::Vec3 point = ray.GetPointOnRay(hit.mFraction);
        return PhysicsHit{bodies[hit.mBodyID.GetIndex()].entity, FromJolt(point),
                          FromJolt(Find(hit.mBodyID)->GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, point)),
                          hit.mFraction * Length(travel), partAt(hit.mBodyID, hit.mSubShapeID2)};
    }
    XG_TRY_ASSIGN(const ShapeRef swept, QueryShape(shapes, *shape, from));
    Nearest<JPH::CastShapeCollector> nearest;
    query.CastShape({swept, JPH::Vec3::sOne(), CenterOfMassOf(*swept, from), ToJolt(travel)}, {}, JPH::Vec3::sZero(),
                    nearest, {}, {}, filter);
    if (!nearest.found) return PhysicsHit();
    const JPH::ShapeCastResult& hit = nearest.best;
    return PhysicsHit{bodies[hit.mBodyID2.GetIndex()].entity, FromJolt(hit.mContactPointOn2),
                      Normalize(-FromJolt(hit.mPenetrationAxis)), hit.mFraction * Length(travel),
                      partAt(hit.mBodyID2, hit.mSubShapeID2)};
}

Result<PhysicsHit> Simulation::CastRayAmong(Span<const BodyPlace> places, Vec3 from, Vec3 travel,
                                            const PhysicsFilter& wanted) const {
    if (!IsSane(from) || !IsSane(travel)) return Fail(Code::InvalidArgument, "the cast is not finite");
    const Filter filter(wanted, bodies);
    Nearest<JPH::CastRayCollector> nearest;
    std::vector<uint32_t> placed;
    // A placed body stays where it is, and the ray is moved to meet it. These are for the nearest such body.
    JPH::BodyID placedHit;
    Vec3 placedNormal;
    for (const BodyPlace& place : places) {
        const uint32_t slot = SlotOf(place.entity);
        if (slot == kNoSlot) continue;
        placed.push_back(slot);
        const JPH::Body& body = *Find(IdOf(slot));
        const BodyRecord& record = bodies[slot];
        const bool turns = record.kind != BodyKind::Character;
        const Quat toPresent = turns ? Normalize(record.pose.rotation * Inverse(place.rotation)) : Quat();
        const Vec3 start = record.pose.position + toPresent * (from - place.position), way = toPresent * travel;
        if (!filter.ShouldCollideLocked(body) || !IsSane(start) || !IsSane(way)) continue;
        const JPH::RRayCast ray(ToJolt(start), ToJolt(way));
        body.GetTransformedShape().CastRay(ray, {}, nearest);
        if (!nearest.found || nearest.best.mBodyID != body.GetID()) continue;
        placedHit = body.GetID();
        const JPH::Vec3 point = ray.GetPointOnRay(nearest.best.mFraction);
        placedNormal = Inverse(toPresent) * FromJolt(body.GetWorldSpaceSurfaceNormal(nearest.best.mSubShapeID2, point));
    }
    std::ranges::sort(placed);
    const JPH::RRayCast ray(ToJolt(from), ToJolt(travel));
    system.GetNarrowPhaseQueryNoLock().CastRay(ray, {}, nearest, {}, {}, FilterLessSlots(filter, placed));
    if (!nearest.found) return PhysicsHit();

    const JPH::RayCastResult& hit = nearest.best;
    const JPH::Body& body = *Find(hit.mBodyID);
    const JPH::Vec3 point = ray.GetPointOnRay(hit.mFraction);
    const Vec3 normal =
        hit.mBodyID == placedHit ? placedNormal : FromJolt(body.GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, point));
    const Entity entity = bodies[hit.mBodyID.GetIndex()].entity;
    const PartRecord* part = PartAt(body, hit.mSubShapeID2);
    return PhysicsHit{entity, FromJolt(point), normal, hit.mFraction * Length(travel), part ? part->entity : entity};
}

Result<> Simulation::Overlap(const Collider& shape, const Transform& place, const PhysicsFilter& wanted,
                             Array<Entity>& found) const {
    struct Gather final : JPH::CollideShapeCollector {
        void AddHit(const JPH::CollideShapeResult& hit) override { add(hit.mBodyID2); }
        FunctionRef<void(JPH::BodyID)> add;
    } gather;
    const auto add = [&](JPH::BodyID id) { found.Push(bodies[id.GetIndex()].entity); };
    gather.add = add;
    found.Clear();
    XG_TRY_ASSIGN(const ShapeRef probe, QueryShape(shapes, shape, place));
    system.GetNarrowPhaseQueryNoLock().CollideShape(probe, JPH::Vec3::sOne(), CenterOfMassOf(*probe, place), {},
                                                    JPH::Vec3::sZero(), gather, {}, {}, Filter(wanted, bodies));
    std::ranges::sort(found, {}, &Entity::index);
    found.Resize(std::unique(found.begin(), found.end()) - found.begin());
    return {};
}

void Simulation::Draw(ecs::World& world) const {
    constexpr Color kStatic{0.6f, 0.6f, 0.6f}, kAwake{0.1f, 1, 0.1f}, kAsleep{0.1f, 0.3f, 1}, kTrigger{1, 0.8f, 0};
    auto& lines = world.Get<DebugDraw>();
    for (uint32_t slot = 0; slot < bodies.size(); ++slot) {
        if (!bodies[slot].entity) continue;
        const JPH::Body& body = *Find(IdOf(slot));
        const Color color = body.IsSensor() ? kTrigger : body.IsStatic() ? kStatic : body.IsActive() ? kAwake : kAsleep;
        DrawBody(body, color, lines);
    }
    for (const JointRecord& joint : joints) {
        const auto spaceOf = [&](const JointEnd& end) {
            const JPH::Body* body = Find(JPH::BodyID(end.body));
            return body ? body->GetCenterOfMassTransform() : JPH::Mat44::sIdentity();
        };
        const auto& [own, far] = joint.ends;
        DrawJoint(lines, joint.joint, FromJolt(spaceOf(own) * ToJolt(own.point)),
                  FromJolt(spaceOf(far) * ToJolt(far.point)), FromJolt(spaceOf(far).Multiply3x3(ToJolt(far.axis))));
    }
}

} // namespace xg::physics
