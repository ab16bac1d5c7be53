// The C functions behind plugins' options and commands.
#include "catalog.h"

#include <script/internal/tables.h>

#include <charconv>

using namespace xg;
using namespace xg::runtime;

namespace {

template <class T>
T ReadNumber(StringView text, T otherwise) {
    T value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() ? value : otherwise;
}

} // namespace

uint64_t xg_argument_integer(StringView text, uint64_t otherwise) { return ReadNumber(text, otherwise); }
double xg_argument_number(StringView text, double otherwise) { return ReadNumber(text, otherwise); }

Code xg_declare_option(PluginCatalogId id, StringView command, const CommandOption* option) {
    return Catalogs::With(id, [&](Catalog& catalog) -> Code {
        XG_TRY(catalog.ExpectDeclaring());
        return catalog.commandLine.AddOption(catalog.Current(), command, CopyTable(*option));
    });
}

Code xg_declare_launch(PluginCatalogId id, LaunchWork* prepare) {
    return Catalogs::With(id, [&](Catalog& catalog) -> Code {
        XG_TRY(catalog.ExpectDeclaring());
        catalog.commandLine.launchWork.push_back(std::move(*prepare));
        return Code::Ok;
    });
}

Code xg_declare_command(PluginCatalogId id, const CommandDesc* desc, CommandWork* run) {
    return Catalogs::With(id, [&](Catalog& catalog) -> Code {
        XG_TRY(catalog.ExpectDeclaring());
        return catalog.commandLine.AddCommand(catalog.Current(), CopyTable(*desc), std::move(*run), {});
    });
}

Code xg_declare_run_command(PluginCatalogId id, const CommandDesc* desc, LaunchWork* prepare) {
    return Catalogs::With(id, [&](Catalog& catalog) -> Code {
        XG_TRY(catalog.ExpectDeclaring());
        return catalog.commandLine.AddCommand(catalog.Current(), CopyTable(*desc), {}, std::move(*prepare));
    });
}

void xg_catalog_visit_options(PluginCatalogId id, StringView command,
                              FunctionRef<void(StringView plugin, const CommandOption*)> visit) {
    Catalogs::With(id, [&](Catalog& catalog) {
        const CommandTable::Command* found = catalog.commandLine.Find(command);
        if (!found && !command.empty()) return;
        for (const CommandTable::Option& option : found ? found->options : catalog.commandLine.runOptions)
            visit(option.plugin, &option.desc);
    });
}

void xg_catalog_visit_commands(PluginCatalogId id, FunctionRef<void(const DeclaredCommand*)> visit) {
    Catalogs::With(id, [&](const Catalog& catalog) {
        for (const CommandTable::Command& each : catalog.commandLine.commands) {
            const DeclaredCommand command{.plays = bool(each.prepare), .plugin = each.plugin, .desc = &each.desc};
            visit(&command);
        }
    });
}

Code xg_catalog_prepare_launch(PluginCatalogId id, StringView command, RunOptions* options) {
    return Catalogs::With(id, [&](Catalog& catalog) -> Code {
        const CommandTable::Command* found = catalog.commandLine.Find(command);
        if (!command.empty() && !(found && found->prepare))
            return Fail(Code::NotFound, "no plugin has a command {} that plays", command);
        for (const LaunchWork& prepare : catalog.commandLine.launchWork) XG_TRY(prepare(options));
        return found ? found->prepare(options) : Code::Ok;
    });
}

Code xg_catalog_run_command(PluginCatalogId id, StringView command, const CommandArguments* arguments) {
    return Catalogs::With(id, [&](Catalog& catalog) -> Code {
        const CommandTable::Command* found = catalog.commandLine.Find(command);
        if (!found || !found->run) return Fail(Code::NotFound, "no plugin has a command {} to run", command);
        return found->run(arguments);
    });
}
