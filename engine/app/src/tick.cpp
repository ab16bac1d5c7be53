// One tick, and the requests that wait for its end.
#include "game.h"
#include "pause.h"

#include <ecs/internal/steps.h>
#include <script/internal/for_engine.h>
#include <xg/base/log.h>
#include <xg/ecs/snapshot.h>
#include <xg/gameplay/time_scale.h>
#include <xg/render/model_parts.h>
#include <xg/runtime/outcomes.h>
#include <xg/scene/held_assets.h>
#include <xg/scene/smoothing.h>
#include <xg/tasks/profile.h>

namespace xg::runtime {
namespace {

float Scaled(ecs::World& world, float seconds) {
    constexpr float kLongestStep = 1;
    if (Pause::Holds(world)) return 0;
    const TimeScale* scale = world.Find<TimeScale>();
    if (!scale) return seconds;
    return scale->value > 0 ? Min(seconds * scale->value, kLongestStep) : 0;
}

} // namespace

Code Game::UpdateDerivedData() {
    XG_TRY(UpdatePlacedModels(world));
    XG_TRY(UpdateTransforms(world));
    bounds.Update(world);
    return world.Get<HeldAssets>().Update().GetError();
}

void Game::RunModules(FunctionRef<void()> work) {
    const auto setRunning = [&](bool running) {
        const std::lock_guard lock(waitingLock);
        runningModules = running;
        return std::exchange(waiting, {});
    };
    setRunning(true);
    work();
    for (const Function<void()>& request : setRunning(false)) request();
}

void Game::StartModules(FunctionRef<void()> work) {
    RunModules([&] {
        ++startCount;
        isStarting = true;
        together.StartModules(work);
        isStarting = false;
    });
}

Code Game::WhenIdle(Function<Code()> work, Announce announce) {
    std::unique_lock lock(waitingLock);
    if (!runningModules) {
        lock.unlock();
        return Guard(work);
    }
    if (IsReplaying()) return Code::Ok; // the recording already holds the request's result
    if (isClosing) return Fail(Code::InvalidState, "the game is already shutting down; ask before it quits");
    Function<void()> perform = [request = std::move(work), tell = std::move(announce)] {
        const Result<> outcome = Check(Guard(request));
        if (!outcome) LogError("{}", outcome.Message());
        tell(outcome.GetError());
    };
    if (together.IsInLiveTick()) {
        together.WhenConfirmed(std::move(perform), true);
    } else {
        waiting.push_back(std::move(perform));
    }
    return Code::Ok;
}

Code Game::WhenIdle(StringView request, Function<Code()> work) {
    return WhenIdle(std::move(work), [this, name = String(request)](const Error& outcome) {
        if (outcome.code != Code::Ok) TellModules(RequestFailed{name, outcome.message});
    });
}

Code Game::Simulate(bool isRepeated) {
    const float seconds = 1 / project.config.tickRate;
    const auto describe = [&] {
        return Step{.seconds = seconds, .scaledSeconds = Scaled(world, seconds), .isRepeated = isRepeated};
    };
    if (!isRepeated) FadeCorrections(world, seconds);
    if (!together.IsHidingMachine()) XG_TRY(local.AdmitSettings());
    Pause::Admit(*this, bot.value_or(ScriptId::None));
    for (const OwnedHost& host : project.hosts) XG_TRY(host->BeforeTick());
    XG_TRY(hooks.RunPhase(Phase::Receive, describe));
    XG_TRY(hooks.RunPhase(Phase::Input, describe));
    // What goes wrong in a module is logged, and the rest play on.
    const bool modulesBegan = BeginScriptTick(scripts->Id(), seconds) == Code::Ok;
    XG_TRY(hooks.RunPhase(Phase::Update, describe));
    XG_TRY(hooks.RunPhase(Phase::Animate, describe));
    if (modulesBegan) (void)FinishScriptTick(scripts->Id(), seconds);
    XG_TRY(hooks.RunPhase(Phase::LateUpdate, describe));
    XG_TRY(hooks.RunPhase(Phase::Physics, describe));
    XG_TRY(hooks.RunPhase(Phase::Send, describe));
    XG_TRY(world.Notify());
    internal::Steps::End("an observer");
    XG_TRY(UpdateDerivedData());
    internal::Steps::End("the engine's transforms");
    XG_TRY(hooks.RunPhase(Phase::Derive, describe));
    return hooks.RunPhase(Phase::Present, describe);
}

Code Game::Tick(bool isRepeated) {
    if (runningModules) return Fail(Code::InvalidState, "a module cannot tick its own Engine");
    XG_ZONE("Tick");
    if (!writes.empty()) CollectWrites();
    if (isRepeated)
        NoteEarlierSettings();
    else
        FollowScreenChoices();
    Result<> status;
    RunModules([&] {
        status = Check(ticks.beginTick(ticks.self));
        if (!status) return;
        isRepeatingTick = isRepeated;
        together.BeginTick();
        status = Check(Guard([&] { return Simulate(isRepeated); }));
        together.EndTick();
        isRepeatingTick = false;
        if (!isRepeated) ++ticksRun;
        ticks.endTick(ticks.self);
        local.AfterTick();
    });
    if (playerData.IsDue()) WritePlayerData();
    XG_TRY(status);
    XG_TRY(ticks.afterTick(ticks.self));
    if (!isRepeated) FollowScreenChoices();
    if (!world.Get<Pools>().Usage().wantSweep) return Code::Ok;
    XG_TRY(MarkPooledValues(scripts->Id()));
    return ecs::CollectPools(world, true).GetError();
}

Code Game::RestartModules(FunctionRef<Code()> work) {
    Result<> restored;
    StartModules([&] {
        restored = Check(Guard(work));
        const std::lock_guard lock(waitingLock);
        waiting.clear(); // an Init that runs again must not load again
    });
    XG_TRY(restored);
    return UpdateDerivedData();
}

} // namespace xg::runtime
