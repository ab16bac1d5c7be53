// xge check: lists what is wrong with a project or a file, and runs no tick.
#include "asset_files.h"
#include "export/game_details.h"
#include "export/includes.h"
#include "plugin_commands.h"
#include "project_code.h"
#include "recordings.h"
#include "save_check.h"
#include "scene_check.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/progress.h>
#include <xg/platform/system.h>
#include <xg/reflect/json.h>
#include <xg/runtime/project_check.h>
#include <xg/scene/stable_ids.h>
#include <xge_render_types.generated.h>

#include <algorithm>
#include <set>
#include <string>

namespace xg::tool {
namespace {

constexpr StringView kSceneSuffix = ".scene.json";

/// Where the text after a leading "FILE:LINE:COLUMN: " begins; zero if there is no such place.
size_t AfterPlace(std::string_view message) {
    for (size_t end = message.find(": "); end != message.npos; end = message.find(": ", end + 1)) {
        const size_t colon = message.find_last_not_of("0123456789", end - 1);
        if (end > 0 && colon < end - 1 && message[colon] == ':') return end + 2;
    }
    return 0;
}

/// Prints each problem once, though many scenes may use a broken prefab.
class Findings {
public:
    void Add(Span<const SceneProblem> problems) {
        for (const SceneProblem& problem : problems) {
            const Code code = problem.code;
            const String& message = problem.message;
            if (!seen.emplace(message.c_str()).second) continue;
            ++(code == Code::Ok ? warnings : errors);
            const size_t split = AfterPlace(message.View());
            Print(Format("{}{}: {}\n", message.View().Slice(0, split), code == Code::Ok ? "warning" : "error",
                         message.View().Slice(split)));
        }
    }
    void Add(const ResultBase& result) {
        if (!result) Add({SceneProblem{result.GetCode(), result.Message()}});
    }

    Outcome Summarize(bool strict) const {
        const auto counted = [](size_t count, StringView noun) {
            return Format("{} {}{}", count, noun, count == 1 ? "" : "s");
        };
        Print(Format("{}: {}, {}\n", counted(files, "file"), counted(errors, "error"), counted(warnings, "warning")));
        return errors > 0 || (strict && warnings > 0) ? Outcome::Failed() : Outcome();
    }

    bool HasErrors() const { return errors > 0; }

    size_t files = 0;

private:
    std::set<std::string> seen;
    size_t errors = 0, warnings = 0;
};

/// Hidden folders hold what the tool builds and caches.
Result<Array<String>> ScenesBelow(StringView folder) {
    XG_TRY_ASSIGN(const Array<String> files, ListFilesBelow(folder));
    Array<String> scenes;
    for (const String& file : files)
        if (file.View().EndsWith(kSceneSuffix) && !file.View().StartsWith(".") && !file.View().Contains("/."))
            scenes.Push(file);
    return scenes;
}

Result<String> LibraryToCheck(StringView project, const Arguments& arguments) {
    if (project.empty() || !arguments.Text("--library").empty()) return String(arguments.Text("--library"));
    return PrepareGameLibrary(project);
}

/// One file, or with none all that the project's plugins read.
Result<> CheckOtherFiles(StringView project, StringView file, const Arguments& arguments, Findings& findings) {
    XG_TRY_ASSIGN(const String library, LibraryToCheck(project, arguments));
    Array<SceneProblem> problems;
    XG_TRY_ASSIGN(const size_t count, CheckPluginFiles(project, {.file = file, .gameLibrary = library}, problems));
    findings.Add(problems);
    findings.files += count;
    return {};
}

/// Any JSON can be checked for its syntax, though no plugin reads it.
Result<> CheckOneFile(StringView path, const Arguments& arguments, Findings& findings) {
    const String project = ProjectOfAsset(path);
    const bool isJson = path.EndsWith(".json");
    if (!isJson || !project.empty()) XG_TRY(CheckOtherFiles(project, path, arguments, findings));
    if (findings.files > 0) return {};
    if (!isJson)
        return Fail(Code::Unsupported, "{} is not a project, a scene or a data file; for an asset, use xge inspect",
                    path);
    XG_TRY_ASSIGN(const MappedFile file, MappedFile::Open(path));
    findings.files = 1;
    findings.Add(FromJson<RawJson>(AsText(file.Contents()), {.file = path}));
    return {};
}

/// The files under assets/ that a plugin loads as scenes, from the project's folder.
Array<String> ForeignScenesOf(StringView folder, const PluginCatalog& project) {
    Array<String> scenes;
    const Result<Array<String>> files = ListFilesBelow(JoinPath(folder, "assets"));
    if (!files) return scenes;
    for (const String& file : *files) {
        const String path = JoinPath("assets", file);
        if (!IsHidden(file) && IsForeignScene(project, JoinPath(folder, path))) scenes.Push(path);
    }
    return scenes;
}

bool IsScene(StringView path) {
    if (path.EndsWith(kSceneSuffix)) return true;
    const Result<PluginCatalog> engines = PluginCatalog::Open();
    return engines && IsForeignScene(*engines, path);
}

/// With no project.json in the folder, the scenes can use only the engine's components.
void CheckScenes(StringView folder, Span<const String> scenePaths, const Arguments& arguments, Findings& findings,
                 bool findsForeignScenes = false) {
    const bool isProject = IsFile(JoinPath(folder, "project.json"));
    Result<String> library = String(arguments.Text("--library"));
    if (isProject && library->empty()) library = PrepareGameLibrary(folder);
    findings.Add(library);
    findings.files += isProject + scenePaths.size();

    Array<SceneProblem> problems;
    bool checkedScenes = false;
    const auto checkScenes = [&](const PluginCatalog& project) {
        problems.Append(CheckIncludes(folder, project.Config()));
        ReadGameDetails(folder, project.Config(), problems);
        problems.Append(CheckProjectScenes(folder, project, scenePaths));
        const Array<String> foreign = findsForeignScenes ? ForeignScenesOf(folder, project) : Array<String>();
        if (!foreign.empty()) problems.Append(CheckProjectScenes(folder, project, foreign));
        findings.files += foreign.size();
        findings.Add(CheckPluginCommands(project));
        checkedScenes = true;
        return Code::Ok;
    };
    if (isProject) findings.Add(CheckProject(folder, library ? *library : "", problems, checkScenes));
    if (!checkedScenes) {
        const Result<PluginCatalog> engines = PluginCatalog::Open();
        if (!engines) return findings.Add(engines);
        ecs::World world;
        const Scenes scenes(world, engines->Types(), folder);
        Progress progress("checking", "scenes");
        for (size_t index = 0; index < scenePaths.size(); ++index) {
            progress.Report(index, scenePaths.size());
            problems.Append(scenes.Validate(scenePaths[index]));
            problems.Append(CheckStableIds(scenes, scenePaths[index]));
        }
    }
    findings.Add(problems);
}

/// The way up from a folder to the project that it is in, such as "../..". Without one, paths start in the folder
/// itself, or beside it if it is named "scenes".
size_t LevelsToProject(StringView folder) {
    const String absolute = AbsolutePath(folder.empty() ? "." : folder);
    size_t levels = 0;
    for (StringView at = absolute;; at = ParentPath(at), ++levels) {
        if (IsFile(JoinPath(at, "project.json"))) return levels;
        if (ParentPath(at) == at || at.empty()) return FileName(absolute) == "scenes" ? 1 : 0;
    }
}

void CheckOneScene(StringView file, const Arguments& arguments, Findings& findings) {
    const String absolute = AbsolutePath(file);
    String folder = ParentPath(file).empty() ? "." : ParentPath(file);
    StringView root = ParentPath(absolute);
    for (size_t levels = LevelsToProject(folder); levels > 0; --levels) {
        folder = NormalizePath(JoinPath(folder, ".."));
        root = ParentPath(root);
    }
    const String inside = absolute.View().Slice(root.size() + !root.EndsWith("/"));
    CheckScenes(folder, {inside}, arguments, findings);
}

Outcome RunCheck(const Arguments& arguments) {
    const String path = NormalizePath(arguments.Operand(0));
    if (!PathExists(path)) return Fail(Code::NotFound, "there is no file or folder named {}", arguments.Operand(0));
    if (arguments.Has("--determinism")) return CheckDeterminism(path, arguments);
    if (arguments.Has("--rollback")) return CheckRollback(path, arguments);
    if (arguments.Has("--saves")) return CheckSaves(path, arguments);
    Findings findings;
    if (IsFolder(path) || FileName(path) == "project.json") {
        const String folder = IsFolder(path) ? path : NormalizePath(JoinPath(path, ".."));
        if (!IsFile(JoinPath(folder, "project.json"))) return Fail(Code::NotFound, "{} has no project.json", path);
        XG_TRY_ASSIGN(const Array<String> scenes, IsFolder(path) ? ScenesBelow(folder) : Array<String>());
        CheckScenes(folder, scenes, arguments, findings, IsFolder(path));
        // A project that cannot be opened has had its error already.
        const Result<> others = IsFolder(path) ? CheckOtherFiles(folder, {}, arguments, findings) : Result<>();
        if (!findings.HasErrors()) findings.Add(others);
    } else if (IsScene(path)) {
        CheckOneScene(path, arguments, findings);
    } else {
        XG_TRY(CheckOneFile(path, arguments, findings));
    }
    return findings.Summarize(arguments.Has("--strict"));
}

} // namespace

Command CheckCommand() {
    Command command{.name = "check",
                    .summary = "lists what is wrong with a project, a scene, or a JSON or CSV file",
                    .operands = "PROJECT_OR_FILE",
                    .options = {Option::Flag("--strict", "fail on warnings too"), SavesOption(), LibraryOption()},
                    .run = RunCheck,
                    .example = "my_game --strict"};
    command.options.Append(DeterminismOptions());
    return command;
}

} // namespace xg::tool
