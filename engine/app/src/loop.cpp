// The engine's loop, and the files that it leaves.
#include "game.h"

#include "frame_pacer.h"
#include "pause.h"

#include <xg/assets/library.h>
#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/system.h>
#include <xg/reflect/json.h>
#include <xg/render/canvas.h>
#include <xg/render/debug_draw.h>
#include <xg/tasks.h>

namespace xg::runtime {
namespace {

constexpr Key kOctreeKey = Key::F3, kRendererKey = Key::F10;
/// Without vsync's wait, a window with nothing to show would spin.
constexpr double kLongestNap = 0.05;

} // namespace

bool Game::IsOver() {
    if (!together.IsAlone()) return quitting || InterruptRequested() || hooks.GetPacing().hasEnded;
    // A recording goes on to its end, whatever its game asks for.
    const auto* quit = options.replay.empty() ? world.Find<ecs::Quit>() : nullptr;
    return quitting || ticksRun >= options.ticks || InterruptRequested() || (quit && quit->requested) ||
           hooks.GetPacing().hasEnded;
}

void Game::PollWindow() {
    Array<Key> debugKeys;
    for (const Event& event : internal::PollPromptly(window.Id())) {
        if (screen.IsToggle(event)) {
            ToggleFullscreen();
            continue;
        }
        if (!ticks.takeEvent(ticks.self, &event)) local.TakeWindowEvent(event);
        if (event.kind == EventKind::CloseRequested) quitting = true;
        if (event.kind == EventKind::Resized) screenSize = event.position;
        if (event.kind == EventKind::KeyDown && HasDebugKeys()) debugKeys.Push(event.key);
    }
    // Afterwards, because a change of renderer may replace the window that holds those events.
    for (const Key key : debugKeys) PressDebugKey(key);
}

void Game::PressDebugKey(Key key) {
    if (key == kOctreeKey) world.Get<DebugDraw>().showOctree ^= true;
    for (const Hooks::DebugKey& added : hooks.debugKeys)
        if (key == added.key && added.press() != Code::Ok) LogError("{}", xg_error_message());
    if (key == kRendererKey && SwitchRenderer({}) != Code::Ok) LogError("{}", xg_error_message());
}

void Game::PollChanges() {
    world.Get<AssetLibrary>().Update([&](StringView file) { NoteReload(file); });
    reloader.Poll();
}

Code Game::DrawModules(float fraction) {
    world.Get<Canvas>().Clear();
    RunModules([&] { scripts->Draw(fraction); });
    XG_TRY(local.Draw(fraction));
    XG_TRY(hooks.Announce(Moment::Draw));
    reloader.DrawErrors(world.Get<Canvas>(), world.Get<Input>().screenSize);
    return Code::Ok;
}

Code Game::DrawFrame(float fraction) {
    if (renderer.Backend() == "none") return Code::Ok;
    XG_ZONE("Draw");
    XG_TRY(DrawModules(fraction));
    if (ticks.draw) ticks.draw(ticks.self);
    const double seconds = (static_cast<double>(scripts->TickCount()) + fraction - 1) / project.config.tickRate;
    return renderer.Draw(world, {ticksRun, fraction, static_cast<float>(std::max(seconds, 0.0))}).GetError();
}

Code Game::Loop() {
    FixedStepClock clock(project.config.tickRate, project.config.maxCatchUp);
    double frameStart = NowSeconds(), lastAdvance = frameStart, lastLocalUpdate = frameStart;
    const auto hurries = [&] { return options.headless && hooks.GetPacing().tiedTo.empty(); };
    const auto pace = [&] { return hooks.GetPacing().pace; };
    float fraction = 1;
    Taskmaster loop;
    const auto eachFrame = [&](auto work) {
        loop.Add([work]() -> Result<TaskStatus> {
            XG_TRY(Guard(work));
            return TaskStatus::Running;
        });
    };

    const auto nextTick = [&] { return lastAdvance + clock.SecondsUntilNextTick() / pace(); };
    const auto isShown = [&] { return window && window.State().width > 0 && renderer.Backend() != "none"; };
    FramePacer pacer((project.config.maxCatchUp - 1) / double{project.config.tickRate});
    bool isPaced = false, draws = true;

    // The wait for the window comes first, so that input is as fresh as it can be. Ticks do not wait for it for long.
    eachFrame([&] {
        isPaced = isShown();
        draws = isPaced ? pacer.Wait(renderer, nextTick()) : renderer.WaitForFrame(0);
        frameStart = NowSeconds();
    });
    if (window) eachFrame([&] { PollWindow(); });
    if (window) eachFrame([&] { return local.FilterWindowEvents(float(frameStart - lastAdvance)); });
    eachFrame([&] { PollChanges(); });
    eachFrame([&]() -> Code {
        const double elapsed = frameStart - std::exchange(lastAdvance, frameStart);
        if (!options.replay.empty()) return ticks.advance(ticks.self, elapsed, &fraction);
        uint32_t due = hurries() ? 1 : clock.Advance(elapsed * pace());
        if (together.driver) XG_TRY(together.driver(due, elapsed));
        for (; due > 0 && together.IsAlone() && !IsOver(); --due) XG_TRY(Tick());
        fraction = Pause::Holds(world) ? 1 : clock.Fraction(); // or what a module blends would tremble
        return Code::Ok;
    });
    eachFrame([&] {
        const double elapsed = frameStart - std::exchange(lastLocalUpdate, frameStart);
        return hurries() ? local.Update(1 / project.config.tickRate, 1) : local.Update(float(elapsed), fraction);
    });
    eachFrame([&]() -> Code {
        if (!options.screenshot.empty() && IsOver()) draws = true;
        if (!draws) return Code::Ok;
        FollowScreenChoices(); // what is drawn may have changed them too
        // The last frame shows the last tick itself, so that a screenshot does not depend on timing.
        return DrawFrame(options.headless || IsOver() ? 1 : fraction);
    });
    eachFrame([&] {
        const double spent = NowSeconds() - frameStart;
        if (draws) {
            const double sinceLast = pacer.NoteFrame(frameStart, screen.Choices().frameCap);
            frameTimes.Add((isPaced ? std::max(sinceLast, spent) : spent) * 1000);
            xg_profile_mark_frame();
        }
        if (IsOver()) return loop.Stop();
        if (!hurries() && !isPaced) SleepSeconds(std::min(nextTick() - NowSeconds(), kLongestNap));
    });
    return loop.Run().GetError();
}

Result<String> Game::Report() {
    XG_TRY_ASSIGN(const uint64_t hash, snapshotter.Hash());
    XG_TRY_ASSIGN(const String backend, ToJson(String(renderer.Backend()), {.compact = true}));
    String more;
    for (const Hooks::ReportField& field : hooks.reportFields) {
        String json;
        XG_TRY(field.write(&json));
        XG_TRY_ASSIGN(const String key, ToJson(field.name, {.compact = true}));
        if (!json.empty()) more += Format(",\n  {}: {}", key, json);
    }
    String passes;
    for (const gpu::PassTime& pass : renderer.PassTimes()) {
        XG_TRY_ASSIGN(const String name, ToJson(String(pass.name), {.compact = true}));
        passes += Format("{}{}: {:.4}", passes.empty() ? "" : ", ", name, pass.milliseconds);
    }
    const RenderStatistics statistics = renderer.GetStatistics();
    return Format(R"({{
  "version": 1,
  "ticks": {},
  "state_hash": "{:x}",
  "entities": {},
  "renderer": {},
  "draw_calls": {},
  "triangles": {},
  "pipelines_in_play": {},
  "validation_errors": {},
  "script_errors": {},
  "threads": {},
  "frames": {},
  "frame_ms": {{"p50": {:.4}, "p99": {:.4}, "max": {:.4}}},
  "gpu_ms": {{{}}}{}
}}
)",
                  ticksRun, hash, world.Get<ecs::Entities>().Count(), backend, statistics.drawCalls,
                  statistics.triangles, statistics.pipelinesInPlay, statistics.validationErrors,
                  scripts->ErrorCount() + local.ErrorCount(), pool.ThreadCount(), frameTimes.Count(),
                  frameTimes.Percentile(0.5), frameTimes.Percentile(0.99), frameTimes.Longest(), passes, more);
}

Code Game::WriteResults() {
    // If one file cannot be written, the others still are.
    Error first;
    const auto write = [&](const String& path, FunctionRef<Result<>()> work) {
        if (path.empty()) return;
        if (const Result<> written = work(); !written && first.code == Code::Ok) first = written.GetError();
    };
    write(options.save, [&] { return Check(Save({options.save})); });
    write(options.screenshot, [&]() -> Result<> {
        XG_TRY_ASSIGN(const Image image, renderer.Screenshot());
        return WritePng(options.screenshot, image);
    });
    write(options.report, [&]() -> Result<> {
        XG_TRY_ASSIGN(const String json, Report());
        return WriteTextFile(options.report, json);
    });
    return first;
}

Code Game::Run() {
    if (runningModules) return Fail(Code::InvalidState, "a module cannot run its own Engine");
    XG_TRY(hooks.Announce(Moment::BeforeRun));
    if (!options.trace.empty()) XG_TRY(StartTrace());
    Result<> status = Check(Loop());
    FinishAllWrites();
    if (status) status = Check(hooks.Announce(Moment::AfterRun));
    if (status) status = Check(WriteResults());
    if (status) status = Check(hooks.AnnounceToAll(Moment::Finished));
    if (!options.trace.empty()) {
        XG_TRY_ASSIGN(const String json, StopTrace());
        if (const Result<> written = WriteTextFile(options.trace, json); status) status = written;
    }
    return status.GetError();
}

} // namespace xg::runtime
