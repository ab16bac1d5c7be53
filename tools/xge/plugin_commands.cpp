#include "plugin_commands.h"

#include "command_list.h"
#include "launch.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>

#include <algorithm>

namespace xg::tool {
namespace {

struct PluginCommand {
    Command command;
    bool plays = true;
    /// Its plugin is a project's, so its first operand must name that project.
    bool needsProject = false;
};

bool IsBuiltIn(const PluginCatalog& catalog, StringView name) {
    bool isBuiltIn = false;
    catalog.ForEachPlugin(
        [&](const PluginInfo& plugin) { isBuiltIn |= plugin.name == name && plugin.library.empty(); });
    return isBuiltIn;
}

Result<PluginCommand> Describe(const DeclaredCommand& declared, const Command& run, const PluginCatalog& catalog) {
    const CommandDesc& desc = *declared.desc;
    if (std::ranges::count(ToolCommandNames(), desc.name) > 0)
        return Fail(Code::AlreadyExists, "the command {} belongs to xge", desc.name);
    const bool needsProject = !IsBuiltIn(catalog, declared.plugin);
    Command command{.name = desc.name, .summary = desc.summary, .operands = desc.operands, .example = desc.example};
    if (declared.plays) command.operands = run.operands;
    if (needsProject) command.operands = Format("PROJECT{}{}", desc.operands.empty() ? "" : " ", desc.operands);

    XG_TRY(AddDeclaredOptions(command, declared, run, catalog));
    return PluginCommand{command, declared.plays, needsProject};
}

/// `run` comes first.
Result<Array<PluginCommand>> DescribeAll(const PluginCatalog& catalog) {
    XG_TRY_ASSIGN(const Command run, RunCommandFor(catalog));
    Array<DeclaredCommand> declared;
    PluginCommands(catalog).ForEachCommand([&](const DeclaredCommand& command) { declared.Push(command); });
    Array<PluginCommand> commands = {{.command = run}};
    for (const DeclaredCommand& each : declared) {
        const Result<PluginCommand> command = Describe(each, run, catalog);
        if (!command) return Fail(command.GetCode(), "the plugin {}: {}", each.plugin, command.Message());
        commands.Push(*command);
    }
    return commands;
}

const PluginCommand* Find(Span<const PluginCommand> commands, StringView name) {
    for (const PluginCommand& each : commands)
        if (each.command.name == name) return &each;
    return nullptr;
}

/// Empty when there is none.
String FindProject(const Command& known, Span<const String> words) {
    for (const String& word : PossibleOperands(known, words))
        if (IsProject(word)) return word;
    return {};
}

String SuggestCommand(StringView name, Span<const PluginCommand> commands) {
    Array<StringView> names = ToolCommandNames();
    for (const PluginCommand& each : commands) names.Push(each.command.name);
    return Suggestion(name, names);
}

Outcome UnknownCommand(StringView name, Span<const PluginCommand> commands) {
    return Outcome::WrongUsage(
        Format("unknown command '{}'{} (see 'xge --help')", name, SuggestCommand(name, commands)));
}

Outcome Run(const PluginCommand& found, const Launcher& launcher, StringView project, Arguments arguments) {
    const StringView name = found.command.name;
    // It may have been the value of an option that was not known then.
    if (!project.empty() && arguments.Operand(0) != project)
        return Outcome::WrongUsage(Format("'{}' was taken for the project; name the project first", project));
    if (found.plays) return launcher.Play(name == "run" ? StringView() : name, arguments);
    if (found.needsProject) arguments.operands.RemoveAt(0);
    return launcher.Run(name, arguments);
}

} // namespace

bool IsProject(StringView folder) { return !folder.empty() && IsFile(JoinPath(folder, "project.json")); }

Result<Array<Command>> CommandsOf(const PluginCatalog& catalog) {
    XG_TRY_ASSIGN(const Array<PluginCommand> all, DescribeAll(catalog));
    Array<Command> commands;
    for (const PluginCommand& each : Span<const PluginCommand>(all).Slice(1)) commands.Push(each.command);
    return commands;
}

Result<> CheckPluginCommands(const PluginCatalog& catalog) { return DescribeAll(catalog).GetError(); }

Outcome ExecuteWithPlugins(StringView name, Span<const String> words) {
    XG_TRY_ASSIGN(Launcher launcher, Launcher::Open());
    XG_TRY_ASSIGN(const Array<PluginCommand> builtIn, DescribeAll(launcher.Catalog()));
    const PluginCommand* known = Find(builtIn, name);

    const String project = known && !known->plays ? String() : FindProject(known ? known->command : Command(), words);
    if (!project.empty()) {
        const Result<> opened = launcher.OpenProjectPlugins(project);
        if (!opened && !known)
            return SuggestCommand(name, builtIn).empty() ? Outcome(opened) : UnknownCommand(name, builtIn);
        XG_TRY(UnlessForHelp(opened, words));
    }

    XG_TRY_ASSIGN(const Array<PluginCommand> commands, DescribeAll(launcher.Catalog()));
    const PluginCommand* found = Find(commands, name);
    if (!found) return UnknownCommand(name, commands);
    return Execute(found->command, words, Format("xge {}", name),
                   [&](const Arguments& arguments) { return Run(*found, launcher, project, arguments); });
}

} // namespace xg::tool
