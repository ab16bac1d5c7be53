#include "native_build.h"

#include <xg/base/log.h>
#include <xg/base/replace.h>
#include <xg/platform/build_cache.h>
#include <xg/platform/file.h>
#include <xg/platform/module.h>
#include <xg/platform/path.h>
#include <xg/platform/process.h>
#include <xg/platform/system.h>
#include <xg/runtime/project_code.h>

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

/// Changes whenever the project's code or the engine does. Empty when there is nothing to compile.
Result<String> StampOf(StringView folder) {
    const String code = JoinPath(folder, "code");
    if (!IsFolder(code)) return String();
    String listing;
    const auto note = [&](StringView path) {
        const FileInfo info = GetFileInfo(path);
        listing += Format("{} {} {}\n", path, info.size, info.modified);
    };
    bool hasSources = false;
    XG_TRY_ASSIGN(const Array<String> files, ListFilesBelow(code));
    for (const String& file : files) {
        hasSources = hasSources || FileExtension(file) == ".cpp" || FileExtension(file) == ".cc";
        note(JoinPath(code, file));
    }
    note(JoinPath(folder, "CMakeLists.txt"));
    note(InInstall(XG_WINDOWS ? "bin/libxge.dll" : "lib/libxge.so"));
    return hasSources ? Format("{:x}", HashName(listing)) : String();
}

/// Returns all that it printed.
Result<String> RunCMake(StringView folder, StringView cache, StringView stamp, FunctionRef<bool()> isCancelled) {
    constexpr double kSecondsBetweenLooks = 0.1;
    const String script = InInstall("share/xge/game/build.cmake");
    const String settings[] = {Format("XGE_PROJECT={}", folder), Format("XGE_GAME_CACHE={}", cache),
                               Format("XGE_GAME_STAMP={}", stamp)};
    // CMake stops if its working folder has been removed, as the engine's may be by git.
    Result<Process> cmake = Process::Start({.arguments = {"cmake", "-P", script},
                                            .environment = {settings[0], settings[1], settings[2]},
                                            .workingFolder = folder});
    if (!cmake)
        return Fail(cmake.GetCode(), "building a project's C++ needs CMake and a compiler: {}", cmake.Message());
    while (!isCancelled || !isCancelled()) {
        XG_TRY_ASSIGN(const ProcessResult result, cmake->Wait(kSecondsBetweenLooks));
        if (result.finished) return Format("{}{}", result.output, result.errors);
    }
    return Fail(Code::Failed, "the build was cancelled");
}

/// Without the build tool's progress and command lines, and with the user's own paths.
void Relay(StringView output, StringView folder, StringView cache, FunctionRef<void(StringView)> said) {
    const String all = Replace(output, JoinPath(cache, "project/"), JoinPath(folder, "./"));
    for (StringView rest = all; !rest.empty();) {
        const StringView line = rest.Slice(0, rest.Find("\n"));
        rest = rest.Slice(line.size() + 1);
        if (line.StartsWith("FAILED: ")) rest = rest.Slice(rest.Slice(0, rest.Find("\n")).size() + 1);
        if (!line.empty() && !line.StartsWith("[") && !line.StartsWith("ninja: ") && !line.StartsWith("FAILED: "))
            said(Replace(line, "/./", "/"));
    }
}

} // namespace

bool IsBuiltFrom(StringView library, StringView folder) {
    const StringView home = ParentPath(library);
    const bool isSample = home == InInstall("lib/xge/games").View() && FileStem(library) == FileName(folder);
    return (isSample || home == CacheOf(folder).View()) && IsFolder(JoinPath(folder, "code"));
}

Result<String> BuildNativeCode(StringView folder, FunctionRef<void(StringView)> said, FunctionRef<bool()> isCancelled) {
    XG_TRY_ASSIGN(const String stamp, StampOf(folder));
    if (stamp.empty()) return String();
    const String cache = CacheOf(folder), stampFile = JoinPath(cache, "stamp");
    const String library = JoinPath(cache, Format("game{}", kModuleExtension));
    UseBuildFolder(cache);
    if (TextOrEmpty(stampFile) == stamp && IsFile(library)) return library;

    LogInfo("building the C++ of {}", folder);
    XG_TRY(RemovePath(stampFile));
    XG_TRY(CreateFolders(cache));
    XG_TRY_ASSIGN(const String output, RunCMake(folder, cache, stamp, isCancelled));
    Relay(output, folder, cache, said);
    if (TextOrEmpty(stampFile) != stamp) return Fail(Code::Failed, "the C++ of {} did not build", folder);
    if (!IsFile(library)) return Fail(Code::NotFound, "{}/CMakeLists.txt does not call xge_add_game", folder);
    return library;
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
