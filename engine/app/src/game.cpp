// Wiring the parts together, and taking them apart.
#include "game.h"

#include "input_section.h"
#include "saves/world_section.h"

#include <ecs/internal/system_zones.h>
#include <ecs/internal/world.h>
#include <platform/internal/same_file.h>
#include <xg/assets/library.h>
#include <xg/base/log.h>
#include <xg/ecs/snapshot.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/render/canvas.h>
#include <xg/render/debug_draw.h>
#include <xg/render/light_baking.h>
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

Code IntroduceGrowingTypes(const TypeRegistry& types, ecs::World& world) {
    ecs::internal::World& state = *ecs::internal::Worlds::Find(world.Id());
    for (size_t index = 0; const TypeSchema* type = xg_types_at(types.Id(), index); ++index)
        if (HasAny(type->desc->flags, TypeFlags::Reserves)) XG_TRY(state.Register(type->info));
    return Code::Ok;
}

Game::~Game() {
    // A plugin's sections and callbacks refer to its object, and that to the parts.
    hooks = {};
    together.SetStage(TogetherStage::Alone);
    together.driver = {};
    together.readers.clear();
    snapshotter = Snapshotter();
    project.plugins.DestroyInstances();
}

Code Game::Open(EngineId id, const EngineDesc& desc) {
    self = Engine(id);
    options = shownOptions = desc.options;
    ecs::internal::runInZone = RunInZone;
    XG_TRY(project.Open(desc));
    XG_TRY(project.TakeProblems());
    XG_TRY(IntroduceGrowingTypes(project.types, world));
    XG_TRY(CheckOutputs(options));
    XG_TRY(OpenTickSource(desc));
    data.Open(project.config, project.folder, desc.identity, shownOptions);
    if (options.discardSaves) saves.LeaveDiskAlone();
    playerData.Open(JoinPath(ParentPath(data.SavePath({})), "player.json"), options.discardSaves);

    XG_TRY_ASSIGN(pool, WorkerPool::Create(options.threads));
    scripts.emplace(ScriptEngineDesc{.pool = pool.Id(), .seed = options.hasSeed ? options.seed : project.config.seed});
    const HostContext context{.options = &shownOptions,
                              .scripts = scripts->Id(),
                              .pools = world.Get<Pools>().Id(),
                              .world = world.Id(),
                              .engine = id};
    assetFolder = JoinPath(project.folder, desc.assets); // the top level of a script may read files there
    XG_TRY(project.Instantiate(context, options.autoplay));
    XG_TRY(project.TakeProblems());
    XG_TRY(reloader.Open());

    world.SetExecutor(scripts->GetExecutor());
    world.Emplace<AssetLibrary>(AssetLibraryDesc{.root = assetFolder, .pool = pool.Id(), .watch = options.watch});
    world.Emplace<LightBaking>(LightBaking{.cookedFolder = assetFolder});
    XG_TRY(world.Get<AssetLibrary>().AddKindsOf(project.plugins.assetKinds.Id()));
    scenes.emplace(world, project.types, project.folder);
    XG_TRY(OpenDisplay());
    XG_TRY(ShareParts());
    XG_TRY(CreatePlugins());
    XG_TRY(LoadSettings());
    return Start();
}

Code Game::OpenTickSource(const EngineDesc& desc) {
    Array<String> files;
    if (!desc.folder.empty()) {
        files = {"project.json", project.config.startScene, "code", "scripts", "scenes", desc.assets};
        for (const Catalog::File& file : project.plugins.files) files.Push(file.name);
        files.Append(project.plugins.ListedFiles());
    }
    if (!desc.gameLibrary.empty() && !IsFolder(JoinPath(desc.folder, "code")))
        files.Push(AbsolutePath(desc.gameLibrary));

    if (!project.plugins.tickSource) return Fail(Code::NotFound, "no plugin is the source of ticks");
    ticks = *project.plugins.tickSource;
    const TickSourceStart start{.engine = self.Id(), .launched = &options, .shown = &shownOptions, .files = files};
    return ticks.open(ticks.self, &start);
}

Code Game::Start() {
    if (!project.config.startScene.empty()) XG_TRY(scenes->Load(project.config.startScene));
    XG_TRY(UpdateDerivedData());
    XG_TRY(hooks.Announce(Moment::Starting));
    Result<> started;
    StartModules([&] { started = Check(project.StartModules(*scripts, *bot)); });
    XG_TRY(started);
    XG_TRY(options.load.empty() ? UpdateDerivedData() : Load(options.load));
    XG_TRY(hooks.Announce(Moment::Started));
    XG_TRY(local.Begin());
    if (options.headless) world.Get<AssetLibrary>().WaitForAll();
    return Code::Ok;
}

Code Game::Close() {
    // Each cause is logged, since a destructor has nobody to return it to.
    bool hasFailed = false;
    const auto announce = [&](Moment moment) {
        if (hooks.AnnounceToAll(moment) == Code::Ok) return;
        LogError("{}", xg_error_message());
        hasFailed = true;
    };
    announce(Moment::Closing);
    runningModules = isClosing = true;
    FinishWrites();
    reloader.Close();
    project.DropModules();
    hasFailed |= !local.Close();
    if (scripts) {
        const uint64_t errors = scripts->ErrorCount();
        scripts->Clear();
        hasFailed |= scripts->ErrorCount() > errors;
    }
    announce(Moment::Closed);
    FinishAllWrites(); // a Shutdown may have changed the player's data
    KeepScreenChoices();
    project.CloseHosts();
    data.NoteOrigin();
    return hasFailed ? Fail(Code::Failed, "the game did not shut down cleanly") : Code::Ok;
}

Code Game::OpenDisplay() {
    ReadSettings();
    XG_TRY(screen.Open(project.config, options, settings));
    world.Get<Input>().screenSize = screenSize = screen.StartingSize();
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
    return share(settings).GetError();
}

Code Game::CreatePlugins() {
    // Between the sections of the scripts, since a restore runs Inits, and those may write to all of these.
    const auto addOthers = [&]() -> Code {
        XG_TRY(ecs::AddWorldSection(snapshotter, world, kWorldSection));
        XG_TRY(AddChangesSection(*this));
        XG_TRY(world.Get<HeldAssets>().AddSectionTo(snapshotter));
        XG_TRY(project.plugins.CreateAll(self.Id()));
        const InputSection input{&world.Get<Input>(), &world.Get<InputQueue>(), &bot};
        return snapshotter.Add("input", 1, input).GetError();
    };
    XG_TRY(scripts->AddSectionsTo(snapshotter, world.Get<Pools>().Id(), addOthers));
    XG_TRY(xg_catalog_add_layers(project.plugins.id, renderer.Id()));
    return hooks.OrderSteps();
}

Code Game::SwitchRenderer(StringView name) {
    XG_TRY(name.empty() ? renderer.SwitchToNextBackend() : renderer.SwitchBackend(name));
    LogInfo("drawing with {}", renderer.Backend());
    return Code::Ok;
}

} // namespace xg::runtime
