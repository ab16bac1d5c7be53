// Playing a project from a command line, to which its plugins add options. Both xge and an exported game do it.
#pragma once

#include "command.h"

#include <xg/runtime/plugin_commands.h>

#include <optional>

namespace xg::tool {

/// With none of the plugins' options.
Command RunCommand();
/// With them. It fails if one has the name of an option of the tool's.
Result<Command> RunCommandFor(const PluginCatalog& catalog);
/// Gives a plugin's command its own options, and those of `run` that it takes.
Result<> AddDeclaredOptions(Command& command, const DeclaredCommand& declared, const Command& run,
                            const PluginCatalog& catalog);

/// Help is still shown for a project that does not open, so a failure is then only logged.
Result<> UnlessForHelp(const Result<>& opened, Span<const String> words);

/// The plugins that have a say in one command line.
class Launcher {
public:
    /// With the engine's own plugins.
    static Result<Launcher> Open();
    /// With a project's too, which may be built first.
    Result<> OpenProjectPlugins(StringView folder);
    const PluginCatalog& Catalog() const { return project ? *project : builtIn; }

    /// `command` is a plugin's, or empty for `xge run`.
    Outcome Play(StringView command, const Arguments& arguments) const;
    /// A plugin's command that does not play.
    Outcome Run(StringView command, const Arguments& arguments) const;

private:
    explicit Launcher(PluginCatalog opened) : builtIn(std::move(opened)) {}

    void TakeSecrets();
    Arguments WithSecrets(Arguments arguments) const;

    PluginCatalog builtIn;
    std::optional<PluginCatalog> project;
    Array<Arguments::Given> secrets;
};

} // namespace xg::tool
