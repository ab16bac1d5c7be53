// Lines, polygons and circles. Their edges fade over one pixel, since the screen has no anti-aliasing of its own.
#include "batcher.h"
#include "triangulate.h"

namespace xg::render {
namespace {

Vec2 SideOf(Vec2 direction) { return {direction.y, -direction.x}; }

/// From a corner to where its two sides meet, when each has moved out by one. None for a corner too sharp for a point.
std::optional<Vec2> Mitre(Vec2 arriving, Vec2 leaving) {
    constexpr float kLeastShare = 0.12f; // a point of about four widths
    const float share = 1 + Dot(arriving, leaving);
    if (share < kLeastShare) return std::nullopt;
    return SideOf(arriving + leaving) / share;
}

Color Faded(Color color, float share) { return {color.r, color.g, color.b, color.a * share}; }

} // namespace

void Batcher::PlaceOutline(Span<const Vec2> points) {
    outline.clear();
    for (const Vec2 point : points) outline.push_back(toScreen.Apply(point));
}

void Batcher::AddPath(const Marks& marks, const Marks::Path& path) {
    PlaceOutline(path.points.Of(marks.points));
    StrokeOutline(path.color, path.width * Length(toScreen.axis), path.isClosed);
}

void Batcher::AddPolygon(const Marks& marks, const Marks::Polygon& polygon) {
    PlaceOutline(polygon.points.Of(marks.points));
    const uint32_t first = AddFadingEdge(polygon.color);
    for (const uint32_t index : polygon.indices.Of(marks.indices)) indices.push_back(first + 2 * index);
}

void Batcher::AddCircle(const Marks::Circle& circle) {
    constexpr float kMostError = 0.1f; // pixels between a side and the true circle
    const float scale = Length(toScreen.axis), radius = circle.radius * scale;
    const Vec2 center = toScreen.Apply(circle.center);
    if (!IsFinite(radius + center.x + center.y)) return;
    const auto sides = static_cast<uint32_t>(Clamp(kPi * Sqrt(radius / (2 * kMostError)), 12.0f, 1024.0f));
    const bool isRing = circle.outline > 0 && circle.outline < 2 * circle.radius;
    const float reach = isRing ? radius : Max(radius + Max(circle.outline, 0.0f) * scale / 2, 0.5f);
    outline.clear();
    for (uint32_t side = 0; side < sides; ++side) {
        const auto [sine, cosine] = SinCos(2 * kPi * float(side) / float(sides));
        outline.push_back(center + Vec2{cosine, sine} * reach);
    }
    if (isRing) return StrokeOutline(circle.color, circle.outline * scale, true);
    const uint32_t first = AddFadingEdge(circle.color);
    for (uint32_t side = 2; side < sides; ++side)
        indices.insert(indices.end(), {first, first + 2 * (side - 1), first + 2 * side});
}

uint32_t Batcher::AddFadingEdge(Color color) {
    const auto first = static_cast<uint32_t>(vertices.size()), count = static_cast<uint32_t>(outline.size());
    const float halfOutward = TwiceSignedArea(outline) < 0 ? -0.5f : 0.5f;
    Vec2 low = outline[0], high = outline[0];
    for (const Vec2 point : outline) {
        low = Min(low, point);
        high = Max(high, point);
    }
    for (uint32_t index = 0; index < count; ++index) {
        const uint32_t next = (index + 1) % count;
        const Vec2 point = outline[index], uv = (point - low) / Max(high - low, Vec2{1, 1});
        const Vec2 arriving = Normalize(point - outline[(index + count - 1) % count]);
        const Vec2 out = Mitre(arriving, Normalize(outline[next] - point)).value_or(Vec2{}) * halfOutward;
        vertices.push_back({point - out, uv, color, BatchVertex::kPlain});
        vertices.push_back({point + out, uv, Faded(color, 0), BatchVertex::kPlain});
        AddStrip(first + 2 * index, first + 2 * next, 2);
    }
    return first;
}

void Batcher::StrokeOutline(Color color, float width, bool isClosed) {
    constexpr uint32_t kAcross = 4;
    const float core = Max(width - 1, 0.0f) / 2;
    const Color ink = Faded(color, Min(width, 1.0f)); // a line thinner than a pixel is fainter instead
    const auto first = static_cast<uint32_t>(vertices.size());
    const auto addSection = [&](Vec2 point, Vec2 side, float along, float strength) {
        const auto start = static_cast<uint32_t>(vertices.size());
        vertices.insert(vertices.end(), {{point - side * (core + 1), {along, 0}, Faded(ink, 0), BatchVertex::kPlain},
                                         {point - side * core, {along, 0}, Faded(ink, strength), BatchVertex::kPlain},
                                         {point + side * core, {along, 1}, Faded(ink, strength), BatchVertex::kPlain},
                                         {point + side * (core + 1), {along, 1}, Faded(ink, 0), BatchVertex::kPlain}});
        if (start != first) AddStrip(start - kAcross, start, kAcross);
    };

    const size_t count = outline.size();
    for (size_t index = 0; index < count; ++index) {
        const Vec2 point = outline[index];
        const Vec2 before = point - outline[(index + count - 1) % count], after = outline[(index + 1) % count] - point;
        const Vec2 arriving = Normalize(before), leaving = Normalize(after);
        const float along = float(index) / float(count - 1);
        if (!isClosed && index == 0) {
            addSection(point - leaving / 2, SideOf(leaving), along, 0);
            addSection(point + leaving * Min(Length(after), 1.0f) / 2, SideOf(leaving), along, 1);
        } else if (!isClosed && index + 1 == count) {
            addSection(point - arriving * Min(Length(before), 1.0f) / 2, SideOf(arriving), along, 1);
            addSection(point + arriving / 2, SideOf(arriving), along, 0);
        } else if (const std::optional<Vec2> mitre = Mitre(arriving, leaving)) {
            addSection(point, *mitre, along, 1);
        } else {
            addSection(point, SideOf(arriving), along, 1);
            addSection(point, SideOf(leaving), along, 1);
        }
    }
    if (isClosed) AddStrip(static_cast<uint32_t>(vertices.size()) - kAcross, first, kAcross);
}

void Batcher::AddStrip(uint32_t from, uint32_t to, uint32_t count) {
    for (uint32_t step = 0; step + 1 < count; ++step)
        indices.insert(indices.end(),
                       {from + step, from + step + 1, to + step, to + step, from + step + 1, to + step + 1});
}

} // namespace xg::render
