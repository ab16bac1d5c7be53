// Wiring the parts together, and one tick.
#include "game.h"

#include "input_section.h"
#include "script/scripts.h"

#include <ecs/internal/system_zones.h>
#include <platform/internal/same_file.h>
#include <xg/assets/library.h>
#include <xg/ecs/snapshot.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/render/canvas.h>
#include <xg/render/debug_draw.h>
#include <xg/runtime/outcomes.h>
#include <xg/runtime/scene_graphs.h>
#include <xg/scene/held_assets.h>
#include <xg/tasks/profile.h>

namespace xg::runtime {
namespace {

/// Finds out before a long run, not after it, that a result has nowhere to go or would destroy another file.
Code CheckOutputs(const RunOptions& options) {
    struct File {
        StringView role;
        const String& path;
        const String* mayReplace = nullptr;
    };
    const File files[] = {{"the recording", options.record, &options.replay},
                          {"the saved game", options.save, &options.load},
                          {"the screenshot", options.screenshot},
                          {"the report", options.report},
                          {"the trace", options.trace},
                          {"the recording to play", options.replay},
                          {"the saved game to load", options.load}};
    constexpr size_t kOutputs = 5;
    for (size_t index = 0; index < kOutputs; ++index) {
        const auto& [role, path, mayReplace] = files[index];
        if (path.empty()) continue;
        const String absolute = AbsolutePath(path);
        if (IsFolder(absolute)) return Fail(Code::Io, "cannot write {}: it is a folder", path);
        if (!IsFolder(ParentPath(absolute))) return Fail(Code::NotFound, "cannot write {}: no such folder", path);
        for (const File& other : Span<const File>(files).Slice(index + 1))
            if (!other.path.empty() && &other.path != mayReplace && internal::IsSameFile(path, other.path))
                return Fail(Code::InvalidArgument, "cannot write {} to {}: that is {}", role, path, other.role);
    }
    return Code::Ok;
}

Code RunInZone(StringView name, FunctionRef<Code()> work) {
    XG_ZONE(name);
    return work();
}

} // namespace

Code Game::Open(EngineId id, const EngineDesc& desc) {
    self = Engine(id);
    timeline = Timeline(id);
    options = desc.options;
    ecs::internal::runInZone = RunInZone;
    XG_TRY(project.Open(desc));
    XG_TRY(project.TakeProblems());
    XG_TRY(CheckOutputs(options));
    XG_TRY(history.Open(desc));
    data.Open(project.config, project.folder, desc.identity, history.OptionsForModules());
    if (options.reportCrashes) history.ReportCrashes();
    if (options.net.tokenFolder.empty() && !options.discardSaves)
        options.net.tokenFolder = JoinPath(data.Path(), "tokens");

    XG_TRY_ASSIGN(pool, WorkerPool::Create(options.threads));
    scripts.emplace(ScriptEngineDesc{.pool = pool.Id(), .seed = options.hasSeed ? options.seed : project.config.seed});
    const HostContext context{.options = &history.OptionsForModules(),
                              .scripts = scripts->Id(),
                              .pools = world.Get<Pools>().Id(),
                              .world = world.Id(),
                              .engine = id};
    XG_TRY(project.Instantiate(context, options.autoplay));
    XG_TRY(project.TakeProblems());
    XG_TRY(reloader.Open());

    world.SetExecutor(scripts->GetExecutor());
    const String assets = JoinPath(project.folder, desc.assets);
    world.Emplace<AssetLibrary>(AssetLibraryDesc{.root = assets, .pool = pool.Id(), .watch = options.watch});
    scenes.emplace(world, project.types, project.folder);
    XG_TRY(OpenDisplay());
    const bool keepsSettings = !options.headless && !history.IsReplaying(); // a headless run is the same for everyone
    const String settingsFile = keepsSettings ? JoinPath(data.Path(), "settings.json") : String();
    XG_TRY(gameplay.Open({project, options, assets, settingsFile, pool.Id(), renderer}));
    XG_TRY(multiplayer.Open({world.Id(), project.types.Id(), project.config.network, options.net,
                             project.config.tickRate, &*scenes, gameplay.FindPhysics(), scripts->Id()}));
    XG_TRY(ShareParts());
    XG_TRY(AddSections());
    XG_TRY(history.BeforeModulesStart());

    if (!project.config.startScene.empty()) XG_TRY(scenes->Load(project.config.startScene));
    XG_TRY(UpdateDerivedData());
    XG_TRY(multiplayer.Start());
    Result<> started;
    RunModules([&] { started = Check(project.StartModules(*scripts, *bot)); });
    XG_TRY(started);
    XG_TRY(options.load.empty() ? UpdateDerivedData() : Load(options.load));
    XG_TRY(history.AfterModulesStart());
    if (options.headless) world.Get<AssetLibrary>().WaitForAll();
    return Code::Ok;
}

Code Game::Close() {
    const Result<> recorded = history.Close();
    if (!recorded) LogError("{}", recorded.Message());
    runningModules = isClosing = true;
    reloader.Close();
    project.DropModules();
    const uint64_t errors = scripts ? scripts->ErrorCount() : 0;
    if (scripts) scripts->Clear();
    multiplayer.network.reset(); // while the hosts' types are still there
    project.CloseHosts();
    data.NoteOrigin();
    if (!recorded) return Fail(recorded.GetCode(), "the recording {} was not finished", options.record);
    if (scripts && scripts->ErrorCount() > errors) return Fail(Code::Failed, "a module failed to shut down");
    return Code::Ok;
}

Code Game::OpenDisplay() {
    const ProjectConfig& config = project.config;
    RendererDesc desc{.backend = options.renderer.empty() ? config.renderer : options.renderer,
                      .width = options.width ? options.width : config.window.width,
                      .height = options.height ? options.height : config.window.height,
                      .validate = options.validate,
                      .vsync = config.window.vsync};
    XG_TRY_ASSIGN(desc.quality, ParseQuality(options.quality.empty() ? config.quality : options.quality));
    if (desc.backend == "none" && !options.screenshot.empty())
        return Fail(Code::InvalidArgument, "a screenshot needs a renderer other than none");

    if (!options.headless && desc.backend != "none") {
        const WindowDesc wanted{.title = config.window.title.empty() ? config.name : config.window.title,
                                .width = desc.width,
                                .height = desc.height,
                                .fullscreen = config.window.fullscreen};
        XG_TRY_ASSIGN(window, Window::Create(wanted));
        desc.window = window.Id();
    }
    XG_TRY_ASSIGN(renderer, Renderer::Open(desc));
    world.Get<Input>().screenSize = screenSize = window
                                                     ? Vec2{float(window.State().width), float(window.State().height)}
                                                     : Vec2{float(desc.width), float(desc.height)};
    return Code::Ok;
}

Code Game::ShareParts() {
    const auto share = [&](auto&... parts) {
        Result<> status;
        (void)((status = scripts->ShareSystem(ScriptId::Root, parts)) && ...);
        return status;
    };
    XG_TRY(share(self, world, world.Get<ecs::Entities>(), world.Get<Input>(), world.Get<InputQueue>(),
                 world.Get<Pools>(), world.Get<AssetLibrary>(), *scenes, project.types, renderer,
                 static_cast<WorkerPoolRef&>(pool)));
    XG_TRY(share(world.Get<Canvas>(), world.Get<DebugDraw>()));
    if (window) XG_TRY(share(window));
    if (multiplayer.network) XG_TRY(share(*multiplayer.network));
    XG_TRY(scripts->RegisterSystem(ScriptId::Root, new ActorRegistry()));
    XG_TRY(scripts->RegisterSystem(ScriptId::Root, new SceneGraphFactory()));
    XG_TRY(CreateStandardGraphs(*scripts, ScriptId::Root));
    return gameplay.Share(*scripts);
}

Code Game::AddSections() {
    const auto addOthers = [&]() -> Code {
        XG_TRY(ecs::AddWorldSection(snapshotter, world));
        XG_TRY(world.Get<HeldAssets>().AddSectionTo(snapshotter));
        XG_TRY(gameplay.AddSections(snapshotter));
        const InputSection input{&world.Get<Input>(), &world.Get<InputQueue>(), &bot};
        return snapshotter.Add("input", 1, input).GetError();
    };
    return scripts->AddSectionsTo(snapshotter, world.Get<Pools>().Id(), addOthers).GetError();
}

Code Game::UpdateDerivedData() {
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

Code Game::WhenIdle(Function<Code()> work, Announce announce) {
    std::unique_lock lock(waitingLock);
    if (!runningModules) {
        lock.unlock();
        return Guard(work);
    }
    if (history.IsReplaying()) return Code::Ok; // what came of it is in the recording
    if (isClosing) return Fail(Code::InvalidState, "the game is already shutting down; ask before it quits");
    waiting.emplace_back([request = std::move(work), tell = std::move(announce)] {
        const Result<> outcome = Check(Guard(request));
        if (!outcome) LogError("{}", outcome.Message());
        tell(outcome.GetError());
    });
    return Code::Ok;
}

Code Game::WhenIdle(StringView request, Function<Code()> work) {
    return WhenIdle(std::move(work), [this, name = String(request)](const Error& outcome) {
        if (outcome.code != Code::Ok) scripts->SendToAll(RequestFailed{name, outcome.message});
    });
}

Code Game::Simulate(float seconds) {
    using internal::Steps;
    XG_TRY(multiplayer.Receive());
    XG_TRY(gameplay.BeforeModules());
    Steps::End("the engine's UI");
    scripts->Tick(seconds); // it logs what goes wrong in a module, and the rest play on
    XG_TRY(multiplayer.NoteMoves(gameplay.Scaled(seconds)));
    XG_TRY(gameplay.AfterModules(seconds));
    Steps::End("the engine's animation or physics");
    XG_TRY(multiplayer.Send());
    XG_TRY(world.Notify());
    Steps::End("an observer");
    XG_TRY(UpdateDerivedData());
    XG_TRY(gameplay.EndTick(seconds));
    Steps::End("the engine's transforms, sound or particles");
    return Code::Ok;
}

Code Game::Tick() {
    if (runningModules) return Fail(Code::InvalidState, "a module cannot tick its own Engine");
    XG_ZONE("Tick");
    Result<> status;
    RunModules([&] {
        history.SuspendFor(multiplayer.InSession() ? "a network session" : "");
        if (!(status = Check(history.BeginTick()))) return;
        status = Check(Simulate(1 / project.config.tickRate));
        if (multiplayer.InSession()) history.SuspendFor("a network session"); // so no replay reaches a tick that joins
        ++ticksRun;
        history.EndTick();
    });
    XG_TRY(status);
    XG_TRY(history.CheckTick());
    if (!world.Get<Pools>().Usage().wantSweep) return Code::Ok;
    XG_TRY(ScriptEngines::Find(scripts->Id())->MarkPooledValues());
    return ecs::CollectPools(world, true).GetError();
}

Code Game::RestartModules(FunctionRef<Code()> work) {
    Result<> restored;
    RunModules([&] {
        restored = Check(Guard(work));
        const std::lock_guard lock(waitingLock);
        waiting.clear(); // an Init that runs again must not load again
    });
    XG_TRY(restored);
    return UpdateDerivedData();
}

Code Game::SwitchRenderer(StringView name) {
    XG_TRY(name.empty() ? renderer.SwitchToNextBackend() : renderer.SwitchBackend(name));
    LogInfo("drawing with {}", renderer.Backend());
    return Code::Ok;
}

} // namespace xg::runtime
