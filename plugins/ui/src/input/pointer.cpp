#include "controller.h"

#include <ranges>

namespace xg::ui {
namespace {

constexpr float kDragDistance = 6, kDoubleClickSeconds = 0.4f, kUnitsInNotch = 72;

} // namespace

const Node* Controller::TopmostAt(FunctionRef<bool(const Node&)> counts) const {
    if (isPointerCovered) return nullptr;
    for (const Node& node : std::views::reverse(tree.nodes)) {
        const bool isClipped = !Contains(node.clip, pointer) || !(node.clip.size.x > 0 && node.clip.size.y > 0);
        if (node.isShown && !isClipped && Contains(node.rect, pointer) && counts(node)) return &node;
        if (&node == tree.modal) break;
    }
    return nullptr;
}

const Node* Controller::SolidUnderPointer() const {
    if (isPointerCovered) return nullptr;
    const auto isSolid = [](const Node& node) { return node.role != Role::None || node.Get<UiStyle>(); };
    if (hit.placings != surface.placings || hit.pointer != pointer)
        hit = {surface.placings, pointer, TopmostAt(isSolid)};
    return hit.node;
}

Spot Controller::SpotUnderPointer() const {
    for (const Node* node = SolidUnderPointer(); node; node = node->parent) {
        if (node->role >= Role::Modal) continue;
        if (!IsUsable(*node)) return {};
        for (const Axis axis : kAxes)
            if (const std::optional<ScrollBar> bar = BarOf(surface, *node, axis); bar && Contains(bar->track, pointer))
                return {node->entity, axis == kDown ? Spot::Part::DownBar : Spot::Part::AcrossBar};
        if (node->role == Role::List) return {.entity = node->entity, .index = RowAt(surface, *node, pointer)};
        if (node->role == Role::Scroll) return {};
        if (node->role != Role::Tabs) return {node->entity};
        const std::vector<UiRect> tabs = TabRects(surface, *node);
        for (size_t index = 0; index < tabs.size(); ++index)
            if (Contains(tabs[index], pointer)) return {.entity = node->entity, .index = int32_t(index)};
        return {};
    }
    return {};
}

Spot Controller::TargetUnderPointer() const {
    for (const Node* node = SolidUnderPointer(); node; node = node->parent)
        if (Accepts(*node))
            return {.entity = node->entity, .index = node->role == Role::List ? RowAt(surface, *node, pointer) : -1};
    return {};
}

bool Controller::PointAtPopup() {
    if (isPointerCovered) return false;
    if (const Node* dropdown = tree.Find(now.menu.dropdown)) {
        const MenuShape shape = ShapeOfMenu(surface, *dropdown);
        if (barGrip && shape.bar) {
            const double progress = ProgressAt(*shape.bar, kDown, pointer.y - *barGrip);
            now.menu.first = int32_t(Floor(float(progress * (shape.count - shape.shown)) + 0.5f));
        } else if (Contains(shape.rows, pointer) && !now.showsFocus) {
            const auto row = int32_t((pointer.y - shape.rows.position.y) / shape.rowHeight);
            now.menu.highlighted = now.menu.first + Min(row, shape.shown - 1);
        }
        return true;
    }
    const Node* field = now.keyboard.isOpen ? tree.Find(now.edited) : nullptr;
    if (!field) return false;
    const KeyboardShape shape = ShapeOfKeyboard(surface, *field);
    for (uint32_t row = 0; row < shape.keys.size() && !now.showsFocus; ++row)
        for (uint32_t column = 0; column < shape.keys[row].size(); ++column)
            if (Contains(shape.keys[row][column], pointer)) now.keyboard = {true, now.keyboard.page, row, column};
    return Contains(shape.rect, pointer);
}

bool Controller::Point(Vec2 pixel, bool hasMoved, bool isCovered) {
    surface.Place();
    mustDrag |= std::exchange(pointer, pixel / surface.pixelsPerUnit) != pixel / surface.pixelsPerUnit;
    isPointerCovered = isCovered;
    now.hovered = {};
    if (!IsEnabled() || isFresh) return tree.modal != nullptr;
    if (hasMoved && !isCovered) now.showsFocus = false;
    if (PointAtPopup()) return true;

    const Node* item = tree.Find(pressedItem);
    if (item && item->Get<UiDraggable>() && Distance(pointer, pressedAt) > kDragDistance) {
        PickUp(*item, pressedRow, true);
        pressedItem = {};
        Hold({});
    }
    if (now.drag.isByMouse) {
        now.drag.pointer = pointer;
        now.drag.over = TargetUnderPointer();
        return true;
    }
    now.hovered = SpotUnderPointer();
    DragHeld();
    // The focus follows the pointer, but never into a text field or out of one that is edited.
    const Node* under = tree.Find(now.hovered.entity);
    if (hasMoved && under && !now.held.entity && !now.edited && under->role != Role::Field && IsStop(*under))
        SetFocus(under);
    return !isCovered && (tree.modal || SolidUnderPointer());
}

void Controller::Hold(const Spot& spot) {
    if (std::exchange(now.held, spot).entity != spot.entity) Emit({.kind = UiEventKind::Held, .entity = spot.entity});
}

void Controller::DragHeld() {
    const Node* node = tree.Find(now.held.entity);
    if (!std::exchange(mustDrag, false) || !node) return;
    if (IsStop(*node)) SetFocus(node);
    if (now.held.part != Spot::Part::Whole) {
        const Axis axis = now.held.part == Spot::Part::DownBar ? kDown : kAcross;
        if (const std::optional<ScrollBar> bar = BarOf(surface, *node, axis); bar && barGrip)
            surface.ScrollTo(*node, axis,
                             ProgressAt(*bar, axis, On(pointer, axis) - *barGrip) * surface.MostOffset(*node, axis));
    } else if (node->role == Role::Slider) {
        const UiRect run = SliderRun(surface, *node);
        if (run.size.x > 0) Slide(*node, (pointer.x - run.position.x) / run.size.x);
    } else if (node->entity == now.edited && Distance(pointer, pressedAt) > 1) {
        now.editor.MoveTo(OffsetAt(surface, *node, pointer), true);
    }
}

bool Controller::PressPopup() {
    if (!PointAtPopup()) return false;
    if (const Node* dropdown = tree.Find(now.menu.dropdown)) {
        const MenuShape shape = ShapeOfMenu(surface, *dropdown);
        if (!Contains(shape.rect, pointer)) now.menu = {};
        if (shape.bar && Contains(shape.bar->track, pointer)) barGrip = shape.bar->thumb.size.y / 2;
        PointAtPopup();
        return true;
    }
    const Node& field = *tree.Find(now.edited);
    if (Contains(ShapeOfKeyboard(surface, field).keys[now.keyboard.row][now.keyboard.column], pointer))
        PressScreenKey(field);
    return true;
}

bool Controller::Press(bool shift) {
    if (!IsEnabled() || isFresh) return false;
    now.showsFocus = false;
    pressedAt = pointer;
    barGrip.reset();
    if (PressPopup()) return true;

    now.drag = {};
    const Spot spot = SpotUnderPointer();
    const Node* node = tree.Find(spot.entity);
    if (!node) {
        Leave();
        return !isPointerCovered && (tree.modal || SolidUnderPointer());
    }
    const bool isDouble = std::exchange(lastClick, spot) == spot && sinceClick < kDoubleClickSeconds;
    sinceClick = isDouble ? kDoubleClickSeconds : 0;
    const bool wasEdited = now.edited == node->entity;
    const Node* owner = node->list && node->role != Role::Field ? node->list : node;
    if (node->role == Role::Field || IsStop(*owner)) {
        SetFocus(owner);
    } else if (spot.part == Spot::Part::Whole) {
        Leave();
    }
    Hold(spot);
    if (spot.part != Spot::Part::Whole) {
        const Axis axis = spot.part == Spot::Part::DownBar ? kDown : kAcross;
        const UiRect thumb = BarOf(surface, *node, axis)->thumb;
        barGrip = Contains(thumb, pointer) ? On(pointer - thumb.position, axis) : On(thumb.size, axis) / 2;
    } else if (node->role == Role::Field) {
        if (now.edited != node->entity) StartEditing(*node);
        const size_t offset = OffsetAt(surface, *node, pointer);
        isDouble ? now.editor.SelectWordAt(offset) : now.editor.MoveTo(offset, shift && wasEdited);
        sinceEdit = 0;
    } else if (node->role == Role::Tabs || node->role == Role::List) {
        Choose(*node, spot.index);
        if (isDouble && node->role == Role::List && spot.index >= 0)
            Emit({.kind = UiEventKind::Activated, .entity = node->entity, .index = spot.index});
    } else if (node->role == Role::Dropdown) {
        OpenMenu(*node);
    }
    if (node->list) Choose(*node->list, node->row);
    if (node->Get<UiDraggable>() && spot.part == Spot::Part::Whole && (node->role != Role::List || spot.index >= 0)) {
        pressedItem = node->entity;
        pressedRow = node->role == Role::List ? spot.index : node->row;
    }
    mustDrag = true;
    DragHeld();
    return true;
}

void Controller::Release() {
    pressedItem = {};
    const bool heldBar = std::exchange(barGrip, std::nullopt).has_value();
    if (!IsEnabled() || isFresh) return;
    DragHeld();
    const Node* held = tree.Find(now.held.entity);
    Hold({});
    if (const Node* dropdown = tree.Find(now.menu.dropdown)) {
        if (heldBar || isPointerCovered || !Contains(ShapeOfMenu(surface, *dropdown).rows, pointer)) return;
        Choose(*dropdown, std::exchange(now.menu, {}).highlighted);
    } else if (now.drag.isByMouse) {
        Drop();
    } else if (held && !heldBar && held->role != Role::Dropdown && SpotUnderPointer().entity == held->entity) {
        Operate(*held);
    }
}

/// The closest view that can move takes it.
bool Controller::ScrollAround(const Node* node, Vec2 by) {
    for (; node; node = node->parent) {
        const bool onlyGoesAcross = node->Scrolls(kAcross) && !node->Scrolls(kDown);
        const Vec2 step = onlyGoesAcross ? Vec2{by.x + by.y, 0} : by;
        bool hasMoved = false;
        for (const Axis axis : kAxes)
            if (node->Scrolls(axis) && node->isEnabled)
                hasMoved |= surface.ScrollTo(*node, axis, surface.Offset(*node, axis) + On(step, axis));
        if (hasMoved) return true;
    }
    return false;
}

bool Controller::Wheel(Vec2 notches) {
    if (!IsEnabled() || isPointerCovered) return false;
    if (const Node* dropdown = tree.Find(now.menu.dropdown)) {
        const MenuShape shape = ShapeOfMenu(surface, *dropdown);
        const int32_t step = int32_t(notches.y < 0) - int32_t(notches.y > 0);
        now.menu.first = Clamp(now.menu.first + step, 0, Max(shape.count - shape.shown, 0));
        return true;
    }
    const Node* under = SolidUnderPointer();
    ScrollAround(under, Vec2{notches.x, -notches.y} * kUnitsInNotch);
    // A view keeps the wheel even at its end, so that the game does not suddenly zoom.
    while (under && !under->Scrolls(kAcross) && !under->Scrolls(kDown) && !under->Get<UiStyle>()) under = under->parent;
    return under != nullptr;
}

} // namespace xg::ui
