#include "installation.h"

#include <xg/platform.h>

#include <array>
#include <cstdio>
#include <hostfxr.h>
#include <optional>
#include <vector>

#define NETHOST_USE_AS_STATIC
#include <nethost.h>

namespace xg::coreclr {
namespace {

constexpr StringView kProgram = XG_WINDOWS ? "dotnet.exe" : "dotnet";
/// The source generator needs this one's compiler.
constexpr std::array kOldestSdk = {10, 0, 400};

String Portable(const std::filesystem::path& path) {
    return StringView(reinterpret_cast<const char*>(path.generic_u8string().c_str()));
}

/// With no root, nethost reads DOTNET_ROOT and its kin, and then the system's registration and usual folder.
std::optional<String> AskNethost(StringView root) {
#if XG_WINDOWS
    // Microsoft's static library is for its own compiler.
    static const Result<SharedLibrary> nethost = SharedLibrary::Open("nethost.dll");
    const auto find =
        reinterpret_cast<decltype(&get_hostfxr_path)>(nethost ? nethost->Symbol("get_hostfxr_path") : nullptr);
    if (!find) return {};
#else
    const auto find = get_hostfxr_path;
#endif
    const std::filesystem::path folder = Native(root);
    const get_hostfxr_parameters parameters{sizeof(parameters), nullptr, root.empty() ? nullptr : folder.c_str()};
    std::vector<char_t> path(32768);
    size_t size = path.size();
    if (find(path.data(), &size, &parameters) != 0) return {};
    return AbsolutePath(Portable(path.data()));
}

/// nethost does not search the PATH. A dotnet there is often a link to the real one.
std::optional<String> FindThroughPath() {
    const String variable = GetEnvironment("PATH");
    for (StringView rest = variable; !rest.empty();) {
        const StringView folder = rest.Slice(0, rest.Find(XG_WINDOWS ? ";" : ":"));
        rest = rest.Slice(folder.size() + 1);
        // A relative folder could be inside a project, which must not choose the libraries that are loaded.
        if (!IsAbsolutePath(folder)) continue;
        std::error_code missing;
        const std::filesystem::path program = std::filesystem::canonical(Native(JoinPath(folder, kProgram)), missing);
        if (missing) continue;
        if (std::optional<String> found = AskNethost(Portable(program.parent_path()))) return found;
    }
    return {};
}

Result<String> FindHostfxr() {
    for (const StringView variable : {"DOTNET_ROOT_X64", "DOTNET_ROOT"}) {
        const String root = GetEnvironment(variable);
        if (root.empty()) continue;
        // Asked for by name, since nethost would silently pass over a folder that does not exist.
        if (std::optional<String> found = AskNethost(AbsolutePath(root))) return *found;
        return Fail(Code::NotFound, "C# needs the .NET 10 SDK, and there is no .NET in {}, which {} names", root,
                    variable);
    }
    std::optional<String> found = FindThroughPath();
    if (!found) found = AskNethost({});
    if (!found) return Fail(Code::NotFound, "C# needs the .NET 10 SDK: install it, or set DOTNET_ROOT to its folder");
    return *found;
}

std::array<int, 3> VersionOf(const String& text) {
    std::array<int, 3> version{};
    // NOLINTNEXTLINE(cert-err34-c): a part that is no number stays zero, which is too old
    std::sscanf(text.c_str(), "%9d.%9d.%9d", &version[0], &version[1], &version[2]);
    return version;
}

} // namespace

Result<Installation> Installation::Find() {
    XG_TRY_ASSIGN(const String library, FindHostfxr());
    Installation found;
    found.root = NormalizePath(JoinPath(library, "../../../..")); // ROOT/host/fxr/VERSION/LIBRARY
    XG_TRY_ASSIGN(SharedLibrary kept, SharedLibrary::Open(library));
    kept.Keep(); // a runtime cannot be stopped
    XG_TRY_ASSIGN(found.hostfxr, SharedLibrary::Open(library));
    return found;
}

Result<DotnetSdk> Installation::Sdk() const {
    XG_TRY_ASSIGN(const auto describe,
                  Get<hostfxr_get_dotnet_environment_info_fn>("hostfxr_get_dotnet_environment_info"));
    const auto noteNewest = [](const hostfxr_dotnet_environment_info* info, void* folder) {
        if (info->sdk_count > 0) *static_cast<String*>(folder) = Portable(info->sdks[info->sdk_count - 1].path);
    };
    DotnetSdk sdk{.program = JoinPath(root, kProgram)};
    describe(Native(root).c_str(), nullptr, noteNewest, &sdk.folder);
    if (sdk.folder.empty() || !IsFile(sdk.program))
        return Fail(Code::NotFound, "C# needs the .NET 10 SDK, and the .NET in {} has no SDK", root);
    const String version = FileName(sdk.folder);
    if (VersionOf(version) < kOldestSdk)
        return Fail(Code::VersionMismatch, "C# needs the .NET 10 SDK, {}.{}.{} or later, and the newest in {} is {}",
                    kOldestSdk[0], kOldestSdk[1], kOldestSdk[2], root, version);
    return sdk;
}

} // namespace xg::coreclr
