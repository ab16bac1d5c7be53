// What a plugin shows in the editor. See docs/plugins.md.
#pragma once

#include <xg/ecs/entities.h>
#include <xg/render/debug_draw.h>
#include <xg/scene/components.h>

namespace xg {

struct OverlayDesc {
    uint32_t size = sizeof(OverlayDesc);
    StringView name; ///< of its switch in the viewport; no other overlay may have it
    StringView tooltip;
    bool startsOn = false;
};

/// One picture of the viewport.
struct OverlayFrame {
    uint32_t size = sizeof(OverlayFrame);
    /// Whether the overlay's switch is on. It is called either way, so that it can draw the selection.
    bool isOn = false;
    ecs::WorldId world{}; ///< to read only
    DebugDraw* lines = nullptr;
    Span<const Entity> selected;

    /// Calls `draw(component, worldMatrix)` for each entity that has the component, or for the selected ones while
    /// the switch is off.
    template <class Component, class Draw>
    void ForEach(Draw draw) const {
        const ecs::Entities entities(world);
        if (isOn) {
            // Half of the lines are left for what is drawn next.
            entities.ForEach([&](const Component& component, const WorldTransform& place) {
                if (lines->vertices.size() < DebugDraw::kMaxLines) draw(component, place.matrix);
            });
            return;
        }
        for (const Entity entity : selected) {
            const Component* component = entities.template Get<const Component>(entity);
            const WorldTransform* place = entities.Get<const WorldTransform>(entity);
            if (component && place) draw(*component, place->matrix);
        }
    }
};

/// A circle that starts at `centre + u` and passes `centre + v`, or that share of it.
inline void DrawRing(DebugDraw& lines, const Mat4& space, Vec3 centre, Vec3 u, Vec3 v, Color color, float share = 1) {
    constexpr int kSegments = 32;
    const auto point = [&](int at) {
        const auto [sine, cosine] = SinCos(2 * kPi * share * float(at) / kSegments);
        return TransformPoint(space, centre + u * cosine + v * sine);
    };
    for (int at = 0; at < kSegments; ++at) lines.Line(point(at), point(at + 1), color);
}

/// Upright, with `height` from end to end. A height of zero gives a sphere.
inline void DrawCapsule(DebugDraw& lines, const Mat4& space, Vec3 centre, float radius, float height, Color color) {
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

} // namespace xg
