#pragma once

#include <xg/runtime/script_type.h>

namespace xg {

/// Share one with the root, and it hears of each message as it is delivered, on the thread that ticks.
struct MessageWatcher {
    Function<void(StringView type, ScriptId sender)> hear;
};

} // namespace xg
