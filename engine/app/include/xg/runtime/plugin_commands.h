// The options and commands that plugins declare. See docs/command-line.md.
#pragma once

#include <xg/runtime/command_line.h>
#include <xg/runtime/plugin_catalog.h>

namespace xg {

struct CommandDesc {
    uint32_t size = sizeof(CommandDesc);
    StringView name; ///< in lower case, with any digits and hyphens
    StringView summary;
    /// As help shows them, which also says how many there may be: "MAP", "[MAP]" or "FILE...". They do not include the
    /// project, and a command that plays has none.
    StringView operands;
    /// What follows "xge NAME" in a typical use.
    StringView example;
    /// For a command that plays: the options of `xge run` that it has too. It always has those of other plugins.
    Span<const StringView> takes;
};

struct DeclaredCommand {
    uint32_t size = sizeof(DeclaredCommand);
    /// It is a kind of `xge run`.
    bool plays = false;
    StringView plugin;
    const CommandDesc* desc = nullptr;
};

using CommandWork = Function<Code(const CommandArguments* arguments)>;
using LaunchWork = Function<Code(RunOptions* options)>;

} // namespace xg

// While a plugin's `declare` runs. Here and below, an empty `command` means `xge run`.
XG_API xg::Code xg_declare_option(xg::PluginCatalogId catalog, xg::StringView command, const xg::CommandOption* option);
XG_API xg::Code xg_declare_launch(xg::PluginCatalogId catalog, xg::LaunchWork* prepare);
XG_API xg::Code xg_declare_command(xg::PluginCatalogId catalog, const xg::CommandDesc* desc, xg::CommandWork* run);
XG_API xg::Code xg_declare_run_command(xg::PluginCatalogId catalog, const xg::CommandDesc* desc,
                                       xg::LaunchWork* prepare);

XG_API void xg_catalog_visit_options(xg::PluginCatalogId catalog, xg::StringView command,
                                     xg::FunctionRef<void(xg::StringView plugin, const xg::CommandOption*)> visit);
XG_API void xg_catalog_visit_commands(xg::PluginCatalogId catalog,
                                      xg::FunctionRef<void(const xg::DeclaredCommand*)> visit);
XG_API xg::Code xg_catalog_prepare_launch(xg::PluginCatalogId catalog, xg::StringView command, xg::RunOptions* options);
XG_API xg::Code xg_catalog_run_command(xg::PluginCatalogId catalog, xg::StringView command,
                                       const xg::CommandArguments* arguments);

namespace xg {

/// For a program with a command line: that part of a catalog. The texts that it gives last as long as the catalog.
class PluginCommands {
public:
    explicit PluginCommands(const PluginCatalog& catalog) : id(catalog.Id()) {}

    void ForEachCommand(FunctionRef<void(const DeclaredCommand&)> visit) const {
        xg_catalog_visit_commands(id, [&](const DeclaredCommand* command) { visit(*command); });
    }
    /// A command's own options. With no command, those that the plugins add to `xge run`.
    void ForEachOption(StringView command, FunctionRef<void(StringView plugin, const CommandOption&)> visit) const {
        xg_catalog_visit_options(id, command,
                                 [&](StringView plugin, const CommandOption* option) { visit(plugin, *option); });
    }

    /// Lets each plugin act on `options.arguments`, and then the command that plays, if one is named.
    Result<> PrepareLaunch(StringView command, RunOptions& options) const {
        return Check(xg_catalog_prepare_launch(id, command, &options));
    }
    /// For a command that does not play.
    Result<> Run(StringView command, const CommandArguments& arguments) const {
        return Check(xg_catalog_run_command(id, command, &arguments));
    }

private:
    PluginCatalogId id;
};

} // namespace xg
