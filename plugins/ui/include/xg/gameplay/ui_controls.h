// More components for an entity with a UiElement: layout, controls, and what they report. See docs/ui.md.
#pragma once

#include <xg/gameplay/ui.h>

namespace xg {

inline constexpr uint32_t kMaxUiFieldLength = 10'000;

/// More ways to size an element and to place its children.
XG_STRUCT() struct UiLayout {
    XG_FIELD() Vec2 minSize;
    XG_FIELD() Vec2 maxSize; ///< zero for no limit
    /// Grows to hold its text, picture and children. A text wraps at the width, and the height can then fit it.
    XG_FIELD() bool fitWidth = false, fitHeight = false;
    XG_FIELD() bool wrap = false; ///< a Row starts a new line when it is full
    XG_FIELD() bool clip = false; ///< hides its children where they stick out, and no click reaches them there
    XG_FIELD(range=(0, 1000)) uint32_t columns = 0; ///< above zero, the children fill a grid of equal columns
    XG_FIELD(min=0) float grow = 0;                ///< its share of the room that is left in its parent's stack
    XG_FIELD(range=(0, 1)) float align = 0;         ///< where its children lie along a stack that has room left
    Reserved<32> reserved{};
};

/// Takes the place of {name} in a label. It is never translated, and never read as markup.
XG_STRUCT() struct UiArgument {
    XG_FIELD() Text name, value;
};

/// How the texts of a label, list, dropdown or tabs are read and drawn.
XG_STRUCT() struct UiText {
    /// Reads [b]bold[/b], [color=#ff8000]colour[/color] and [icon=coin.png].
    XG_FIELD() bool markup = false;
    /// Shows the texts as they are, and not as keys of the string table. It is for what players have written.
    XG_FIELD() bool literal = false;
    XG_FIELD() bool bold = false;
    XG_FIELD() List<UiArgument> arguments;
    XG_FIELD(min=0) float outline = 0; ///< how far it reaches from the letters
    XG_FIELD() Color outlineColor = {0, 0, 0, 1};
    XG_FIELD() Vec2 shadow; ///< where it falls from the letters
    XG_FIELD() Color shadowColor = {0, 0, 0, 0.7f};
    Reserved<32> reserved{};
};

/// Draws the element in a style of the theme, in place of its control's. A styled element stops clicks.
XG_STRUCT() struct UiStyle {
    XG_FIELD() Text name; ///< empty is "panel"
    Reserved<16> reserved{};
};

/// For the element's own control, and every control below it.
XG_STRUCT() struct UiControl {
    XG_FIELD() bool enabled = true; ///< false greys it out
    /// False leaves it to the mouse, so that the keys and the gamepad stay the game's.
    XG_FIELD() bool takesFocus = true;
    Reserved<16> reserved{};
};

/// Clips its children, and scrolls to those that do not fit.
XG_STRUCT() struct UiScroll {
    XG_FIELD() bool horizontal = false, vertical = true;
    Reserved<16> reserved{};
};

/// One line that the player edits. It reports Changed, Submitted and Cancelled.
XG_STRUCT() struct UiTextField {
    XG_FIELD() Text text;
    XG_FIELD() Text placeholder; ///< shown while it is empty; a key of the string table, or else itself
    XG_FIELD(range=(1, kMaxUiFieldLength)) uint32_t maxLength = 256; ///< in code points
    XG_FIELD() bool secret = false; ///< shows dots, and is never copied. Saves and recordings still hold a shared one
    Reserved<32> reserved{};
};

/// A box, with the element's label beside it. It reports Changed.
XG_STRUCT() struct UiCheckbox {
    XG_FIELD() bool checked = false;
    Reserved<16> reserved{};
};

/// Shows one option, and opens a menu of them all. It reports Changed.
XG_STRUCT() struct UiDropdown {
    XG_FIELD() List<Text> options;
    XG_FIELD() int32_t selected = 0; ///< from 0
    Reserved<16> reserved{};
};

/// A row of titles, over one of its children: a page for each title. It reports Changed.
XG_STRUCT() struct UiTabs {
    XG_FIELD() List<Text> titles;
    XG_FIELD() int32_t selected = 0; ///< from 0
    Reserved<16> reserved{};
};

/// Scrolls through any number of rows of one height, and costs only those that show. It reports Changed for the
/// selection, Activated and Scrolled.
XG_STRUCT() struct UiList {
    XG_FIELD() List<Text> items; ///< a text for each row
    /// For rows of your own, in place of items: the list's children show the rows from `first` on, one each.
    XG_FIELD(range=(0, 1000000000)) uint32_t count = 0;
    XG_FIELD(range=(1, 10000)) float rowHeight = 36;
    XG_FIELD(range=(1, 1000)) uint32_t columns = 1; ///< how many rows lie side by side
    XG_FIELD() int32_t selected = -1;              ///< from 0; -1 for none
    XG_FIELD() uint32_t first = 0;                 ///< the first row that shows; set it to scroll
    Reserved<32> reserved{};
};

/// Shows a text when the pointer or the focus rests on the element.
XG_STRUCT() struct UiTooltip {
    XG_FIELD() Text text;
    XG_FIELD(range=(0, 60)) float delay = 0.5f; ///< in seconds
    Reserved<16> reserved{};
};

/// While it is visible, it lies over the rest of the UI, and only its own controls work. It reports Cancelled.
XG_STRUCT() struct UiModal {
    XG_FIELD() bool closesOnCancel = true; ///< Escape or the gamepad's East hides it
    XG_FIELD() bool blocksInput = true;    ///< no press reaches the simulation
    Reserved<16> reserved{};
};

/// Can be carried to a UiDropTarget, and then reports Dropped. On a list, each row can.
XG_STRUCT() struct UiDraggable {
    XG_FIELD() Text kind;
    Reserved<16> reserved{};
};

XG_STRUCT() struct UiDropTarget {
    XG_FIELD() Text accepts;        ///< a UiDraggable's kind; empty for any
    XG_FIELD() bool adopts = false; ///< makes what is dropped its child
    Reserved<16> reserved{};
};

/// Keeps the element where the camera shows an entity. It hides while that is gone, or behind the camera.
XG_STRUCT() struct UiFollow {
    XG_FIELD() Entity target;          ///< a shared entity, even for a local element
    XG_FIELD() Vec3 offset;            ///< from the target, in metres along the world's axes
    XG_FIELD() Vec2 pivot = {0.5f, 1}; ///< the point of the element that lies there
    Reserved<32> reserved{};
};

XG_ENUM() enum class UiEventKind : uint8_t {
    Activated, ///< a button, or a list's row
    Changed,   ///< a control's value
    Submitted, ///< Enter in a text field
    Cancelled, ///< Escape in a text field or a modal
    Dropped,   ///< `entity` on `target`
    Scrolled,  ///< a list's `first` is now `index`
    Focused,   ///< the entity is null when nothing has the focus
    Held,      ///< by the mouse; the entity is null when it lets go
};

/// What the player did. It goes to every module on the entity's side, shared or local, once its component is up to
/// date.
XG_STRUCT() struct UiEvent {
    XG_FIELD() UiEventKind kind = UiEventKind::Activated;
    XG_FIELD() Entity entity;
    XG_FIELD() float value = 0;    ///< of a slider; 1 or 0 for a checkbox
    XG_FIELD() int32_t index = -1; ///< the option, tab or row that was chosen
    XG_FIELD() String text;        ///< of a text field
    XG_FIELD() int32_t row = -1;   ///< of the list that the entity is in, or that was dragged
    XG_FIELD() Entity target;
    XG_FIELD() int32_t targetRow = -1;
    ReservedOwning<32> reserved{};
};

} // namespace xg

XG_API xg::Code xg_ui_scroll_to(xg::ecs::WorldId world, xg::Entity view, const xg::Vec2* offset);
XG_API xg::Code xg_ui_reveal(xg::ecs::WorldId world, xg::Entity element);
XG_API xg::Code xg_ui_set_theme(xg::ecs::WorldId world, xg::StringView json, xg::StringView file);

namespace xg {

/// Scrolls a UiScroll this far from its start, in units. How far it is scrolled is no part of the game's state.
inline Result<> ScrollUi(ecs::World& world, Entity view, Vec2 offset) {
    return Check(xg_ui_scroll_to(world.Id(), view, &offset));
}

/// Scrolls the views around the element until it shows.
inline Result<> RevealUi(ecs::World& world, Entity element) { return Check(xg_ui_reveal(world.Id(), element)); }

/// Gives one world a theme of its own, from the text of a theme file. `file` is for errors.
inline Result<> SetUiTheme(ecs::World& world, StringView json, StringView file = "theme") {
    return Check(xg_ui_set_theme(world.Id(), json, file));
}

} // namespace xg

#include <xg/gameplay/ui_controls.generated.h>
