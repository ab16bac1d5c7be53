// Showing the document, editing it, the selection, and the game.
#include "session.h"

#include "flat_world.h"

#include <xg/ecs/snapshot.h>
#include <xg/platform.h>
#include <xg/render/components.h>
#include <xg/render/model_parts.h>
#include <xg/runtime/plugin_catalog.h>
#include <xg/runtime/project_code.h>
#include <xg/runtime/reload.h>
#include <xg/runtime/timeline.h>
#include <xg/scene.h>
#include <xg/scene/held_assets.h>

#include <algorithm>

namespace xg::editor {
namespace {

ReloadStatus ReloadStatusOf(const Engine& engine) {
    ReloadStatus status;
    xg_engine_reload_status(engine.Id(), &status);
    return status;
}

void Report(const Result<>& outcome) {
    if (!outcome) LogError("{}", outcome.Message());
}

/// The stage never ticks. The engine's own plugins keep their default settings there, so that they load no module and
/// open no device. The project's plugins get theirs, which their layers and overlays may need.
Result<ProjectConfig> StageConfigOf(StringView folder) {
    XG_TRY_ASSIGN(const PluginCatalog project, PluginCatalog::Open(folder));
    const ProjectConfig& config = project.Config();
    ProjectConfig bare{
        .name = config.name, .hosts = config.hosts, .scripting = config.scripting, .plugins = config.plugins};
    bare.rewind.seconds = 0;
    project.ForEachPlugin([&](const PluginInfo& plugin) {
        for (const PluginSettings& given : config.settings)
            if (!plugin.library.empty() && std::ranges::count(plugin.keys, given.key) > 0) bare.settings.Push(given);
    });
    return bare;
}

} // namespace

Result<> Session::Open(const EditorDesc& desc) {
    settings = desc;
    settings.folder = AbsolutePath(desc.folder);
    XG_TRY(ReadConfig());

    XG_TRY_ASSIGN(const ProjectConfig bare, StageConfigOf(settings.folder));
    const RunOptions options{.renderer = "none", .headless = true, .watch = true, .threads = desc.options.threads};
    XG_TRY_ASSIGN(
        stage, Engine::Create(
                   {.folder = settings.folder, .config = &bare, .gameLibrary = desc.gameLibrary, .options = options}));
    camera = SystemOf<ecs::Entities>(*stage).Create(Transform{}, Camera{});
    XG_TRY_ASSIGN(watcher, FileWatcher::Create());
    XG_TRY(watcher->Add(settings.folder));

    journal.Open(settings.folder);
    FindUnsavedEdits();
    const String path = !desc.scene.empty() ? desc.scene : config.startScene;
    if (!path.empty()) return OpenScene(path);
    constexpr StringView kFirstScene = "scenes/main.scene.json";
    return IsFile(FileOf(kFirstScene)) ? OpenScene(kFirstScene) : NewScene(kFirstScene);
}

void Session::Update(double seconds) {
    PollFiles();
    PollCode();
    if (game) UpdateGame(seconds);
    // A placed model follows its file, when that is saved again.
    if (!game && ecs::Entities(World().Id()).Count<PlacedModel>() > 0) isDerivedDataStale = true;
}

void Session::PollCode() {
    // Only the engine that is shown polls for changes, so the editor's and the game's never build at once.
    Report(Check(xg_engine_poll(ShownEngine().Id())));
    const ReloadStatus status = ReloadStatusOf(ShownEngine());
    if (std::exchange(wasBuilding, status.building) != status.building) ++revision;
    if (std::exchange(game ? gameReloads : stageReloads, status.reloads) == status.reloads) return;
    hasCodeChanged = true;
    game ? RebuildTree() : Report(ShowDocument());
}

SessionState Session::State() const {
    const ReloadStatus status = ReloadStatusOf(ShownEngine());
    const auto labelOf = [](const Document::Step* step) { return step ? String(step->label) : String(); };
    return {.project = settings.folder,
            .scene = StringView(scenePath),
            .mode = !game              ? Mode::Editing
                    : game->IsPaused() ? Mode::Paused
                                       : Mode::Playing,
            .revision = revision,
            .isDirty = isDirty || document.HasOpenStep(),
            .undo = labelOf(document.NextUndo()),
            .redo = labelOf(document.NextRedo()),
            .primary = selection.empty() ? StringView() : StringView(selection.back()),
            .selected = static_cast<uint32_t>(selection.size()),
            .entities = static_cast<uint32_t>(hierarchy.Nodes().size()),
            .recoverable = unsaved ? StringView(unsaved->scene) : StringView(),
            .hasConflict = hasConflict,
            .isBuilding = status.building,
            .buildErrors = status.errors};
}

Result<> Session::Load(const std::string& path, std::string_view text) {
    Scenes& scenes = SystemOf<Scenes>(*stage);
    XG_TRY_ASSIGN(const SceneId loaded, scenes.LoadText(path, text));
    if (const SceneId old = std::exchange(shownScene, loaded)) XG_TRY(scenes.Unload(old));
    return ecs::CollectPools(SystemOf<ecs::World>(*stage));
}

Result<> Session::ShowDocument() {
    xg_log_set_level(LogLevel::Error); // its warnings were given when it was opened
    const Result<> loaded = Load(scenePath, document.Text());
    xg_log_set_level(LogLevel::Info);
    XG_TRY(loaded);
    RebuildTree();
    return {};
}

void Session::RebuildTree() {
    const double start = NowSeconds();
    if (!game) Report(UpdatePlacedModels(World()));
    hierarchy.Build(ShownEngine(), game ? SceneId{1} : shownScene, document, game ? Entity() : camera);
    // Refreshing a running game's tree may take 0.5% of the time.
    constexpr double kLeastWait = 0.25, kWaitPerCost = 200;
    nextTreeBuild = NowSeconds() + Max(kLeastWait, (NowSeconds() - start) * kWaitPerCost);
    treeMoment = game ? game->Moment() : 0;
    std::erase_if(selection, [&](const std::string& id) { return !hierarchy.Find(id) && selected.erase(id); });
    NoteWorldChanged();
}

void Session::Settle() {
    if (!std::exchange(isDerivedDataStale, false)) return;
    Report(UpdatePlacedModels(World()));
    Report(UpdateTransforms(World()));
    (void)UpdateBounds(World()); // a box that is not finite is only left out
    Report(World().Get<HeldAssets>().Update());
}

std::string Session::LabelOf(const Hierarchy::Node& node) const {
    const ecs::Entities entities(World().Id());
    const Pools& pools = World().Get<Pools>();
    if (const Name* name = entities.Get<Name>(node.entity); name && !name->text.empty())
        return Str(pools.Read(name->text));
    if (const auto* instance = entities.Get<PrefabInstance>(node.entity); instance && node.id.starts_with('@'))
        return Str(FileStem(FileStem(pools.Read(instance->path))));
    return node.id.substr(node.id.rfind('/') + 1);
}

Result<> Session::Edit(std::string_view label, Shown shown, FunctionRef<Result<>(Document&)> work) {
    if (game) return Fail(Code::InvalidState, "stop the game to change the scene");
    if (unsaved) return Fail(Code::InvalidState, "first restore or discard the unsaved edits of {}", unsaved->scene);
    Result<> done = work(document);
    if (done && shown == Shown::ByLoading && document.IsEdited()) done = ShowDocument();
    if (!done) {
        const bool isWorldAhead = shown == Shown::ByCaller && document.IsEdited();
        document.Reject();
        if (isWorldAhead) Report(ShowDocument());
        return done;
    }
    document.Keep(label);
    NoteWorldChanged();
    if (!isInGesture) EndGesture();
    return {};
}

void Session::EndGesture() {
    isInGesture = false;
    if (document.EndStep()) UpdateJournal();
}

void Session::CancelGesture() {
    isInGesture = false;
    if (!document.HasOpenStep()) return;
    document.RejectStep();
    Report(ShowDocument());
}

Result<> Session::Undo() { return Travel(true); }
Result<> Session::Redo() { return Travel(false); }

Result<> Session::Travel(bool back) {
    if (game) return Fail(Code::InvalidState, "stop the game to undo or redo");
    EndGesture();
    const Document::Step* step = back ? document.NextUndo() : document.NextRedo();
    if (!step) return {};
    if (const FileMove& move = step->move; !move.from.empty())
        XG_TRY(MoveOnDisk(back ? FileMove{move.to, move.from} : move));
    back ? document.Undo() : document.Redo();
    UpdateJournal();
    return ShowDocument();
}

void Session::Select(const Array<String>& ids, bool add) {
    if (!add) {
        selection.clear();
        selected.clear();
    }
    for (const String& id : ids)
        if (hierarchy.Find(id.View()) && selected.insert(Str(id)).second) selection.push_back(Str(id));
    ++revision;
}

void Session::Toggle(StringView id) {
    if (!IsSelected(id)) return Select({id}, true);
    selected.erase(Str(id));
    std::erase(selection, Str(id));
    ++revision;
}

void Session::SelectAll() {
    Array<String> ids;
    for (const Hierarchy::Node& node : hierarchy.Nodes()) ids.Push(StringView(node.id));
    Select(ids, false);
}

std::vector<const Hierarchy::Node*> Session::SelectedRoots() const {
    std::vector<const Hierarchy::Node*> roots;
    for (const std::string& id : selection) {
        const Hierarchy::Node *node = hierarchy.Find(id), *above = hierarchy.ParentOf(*node);
        while (above && !IsSelected(above->id)) above = hierarchy.ParentOf(*above);
        if (!above) roots.push_back(node);
    }
    return roots;
}

Result<> Session::Play() {
    if (game) {
        game->SetPaused(false);
        ++revision;
        return {};
    }
    EndGesture();
    XG_TRY(ReadConfig());
    ProjectConfig played = config;
    // One Camera is the editor's.
    const bool hasCamera =
        SystemOf<ecs::Entities>(*stage).Count<Camera>() > 1 || HasCamera2D(SystemOf<ecs::World>(*stage));
    if (!hasCamera && !config.startScene.empty() && NormalizePath(config.startScene) != scenePath.c_str()) {
        if (isDirty) LogWarning("the game will load {} as it was last saved", scenePath);
    } else if (!isDirty && onDisk == savedText) {
        played.startScene = StringView(scenePath);
    } else {
        played.startScene = journal.PlayedSceneFile();
        XG_TRY(CreateFolders(ParentPath(played.startScene)));
        XG_TRY(WriteTextFile(played.startScene, document.Text(), WriteMode::Cache));
    }
    return StartGame(std::move(played), {});
}

Result<> Session::OpenRecording(StringView path) {
    Stop();
    XG_TRY(ReadConfig());
    XG_TRY(StartGame(config, FileOf(path)));
    Pause();
    return {};
}

Result<> Session::SaveRecording(StringView path) {
    if (!game) return Fail(Code::InvalidState, "no game is running");
    XG_TRY(CheckNewPath(path, kRecordingExtension));
    return Timeline(game->GetEngine().Id()).Export(FileOf(path));
}

Result<> Session::StartGame(ProjectConfig played, StringView recording) {
    if (wasBuilding) return Fail(Code::InvalidState, "the code is still being built");
    if (hasCodeChanged && !settings.isLibraryForeign && !settings.gameLibrary.empty())
        XG_TRY(xg_project_build(settings.folder, &settings.gameLibrary));
    RunOptions options{.renderer = "none", .headless = settings.options.headless, .watch = true};
    options.threads = settings.options.threads;
    options.replay = recording;
    XG_TRY_ASSIGN(
        game,
        Playback::Start(
            {.folder = settings.folder, .config = &played, .gameLibrary = settings.gameLibrary, .options = options}));
    gameReloads = 0;
    RebuildTree();
    return {};
}

void Session::UpdateGame(double seconds) {
    const uint64_t before = game->Moment();
    Report(game->Advance(seconds));
    if (game->IsOver()) return Stop();
    if (game->Moment() != before) ++revision;
    if (treeMoment != game->Moment() && (game->IsPaused() || NowSeconds() >= nextTreeBuild)) RebuildTree();
}

void Session::Pause() {
    if (game) game->SetPaused(true);
    ++revision;
}

Result<> Session::Step() {
    if (!game) XG_TRY(Play());
    Pause();
    return game->Step();
}

Result<> Session::Seek(uint64_t tick) {
    if (!game) return Fail(Code::InvalidState, "no game is running");
    ++revision;
    return game->Seek(tick);
}

void Session::Stop() {
    if (!game) return;
    if (onWorldClosing) onWorldClosing();
    game.reset();
    RebuildTree();
}

} // namespace xg::editor
