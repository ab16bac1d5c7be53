// The C functions behind a Stepper.
#include "game.h"

using namespace xg;
using namespace xg::runtime;

void xg_step_state(EngineId engine, LoopState* state) {
    Games::With(engine, [&](const Game& game) {
        state->screenSize = game.ScreenSize();
        state->tiedTo = game.hooks.GetPacing().tiedTo;
        state->hasDebugKeys = game.HasDebugKeys();
        if (state->size > offsetof(LoopState, startNumber)) state->startNumber = game.StartNumber();
    });
}

Code xg_step_tick(EngineId engine, bool isRepeated) {
    return Games::With(engine, [&](Game& game) { return game.Tick(isRepeated); });
}

Code xg_step_advance_input(EngineId engine) {
    return Games::With(engine, [](Game& game) { return game.local.AdvanceInput(); });
}

Code xg_step_restore(EngineId engine, const Snapshot* snapshot) {
    return Games::With(engine, [&](Game& game) {
        game.NoteEarlierSettings();
        return game.Restore(*snapshot, true);
    });
}

Code xg_step_derive(EngineId engine) {
    return Games::With(engine, [](Game& game) { return game.UpdateDerivedData(); });
}

Code xg_step_when_idle(EngineId engine, StringView request, Function<Code()>* work) {
    return Games::With(engine, [&](Game& game) { return game.WhenIdle(request, std::move(*work)); });
}

Code xg_step_collect_settings(EngineId engine, PlayerSettings* settings) {
    return Games::With(engine, [&](Game& game) -> Code {
        // Modules can read them, so taking a snapshot must leave them as they were.
        *settings = game.settings;
        const Code code = game.hooks.Announce(Moment::CollectSettings);
        std::swap(*settings, game.settings);
        return code;
    });
}

Code xg_step_restore_settings(EngineId engine, const PlayerSettings* settings) {
    return Games::With(engine, [&](Game& game) {
        game.settings = *settings;
        return game.hooks.AnnounceToAll(Moment::RestoreSettings);
    });
}
