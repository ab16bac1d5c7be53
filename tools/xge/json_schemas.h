#pragma once

#include <xg/runtime/plugin_catalog.h>

namespace xg::tool {

/// Writes NAME.schema.json into the folder, for completion in editors: for the project, for scenes, and for each key
/// of project.json that names a plugin's file.
Result<> WriteJsonSchemas(const PluginCatalog& project, StringView folder);

} // namespace xg::tool
