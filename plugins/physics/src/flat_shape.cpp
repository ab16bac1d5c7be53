#include "flat_shape.h"

#include "polygons.h"

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>

namespace xg::physics {
namespace {

// In metres.
constexpr float kThinnestPiece = 1e-4f, kLargestFlatBody = 1e6f;
constexpr float kTerrainReach = 1e6f; // a terrain's pieces come and go, so its body is everywhere

/// An area, with its first and second moments about the origin.
struct Moments {
    void Add(float size, Vec2 middle, float ownInertia) {
        surface += size;
        first += middle * size;
        second += ownInertia + size * LengthSquared(middle);
    }
    void Add(const Piece& piece) {
        const float r = piece.radius, length = Distance(piece.corners[0], piece.After(0));
        if (r > 0) {
            const float round = kPi * r * r, barrel = 2 * r * length;
            Add(round, piece.Middle(), round * (r * r / 2 + length * length / 4 + length * 4 * r / (3 * kPi)));
            Add(barrel, piece.Middle(), barrel * (4 * r * r + length * length) / 12);
        }
        for (uint32_t at = 2; at < piece.count; ++at) {
            const Vec2 u = piece.corners[at - 1] - piece.corners[0], v = piece.corners[at] - piece.corners[0];
            const float size = Cross2D(u, v) / 2;
            const float squares = LengthSquared(u) + LengthSquared(v) + LengthSquared(u - v);
            Add(size, piece.corners[0] + (u + v) / 3, size * squares / 36);
        }
    }

    float surface = 0, second = 0;
    Vec2 first;
};

Result<> AppendPart(const Collider& collider, const Details* details, uint32_t part, const Transform& place,
                    std::vector<Piece>& all) {
    std::vector<Vec2> corners;
    for (const CornerRecord& corner : details ? Span<const CornerRecord>(details->corners) : Span<const CornerRecord>())
        if (corner.part == part) corners.push_back(corner.point);
    XG_TRY_ASSIGN(const std::vector<Piece> own, PiecesOf(collider, corners, Flat(place.scale)));
    for (const Piece& piece : own) {
        all.push_back(piece.In(Frame2D::Of(Flat(place.position), place.rotation)));
        all.back().part = part;
    }
    return {};
}

/// Calls `visit(a, b)` for the pieces that may come within `reach` while the first shape moves by `shift`.
template <class Visit>
void ForEachPiecePair(const JPH::Shape* first, const Frame2D& atFirst, const JPH::Shape* second,
                      const Frame2D& atSecond, Vec2 shift, float reach, Visit visit) {
    const auto &a = static_cast<const FlatShape&>(*first), &b = static_cast<const FlatShape&>(*second);
    for (const Piece& own : a.Pieces()) {
        const Piece placed = own.In(atFirst);
        b.ForEachIn(atSecond, placed.Bounds().Swept(shift).Grown(reach),
                    [&](uint32_t, const Piece& other) { visit(placed, other); });
    }
    if (!a.Pieces().empty()) return;
    for (const Piece& own : b.Pieces()) {
        const Piece placed = own.In(atSecond);
        a.ForEachIn(atFirst, placed.Bounds().Swept(-shift).Grown(reach),
                    [&](uint32_t, const Piece& other) { visit(other, placed); });
    }
}

void CollideFlatShapes(const JPH::Shape* first, const JPH::Shape* second, JPH::Vec3Arg, JPH::Vec3Arg,
                       JPH::Mat44Arg atFirst, JPH::Mat44Arg atSecond, const JPH::SubShapeIDCreator&,
                       const JPH::SubShapeIDCreator&, const JPH::CollideShapeSettings& settings,
                       JPH::CollideShapeCollector& collector, const JPH::ShapeFilter&) {
    const float reach = settings.mMaxSeparationDistance;
    std::optional<JPH::CollideShapeResult> deepest;
    const auto collide = [&](const Piece& a, const Piece& b) {
        const Gap gap = Measure(a, b);
        if (gap.distance > reach - kFlush2D || (deepest && -gap.distance <= deepest->mPenetrationDepth)) return;
        const Facing facing = FacingOf(a, b, gap.normal);
        const bool isLevel = facing.count == 2 && facing.distance[1] - facing.distance[0] < kFlush2D;
        const JPH::Vec3 point = ToJolt(Deep(isLevel ? (facing.onB[0] + facing.onB[1]) / 2 : facing.onB[0]));
        deepest = JPH::CollideShapeResult(point, point, ToJolt(Deep(-gap.normal)), -gap.distance, {}, {}, {});
    };
    ForEachPiecePair(first, FrameOf(atFirst), second, FrameOf(atSecond), {}, reach, collide);
    if (deepest) collector.AddHit(*deepest);
}

/// The cast is in the second shape's space.
void CastFlatShape(const JPH::ShapeCast& cast, const JPH::ShapeCastSettings&, const JPH::Shape* second, JPH::Vec3Arg,
                   const JPH::ShapeFilter&, JPH::Mat44Arg atSecond, const JPH::SubShapeIDCreator&,
                   const JPH::SubShapeIDCreator&, JPH::CastShapeCollector& collector) {
    const Vec2 shift = Flat(cast.mDirection);
    const auto sweep = [&](const Piece& a, const Piece& b) {
        const std::optional<Impact> impact = FindImpact(a, b, shift, 2 * kFlush2D);
        if (!impact || impact->fraction >= collector.GetEarlyOutFraction()) return;
        const Vec2 onB = FacingOf(a.Shifted(shift * impact->fraction), b, impact->normal).onB[0];
        const JPH::Vec3 point = atSecond * ToJolt(Deep(onB)), axis = ToJolt(Deep(-impact->normal));
        collector.AddHit({impact->fraction, point, point, atSecond.Multiply3x3(axis), false, {}, {}, {}});
    };
    ForEachPiecePair(cast.mShape, FrameOf(cast.mCenterOfMassStart), second, {}, shift, 0, sweep);
}

} // namespace

Collider RecordOf(const Collider2D& collider, float pixelsPerMetre) {
    const Shape shape =
        collider.shape < Shape2D::Terrain ? Shape(collider.shape) : Shape(Min(int(collider.shape) + 1, 255));
    return {.shape = shape,
            .size = Deep(collider.size / pixelsPerMetre, collider.oneWay ? 1.0f : 0.0f),
            .radius = collider.radius / pixelsPerMetre,
            .height = collider.height / pixelsPerMetre,
            .offset = Deep(collider.offset / pixelsPerMetre),
            .friction = collider.friction,
            .bounce = collider.bounce,
            .layer = collider.layer,
            .trigger = collider.trigger,
            .reportContacts = collider.reportContacts};
}

Result<std::vector<Piece>> PiecesOf(const Collider& record, Span<const Vec2> corners, Vec2 scale) {
    const Vec2 stretch = Abs2D(scale);
    if (!(Min(stretch.x, stretch.y) >= kThinnestPiece)) return Fail(Code::InvalidArgument, "its scale is zero");
    std::vector<Piece> pieces;
    if (record.shape == Shape::Convex) {
        XG_TRY(PolygonCutter::Cut(corners, pieces));
        if (pieces.empty()) return Fail(Code::InvalidArgument, "a polygon needs three points that are not in line");
        for (Piece& piece : pieces) piece = piece.Scaled(scale);
    } else if (IsPrimitive(record.shape)) {
        const Piece piece =
            PrimitivePiece(Shape2D(record.shape), Flat(record.size), record.radius, record.height, stretch);
        if (record.shape == Shape::Box && !(Min(piece.corners[2].x, piece.corners[2].y) >= kThinnestPiece))
            return Fail(Code::InvalidArgument, "a box needs a size");
        if (record.shape != Shape::Box && !(piece.radius >= kThinnestPiece))
            return Fail(Code::InvalidArgument, "it needs a radius");
        pieces.push_back(piece);
    } else {
        return Fail(Code::InvalidArgument, "only a static or kinematic body can be a Terrain");
    }
    for (Piece& piece : pieces) {
        piece = piece.Shifted(Flat(record.offset) * scale);
        piece.oneWay = record.size.z != 0;
        const auto isNear = [&](Vec2 corner) { return Length(corner) + piece.radius <= kLargestFlatBody; };
        if (!std::ranges::all_of(piece.Corners(), isNear)) return Fail(Code::InvalidArgument, "its shape is too large");
    }
    return pieces;
}

void FlatShape::Register() {
    JPH::CollisionDispatch::sRegisterCollideShape(JPH::EShapeSubType::User1, JPH::EShapeSubType::User1,
                                                  CollideFlatShapes);
    JPH::CollisionDispatch::sRegisterCastShape(JPH::EShapeSubType::User1, JPH::EShapeSubType::User1, CastFlatShape);
}

Result<ShapeRef> FlatShape::Make(const BodyRecord& record, const SharedDetails& details, ecs::World& world,
                                 float pixelsPerMetre) {
    const JPH::Ref<FlatShape> shape = new FlatShape;
    const Collider& collider = record.collider;
    const Vec2 scale = Flat(record.pose.scale);
    const Span<const PartRecord> parts = PartsOf(details);
    std::vector<Piece> all;
    if (record.kind == BodyKind::Character) {
        const Vec2 size{2 * collider.radius, collider.height};
        XG_TRY_ASSIGN(all, PiecesOf({.size = Deep(size), .offset = {0, size.y / 2, 0}}, {}, {1, 1}));
    } else if (IsTerrain(collider) && record.kind != BodyKind::Dynamic) {
        if (!(Min(Abs(scale.x), Abs(scale.y)) >= kThinnestPiece) || !IsSane(collider.offset))
            return Fail(Code::InvalidArgument, "its offset is not finite, or its scale is zero");
        shape->terrain = world.Get<Terrains>().Of(record.entity);
        shape->terrainScale = scale / pixelsPerMetre;
        shape->terrainOffset = Flat(collider.offset) * scale;
        shape->isTerrainOneWay = collider.size.z != 0;
        return ShapeRef(shape.GetPtr());
    } else if (parts.empty()) {
        XG_TRY(AppendPart(collider, details.get(), 0, {.scale = record.pose.scale}, all));
    }
    for (uint32_t index = 0; index < parts.size(); ++index) {
        const PartRecord& part = parts[index];
        const Transform place = Transform::FromMatrix(Mat4::Compose({}, {}, record.pose.scale) * part.place.ToMatrix());
        const Result<> added = Length(place.position) <= kLargestFlatBody
                                   ? AppendPart(part.collider, details.get(), index, place, all)
                                   : Result<>(Fail(Code::InvalidArgument, "it is too far away"));
        if (!added) return Fail(Code::InvalidArgument, "its part {}: {}", part.entity, added.Message());
    }
    shape->TakePieces(std::move(all));
    if (!(shape->surface > 0 && shape->inertia > 0)) return Fail(Code::InvalidArgument, "its shape has no area");
    return ShapeRef(shape.GetPtr());
}

void FlatShape::TakePieces(std::vector<Piece> all) {
    Moments aboutOrigin, aboutCentre;
    for (const Piece& piece : all) aboutOrigin.Add(piece);
    centre = aboutOrigin.first / aboutOrigin.surface;
    innerRadius = kInfinity;
    for (Piece& piece : all) {
        piece = piece.Shifted(-centre);
        aboutCentre.Add(piece);
        innerRadius = Min(innerRadius, Max(-Measure({{piece.Middle()}}, piece).distance, kThinnestPiece));
    }
    surface = aboutCentre.surface;
    inertia = aboutCentre.second;
    pieces = PieceSet(std::move(all));
}

JPH::AABox FlatShape::GetLocalBounds() const {
    const Area area = terrain ? Area{{}, {}}.Grown(kTerrainReach) : pieces.Bounds();
    return {ToJolt(Deep(area.min, -0.01f)), ToJolt(Deep(area.max, 0.01f))};
}

JPH::MassProperties FlatShape::GetMassProperties() const {
    JPH::MassProperties mass;
    mass.mMass = 1;
    mass.mInertia = JPH::Mat44::sScale(inertia / surface);
    return mass;
}

void FlatShape::ForEachIn(const Frame2D& frame, const Area& area,
                          FunctionRef<void(uint32_t, const Piece&)> visit) const {
    Area local;
    for (const Vec2 corner : {area.min, area.max, Vec2{area.min.x, area.max.y}, Vec2{area.max.x, area.min.y}})
        local.Add(terrain ? (frame.Undo(corner) - terrainOffset) / terrainScale : frame.Undo(corner));
    if (!terrain) return pieces.ForEachIn(local, [&](uint32_t id, const Piece& piece) { visit(id, piece.In(frame)); });
    terrain->ForEachIn(local, [&](uint32_t id, const Piece& piece) {
        Piece placed = piece.Scaled(terrainScale).Shifted(terrainOffset).In(frame);
        placed.oneWay |= isTerrainOneWay;
        visit(id, placed);
    });
}

std::vector<JPH::Body*> BodiesIn(const JPH::PhysicsSystem& system, const Area& area, Vec2 origin,
                                 const JPH::ObjectLayerFilter& layers) {
    const JPH::AABox box(ToJolt(Deep(origin + area.min, -1)), ToJolt(Deep(origin + area.max, 1)));
    JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> hits;
    system.GetBroadPhaseQuery().CollideAABox(box, hits, {}, layers);
    std::sort(hits.mHits.begin(), hits.mHits.end());
    std::vector<JPH::Body*> found;
    for (const JPH::BodyID id : hits.mHits) {
        JPH::Body* body = system.GetBodyLockInterfaceNoLock().TryGetBody(id);
        if (body->GetWorldSpaceBounds().Overlaps(box)) found.push_back(body); // the tree's boxes are loose
    }
    return found;
}

} // namespace xg::physics
