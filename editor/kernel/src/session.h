// One project, open for editing: its scene, the world that shows it, the selection, and the game when it is played.
// It needs no window. The panels call the reflected methods.
#pragma once

#include "editor_module.h"
#include "hierarchy.h"
#include "journal.h"
#include "playback.h"

#include <xg/platform/watcher.h>

#include <optional>
#include <set>

namespace xg::editor {

XG_STRUCT() class Session {
public:
    Result<> Open(const EditorDesc& desc);
    /// Once a frame, and now and then when idle: notices changed files and code, and runs the game.
    void Update(double seconds);

    XG_METHOD() SessionState State() const;

    // The file.
    /// These two drop unsaved edits, so ask first.
    XG_METHOD() Result<> OpenScene(StringView path);
    XG_METHOD() Result<> NewScene(StringView path);
    XG_METHOD() Result<> Save();
    XG_METHOD() Result<> SaveAs(StringView path);
    /// Before closing without a save, so that the next start does not offer the edits.
    XG_METHOD() void Abandon();
    XG_METHOD() Result<> Recover(bool wanted);
    /// After the file has changed on disk under unsaved edits.
    XG_METHOD() Result<> ResolveConflict(bool keepMine);

    // History. The edits between BeginGesture and EndGesture are one step.
    XG_METHOD() Result<> Undo();
    XG_METHOD() Result<> Redo();
    XG_METHOD() void BeginGesture() { isInGesture = true; }
    XG_METHOD() void EndGesture();
    void CancelGesture();

    // The selection.
    XG_METHOD() void Select(const Array<String>& ids, bool add);
    XG_METHOD() void Toggle(StringView id);
    XG_METHOD() void SelectAll();
    const std::vector<std::string>& Selection() const { return selection; }
    bool IsSelected(std::string_view id) const { return selected.contains(id); }
    /// Those with no selected ancestor.
    std::vector<const Hierarchy::Node*> SelectedRoots() const;

    // The game.
    XG_METHOD() Result<> Play();
    XG_METHOD() Result<> OpenRecording(StringView path);
    XG_METHOD() Result<> SaveRecording(StringView path);
    XG_METHOD() void Pause();
    XG_METHOD() Result<> Step();
    XG_METHOD() Result<> Seek(uint64_t tick);
    XG_METHOD() void Stop();
    XG_METHOD() TimelineView GetTimeline() const { return game ? game->View() : TimelineView(); }
    Playback* Game() const { return game.get(); }
    /// Called before a world is destroyed.
    Function<void()> onWorldClosing;

    // For the kernel's other parts.

    enum class Shown { ByCaller, ByLoading };
    /// Changes the document, all or nothing. Unless the work keeps the world in step itself, the scene is loaded anew,
    /// and that refuses any text which a game could not load.
    Result<> Edit(std::string_view label, Shown shown, FunctionRef<Result<>(Document&)> work);
    /// Loads the scene anew, which undoes whatever was done to the world alone.
    Result<> ShowDocument();
    void NoteWorldChanged() {
        ++revision;
        isDerivedDataStale = true;
    }
    /// Brings world transforms, bounds and held assets up to date.
    void Settle();
    /// Moves a file or folder, and changes the references to it in other files.
    Result<> MoveOnDisk(const FileMove& move);

    /// The game while it is played, and otherwise the stage: an Engine with the project's types and no modules.
    const Engine& ShownEngine() const { return game ? game->GetEngine() : *stage; }
    const Engine& Stage() const { return *stage; }
    ecs::World& World() const { return SystemOf<ecs::World>(ShownEngine()); }
    const TypeRegistry& Types() const { return SystemOf<TypeRegistry>(ShownEngine()); }
    const Hierarchy& Tree() const { return hierarchy; }
    const Document& Doc() const { return document; }
    const ProjectConfig& Config() const { return config; }
    Entity EditorCamera() const { return camera; }
    std::string LabelOf(const Hierarchy::Node& node) const;
    String FileOf(StringView path) const;
    /// Refuses a path outside the project, or one that exists.
    Result<> CheckNewPath(StringView path, StringView ending) const;

    uint64_t Revision() const { return revision; }
    uint64_t FilesRevision() const { return filesRevision; }
    /// Rises when another scene is opened.
    uint64_t Opened() const { return opened; }

private:
    Result<> ReadConfig();
    Result<> Load(const std::string& path, std::string_view text);
    Result<> Replace(const std::string& path, std::string_view text);
    void RebuildTree();
    Result<> Travel(bool back);
    Result<> StartGame(ProjectConfig played, StringView recording);
    void UpdateGame(double seconds);
    void PollCode();

    // In session_files.cpp.
    void PollFiles();
    Result<> NoticeSceneFile();
    void NoteOnDisk(std::optional<std::string> bytes);
    void UpdateJournal();
    void FindUnsavedEdits();

    EditorDesc settings;
    ProjectConfig config;
    std::optional<Engine> stage;
    std::unique_ptr<Playback> game;
    std::optional<FileWatcher> watcher;
    uint32_t stageReloads = 0, gameReloads = 0;
    bool hasCodeChanged = false, wasBuilding = false;

    std::string scenePath;
    Document document;
    std::optional<std::string> onDisk; ///< the file's bytes, as last read or written
    std::string savedText;             ///< the document's text then, which may have gained ids
    bool isDirty = false, hasConflict = false, isInGesture = false;
    Journal journal;
    std::optional<UnsavedScene> unsaved; ///< an earlier run's, which the user has yet to decide about

    SceneId shownScene;
    Entity camera;
    Hierarchy hierarchy;
    double nextTreeBuild = 0;
    uint64_t treeMoment = 0;
    std::vector<std::string> selection;
    std::set<std::string, std::less<>> selected;
    uint64_t revision = 0, filesRevision = 0, opened = 0;
    bool isDerivedDataStale = true;
};

} // namespace xg::editor

#include "session.generated.h"
