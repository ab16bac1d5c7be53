#pragma once

#include "data_folder.h"
#include "frame_times.h"
#include "gameplay.h"
#include "multiplayer.h"
#include "project.h"
#include "reloader.h"
#include "replay/history.h"

#include <base/internal/handles.h>
#include <xg/platform/input.h>
#include <xg/platform/window.h>
#include <xg/reflect/snapshot.h>
#include <xg/render/renderer.h>
#include <xg/scene/transforms.h>

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace xg::runtime {

/// The state behind an Engine: every part of one running project.
class Game {
public:
    Code Open(EngineId id, const EngineDesc& desc);
    /// Shuts the modules down, while the Engine's handle still works. It is closed even if a part of that fails.
    Code Close();

    Code Run();
    Code Tick();
    /// Tells the modules how their request went.
    using Announce = Function<void(const Error& outcome)>;
    /// Runs the work at once between ticks. Otherwise it runs when the tick or frame ends, and is then announced.
    Code WhenIdle(Function<Code()> work, Announce announce);
    /// The same, with a failure announced as a RequestFailed.
    Code WhenIdle(StringView request, Function<Code()> work);
    Code Save(StringView path);
    Code Load(StringView path);
    Code Restore(const Snapshot& snapshot, bool dropUnknown = false);
    Code SwitchRenderer(StringView name);
    bool IsIdle() const { return !runningModules; }
    /// Runs work that restores the game, and drops what the modules that it restarts ask for.
    Code RestartModules(FunctionRef<Code()> work);
    bool IsOver();
    bool IsClosing() const { return isClosing; }
    bool HasDebugKeys() const { return !options.exported || project.config.debugKeys; }

    // In the order they are built, so that each may use those above it.
    Project project;
    RunOptions options;
    DataFolder data;
    WorkerPool pool;
    Window window;
    std::optional<ScriptEngine> scripts;
    ecs::World world;
    std::optional<Scenes> scenes;
    Renderer renderer;
    Gameplay gameplay{world};
    Multiplayer multiplayer;
    Snapshotter snapshotter;
    Reloader reloader{*this};
    Engine self{EngineId{}};
    Timeline timeline{EngineId{}};
    History history{*this};
    std::atomic<bool> quitting = false;

private:
    friend class History;
    friend class Player;

    Code OpenDisplay();
    Code ShareParts();
    Code AddSections();
    Code UpdateDerivedData();
    Code Simulate(float seconds);
    /// Runs modules, with requests that must wait held back until they are done.
    void RunModules(FunctionRef<void()> work);

    ScriptId FindBot() const;
    /// Adds the bot under --autoplay, and otherwise removes it.
    Code ToggleBot();

    Code Loop();
    void PollWindow();
    void PressDebugKey(Key key);
    Code DrawFrame(float fraction);
    Code WriteResults();
    Result<String> Report();

    BoundsSystem bounds;
    /// The module that --autoplay added, or None. Empty after restoring a snapshot that does not say.
    std::optional<ScriptId> bot = ScriptId::None;
    std::map<std::string, Array<uint8_t>> discardedSaves; ///< by path
    Vec2 screenSize;
    uint64_t ticksRun = 0;
    FrameTimes frameTimes;

    std::mutex waitingLock;
    bool runningModules = false, isClosing = false;
    std::vector<Function<void()>> waiting;
};

using Games = internal::Handles<EngineId, Game>;

} // namespace xg::runtime
