#include <xg/base/log_format.h>
#include <xg/net/fleet_service.h>
#include <xg/net/supervisor.h>
#include <xg/platform/system.h>
#include <xg/platform/termination.h>

#include <memory>
#include <optional>

using namespace xg;

namespace {

/// Kubernetes kills a pod 30 seconds after SIGTERM, unless it is told otherwise.
constexpr uint64_t kUsualDrainSeconds = 25;
constexpr double kSecondsBetweenMeasures = 0.25;
constexpr StringView kAgonesPortVariable = "AGONES_SDK_HTTP_PORT";
constexpr uint64_t kServiceHandleKind = HashName("xg::FleetServiceId");

/// Zero when there is no Agones.
Result<uint32_t> ReadAgonesPort() {
    const String text = GetEnvironment(kAgonesPortVariable);
    const uint64_t port = xg_argument_integer(text, 0);
    if (!text.empty() && (port == 0 || port > UINT16_MAX))
        return Fail(Code::InvalidArgument, "{} is \"{}\", which is not a port", kAgonesPortVariable, text);
    return static_cast<uint32_t>(port);
}

class RunningService {
public:
    ~RunningService() {
        if (supervisor) table->close(supervisor);
    }

    Result<> Start(const CommandArguments& arguments, bool drainsByDefault) {
        xg_log_use_json(arguments.Text("--log-format") == "json");
        const bool hasPort = arguments.Has("--status-port");
        if (arguments.Has("--status-listen") && !hasPort)
            return Fail(Code::InvalidArgument, "--status-listen needs --status-port");
        XG_TRY_ASSIGN(const uint32_t agonesPort, ReadAgonesPort());
        const bool isSupervised = hasPort || agonesPort != 0;

        drainSeconds = arguments.Integer("--drain-seconds", drainsByDefault || isSupervised ? kUsualDrainSeconds : 0);
        if (drainSeconds > 0) {
            DeferTermination();
        } else {
            CatchInterrupts();
        }
        if (!isSupervised) return {};
        return OpenSupervisor({.address = arguments.Text("--status-listen", "127.0.0.1"),
                               .port = hasPort ? static_cast<int32_t>(arguments.Integer("--status-port")) : -1,
                               .agonesPort = agonesPort});
    }

    bool Beat(bool hasPlayers, FunctionRef<void(String*)> measure) {
        const double now = NowSeconds();
        const bool beginsToDrain = !IsDraining() && TerminationRequested();
        if (beginsToDrain) drainEndsAt = now + static_cast<double>(drainSeconds);
        if (supervisor && (beginsToDrain || now >= nextMeasureAt)) Publish(now, measure);
        if (beginsToDrain)
            LogInfo("draining: nobody new is let in, and players have {} seconds to finish", drainSeconds);
        const bool isDrained = IsDraining() && (!hasPlayers || now >= *drainEndsAt);
        return !isDrained && !InterruptRequested();
    }

    bool IsDraining() const { return drainEndsAt.has_value(); }

private:
    Result<> OpenSupervisor(const SupervisorDesc& desc) {
        if (XG_WINDOWS) return Fail(Code::Unsupported, "--status-port and Agones are for Linux");
        XG_TRY_ASSIGN(library, Module::Load("fleet"));
        XG_TRY_ASSIGN(table, library.Find<SupervisorTable>());
        int32_t port = 0;
        XG_TRY(table->open(&desc, &supervisor, &port));
        if (desc.port >= 0) LogInfo("health checks and metrics are on {} port {}", desc.address, port);
        return {};
    }

    void Publish(double now, FunctionRef<void(String*)> measure) {
        nextMeasureAt = now + kSecondsBetweenMeasures;
        String text;
        FleetMetrics metrics(text);
        metrics.Gauge("uptime_seconds", "Time since the service started.", now - startedAt);
        metrics.Gauge("draining", "1 once SIGTERM has come.", IsDraining() ? 1 : 0);
        metrics.Gauge("resident_bytes", "Memory in use.", static_cast<double>(ResidentBytes()));
        measure(&text);
        table->publish(supervisor, !IsDraining(), text);
    }

    Module library;
    const SupervisorTable* table = nullptr;
    void* supervisor = nullptr;
    uint64_t drainSeconds = 0;
    double startedAt = NowSeconds(), nextMeasureAt = 0;
    std::optional<double> drainEndsAt;
};

RunningService* FindRunningService(FleetServiceId id) {
    return static_cast<RunningService*>(xg_handle_find(kServiceHandleKind, static_cast<uint64_t>(id)));
}

} // namespace

void xg_fleet_visit_options(FunctionRef<void(const CommandOption*)> visit) {
    using Option = CommandOption;
    const Option options[] = {
        Option::Integer("--status-port", "answer health checks and metrics there; 0 lets the system choose", 0,
                        UINT16_MAX),
        Option::Text("--status-listen", "ADDRESS", "of that port, such as 0.0.0.0 for all; by default only loopback"),
        Option::Choice("--log-format", "text|json", "of the log on standard error; by default text"),
        Option::Integer("--drain-seconds", "the longest that SIGTERM waits for players to leave", 0, 86400),
    };
    for (const Option& option : options) visit(&option);
}

Code xg_fleet_start(const CommandArguments* arguments, bool drainsByDefault, FleetServiceId* service) {
    return Guard([&]() -> Result<> {
        auto running = std::make_unique<RunningService>();
        XG_TRY(running->Start(*arguments, drainsByDefault));
        *service = FleetServiceId{xg_handle_create(kServiceHandleKind, running.release())};
        return {};
    });
}

Code xg_fleet_destroy(FleetServiceId service) {
    auto* running = static_cast<RunningService*>(xg_handle_destroy(kServiceHandleKind, static_cast<uint64_t>(service)));
    if (!running) return Fail(Code::InvalidHandle, "the FleetService is null or destroyed");
    delete running;
    return Code::Ok;
}

bool xg_fleet_beat(FleetServiceId service, bool hasPlayers, FunctionRef<void(String*)> measure) {
    RunningService* running = FindRunningService(service);
    return running && running->Beat(hasPlayers, measure);
}

bool xg_fleet_is_draining(FleetServiceId service) {
    const RunningService* running = FindRunningService(service);
    return running && running->IsDraining();
}
