#include "server_service.h"

#include <xg/platform/system.h>

#include <algorithm>

namespace xg::runtime {

Result<> ServerService::Create(PluginSetup& setup, Network& served, uint32_t places) {
    const RunOptions& options = setup.Options();
    if (!options.arguments.Has(kStartedByServe)) return {};
    XG_TRY_ASSIGN(FleetService started, FleetService::Start(options.arguments, options.exported));
    service.emplace(std::move(started));
    network = &served;
    entities = &setup.Get<ecs::Entities>();
    scripts = setup.Scripts().Id();
    maxPlayers = places;

    XG_TRY(setup.AddStep({.name = "service", .phase = Phase::Receive, .before = "network receive"},
                         [this](const Step&) { return BeginTick(); }));
    XG_TRY(setup.AddStep({.name = "service timing", .phase = Phase::Present},
                         [this](const Step&) { secondsInTicks += NowSeconds() - tickBeganAt; }));
    return setup.OnPacing([this](Pacing& pacing) { pacing.hasEnded |= isOver; });
}

Result<> ServerService::BeginTick() {
    tickBeganAt = NowSeconds();
    const NetStatus& status = network->Status();
    isOver = !service->Beat(!status.players.empty(), [this](FleetMetrics& metrics) { Measure(metrics); });
    return service->IsDraining() && status.state == NetState::Serving ? network->Drain() : Result<>();
}

void ServerService::Measure(FleetMetrics& metrics) const {
    const NetStatus& status = network->Status();
    const ScriptEngine tree(scripts);
    const auto connected = static_cast<double>(std::ranges::count(status.players, true, &NetPlayer::connected));
    metrics.Gauge("players", "Players who are connected.", connected);
    metrics.Gauge("players_away", "Places that are kept for a return.", double(status.players.size()) - connected);
    metrics.Gauge("max_players", "How many places there are.", maxPlayers);
    metrics.Gauge("entities", "Entities in the world.", double(entities->Count()));
    metrics.Counter("ticks_total", "Ticks simulated.", double(tree.TickCount()));
    metrics.Counter("tick_seconds_total", "Time spent in those ticks.", secondsInTicks);
    metrics.Counter("script_errors_total", "Errors in the game's code.", double(tree.ErrorCount()));
    metrics.Counter("sent_bytes_total", "Bytes sent, without what DTLS and UDP add.", double(status.bytesSent));
    metrics.Counter("received_bytes_total", "Bytes received, likewise.", double(status.bytesReceived));
    metrics.Counter("dropped_total", "Packets, inputs and calls that were thrown away.", double(status.packetsDropped));
}

} // namespace xg::runtime
