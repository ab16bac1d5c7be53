#pragma once

#include <xg/reflect/annotations.h>

namespace Starter {

/// The key "starter" of project.json.
XG_STRUCT() struct Settings {
    /// Multiplies the rate of every Spin.
    XG_FIELD(range=(0, 100)) float speed = 1;
};

} // namespace Starter

#include "settings.generated.h"
