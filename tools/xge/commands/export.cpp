// xge export: a folder that plays a project on a machine with nothing installed.
#include "export/binaries.h"
#include "export/layout.h"
#include "export/project_files.h"
#include "export/staged_folder.h"
#include "project_code.h"
#include "scene_check.h"

#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/runtime/project_check.h>
#include <xg/runtime/publisher.h>

namespace xg::tool {
namespace {

String InInstall(StringView path) { return JoinPath(GetFolder(KnownFolder::Install), path); }
String ModuleFile(StringView name) { return Format("libxge_{}{}", name, kModuleExtension); }

/// A game that would not start, or has a scene that would not load, is not worth shipping.
Result<ProjectConfig> CheckedConfig(StringView project, StringView library) {
    ProjectConfig checked;
    Array<SceneProblem> problems;
    XG_TRY_ASSIGN(const Array<String> files, OwnFiles(project));
    Array<String> scenes;
    for (const String& file : files)
        if (file.View().EndsWith(".scene.json")) scenes.Push(file);
    XG_TRY(CheckProject(project, library, problems, [&](const PluginCatalog& catalog) {
        checked = catalog.Config();
        problems.Append(CheckProjectScenes(project, catalog, scenes));
        return Code::Ok;
    }));
    size_t errors = 0;
    for (const auto& [code, message] : problems) {
        errors += code != Code::Ok;
        code == Code::Ok ? LogWarning("{}", message) : LogError("{}", message);
    }
    if (errors > 0) return Fail(Code::InvalidData, "{} was not exported, because it has errors", project);
    for (const String& host : checked.hosts)
        if (host.View().Contains("."))
            return Fail(Code::Unsupported,
                        "the host {} is named by a path; to export it, install it in {} and list it by name", host,
                        InInstall("lib/xge"));
    return checked;
}

Array<StringView> ModulesOf(const PluginCatalog& project) {
    const ProjectConfig& config = project.Config();
    Array<StringView> modules = {"text", "zstd"};
    if (config.renderer != "none") modules.Append({"vulkan", "opengl"}); // whichever the player's driver has
    project.ForEachModule([&](StringView name, bool isUsed) {
        if (isUsed) modules.Push(name);
    });
    for (const String& host : config.hosts)
        if (host != "native") modules.Push(host == "coreclr" ? StringView("nativeaot") : host.View());
    return modules;
}

Result<> AddPublishedCode(Binaries& binaries, StringView host, StringView project) {
    XG_TRY_ASSIGN(const Module module, Module::Load(host));
    const Result<const ScriptPublisher*> publisher = module.Find<ScriptPublisher>();
    if (!publisher) return {};
    String library;
    XG_TRY((*publisher)->publish(project, &library));
    return binaries.AddModule(library, FileName(PublishedLibraryPath(host)));
}

Result<> AddBinaries(StringView folder, StringView project, StringView library) {
    Binaries binaries(folder);
    XG_TRY(binaries.AddProgram(InInstall("lib/xge/game"), kExportedProgram));
    if (!library.empty()) XG_TRY(binaries.AddModule(library, FileName(PublishedLibraryPath("native"))));
    XG_TRY_ASSIGN(const PluginCatalog catalog, PluginCatalog::Open(project));
    for (const StringView name : ModulesOf(catalog)) {
        LogInfo("adding the {} module", name);
        XG_TRY(binaries.AddModule(InInstall(JoinPath("lib/xge", ModuleFile(name))), ModuleFile(name)));
        XG_TRY(AddPublishedCode(binaries, name, project));
    }
    return binaries.WriteLicenses();
}

Outcome Run(const Arguments& arguments) {
    const StringView out = arguments.Text("--out");
    if (out.empty()) return Outcome::WrongUsage("export needs --out DIR");
    if (XG_WINDOWS) return Fail(Code::Unsupported, "export runs on Linux, and makes games for Linux");
    const String project = AbsolutePath(arguments.Operand(0));
    if (!IsFile(JoinPath(project, "project.json")))
        return Fail(Code::NotFound, "{} is not a project: it has no project.json", arguments.Operand(0));

    StagedFolder staged(out);
    XG_TRY(staged.Open());
    XG_TRY_ASSIGN(const String library, PrepareGameLibrary(project));
    XG_TRY(CheckedConfig(project, library));
    XG_TRY(PackProject(project, JoinPath(staged.Path(), "unpacked"), JoinPath(staged.Path(), kExportedPack)));
    XG_TRY(AddBinaries(staged.Path(), project, library));

    uint64_t bytes = 0;
    XG_TRY_ASSIGN(const Array<String> files, ListFilesBelow(staged.Path()));
    for (const String& file : files) bytes += GetFileInfo(JoinPath(staged.Path(), file)).size;
    XG_TRY(staged.Commit());
    Print(Format("{} ({:.1} MB)\n", JoinPath(out, kExportedProgram), static_cast<double>(bytes) / 1e6));
    return {};
}

} // namespace

Command ExportCommand() {
    return {.name = "export",
            .summary = "make a folder that plays a project with nothing else installed",
            .operands = "PROJECT",
            .options = {Option::Text("--out", "DIR", "where the game goes; an earlier export there is replaced")},
            .run = Run,
            .example = "my_game --out shipped"};
}

} // namespace xg::tool
