#pragma once

#include <xg/gameplay/ui.h>

namespace xg::ui {

enum Axis : uint8_t { kAcross, kDown };
inline constexpr Axis kAxes[] = {kAcross, kDown};

inline float& On(Vec2& value, Axis axis) { return axis == kAcross ? value.x : value.y; }
inline float On(const Vec2& value, Axis axis) { return axis == kAcross ? value.x : value.y; }

/// What an element is clipped to when nothing clips it.
inline constexpr UiRect kEverywhere{{-1e6f, -1e6f}, {2e6f, 2e6f}};

inline Vec2 EndOf(const UiRect& rect) { return rect.position + rect.size; }
inline Vec2 CenterOf(const UiRect& rect) { return rect.position + rect.size / 2; }
inline bool Contains(const UiRect& rect, Vec2 point) { return Max(point, rect.position) == Min(point, EndOf(rect)); }
inline UiRect Moved(const UiRect& rect, Vec2 by) { return {rect.position + by, rect.size}; }
inline UiRect Inset(const UiRect& rect, Vec2 by) { return {rect.position + by, Max(rect.size - by * 2, Vec2{})}; }
inline UiRect Around(Vec2 center, Vec2 size) { return {center - size / 2, size}; }

inline UiRect Overlap(const UiRect& a, const UiRect& b) {
    const Vec2 start = Max(a.position, b.position);
    return {start, Max(Min(EndOf(a), EndOf(b)) - start, Vec2{})};
}
inline bool Touches(const UiRect& a, const UiRect& b) {
    const Vec2 room = Min(EndOf(a), EndOf(b)) - Max(a.position, b.position);
    return room.x >= 0 && room.y >= 0;
}

} // namespace xg::ui
