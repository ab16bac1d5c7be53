#include "controller.h"

#include <algorithm>

namespace xg::ui {
namespace {

constexpr float kUnitsInStep = 48;

Vec2 DirectionOf(Intent intent) {
    return {float(intent == Intent::Right) - float(intent == Intent::Left),
            float(intent == Intent::Down) - float(intent == Intent::Up)};
}

/// How many rows the intent moves a selection, with `page` of them on show.
int64_t RowsFor(Intent intent, int64_t columns, int64_t page) {
    switch (intent) {
    case Intent::Up: return -columns;
    case Intent::Down: return columns;
    case Intent::PageUp: return -page;
    case Intent::PageDown: return page;
    case Intent::Home: return INT32_MIN;
    case Intent::End: return INT32_MAX;
    default: return 0;
    }
}

const Node* ViewAround(const Node& node) {
    const Node* view = node.parent;
    while (view && !view->Get<UiScroll>()) view = view->parent;
    return view;
}

/// Infinite for one that does not lie that way. Among controls of one kind the centres decide, and otherwise the edges.
float CostOfMove(const UiRect& from, const UiRect& to, Vec2 direction, bool byCenters) {
    const float ahead = Dot(CenterOf(to) - CenterOf(from), direction);
    const float aside = Distance(CenterOf(to), CenterOf(from) + direction * ahead);
    if (!(ahead > 1)) return kInfinity;
    if (byCenters) return ahead + 2 * aside;
    const Axis along = direction.x != 0 ? kAcross : kDown, across = direction.x != 0 ? kDown : kAcross;
    const Vec2 gap = Max(to.position - EndOf(from), from.position - EndOf(to));
    if (On(gap, along) < -Min(On(from.size, along), On(to.size, along)) / 2) return kInfinity;
    return Max(On(gap, along), 0.0f) + 2 * Max(On(gap, across), 0.0f) + aside / 100;
}

} // namespace

const Node* Controller::NextStop(const Node& from, bool backward) const {
    const size_t count = tree.nodes.size(), start = &from - tree.nodes.data();
    for (size_t step = 1; step <= count; ++step)
        if (const Node& node = tree.nodes[(start + (backward ? count - step : step)) % count]; IsStop(node))
            return &node;
    return nullptr;
}

const Node* Controller::StopToward(const Node& from, Vec2 direction, const Node* within) const {
    const Node* best = nullptr;
    float lowest = kInfinity;
    const UiRect start = FocusRect(surface, from);
    for (const Node& node : tree.nodes) {
        // What is scrolled out of sight is reached only from inside its view.
        const bool isInReach = within ? within->Holds(node) : Touches(node.rect, node.clip);
        const float cost = CostOfMove(start, FocusRect(surface, node), direction, tree.hasOnlyButtonsAndSliders);
        if (!isInReach || !(cost < lowest) || !IsStop(node)) continue;
        best = &node;
        lowest = cost;
    }
    return best;
}

bool Controller::Navigate(const Node& from, Intent intent) {
    const Vec2 direction = DirectionOf(intent);
    const Node* next = nullptr;
    if (direction != Vec2{}) {
        for (const Node* view = ViewAround(from); view && !next; view = ViewAround(*view))
            next = StopToward(from, direction, view);
        // The rest of a view shows before the focus leaves it.
        const bool hasRest =
            !next && ScrollAround(from.role == Role::List ? from.parent : &from, direction * kUnitsInStep);
        if (hasRest) return true;
        if (!next) next = StopToward(from, direction, nullptr);
    }
    if (!next && (direction.y != 0 || intent == Intent::Next || intent == Intent::Previous))
        next = NextStop(from, direction.y < 0 || intent == Intent::Previous);
    if (!next || next == &from) return false;
    SetFocus(next);
    surface.Reveal(*next, FocusRect(surface, *next));
    return true;
}

bool Controller::ActInMenu(const Node& dropdown, Intent intent) {
    const MenuShape shape = ShapeOfMenu(surface, dropdown);
    const int64_t option = now.menu.highlighted + RowsFor(intent, 1, shape.shown);
    Highlight(dropdown, int32_t(Clamp<int64_t>(option, 0, shape.count)));
    if (intent == Intent::Accept) Choose(dropdown, now.menu.highlighted);
    if (intent == Intent::Accept || intent == Intent::Cancel || intent == Intent::Next) now.menu = {};
    return intent != Intent::None;
}

bool Controller::ActInList(const Node& node, Intent intent) {
    const UiList& list = *node.Get<UiList>();
    const int64_t columns = ColumnCount(list), last = int64_t{RowCount(list)} - 1, selected = IndexOf(node);
    const auto lines = int64_t(Max(ViewArea(node, node.rect, surface.content).size.y / RowHeight(list) - 1, 1.0f));
    int64_t step = RowsFor(intent, columns, lines * columns);
    if (intent == Intent::Left && selected % columns > 0) step = -1;
    if (intent == Intent::Right && selected % columns < columns - 1 && columns > 1) step = 1;
    // At an edge, an arrow goes on to the next control.
    const bool isAtEdge = (intent == Intent::Up && selected < columns) ||
                          (intent == Intent::Down && selected >= 0 && selected / columns >= last / columns);
    if (step == 0 || last < 0 || isAtEdge) return false;
    const bool isArrow = DirectionOf(intent) != Vec2{};
    const auto row = int32_t(selected < 0 && isArrow ? FirstRow(list) : Clamp<int64_t>(selected + step, 0, last));
    Choose(node, row);
    surface.RevealRow(node, row);
    return true;
}

bool Controller::TurnTabs(const Node* focus, int32_t by) {
    const Node* tabs = focus;
    while (tabs && tabs->role != Role::Tabs) tabs = tabs->parent;
    for (const Node& node : tree.nodes)
        if (!tabs && node.role == Role::Tabs && IsStop(node)) tabs = &node;
    const auto count = tabs ? int32_t(tabs->Get<UiTabs>()->titles.size()) : 0;
    if (count < 2 || !IsUsable(*tabs)) return false;
    Choose(*tabs, (Clamp(IndexOf(*tabs), 0, count - 1) + by + count) % count);
    if (focus && tabs->Holds(*focus) && IsStop(*tabs)) SetFocus(tabs); // since its page is about to go
    return true;
}

Spot Controller::TargetOf(const Node& focus) const {
    if (focus.role != Role::List) return Accepts(focus) ? Spot{focus.entity} : Spot();
    const int32_t selected = IndexOf(focus);
    for (const Node* part = &focus + 1; part != focus.end; ++part)
        if (part->row == selected && Accepts(*part)) return {part->entity};
    return Accepts(focus) ? Spot{.entity = focus.entity, .index = selected} : Spot();
}

/// Enter, Space, South or West. In a list, the selected row's first control gets it, and West its last.
bool Controller::Accept(const Node& focus, const Command& command) {
    const bool prefersPicking = command.intent == Intent::Pick || command.key == Key::Space;
    const Node* node = &focus;
    const int32_t row = focus.role == Role::List ? IndexOf(focus) : focus.row;
    if (focus.role == Role::List) {
        if (row < 0 || uint32_t(row) >= RowCount(*focus.Get<UiList>())) return false;
        for (const Node* part = &focus + 1; part != focus.end; ++part)
            if (part->row == row && part->role < Role::Slot && IsUsable(*part) && (node == &focus || prefersPicking))
                node = part;
    }
    if (node->Get<UiDraggable>() && (prefersPicking || node->role == Role::Item)) {
        PickUp(*node, row, false);
        const Node* around = &focus;
        while (around && !IsStop(*around)) around = around->parent;
        if (!around) around = NextStop(focus, false);
        if (around) SetFocus(around);
        if (!around) now.drag = {};
        return true;
    }
    if (command.intent == Intent::Pick && node == &focus) return false;
    if (node->role == Role::List) {
        Emit({.kind = UiEventKind::Activated, .entity = node->entity, .index = row});
    } else if (node->role == Role::Field || node->role == Role::Slider) {
        if (node->role == Role::Slider && node == &focus && !node->list) return false;
        SetFocus(node);
        if (node->role == Role::Field) StartEditing(*node);
        now.keyboard.isOpen = node->role == Role::Field && command.key == Key::None;
    } else {
        Operate(*node);
        return node->role < Role::Tabs || node->Get<UiButton>();
    }
    return true;
}

bool Controller::ActOnControl(const Node& node, const Command& command) {
    const Intent intent = command.intent;
    const float across = DirectionOf(intent).x;
    if (intent == Intent::Accept || intent == Intent::Pick) return Accept(node, command);
    if (node.role == Role::List && ActInList(node, intent)) return true;
    if (node.role == Role::Slider && across != 0) {
        const float step = node.Get<UiSlider>()->step;
        Slide(node, Floor(ValueOf(node) / step + across + 0.5f) * step);
        return true;
    }
    if (node.role == Role::Tabs && across != 0) {
        const int64_t tab = IndexOf(node) + int64_t(across);
        return tab < int64_t(node.Get<UiTabs>()->titles.size()) && Choose(node, int32_t(tab));
    }
    const Node* view = node.Get<UiScroll>() ? &node : ViewAround(node);
    if (!view) return false;
    if (view == &node && DirectionOf(intent) != Vec2{}) return ScrollAround(view, DirectionOf(intent) * kUnitsInStep);
    const auto distance = float(RowsFor(intent, 0, int64_t(view->rect.size.y * 0.9f)));
    ScrollAround(view, {0, distance});
    return distance != 0;
}

bool Controller::Act(const Command& command) {
    if (!IsEnabled() || isFresh) return false;
    surface.Place();
    DragHeld();
    const Intent intent = command.intent;
    const auto act = [&]() -> bool {
        const Node* focus = tree.Find(now.focus);
        if (const Node* dropdown = tree.Find(now.menu.dropdown)) return ActInMenu(*dropdown, intent);
        if (const Node* field = tree.Find(now.edited); field && ActInField(*field, command)) return true;
        if (now.drag.source && (intent == Intent::Accept || intent == Intent::Pick || intent == Intent::Cancel)) {
            if (intent == Intent::Cancel) now.drag.over = {};
            if (intent == Intent::Cancel || now.drag.over.entity) Drop();
            return true;
        }
        if (intent == Intent::NextTab || intent == Intent::PreviousTab)
            return TurnTabs(focus, intent == Intent::NextTab ? 1 : -1);
        if (focus && focus->list && (intent == Intent::Cancel || DirectionOf(intent).y != 0)) {
            SetFocus(focus->list); // out of a row's own control
            return true;
        }
        if (intent == Intent::Cancel && tree.modal) {
            Emit({.kind = UiEventKind::Cancelled, .entity = tree.modal->entity});
            return true;
        }
        return focus && (ActOnControl(*focus, command) || Navigate(*focus, intent));
    };
    const bool isUsed = act();
    if (isUsed && (command.key == Key::None || !now.edited || intent != Intent::None)) now.showsFocus = true;
    if (const Node* focus = tree.Find(now.focus); focus && now.drag.source && !now.drag.isByMouse)
        now.drag.over = TargetOf(*focus);
    return isUsed;
}

bool Controller::ScrollFocus(Vec2 by) {
    const Node* view = IsEnabled() ? tree.Find(now.focus) : nullptr;
    while (view && !view->Scrolls(kAcross) && !view->Scrolls(kDown)) view = view->parent;
    ScrollAround(view, by);
    return view != nullptr;
}

} // namespace xg::ui
