// The UI of one world, as this machine shows it. It is a resource of that world, and no part of its state.
#pragma once

#include "input/text_editor.h"
#include "layout/arrange.h"

#include <xg/render/kept_drawing.h>
#include <xg/runtime/cameras.h>

#include <functional>
#include <optional>

namespace xg::ui {

/// A control, and the part of it that the pointer is on.
struct Spot {
    enum class Part : uint8_t { Whole, AcrossBar, DownBar };

    Entity entity;
    Part part = Part::Whole;
    int32_t index = -1; ///< a tab or a list's row

    friend bool operator==(const Spot&, const Spot&) = default;
};

/// The open menu of a dropdown.
struct Menu {
    Entity dropdown;
    int32_t highlighted = 0, first = 0;

    friend bool operator==(const Menu&, const Menu&) = default;
};

/// The keyboard that a gamepad types with.
struct ScreenKeyboard {
    bool isOpen = false;
    uint32_t page = 0, row = 0, column = 0;

    friend bool operator==(const ScreenKeyboard&, const ScreenKeyboard&) = default;
};

/// What is being carried.
struct Drag {
    Entity source;
    int32_t row = -1;
    String kind;
    bool isByMouse = false;
    Vec2 grip; ///< from the source's top left to the pointer
    Vec2 pointer;
    Spot over; ///< the target that would take it

    friend bool operator==(const Drag&, const Drag&) = default;
};

/// All that input changes in the picture, apart from scrolling.
struct Interaction {
    Entity focus;
    Spot hovered, held;
    Color focusColor;
    /// The keys go to this world's UI, and not to the other's.
    bool hasKeys = true;
    /// False while the player uses the mouse.
    bool showsFocus = true;
    Entity tooltip;
    Entity edited; ///< the field that takes text
    TextEditor editor;
    String composition; ///< what an input method has not committed yet
    bool showsCaret = true;
    Menu menu;
    ScreenKeyboard keyboard;
    Drag drag;

    friend bool operator==(const Interaction&, const Interaction&) = default;
};

/// What a layout depends on, besides the world.
struct Surroundings {
    Vec2 pixels;
    float scale = 1;
    const StringTable* strings = nullptr;
    StringView language;
};

class Surface {
public:
    explicit Surface(ecs::World& home) : world(home), content(home) {}

    /// Brings the nodes up to date. It is cheap when nothing has changed. Call it before any use of them.
    void Refresh(const Surroundings& surroundings);
    /// Moves the nodes, if something has been scrolled.
    void Place();
    /// Adds the picture to the world's Canvas. It is made again only if it would differ.
    void Draw();
    void SetTheme(std::shared_ptr<const Theme> theme);
    /// For what it cannot notice, such as a font that was reloaded.
    void Invalidate() { needsLayout = true; }

    // Scrolling, in units. A list may be too long for a float.

    double Offset(const Node& view, Axis axis) const;
    double MostOffset(const Node& view, Axis axis) const;
    /// Returns whether it moved.
    bool ScrollTo(const Node& view, Axis axis, double offset);
    /// Scrolls the views around the node, until this rectangle of it shows.
    void Reveal(const Node& node, UiRect rect);
    void RevealRow(const Node& list, int32_t row);
    /// The row that a list's `first` should be. It returns each only once.
    std::optional<uint32_t> TakeNewFirstRow(const Node& list);

    ecs::World& world;
    Tree tree;
    Content content;
    Interaction now;
    /// What input has resolved, and the world has not been given yet.
    std::vector<UiEvent> pending;
    Vec2 screen; ///< in units
    float pixelsPerUnit = 1;
    uint64_t placings = 0; ///< how often the nodes have been placed
    float fieldScroll = 0; ///< of the text that is edited
    bool hasOwnTheme = false;
    /// Where a shared entity shows, in pixels.
    std::function<Result<ScreenPoint>(const UiFollow&)> project;
    /// Done at the next Refresh, since the elements may not be laid out yet.
    std::vector<std::pair<Entity, std::optional<Vec2>>> scrollRequests;

private:
    struct Scroll {
        double offset[2] = {};
        uint32_t first = 0;    ///< the latest that a list had, or was given
        int32_t selected = -1; ///< likewise
    };

    void Follow();
    void FollowTheGame();

    std::map<uint64_t, Scroll> scrolls;
    std::vector<std::optional<Vec2>> followed; ///< for each of the tree's followers
    bool needsLayout = true, needsPlacing = true, needsPainting = true;
    Entity revealedFocus;
    Interaction painted;
    KeptDrawing picture;
};

} // namespace xg::ui
