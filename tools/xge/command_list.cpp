#include "command_list.h"

#include "commands.generated.h"

namespace xg::tool {

#define XGE_DECLARE(Make) Command Make();
XGE_COMMANDS(XGE_DECLARE)

Array<Command> ToolCommands() {
#define XGE_MAKE(Make) Make(),
    return {XGE_COMMANDS(XGE_MAKE)};
}

Array<StringView> ToolCommandNames() {
    Array<StringView> names = {"help", "--help", "--version"};
    for (const Command& command : ToolCommands()) names.Push(command.name);
    for (const CheckoutCommand& command : kCheckoutCommands) names.Push(command.name);
    return names;
}

} // namespace xg::tool
