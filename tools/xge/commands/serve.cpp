#include "../net_options.h"
#include "../project_code.h"
#include "../run_options.h"

#include <xg/platform/system.h>

namespace xg::tool {
namespace {

Outcome Serve(const Arguments& arguments) {
    const Result<NetOptions> net = ReadNetOptions(arguments);
    if (!net) return Outcome::WrongUsage(net.Message());
    RunOptions options = ReadRunOptions(arguments);
    options.renderer = "none";
    options.headless = true;
    options.net = *net;
    options.reportCrashes = true;
    options.net.host = options.net.dedicated = true;
    CatchInterrupts(); // before it says that it is listening
    XG_TRY_ASSIGN(Engine engine, OpenProject(arguments, options));
    return PlayToEnd(engine);
}

} // namespace

Command ServeCommand() {
    Command command{.name = "serve",
                    .summary = "run a dedicated server; clients use run --connect",
                    .operands = "[PROJECT]",
                    .options = NetworkOptions(),
                    .run = Serve,
                    .example = "my_game --port 7777"};
    command.options.Append({
        Option::Integer("--ticks", "stop after this many ticks"),
        Option::Integer("--threads", "how many the worker pool has; by default one for each core", 1, kMaxPoolThreads),
        Option::Integer("--seed", "of the random streams, in place of the project's"),
        Option::Text("--report", "FILE.json", "write the tick count, hashes and each client's statistics"),
        Option::Text("--trace", "FILE.json", "write a trace that Perfetto opens"),
        LibraryOption(),
    });
    return command;
}

} // namespace xg::tool
