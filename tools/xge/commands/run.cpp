#include "../launch.h"
#include "../project_code.h"
#include "../run_options.h"

namespace xg::tool {

Command RunCommand() {
    Command command{.name = "run",
                    .summary = "play a project; with none, the arena sample",
                    .operands = "[PROJECT]",
                    .options = DisplayOptions(),
                    .example = "my_game --watch"};
    command.options.Append({
        Option::Integer("--seed", "of the random streams, in place of the project's"),
        Option::Flag("--autoplay", "let the project's bot play"),
        Option::Choice("--scripts", "coreclr|nativeaot", "what runs the project's C#"),
        Option::Text("--load", "FILE", "start from a saved game"),
        Option::Text("--save", "FILE", "save the game at the end"),
        LibraryOption(),
    });
    command.options.Append(RecordOptions());
    return command;
}

} // namespace xg::tool
