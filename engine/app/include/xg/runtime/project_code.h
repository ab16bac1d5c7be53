// For tools: building a project's C++, and finding its saves from a copy.
#pragma once

#include <xg/base/result.h>
#include <xg/runtime/project.h>

/// Builds the project's code folder into the user's cache if it is stale, and logs what the compiler said. `library`
/// is left empty for a project with no C++.
XG_API xg::Code xg_project_build(xg::StringView folder, xg::String* library);
/// The files that the latest such build read, wherever they lie, but not those of the engine or the compiler.
XG_API xg::Code xg_project_build_inputs(xg::StringView folder, xg::Array<xg::String>* files);
/// The EngineDesc::identity with which a copy of the project finds its saves. Empty if the project has a name.
XG_API void xg_project_identity(xg::Sized<const xg::ProjectConfig> config, xg::StringView folder, xg::String* identity);
