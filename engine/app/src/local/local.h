#pragma once

#include <xg/runtime/script_engine.h>

#include <memory>

namespace xg {
struct Event;
} // namespace xg

namespace xg::runtime {

class Game;
struct LocalState;

/// What a Game keeps outside its snapshots: a second world and a second tree of modules, which run once a frame, and
/// the gate that input passes on its way to the ticks.
class Local {
public:
    explicit Local(Game& running);
    ~Local();

    /// Once the shared modules have started. It starts the project's local scene and modules, if it names any.
    Code Begin();
    /// Starts the local side, even with nothing in it.
    Code Open();
    /// Shuts the modules down and destroys the entities. False if a Shutdown failed.
    bool Close();
    /// Closes it for the work, and then starts it afresh if it was open.
    Code RestartAround(FunctionRef<Code()> work);

    void TakeWindowEvent(const Event& event);
    /// Once a frame, before its ticks.
    Code FilterWindowEvents(float seconds);
    /// Turns the events that wait into the next tick's Input.
    Code AdvanceInput();
    /// As a tick begins: brings in the settings that local modules have changed.
    Code AdmitSettings();
    void AfterTick();

    /// Once a frame, after its ticks.
    Code Update(float seconds, float fraction);
    Code Draw(float fraction);

    /// Null while it is closed.
    ScriptEngineId ScriptsId() const;
    uint64_t ErrorCount() const;

    LocalState& State() { return *state; }

private:
    Code Start();
    /// Runs local modules. They see the frame's Input, and what they ask of the Engine waits until they are done.
    Code Run(FunctionRef<Code()> work);
    Code UpdateDerivedData();

    Game& game;
    const std::unique_ptr<LocalState> state;
};

} // namespace xg::runtime
