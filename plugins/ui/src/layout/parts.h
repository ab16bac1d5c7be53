// Where the parts of controls lie, for drawing them and for hitting them alike.
#pragma once

#include "../surface.h"

namespace xg::ui {

/// What the focus goes round: for tabs, only their titles.
UiRect FocusRect(const Surface& surface, const Node& node);

struct ScrollBar {
    UiRect track, thumb;
};
/// None while all of the view shows.
std::optional<ScrollBar> BarOf(const Surface& surface, const Node& view, Axis axis);
/// A bar in the track, for a view of which `shown` parts in one show, and which is `progress` of the way along.
ScrollBar MakeBar(const UiRect& track, Axis axis, double shown, double progress, const Look& thumb);
/// How far along a thumb is when it starts here.
double ProgressAt(const ScrollBar& bar, Axis axis, float start);

/// Where the middle of a slider's knob can be.
UiRect SliderRun(const Surface& surface, const Node& slider);
std::vector<UiRect> TabRects(Surface& surface, const Node& tabs);

UiRect RowRect(const Surface& surface, const Node& list, int32_t row);
/// -1 for none.
int32_t RowAt(const Surface& surface, const Node& list, Vec2 point);

struct MenuShape {
    UiRect rect, rows;
    float rowHeight = 0;
    int32_t count = 0, shown = 0;
    std::optional<ScrollBar> bar;
};
MenuShape ShapeOfMenu(const Surface& surface, const Node& dropdown);

/// The last row of the on-screen keyboard.
enum class SpecialKey : uint32_t { NextPage, Space, Erase, Done };
struct KeyboardShape {
    UiRect rect;
    std::vector<std::vector<UiRect>> keys;
};
KeyboardShape ShapeOfKeyboard(const Surface& surface, const Node& field);

/// A text field's line as it is drawn: with dots for a secret, and any composition at the caret.
struct FieldLine {
    Caption caption;
    TextMap map;
    UiRect area;
    Vec2 origin; ///< the top left of the text
    /// In bytes of the caption.
    size_t caret = 0, anchor = 0, compositionStart = 0;
};
/// For the field that is edited, it also scrolls the caret into view.
FieldLine LineOf(Surface& surface, const Node& field, const Look& look);
/// The offset in the edited text that is nearest to the point.
size_t OffsetAt(Surface& surface, const Node& field, Vec2 point);

} // namespace xg::ui
