#pragma once

#include <xg/net.h>
#include <xg/runtime/script_module.h>

namespace game {

XG_STRUCT() class Scoreboard : public xg::System {
public:
    XG_DECLARE_BASE_SYSTEM(Scoreboard)
    XG_FIELD(meta=Replicated) int32_t goals = 0;
    XG_FIELD() int32_t notes = 0;

    XG_METHOD(meta=ToServer | FromAnyone) void Claim(int32_t more) { goals += more; }
};

} // namespace game

#include "authority_types.generated.h"
