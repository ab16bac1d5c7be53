// Ticks that several machines run together. Each machine guesses some of a tick's input, so the tick may be run again,
// and nothing that only one machine knows may reach it. See "For a plugin" in docs/online.md.
#pragma once

#include <xg/runtime/engine.h>

namespace xg {

/// The name of a tick's input that marks it as such a tick. Its two bytes are what IsHeadless and IsAutoplay then give.
inline constexpr StringView kTogetherInput = "xg.together";

enum class TogetherStage : uint32_t {
    Alone,
    Waiting, ///< for the others: no tick runs, and modules start as they will on every machine
    Playing, ///< the driver runs the ticks
};

struct TogetherTick {
    uint32_t size = sizeof(TogetherTick);
    /// The players who sit at this machine, a bit for each. The first of them holds its first gamepad.
    uint32_t seats = 0;
    /// Running it discards what this tick and all later ones did before.
    uint64_t number = 0;
    bool isRepeated = false;
    /// It is too far in the past to be heard or felt.
    bool isQuiet = false;
    /// One machine is. Only that one tells shared modules how their requests went.
    bool isLead = false;
};

/// Called once a frame, at every stage, with the ticks that the clock says are due and the time that has passed.
using TogetherDriver = Function<Code(uint32_t due, double seconds)>;

} // namespace xg

// For any plugin.

/// Whether shared modules are running such a tick, live or replayed, or are starting for one.
XG_API bool xg_together_is_ticking(xg::EngineId engine);
/// For an effect that must be prompt, such as a rumble. Whether to cause it now: false if an earlier run of about this
/// tick caused one with the same key. In any other kind of tick it returns `otherwise`.
XG_API bool xg_together_is_new(xg::EngineId engine, uint64_t key, bool otherwise);
/// For an effect that cannot be taken back, such as a write. It runs once the tick is confirmed, and never if the guess
/// was wrong. In any other kind of tick it runs at once.
XG_API void xg_together_when_confirmed(xg::EngineId engine, xg::Function<void()>* effect);
/// While a plugin's `create` runs. While playing, `read` is called each time that the Input has been made from this
/// machine's own devices, which the ticks do not see.
XG_API xg::Code xg_together_setup_reader(xg::EngineId engine, xg::Function<xg::Code()>* read);

// For the one plugin that drives the ticks. All but the first are for between ticks.

/// While a plugin's `create` runs.
XG_API xg::Code xg_together_setup_driver(xg::EngineId engine, xg::TogetherDriver* driver);
/// Unless it is Alone, RunOptions::ticks and a module's Quit are for the driver to act on, through confirmed ticks.
XG_API xg::Code xg_together_set_stage(xg::EngineId engine, xg::TogetherStage stage);
/// Adds or removes the project's bot, which is part of the state.
XG_API xg::Code xg_together_set_bot(xg::EngineId engine, bool hasBot);
/// Makes the Input from the events that wait, and calls the readers.
XG_API xg::Code xg_together_read_devices(xg::EngineId engine);
XG_API xg::Code xg_together_tick(xg::EngineId engine, const xg::TogetherTick* tick);
/// Whether the tick asked for something, such as a save, that needs the game to be as that tick left it.
XG_API bool xg_together_needs_state(xg::EngineId engine, uint64_t tick);
/// Causes the effects that waited for the tick, unless it has been confirmed before.
XG_API xg::Code xg_together_confirm(xg::EngineId engine, uint64_t tick);
/// Sets the number of ticks that the report gives.
XG_API xg::Code xg_together_count_ticks(xg::EngineId engine, uint64_t ticks);
