// What a program that runs in a fleet owes to whatever supervises it: health checks, metrics, JSON logs, draining on
// SIGTERM, and reports to Agones. A dedicated server and the relay each have one. See docs/fleets.md.
//
//     XG_TRY_ASSIGN(Service service, Service::Start(arguments));
//     ... start listening ...
//     while (service.Beat(relay.HasPlayers(), [&](Metrics& metrics) { metrics.Gauge("rooms", "Open rooms.", 3); })) {
//         relay.RefuseNewcomers(service.IsDraining());
//         relay.Step();
//     }
#pragma once

#include <xg/base/function.h>
#include <xg/base/result.h>
#include <xg/runtime/command_line.h>

#include <memory>

namespace xg::runtime {

/// Prometheus' text format. Each name gains the prefix "xge_". A counter's should end in "_total".
class Metrics {
public:
    void Gauge(StringView name, StringView help, double value) { Add(name, help, "gauge", value); }
    void Counter(StringView name, StringView help, double value) { Add(name, help, "counter", value); }

    String text;

private:
    void Add(StringView name, StringView help, StringView type, double value);
};

class Service {
public:
    /// --status-port, --status-listen, --log-format and --drain-seconds.
    static Array<CommandOption> Options();
    /// Acts on --log-format. Start does too, so this is for what is logged earlier.
    static void ChooseLog(const CommandArguments& arguments);
    /// Opens the status port, if one is asked for, and catches interrupts. It is healthy, and not yet ready.
    static Result<Service> Start(const CommandArguments& arguments, bool drainsByDefault = true);

    Service(Service&&) noexcept;
    /// Tells Agones that it has shut down.
    ~Service();

    /// Call it at least once a second from the loop that does the work, from the moment that it listens. It never
    /// blocks, and calls `measure` a few times a second at most. False means stop: the draining is over, or Ctrl+C.
    bool Beat(bool hasPlayers, FunctionRef<void(Metrics&)> measure);
    /// SIGTERM has come. Let nobody new in, and let those who are here play on.
    bool IsDraining() const;

private:
    struct State;
    explicit Service(std::unique_ptr<State> started);

    std::unique_ptr<State> state;
};

} // namespace xg::runtime
