#include "../net_options.h"
#include "../project_code.h"
#include "../run_options.h"

#include <xg/platform/system.h>

namespace xg::tool {
namespace {

Outcome Run(const Arguments& arguments) {
    const Result<NetOptions> net = ReadNetOptions(arguments);
    if (!net) return Outcome::WrongUsage(net.Message());
    RunOptions options = ReadRunOptions(arguments);
    options.net = *net;
    options.reportCrashes = true;
    XG_TRY_ASSIGN(Engine engine, OpenProject(arguments, options));
    CatchInterrupts();
    return PlayToEnd(engine);
}

} // namespace

Command RunCommand() {
    Command command{.name = "run",
                    .summary = "play a project; with none, the arena sample",
                    .operands = "[PROJECT]",
                    .options = DisplayOptions(),
                    .run = Run,
                    .example = "my_game --watch"};
    command.options.Append({
        Option::Integer("--seed", "of the random streams, in place of the project's"),
        Option::Flag("--autoplay", "let the project's bot play"),
        Option::Choice("--scripts", "coreclr|nativeaot", "what runs the project's C#"),
        Option::Text("--load", "FILE", "start from a saved game"),
        Option::Text("--save", "FILE", "save the game at the end"),
        LibraryOption(),
        Option::Text("--connect", "HOST:PORT", "join a server"),
        Option::Flag("--host", "let others join this game"),
        Option::Text("--name", "TEXT", "of the player, which no other player may have"),
    });
    command.options.Append(RecordOptions());
    command.options.Append(NetworkOptions());
    return command;
}

} // namespace xg::tool
