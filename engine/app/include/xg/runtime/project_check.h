#pragma once

#include <xg/runtime/project.h>
#include <xg/scene/scenes.h>

XG_API xg::Code xg_project_check(xg::StringView folder, xg::StringView gameLibrary,
                                 xg::Array<xg::SceneProblem>* problems,
                                 xg::FunctionRef<xg::Code(const xg::ProjectConfig&, xg::TypeRegistryId)> checkMore);

namespace xg {

/// Appends what is wrong with project.json, its module types and their fields, and starts no module. Then, while the
/// project's code is still loaded, it calls checkMore with every type that a scene may use. It fails only if the
/// project or its library cannot be opened at all.
inline Result<> CheckProject(StringView folder, StringView gameLibrary, Array<SceneProblem>& problems,
                             FunctionRef<Code(const ProjectConfig& config, TypeRegistryId types)> checkMore = {}) {
    return Check(xg_project_check(folder, gameLibrary, &problems, checkMore));
}

} // namespace xg
