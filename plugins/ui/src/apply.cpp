#include "apply.h"

#include <xg/scene/transforms.h>

namespace xg::ui {
namespace {

bool IsActivation(const UiEvent& event) {
    return event.kind == UiEventKind::Activated || event.kind == UiEventKind::Submitted;
}

void Change(ecs::World& world, ecs::Entities& entities, const UiEvent& event) {
    if (auto* field = entities.Get<UiTextField>(event.entity)) {
        field->text = world.Get<Pools>().Intern(event.text);
    } else if (auto* dropdown = entities.Get<UiDropdown>(event.entity)) {
        dropdown->selected = event.index;
    } else if (auto* checkbox = entities.Get<UiCheckbox>(event.entity)) {
        checkbox->checked = event.value != 0;
    } else if (auto* slider = entities.Get<UiSlider>(event.entity)) {
        slider->value = event.value;
    } else if (auto* tabs = entities.Get<UiTabs>(event.entity)) {
        tabs->selected = event.index;
    } else if (auto* list = entities.Get<UiList>(event.entity)) {
        list->selected = event.index;
    }
}

} // namespace

Array<UiEvent> TakeForOneUpdate(std::vector<UiEvent>& pending) {
    Array<UiEvent> taken;
    bool hasActivated = false;
    Entity changed;
    for (UiEvent& event : pending) {
        if (IsActivation(event) && std::exchange(hasActivated, true)) break;
        if (event.kind == UiEventKind::Changed && changed && changed != event.entity) break;
        if (event.kind == UiEventKind::Changed) changed = event.entity;
        taken.Push(std::move(event));
    }
    pending.erase(pending.begin(), pending.begin() + static_cast<ptrdiff_t>(taken.size()));
    return taken;
}

void Apply(ecs::World& world, Span<const UiEvent> events) {
    ecs::Entities entities(world.Id());
    UiState& state = world.Get<UiState>();
    state.activated = state.changed = {};
    for (const UiEvent& event : events) {
        switch (event.kind) {
        case UiEventKind::Activated:
        case UiEventKind::Submitted: state.activated = event.entity; break;
        case UiEventKind::Focused: state.focus = event.entity; break;
        case UiEventKind::Held: state.held = event.entity; break;
        case UiEventKind::Changed:
            state.changed = event.entity;
            Change(world, entities, event);
            break;
        case UiEventKind::Scrolled:
            if (auto* list = entities.Get<UiList>(event.entity)) list->first = uint32_t(event.index);
            break;
        case UiEventKind::Cancelled:
            if (const auto* modal = entities.Get<const UiModal>(event.entity); modal && modal->closesOnCancel)
                if (auto* element = entities.Get<UiElement>(event.entity)) element->visible = false;
            break;
        case UiEventKind::Dropped:
            if (const auto* target = entities.Get<const UiDropTarget>(event.target); target && target->adopts)
                if (event.row < 0) (void)SetParent(world, event.entity, event.target); // the item may have gone
            break;
        }
    }
}

} // namespace xg::ui
