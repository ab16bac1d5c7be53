#include "overlays.h"

#include "picking.h"

#include <xg/runtime/plugin_catalog.h>

#include <algorithm>

namespace xg::editor {
namespace {

constexpr Color kSelectionColor{1, 0.45f, 0.03f};
constexpr size_t kMostOutlined = 64;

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

Array<String> OverlaysSwitchedOn(const PluginCatalog& plugins, const ViewportSettings& settings) {
    Array<String> names;
    plugins.ForEachOverlay([&](const OverlayDesc& overlay) {
        const bool isFlipped = std::ranges::count(settings.flippedOverlays, String(overlay.name)) > 0;
        if (overlay.startsOn != isFlipped) names.Push(overlay.name);
    });
    return names;
}

} // namespace

Result<> DrawOverlays(const Session& session, const ViewportSettings& settings, Vec3 focus, float distance) {
    ecs::World& world = session.World();
    const ecs::Entities entities(world.Id());
    DebugDraw& lines = world.Get<DebugDraw>();
    lines.showOctree = settings.octree;
    if (settings.grid && !session.Game()) DrawGrid(lines, focus, distance);
    Array<Entity> selected;
    for (const std::string& id : Span<const std::string>(session.Selection()).Slice(0, kMostOutlined)) {
        const Hierarchy::Node& node = *session.Tree().Find(id);
        selected.Push(node.entity);
        Box bounds;
        for (const Hierarchy::Node* part : session.Tree().Subtree(node, kMostOutlined))
            bounds = Merge(bounds, MeshBounds(world, part->entity));
        lines.Outline(bounds, kSelectionColor);
        const auto* place = entities.Get<WorldTransform>(node.entity);
        if (!place) continue;
        if (const auto* light = entities.Get<Light>(node.entity); light && settings.lights)
            DrawLight(lines, *light, place->matrix);
    }
    const PluginCatalog plugins(session.ShownEngine());
    return plugins.DrawOverlays({.world = world.Id(), .lines = &lines, .selected = selected},
                                OverlaysSwitchedOn(plugins, settings));
}

} // namespace xg::editor
