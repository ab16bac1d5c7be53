// A body that lies on a face is parted by that face's plane from everything below the plane. So a hit on a face below
// it is dropped, and a hit on a face in it takes its normal. All positions here start at the body's centre of mass.
#include "seams.h"

#include "layers.h"

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/Shape/ConvexShape.h>

#include <algorithm>
#include <vector>

namespace xg::physics {
namespace {

// In metres.
constexpr float kFlush = 0.003f;
constexpr float kWidestSeam = 0.12f; // between two rounded edges
constexpr float kDeepestSag = 0.03f;
// As sines.
constexpr float kSmallestTilt = 1e-3f, kSquareTilt = 0.05f;
constexpr size_t kMostHits = 96; // each is compared with all the others

using SeamHit = JPH::CollideShapeResult;
using Hits = JPH::AllHitCollisionCollector<JPH::CollideShapeCollector>;

/// A hit, and the plane of the face that it is on.
struct Facet {
    explicit Facet(const SeamHit& on) : hit(&on), outward(-on.mPenetrationAxis.NormalizedOr(JPH::Vec3::sZero())) {
        const SeamHit::Face& face = on.mShape2Face;
        for (JPH::uint at = 2; at < face.size(); ++at) normal += (face[at - 1] - face[0]).Cross(face[at] - face[0]);
        normal = normal.NormalizedOr(JPH::Vec3::sZero());
        if (normal.Dot(outward) < -0.5f) normal = -normal;
        if (IsFlat()) level = normal.Dot(face[0]);
    }

    bool IsFlat() const { return !normal.IsNearZero(); }
    /// How far the hit's own normal leans from the face's.
    JPH::Vec3 Tilt() const { return outward - normal * outward.Dot(normal); }
    bool IsSquare() const { return outward.Dot(normal) > 0 && Tilt().Length() < kSquareTilt; }
    bool Covers(const Facet& other) const {
        return std::ranges::all_of(other.hit->mShape2Face,
                                   [&](JPH::Vec3Arg corner) { return normal.Dot(corner) <= level + kFlush; });
    }

    const SeamHit* hit;
    JPH::Vec3 outward;
    JPH::Vec3 normal = JPH::Vec3::sZero();
    float level = 0;
};

/// The point of that part of the body that lies farthest in a direction.
JPH::Vec3 Extreme(const JPH::Body& body, JPH::SubShapeID part, JPH::Vec3Arg direction) {
    JPH::TransformedShape leaf(JPH::Vec3::sZero(), body.GetRotation(), body.GetShape(), {});
    while (leaf.mShape->GetType() != JPH::EShapeType::Convex) {
        JPH::SubShapeID rest;
        leaf = leaf.GetSubShapeTransformedShape(part, rest);
        part = rest;
    }
    JPH::ConvexShape::SupportBuffer buffer;
    const auto* support =
        static_cast<const JPH::ConvexShape*>(leaf.mShape.GetPtr())
            ->GetSupportFunction(JPH::ConvexShape::ESupportMode::IncludeConvexRadius, buffer, leaf.GetShapeScale());
    return leaf.GetCenterOfMassTransform() * support->GetSupport(leaf.mShapeRotation.Conjugated() * direction);
}

/// Whether `floor` is a face on which the body lies, and `facet` is no higher.
bool IsUnder(const JPH::Body& body, const Facet& facet, const Facet& floor) {
    if (facet.hit == floor.hit || !floor.IsFlat() || !floor.Covers(facet)) return false;
    // At the floor's real edge, two tiles lean the same way.
    const bool isInGroove = floor.Tilt().Dot(facet.outward) < 0 &&
                            floor.hit->mContactPointOn2.IsClose(facet.hit->mContactPointOn2, kWidestSeam * kWidestSeam);
    if (!floor.IsSquare() && !isInGroove) return false;
    const float lowest = floor.normal.Dot(Extreme(body, facet.hit->mSubShapeID1, -floor.normal));
    return floor.level - lowest <= Max(floor.hit->mPenetrationDepth, 0.0f) + kDeepestSag;
}

/// The hit as it would be if its face had no edge.
SeamHit Flatten(const JPH::Body& body, const Facet& facet) {
    SeamHit hit = *facet.hit;
    const JPH::Vec3 down = -facet.normal, lowest = Extreme(body, hit.mSubShapeID1, down);
    hit.mShape1Face.clear();
    body.GetShape()->GetSupportingFace(hit.mSubShapeID1, body.GetRotation().Conjugated() * facet.normal,
                                       JPH::Vec3::sOne(), JPH::Mat44::sRotation(body.GetRotation()), hit.mShape1Face);
    if (hit.mShape1Face.size() < 3) hit.mContactPointOn1 = lowest;
    hit.mContactPointOn2 = hit.mContactPointOn1 + down * (facet.normal.Dot(hit.mContactPointOn1) - facet.level);
    hit.mPenetrationAxis = down;
    hit.mPenetrationDepth = facet.level - facet.normal.Dot(lowest);
    return hit;
}

class TileTrees final : public JPH::BroadPhaseLayerFilter {
public:
    explicit TileTrees(bool withKinematic) : hasKinematic(withKinematic) {}
    bool ShouldCollide(JPH::BroadPhaseLayer tree) const override {
        return tree == Layers::kStaticTree || (hasKinematic && tree == Layers::kMovingTree);
    }

private:
    bool hasKinematic;
};

/// Adds the body's hits on the tiles that reach into `around`, by rising id.
void CollideWithTiles(const JPH::PhysicsSystem& system, const JPH::Body& body, const JPH::AABox& around,
                      JPH::BodyID except, bool withKinematic, const JPH::CollideShapeSettings& settings, Hits& hits) {
    JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> near;
    system.GetBroadPhaseQuery().CollideAABox(around, near, TileTrees(withKinematic),
                                             system.GetDefaultLayerFilter(body.GetObjectLayer()));
    std::sort(near.mHits.begin(), near.mHits.end());
    for (const JPH::BodyID id : near.mHits) {
        const JPH::Body& tile = *system.GetBodyLockInterfaceNoLock().TryGetBody(id);
        if (id == except || tile.IsDynamic() || !tile.GetWorldSpaceBounds().Overlaps(around)) continue;
        JPH::CollisionDispatch::sCollideShapeVsShape(
            body.GetShape(), tile.GetShape(), JPH::Vec3::sOne(), JPH::Vec3::sOne(),
            JPH::Mat44::sRotation(body.GetRotation()),
            tile.GetCenterOfMassTransform().PostTranslated(-body.GetCenterOfMassPosition()), {}, {}, settings, hits);
    }
}

/// Passes on the first `count` hits, less those that are inside the floor that all of them show.
void PassOn(const JPH::Body& body, const Hits& hits, size_t count, JPH::CollideShapeCollector& collector) {
    std::vector<Facet> facets;
    if (hits.mHits.size() > 1 && hits.mHits.size() <= kMostHits)
        for (const SeamHit& hit : hits.mHits) facets.emplace_back(hit);
    for (size_t index = 0; index < count && !collector.ShouldEarlyOut(); ++index) {
        bool isBuried = false, isContinued = false;
        if (!facets.empty() && facets[index].IsFlat()) {
            const Facet& facet = facets[index];
            // Jolt straightens the normal at a mesh's inner edge, but leaves a ball's point of contact on that edge.
            const bool isTilted = facet.Tilt().Length() > kSmallestTilt || facet.hit->mShape1Face.empty();
            for (const Facet& floor : facets) {
                const bool isLevel = facet.normal.Dot(floor.normal) > 0.9999f;
                if (isLevel && isTilted && facet.Covers(floor)) {
                    isContinued = isContinued || IsUnder(body, facet, floor);
                } else if (!isLevel && !facet.Covers(floor)) { // or else they meet at an edge that is real
                    isBuried = isBuried || IsUnder(body, facet, floor);
                }
            }
        }
        if (!isBuried) collector.AddHit(isContinued ? Flatten(body, facets[index]) : hits.mHits[index]);
    }
}

} // namespace

void SmoothSeams(JPH::PhysicsSystem& system) {
    system.SetSimCollideBodyVsBody([&system](const JPH::Body& body, const JPH::Body& tile, JPH::Mat44Arg at,
                                             JPH::Mat44Arg tileAt, JPH::CollideShapeSettings& settings,
                                             JPH::CollideShapeCollector& collector, const JPH::ShapeFilter& filter) {
        const auto collide = JPH::PhysicsSystem::sDefaultSimCollideBodyVsBody;
        if (tile.IsDynamic()) return collide(body, tile, at, tileAt, settings, collector, filter);
        Hits hits;
        collide(body, tile, at, tileAt, settings, hits, filter);
        const size_t count = hits.mHits.size();
        if (count == 0) return;
        JPH::AABox around;
        for (const SeamHit& hit : hits.mHits) around.Encapsulate(body.GetCenterOfMassPosition() + hit.mContactPointOn2);
        around.ExpandBy(JPH::Vec3::sReplicate(kWidestSeam));
        CollideWithTiles(system, body, around, tile.GetID(), tile.IsKinematic(), settings, hits);
        PassOn(body, hits, count, collector);
    });
}

bool SlidesOver(const JPH::PhysicsSystem& system, const JPH::Body& body, const SeamHit& hit) {
    const Facet facet(hit);
    const JPH::Vec3 heading = body.GetLinearVelocity().NormalizedOr(JPH::Vec3::sZero());
    if (!facet.IsFlat() || heading.Dot(facet.outward) >= 0) return false;
    JPH::CollideShapeSettings settings;
    settings.mCollectFacesMode = JPH::ECollectFacesMode::CollectFaces;
    settings.mMaxSeparationDistance = system.GetPhysicsSettings().mSpeculativeContactDistance;
    JPH::AABox around = body.GetWorldSpaceBounds();
    around.ExpandBy(JPH::Vec3::sReplicate(settings.mMaxSeparationDistance));
    Hits beneath;
    CollideWithTiles(system, body, around, {}, true, settings, beneath);
    return std::ranges::any_of(beneath.mHits, [&](const SeamHit& touched) {
        const Facet floor(touched);
        // A hit that faces as the floor does is what holds the body up.
        return floor.IsFlat() && floor.outward.Dot(floor.normal) > 0.9f && floor.Covers(facet) &&
               Abs(heading.Dot(floor.normal)) < kSquareTilt && facet.outward.Dot(floor.normal) < 0.9999f;
    });
}

} // namespace xg::physics
