// For tools: building C++ for Windows, with MinGW, into the user's cache.
#pragma once

#include <xg/base/array.h>
#include <xg/base/result.h>

/// Builds a project's code folder if it is stale, and logs what the compiler said. `engine` is the folder of the
/// engine's Windows build. `dllFolders` receives the places where the DLLs that the library links to may lie.
XG_API xg::Code xg_project_cross_build(xg::StringView folder, xg::StringView engine, xg::String* library,
                                       xg::Array<xg::String>* dllFolders);
/// The same for the folder of a plugin's sources.
XG_API xg::Code xg_plugin_cross_build(xg::StringView folder, xg::StringView engine, xg::String* library,
                                      xg::Array<xg::String>* dllFolders);
