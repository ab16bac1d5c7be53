#include "native_build.h"

#include "plugins/plugin_build.h"

#include <xg/base/log.h>
#include <xg/base/replace.h>
#include <xg/platform/build_cache.h>
#include <xg/platform/file.h>
#include <xg/platform/module.h>
#include <xg/platform/path.h>
#include <xg/platform/process.h>
#include <xg/platform/system.h>
#include <xg/runtime/cross_build.h>
#include <xg/runtime/project_code.h>

#include <algorithm>
#include <set>

namespace xg::runtime {
namespace {

String InInstall(StringView path) { return JoinPath(GetFolder(KnownFolder::Install), path); }

String TextOrEmpty(StringView path) {
    Result<String> text = ReadTextFile(path);
    return text ? *text : String();
}

String CacheOf(StringView folder) {
    return JoinPath(GetFolder(KnownFolder::Cache),
                    Format("games/{:x}", HashName(Format("{}\n{}", folder, InInstall("")))));
}

String RecordOf(StringView folder) { return JoinPath(CacheOf(folder), "record"); }

/// CMake reads these only when it starts from nothing.
uint64_t HashOfSettings(bool isForWindows) {
    if (isForWindows) return HashName(GetEnvironment("XGE_WINDOWS_CXX"));
    return HashName(Format("{}\n{}\n{}", GetEnvironment("CXX"), GetEnvironment("CXXFLAGS"), GetEnvironment("LDFLAGS")));
}

/// One library to build.
struct Job {
    /// "game" or "plugin": the library's name, and how its CMake function ends.
    StringView kind;
    StringView folder;
    /// The folders in it that hold sources.
    Array<StringView> parts;
    /// The plugins whose headers it may include.
    Array<String> plugins;
    /// Whether to run CMake though no known file has changed.
    bool alwaysAsksCMake = false;
    /// The engine's Windows build, to build for. Empty to build for this engine.
    StringView windowsEngine;

    bool IsCrossBuild() const { return !windowsEngine.empty(); }
    String InEngine(StringView path) const { return IsCrossBuild() ? JoinPath(windowsEngine, path) : InInstall(path); }
    String Cache() const {
        if (IsCrossBuild()) return CacheOf(Format("{}\n{}\n{}", folder, kind, windowsEngine));
        return CacheOf(kind == "game" ? String(folder) : Format("{}\n{}", folder, kind));
    }
    String Record() const { return JoinPath(Cache(), "record"); }
    String Library() const {
        return JoinPath(Cache(), Format("{}{}", kind, IsCrossBuild() ? ".dll" : kModuleExtension));
    }
};

Job GameJob(StringView folder) {
    // A project's own CMakeLists.txt may search folders or run programs, so only CMake knows whether it is stale.
    return {.kind = "game",
            .folder = folder,
            .parts = {"code"},
            .plugins = PluginFoldersOf(folder),
            .alwaysAsksCMake = IsFile(JoinPath(folder, "CMakeLists.txt"))};
}

Job PluginJob(StringView folder) { return {.kind = "plugin", .folder = folder, .parts = {"src", "include"}}; }

/// Changes whenever the sources or the engine do. Zero when there is nothing to compile.
Result<uint64_t> HashOfSources(const Job& job) {
    String listing;
    const auto note = [&](StringView path) {
        const FileInfo info = GetFileInfo(path);
        listing += Format("{} {} {}\n", path, info.size, info.modified);
    };
    bool hasSources = false;
    for (const StringView part : job.parts) {
        const String code = JoinPath(job.folder, part);
        if (!IsFolder(code)) continue;
        XG_TRY_ASSIGN(const Array<String> files, ListFilesBelow(code));
        for (const String& file : files) {
            hasSources = hasSources || FileExtension(file) == ".cpp" || FileExtension(file) == ".cc";
            note(JoinPath(code, file));
        }
    }
    note(JoinPath(job.folder, "CMakeLists.txt"));
    note(job.InEngine(XG_WINDOWS || job.IsCrossBuild() ? "bin/libxge.dll" : "lib/libxge.so"));
    for (const String& plugin : job.plugins) listing += Format("{}\n", plugin);
    return hasSources ? HashName(listing) : uint64_t{0};
}

/// The files in what build.cmake listed, by the user's own paths, and without those that the build made.
std::set<std::string> InputsIn(StringView listing, StringView folder, StringView cache) {
    const String link = JoinPath(cache, "project/"), made = JoinPath(cache, "build/");
    std::set<std::string> files;
    for (StringView rest = listing; !rest.empty();) {
        StringView line = rest.Slice(0, rest.Find("\n"));
        rest = rest.Slice(line.size() + 1);
        if (line.EndsWith("\r")) line = line.Slice(0, line.size() - 1);
        if (!IsAbsolutePath(line) || line.StartsWith(made)) continue;
        files.emplace(line.StartsWith(link) ? JoinPath(folder, line.Slice(link.size())).View() : line);
    }
    return files;
}

/// Returns all that it printed.
Result<String> RunCMake(const Job& job, StringView listFile, StringView toDiscard, FunctionRef<bool()> isCancelled) {
    constexpr double kSecondsBetweenLooks = 0.1;
    const String script = job.InEngine("share/xge/game/build.cmake");
    Array<String> settings = {
        Format("XGE_PROJECT={}", job.folder),   Format("XGE_GAME_CACHE={}", job.Cache()),
        Format("XGE_GAME_INPUTS={}", listFile), Format("XGE_GAME_DISCARD={}", toDiscard),
        Format("XGE_GAME_KIND={}", job.kind),   Format("XGE_GAME_PLUGINS={}", job.plugins.size())};
    settings.Push(Format("XGE_GAME_FOR_WINDOWS={}", job.IsCrossBuild()));
    // These are for this machine's compiler. A name alone unsets it.
    if (job.IsCrossBuild())
        settings.Append({"CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS", "CMAKE_PREFIX_PATH", "PKG_CONFIG_PATH"});
    for (size_t index = 0; index < job.plugins.size(); ++index)
        settings.Push(Format("XGE_GAME_PLUGIN_{}={}", index + 1, job.plugins[index]));
    Array<StringView> environment;
    for (const String& setting : settings) environment.Push(setting);
    // CMake stops if its working folder has been removed, as the engine's may be by git.
    Result<Process> cmake =
        Process::Start({.arguments = {"cmake", "-P", script}, .environment = environment, .workingFolder = job.folder});
    if (!cmake)
        return Fail(cmake.GetCode(), "building a project's C++ needs CMake and a compiler: {}", cmake.Message());
    while (!isCancelled || !isCancelled()) {
        XG_TRY_ASSIGN(const ProcessResult result, cmake->Wait(kSecondsBetweenLooks));
        if (result.finished) return Format("{}{}", result.output, result.errors);
    }
    return Fail(Code::Failed, "the build was cancelled");
}

/// Without the build tool's progress and command lines, and with the user's own paths.
void PassOnOutput(StringView output, StringView folder, StringView cache, FunctionRef<void(StringView)> said) {
    const String all = Replace(output, JoinPath(cache, "project/"), JoinPath(folder, "./"));
    for (StringView rest = all; !rest.empty();) {
        const StringView line = rest.Slice(0, rest.Find("\n"));
        rest = rest.Slice(line.size() + 1);
        if (line.StartsWith("FAILED: ")) rest = rest.Slice(rest.Slice(0, rest.Find("\n")).size() + 1);
        if (!line.empty() && !line.StartsWith("[") && !line.StartsWith("ninja: ") && !line.StartsWith("FAILED: "))
            said(Replace(line, "/./", "/"));
    }
}

/// Notes the inputs as they are now. One that is missing, or newer than the build, may not be what the build read.
void NoteInputs(BuildRecord& record, const std::set<std::string>& files) {
    for (const std::string& file : files) {
        const FileState state = record.inputs[file] = FileState::Of(file);
        if (state == FileState() || state.modified > record.started) record.isComplete = false;
    }
}

Result<String> Build(const Job& job, FunctionRef<void(StringView)> said, FunctionRef<bool()> isCancelled) {
    const StringView folder = job.folder;
    BuildRecord record{.settings = HashOfSettings(job.IsCrossBuild())};
    XG_TRY_ASSIGN(record.sources, HashOfSources(job));
    if (record.sources == 0) return String();
    const String cache = job.Cache(), library = job.Library();
    UseBuildFolder(cache);
    const BuildRecord last = BuildRecord::Read(job.Record());
    const bool hasChanged = last.settings != record.settings || last.sources != record.sources ||
                            last.HasChangedInput() || !IsFile(library);
    if (!hasChanged && last.isComplete && !job.alwaysAsksCMake) return library;

    if (hasChanged) LogInfo("building the C++ of {}{}", folder, job.IsCrossBuild() ? " for Windows" : "");
    XG_TRY(CreateFolders(cache));
    const String listFile = JoinPath(cache, Format("inputs-{:x}", NowNanoseconds()));
    XG_TRY(WriteTextFile(listFile, "", WriteMode::Cache));
    record.started = GetFileInfo(listFile).modified;
    const bool isUnusable = last.settings != record.settings || last.HasOlderInput();
    const String toDiscard = isUnusable ? Format("{}", last.started) : String();
    const Result<String> output = RunCMake(job, listFile, toDiscard, isCancelled);
    const String listing = TextOrEmpty(listFile);
    XG_TRY(RemovePath(listFile));
    XG_TRY(output);
    PassOnOutput(*output, folder, cache, said);

    const bool isBuilt = listing.View().StartsWith("built");
    std::set<std::string> inputs = InputsIn(listing, folder, cache);
    record.isComplete = isBuilt && !inputs.empty();
    if (!isBuilt) {
        record.sources = 0;
        for (const auto& [file, state] : last.inputs) inputs.insert(file);
    }
    NoteInputs(record, inputs);
    XG_TRY(record.Write(job.Record()));
    if (!isBuilt) return Fail(Code::Failed, "the C++ of {} did not build", folder);
    if (!IsFile(library)) return Fail(Code::NotFound, "{}/CMakeLists.txt does not call xge_add_{}", folder, job.kind);
    return library;
}

/// Where the DLLs may lie that a cross-built library links to: beside what it linked to, or in the bin folder beside
/// that.
Array<String> DllFoldersOf(const Job& job) {
    Array<String> folders;
    const auto add = [&](StringView folder) {
        if (std::ranges::count(folders, String(folder)) == 0) folders.Push(folder);
    };
    String known;
    if (const Result<Array<String>> names = ListFolder(job.Cache()))
        for (const String& name : *names)
            if (name.View().StartsWith("dlls-")) known += TextOrEmpty(JoinPath(job.Cache(), name));
    for (StringView rest = known; !rest.empty();) {
        const StringView dll = rest.Slice(0, rest.Find("\n"));
        rest = rest.Slice(dll.size() + 1);
        if (IsAbsolutePath(dll)) add(ParentPath(dll));
    }
    const BuildRecord record = BuildRecord::Read(job.Record());
    for (const auto& [file, state] : record.inputs) {
        if (!file.ends_with(".dll") && !file.ends_with(".dll.a") && !file.ends_with(".lib")) continue;
        add(ParentPath(file));
        add(JoinPath(ParentPath(ParentPath(file)), "bin"));
    }
    return folders;
}

Result<> CrossBuild(Job job, StringView engine, String& library, Array<String>& dllFolders) {
    job.windowsEngine = engine;
    XG_TRY_ASSIGN(library, Build(job, [](StringView line) { LogInfo("{}", line); }, {}));
    if (library.empty()) return Fail(Code::NotFound, "{} has no C++", job.folder);
    dllFolders = DllFoldersOf(job);
    return {};
}

} // namespace

std::map<std::string, FileState> InputsOfNativeCode(StringView folder) {
    const String inside = Format("{}/", folder);
    const String others[] = {InInstall(""), GetEnvironment("XGE_TOOLCHAIN"), "/usr"};
    const BuildRecord record = BuildRecord::Read(RecordOf(folder));
    std::map<std::string, FileState> files;
    for (const auto& [file, state] : record.inputs) {
        const StringView path = file;
        const auto holdsFile = [&](const String& other) {
            return !other.empty() && path.StartsWith(Format("{}/", other));
        };
        const bool isForeign = path.Contains("/include/xg/") || std::ranges::any_of(others, holdsFile);
        if (path.StartsWith(inside) || !isForeign) files.emplace(file, state);
    }
    return files;
}

bool IsBuiltFrom(StringView library, StringView folder) {
    const StringView home = ParentPath(library);
    const bool isSample = home == InInstall("lib/xge/games").View() && FileStem(library) == FileName(folder);
    return (isSample || home == CacheOf(folder).View()) && IsFolder(JoinPath(folder, "code"));
}

Result<String> BuildNativeCode(StringView folder, FunctionRef<void(StringView)> said, FunctionRef<bool()> isCancelled) {
    return Build(GameJob(folder), said, isCancelled);
}

Result<String> BuildPlugin(StringView folder) {
    const auto log = [](StringView line) { LogInfo("{}", line); };
    XG_TRY_ASSIGN(const String library, Build(PluginJob(folder), log, {}));
    if (library.empty()) return Fail(Code::NotFound, "{} is not a plugin: it has no C++ in src/", folder);
    return library;
}

bool HasPluginChanged(StringView folder) {
    const Job job = PluginJob(folder);
    const BuildRecord last = BuildRecord::Read(job.Record());
    const Result<uint64_t> sources = HashOfSources(job);
    return !sources || *sources != last.sources || last.HasChangedInput();
}

} // namespace xg::runtime

using namespace xg;

Code xg_project_build(StringView folder, String* library) {
    return Guard([&]() -> Code {
        const auto log = [](StringView line) { LogInfo("{}", line); };
        XG_TRY_ASSIGN(*library, runtime::BuildNativeCode(AbsolutePath(folder), log));
        return Code::Ok;
    });
}

Code xg_project_build_inputs(StringView folder, Array<String>* files) {
    return Guard([&]() -> Code {
        files->Clear();
        for (const auto& [file, state] : runtime::InputsOfNativeCode(AbsolutePath(folder)))
            files->Push(StringView(file));
        return Code::Ok;
    });
}

Code xg_project_cross_build(StringView folder, StringView engine, String* library, Array<String>* dllFolders) {
    return Guard(
        [&] { return runtime::CrossBuild(runtime::GameJob(AbsolutePath(folder)), engine, *library, *dllFolders); });
}

Code xg_plugin_cross_build(StringView folder, StringView engine, String* library, Array<String>* dllFolders) {
    return Guard(
        [&] { return runtime::CrossBuild(runtime::PluginJob(AbsolutePath(folder)), engine, *library, *dllFolders); });
}
