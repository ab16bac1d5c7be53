#include "overlays.h"

#include "picking.h"

#include <xg/assets/library.h>
#include <xg/physics/components.h>
#include <xg/render/debug_draw.h>

namespace xg::editor {
namespace {

constexpr Color kSelectionColor{1, 0.45f, 0.03f}, kColliderColor{0.15f, 1, 0.3f, 0.8f};
constexpr size_t kMostOutlined = 64;

void DrawRing(DebugDraw& lines, const Mat4& space, Vec3 centre, Vec3 u, Vec3 v, Color color, float share = 1) {
    constexpr int kSegments = 32;
    const auto point = [&](int at) {
        const auto [sine, cosine] = SinCos(2 * kPi * share * float(at) / kSegments);
        return TransformPoint(space, centre + u * cosine + v * sine);
    };
    for (int at = 0; at < kSegments; ++at) lines.Line(point(at), point(at + 1), color);
}

/// A sphere is one with no height to spare.
void DrawCapsule(DebugDraw& lines, const Mat4& space, Vec3 centre, float radius, float height, Color color) {
    const Vec3 x = kRight * radius, z = kForward * radius, half = kUp * Max(height / 2 - radius, 0.0f);
    for (const float end : {-1.0f, 1.0f}) {
        DrawRing(lines, space, centre + half * end, x, z, color);
        for (const Vec3 side : {x, z}) {
            DrawRing(lines, space, centre + half * end, side, kUp * (radius * end), color, 0.5f);
            lines.Line(TransformPoint(space, centre + side * end - half),
                       TransformPoint(space, centre + side * end + half), color);
        }
    }
}

void DrawCollider(ecs::World& world, const Collider& collider, const Mat4& space) {
    DebugDraw& lines = world.Get<DebugDraw>();
    if (collider.shape == Shape::Box) {
        lines.Outline(Box::Around(collider.offset, collider.size / 2), kColliderColor, space);
    } else if (collider.shape == Shape::Sphere || collider.shape == Shape::Capsule) {
        const float height = collider.shape == Shape::Capsule ? collider.height : 0;
        DrawCapsule(lines, space, collider.offset, collider.radius, height, kColliderColor);
    } else if (const Handle<const Mesh> mesh =
                   collider.mesh ? world.Get<AssetLibrary>().Request(collider.mesh) : Handle<const Mesh>();
               mesh.Get()) {
        lines.Outline(mesh->bounds, kColliderColor, space * Mat4::Compose(collider.offset));
    }
}

void DrawCharacter(DebugDraw& lines, const Character& body, const Mat4& space) {
    DrawCapsule(lines, Mat4::Compose(space.Position()), kUp * (body.height / 2), body.radius, body.height,
                kColliderColor);
}

void DrawLight(DebugDraw& lines, const Light& light, const Mat4& place) {
    const Mat4 space = Mat4::Compose(place.Position(), Transform::FromMatrix(place).rotation);
    if (light.kind == LightKind::Point) return DrawCapsule(lines, space, {}, light.range, 0, light.color);
    const bool isSpot = light.kind == LightKind::Spot;
    const float radius = isSpot ? Sin(light.outerAngle) * light.range : 0.3f;
    const Vec3 end = kForward * (isSpot ? Cos(light.outerAngle) * light.range : 3);
    DrawRing(lines, space, isSpot ? end : Vec3(), kRight * radius, kUp * radius, light.color);
    for (const Vec3 side : {kRight, -kRight, kUp, -kUp})
        lines.Line(TransformPoint(space, side * (isSpot ? 0 : radius)), TransformPoint(space, end + side * radius),
                   light.color);
}

void DrawGrid(DebugDraw& lines, Vec3 focus, float distance) {
    constexpr int kReach = 20;
    const float step = Pow(10, Floor(Log(Max(distance / 4, 0.1f)) / Log(10.0f) + 1e-3f));
    const Vec3 middle{Floor(focus.x / step + 0.5f), 0, Floor(focus.z / step + 0.5f)};
    const Vec3 lift = kUp * (distance * 2e-4f); // clear of a floor at zero
    for (const int axis : {0, 2})
        for (int at = -kReach; at <= kReach; ++at) {
            Vec3 centre = middle, along;
            centre[2 - axis] += float(at);
            along[axis] = kReach;
            const Color color = centre[2 - axis] != 0 ? Color{0.5f, 0.5f, 0.5f, 0.4f - 0.35f * Abs(float(at)) / kReach}
                                : axis == 0           ? Color{0.9f, 0.1f, 0.1f, 0.7f}
                                                      : Color{0.1f, 0.3f, 1, 0.7f};
            lines.Line((centre - along) * step + lift, (centre + along) * step + lift, color);
        }
}

} // namespace

void DrawOverlays(const Session& session, const ViewportSettings& settings, Vec3 focus, float distance) {
    ecs::World& world = session.World();
    const ecs::Entities entities(world.Id());
    DebugDraw& lines = world.Get<DebugDraw>();
    lines.showOctree = settings.octree;
    if (settings.grid && !session.Game()) DrawGrid(lines, focus, distance);
    if (settings.colliders) {
        const auto hasRoom = [&] { return lines.vertices.size() < DebugDraw::kMaxLines; };
        entities.ForEach([&](const Collider& collider, const WorldTransform& place) {
            if (hasRoom()) DrawCollider(world, collider, place.matrix);
        });
        entities.ForEach([&](const Character& body, const WorldTransform& place) {
            if (hasRoom()) DrawCharacter(lines, body, place.matrix);
        });
    }
    for (const std::string& id : Span<const std::string>(session.Selection()).Slice(0, kMostOutlined)) {
        const Hierarchy::Node& node = *session.Tree().Find(id);
        Box bounds;
        for (const Hierarchy::Node* part : session.Tree().Subtree(node, kMostOutlined))
            bounds = Merge(bounds, MeshBounds(world, part->entity));
        lines.Outline(bounds, kSelectionColor);
        const auto* place = entities.Get<WorldTransform>(node.entity);
        if (!place) continue;
        if (const auto* light = entities.Get<Light>(node.entity); light && settings.lights)
            DrawLight(lines, *light, place->matrix);
        if (const auto* collider = entities.Get<Collider>(node.entity)) DrawCollider(world, *collider, place->matrix);
        if (const auto* body = entities.Get<Character>(node.entity)) DrawCharacter(lines, *body, place->matrix);
    }
}

} // namespace xg::editor
