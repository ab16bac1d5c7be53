// What `xge check` says of the texts in a scene's UI.
#pragma once

#include "theme/theme.h"

#include <xg/ecs/world.h>
#include <xg/runtime/plugin_catalog.h>

namespace xg::ui {

void CheckTexts(PluginCatalogId catalog, const Theme& theme, ecs::World& world, FunctionRef<void(StringView)> warn);

} // namespace xg::ui
