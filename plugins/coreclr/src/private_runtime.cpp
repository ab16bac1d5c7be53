#include "private_runtime.h"

#include <xg/base/replace.h>
#include <xg/platform.h>

#include <vector>

namespace xg::coreclr {
namespace {

/// Xge.Build writes this heading, the name of the game's assembly, and then the runtime's settings as NAME=VALUE.
constexpr StringView kSettingsFile = "runtime.txt", kHeading = "xge runtime 1";

// CoreCLR's own functions for hosts. Their text is UTF-8.
using Initialize = int32_t (*)(const char* program, const char* name, int count, const char** keys, const char** values,
                               void** runtime, unsigned* domain);
using FindMethod = int32_t (*)(void* runtime, unsigned domain, const char* assembly, const char* type,
                               const char* method, void** function);

using InitializeRuntime = Code (*)(uint32_t abiVersion, const HostContext* context, CodeHost* host);

String RuntimeFolder() { return JoinPath(GetFolder(KnownFolder::Install), "dotnet"); }
String WithBackslashes(StringView path) { return Replace(path, "/", "\\"); }

StringView TakeLine(StringView& text) {
    const StringView line = text.Slice(0, text.Find("\n"));
    text = text.Slice(line.size() + 1);
    return line;
}

class Settings {
public:
    void Add(StringView key, StringView value) {
        keys.Push(key);
        values.Push(value);
    }
    static std::vector<const char*> Pointers(const Array<String>& texts) {
        std::vector<const char*> pointers;
        for (const String& text : texts) pointers.push_back(text.c_str());
        return pointers;
    }

    Array<String> keys, values;
};

Result<> AddPaths(Settings& settings, StringView folder) {
    // These settings are lists, with no way to quote their separator.
    if (folder.Contains(";"))
        return Fail(Code::Unsupported, "the game cannot run from {}: move it to a path with no ';'",
                    ParentPath(folder));
    XG_TRY_ASSIGN(const Array<String> files, ListFolder(folder));
    const String own = WithBackslashes(Format("{}/", folder));
    String assemblies;
    for (const String& file : files)
        if (file.View().EndsWith(".dll")) assemblies += Format("{}{};", own, file);
    settings.Add("TRUSTED_PLATFORM_ASSEMBLIES", assemblies);
    settings.Add("NATIVE_DLL_SEARCH_DIRECTORIES", Format("{};{}\\;", own, WithBackslashes(ParentPath(folder))));
    settings.Add("PLATFORM_RESOURCE_ROOTS", Format("{};", own));
    settings.Add("APP_CONTEXT_BASE_DIRECTORY", own);
    return {};
}

Result<InitializeRuntime> Start() {
    const String folder = RuntimeFolder(), file = JoinPath(folder, kSettingsFile);
    XG_TRY_ASSIGN(const String text, ReadTextFile(file));
    StringView rest = text;
    if (TakeLine(rest) != kHeading) return Fail(Code::VersionMismatch, "{} is damaged or from another engine", file);
    const String assembly = TakeLine(rest);
    Settings settings;
    while (!rest.empty()) {
        const StringView line = TakeLine(rest), key = line.Slice(0, line.Find("="));
        settings.Add(key, line.Slice(key.size() + 1));
    }
    XG_TRY(AddPaths(settings, folder));

    XG_TRY_ASSIGN(SharedLibrary library, SharedLibrary::Open(JoinPath(folder, "coreclr.dll")));
    const auto initialize = reinterpret_cast<Initialize>(library.Symbol("coreclr_initialize"));
    const auto findMethod = reinterpret_cast<FindMethod>(library.Symbol("coreclr_create_delegate"));
    if (!initialize || !findMethod) return Fail(Code::InvalidData, "{}/coreclr.dll is not .NET's", folder);
    library.Keep(); // a runtime cannot be stopped

    void *runtime = nullptr, *create = nullptr;
    unsigned domain = 0;
    int32_t status = initialize(WithBackslashes(ProgramPath()).c_str(), "game", static_cast<int>(settings.keys.size()),
                                Settings::Pointers(settings.keys).data(), Settings::Pointers(settings.values).data(),
                                &runtime, &domain);
    if (status >= 0) status = findMethod(runtime, domain, assembly.c_str(), "XgeTypes", "Create", &create);
    if (status < 0) return Fail(Code::Failed, ".NET did not start from {}: error {:x}", folder, uint32_t(status));
    return reinterpret_cast<InitializeRuntime>(create);
}

} // namespace

Code CreateShippedHost(const HostContext* context, CodeHost* host) {
    static const Result<InitializeRuntime> create = Start();
    XG_TRY(create);
    return (*create)(kModuleAbiVersion, context, host);
}

} // namespace xg::coreclr
