#pragma once

#include "game.h"

namespace xg::runtime {

/// Calls `work(game)`, or fails when no plugin's Create is running.
template <class Work>
Code DuringCreate(EngineId engine, Work work) {
    return Games::With(engine, [&](Game& game) -> Code {
        if (game.project.plugins.Current().empty())
            return Fail(Code::InvalidState, "this can be added only in a plugin's Create");
        return Guard([&] { return work(game); });
    });
}

} // namespace xg::runtime
