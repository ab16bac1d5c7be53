// Starts .NET, once for the process, and hands the host's table to Xge.Loader, which does the rest in C#.
#include "installation.h"
#include "private_runtime.h"

#include <xg/base/log.h>
#include <xg/platform.h>
#include <xg/platform/build_cache.h>
#include <xg/runtime/script_bundler.h>
#include <xg/runtime/script_host.h>

#include <coreclr_delegates.h>
#include <hostfxr.h>
#include <mutex>

namespace xg::coreclr {
namespace {

using CreateHost = Code (*)(uint32_t abiVersion, const HostContext* context, CodeHost* host, StringView cache,
                            StringView dotnet);

Result<void*> FindFunction(StringView assembly, StringView type, StringView method) {
    static std::mutex starting;
    const std::lock_guard lock(starting); // a second start finds the first one's runtime
    XG_TRY_ASSIGN(const Installation dotnet, Installation::Find());
    if (!IsFile(Format("{}.dll", assembly)))
        return Fail(Code::NotFound, "this engine lacks the C# SDK: no {}.dll", assembly);
    XG_TRY_ASSIGN(const auto initialize,
                  dotnet.Get<hostfxr_initialize_for_runtime_config_fn>("hostfxr_initialize_for_runtime_config"));
    XG_TRY_ASSIGN(const auto getDelegate, dotnet.Get<hostfxr_get_runtime_delegate_fn>("hostfxr_get_runtime_delegate"));
    XG_TRY_ASSIGN(const auto close, dotnet.Get<hostfxr_close_fn>("hostfxr_close"));

    void *context = nullptr, *load = nullptr, *function = nullptr;
    int32_t status = initialize(Native(Format("{}.runtimeconfig.json", assembly)).c_str(), nullptr, &context);
    if (status >= 0) status = getDelegate(context, hdt_load_assembly_and_get_function_pointer, &load);
    if (context) close(context);
    if (status >= 0)
        status = reinterpret_cast<load_assembly_and_get_function_pointer_fn>(load)(
            Native(Format("{}.dll", assembly)).make_preferred().c_str(), Native(type).c_str(), Native(method).c_str(),
            UNMANAGEDCALLERSONLY_METHOD, nullptr, &function); // NOLINT(performance-no-int-to-ptr)
    if (status < 0)
        return Fail(Code::Failed, ".NET 10 did not start from {}: error {:x}", dotnet.Root(), uint32_t(status));
    return function;
}

Code FindSdk(DotnetSdk* sdk) {
    return Guard([&]() -> Result<> {
        XG_TRY_ASSIGN(const Installation dotnet, Installation::Find());
        XG_TRY_ASSIGN(*sdk, dotnet.Sdk());
        return {};
    });
}

Code Create(const HostContext* context, CodeHost* host) {
    return Guard([&]() -> Code {
        if (XG_WINDOWS && context->options->exported) return CreateShippedHost(context, host);
        DotnetSdk sdk;
        XG_TRY(FindSdk(&sdk));
        const String loader = JoinPath(GetFolder(KnownFolder::Install), "lib/xge/managed/Xge.Loader");
        XG_TRY_ASSIGN(void* const create, FindFunction(loader, "Xge.Loader.ReloadableCode, Xge.Loader", "Create"));
        const uint64_t project = HashName(Format("{}\n{}", context->folder, GetFolder(KnownFolder::Install)));
        const String cache = JoinPath(GetFolder(KnownFolder::Cache), Format("coreclr/{:x}", project));
        UseBuildFolder(cache);
        XG_TRY(WritePluginDescription(PluginCatalog(context->catalog), cache));
        return reinterpret_cast<CreateHost>(create)(kModuleAbiVersion, context, host, cache, sdk.program);
    });
}

Code FindToolFunction(StringView assembly, StringView type, StringView method, void** function) {
    return Guard([&]() -> Result<> {
        XG_TRY_ASSIGN(*function, FindFunction(assembly, type, method));
        return {};
    });
}

Result<String> RunPublisher(StringView command, StringView project, const PluginCatalog& catalog) {
    const String install = GetFolder(KnownFolder::Install), tool = JoinPath(install, "lib/xge/managed/Xge.Build.dll");
    if (!IsFile(tool)) return Fail(Code::NotFound, "this engine lacks the C# SDK: no {}", tool);
    DotnetSdk sdk;
    XG_TRY(FindSdk(&sdk));
    const uint64_t key = HashName(Format("{}\n{}\n{}", project, install, command));
    const String cache = JoinPath(GetFolder(KnownFolder::Cache), Format("nativeaot/{:x}", key));
    UseBuildFolder(cache);
    XG_TRY(WritePluginDescription(catalog, cache));
    XG_TRY_ASSIGN(Process build, Process::Start({.arguments = {sdk.program, tool, command, project, cache}}));

    XG_TRY_ASSIGN(ProcessResult built, build.Wait(1));
    if (!built.finished) {
        LogInfo("compiling the C# of {} {}", project, command == "publish" ? "to native code" : "for Windows");
        XG_TRY_ASSIGN(built, build.Wait());
    }
    const String said = Format("{}{}", built.output, built.errors);
    const StringView lines = said.View().Slice(0, said.size() - said.View().EndsWith("\n"));
    if (built.status != 0) return Fail(Code::InvalidData, "the C# of {} did not build\n{}", project, lines);
    if (!lines.empty()) LogWarning("{}", lines);
    return cache;
}

Code Publish(StringView command, StringView project, PluginCatalogId catalog, String* folder) {
    return Guard([&]() -> Result<> {
        XG_TRY_ASSIGN(*folder, RunPublisher(command, project, PluginCatalog(catalog)));
        return {};
    });
}

Code Bundle(StringView project, StringView target, String* bundle) {
    return Guard([&]() -> Result<> {
        if (target != "windows") return Fail(Code::Unsupported, "only a game for Windows ships with .NET");
        XG_TRY_ASSIGN(const PluginCatalog catalog, PluginCatalog::Open(project));
        XG_TRY_ASSIGN(const String folder, RunPublisher("publish-windows", project, catalog));
        *bundle = JoinPath(folder, "bundle");
        return {};
    });
}

constexpr ScriptHostLibrary kLibrary{.create = Create};
constexpr ManagedRuntime kRuntime{.findFunction = FindToolFunction, .findSdk = FindSdk, .publish = Publish};
constexpr ScriptBundler kBundler{.bundle = Bundle};

} // namespace
} // namespace xg::coreclr

XG_MODULE(coreclr, xg::coreclr::kLibrary, xg::coreclr::kRuntime, xg::coreclr::kBundler)
