// The only part of the UI that changes a world. It knows nothing of layout, so it is the same on every machine.
#pragma once

#include <xg/gameplay/ui_controls.h>

#include <vector>

namespace xg::ui {

/// Takes the first events: as many as one update can show in its UiState.
Array<UiEvent> TakeForOneUpdate(std::vector<UiEvent>& pending);
/// Gives them to the components and the UiState. One whose entity has gone, or lacks its component, changes nothing.
void Apply(ecs::World& world, Span<const UiEvent> events);

} // namespace xg::ui
