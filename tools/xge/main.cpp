#include "command_list.h"
#include "plugin_commands.h"

#include <xg/platform/system.h>

#include <algorithm>
#include <string_view>

namespace xg::tool {
namespace {

/// With the commands of that project's plugins, or else of the engine's.
Result<String> Overview(StringView project = {}) {
    XG_TRY_ASSIGN(const PluginCatalog catalog, PluginCatalog::Open(project));
    XG_TRY_ASSIGN(Array<Command> commands, CommandsOf(catalog));
    commands.Append(ToolCommands());
    std::ranges::sort(commands, {}, [](const Command& command) { return std::string_view(command.name); });

    String text = "usage: xge COMMAND [ARGUMENTS]\n\n";
    for (const Command& each : commands) text += HelpRow(Format("{} {}", each.name, each.operands), each.summary);
    text += "\nWith ./xge, in a checkout of the engine:\n";
    for (const auto& each : kCheckoutCommands) text += HelpRow(Format("{} {}", each.name, each.operands), each.summary);
    text += "\n'xge COMMAND --help' lists a command's options, and 'xge --version' gives the version.\n";
    text += "'xge --help PROJECT' and 'xge COMMAND PROJECT --help' also list what that project's plugins add.\n";
    return text;
}

Outcome Show(const Result<String>& text) {
    if (text) Print(*text);
    return text.GetError();
}

Outcome Dispatch(StringView name, Span<const String> words) {
    for (const Command& command : ToolCommands())
        if (command.name == name && command.run) return Execute(command, words, Format("xge {}", name));
    for (const CheckoutCommand& command : kCheckoutCommands)
        if (command.name == name)
            return Outcome::WrongUsage(Format("run './xge {} {}' in a checkout of the engine", name, command.operands));
    return ExecuteWithPlugins(name, words);
}

/// `words` are nothing, a project, or a command with any of its arguments.
Outcome ShowHelp(Span<const String> words) {
    if (words.empty()) return Show(Overview());
    const bool isCommand = std::ranges::count(ToolCommandNames(), words[0].View()) > 0;
    if (!isCommand && IsProject(words[0])) return Show(Overview(words[0]));
    Array<String> asked = {"--help"};
    asked.Append(words.Slice(1));
    return Dispatch(words[0], asked);
}

Outcome Main(Span<const String> words) {
    if (words.empty()) {
        XG_TRY_ASSIGN(const String overview, Overview());
        return Outcome::WrongUsage(Format("a command is missing\n{}", overview));
    }
    if (words[0] == "help" || IsHelp(words[0])) return ShowHelp(words.Slice(1));
    if (words[0] == "--version") return Show(Format("xge {}\n", xg_version()));
    return Dispatch(words[0], words.Slice(1));
}

} // namespace
} // namespace xg::tool

int main(int argc, char** argv) { return xg::tool::Conclude(xg::tool::Main(xg::ProgramArguments(argc, argv)), "xge"); }
