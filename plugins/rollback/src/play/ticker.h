#pragma once

#include "config.h"
#include "frames.h"

#include <xg/runtime/kept_ticks.h>
#include <xg/runtime/plugin.h>
#include <xg/runtime/provisional_ticks.h>
#include <xg/scene/smoothing.h>

namespace xg::rollback {

/// All the input of one tick. A note is a TickValue: its name, and then its bytes.
struct TickInput {
    Buffer row;
    std::vector<Buffer> notes;
};

/// The name of a note by which a machine asks for the bot, in a room that was started without it.
inline constexpr StringView kBotNote = "xg.bot";

/// Runs an Engine's ticks on given input, back and forth. "Tick N" is the state after N of them.
class Ticker {
public:
    Ticker(PluginSetup& setup, const RollbackConfig& settings);

    /// What IsHeadless and IsAutoplay give on every machine.
    void Open(bool isHeadless, bool hasBot);
    /// Begins from the game as it is.
    Result<> BeginHere(uint64_t tick);
    /// Begins, or begins again, from another machine's state.
    Result<> BeginFrom(uint64_t tick, Bytes state);
    /// Leaves the game at its latest confirmed tick, to go on alone.
    Result<> End();
    bool HasBegun() const { return hasBegun; }

    /// Adds the bot if the input asks for it. That cannot be undone, so the input must be fixed, and `now` confirmed.
    Result<> AdmitBot(const TickInput& given);
    /// Runs the tick that follows `now`.
    Result<> Simulate(Bytes rowBefore, const TickInput& input, bool isQuiet);
    Result<> GoBack(uint64_t tick);
    /// The latest run of the tick after `confirmed` was right. It may go back, to act on what that tick asked for.
    Result<> Confirm();

    /// Takes the events that wait, for the next tick that this machine has input for.
    Result<> ReadDevices();
    const Input& Devices() const { return input; }
    /// Calls `take(note, isExclusive)` for what else this machine has for the ticks.
    Result<> TakeNotes(FunctionRef<void(Bytes, bool)> take) const;

    const Engine engine;
    const KeptTicks states;
    const Frames frames;
    /// The state is that of `now`, and the furthest that it has been is `head`.
    uint64_t now = 0, head = 0, confirmed = 0;
    uint64_t confirmedHash = 0;
    uint32_t seats = 0;
    bool isLead = false;

private:
    /// The Input and the events that wait are this machine's. The work sees and keeps none of them.
    Result<> Sheltered(FunctionRef<Result<>()> work);
    Result<> KeepWithBot(uint64_t tick, bool hasBot);
    Result<> Resume(uint64_t tick, StringView cause);
    void NotePoses();
    Result<> SmoothPoses();

    const RollbackConfig& config;
    ecs::World& world;
    Input& input;
    InputQueue& queue;
    const bool followsBot, draws;
    std::array<uint8_t, 2> traits{};
    bool hasBegun = false;

    Array<ResolvedAction> resolved;
    Array<TickValue> values;
    /// Where things were at `head`, before going back.
    Array<PoseBeforeCorrection> poses;
};

} // namespace xg::rollback
