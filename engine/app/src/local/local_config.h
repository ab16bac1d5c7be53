#pragma once

#include <xg/runtime/project.h>

namespace xg {

/// What belongs to one machine, such as menus and cameras. No snapshot holds it.
XG_STRUCT(unregistered) struct LocalConfig {
    /// A scene file, relative to the project, whose entities are local.
    XG_FIELD() String scene;
    /// Modules that run once a frame, outside the ticks.
    XG_FIELD() Array<ModuleConfig> modules;
};

} // namespace xg

#include "local_config.generated.h"
