// For tools that are partly C#: the module "coreclr" offers this beside its script host.
#pragma once

#include <xg/base/result.h>

namespace xg {

/// Absolute paths within one installation of .NET.
struct DotnetSdk {
    String program; ///< dotnet itself
    String folder;  ///< of its newest SDK, which is named by its version
};

struct ManagedRuntime {
    static constexpr const char* kInterfaceName = "xg.ManagedRuntime";
    uint32_t size = sizeof(ManagedRuntime);
    /// Starts .NET if need be, and finds a static method marked UnmanagedCallersOnly. `assembly` is a path without
    /// ".dll", which has a runtimeconfig.json beside it; `type` is such as "My.Type, MyAssembly". It is never unloaded.
    Code (*findFunction)(StringView assembly, StringView type, StringView method, void** function) = nullptr;
    /// The installation that findFunction starts. It fails unless that can build a game's C#.
    Code (*findSdk)(DotnetSdk* sdk) = nullptr;
};

} // namespace xg
