#include "shapes.h"

namespace xg::ui {
namespace {

/// A quarter of a circle, in steps of 18 degrees.
constexpr Vec2 kArc[] = {{1, 0}, {0.9511f, 0.3090f}, {0.8090f, 0.5878f}, {0.5878f, 0.8090f}, {0.3090f, 0.9511f},
                         {0, 1}};
constexpr auto kLoopSize = uint32_t(4 * std::size(kArc));

Color Faded(Color color, float share = 0) { return {color.r, color.g, color.b, color.a * share}; }

} // namespace

UiRect Shapes::OnPixels(const UiRect& rect) const {
    const auto snap = [&](Vec2 point) {
        return Vec2{Floor(point.x / pixel + 0.5f), Floor(point.y / pixel + 0.5f)} * pixel;
    };
    return {snap(rect.position), snap(EndOf(rect)) - snap(rect.position)};
}

void Shapes::Rounded(const UiRect& rect, float radius, Span<const Loop> loops, Vec2 axis) {
    vertices.clear();
    indices.clear();
    const Vec2 center = CenterOf(rect);
    for (const auto& [inset, color] : loops) {
        const Vec2 half = Max(rect.size / 2 - Vec2{inset, inset}, Vec2{});
        const float round = Clamp(radius - inset, 0.0f, Min(half.x, half.y));
        for (const Vec2 corner : {Vec2{1, 1}, Vec2{-1, 1}, Vec2{-1, -1}, Vec2{1, -1}}) {
            for (const Vec2 step : kArc) {
                const Vec2 along = corner.x == corner.y ? step : Vec2{step.y, step.x};
                const Vec2 point = (half - Vec2{round, round} + along * round) * corner;
                vertices.push_back({center + axis * point.x + Vec2{-axis.y, axis.x} * point.y, {}, color});
            }
        }
    }
    const auto last = uint32_t(loops.size() - 1) * kLoopSize;
    for (uint32_t outer = 0; outer < last; outer += kLoopSize) {
        for (uint32_t step = 0; step < kLoopSize; ++step) {
            const uint32_t here = outer + step, next = outer + (step + 1) % kLoopSize;
            indices.insert(indices.end(), {here, next, here + kLoopSize, next, next + kLoopSize, here + kLoopSize});
        }
    }
    for (uint32_t step = 2; step < kLoopSize && vertices.back().color.a > 0; ++step)
        indices.insert(indices.end(), {last, last + step - 1, last + step});
    (void)canvas.AddMesh(vertices, indices);
}

void Shapes::NineSlice(const UiRect& rect, const Look& look) {
    const Vec2 pixels = content.SizeOf(look.picture);
    if (pixels.x == 0) return;
    const Vec2 start = Min(Max(Vec2{look.slice.x, look.slice.y}, Vec2{}), pixels);
    const Vec2 end = Min(Max(Vec2{look.slice.z, look.slice.w}, Vec2{}), pixels - start);
    // The corners shrink together when the rectangle is too small for them.
    float scale = look.pictureScale;
    for (const Axis axis : kAxes)
        if (On(start + end, axis) > 0) scale = Min(scale, On(rect.size, axis) / On(start + end, axis));
    const UiRect middle = OnPixels({rect.position + start * scale, rect.size - (start + end) * scale});
    const Vec2 places[] = {rect.position, middle.position, EndOf(middle), EndOf(rect)};
    const Vec2 uvs[] = {{}, start / pixels, (pixels - end) / pixels, {1, 1}};
    for (size_t row = 0; row < 3; ++row) {
        for (size_t column = 0; column < 3; ++column) {
            const Vec2 corner{places[column].x, places[row].y};
            const Vec2 size = Vec2{places[column + 1].x, places[row + 1].y} - corner;
            if (size.x <= 0 || size.y <= 0) continue;
            canvas.AddSprite({.texture = look.picture,
                              .position = corner,
                              .size = size,
                              .uvMin = {uvs[column].x, uvs[row].y},
                              .uvMax = {uvs[column + 1].x, uvs[row + 1].y},
                              .color = look.tint,
                              .filter = look.pixelated ? TextureFilter::Nearest : TextureFilter::Linear});
        }
    }
}

void Shapes::Fill(const UiRect& rect, Color color) {
    const UiRect sharp = OnPixels(rect);
    if (color.a > 0) canvas.AddRect(sharp.position, Max(sharp.size, Vec2{pixel, pixel}), color);
}

void Shapes::Frame(const UiRect& given, const Look& look) {
    const bool hasBorder = look.borderWidth > 0 && look.border.a > 0;
    if (!look.picture && !hasBorder && look.fill.a <= 0) return;
    const UiRect rect = OnPixels(given);
    if (!(rect.size.x > 0 && rect.size.y > 0)) return;
    if (const float blur = look.shadowSize; blur > 0 && look.shadow.a > 0)
        Rounded(Moved(rect, {0, blur / 3}), look.radius,
                {{-blur, Faded(look.shadow)},
                 {-blur * 0.55f, Faded(look.shadow, 0.16f)},
                 {-blur * 0.15f, Faded(look.shadow, 0.55f)},
                 {blur * 0.3f, look.shadow}});
    const float half = pixel / 2;
    if (look.picture) {
        NineSlice(rect, look);
    } else if (hasBorder) {
        const float width = Max(Floor(look.borderWidth / pixel + 0.5f), 1.0f) * pixel;
        const Color inside = look.fill.a > 0 ? look.fill : Faded(look.border);
        Rounded(
            rect, look.radius,
            {{-half, Faded(look.border)}, {half, look.border}, {width - half, look.border}, {width + half, inside}});
    } else if (look.radius > 0) {
        Rounded(rect, look.radius, {{-half, Faded(look.fill)}, {half, look.fill}});
    } else {
        Fill(rect, look.fill);
    }
}

void Shapes::Outline(const UiRect& rect, const Look& look, bool isInside) {
    constexpr float kWidth = 2;
    if (look.outline.a <= 0) return;
    const float outer = isInside ? 0 : -1.5f * kWidth, inner = outer + kWidth, half = pixel / 2;
    const Color color = look.outline;
    Rounded(OnPixels(rect), look.radius,
            {{outer - half, Faded(color)}, {outer + half, color}, {inner - half, color}, {inner + half, Faded(color)}});
}

void Shapes::Stroke(Span<const Vec2> points, float width, Color color) {
    for (size_t index = 1; index < points.size(); ++index) {
        const Vec2 from = points[index - 1], to = points[index];
        Rounded(Around((from + to) / 2, {Distance(from, to) + width, width}), width / 2,
                {{-pixel / 2, Faded(color)}, {pixel / 2, color}}, Normalize(to - from));
    }
}

} // namespace xg::ui
