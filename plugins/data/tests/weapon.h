#pragma once

#include <xg/math.h>
#include <xg/reflect.h>

namespace armoury {

XG_ENUM() enum class Reach : uint8_t { Melee, LongRange };
XG_ENUM(flags) enum class Element : uint8_t { Fire = 1, Ice = 2 };

XG_STRUCT() struct Weapon {
    XG_FIELD() xg::String name;
    XG_FIELD(range=(0, 5000), formerly="power") int32_t maxDamage = 1;
    XG_FIELD() double speed = 1;
    XG_FIELD() bool magic = false;
    XG_FIELD() Reach reach = Reach::Melee;
};

XG_STRUCT() struct Wand {
    XG_FIELD() Weapon base;
    XG_FIELD() xg::Vec3 tip;
    XG_FIELD() Element elements{};
    XG_FIELD() xg::Array<xg::String> tags;
    XG_FIELD() xg::Array<float> costs;
};

XG_STRUCT() struct Sign {
    XG_FIELD() xg::Text text;
};

} // namespace armoury

#include "weapon.generated.h"
