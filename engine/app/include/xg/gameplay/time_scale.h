#pragma once

#include <xg/reflect/annotations.h>

namespace xg {

/// A resource: the pace of physics, animation and particles. Zero pauses them. Modules, the UI and sound run on as
/// usual.
XG_STRUCT() struct TimeScale {
    XG_FIELD(range=(0, 16)) float value = 1;
};

} // namespace xg

#include <xg/gameplay/time_scale.generated.h>
