#include "flat_queries.h"

#include "flat_shape.h"
#include "poses2d.h"

namespace xg::physics {
namespace {

/// How deep a cast shape must be about to sink. It is more than a body at rest does.
constexpr float kCastGraze = 0.008f;

Result<std::vector<Piece>> ProbeOf(const Collider2D* shape, float angle, const ecs::World& world, float pixels) {
    if (!shape) return std::vector<Piece>(1);
    if (shape->shape == Shape2D::Terrain) return Fail(Code::InvalidArgument, "a query cannot use Shape2D::Terrain");
    if (!IsFinite(angle)) return Fail(Code::InvalidArgument, "the query's angle is not finite");
    std::vector<Vec2> corners;
    for (const Vec2 point : PointsOf(world, *shape)) corners.push_back(point / pixels);
    XG_TRY_ASSIGN(std::vector<Piece> pieces, PiecesOf(RecordOf(*shape, pixels), corners, {1, 1}));
    const auto [sine, cosine] = SinCos(angle);
    for (Piece& piece : pieces) piece = piece.In({{}, {cosine, sine}});
    return pieces;
}

/// Calls `visit(body, id, piece)` for what passes the filter, in an area about `origin`.
template <class Visit>
void ForEachWantedPiece(const Simulation& simulation, const Area& area, Vec2 origin, const PhysicsFilter& filter,
                        Visit visit) {
    for (const JPH::Body* body : BodiesIn(simulation.system, area, origin)) {
        if (!Layers::IsIn(body->GetObjectLayer(), filter.layers) || (body->IsSensor() && !filter.triggers)) continue;
        if (simulation.bodies[body->GetID().GetIndex()].entity == filter.ignore) continue;
        FlatShape::Of(*body).ForEachIn(FrameOf(*body, origin), area,
                                       [&](uint32_t id, const Piece& piece) { visit(*body, id, piece); });
    }
}

} // namespace

Result<PhysicsHit2D> FlatQueries::Cast(const Collider2D* shape, Vec2 from, float angle, Vec2 travel,
                                       const PhysicsFilter& filter) const {
    if (!IsSane(Deep(from)) || !IsSane(Deep(travel))) return Fail(Code::InvalidArgument, "the cast is not finite");
    XG_TRY_ASSIGN(const std::vector<Piece> probes, ProbeOf(shape, angle, world, pixels));
    const Vec2 origin = from / pixels, heading = Normalize(travel);
    const float length = Length(travel) / pixels;
    PhysicsHit2D hit;
    float nearest = kInfinity;
    for (const Piece& probe : probes) {
        const float depth = shape ? Min(kCastGraze, -Measure({{probe.Middle()}}, probe).distance / 2) : 0;
        const float reach = length + 2 * depth;
        const auto sweep = [&](const JPH::Body& body, uint32_t id, const Piece& piece) {
            const std::optional<Impact> impact = FindImpact(probe, piece, heading * reach, depth);
            if (!impact || (piece.oneWay && (impact->wasInside || !IsOnTop(piece, impact->normal)))) return;
            const float approach = Max(-Dot(heading, impact->normal), 1e-3f);
            const float distance = Max(impact->fraction * reach - depth / approach, 0.0f);
            if (distance > length || distance >= nearest) return;
            nearest = distance;
            const Facing facing = FacingOf(probe.Shifted(heading * distance), piece, impact->normal);
            const bool isLevel = facing.count == 2 && facing.distance[1] - facing.distance[0] < kFlush2D;
            const Vec2 point = !shape    ? heading * distance
                               : isLevel ? (facing.onB[0] + facing.onB[1]) / 2
                                         : facing.onB[0];
            const Entity entity = simulation.bodies[body.GetID().GetIndex()].entity;
            const PartRecord* part = PartAt(body, PieceId(id));
            hit = {entity, from + point * pixels, impact->normal, distance * pixels, part ? part->entity : entity};
        };
        // A long cast is searched a stretch at a time, so that it costs what it passes and not the box around it.
        constexpr float kStretch = 16, kMostStretches = 256;
        const float stretches = Clamp(Ceil(reach / kStretch), 1.0f, kMostStretches), stretch = reach / stretches;
        for (int at = 0; at < int(stretches) && float(at) * stretch <= nearest; ++at) {
            const Area path = probe.Shifted(heading * (float(at) * stretch)).Bounds().Swept(heading * stretch);
            ForEachWantedPiece(simulation, path.Grown(kFlush2D), origin, filter, sweep);
        }
    }
    return hit;
}

Result<> FlatQueries::Overlap(const Collider2D* shape, Vec2 place, float angle, const PhysicsFilter& filter,
                              Array<Entity>& found) const {
    found.Clear();
    if (!IsSane(Deep(place))) return Fail(Code::InvalidArgument, "the query's place is not finite");
    XG_TRY_ASSIGN(const std::vector<Piece> probes, ProbeOf(shape, angle, world, pixels));
    // A shape does not overlap what it is flush with, but a point on a seam is in the floor.
    const float farthest = shape ? -kFlush2D : kFlush2D / 10;
    for (const Piece& probe : probes) {
        const auto test = [&](const JPH::Body& body, uint32_t, const Piece& piece) {
            if (Measure(probe, piece).distance < farthest)
                found.Push(simulation.bodies[body.GetID().GetIndex()].entity);
        };
        ForEachWantedPiece(simulation, probe.Bounds().Grown(kFlush2D), place / pixels, filter, test);
    }
    std::ranges::sort(found, {}, &Entity::index);
    found.Resize(std::unique(found.begin(), found.end()) - found.begin());
    return {};
}

Result<> FlatQueries::Wake(Vec2 min, Vec2 max) const {
    if (!IsSane(Deep(min)) || !IsSane(Deep(max))) return Fail(Code::InvalidArgument, "the rectangle is not finite");
    const Area area = Area{Min(min, max) / pixels, Max(min, max) / pixels}.Grown(0.1f);
    for (const JPH::Body* body : BodiesIn(simulation.system, area, {}))
        if (!body->IsStatic()) simulation.Bodies().ActivateBody(body->GetID());
    return {};
}

void FlatQueries::Draw() const {
    constexpr Color kStatic{0.6f, 0.6f, 0.6f}, kAwake{0.1f, 1, 0.1f}, kAsleep{0.1f, 0.3f, 1}, kTrigger{1, 0.8f, 0};
    auto& lines = world.Get<DebugDraw>();
    for (uint32_t slot = 0; slot < simulation.bodies.size(); ++slot) {
        if (!simulation.bodies[slot].entity) continue;
        const JPH::Body& body = *simulation.Find(simulation.IdOf(slot));
        const Color color = body.IsSensor() ? kTrigger : body.IsStatic() ? kStatic : body.IsActive() ? kAwake : kAsleep;
        FlatShape::Of(body).ForEachIn(FrameOf(body, {}), Area{{}, {}}.Grown(1e9f), [&](uint32_t, const Piece& piece) {
            if (lines.vertices.size() < 2 * DebugDraw::kMaxLines)
                DrawPiece(lines, piece.Scaled({pixels, pixels}), 0, color);
        });
    }
    for (const JointRecord& joint : simulation.joints) {
        const auto frameOf = [&](const JointEnd& end) {
            const JPH::Body* body = simulation.Find(JPH::BodyID(end.body));
            return body ? FrameOf(*body, {}) : Frame2D();
        };
        const auto& [own, other] = joint.ends;
        DrawJoint2D(
            lines, frameOf(own).Apply(Flat(own.point)) * pixels, frameOf(other).Apply(Flat(other.point)) * pixels,
            Frame2D{{}, frameOf(other).right}.Apply(Flat(other.axis)), joint.joint.kind == JointKind::Slider, 0);
    }
}

} // namespace xg::physics
