#pragma once

#include <xg/runtime/plugin_catalog.h>
#include <xg/scene/scenes.h>

XG_API xg::Code xg_project_check(xg::StringView folder, xg::StringView gameLibrary,
                                 xg::Array<xg::SceneProblem>* problems,
                                 xg::FunctionRef<xg::Code(xg::PluginCatalogId)> checkMore);

namespace xg {

/// Appends what is wrong with project.json, its plugins, its module types and their fields, and starts no module.
/// Then, while the project's code is still loaded, it calls checkMore, whose catalog has every type that a scene may
/// use. It fails only if the project or its library cannot be opened at all.
inline Result<> CheckProject(StringView folder, StringView gameLibrary, Array<SceneProblem>& problems,
                             FunctionRef<Code(const PluginCatalog& project)> checkMore = {}) {
    const auto more = [&](PluginCatalogId catalog) { return checkMore ? checkMore(PluginCatalog(catalog)) : Code::Ok; };
    return Check(xg_project_check(folder, gameLibrary, &problems, more));
}

} // namespace xg
