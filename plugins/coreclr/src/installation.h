// The one place where .NET is looked for. Games, exports, the editor and `xge doctor` all use what it finds.
#pragma once

#include <xg/platform/module.h>
#include <xg/runtime/managed_runtime.h>

#include <filesystem>

namespace xg::coreclr {

/// Its c_str() is the text that .NET's hosting functions take.
inline std::filesystem::path Native(StringView text) { return std::u8string(text.begin(), text.end()); }

class Installation {
public:
    /// The one that DOTNET_ROOT names, or else the one on the PATH, or else the system's.
    static Result<Installation> Find();

    StringView Root() const { return root; }
    Result<DotnetSdk> Sdk() const;

    /// A function of hostfxr, which stays loaded.
    template <class Function>
    Result<Function> Get(const char* name) const {
        void* const function = hostfxr.Symbol(name);
        if (!function)
            return Fail(Code::VersionMismatch, "C# needs the .NET 10 SDK, and the .NET in {} is older", root);
        return reinterpret_cast<Function>(function);
    }

private:
    String root;
    SharedLibrary hostfxr;
};

} // namespace xg::coreclr
