#pragma once

#include "settings.h"

#include <xg/runtime/plugin_files.h>

namespace xg::data {

/// The syntax of every data file, and the types of those that the game loads as it starts or that the settings list.
Result<> CheckFiles(const FileCheck& check, PluginCatalogId catalog, const Settings& settings);

} // namespace xg::data
