// The focus, and what each control does when it is worked.
#include "controller.h"

#include <algorithm>
#include <ranges>

namespace xg::ui {
namespace {

/// Whether it is wholly clipped, in a way that no scrolling would undo.
bool IsCutOff(const Node& node) {
    UiRect rect = node.rect;
    for (const Node* around = node.parent; around; around = around->parent) {
        if (!around->Clips()) continue;
        for (const Axis axis : kAxes) {
            const float start = On(around->rect.position, axis), length = On(around->rect.size, axis);
            if (around->Scrolls(axis)) {
                On(rect.position, axis) = start;
                On(rect.size, axis) = length;
            }
            const bool isOutside = On(rect.position, axis) >= start + length || On(EndOf(rect), axis) <= start;
            if (isOutside || length <= 0) return true;
        }
    }
    return false;
}

} // namespace

void Controller::Emit(UiEvent event) {
    if (const Node* node = tree.Find(event.entity); node && event.kind != UiEventKind::Dropped) event.row = node->row;
    // Of the values that a control goes through between two ticks, the game needs only the last.
    const bool isValue = event.kind == UiEventKind::Changed || event.kind == UiEventKind::Scrolled;
    std::vector<UiEvent>& pending = surface.pending;
    if (isValue && !pending.empty() && pending.back().kind == event.kind && pending.back().entity == event.entity)
        pending.pop_back();
    pending.push_back(std::move(event));
}

bool Controller::IsEnabled() const {
    const UiState* state = surface.world.Find<UiState>();
    return !state || state->enabled;
}

bool Controller::IsUsable(const Node& node) const {
    return node.isShown && node.isEnabled && node.role < Role::Modal && (!tree.modal || tree.modal->Holds(node));
}

bool Controller::Accepts(const Node& target) const {
    const UiDropTarget* drop = target.Get<UiDropTarget>();
    if (!drop || !IsUsable(target)) return false;
    const Node* source = tree.Find(now.drag.source);
    if (source && source->role != Role::List && source->row == now.drag.row && source->Holds(target)) return false;
    const StringView wanted = surface.content.GetPools().Read(drop->accepts);
    return wanted.empty() || wanted == now.drag.kind.View();
}

bool Controller::IsStop(const Node& node) const {
    if (!IsUsable(node) || !node.takesFocus || node.list || IsCutOff(node)) return false;
    if (now.drag.source && !now.drag.isByMouse) {
        const auto accepts = [&](const Node& part) { return Accepts(part); };
        return node.role == Role::List ? std::any_of<const Node*>(&node, node.end, accepts) : accepts(node);
    }
    // A container takes the focus only if nothing in it does.
    if (node.role == Role::Scroll && surface.MostOffset(node, kAcross) + surface.MostOffset(node, kDown) == 0)
        return false;
    return (node.role != Role::Slot && node.role != Role::Scroll) || !FirstStop(&node + 1, node.end);
}

const Node* Controller::FirstStop(const Node* first, const Node* last) const {
    // Containers are asked last, and from the inside, so that nesting them does not multiply the work.
    const Node* container = nullptr;
    for (const Node* node = first; node != last; ++node) {
        if (container && !container->Holds(*node)) break;
        const bool isContainer = !now.drag.source && (node->role == Role::Slot || node->role == Role::Scroll);
        if (!isContainer && IsStop(*node)) return node;
        const bool moves = surface.MostOffset(*node, kAcross) + surface.MostOffset(*node, kDown) > 0;
        const bool isReached = isContainer && IsUsable(*node) && node->takesFocus && !node->list && !IsCutOff(*node);
        if (isReached && (node->role == Role::Slot || moves)) container = node;
    }
    return container;
}

void Controller::SetFocus(const Node* node) {
    const Entity entity = node ? node->entity : Entity();
    if (std::exchange(now.focus, entity) != entity) Emit({.kind = UiEventKind::Focused, .entity = entity});
    if (std::exchange(settledFocus, entity) == entity) return;
    StopEditing();
    now.menu = {};
    if (node && node->role == Role::Field) StartEditing(*node);
}

void Controller::RepairFocus() {
    const Node* focus = tree.Find(now.focus);
    if (focus && IsUsable(*focus) && (IsStop(*focus) || !focus->takesFocus || focus->list)) return SetFocus(focus);

    if (focus && tree.modal && !tree.modal->Holds(*focus)) earlierFocus.push_back(focus->entity);
    const Node* next = focus ? FirstStop(focus, focus->end) : nullptr;
    while (!next && !earlierFocus.empty()) {
        const Node* earlier = tree.Find(earlierFocus.back());
        if (earlier && tree.modal && !tree.modal->Holds(*earlier)) break; // it waits for this modal to close
        earlierFocus.pop_back();
        if (earlier && IsStop(*earlier)) next = earlier;
    }
    if (!next) next = FirstStop(tree.nodes.data(), tree.nodes.data() + tree.nodes.size());
    isFresh = next && !tree.modal && (next->role == Role::Button || next->role == Role::Slider);
    SetFocus(next);
}

void Controller::Begin(bool isMouseDown) {
    isFresh = false;
    mustDrag = true;
    const auto isGone = [&](Entity entity) {
        const Node* node = tree.Find(entity);
        return entity && !(node && IsUsable(*node));
    };
    if (const UiState* state = surface.world.Find<UiState>(); state && state->held && surface.pending.empty())
        now.held.entity = state->held;
    // A load or a rewind may bring back a slider that was held. It must not jump to where the pointer is now.
    if (isGone(now.held.entity) || (!isMouseDown && IsEnabled())) Hold({});
    if (isGone(now.hovered.entity)) now.hovered = {};
    const bool hasLostItem = now.drag.row < 0 && isGone(now.drag.source); // a row's entity may scroll away
    if (hasLostItem || !IsEnabled()) now.drag = {};
    const Node* dropdown = tree.Find(now.menu.dropdown);
    if (dropdown && IsUsable(*dropdown) && dropdown->role == Role::Dropdown && IsEnabled()) {
        now.menu.highlighted = Clamp(now.menu.highlighted, 0, Max(ShapeOfMenu(surface, *dropdown).count - 1, 0));
    } else {
        now.menu = {};
    }
    RepairFocus();
    FollowField();
}

void Controller::End(float seconds, bool isMouseDown) {
    constexpr float kBlinkSeconds = 0.53f;
    if (!isMouseDown && IsEnabled()) {
        Hold({});
        if (now.drag.isByMouse) now.drag = {};
    }
    if (IsEnabled() && !isFresh) DragHeld();
    for (const Node* view : tree.scrollers)
        if (const std::optional<uint32_t> first =
                view->role == Role::List ? surface.TakeNewFirstRow(*view) : std::nullopt)
            Emit({.kind = UiEventKind::Scrolled, .entity = view->entity, .index = int32_t(*first)});
    sinceClick += seconds;
    sinceEdit = sinceEdit + seconds < 2 * kBlinkSeconds ? sinceEdit + seconds : 0;
    now.showsCaret = !now.edited || sinceEdit < kBlinkSeconds;
    UpdateTooltip(seconds);
}

void Controller::Reset() {
    surface.pending.clear();
    now.held = {};
    now.drag = {};
    now.menu = {};
    pressedItem = {};
}

void Controller::Leave() {
    now.menu = {};
    now.drag = {};
    StopEditing();
    if (const Node* focus = tree.Find(now.focus); focus && !focus->takesFocus) SetFocus(nullptr);
}

void Controller::UpdateTooltip(float seconds) {
    const auto isShownHere = [](const Node& node) { return node.Get<UiTooltip>() || node.role < Role::Scroll; };
    if (!tree.hasTooltips) {
        now.tooltip = resting = {};
        return;
    }
    const Node* node = !now.showsFocus ? TopmostAt(isShownHere) : now.hasKeys ? tree.Find(now.focus) : nullptr;
    if (node && now.showsFocus && node->role == Role::List) {
        const int32_t selected = IndexOf(*node);
        for (const Node& part : Span<const Node>(node, node->end - node))
            if (part.row == selected && part.Get<UiTooltip>()) node = &part;
    }
    while (node && !node->Get<UiTooltip>()) node = node->parent;
    if (now.held.entity || now.drag.source || now.menu.dropdown || now.keyboard.isOpen) node = nullptr;
    const Entity entity = node ? node->entity : Entity();
    restingFor = std::exchange(resting, entity) == entity ? restingFor + seconds : 0;
    now.tooltip = node && restingFor >= node->Get<UiTooltip>()->delay ? entity : Entity();
}

float Controller::ValueOf(const Node& node) const {
    for (const UiEvent& event : std::views::reverse(surface.pending))
        if (event.kind == UiEventKind::Changed && event.entity == node.entity) return event.value;
    return node.role == Role::Slider ? node.Get<UiSlider>()->value : float(node.Get<UiCheckbox>()->checked);
}

int32_t Controller::IndexOf(const Node& node) const {
    for (const UiEvent& event : std::views::reverse(surface.pending))
        if (event.kind == UiEventKind::Changed && event.entity == node.entity) return event.index;
    if (node.role == Role::Dropdown) return node.Get<UiDropdown>()->selected;
    return node.role == Role::Tabs ? node.Get<UiTabs>()->selected : node.Get<UiList>()->selected;
}

void Controller::Slide(const Node& slider, float value) {
    value = Clamp(value, 0.0f, 1.0f);
    if (IsFinite(value) && value != ValueOf(slider))
        Emit({.kind = UiEventKind::Changed, .entity = slider.entity, .value = value});
}

bool Controller::Choose(const Node& node, int32_t index) {
    if (index < 0 || index == IndexOf(node)) return false;
    Emit({.kind = UiEventKind::Changed, .entity = node.entity, .index = index});
    return true;
}

void Controller::Operate(const Node& node) {
    if (node.role == Role::Checkbox) {
        Emit({.kind = UiEventKind::Changed, .entity = node.entity, .value = 1 - ValueOf(node)});
    } else if (node.role == Role::Dropdown) {
        OpenMenu(node);
    } else if (node.Get<UiButton>()) {
        Emit({.kind = UiEventKind::Activated, .entity = node.entity});
    }
}

void Controller::OpenMenu(const Node& dropdown) {
    if (dropdown.Get<UiDropdown>()->options.empty()) return;
    now.menu = {dropdown.entity};
    Highlight(dropdown, IndexOf(dropdown));
}

void Controller::Highlight(const Node& dropdown, int32_t option) {
    const MenuShape shape = ShapeOfMenu(surface, dropdown);
    Menu& menu = now.menu;
    menu.highlighted = Clamp(option, 0, Max(shape.count - 1, 0));
    menu.first = Clamp(menu.first, Max(menu.highlighted - shape.shown + 1, 0), menu.highlighted);
}

void Controller::PickUp(const Node& source, int32_t row, bool isByMouse) {
    const UiRect rect = source.role == Role::List ? RowRect(surface, source, row) : source.rect;
    now.drag = {.source = source.entity,
                .row = row,
                .kind = surface.content.GetPools().Read(source.Get<UiDraggable>()->kind),
                .isByMouse = isByMouse,
                .grip = isByMouse ? pressedAt - rect.position : Vec2{}};
}

void Controller::Drop() {
    const Drag drag = std::exchange(now.drag, {});
    const Node* target = tree.Find(drag.over.entity);
    if (!target) return;
    Emit({.kind = UiEventKind::Dropped,
          .entity = drag.source,
          .row = drag.row,
          .target = target->entity,
          .targetRow = target->role == Role::List ? drag.over.index : target->row});
}

} // namespace xg::ui
