// The UI, for scripts.
#pragma once

#include <xg/gameplay/ui.h>
#include <xg/platform/input.h>

namespace xg {

XG_STRUCT(extends=ecs::World) struct UiMethods {
    /// Where an element that shows is, in pixels.
    XG_METHOD(name="UiRect") static Result<UiRect> RectOf(ecs::World& world, Entity element) {
        return FindUiRect(world, world.Get<Input>().screenSize, element);
    }
};

} // namespace xg

#include "ui_methods.generated.h"
