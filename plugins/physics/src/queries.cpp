#include "simulation.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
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
    if (shape.shape == Shape::Mesh) return Fail(Code::InvalidArgument, "a query cannot use Shape::Mesh; use Convex");
    if (!IsSane(place)) return Fail(Code::InvalidArgument, "the query's transform is not finite");
    return shapes.Make(shape, place.scale);
}

JPH::Mat44 CenterOfMassOf(const JPH::Shape& shape, const Transform& place) {
    return JPH::Mat44::sRotationTranslation(ToJolt(place.rotation), ToJolt(place.position))
        .PreTranslated(shape.GetCenterOfMass());
}

void DrawTriangles(const JPH::Body& body, Color color, DebugDraw& lines) {
    struct Leaves final : JPH::TransformedShapeCollector {
        void AddHit(const JPH::TransformedShape& leaf) override { shape = leaf; } // a collider has only one leaf
        JPH::TransformedShape shape;
    } leaves;
    body.GetTransformedShape().CollectTransformedShapes(JPH::AABox::sBiggest(), leaves);
    constexpr int kBatch = JPH::Shape::cGetTrianglesMinTrianglesRequested;
    JPH::Shape::GetTrianglesContext context;
    Vec3 corners[kBatch * 3];
    leaves.shape.GetTrianglesStart(context, JPH::AABox::sBiggest(), JPH::Vec3::sZero());
    while (const int count = leaves.shape.GetTrianglesNext(context, kBatch, reinterpret_cast<JPH::Float3*>(corners)))
        for (int at = 0; at < count * 3; ++at) lines.Line(corners[at], corners[at % 3 == 2 ? at - 2 : at + 1], color);
}

} // namespace

Result<PhysicsHit> Simulation::Cast(const Collider* shape, const Transform& from, Vec3 travel,
                                    const PhysicsFilter& wanted) const {
    if (!IsSane(from.position) || !IsSane(travel)) return Fail(Code::InvalidArgument, "the cast is not finite");
    const Filter filter(wanted, bodies);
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
                          hit.mFraction * Length(travel)};
    }
    XG_TRY_ASSIGN(const ShapeRef swept, QueryShape(shapes, *shape, from));
    Nearest<JPH::CastShapeCollector> nearest;
    query.CastShape({swept, JPH::Vec3::sOne(), CenterOfMassOf(*swept, from), ToJolt(travel)}, {}, JPH::Vec3::sZero(),
                    nearest, {}, {}, filter);
    if (!nearest.found) return PhysicsHit();
    const JPH::ShapeCastResult& hit = nearest.best;
    return PhysicsHit{bodies[hit.mBodyID2.GetIndex()].entity, FromJolt(hit.mContactPointOn2),
                      Normalize(-FromJolt(hit.mPenetrationAxis)), hit.mFraction * Length(travel)};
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
    constexpr Color kStatic{0.6f, 0.6f, 0.6f}, kAwake{0.1f, 1, 0.1f}, kAsleep{0.1f, 0.3f, 1}, kTrigger{1, 0.8f, 0},
        kJoint{1, 0, 1};
    auto& lines = world.Get<DebugDraw>();
    for (uint32_t slot = 0; slot < bodies.size(); ++slot) {
        const auto& [entity, sequence, kind, collider, rigidBody, character, local, pose] = bodies[slot];
        if (!entity) continue;
        const JPH::Body& body = *Find(IdOf(slot));
        const Color color = body.IsSensor() ? kTrigger : body.IsStatic() ? kStatic : body.IsActive() ? kAwake : kAsleep;
        if (collider.shape == Shape::Box) {
            lines.Outline(Box::Around(collider.offset, collider.size / 2), color, pose.ToMatrix());
        } else if (collider.shape == Shape::Sphere) {
            lines.Outline(Sphere{FromJolt(body.GetCenterOfMassPosition()), body.GetShape()->GetInnerRadius()}, color);
        } else {
            DrawTriangles(body, color, lines);
        }
    }
    for (const JointRecord& joint : joints) {
        const auto place = [&](const JointEnd& end) {
            const JPH::Body* body = Find(JPH::BodyID(end.body));
            return body ? FromJolt(body->GetCenterOfMassTransform() * ToJolt(end.point)) : end.point;
        };
        lines.Outline(Sphere{place(joint.ends[0]), 0.08f}, kJoint);
        lines.Line(place(joint.ends[0]), place(joint.ends[1]), kJoint);
    }
}

} // namespace xg::physics
