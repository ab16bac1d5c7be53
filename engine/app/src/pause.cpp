#include "pause.h"

#include "game.h"

#include <script/internal/pausing.h>
#include <xg/runtime/local.h>

namespace xg::runtime {
namespace {

bool IsWanted(Game& game) {
    const Pause* pause = game.world.Find<Pause>();
    const bool isAsked = pause && !pause->reasons.empty() && pause->givenBy == game.local.ScriptsId();
    return isAsked && game.hooks.GetPacing().tiedTo.empty();
}

} // namespace

void Pause::Admit(Game& game, ScriptId bot) {
    Array<uint8_t> bytes;
    if (!game.IsReplaying() && IsWanted(game)) bytes.Push(1);
    const bool isPaused = game.AddInput("xg.pause", &bytes) == Code::Ok && !bytes.empty();
    if (!isPaused && !Holds(game.world)) return;
    game.world.Get<Pause>().holdsTick = isPaused;
    // The bot stands for the player, so it must be able to work the menu.
    PauseUpdates(game.scripts->Id(), isPaused, bot);
}

} // namespace xg::runtime

using namespace xg;
using namespace xg::runtime;

Code xg_simulation_pause(EngineId engine, bool isPaused, StringView reason) {
    return Games::With(engine, [&](Game& game) {
        Pause& pause = game.world.Get<Pause>();
        if (std::exchange(pause.givenBy, game.local.ScriptsId()) != game.local.ScriptsId()) pause.reasons.clear();
        if (isPaused) {
            pause.reasons.emplace(reason);
        } else {
            pause.reasons.erase(std::string(reason));
        }
    });
}

bool xg_simulation_is_paused(EngineId engine) {
    const Game* game = Games::Find(engine);
    return game && Pause::Holds(game->world);
}
