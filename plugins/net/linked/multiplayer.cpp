#include "multiplayer.h"

#include <xg/base/log.h>
#include <xg/platform/system.h>
#include <xg/reflect/json.h>

namespace xg::runtime {
namespace {

constexpr double kSettlingSeconds = 2;
constexpr size_t kLinksShown = 8, kComponentsShown = 4;

} // namespace

Code Multiplayer::Open(const NetworkDesc& desc) {
    options = desc.options;
    tickRate = desc.tickRate;
    if (options.host && !options.connect.empty())
        return Fail(Code::InvalidArgument, "a game cannot both host and connect");
    if (!desc.config.enabled && !options.host && options.connect.empty()) return Code::Ok;
    XG_TRY_ASSIGN(Network opened, Network::Create(desc));
    network.emplace(std::move(opened));
    return Code::Ok;
}

Code Multiplayer::Start() {
    if (options.host) return network->Host().GetError();
    return options.connect.empty() ? Code::Ok : network->Connect(options.connect).GetError();
}

Code Multiplayer::Receive() {
    if (!network) return Code::Ok;
    XG_TRY(network->Receive());
    if (network->State() < NetState::Ended || options.connect.empty() || ending) return Code::Ok;
    // Now, because the game may clear the session away as soon as it sees this.
    XG_TRY_ASSIGN(String report, Report());
    const NetStatus& status = network->Status();
    if (status.state == NetState::Ended) LogInfo("{}", status.problem);
    ending = {status.state == NetState::Failed ? Error{Code::Io, status.problem} : Error(), std::move(report)};
    return Code::Ok;
}

Code Multiplayer::IdleWhile(FunctionRef<bool()> condition) {
    for (; condition(); SleepSeconds(1 / tickRate)) {
        XG_TRY(Receive());
        XG_TRY(Send());
    }
    return Code::Ok;
}

Code Multiplayer::AwaitJoining() {
    if (!network) return Code::Ok;
    XG_TRY(IdleWhile([&] { return network->State() == NetState::Joining && !InterruptRequested(); }));
    return Outcome();
}

Code Multiplayer::AwaitSettling() {
    if (!InSession()) return Code::Ok;
    XG_TRY(network->StopRunningCalls());
    const double deadline = NowSeconds() + kSettlingSeconds;
    return IdleWhile([&] { return !network->IsSettled() && NowSeconds() < deadline; });
}

Result<String> Multiplayer::Report() const {
    if (ending) return ending->report;
    if (!InSession()) return String();
    XG_TRY_ASSIGN(const uint64_t hash, network->ReplicatedHash());
    XG_TRY_ASSIGN(const String statistics, ToJson(network->Statistics(), {.compact = true}));
    const NetStatus& status = network->Status();
    return Format(R"({{
    "role": "{}",
    "player": {},
    "port": {},
    "server_tick": {},
    "replicated_hash": "{:x}",
    "statistics": {}
  }})",
                  network->HasAuthority() ? "server" : "client", status.player, status.port, status.tick, hash,
                  statistics);
}

void Multiplayer::DrawStatistics(Canvas& canvas) const {
    if (!showsStatistics || !InSession()) return;
    const NetStatistics statistics = network->Statistics();
    String text = network->HasAuthority() ? Format("serving on port {}", network->Status().port)
                                          : Format("{} corrections", statistics.corrections);
    for (const LinkStatistics& link : Span<const LinkStatistics>(statistics.links).Slice(0, kLinksShown)) {
        if (!link.connected) continue;
        text += Format("\nplayer {} {}:  {:.0} ms,  {:.1}% lost,  {} entities,  {} kB out,  {} kB in", link.player,
                       link.name, link.roundTripMs, link.loss * 100, link.entities, link.bytesSent / 1000,
                       link.bytesReceived / 1000);
        for (const ComponentTraffic& part : Span<const ComponentTraffic>(link.components).Slice(0, kComponentsShown))
            text += Format("\n      {}  {:.1} kB", part.type, static_cast<double>(part.bytes) / 1000);
    }
    constexpr Vec2 kMargin{10, 10};
    const TextStyle style{.size = 16};
    const Vec2 size = canvas.MeasureText(text, style) + kMargin * 2, corner{kMargin.x, -kMargin.y - size.y};
    canvas.SetView({.anchor = {0, 1}, .height = 720});
    canvas.AddRect(corner, size, {0, 0, 0, 0.8f});
    canvas.AddText(text, corner + kMargin, style);
    canvas.SetView({});
}

} // namespace xg::runtime
