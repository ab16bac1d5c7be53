// The contacts that Jolt's solver gets for two 2D bodies. All positions start at the first one's centre of mass.
#include "flat_shape.h"
#include "layers.h"

#include <Jolt/Physics/Collision/CollideShape.h>

namespace xg::physics {
namespace {

// In metres, and metres a second.
constexpr float kFlatSlop = 0.004f, kFlatReach = 0.04f;
constexpr float kDeepestOnOneWay = 0.12f, kFastestLeave = 1;

/// Whether a one-way piece stops what is at this gap from it, and moves away at `velocity`.
bool OneWayHolds(const Piece& oneWay, Gap gap, Vec2 velocity) {
    const bool isRisingThrough = gap.distance < -4 * kFlatSlop && Dot(velocity, gap.normal) > kFastestLeave;
    return IsOnTop(oneWay, gap.normal) && gap.distance > -kDeepestOnOneWay && !isRisingThrough;
}

class FlatCollision {
public:
    FlatCollision(const JPH::PhysicsSystem& home, const JPH::Body& first, const JPH::Body& second)
        : system(home), body(first), other(second), origin(Flat(first.GetCenterOfMassPosition())),
          velocity(Flat(first.GetLinearVelocity() - second.GetLinearVelocity())) {}

    void Run(JPH::CollideShapeCollector& collector) {
        const Frame2D own = FrameOf(body, origin), far = FrameOf(other, origin);
        const std::vector<Piece>& pieces = FlatShape::Of(body).Pieces();
        for (uint32_t index = 0; index < pieces.size(); ++index) {
            const Piece a = pieces[index].In(own);
            tiles.clear();
            FlatShape::Of(other).ForEachIn(far, a.Bounds().Grown(kFlatReach), [&](uint32_t id, const Piece& b) {
                const std::optional<Gap> gap = FindGap(a, b);
                if (!gap) return;
                const Facing facing = FacingOf(a, b, gap->normal);
                for (uint32_t end = 0; end < facing.count && !collector.ShouldEarlyOut(); ++end) {
                    if (end > 0 && facing.distance[end] > kFlatReach) break;
                    const Vec2 onB = facing.onB[end], onA = onB + gap->normal * facing.distance[end];
                    collector.AddHit({ToJolt(Deep(onA)), ToJolt(Deep(onB)), ToJolt(Deep(-gap->normal)),
                                      -facing.distance[end], PieceId(index), PieceId(id), other.GetID()});
                }
            });
        }
    }

private:
    std::optional<Gap> FindGap(const Piece& a, const Piece& b) {
        std::optional<Gap> gap = Measure(a, b);
        if (gap->distance > kFlatReach) return {};
        if (other.IsDynamic() && FlatShape::Of(other).Pieces().size() < FlatShape::Of(body).Pieces().size()) {
            gap = MeasureAmong(b, a, {gap->distance, -gap->normal}, OwnPiecesAround(b));
            if (gap) gap->normal = -gap->normal;
        } else {
            if (tiles.empty()) GatherTiles(a);
            gap = MeasureAmong(a, b, *gap, tiles);
        }
        if (!gap || (b.oneWay && !OneWayHolds(b, *gap, velocity))) return {};
        if (a.oneWay && !OneWayHolds(a, {gap->distance, -gap->normal}, -velocity)) return {};
        return gap;
    }

    std::vector<Piece> OwnPiecesAround(const Piece& b) const {
        std::vector<Piece> around;
        FlatShape::Of(body).ForEachIn(FrameOf(body, origin), b.Bounds().Grown(2 * kFlatReach),
                                      [&](uint32_t, const Piece& piece) { around.push_back(piece); });
        return around;
    }

    /// The other's pieces near `a` and, unless it is dynamic, those of the bodies that may make one floor with it.
    void GatherTiles(const Piece& a) {
        const Area around = a.Bounds().Grown(2 * kFlatReach);
        const auto gather = [&](const JPH::Body& holder) {
            FlatShape::Of(holder).ForEachIn(FrameOf(holder, origin), around, [&](uint32_t, const Piece& tile) {
                if (!tile.oneWay || OneWayHolds(tile, Measure(a, tile), velocity)) tiles.push_back(tile);
            });
        };
        if (other.IsDynamic()) {
            if (FlatShape::Of(other).Pieces().size() > 1) gather(other);
            return;
        }
        for (const JPH::Body* near :
             BodiesIn(system, around, origin, system.GetDefaultLayerFilter(body.GetObjectLayer())))
            if (!near->IsDynamic()) gather(*near);
    }

    const JPH::PhysicsSystem& system;
    const JPH::Body &body, &other;
    Vec2 origin, velocity;
    std::vector<Piece> tiles;
};

} // namespace

void HoldToPlane(JPH::PhysicsSystem& system, const Array<BodyRecord>& records) {
    JPH::PhysicsSettings settings;
    settings.mPenetrationSlop = kFlatSlop;
    settings.mSpeculativeContactDistance = kFlatReach;
    settings.mNumVelocitySteps = 16; // for its size, a 2D game has several times the Earth's gravity
    settings.mNumPositionSteps = 4;
    settings.mUseBodyPairContactCache = false; // a terrain changes without moving
    system.SetPhysicsSettings(settings);
    system.SetSimCollideBodyVsBody([&system, &records](const JPH::Body& body, const JPH::Body& other, JPH::Mat44Arg,
                                                       JPH::Mat44Arg, JPH::CollideShapeSettings&,
                                                       JPH::CollideShapeCollector& collector, const JPH::ShapeFilter&) {
        if (!IsRiding(records, body, other)) FlatCollision(system, body, other).Run(collector);
    });
}

} // namespace xg::physics
