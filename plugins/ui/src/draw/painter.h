#pragma once

#include "../layout/parts.h"
#include "shapes.h"

namespace xg::ui {

/// Draws a Surface, whose nodes must have been placed.
class Painter {
public:
    Painter(Surface& shown, Canvas& target)
        : surface(shown), canvas(target), content(shown.content), theme(*shown.content.theme), now(shown.now),
          shapes(target, shown.content, shown.pixelsPerUnit) {}

    void Paint();

private:
    // Elements (painter.cpp).

    State StateOf(const Node& node) const;
    bool HasRing(const Node& node) const;
    void PaintTree(const Node& node);
    void PaintOwn(const Node& node, const Look& look);
    void PaintLabel(const Node& node, const Look& look);
    void PaintBar(const Node& node, const Look& look);
    void PaintRing(const Node& node);
    /// On one line, and cut off where it does not fit.
    void PaintLine(const Caption& caption, const UiRect& area);

    // Controls (controls.cpp).

    void PaintControl(const Node& node, State state);
    void PaintSlider(const Node& node, State state);
    void PaintCheckbox(const Node& node, State state);
    void PaintField(const Node& node, const Look& look);
    void PaintTabs(const Node& node);
    void PaintRows(const Node& node);
    void PaintScrollBars(const Node& node);
    void PaintScrollBar(const ScrollBar& bar, const Style& track, const Look& thumb);
    void PaintTick(Vec2 center, float size, Color color);

    // What lies over them all (popups.cpp).

    void PaintMenu(const Node& dropdown);
    void PaintKeyboard(const Node& field);
    void PaintCarried();
    void PaintTooltip(const Node& node);

    Surface& surface;
    Canvas& canvas;
    Content& content;
    const Theme& theme;
    const Interaction& now;
    Shapes shapes;
    bool isCarrying = false;
};

} // namespace xg::ui
