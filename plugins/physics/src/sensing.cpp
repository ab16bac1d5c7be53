// Finds the contacts that Jolt's solver knows nothing of: those of triggers and characters, and those in which neither
// body is dynamic. A pair is looked at only when one of the two was disturbed, and looking again changes nothing, so a
// restored game can look at them all.
#include "simulation.h"

#include <Jolt/Physics/Collision/CollidePointResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>

namespace xg::physics {
namespace {

// In metres. A pair must part by more than it took to meet, so that one at the very edge does not flicker.
constexpr float kSolidReach = 0.03f; // a character keeps 0.02 from everything
constexpr float kTriggerSlack = 0.01f, kSolidSlack = 0.03f;
constexpr float kShortestSweep = 0.02f;

using Hit = std::optional<JPH::CollideShapeResult>;

bool IsInsideMesh(const JPH::Body& trigger, const JPH::Mat44& at, JPH::Vec3Arg point) {
    if (!trigger.IsSensor() || trigger.GetShape()->GetInnerRadius() > 0) return false;
    JPH::AnyHitCollisionCollector<JPH::CollidePointCollector> inside;
    trigger.GetShape()->CollidePoint(at.InversedRotationTranslation() * point, {}, inside);
    return inside.HadHit();
}

Hit Collide(const JPH::Body& a, const JPH::Mat44& atA, const JPH::Body& b, const JPH::Mat44& atB, float reach) {
    JPH::CollideShapeSettings settings;
    settings.mMaxSeparationDistance = reach;
    settings.mBackFaceMode = JPH::EBackFaceMode::CollideWithBackFaces;
    JPH::AnyHitCollisionCollector<JPH::CollideShapeCollector> any;
    JPH::CollisionDispatch::sCollideShapeVsShape(a.GetShape(), b.GetShape(), JPH::Vec3::sOne(), JPH::Vec3::sOne(), atA,
                                                 atB, {}, {}, settings, any);
    if (any.HadHit()) return any.mHit;
    // Triangles alone would lose what is wholly inside a closed mesh.
    const bool holdsB = IsInsideMesh(a, atA, atB.GetTranslation());
    if (!holdsB && !IsInsideMesh(b, atB, atA.GetTranslation())) return {};
    const JPH::Vec3 point = (holdsB ? atB : atA).GetTranslation();
    return JPH::CollideShapeResult(point, point, atB.GetTranslation() - atA.GetTranslation(), 0, {}, {}, b.GetID());
}

Hit Collide(const JPH::Body& a, const JPH::Body& b, float reach) {
    return Collide(a, a.GetCenterOfMassTransform(), b, b.GetCenterOfMassTransform(), reach);
}

/// For two that touch neither where they began the step nor where they ended it: where they met on the way, if they
/// did.
Hit Sweep(const JPH::Body& a, const JPH::Mat44& fromA, const JPH::Body& b, const JPH::Mat44& fromB) {
    const JPH::Vec3 shiftB = b.GetCenterOfMassPosition() - fromB.GetTranslation();
    const JPH::Vec3 travel = a.GetCenterOfMassPosition() - fromA.GetTranslation() - shiftB;
    const float thinnest = Min(a.GetShape()->GetInnerRadius(), b.GetShape()->GetInnerRadius());
    if (travel.Length() <= Max(thinnest, kShortestSweep)) return {};
    JPH::ShapeCastSettings settings;
    settings.mBackFaceModeTriangles = JPH::EBackFaceMode::CollideWithBackFaces;
    JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> first;
    JPH::CollisionDispatch::sCastShapeVsShapeWorldSpace({a.GetShape(), JPH::Vec3::sOne(), fromA, travel}, settings,
                                                        b.GetShape(), JPH::Vec3::sOne(), {}, fromB, {}, {}, first);
    // One that ends within rounding of the other has not passed it, and will be found in a later step.
    if (!first.HadHit() || (1 - first.mHit.mFraction) * travel.Length() < kTriggerSlack) return {};
    // Nor has one that the cast, which does not turn it, leaves inside.
    if (Collide(a, fromA.PostTranslated(travel), b, fromB, 0)) return {};
    first.mHit.mContactPointOn1 += shiftB * first.mHit.mFraction;
    return first.mHit;
}

struct Journey {
    JPH::BodyID body;
    JPH::AABox bounds;
};

/// Each looked for others only where those ended. Two that are both fast may have met somewhere else.
template <class Visit>
void ForEachCrossing(std::vector<Journey>& journeys, Visit visit) {
    std::ranges::sort(journeys, {}, [](const Journey& journey) { return journey.bounds.mMin.GetX(); });
    for (auto first = journeys.begin(); first != journeys.end(); ++first)
        for (auto second = first + 1;
             second != journeys.end() && second->bounds.mMin.GetX() <= first->bounds.mMax.GetX(); ++second)
            if (first->bounds.Overlaps(second->bounds)) visit(first->body, second->body);
}

class TreeFilter final : public JPH::BroadPhaseLayerFilter {
public:
    explicit TreeFilter(bool withSolids) : hasSolids(withSolids) {}
    bool ShouldCollide(JPH::BroadPhaseLayer tree) const override { return hasSolids || tree == Layers::kTriggerTree; }

private:
    bool hasSolids;
};

} // namespace

bool Simulation::IsSolved(const BodyRecord& a, const BodyRecord& b) {
    return !a.collider.trigger && !b.collider.trigger && a.kind != BodyKind::Character &&
           b.kind != BodyKind::Character && (a.kind == BodyKind::Dynamic || b.kind == BodyKind::Dynamic);
}

bool Simulation::IsSensed(JPH::BodyID first, JPH::BodyID second) const {
    const BodyRecord &a = bodies[first.GetIndex()], &b = bodies[second.GetIndex()];
    const auto notices = [](const BodyRecord& trigger, const BodyRecord& other) {
        return trigger.collider.trigger && (other.kind != BodyKind::Static || trigger.kind == BodyKind::Dynamic);
    };
    const bool isAskedFor = a.collider.reportContacts || b.collider.reportContacts || notices(a, b) || notices(b, a);
    return isAskedFor && first != second && !IsSolved(a, b) &&
           (a.kind != BodyKind::Static || b.kind != BodyKind::Static) &&
           layers.Meet(a.collider.layer, b.collider.layer) && !AreJoined(first, second);
}

void Simulation::Disturb(JPH::BodyID id) {
    if (triggerCount + reporterCount > 0) disturbed.push_back(id);
}

void Simulation::NoteDeparture(const JPH::Body& body) {
    if (triggerCount + reporterCount > 0) departures[body.GetID().GetIndex()] = body.GetCenterOfMassTransform();
}

JPH::Mat44 Simulation::DepartureOf(const JPH::Body& body) const {
    const uint32_t slot = body.GetID().GetIndex();
    if (body.IsDynamic()) { // its record is written after the step
        const Transform& pose = bodies[slot].pose;
        return JPH::Mat44::sRotationTranslation(ToJolt(pose.rotation), ToJolt(pose.position))
            .PreTranslated(body.GetShape()->GetCenterOfMass());
    }
    const auto found = departures.find(slot);
    return found == departures.end() ? body.GetCenterOfMassTransform() : found->second;
}

std::vector<uint64_t> Simulation::FindSensedPairs() const {
    std::vector<uint64_t> pairs;
    const auto consider = [&](JPH::BodyID a, JPH::BodyID b) {
        if (IsSensed(a, b)) pairs.push_back(PairKey(a, b));
    };
    std::vector<Journey> journeys;
    bool hasFastTrigger = false;
    JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> near;
    for (const JPH::BodyID id : disturbed) {
        const JPH::Body* body = Find(id);
        if (!body || !IsSane(FromJolt(body->GetCenterOfMassPosition()))) continue;
        const BodyRecord& record = bodies[id.GetIndex()];
        // Characters are always disturbed, so they find the dynamic bodies.
        const bool withSolids = record.collider.trigger || (reporterCount > 0 && record.kind != BodyKind::Dynamic);
        if (!withSolids && triggerCount == 0) continue;
        JPH::AABox bounds = body->GetWorldSpaceBounds();
        if (const JPH::Mat44 from = DepartureOf(*body);
            !from.GetTranslation().IsClose(body->GetCenterOfMassPosition(), kShortestSweep * kShortestSweep / 4)) {
            bounds.Encapsulate(body->GetShape()->GetWorldSpaceBounds(from, JPH::Vec3::sOne()));
            journeys.push_back({id, bounds});
            hasFastTrigger |= record.collider.trigger;
        }
        bounds.ExpandBy(JPH::Vec3::sReplicate(kSolidReach));
        near.Reset();
        system.GetBroadPhaseQuery().CollideAABox(bounds, near, TreeFilter(withSolids));
        for (const JPH::BodyID other : near.mHits)
            if (Find(other)->GetWorldSpaceBounds().Overlaps(bounds)) consider(id, other); // the tree's boxes are loose
    }
    if (hasFastTrigger) ForEachCrossing(journeys, consider);
    std::ranges::sort(pairs);
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    return pairs;
}

bool Simulation::StillTouch(const JPH::Body& a, const JPH::Body& b) const {
    const auto isDisturbed = [&](const JPH::Body& body) {
        return std::binary_search(disturbed.begin(), disturbed.end(), body.GetID());
    };
    if (!IsSensed(a.GetID(), b.GetID())) return false;
    if (!isDisturbed(a) && !isDisturbed(b)) return true;
    return Collide(a, b, a.IsSensor() || b.IsSensor() ? kTriggerSlack : kSolidReach + kSolidSlack).has_value();
}

void Simulation::Sense(uint64_t pair) {
    const auto [a, b] = BodiesOf(pair);
    const bool isTrigger = a->IsSensor() || b->IsSensor();
    const Hit stays = Collide(*a, *b, isTrigger ? 0 : kSolidReach);
    // A character's path around something solid is not the straight line.
    const bool isSwept =
        isTrigger || (!characters.contains(a->GetID().GetIndex()) && !characters.contains(b->GetID().GetIndex()));
    const Hit hit = stays || !isSwept ? stays : Sweep(*a, DepartureOf(*a), *b, DepartureOf(*b));
    if (!hit) return;
    const Contact began =
        Describe(*a, *b, hit->mContactPointOn1, hit->mPenetrationAxis.NormalizedOr(JPH::Vec3::sAxisY()));
    contacts.Push(began);
    if (stays) {
        touches.Push({pair, 0, began});
    } else {
        contacts.Push(EndOf(began));
    }
}

} // namespace xg::physics
