#include "launch.h"

#include "project_code.h"
#include "run_options.h"

#include <xg/base/log.h>
#include <xg/platform/system.h>

#include <algorithm>
#include <cstdlib>

namespace xg::tool {
namespace {

bool HasOption(const Command& command, StringView name) {
    return std::ranges::count(command.options, name, &Option::name) > 0;
}

/// Gives a command that plays, and has its own options, those that it shares with `run`.
Result<> AddRunOptions(Command& command, const DeclaredCommand& declared, const Command& run,
                       const PluginCommands& plugins) {
    for (const Option& own : command.options)
        if (HasOption(run, own.name))
            return Fail(Code::AlreadyExists, "the option {} of {} belongs to xge run", own.name, command.name);
    Array<StringView> taken(declared.desc->takes);
    for (const StringView name : taken)
        if (!HasOption(run, name))
            return Fail(Code::NotFound, "{} takes {}, which is not an option of xge run", command.name, name);
    plugins.ForEachOption({}, [&](StringView plugin, const Option& option) {
        if (plugin != declared.plugin) taken.Push(option.name);
    });
    for (const Option& option : run.options)
        if (std::ranges::count(taken, option.name) > 0) command.options.Push(option);
    return {};
}

} // namespace

Result<> AddDeclaredOptions(Command& command, const DeclaredCommand& declared, const Command& run,
                            const PluginCatalog& catalog) {
    const PluginCommands plugins(catalog);
    plugins.ForEachOption(declared.desc->name, [&](StringView, const Option& option) { command.options.Push(option); });
    return declared.plays ? AddRunOptions(command, declared, run, plugins) : Result<>();
}

Result<Command> RunCommandFor(const PluginCatalog& catalog) {
    Command run = RunCommand();
    Result<> unique;
    PluginCommands(catalog).ForEachOption({}, [&](StringView plugin, const Option& option) {
        if (std::ranges::count(run.options, option.name, &Option::name) > 0)
            unique = Fail(Code::AlreadyExists, "the plugin {}: the option {} belongs to xge", plugin, option.name);
        run.options.Push(option);
    });
    XG_TRY(unique);
    return run;
}

Result<> UnlessForHelp(const Result<>& opened, Span<const String> words) {
    if (opened || !AsksForHelp(words)) return opened.GetError();
    LogWarning("{}", opened.Message());
    return {};
}

Result<Launcher> Launcher::Open() {
    XG_TRY_ASSIGN(PluginCatalog catalog, PluginCatalog::Open());
    Launcher launcher(std::move(catalog));
    launcher.TakeSecrets(); // before a compiler builds the project's plugins
    return launcher;
}

Result<> Launcher::OpenProjectPlugins(StringView folder) {
    XG_TRY_ASSIGN(PluginCatalog catalog, PluginCatalog::Open(folder));
    project.emplace(std::move(catalog));
    TakeSecrets();
    return {};
}

void Launcher::TakeSecrets() {
    const auto take = [&](StringView, const Option& option) {
        const String variable = option.name;
        // GetEnvironment cannot tell empty from unset.
        if (option.kind != Option::Kind::Secret || !std::getenv(variable.c_str())) return;
        secrets.Push({variable, GetEnvironment(variable)});
        SetEnvironment(variable, {});
    };
    const PluginCommands plugins(Catalog());
    plugins.ForEachOption({}, take);
    plugins.ForEachCommand([&](const DeclaredCommand& command) { plugins.ForEachOption(command.desc->name, take); });
}

Arguments Launcher::WithSecrets(Arguments arguments) const {
    arguments.options.Append(secrets);
    return arguments;
}

Outcome Launcher::Play(StringView command, const Arguments& arguments) const {
    RunOptions options = ReadRunOptions(arguments);
    options.arguments = WithSecrets(arguments);
    options.reportCrashes = true;
    if (const Result<> prepared = PluginCommands(Catalog()).PrepareLaunch(command, options); !prepared)
        return Outcome::WrongUsage(prepared.Message());
    XG_TRY_ASSIGN(Engine engine, OpenProject(arguments, options));
    CatchInterrupts();
    return PlayToEnd(engine);
}

Outcome Launcher::Run(StringView command, const Arguments& arguments) const {
    const Result<> done = PluginCommands(Catalog()).Run(command, WithSecrets(arguments));
    return done.GetCode() == Code::InvalidArgument ? Outcome::WrongUsage(done.Message()) : Outcome(done);
}

} // namespace xg::tool
