// The commands that belong to no plugin.
#pragma once

#include "command.h"

namespace xg::tool {

/// One for each file in commands/.
Array<Command> ToolCommands();

struct CheckoutCommand {
    StringView name, operands, summary;
};

/// The ./xge script does these itself.
inline constexpr CheckoutCommand kCheckoutCommands[] = {
    {"test", "[SUITE[.FILE]]", "Runs the tests; --preset NAME or --windows picks the build"},
    {"lint", "[--fix] [PATH...]", "Checks formatting, then runs clang-tidy"},
    {"bench", "[NAME [ROWS]]", "Runs benchmarks"},
    {"install", "PREFIX", "Installs the tool, libraries, headers and CMake package"},
    {"package", "", "Makes an archive of an installation"},
    {"env", "COMMAND...", "Runs a command in the toolchain"},
};

/// Every first word that xge itself acts on.
Array<StringView> ToolCommandNames();

} // namespace xg::tool
