#include "game.h"

#include <xg/assets/library.h>
#include <xg/render/canvas.h>
#include <xg/runtime/embedding.h>

using namespace xg;
using namespace xg::runtime;

Code xg_engine_poll(EngineId engine) {
    return Games::With(engine, [](Game& game) -> Code {
        if (!game.IsIdle()) return Fail(Code::InvalidState, "a module cannot poll its own Engine");
        game.world.Get<AssetLibrary>().Update([&](StringView file) { game.history.NoteReload(file); });
        game.reloader.Poll();
        return Code::Ok;
    });
}

Code xg_engine_draw_modules(EngineId engine, float fraction) {
    return Games::With(engine, [&](Game& game) {
        game.world.Get<Canvas>().Clear();
        game.scripts->Draw(fraction);
        return game.gameplay.Draw();
    });
}

bool xg_engine_is_over(EngineId engine) {
    Game* game = Games::Find(engine);
    return !game || game->IsOver();
}
