// The C functions behind a PluginSetup.
#include "during_create.h"
#include "saves/patch_notes.h"

#include <script/internal/tables.h>

#include <algorithm>

using namespace xg;
using namespace xg::runtime;

namespace {

constexpr StringView kEngineReportKeys[] = {
    "version",       "ticks",   "state_hash", "entities", "renderer", "draw_calls", "validation_errors",
    "script_errors", "threads", "frames",     "frame_ms", "gpu_ms",   "triangles",  "pipelines_in_play"};

/// One bad value would make the whole report unreadable.
Function<Code(String*)> RefusingBadJson(StringView name, Function<Code(String*)> write) {
    return [key = String(name), work = std::move(write)](String* json) -> Code {
        XG_TRY(work(json));
        if (json->empty() || FromJson<RawJson>(*json)) return Code::Ok;
        return Fail(Code::InvalidData, "the report's \"{}\" is not JSON: {}", key, *json);
    };
}

} // namespace

Code xg_setup_step(EngineId engine, const StepDesc* desc, Function<Code(const Step*)>* run) {
    return DuringCreate(engine, [&](Game& game) {
        return game.hooks.AddStep(game.project.plugins.Current(), CopyTable(*desc), std::move(*run));
    });
}

Code xg_setup_moment(EngineId engine, Moment moment, PluginAction* action) {
    return DuringCreate(engine, [&](Game& game) { return game.hooks.AddAction(moment, std::move(*action)); });
}

Code xg_setup_debug_key(EngineId engine, Key key, PluginAction* action) {
    return DuringCreate(engine, [&](Game& game) { game.hooks.debugKeys.push_back({key, std::move(*action)}); });
}

Code xg_setup_pacing(EngineId engine, Function<void(Pacing*)>* adjust) {
    return DuringCreate(engine, [&](Game& game) { game.hooks.pacers.push_back(std::move(*adjust)); });
}

Code xg_setup_driven_values(EngineId engine, Function<Code(const DrivenValues*)>* work) {
    return DuringCreate(engine, [&](Game& game) { game.hooks.drivers.push_back(std::move(*work)); });
}

Code xg_setup_merged_world(EngineId engine, Function<Code(const MergedWorld*)>* work) {
    return DuringCreate(engine, [&](Game& game) { game.hooks.mergeFollowers.push_back(std::move(*work)); });
}

Code xg_setup_patch_steps(EngineId engine, Function<Code(const PatchStep*)>* work) {
    return DuringCreate(engine, [&](Game& game) { PatchNotes::Of(game).followers.push_back(std::move(*work)); });
}

Code xg_setup_report_field(EngineId engine, StringView name, Function<Code(String*)>* write) {
    return DuringCreate(engine, [&](Game& game) -> Code {
        if (std::ranges::count(kEngineReportKeys, name) > 0)
            return Fail(Code::AlreadyExists, "the engine reports \"{}\" itself", name);
        auto& fields = game.hooks.reportFields;
        if (std::ranges::count(fields, String(name), &Hooks::ReportField::name) > 0)
            return Fail(Code::AlreadyExists, "another plugin reports \"{}\"", name);
        fields.push_back({name, RefusingBadJson(name, std::move(*write))});
        return Code::Ok;
    });
}
