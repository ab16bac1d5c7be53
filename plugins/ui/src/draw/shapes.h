#pragma once

#include "../layout/content.h"

namespace xg::ui {

/// Draws looks and marks on a Canvas whose view is in units, with edges that are smooth at any size.
class Shapes {
public:
    Shapes(Canvas& target, Content& shown, float pixelsPerUnit)
        : canvas(target), content(shown), pixel(1 / pixelsPerUnit) {}

    /// The shadow, and then the picture or the fill and border.
    void Frame(const UiRect& rect, const Look& look);
    /// The look's outline, just outside the rectangle or just inside it.
    void Outline(const UiRect& rect, const Look& look, bool isInside);
    /// Straight lines through the points, with round ends.
    void Stroke(Span<const Vec2> points, float width, Color color);
    void Fill(const UiRect& rect, Color color);

private:
    /// A loop around a rounded rectangle, this far inside it. Colour blends from one loop to the next.
    struct Loop {
        float inset;
        Color color;
    };

    /// The loops come from the outside in, and the last is filled. `axis` turns it about its centre.
    void Rounded(const UiRect& rect, float radius, Span<const Loop> loops, Vec2 axis = {1, 0});
    void NineSlice(const UiRect& rect, const Look& look);
    UiRect OnPixels(const UiRect& rect) const;

    Canvas& canvas;
    Content& content;
    float pixel; ///< in units
    std::vector<CanvasVertex> vertices;
    std::vector<uint32_t> indices;
};

} // namespace xg::ui
