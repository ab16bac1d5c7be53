// Wires the parts together and plays a project. Modules reach it, and each part, as a scoped system.
#pragma once

#include <xg/math.h>
#include <xg/runtime/command_line.h>
#include <xg/runtime/game_library.h>
#include <xg/runtime/project.h>
#include <xg/runtime/session.h>

namespace xg {

enum class EngineId : uint64_t {};

/// The options of `xge run`. Zero or empty leaves a choice to the project.
struct RunOptions {
    String renderer;
    String quality;
    /// No window and no waiting: one frame a tick. A game should skip its menus.
    bool headless = false;
    bool validate = false;
    bool watch = false;
    bool autoplay = false;
    bool hasSeed = false;
    uint64_t seed = 0;
    /// Run stops after exactly this many.
    uint64_t ticks = UINT64_MAX;
    uint32_t threads = 0;
    uint32_t width = 0, height = 0;
    /// A saved game to start from.
    String load;
    /// Files that Run writes as it ends.
    String save, screenshot, report, trace;
    NetOptions net;
    /// coreclr or nativeaot, in place of the one that the project lists.
    String scripts;
    /// A recording to write as the game runs, and one to play in place of live input.
    String record, replay;
    /// Ticks between a recording's snapshots.
    uint32_t snapshotEvery = 0;
    /// The first replayed tick that differs from the recording fails.
    bool verify = false;
    /// A crash leaves a stack trace and the rewind buffer. This installs handlers for the whole process.
    bool reportCrashes = false;
    /// This is a player's copy of the game, which has no debug keys unless the project asks for them.
    bool exported = false;
    /// For checks: saves and settings that the game writes last only as long as the Engine.
    bool discardSaves = false;
    /// The command line, where plugins find the options that they added.
    CommandArguments arguments;
    /// The GPU to draw with, as in gpu::DeviceDesc.
    String gpu;
    ReservedOwning<232> reserved{};
};

struct EngineDesc {
    /// Holds project.json, and is where scenes are found. May be empty if `config` is given.
    StringView folder;
    /// Where the names of assets start, from that folder.
    StringView assets = "assets";
    /// Replaces project.json.
    Sized<const ProjectConfig> config = nullptr;
    /// C++ that is part of the program, or else the path of a library built by xge_add_game.
    const GameLibrary* game = nullptr;
    StringView gameLibrary;
    RunOptions options;
    /// Names the data folder of a project that has no name. Empty derives it from where the project lies.
    StringView identity;
};

} // namespace xg

XG_API xg::Code xg_engine_create(xg::Sized<const xg::EngineDesc> desc, xg::EngineId* engine);
XG_API xg::Code xg_engine_destroy(xg::EngineId engine);
XG_API xg::Code xg_engine_run(xg::EngineId engine);
XG_API xg::Code xg_engine_tick(xg::EngineId engine);
XG_API void xg_engine_quit(xg::EngineId engine);
XG_API xg::ScriptEngineId xg_engine_scripts(xg::EngineId engine);
XG_API const xg::ProjectConfig* xg_engine_config(xg::EngineId engine);
XG_API const xg::RunOptions* xg_engine_options(xg::EngineId engine);
XG_API const char* xg_engine_folder(xg::EngineId engine);
XG_API xg::Snapshotter* xg_engine_snapshotter(xg::EngineId engine);
XG_API xg::Code xg_engine_state_hash(xg::EngineId engine, uint64_t* hash);
XG_API xg::Code xg_engine_save_game(xg::EngineId engine, xg::StringView path);
XG_API xg::Code xg_engine_load_game(xg::EngineId engine, xg::StringView path);
XG_API void xg_engine_save_path(xg::EngineId engine, xg::StringView slot, xg::String* path);
XG_API xg::Code xg_engine_save_settings(xg::EngineId engine);
XG_API xg::Code xg_engine_switch_renderer(xg::EngineId engine, xg::StringView name);
XG_API xg::Code xg_engine_reload(xg::EngineId engine, xg::StringView host);

namespace xg {

/// Owns an engine, or refers to one. docs/projects.md lists the systems that it gives the root.
class Engine {
public:
    /// Loads the project, opens the window and starts the modules.
    static Result<Engine> Create(const EngineDesc& desc) {
        Engine engine(EngineId{});
        XG_TRY(xg_engine_create(&desc, &engine.id));
        engine.owner = Owner(engine.id);
        return engine;
    }
    explicit Engine(EngineId borrowed) : id(borrowed) {}

    EngineId Id() const { return id; }

    /// Plays until Quit, the window's closing, an interrupt or the tick limit.
    Result<> Run() { return Check(xg_engine_run(id)); }
    /// One fixed tick with no drawing, for a loop of your own.
    Result<> Tick() { return Check(xg_engine_tick(id)); }
    /// Ends Run after the current tick. Any thread may call it.
    void Quit() { xg_engine_quit(id); }

    ScriptEngine Scripts() const { return ScriptEngine(xg_engine_scripts(id)); }
    const ProjectConfig& Config() const { return *xg_engine_config(id); }
    const RunOptions& Options() const { return *xg_engine_options(id); }
    StringView Folder() const { return xg_engine_folder(id); }

    /// To add sections of your own, and, between ticks, to capture and compare.
    Snapshotter& Snapshots() const { return *xg_engine_snapshotter(id); }
    /// Between ticks only.
    Result<uint64_t> StateHash() const {
        uint64_t hash = 0;
        XG_TRY(xg_engine_state_hash(id, &hash));
        return hash;
    }

    // Called by a module, these three happen once the tick has ended. The messages of outcomes.h then say how it went.
    Result<> SaveGame(StringView path) { return Check(xg_engine_save_game(id, path)); }
    Result<> LoadGame(StringView path) { return Check(xg_engine_load_game(id, path)); }
    /// An empty name means the next one that works, as F10 does.
    Result<> SwitchRenderer(StringView name = {}) { return Check(xg_engine_switch_renderer(id, name)); }

    /// Builds the code of a host, such as "native" or "lua", waits for it, and swaps it in. Between ticks only. After a
    /// failure the old code runs on.
    Result<> Reload(StringView host) { return Check(xg_engine_reload(id, host)); }

    /// Applies the PlayerSettings system and, unless headless, writes it with the bindings that Actions has changed.
    Result<> SaveSettings() { return Check(xg_engine_save_settings(id)); }

    /// A file for this project in the player's data folder.
    String SavePath(StringView slot = "quick") const {
        String path;
        xg_engine_save_path(id, slot, &path);
        return path;
    }

private:
    using Owner = Owned<EngineId, xg_engine_destroy>;
    EngineId id;
    Owner owner;
};

} // namespace xg
