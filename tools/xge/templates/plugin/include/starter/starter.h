// What games see of the plugin, in every language.
#pragma once

#include <xg/math.h>
#include <xg/reflect/annotations.h>

namespace Starter {

/// A component that turns its entity. A scene gives it as "Starter::Spin".
XG_STRUCT() struct Spin {
    XG_FIELD() xg::Vec3 axis = {0, 1, 0};
    XG_FIELD() float turnsPerSecond = 0.25f;
};

/// A system, which any module can require. A game does not link to the plugin, so its methods are inline or virtual.
XG_STRUCT() struct Motor {
    /// Makes everything spin the other way.
    XG_METHOD() void Reverse() { direction = -direction; }

    XG_FIELD() float direction = 1;
};

} // namespace Starter

#include <starter/starter.generated.h>
