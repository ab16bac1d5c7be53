// The curves that a tween can follow.
#pragma once

#include <xg/reflect/annotations.h>

namespace xg {

/// How a tween gathers and loses speed. In starts slowly, Out ends slowly, and InOut does both. Back and Elastic go
/// past their ends.
XG_ENUM(unregistered) enum class Easing : uint32_t {
    Linear,
    // clang-format off
    InSine, OutSine, InOutSine,
    InQuad, OutQuad, InOutQuad,
    InCubic, OutCubic, InOutCubic,
    InQuart, OutQuart, InOutQuart,
    InQuint, OutQuint, InOutQuint,
    InExpo, OutExpo, InOutExpo,
    InCirc, OutCirc, InOutCirc,
    InBack, OutBack, InOutBack,
    InElastic, OutElastic, InOutElastic,
    InBounce, OutBounce, InOutBounce,
    // clang-format on
};

} // namespace xg

/// The share of the way at a share of the time: exactly 0 up to 0, and 1 from 1. It has the same bits everywhere.
XG_API float xg_ease(xg::Easing easing, float time);

#include <xg/gameplay/easing.generated.h>
