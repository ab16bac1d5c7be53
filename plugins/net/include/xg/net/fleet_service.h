// What a program that runs in a fleet owes to whatever supervises it: health checks, metrics, JSON logs, draining on
// SIGTERM, and reports to Agones. A dedicated server and the relay each have one. See docs/fleets.md.
#pragma once

#include <xg/base/function.h>
#include <xg/base/handle.h>
#include <xg/base/result.h>
#include <xg/runtime/command_line.h>

namespace xg {
enum class FleetServiceId : uint64_t {};
}

XG_API void xg_fleet_visit_options(xg::FunctionRef<void(const xg::CommandOption*)> visit);
XG_API xg::Code xg_fleet_start(const xg::CommandArguments* arguments, bool drainsByDefault,
                               xg::FleetServiceId* service);
XG_API xg::Code xg_fleet_destroy(xg::FleetServiceId service);
XG_API bool xg_fleet_beat(xg::FleetServiceId service, bool hasPlayers, xg::FunctionRef<void(xg::String*)> measure);
XG_API bool xg_fleet_is_draining(xg::FleetServiceId service);

namespace xg {

/// Appends to a text in Prometheus' format. Each name gains the prefix "xge_". A counter's should end in "_total".
class FleetMetrics {
public:
    explicit FleetMetrics(String& out) : text(out) {}

    void Gauge(StringView name, StringView help, double value) { Add(name, help, "gauge", value); }
    void Counter(StringView name, StringView help, double value) { Add(name, help, "counter", value); }

private:
    void Add(StringView name, StringView help, StringView type, double value) {
        text += Format("# HELP xge_{} {}\n# TYPE xge_{} {}\nxge_{} {}\n", name, help, name, type, name, value);
    }

    String& text;
};

/// It takes over the process's signals and log. When it goes, Agones is told that the service has shut down.
class FleetService {
public:
    /// For the command that runs it: --status-port, --status-listen, --log-format and --drain-seconds.
    static Array<CommandOption> Options() {
        Array<CommandOption> options;
        xg_fleet_visit_options([&](const CommandOption* option) { options.Push(*option); });
        return options;
    }

    /// It is then healthy, and not yet ready. With a status port or Agones, it drains whatever the second argument.
    static Result<FleetService> Start(const CommandArguments& arguments, bool drainsByDefault = true) {
        FleetServiceId started{};
        XG_TRY(xg_fleet_start(&arguments, drainsByDefault, &started));
        FleetService service;
        service.id = decltype(service.id)(started);
        return service;
    }

    /// Call it at least once a second from the loop that does the work, from the moment that it listens. It never
    /// waits, and calls `measure` a few times a second at most. False means stop: it has drained, or was interrupted.
    bool Beat(bool hasPlayers, FunctionRef<void(FleetMetrics&)> measure) {
        return xg_fleet_beat(id.Get(), hasPlayers, [&](String* text) {
            FleetMetrics metrics(*text);
            measure(metrics);
        });
    }
    /// SIGTERM has come. Let nobody new in, and let those who are here play on.
    bool IsDraining() const { return xg_fleet_is_draining(id.Get()); }

private:
    Owned<FleetServiceId, xg_fleet_destroy> id;
};

} // namespace xg
