#pragma once

#include "data_folder.h"
#include "frame_times.h"
#include "local/local.h"
#include "plugins/hooks.h"
#include "project.h"
#include "reloader.h"
#include "saves/player_store.h"
#include "saves/renamed_files.h"
#include "saves/save_store.h"
#include "screen.h"
#include "settings_file.h"
#include "together/together.h"

#include <base/internal/handles.h>
#include <xg/platform/input.h>
#include <xg/platform/window.h>
#include <xg/reflect/snapshot.h>
#include <xg/render/renderer.h>
#include <xg/runtime/patching.h>
#include <xg/scene/transforms.h>

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace xg::runtime {

class WorldLoad;

struct SaveRequest {
    String path;
    String summary;
    bool thumbnail = true;
};

/// A world keeps the first description of a type that it meets. That of a game built against earlier headers may lack
/// fields, which snapshots would then leave out.
Code IntroduceGrowingTypes(const TypeRegistry& types, ecs::World& world);

/// The state behind an Engine: every part of one running project.
class Game {
public:
    ~Game();

    // Its life (game.cpp).

    Code Open(EngineId id, const EngineDesc& desc);
    /// Shuts the modules down, while the Engine's handle still works. It is closed even if a part of that fails.
    Code Close();
    bool IsClosing() const { return isClosing; }
    bool HasDebugKeys() const { return !options.exported || project.config.debugKeys; }
    Vec2 ScreenSize() const { return screenSize; }
    Code SwitchRenderer(StringView name);

    // A tick, and what modules ask for during one (tick.cpp).

    Code Tick(bool isRepeated = false);
    Code UpdateDerivedData();
    void SetTicksRun(uint64_t count) { ticksRun = count; }
    bool IsIdle() const { return !runningModules; }
    bool IsReplaying() const { return ticks.isReplaying && ticks.isReplaying(ticks.self); }
    bool IsRepeatingTick() const { return isRepeatingTick; }
    void NoteChange(StringView cause) const { ticks.noteChange(ticks.self, cause, false); }
    void NoteReload(StringView what) const { ticks.noteChange(ticks.self, what, true); }
    Code FromOutside(StringView name, FunctionRef<Code(Array<uint8_t>*)> read, Array<uint8_t>* bytes) const {
        return ticks.fromOutside ? ticks.fromOutside(ticks.self, name, read, bytes) : read(bytes);
    }
    Code AddInput(StringView name, Array<uint8_t>* bytes) const {
        return ticks.addInput ? ticks.addInput(ticks.self, name, bytes) : Code::Ok;
    }
    /// Runs modules, with requests that must wait held back until they are done.
    void RunModules(FunctionRef<void()> work);
    /// Sends the outcome of a request to the shared modules and the local ones.
    template <class Message>
    void TellModules(const Message& message) const {
        if (together.TellsSharedModules()) scripts->SendToAll(message);
        if (local.ScriptsId() != ScriptEngineId()) ScriptEngine(local.ScriptsId()).SendToAll(message);
    }
    /// Tells the modules how their request went.
    using Announce = Function<void(const Error& outcome)>;
    /// Runs the work at once between ticks. Otherwise it runs when the tick or frame ends, and is then announced.
    Code WhenIdle(Function<Code()> work, Announce announce);
    /// The same, with a failure announced as a RequestFailed.
    Code WhenIdle(StringView request, Function<Code()> work);
    /// Runs work that restores the game, and drops what the modules that it restarts ask for.
    Code RestartModules(FunctionRef<Code()> work);

    /// While modules start, or start again after a restore, which time this is. Otherwise zero.
    uint64_t StartNumber() const { return isStarting ? startCount : 0; }

    // Saving (saves/saving.cpp).

    /// Returns once the file is written.
    Code Save(const SaveRequest& request);
    /// The same between ticks. For a module it captures when the tick ends, writes meanwhile, and sends a GameSaved.
    Code RequestSave(const SaveRequest& request);
    void HoldThumbnail(bool held);
    /// Waits for the saves that are being written.
    SaveStore& Saves();
    uint64_t SaveCount() const { return saveCount; }
    /// Between ticks: waits for what is being written, and tells the modules how it went.
    void FinishWrites();

    // Loading (saves/saved_games.cpp), and the settings (settings.cpp).

    Code Load(StringView path);
    /// Whether the latest Load found its file damaged, and turned to the one before it.
    bool LoadUsedPrevious() const { return loadUsedPrevious; }
    Code Restore(const Snapshot& snapshot, bool dropUnknown = false);
    /// Adds or removes the project's bot, unless that is so already.
    Code SetBot(bool isWanted);
    Code SaveSettings();
    /// The settings may now be those of an earlier tick, which the screen must not follow.
    void NoteEarlierSettings() { hasEarlierSettings |= together.IsAlone(); }

    // Frames (loop.cpp). A tool with a loop of its own calls the last three.

    Code Run();
    /// Swaps in the assets and code that have changed.
    void PollChanges();
    /// Fills the Canvas and DebugDraw for one frame.
    Code DrawModules(float fraction);
    bool IsOver();

    // In the order they are built, so that each may use those above it.
    Project project;
    RunOptions options;
    RunOptions shownOptions; ///< what modules are told: in a replay, the recorded ones
    DataFolder data;
    String assetFolder;
    WorkerPool pool;
    Window window;
    std::optional<ScriptEngine> scripts;
    ecs::World world;
    std::optional<Scenes> scenes;
    Renderer renderer;
    Screen screen{window, renderer};
    PlayerSettings settings;
    PlayerStore playerData;
    Snapshotter snapshotter;
    Hooks hooks;
    Array<RenamedFile> renamedFiles;
    uint32_t saveVersion = 0;
    LoadReport lastLoad;
    WorldLoad* waitingLoad = nullptr; ///< takes the world's place in the next restore
    Reloader reloader{*this};
    Local local{*this};
    Together together{*this};
    Engine self{EngineId{}};
    std::atomic<bool> quitting = false;
    /// Stops the background work that uses the game's types, before a reload replaces them.
    Function<void()> beforeCodeSwap = [] {};

private:
    Code OpenTickSource(const EngineDesc& desc);
    Code OpenDisplay();
    Code ShareParts();
    Code CreatePlugins();
    Code Start();

    Code Simulate(bool isRepeated);
    /// RunModules, for work that runs Inits.
    void StartModules(FunctionRef<void()> work);

    /// Captures the game, and gives the rest of the work, which any thread may do.
    Result<Function<Code()>> BeginSave(const SaveRequest& request);
    void WritePlayerData();
    /// Before a tick: tells the modules of the writes that have finished.
    void CollectWrites();
    /// With the player's data, even if that is not due yet.
    void FinishAllWrites();

    void ReadSettings();
    Code LoadSettings();
    Code ApplySettings();
    /// Between ticks: acts on the ScreenChoices that have changed.
    void FollowScreenChoices();
    void KeepScreenChoices();
    void ToggleFullscreen();
    ScriptId FindBot() const;

    Code Loop();
    void PollWindow();
    void PressDebugKey(Key key);
    Code DrawFrame(float fraction);
    Code WriteResults();
    Result<String> Report();

    TickSource ticks;
    BoundsSystem bounds;
    SettingsFile settingsFile;
    /// The module that --autoplay added, or None. Empty after restoring a snapshot that does not say.
    std::optional<ScriptId> bot = ScriptId::None;
    SaveStore saves;
    WriteQueue writes; ///< after what its work uses
    std::optional<Image> heldFrame;
    int64_t latestSaveTime = 0;
    uint64_t saveCount = 0, startCount = 0;
    bool isStarting = false, loadUsedPrevious = false;
    bool isRepeatingTick = false, hasEarlierSettings = false;
    bool usesPlayersQuality = false;
    Vec2 screenSize;
    uint64_t ticksRun = 0;
    FrameTimes frameTimes;

    std::mutex waitingLock;
    bool runningModules = false, isClosing = false;
    std::vector<Function<void()>> waiting;
};

using Games = internal::Handles<EngineId, Game>;

} // namespace xg::runtime
