// Turns one world's share of the input into UiEvents. It changes nothing in the world.
#pragma once

#include "../layout/parts.h"

namespace xg::ui {

/// What a key or a gamepad's control means.
enum class Intent : uint8_t {
    None,
    Up,
    Down,
    Left,
    Right,
    Next,
    Previous,
    PageUp,
    PageDown,
    Home,
    End,
    Accept,
    Cancel,
    Pick,  ///< the gamepad's West
    Other, ///< its North
    NextTab,
    PreviousTab,
};

struct Command {
    Intent intent = Intent::None;
    Key key = Key::None; ///< none for a gamepad
    bool shift = false, control = false;
    char32_t letter = 0; ///< on the key, in the player's layout
};

struct Clipboard {
    std::function<String()> read;
    std::function<void(StringView)> write;
};

/// The calls that return a bool say whether the UI used that input. The Surface must have been refreshed.
class Controller {
public:
    explicit Controller(Surface& shown) : surface(shown), tree(shown.tree), now(shown.now) {}

    // A batch of input (controller.cpp).

    /// Drops what has gone, and gives the focus to something.
    void Begin(bool isMouseDown);
    void End(float seconds, bool isMouseDown);
    /// Forgets what was under way, when the game has gone back in time.
    void Reset();
    bool IsEnabled() const;
    bool HasFocus() const { return static_cast<bool>(now.focus); }
    bool IsEditing() const { return static_cast<bool>(now.edited); }
    bool HasModal() const { return tree.modal != nullptr; }
    void GiveKeys(bool hasKeys) { now.hasKeys = hasKeys; }
    /// Its modal keeps every press from the simulation.
    bool BlocksInput() const { return tree.modal && tree.modal->Get<UiModal>()->blocksInput; }
    /// The player has turned to something else.
    void Leave();

    // The mouse (pointer.cpp). Points are in pixels.

    /// `isCovered` when something else lies over this UI there. Returns whether this one covers the point.
    bool Point(Vec2 pixel, bool hasMoved, bool isCovered);
    bool Press(bool shift);
    void Release();
    bool Wheel(Vec2 notches);

    // Keys and gamepads (keys.cpp).

    bool Act(const Command& command);
    /// By a stick, in units.
    bool ScrollFocus(Vec2 by);

    // Text (typing.cpp).

    bool Type(StringView text);

    const Clipboard* clipboard = nullptr;

private:
    // controller.cpp
    void Emit(UiEvent event);
    bool IsUsable(const Node& node) const;
    /// Whether keys can move the focus to it.
    bool IsStop(const Node& node) const;
    const Node* FirstStop(const Node* first, const Node* last) const;
    bool Accepts(const Node& target) const;
    void SetFocus(const Node* node);
    void RepairFocus();
    void UpdateTooltip(float seconds);
    /// What a control holds once the pending events have been applied: a value, or an index.
    float ValueOf(const Node& node) const;
    int32_t IndexOf(const Node& node) const;
    void Slide(const Node& slider, float value);
    bool Choose(const Node& node, int32_t index);
    /// As a click does.
    void Operate(const Node& node);
    void OpenMenu(const Node& dropdown);
    void Highlight(const Node& dropdown, int32_t option);
    void PickUp(const Node& source, int32_t row, bool isByMouse);
    void Drop();

    // pointer.cpp
    const Node* TopmostAt(FunctionRef<bool(const Node&)> counts) const;
    /// The topmost that stops a click.
    const Node* SolidUnderPointer() const;
    Spot SpotUnderPointer() const;
    Spot TargetUnderPointer() const;
    bool PointAtPopup();
    bool PressPopup();
    void Hold(const Spot& spot);
    /// Brings what the mouse holds up to date with the pointer, once for each batch and each move.
    void DragHeld();
    bool ScrollAround(const Node* node, Vec2 by);

    // keys.cpp
    bool ActInMenu(const Node& dropdown, Intent intent);
    bool ActInList(const Node& list, Intent intent);
    bool ActOnControl(const Node& node, const Command& command);
    bool Accept(const Node& node, const Command& command);
    bool TurnTabs(const Node* focus, int32_t by);
    bool Navigate(const Node& from, Intent intent);
    const Node* NextStop(const Node& from, bool backward) const;
    const Node* StopToward(const Node& from, Vec2 direction, const Node* within) const;
    Spot TargetOf(const Node& focus) const;

    // typing.cpp
    void StartEditing(const Node& field);
    void StopEditing();
    void FollowField();
    void Edit(const Node& field, FunctionRef<void(TextEditor&)> change);
    void Finish(const Node& field, UiEventKind how);
    bool ActInField(const Node& field, const Command& command);
    void UseShortcut(const Node& field, const Command& command);
    void Erase(const Node& field, bool forward, bool wholeWord);
    size_t StepFrom(const Node& field, bool forward, bool wholeWord);
    bool ActOnKeyboard(const Node& field, Intent intent);
    void PressScreenKey(const Node& field);

    Surface& surface;
    Tree& tree;
    Interaction& now;

    /// A screen that has just appeared does not get the press that opened it.
    bool isFresh = false;
    /// The focus that each open modal took.
    std::vector<Entity> earlierFocus;
    Entity settledFocus;

    Vec2 pointer, pressedAt; ///< in units
    bool isPointerCovered = true, mustDrag = false;
    Entity pressedItem; ///< it is carried once the pointer has moved far enough
    int32_t pressedRow = -1;
    std::optional<float> barGrip; ///< from the start of the thumb that is held to the pointer
    /// The latest search for what is under the pointer, which holds until that or the nodes move.
    mutable struct {
        uint64_t placings = 0;
        Vec2 pointer;
        const Node* node = nullptr;
    } hit;
    Spot lastClick;
    float sinceClick = 0;

    Entity resting; ///< the element whose tooltip is due
    float restingFor = 0;
    float sinceEdit = 0;
    std::vector<TextEditor> undo, redo;
};

} // namespace xg::ui
