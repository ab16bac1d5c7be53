#pragma once

#include <xg/runtime/plugin_files.h>

namespace xg::gameplay {

/// Lists all that is wrong with the project's *.animation.json files, or with the one that is asked for.
Result<> CheckGraphs(const FileCheck& check, PluginCatalogId catalog);

} // namespace xg::gameplay
