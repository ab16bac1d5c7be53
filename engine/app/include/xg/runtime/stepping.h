// For what keeps a game's past: standing between its ticks and their input, and stepping it out of turn.
#pragma once

#include <xg/runtime/plugin.h>

namespace xg {

struct TickSourceStart {
    uint32_t size = sizeof(TickSourceStart);
    EngineId engine{};
    /// What the Engine is about to be built with, and what its modules will be told. Both may be changed.
    RunOptions* launched = nullptr;
    RunOptions* shown = nullptr;
    /// The files and folders that the simulation may depend on, from the project's folder or absolute.
    Span<const String> files;
};

/// Decides what enters each tick. An Engine has exactly one, and calls it on the thread that ticks.
struct TickSource {
    uint32_t size = sizeof(TickSource);
    void* self = nullptr;
    /// Once the project is read, and before anything is created.
    Code (*open)(void* self, const TickSourceStart* start) = nullptr;
    /// Gives the tick its Input, and the messages from outside.
    Code (*beginTick)(void* self) = nullptr;
    void (*endTick)(void* self) = nullptr;
    /// Follows once what the modules asked for has been done.
    Code (*afterTick)(void* self) = nullptr;
    /// The state no longer follows from the last tick. For a reload, `what` is the code or the asset.
    void (*noteChange)(void* self, StringView what, bool isReload) = nullptr;
    /// True when the event is not for the game.
    bool (*takeEvent)(void* self, const Event* event) = nullptr;
    /// Whether ticks are being fed from the past. What modules ask of the Engine, such as saving, is then not done.
    bool (*isReplaying)(void* self) = nullptr;
    /// With RunOptions::replay it takes the clock's place: it runs the ticks that are due after this much time, and
    /// says how far the frame lies between the last two.
    Code (*advance)(void* self, double seconds, float* fraction) = nullptr;
    /// Adds its controls to the Canvas, over everything else.
    void (*draw)(void* self) = nullptr;
    /// Calls read(bytes) and keeps them with the tick, or gives those that were kept.
    Code (*fromOutside)(void* self, StringView name, FunctionRef<Code(Array<uint8_t>*)> read,
                        Array<uint8_t>* bytes) = nullptr;
    /// As xg_engine_add_input.
    Code (*addInput)(void* self, StringView name, Array<uint8_t>* bytes) = nullptr;
};

struct LoopState {
    uint32_t size = sizeof(LoopState);
    Vec2 screenSize;   ///< the real one, whatever a recording puts in the Input
    StringView tiedTo; ///< as in Pacing
    bool hasDebugKeys = false;
    /// While modules start, or start again after a restore, which time this is. Otherwise zero.
    uint64_t startNumber = 0;
};

} // namespace xg

/// While a plugin's `declare` runs.
XG_API xg::Code xg_declare_tick_source(xg::PluginCatalogId catalog, const xg::TickSource* source);

XG_API void xg_step_state(xg::EngineId engine, xg::LoopState* state);
XG_API xg::Code xg_step_tick(xg::EngineId engine, bool isRepeated);
XG_API xg::Code xg_step_advance_input(xg::EngineId engine);
XG_API xg::Code xg_step_restore(xg::EngineId engine, const xg::Snapshot* snapshot);
XG_API xg::Code xg_step_derive(xg::EngineId engine);
XG_API xg::Code xg_step_when_idle(xg::EngineId engine, xg::StringView request, xg::Function<xg::Code()>* work);
XG_API xg::Code xg_step_collect_settings(xg::EngineId engine, xg::PlayerSettings* settings);
XG_API xg::Code xg_step_restore_settings(xg::EngineId engine, const xg::PlayerSettings* settings);

namespace xg {

/// Apart from State and WhenIdle, these are for between ticks.
class Stepper {
public:
    explicit Stepper(EngineId engine) : id(engine) {}

    LoopState State() const {
        LoopState state;
        xg_step_state(id, &state);
        return state;
    }

    /// One tick. Unlike Engine::Tick, it swaps in no changed code.
    Result<> Tick() const { return Check(xg_step_tick(id, false)); }
    /// One that has been simulated before. Steps are told so, and it does not count towards RunOptions::ticks.
    Result<> RepeatTick() const { return Check(xg_step_tick(id, true)); }
    /// For `beginTick`: makes the tick's Input from the events that wait, less those that plugins use.
    Result<> AdvanceInput() const { return Check(xg_step_advance_input(id)); }
    /// Leaves out what this build does not know, and drops what the modules ask for as they start again.
    Result<> Restore(const Snapshot& snapshot) const { return Check(xg_step_restore(id, &snapshot)); }
    /// Brings world transforms, bounds and held assets up to date, as the end of a tick does.
    Result<> UpdateDerivedData() const { return Check(xg_step_derive(id)); }

    /// Runs the work at once between ticks. Otherwise it runs when the tick ends, and a failure is a RequestFailed.
    Result<> WhenIdle(StringView request, Function<Code()> work) const {
        return Check(xg_step_when_idle(id, request, &work));
    }

    /// Modules can read the player's settings, though no snapshot holds them.
    Result<PlayerSettings> CollectSettings() const {
        PlayerSettings settings;
        XG_TRY(xg_step_collect_settings(id, &settings));
        return settings;
    }
    Result<> RestoreSettings(const PlayerSettings& settings) const {
        return Check(xg_step_restore_settings(id, &settings));
    }

private:
    EngineId id;
};

} // namespace xg
