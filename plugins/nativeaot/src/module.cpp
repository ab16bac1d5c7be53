// Loads a project's C# as a native library, which fills the host's table itself.
#include <xg/platform.h>
#include <xg/runtime/managed_runtime.h>
#include <xg/runtime/publisher.h>
#include <xg/runtime/script_bundler.h>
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

/// Gives the folder that holds the library.
Result<String> Publish(StringView project, const PluginCatalog& catalog) {
    XG_TRY_ASSIGN(const Module coreclr, Module::Load("coreclr")); // only here, so that a shipped game does without it
    XG_TRY_ASSIGN(const ManagedRuntime* dotnet, coreclr.Find<ManagedRuntime>());
    String folder;
    XG_TRY(dotnet->publish("publish", project, catalog.Id(), &folder));
    return folder;
}

Result<String> Publish(StringView project) {
    XG_TRY_ASSIGN(const PluginCatalog catalog, PluginCatalog::Open(project));
    return Publish(project, catalog);
}

Code Create(const HostContext* context, CodeHost* host) {
    return Guard([&]() -> Code {
        String path = PublishedLibraryPath("nativeaot");
        if (!IsFile(path)) path = LibraryIn(context->folder);
        if (HasSources(context->folder)) {
            XG_TRY_ASSIGN(const String folder, Publish(context->folder, PluginCatalog(context->catalog)));
            path = LibraryIn(folder);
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
        XG_TRY_ASSIGN(const String folder, Publish(project));
        *library = LibraryIn(folder);
        return Code::Ok;
    });
}

/// The native libraries of the project's packages, and the packages' licences.
Code Bundle(StringView project, StringView target, String* bundle) {
    return Guard([&]() -> Code {
        if (target != "linux") return Fail(Code::Unsupported, "C# is compiled to native code only for Linux");
        XG_TRY_ASSIGN(const String folder, Publish(project));
        *bundle = JoinPath(folder, "bundle");
        return Code::Ok;
    });
}

constexpr ScriptHostLibrary kLibrary{.create = Create};
constexpr ScriptPublisher kPublisher{.publish = PublishInto};
constexpr ScriptBundler kBundler{.bundle = Bundle};

} // namespace
} // namespace xg::nativeaot

XG_MODULE(nativeaot, xg::nativeaot::kLibrary, xg::nativeaot::kPublisher, xg::nativeaot::kBundler)
