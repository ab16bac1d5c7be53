// The UI and translations, for scripts.
#pragma once

#include <xg/gameplay/translate.h>
#include <xg/platform/input.h>

namespace xg {

XG_STRUCT(extends=ecs::World) struct UiMethods {
    /// Where an element that shows is, in pixels.
    XG_METHOD(name="UiRect") static Result<UiRect> RectOf(ecs::World& world, Entity element) {
        return FindUiRect(world, world.Get<Input>().screenSize, element);
    }
};

XG_STRUCT(extends=Engine) struct TranslationMethods {
    /// The string table's text in the player's language. It falls back to the first language, and then to the key.
    XG_METHOD() static StringView Translate(const Engine& engine, StringView key) { return xg::Translate(engine, key); }
};

} // namespace xg

#include "ui_methods.generated.h"
