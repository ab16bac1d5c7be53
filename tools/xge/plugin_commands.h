// The commands that plugins have a say in: `run`, and their own.
#pragma once

#include "command.h"

#include <xg/runtime/plugin_catalog.h>

namespace xg::tool {

/// Their texts last as long as the catalog. It fails if a plugin takes a name that is the tool's.
Result<Array<Command>> CommandsOf(const PluginCatalog& catalog);
/// Only that failure.
Result<> CheckPluginCommands(const PluginCatalog& catalog);

/// Asks the engine's plugins, and those of the first project among the words. An unknown name is wrong usage.
Outcome ExecuteWithPlugins(StringView name, Span<const String> words);

bool IsProject(StringView folder);

} // namespace xg::tool
