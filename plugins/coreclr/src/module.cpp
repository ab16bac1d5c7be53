// Starts .NET, once for the process, and hands the host's table to Xge.Loader, which does the rest in C#.
#include <xg/platform.h>
#include <xg/runtime/managed_runtime.h>
#include <xg/runtime/script_host.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <vector>

namespace xg::coreclr {
namespace {

// hostfxr is found at run time, so building needs nothing of .NET. These follow hostfxr.h and coreclr_delegates.h.
using Char = std::filesystem::path::value_type;
using Initialize = int32_t (*)(const Char* runtimeConfig, const void* parameters, void** context);
using GetDelegate = int32_t (*)(void* context, int32_t kind, void** delegate);
using Close = int32_t (*)(void* context);
using LoadFunction = int32_t (*)(const Char* assembly, const Char* type, const Char* method, intptr_t signature,
                                 void* reserved, void** function);
constexpr int32_t kLoadAssemblyAndGetFunctionPointer = 5;
constexpr intptr_t kUnmanagedCallersOnly = -1;

using CreateHost = Code (*)(uint32_t abiVersion, const HostContext* context, CodeHost* host, StringView cache);

std::filesystem::path Native(StringView text) { return std::u8string(text.begin(), text.end()); }

std::vector<String> PlacesOfDotnet() {
    if (const String chosen = GetEnvironment("DOTNET_ROOT"); !chosen.empty()) return {chosen};
    std::vector<String> places;
    const String path = GetEnvironment("PATH");
    for (StringView rest = path; !rest.empty(); rest = rest.Slice(places.back().size() + 1))
        places.emplace_back(rest.Slice(0, rest.Find(XG_WINDOWS ? ";" : ":")));
    places.insert(places.end(),
                  {"/usr/share/dotnet", "/usr/lib/dotnet", "/usr/lib64/dotnet", "C:/Program Files/dotnet"});
    return places;
}

Result<String> FindHostfxr() {
    const auto major = [](const String& version) { return std::atoi(version.c_str()); };
    for (const String& place : PlacesOfDotnet()) {
        const String folder = JoinPath(place, "host/fxr");
        const Result<Array<String>> versions = ListFolder(folder);
        if (!versions || versions->empty()) continue;
        const String& newest = *std::ranges::max_element(*versions, {}, major);
        return AbsolutePath(JoinPath(JoinPath(folder, newest), XG_WINDOWS ? "hostfxr.dll" : "libhostfxr.so"));
    }
    return Fail(Code::NotFound, "C# on CoreCLR needs the .NET 10 SDK: install it, or set DOTNET_ROOT to its folder");
}

Result<void*> FindFunction(StringView assembly, StringView type, StringView method) {
    static std::mutex starting;
    const std::lock_guard lock(starting); // a second start finds the first one's runtime
    XG_TRY_ASSIGN(const String path, FindHostfxr());
    if (!IsFile(Format("{}.dll", assembly)))
        return Fail(Code::NotFound, "this engine lacks the C# SDK: no {}.dll", assembly);
    XG_TRY_ASSIGN(SharedLibrary hostfxr, SharedLibrary::Open(path));
    const auto initialize = reinterpret_cast<Initialize>(hostfxr.Symbol("hostfxr_initialize_for_runtime_config"));
    const auto getDelegate = reinterpret_cast<GetDelegate>(hostfxr.Symbol("hostfxr_get_runtime_delegate"));
    const auto close = reinterpret_cast<Close>(hostfxr.Symbol("hostfxr_close"));
    if (!initialize || !getDelegate || !close) return Fail(Code::VersionMismatch, "{} is too old", path);
    hostfxr.Keep(); // a runtime cannot be stopped

    void *context = nullptr, *load = nullptr, *function = nullptr;
    int32_t status = initialize(Native(Format("{}.runtimeconfig.json", assembly)).c_str(), nullptr, &context);
    if (status >= 0) status = getDelegate(context, kLoadAssemblyAndGetFunctionPointer, &load);
    if (context) close(context);
    if (status >= 0)
        status = reinterpret_cast<LoadFunction>(load)(Native(Format("{}.dll", assembly)).make_preferred().c_str(),
                                                      Native(type).c_str(), Native(method).c_str(),
                                                      kUnmanagedCallersOnly, nullptr, &function);
    if (status < 0) return Fail(Code::Failed, ".NET 10 did not start from {}: error {:x}", path, uint32_t(status));
    return function;
}

Code Create(const HostContext* context, CodeHost* host) {
    return Guard([&]() -> Code {
        const String loader = JoinPath(GetFolder(KnownFolder::Install), "lib/xge/managed/Xge.Loader");
        XG_TRY_ASSIGN(void* const create, FindFunction(loader, "Xge.Loader.ReloadableCode, Xge.Loader", "Create"));
        const uint64_t project = HashName(Format("{}\n{}", context->folder, GetFolder(KnownFolder::Install)));
        const String cache = JoinPath(GetFolder(KnownFolder::Cache), Format("coreclr/{:x}", project));
        return reinterpret_cast<CreateHost>(create)(kModuleAbiVersion, context, host, cache);
    });
}

Code FindToolFunction(StringView assembly, StringView type, StringView method, void** function) {
    return Guard([&]() -> Result<> {
        XG_TRY_ASSIGN(*function, FindFunction(assembly, type, method));
        return {};
    });
}

constexpr ScriptHostLibrary kLibrary{.create = Create};
constexpr ManagedRuntime kRuntime{.findFunction = FindToolFunction};

} // namespace
} // namespace xg::coreclr

XG_MODULE(coreclr, xg::coreclr::kLibrary, xg::coreclr::kRuntime)
