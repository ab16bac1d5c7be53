#include "editor_files.h"

#include "json_schemas.h"
#include "project_code.h"

#include <xg/base/replace.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>
#include <xg/reflect/json.h>
#include <xg/runtime/managed_runtime.h>
#include <xg/runtime/project_check.h>

#include <algorithm>
#include <cctype>

namespace xg::tool {
namespace {

/// The build sees the project through a link in the cache, and an editor knows its files by their own paths.
Result<> WriteCompileCommands(StringView project, StringView library, StringView folder) {
    const String original = JoinPath(ParentPath(library), "build/compile_commands.json");
    if (!IsFile(original)) return {};
    XG_TRY_ASSIGN(const String text, ReadTextFile(original));
    const auto startOfString = [](StringView path) {
        const String quoted = *ToJson(String(path), {.compact = true});
        return Format(R"("file": {})", quoted.View().Slice(0, quoted.size() - 1));
    };
    const String commands =
        Replace(text, startOfString(JoinPath(ParentPath(library), "project/")), startOfString(Format("{}/", project)));
    return WriteTextFile(JoinPath(folder, "compile_commands.json"), commands);
}

/// Text that neither MSBuild nor XML reads anything into.
String EscapedForMsBuild(StringView text) {
    String escaped;
    for (const char& c : text) {
        const auto byte = static_cast<unsigned char>(c);
        const char code[] = {'%', "0123456789ABCDEF"[byte >> 4], "0123456789ABCDEF"[byte & 15]};
        escaped += byte >= 128 || std::isalnum(byte) || c == '/' ? StringView(&c, 1) : StringView(code, 3);
    }
    return escaped;
}

Result<> WriteSdkProps(StringView folder) {
    const String sdk = EscapedForMsBuild(JoinPath(GetFolder(KnownFolder::Install), "lib/xge/managed"));
    return WriteTextFile(JoinPath(folder, "sdk.props"),
                         Format("<Project><PropertyGroup><XGE_SDK>{}</XGE_SDK></PropertyGroup></Project>\n", sdk));
}

} // namespace

Result<> WriteEditorFiles(StringView given) {
    const String project = AbsolutePath(given), folder = JoinPath(project, ".xge");
    XG_TRY_ASSIGN(const String library, PrepareGameLibrary(project));
    Array<SceneProblem> problems; // checking also has the Lua host write its annotations
    XG_TRY(CheckProject(project, library, problems, [&](const PluginCatalog& catalog) -> Code {
        XG_TRY(WriteJsonSchemas(catalog, folder));
        const auto isCSharp = [](const String& host) { return host == "coreclr" || host == "nativeaot"; };
        if (!std::ranges::any_of(catalog.Config().hosts, isCSharp)) return Code::Ok;
        XG_TRY(WriteSdkProps(folder));
        XG_TRY_ASSIGN(const PluginCatalog plugins, PluginCatalog::Open(project)); // without the game's own types
        XG_TRY(WritePluginDescription(plugins, folder));
        return Code::Ok;
    }));
    for (const SceneProblem& problem : problems)
        if (problem.code != Code::Ok) return Error{problem.code, problem.message};
    return library.empty() ? Result<>() : WriteCompileCommands(project, library, folder);
}

} // namespace xg::tool
