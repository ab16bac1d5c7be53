// The C functions of local.h, plugin_local.h and filtered_input.h.
#include "local_state.h"
#include "plugins/during_create.h"

#include <xg/runtime/filtered_input.h>
#include <xg/scene/names.h>

using namespace xg;
using namespace xg::runtime;

namespace {

template <class Work>
Code WhileCreating(EngineId engine, Work work) {
    return DuringCreate(engine, [&](Game& game) { return work(game.local.State()); });
}

/// Only a window or a replay has a size of its own. Otherwise a tool may have resized the game through its Input.
Vec2 ViewSize(Game& game) {
    if (game.window || !game.options.replay.empty()) return game.ScreenSize();
    const LocalState& state = game.local.State();
    return state.isRunning ? state.side->input.screenSize : game.world.Get<Input>().screenSize;
}

} // namespace

Code xg_local_open(EngineId engine) {
    return Games::With(engine, [](Game& game) { return game.local.Open(); });
}

ecs::WorldId xg_local_world(EngineId engine) {
    Game* game = Games::Find(engine);
    return game && game->local.State().side ? game->local.State().side->world.Id() : ecs::WorldId();
}

ScriptEngineId xg_local_scripts(EngineId engine) {
    const Game* game = Games::Find(engine);
    return game ? game->local.ScriptsId() : ScriptEngineId();
}

uint64_t xg_local_error_count(EngineId engine) {
    const Game* game = Games::Find(engine);
    return game ? game->local.ErrorCount() : 0;
}

Code xg_local_update(EngineId engine, float seconds) {
    return Games::With(engine, [&](Game& game) { return game.local.Update(seconds, 1); });
}

ecs::WorldId xg_simulation_world(EngineId engine) {
    const Game* game = Games::Find(engine);
    return game ? game->world.Id() : ecs::WorldId();
}

Code xg_simulation_find_by_name(EngineId engine, StringView name, Entity* found) {
    return xg_scene_find_by_name(xg_simulation_world(engine), name, found);
}

Code xg_simulation_pose(EngineId engine, Entity entity, Transform* pose) {
    return Games::With(engine, [&](Game& game) -> Code {
        XG_TRY_ASSIGN(*pose, game.local.State().view.Pose(entity));
        return Code::Ok;
    });
}

Code xg_simulation_world_to_screen(EngineId engine, const Vec3* point, Vec2* pixel, float* depth, bool* isVisible) {
    return Games::With(engine, [&](Game& game) -> Code {
        XG_TRY_ASSIGN(const ScreenPoint shown,
                      game.local.State().view.Project(*point, xg_local_world(engine), ViewSize(game)));
        *pixel = shown.pixel;
        *depth = shown.depth;
        *isVisible = shown.isVisible;
        return Code::Ok;
    });
}

Code xg_setup_input_filter(EngineId engine, Function<Code(const InputBatch*)>* filter) {
    return WhileCreating(engine, [&](LocalState& state) { state.gate.filters.push_back(std::move(*filter)); });
}

Code xg_setup_input_listener(EngineId engine, Function<Code(const InputBatch*)>* listen) {
    return WhileCreating(engine, [&](LocalState& state) { state.gate.listeners.push_back(std::move(*listen)); });
}

Code xg_setup_local_moment(EngineId engine, LocalMoment moment, PluginAction* action) {
    if (moment > LocalMoment::AfterUpdate) return Fail(Code::InvalidArgument, "{} is not a LocalMoment", moment);
    return WhileCreating(engine,
                         [&](LocalState& state) { state.moments[size_t(moment)].push_back(std::move(*action)); });
}

Code xg_setup_local_system(EngineId engine, const TypeInfo* type, void* system) {
    return WhileCreating(engine, [&](LocalState& state) { state.systems.push_back({*type, system}); });
}

Code xg_engine_add_input(EngineId engine, StringView name, Array<uint8_t>* bytes) {
    return Games::With(engine, [&](const Game& game) { return game.AddInput(name, bytes); });
}

void xg_engine_view_size(EngineId engine, Vec2* pixels) {
    Games::With(engine, [&](Game& game) { *pixels = ViewSize(game); });
}
