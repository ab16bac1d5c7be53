// The UI, for scripts.
#pragma once

#include <xg/gameplay/ui_controls.h>
#include <xg/platform/input.h>

namespace xg {

XG_STRUCT(extends=ecs::World) struct UiMethods {
    /// Where an element that shows is, in pixels.
    XG_METHOD(name="UiRect") static Result<UiRect> RectOf(ecs::World& world, Entity element) {
        return FindUiRect(world, world.Get<Input>().screenSize, element);
    }
    /// Scrolls a UiScroll this far from its start, in units.
    XG_METHOD() static Result<> ScrollUi(ecs::World& world, Entity view, Vec2 offset) {
        return xg::ScrollUi(world, view, offset);
    }
    /// Scrolls the views around the element until it shows.
    XG_METHOD() static Result<> RevealUi(ecs::World& world, Entity element) { return xg::RevealUi(world, element); }
};

} // namespace xg

#include "ui_methods.generated.h"
