#include "editor2d.h"

#include "poses2d.h"
#include "terrain.h"

namespace xg {
namespace {

using physics::Deep;
using physics::Flat;
using physics::Frame2D;
using physics::Piece;

constexpr Color kOutlineColor{0.15f, 1, 0.3f, 0.8f};

Frame2D FrameOfPose(const Transform& pose) { return Frame2D::Of(Flat(pose.position), pose.rotation); }

/// Lines are drawn at the entity's own depth, so that they lie on its sprite.
float DepthOf(const ecs::Entities& entities, Entity entity) {
    const auto* place = entities.Get<const WorldTransform>(entity);
    return place ? place->matrix.Position().z : 0;
}

void DrawCollider2D(const OverlayFrame& frame, Entity entity, const Collider2D& collider) {
    const ecs::World world(frame.world);
    const ecs::Entities entities(frame.world);
    const Transform pose = physics::PoseInPlane(entities, entity);
    const Vec2 scale = Flat(pose.scale);
    const float z = DepthOf(entities, entity);
    const auto draw = [&](Piece piece) {
        if (frame.lines->vertices.size() >= DebugDraw::kMaxLines) return;
        piece.oneWay |= collider.oneWay;
        DrawPiece(*frame.lines, piece.Shifted(collider.offset * scale).In(FrameOfPose(pose)), z, kOutlineColor);
    };
    if (collider.shape == Shape2D::Terrain) {
        const auto* terrains = world.Find<physics::Terrains>();
        const physics::Area everywhere{{-kInfinity, -kInfinity}, {kInfinity, kInfinity}};
        if (const physics::Terrain* terrain = terrains ? terrains->Find(entity) : nullptr)
            terrain->ForEachIn(everywhere, [&](uint32_t, const Piece& piece) { draw(piece.Scaled(scale)); });
    } else if (collider.shape == Shape2D::Polygon) {
        const Span<const Vec2> points = physics::PointsOf(world, collider);
        const auto place = [&](size_t at) {
            return Deep(FrameOfPose(pose).Apply((points[at % points.size()] + collider.offset) * scale), z);
        };
        for (size_t at = 0; at < points.size(); ++at) frame.lines->Line(place(at), place(at + 1), kOutlineColor);
    } else {
        draw(physics::PrimitivePiece(collider.shape, collider.size, collider.radius, collider.height,
                                     physics::Abs2D(scale)));
    }
}

} // namespace

void DrawColliders2D(const OverlayFrame& frame) {
    const ecs::Entities entities(frame.world);
    const auto isShown = [&](Entity entity) { return frame.isOn || std::ranges::count(frame.selected, entity) > 0; };
    entities.ForEach<ecs::With<Transform>, ecs::Without<Character2D>>([&](Entity entity, const Collider2D& collider) {
        if (isShown(entity)) DrawCollider2D(frame, entity, collider);
    });
    frame.ForEach<Character2D>([&](const Character2D& walker, const Mat4& place) {
        const Piece box = Piece::Box({-walker.size.x / 2, 0}, {walker.size.x / 2, walker.size.y});
        DrawPiece(*frame.lines, box.Shifted(Flat(place.Position())), place.Position().z, kOutlineColor);
    });
    entities.ForEach([&](Entity entity, const Joint2D& joint) {
        if (!(isShown(entity) || isShown(joint.body)) || !entities.IsAlive(joint.body)) return;
        const Frame2D own = FrameOfPose(physics::PoseInPlane(entities, joint.body));
        const Frame2D other = FrameOfPose(physics::PoseInPlane(entities, joint.other));
        const Vec2 point = own.Apply(joint.anchor), axis = own.Apply(Normalize(joint.axis)) - own.position;
        const Vec2 farPoint = joint.kind == JointKind2D::Distance ? other.Apply(joint.otherAnchor) : point;
        physics::DrawJoint2D(*frame.lines, point, farPoint, axis, joint.kind == JointKind2D::Slider,
                             DepthOf(entities, joint.body));
    });
}

} // namespace xg
