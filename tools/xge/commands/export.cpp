// xge export: a folder that plays a project on a machine with nothing installed.
#include "export/binaries.h"
#include "export/includes.h"
#include "export/layout.h"
#include "export/project_files.h"
#include "export/staged_folder.h"
#include "plugin_commands.h"
#include "project_code.h"
#include "scene_check.h"

#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/runtime/project_check.h>
#include <xg/runtime/project_code.h>
#include <xg/runtime/publisher.h>

#include <algorithm>

namespace xg::tool {
namespace {

String InInstall(StringView path) { return JoinPath(GetFolder(KnownFolder::Install), path); }
String ModuleFile(StringView name) { return Format("libxge_{}{}", name, kModuleExtension); }

bool IsHostPath(StringView host) { return host.Contains("."); }

struct Plan {
    ProjectConfig config;
    Selection selection;
};

/// A game with a mistake in project.json, or with a scene that would not load, is not worth shipping.
Result<Plan> CheckAndSelect(StringView project, StringView library, StringView scratch, StringView unpacked) {
    Plan plan;
    Array<SceneProblem> problems;
    const auto isError = [](const SceneProblem& problem) { return problem.code != Code::Ok; };
    XG_TRY(CheckProject(project, library, problems, [&](const PluginCatalog& catalog) -> Code {
        XG_TRY(CheckPluginCommands(catalog));
        plan.config = catalog.Config();
        problems.Append(CheckIncludes(project, plan.config));
        if (std::ranges::any_of(problems, isError)) return Code::Ok;
        XG_TRY_ASSIGN(plan.selection, SelectFiles(project, catalog, scratch));
        Array<String> scenes;
        for (const StringView file : plan.selection.files)
            if (file.EndsWith(".scene.json")) scenes.Push(file);
        problems.Append(CheckProjectScenes(project, catalog, scenes, JoinPath(unpacked, kPackedProject)));
        return Code::Ok;
    }));
    if (std::ranges::none_of(problems, isError))
        XG_TRY(CheckPluginFiles(project, {.gameLibrary = library, .isForExport = true}, problems));
    for (const SceneProblem& problem : problems)
        xg_log_write(isError(problem) ? LogLevel::Error : LogLevel::Warning, problem.message);
    if (std::ranges::any_of(problems, isError))
        return Fail(Code::InvalidData, "{} was not exported, because it has errors", project);
    return plan;
}

/// So that the game finds its saves wherever a player puts it.
Result<> WriteIdentity(StringView project, const ProjectConfig& config, StringView unpacked) {
    String identity;
    xg_project_identity(&config, project, &identity);
    if (identity.empty()) return {};
    LogWarning("project.json has no \"name\", so players' saves go to a folder named {}", identity);
    XG_TRY(CreateFolders(unpacked));
    return WriteTextFile(JoinPath(unpacked, kPackedIdentity), Format("{}{}", kIdentityHeading, identity));
}

/// From the pack, so that a file that was left out is missed here and not by a player. C# is built from its sources,
/// which only the project has.
Result<> StartModules(StringView project, StringView pack, const ProjectConfig& config, StringView library) {
    const auto isCSharp = [](const String& host) { return host == "coreclr" || host == "nativeaot"; };
    const String folder =
        std::ranges::any_of(config.hosts, isCSharp) ? String(project) : JoinPath(pack, kPackedProject);
    const RunOptions options{.renderer = "none", .headless = true, .discardSaves = true};
    const Result<Engine> engine = Engine::Create({.folder = folder, .gameLibrary = library, .options = options});
    if (!engine)
        return Fail(engine.GetCode(), "{} was not exported, because it does not start: {}", project, engine.Message());
    if (engine->Scripts().ErrorCount() > 0)
        return Fail(Code::Failed, "{} was not exported, because a module failed to start", project);
    return {};
}

Array<StringView> ModulesOf(const PluginCatalog& project) {
    const ProjectConfig& config = project.Config();
    Array<StringView> modules = {"text", "zstd"};
    if (config.renderer != "none") modules.Append({"vulkan", "opengl"}); // whichever the player's driver has
    project.ForEachModule([&](StringView name, bool isUsed) {
        if (isUsed) modules.Push(name);
    });
    for (const String& host : config.hosts)
        if (host != "native" && !IsHostPath(host))
            modules.Push(host == "coreclr" ? StringView("nativeaot") : host.View());
    return modules;
}

Result<> AddInstalledModule(Binaries& binaries, StringView name) {
    return binaries.AddModule(InInstall(JoinPath("lib/xge", ModuleFile(name))), ModuleFile(name));
}

Result<> AddPublishedCode(Binaries& binaries, StringView host, StringView project) {
    XG_TRY_ASSIGN(const Module module, Module::Load(host));
    const Result<const ScriptPublisher*> publisher = module.Find<ScriptPublisher>();
    if (!publisher) return {};
    String library;
    XG_TRY((*publisher)->publish(project, &library));
    return binaries.AddModule(library, FileName(PublishedLibraryPath(module.Name())));
}

/// The plugins that are no part of the engine, and the hosts that are listed by a path.
Result<> AddOwnLibraries(Binaries& binaries, StringView project) {
    XG_TRY_ASSIGN(const PluginCatalog catalog, PluginCatalog::Open(project));
    Array<PluginInfo> plugins;
    catalog.ForEachPlugin([&](const PluginInfo& plugin) { plugins.Push(plugin); });
    for (const PluginInfo& plugin : plugins) {
        if (!plugin.licenses.empty()) binaries.AddNotice(Format("{}-plugin", plugin.name), plugin.licenses);
        if (plugin.library.empty()) continue;
        LogInfo("adding the {} plugin", plugin.name);
        XG_TRY(plugin.listedPath.empty() ? AddInstalledModule(binaries, plugin.library)
                                         : binaries.AddModule(plugin.library, ShippedLibraryName(plugin.listedPath)));
    }
    for (const String& host : catalog.Config().hosts) {
        if (!IsHostPath(host)) continue;
        LogInfo("adding the host {}", host);
        const String library = ListedLibraryPath(project, host);
        XG_TRY(binaries.AddModule(library, ShippedLibraryName(host)));
        XG_TRY(AddPublishedCode(binaries, library, project));
    }
    return {};
}

Result<> AddBinaries(Binaries& binaries, StringView project, StringView library) {
    if (!library.empty()) XG_TRY(binaries.AddModule(library, FileName(PublishedLibraryPath("native"))));
    XG_TRY_ASSIGN(const PluginCatalog catalog, PluginCatalog::Open(project));
    for (const StringView name : ModulesOf(catalog)) {
        LogInfo("adding the {} module", name);
        XG_TRY(AddInstalledModule(binaries, name));
        XG_TRY(AddPublishedCode(binaries, name, project));
    }
    for (const auto& [needed, user] : binaries.LeftToSystem())
        LogWarning("players must have {} themselves: {} links to it, and it is in none of that file's own search paths",
                   StringView(needed), StringView(user));
    return binaries.WriteLicenses();
}

Outcome Run(const Arguments& arguments) {
    const StringView out = arguments.Text("--out");
    if (out.empty()) return Outcome::WrongUsage("export needs --out DIR");
    const Result<GlibcVersion> glibc =
        arguments.Has("--glibc") ? GlibcVersion::Parse(arguments.Text("--glibc")) : Result<GlibcVersion>(kOldestGlibc);
    if (!glibc) return Outcome::WrongUsage(glibc.Message());
    if (*glibc < kOldestGlibc) return Outcome::WrongUsage("the engine itself needs glibc 2.28");
    if (XG_WINDOWS) return Fail(Code::Unsupported, "export runs on Linux, and makes games for Linux");
    const String project = AbsolutePath(arguments.Operand(0));
    if (!IsFile(JoinPath(project, "project.json")))
        return Fail(Code::NotFound, "{} is not a project: it has no project.json", arguments.Operand(0));

    StagedFolder staged(out);
    XG_TRY(staged.Open());
    XG_TRY_ASSIGN(const String library, PrepareGameLibrary(project));
    XG_TRY_ASSIGN(const Plan plan, CheckAndSelect(project, library, staged.Scratch("git"), staged.Scratch("unpacked")));
    const String pack = JoinPath(staged.Path(), kExportedPack);
    XG_TRY(WriteIdentity(project, plan.config, staged.Scratch("unpacked")));
    XG_TRY(PackProject(project, plan.selection, staged.Scratch("unpacked"), pack));
    Print(DescribeSelection(project, plan.selection));
    Binaries binaries(staged.Path(), *glibc);
    XG_TRY(binaries.AddProgram(InInstall("lib/xge/game"), kExportedProgram));
    XG_TRY(AddOwnLibraries(binaries, project)); // the packed project starts with these copies
    XG_TRY(StartModules(project, pack, plan.config, library));
    XG_TRY(AddBinaries(binaries, project, library));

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
            .options = {Option::Text("--out", "DIR", "where the game goes; an earlier export there is replaced"),
                        Option::Text("--glibc", "VERSION",
                                     "the oldest C library that the game must run on; by default 2.28")},
            .run = Run,
            .example = "my_game --out shipped"};
}

} // namespace xg::tool
