// C++ for scripts to meet.
#pragma once

#include <xg/runtime/engine.h>

namespace native {

XG_ENUM(flags) enum class Moves : uint8_t { None = 0, Swim = 1, Fly = 2 };

XG_STRUCT() struct Health {
    XG_FIELD() float value = 100;
    XG_FIELD() Moves moves = Moves::None;
    XG_FIELD() uint8_t corners[3] = {};
};

XG_STRUCT() struct Greeting {
    XG_FIELD() xg::String text;
    XG_FIELD() xg::Array<Greeting> replies;
};

/// Declared by a script as well.
XG_STRUCT() struct Hit {
    XG_FIELD() int32_t damage = 0;
};

XG_STRUCT() struct Bank : xg::System {
    XG_DECLARE_BASE_SYSTEM(Bank)
    XG_FIELD() int32_t coins = 10;
    XG_METHOD() xg::Result<int32_t> Spend(int32_t amount) {
        if (amount > coins) return xg::Fail(xg::Code::InvalidArgument, "only {} coins", coins);
        return coins -= amount;
    }
};

XG_STRUCT() struct Parent : xg::ScriptModule {
    XG_FIELD() int32_t damage = 0;
    XG_FIELD() xg::String heard;

    xg::Result<> Init(xg::ScriptEngine* engine) override {
        On<Hit>([this](const Hit& hit) { damage += hit.damage; });
        On<Greeting>([this](const Greeting& greeting) {
            heard = greeting.text;
            Broadcast(Greeting{"welcome", {greeting}});
        });
        return engine->RegisterSystem(this, new Bank);
    }
};

} // namespace native

#include "native.generated.h"
