#pragma once

#include <xg/net/fleet_service.h>
#include <xg/net/network.h>
#include <xg/runtime/plugin.h>

#include <optional>

namespace xg::runtime {

/// `xge serve` puts this among the arguments. An Engine that a program makes for itself leaves signals alone.
inline constexpr StringView kStartedByServe = "serve";

/// Makes a dedicated server a FleetService.
class ServerService {
public:
    /// It does nothing for any other game. The network must outlive the ticks.
    Result<> Create(PluginSetup& setup, Network& served, uint32_t places);

private:
    Result<> BeginTick();
    void Measure(FleetMetrics& metrics) const;

    std::optional<FleetService> service;
    Network* network = nullptr;
    const ecs::Entities* entities = nullptr;
    ScriptEngineId scripts{};
    uint32_t maxPlayers = 0;
    bool isOver = false;
    double tickBeganAt = 0, secondsInTicks = 0;
};

} // namespace xg::runtime
