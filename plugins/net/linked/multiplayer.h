#pragma once

#include <xg/net/network.h>
#include <xg/render/canvas.h>

#include <optional>

namespace xg::runtime {

/// An Engine's Network, when it has one, and what the loop does differently in a session.
class Multiplayer {
public:
    Code Open(const NetworkDesc& desc);
    /// Hosts or connects, if the options say so.
    Code Start();

    // In each tick.
    Code Receive();
    Code NoteMoves(float stepSeconds) { return network ? network->NoteMoves(stepSeconds).GetError() : Code::Ok; }
    Code Send() { return network ? network->Send().GetError() : Code::Ok; }

    /// Before the first tick. It fails if a client cannot join.
    Code AwaitJoining();
    /// After the last. It waits a moment for the last calls to run, and for clients to have the final state.
    Code AwaitSettling();

    /// Ticks then keep to the clock, even when headless.
    bool InSession() const { return network && network->State() != NetState::Offline && !network->Status().isReplayed; }
    float Pace() const { return network ? network->Status().pace : 1; }
    /// The session that the command line joined is over.
    bool HasEnded() const { return ending.has_value(); }
    Code Outcome() const { return ending ? ending->outcome : Error(); }

    /// As JSON; empty when there is no session to report.
    Result<String> Report() const;
    void DrawStatistics(Canvas& canvas) const;

    std::optional<Network> network;
    bool showsStatistics = false;

private:
    struct Ending {
        Error outcome;
        String report;
    };

    /// Exchanges packets at the tick rate, with the game standing still.
    Code IdleWhile(FunctionRef<bool()> condition);

    NetOptions options;
    float tickRate = 60;
    std::optional<Ending> ending;
};

} // namespace xg::runtime
