// The C++ of the game in mixed_test.cpp.
#pragma once

#include <xg/reflect/map.h>
#include <xg/runtime/interop.h>

namespace mine {

XG_ENUM() enum class Team : uint8_t { Red, Blue };

XG_STRUCT() struct Health {
    XG_FIELD() Team team = Team::Blue;
    XG_FIELD() float value = 100;
};

XG_STRUCT() struct Order {
    XG_FIELD() xg::String words;
    XG_FIELD() xg::Array<int32_t> targets;
};

XG_STRUCT() struct Dice : xg::System {
    XG_DECLARE_BASE_SYSTEM(Dice)
    XG_METHOD() int32_t Roll(xg::StringView name, int32_t sides) { return sides + static_cast<int32_t>(name.size()); }
    XG_METHOD() int32_t Weigh(const xg::Map<xg::String, int32_t>& loads, xg::StringView name) {
        return loads.Get(name);
    }
};

} // namespace mine

#include "native_side.generated.h"
