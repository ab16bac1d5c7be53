// What the local side does in each frame, and what it hands to each tick.
#include "game.h"
#include "local_state.h"

#include <xg/ecs/system.h>
#include <xg/reflect/binary.h>
#include <xg/scene/held_assets.h>
#include <xg/tasks/profile.h>

#include <algorithm>

namespace xg::runtime {
namespace {

constexpr StringView kSettingsInput = "xg.settings";

Result<Array<uint8_t>> EncodeSettings(const Game& game) {
    XG_TRY_ASSIGN(const PlayerSettings settings, Stepper(game.self.Id()).CollectSettings());
    return ToBinary(settings);
}

Result<> RestoreSettings(const Game& game, Bytes encoded) {
    XG_TRY_ASSIGN(const PlayerSettings settings, FromBinary<PlayerSettings>(encoded));
    return Stepper(game.self.Id()).RestoreSettings(settings);
}

Code Announce(const LocalState& state, LocalMoment moment) {
    for (const PluginAction& action : state.moments[size_t(moment)]) XG_TRY(action());
    return Code::Ok;
}

} // namespace

void Local::TakeWindowEvent(const Event& event) { state->gate.TakeWindowEvent(event); }

Code Local::FilterWindowEvents(float seconds) {
    return game.IsReplaying() ? Code::Ok : state->gate.FilterWindowEvents(seconds);
}

Code Local::AdvanceInput() {
    auto& queue = game.world.Get<InputQueue>();
    auto& input = game.world.Get<Input>();
    if (!game.IsReplaying())
        return state->gate.Advance(queue, input, game.window ? 0 : 1 / game.project.config.tickRate);
    queue.Advance(input); // so that a bot's queue is left as it was
    return Code::Ok;
}

Code Local::AdmitSettings() {
    Array<uint8_t>& bytes = state->tickInput;
    bytes.Clear();
    if (!game.IsReplaying() && std::exchange(state->hasChangedSettings, false)) {
        XG_TRY_ASSIGN(bytes, EncodeSettings(game));
    }
    if (game.AddInput(kSettingsInput, &bytes) != Code::Ok || bytes.empty() || !game.IsReplaying()) return Code::Ok;
    return RestoreSettings(game, bytes).GetError();
}

void Local::AfterTick() { state->view.AfterTick(); }

Code Local::Run(FunctionRef<Code()> work) {
    LocalSide& side = *state->side;
    xg_engine_view_size(game.self.Id(), &side.input.screenSize);
    const auto exchangeInput = [&] {
        std::swap(game.world.Get<Input>(), side.input); // Actions and Cameras then read the frame's too
        state->isRunning ^= true;
    };
    // Shared modules can read the settings, so a change is input to the next tick. A replay keeps the recorded ones.
    const auto runAndWatchSettings = [&]() -> Code {
        XG_TRY_ASSIGN(const Array<uint8_t> before, EncodeSettings(game));
        exchangeInput();
        const Result<> outcome = Check(Guard(work));
        exchangeInput();
        XG_TRY_ASSIGN(const Array<uint8_t> after, EncodeSettings(game));
        if (std::ranges::equal(before, after)) return outcome.GetError();
        state->hasChangedSettings = true;
        if (game.IsReplaying()) XG_TRY(RestoreSettings(game, before));
        return outcome.GetError();
    };
    if (!game.IsIdle()) return runAndWatchSettings(); // the game is closing
    Result<> status;
    game.RunModules([&] { status = Check(runAndWatchSettings()); });
    return status.GetError();
}

Code Local::UpdateDerivedData() {
    XG_TRY(UpdateTransforms(state->side->world));
    return state->side->world.Get<HeldAssets>().Update().GetError();
}

Code Local::Update(float seconds, float fraction) {
    state->view.fraction = fraction;
    if (!state->side) return Code::Ok;
    if (!game.IsIdle()) return Fail(Code::InvalidState, "a module cannot update the local modules");
    XG_ZONE("Local");
    LocalSide& side = *state->side;
    side.queue.Advance(side.input);
    side.world.Get<ecs::DeltaTime>() = {seconds};
    for (const OwnedHost& host : side.hosts) XG_TRY(host->BeforeTick());
    XG_TRY(Announce(*state, LocalMoment::BeforeUpdate));
    XG_TRY(Run([&] {
        (void)side.scripts->Tick(seconds); // what goes wrong in a module is logged, and the rest play on
        return Code(side.world.Notify().GetError());
    }));
    XG_TRY(UpdateDerivedData());
    return Announce(*state, LocalMoment::AfterUpdate);
}

Code Local::Draw(float fraction) {
    state->view.fraction = fraction;
    if (!state->side) return Code::Ok;
    XG_TRY(Run([&] {
        (void)state->side->scripts->Draw(fraction);
        return Code::Ok;
    }));
    return UpdateDerivedData();
}

ScriptEngineId Local::ScriptsId() const { return state->side ? state->side->scripts->Id() : ScriptEngineId(); }

uint64_t Local::ErrorCount() const { return state->earlierErrors + xg_scripts_error_count(ScriptsId()); }

} // namespace xg::runtime
