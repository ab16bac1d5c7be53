// Loads a project's C# as a native library, which fills the host's table itself.
#include <xg/base/log.h>
#include <xg/platform.h>
#include <xg/platform/build_cache.h>
#include <xg/runtime/managed_runtime.h>
#include <xg/runtime/publisher.h>
#include <xg/runtime/script_host.h>

namespace xg::nativeaot {
namespace {

using CreateHost = Code (*)(uint32_t abiVersion, const HostContext* context, CodeHost* host);

String LibraryIn(StringView folder) { return JoinPath(folder, Format("csharp{}", kModuleExtension)); }

bool HasSources(StringView project) {
    const Result<Array<String>> files = ListFilesBelow(JoinPath(project, "code"));
    if (!files) return false;
    for (const String& file : *files)
        if (FileExtension(file) == ".cs") return true;
    return false;
}

/// Xge.Build does nothing if the library is up to date.
Result<String> Publish(StringView project, const PluginCatalog& catalog) {
    const String install = GetFolder(KnownFolder::Install);
    const String cache =
        JoinPath(GetFolder(KnownFolder::Cache), Format("nativeaot/{:x}", HashName(Format("{}\n{}", project, install))));
    const String tool = JoinPath(install, "lib/xge/managed/Xge.Build.dll");
    if (!IsFile(tool)) return Fail(Code::NotFound, "this engine lacks the C# SDK: no {}", tool);
    XG_TRY_ASSIGN(const Module coreclr, Module::Load("coreclr")); // only here, so that a shipped game does without it
    XG_TRY_ASSIGN(const ManagedRuntime* dotnet, coreclr.Find<ManagedRuntime>());
    DotnetSdk sdk;
    XG_TRY(dotnet->findSdk(&sdk));
    UseBuildFolder(cache);
    XG_TRY(WritePluginDescription(catalog, cache));
    XG_TRY_ASSIGN(Process build, Process::Start({.arguments = {sdk.program, tool, "publish", project, cache}}));

    XG_TRY_ASSIGN(ProcessResult built, build.Wait(1));
    if (!built.finished) {
        LogInfo("compiling the C# of {} to native code", project);
        XG_TRY_ASSIGN(built, build.Wait());
    }
    const String said = Format("{}{}", built.output, built.errors);
    const StringView lines = said.View().Slice(0, said.size() - said.View().EndsWith("\n"));
    if (built.status != 0) return Fail(Code::InvalidData, "the C# of {} did not build\n{}", project, lines);
    if (!lines.empty()) LogWarning("{}", lines);
    return LibraryIn(cache);
}

Code Create(const HostContext* context, CodeHost* host) {
    return Guard([&]() -> Code {
        String path = PublishedLibraryPath("nativeaot");
        if (!IsFile(path)) path = LibraryIn(context->folder);
        if (HasSources(context->folder)) {
            XG_TRY_ASSIGN(path, Publish(context->folder, PluginCatalog(context->catalog)));
        }
        if (!IsFile(path)) return Fail(Code::NotFound, "the project has neither C# in code/ nor the library {}", path);
        XG_TRY_ASSIGN(SharedLibrary library, SharedLibrary::Open(path));
        const auto create = reinterpret_cast<CreateHost>(library.Symbol("xg_csharp_create"));
        if (!create) return Fail(Code::InvalidData, "{} is not a game's C#", path);
        library.Keep(); // its runtime has threads and exit handlers, so unloading it would crash
        return create(kModuleAbiVersion, context, host);
    });
}

Code PublishInto(StringView project, String* library) {
    return Guard([&]() -> Code {
        XG_TRY_ASSIGN(const PluginCatalog catalog, PluginCatalog::Open(project));
        XG_TRY_ASSIGN(*library, Publish(project, catalog));
        return Code::Ok;
    });
}

constexpr ScriptHostLibrary kLibrary{.create = Create};
constexpr ScriptPublisher kPublisher{.publish = PublishInto};

} // namespace
} // namespace xg::nativeaot

XG_MODULE(nativeaot, xg::nativeaot::kLibrary, xg::nativeaot::kPublisher)
