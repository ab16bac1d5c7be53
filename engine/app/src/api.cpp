// The C functions of an Engine.
#include "game.h"

#include <script/internal/for_engine.h>
#include <xg/platform/file.h>
#include <xg/runtime/embedding.h>
#include <xg/runtime/outcomes.h>
#include <xg/runtime/project_code.h>

using namespace xg;
using namespace xg::runtime;

namespace {

Game& Expect(EngineId engine) {
    Game* game = Games::Find(engine);
    XG_ASSERT(game, "the Engine is null or destroyed");
    return *game;
}

} // namespace

Code xg_engine_create(Sized<const EngineDesc> desc, EngineId* engine) {
    const EngineId id = Games::Adopt(std::make_unique<Game>());
    const Result<> opened = Check(Games::With(id, [&](Game& game) { return game.Open(id, desc.Read()); }));
    if (!opened) xg_engine_destroy(id);
    *engine = opened ? id : EngineId();
    return opened.GetError();
}

Code xg_engine_destroy(EngineId engine) {
    const Game* open = Games::Find(engine);
    if (open && !open->IsIdle()) return Fail(Code::InvalidState, "a module cannot destroy its own Engine");
    const Result<> closed = Check(Games::With(engine, [](Game& game) { return game.Close(); }));
    Games::Take(engine);
    return closed.GetError();
}

Code xg_engine_run(EngineId engine) {
    return Games::With(engine, [](Game& game) { return game.Run(); });
}

Code xg_engine_tick(EngineId engine) {
    return Games::With(engine, [](Game& game) -> Code {
        game.reloader.Poll();
        const float seconds = 1 / game.project.config.tickRate;
        const bool wasAlone = game.together.IsAlone();
        if (game.together.driver && game.IsIdle()) XG_TRY(game.together.driver(1, seconds));
        if (wasAlone && game.together.IsAlone()) XG_TRY(game.Tick());
        return game.local.Update(seconds, 1);
    });
}

Code xg_engine_poll(EngineId engine) {
    return Games::With(engine, [](Game& game) -> Code {
        if (!game.IsIdle()) return Fail(Code::InvalidState, "a module cannot poll its own Engine");
        game.PollChanges();
        return Code::Ok;
    });
}

Code xg_engine_draw_modules(EngineId engine, float fraction) {
    return Games::With(engine, [&](Game& game) -> Code {
        if (!game.IsIdle()) return Fail(Code::InvalidState, "a module cannot draw its own Engine");
        return game.DrawModules(fraction);
    });
}

bool xg_engine_is_over(EngineId engine) {
    Game* game = Games::Find(engine);
    return !game || game->IsOver();
}

void xg_engine_quit(EngineId engine) {
    Game* game = Games::Find(engine);
    if (!game) return;
    // A replayed tick asks again for what it asked the first time.
    const bool isFromModule = game->scripts && IsInSimulation(game->scripts->Id());
    if (!isFromModule) {
        game->quitting = true;
    } else if (!game->IsReplaying()) {
        game->together.WhenConfirmed([game] { game->quitting = true; }, false);
    }
}

ScriptEngineId xg_engine_scripts(EngineId engine) {
    const Game* game = Games::Find(engine);
    return game ? game->scripts->Id() : ScriptEngineId();
}

const ProjectConfig* xg_engine_config(EngineId engine) { return &Expect(engine).project.config; }
const RunOptions* xg_engine_options(EngineId engine) { return &Expect(engine).shownOptions; }
const RunOptions* xg_engine_launch_options(EngineId engine) { return &Expect(engine).options; }
const char* xg_engine_data_folder(EngineId engine) { return Expect(engine).data.Path().c_str(); }
const char* xg_engine_asset_folder(EngineId engine) { return Expect(engine).assetFolder.c_str(); }
PluginCatalogId xg_engine_catalog(EngineId engine) { return Expect(engine).project.plugins.id; }
const char* xg_engine_folder(EngineId engine) { return Expect(engine).project.folder.c_str(); }
Snapshotter* xg_engine_snapshotter(EngineId engine) { return &Expect(engine).snapshotter; }

Code xg_engine_state_hash(EngineId engine, uint64_t* hash) {
    return Games::With(engine, [&](Game& game) { return xg_snapshotter_hash(game.snapshotter.Id(), hash); });
}

Code xg_engine_save_game(EngineId engine, StringView path) {
    return Games::With(engine, [&](Game& game) { return game.RequestSave({path}); });
}

Code xg_engine_load_game(EngineId engine, StringView path) {
    return Games::With(engine, [&](Game& game) {
        const auto announce = [&game, file = String(path)](const Error& outcome) {
            const bool ok = outcome.code == Code::Ok;
            game.TellModules(GameLoaded{.ok = ok,
                                        .error = outcome.message,
                                        .slot = game.data.SlotOf(file),
                                        .missing = !ok && !game.Saves().Exists(file),
                                        .usedPrevious = game.LoadUsedPrevious(),
                                        .leftOut = ok ? game.lastLoad.leftOut : Array<String>()});
        };
        return game.WhenIdle([&game, file = String(path)] { return game.Load(file); }, announce);
    });
}

void xg_engine_last_load(EngineId engine, Sized<LoadReport> report) {
    Games::With(engine, [&](const Game& game) { report.Write(game.lastLoad); });
}

Code xg_engine_switch_renderer(EngineId engine, StringView name) {
    return Games::With(engine, [&](Game& game) {
        return game.WhenIdle("SwitchRenderer",
                             [&game, backend = String(name)] { return game.SwitchRenderer(backend); });
    });
}

Code xg_engine_save_settings(EngineId engine) {
    return Games::With(engine, [](Game& game) {
        if (game.IsClosing()) return game.SaveSettings(); // no tick is left to wait for
        return game.WhenIdle("SaveSettings", [&game] { return game.SaveSettings(); });
    });
}

void xg_engine_save_path(EngineId engine, StringView slot, String* path) { *path = Expect(engine).data.SavePath(slot); }

void xg_project_identity(Sized<const ProjectConfig> config, StringView folder, String* identity) {
    *identity = IdentityOf(config.Read(), folder);
}
