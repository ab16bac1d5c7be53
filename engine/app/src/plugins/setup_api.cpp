// The C functions behind a PluginSetup.
#include "game.h"

#include <script/internal/tables.h>

#include <algorithm>

using namespace xg;
using namespace xg::runtime;

namespace {

template <class Work>
Code WhileCreating(EngineId engine, Work work) {
    return Games::With(engine, [&](Game& game) -> Code {
        if (game.project.plugins.Current().empty())
            return Fail(Code::InvalidState, "this can be added only in a plugin's Create");
        return Guard([&] { return work(game); });
    });
}

} // namespace

Code xg_setup_step(EngineId engine, const StepDesc* desc, Function<Code(const Step*)>* run) {
    return WhileCreating(engine, [&](Game& game) {
        return game.hooks.AddStep(game.project.plugins.Current(), CopyTable(*desc), std::move(*run));
    });
}

Code xg_setup_moment(EngineId engine, Moment moment, PluginAction* action) {
    return WhileCreating(engine, [&](Game& game) { return game.hooks.AddAction(moment, std::move(*action)); });
}

Code xg_setup_debug_key(EngineId engine, Key key, PluginAction* action) {
    return WhileCreating(engine, [&](Game& game) { game.hooks.debugKeys.push_back({key, std::move(*action)}); });
}

Code xg_setup_pacing(EngineId engine, Function<void(Pacing*)>* adjust) {
    return WhileCreating(engine, [&](Game& game) { game.hooks.pacers.push_back(std::move(*adjust)); });
}

Code xg_setup_report_field(EngineId engine, StringView name, Function<Code(String*)>* write) {
    return WhileCreating(engine, [&](Game& game) -> Code {
        auto& fields = game.hooks.reportFields;
        if (std::ranges::count(fields, String(name), &Hooks::ReportField::name) > 0)
            return Fail(Code::AlreadyExists, "another plugin reports \"{}\"", name);
        fields.push_back({name, std::move(*write)});
        return Code::Ok;
    });
}
