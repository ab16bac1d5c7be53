// xge export: a folder that plays a project on a machine with nothing installed.
#include "export/archive.h"
#include "export/image.h"
#include "export/includes.h"
#include "export/layout.h"
#include "export/project_files.h"
#include "export/staged_folder.h"
#include "export/target.h"
#include "light_cooking.h"
#include "plugin_commands.h"
#include "project_code.h"
#include "scene_check.h"

#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/pack.h>
#include <xg/runtime/project_check.h>
#include <xg/runtime/project_code.h>
#include <xg/runtime/publisher.h>
#include <xg/runtime/script_bundler.h>
#include <xg/runtime/source_hashes.h>

#include <algorithm>
#include <optional>

namespace xg::tool {
namespace {

bool IsHostPath(StringView host) { return host.Contains("."); }
bool IsCSharp(StringView host) { return host == "coreclr" || host == "nativeaot"; }

struct Plan {
    ProjectConfig config;
    GameDetails details;
    Selection selection;
    /// For a server.
    std::optional<ExportedService> service;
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
        plan.details = ReadGameDetails(project, plan.config, problems);
        if (std::ranges::any_of(problems, isError)) return Code::Ok;
        XG_TRY_ASSIGN(plan.selection, SelectFiles(project, catalog, scratch));
        Array<String> scenes;
        for (const StringView file : plan.selection.files)
            if (file.EndsWith(".scene.json")) scenes.Push(file);
        problems.Append(CheckProjectScenes(project, catalog, scenes, JoinPath(unpacked, kPackedProject)));
        if (std::ranges::none_of(problems, isError))
            XG_TRY(CookSceneLighting(project, catalog, scenes, Format("{}/{}/assets", unpacked, kPackedProject)));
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

/// So that two copies of the game can tell which file differs, though neither has its sources.
Result<> WriteSourceHashes(StringView project, const Selection& selection, StringView unpacked) {
    XG_TRY_ASSIGN(const PluginCatalog catalog, PluginCatalog::Open(project));
    // Not even the name of a file that is left out may ship. Code and an importer's inputs ship in another form.
    const auto isWithheld = [&](StringView file) {
        const std::string name(file);
        const bool isBuiltFrom = file.StartsWith("code/") || file.StartsWith(kAssetsFolder);
        return selection.withheld.contains(name) || !(isBuiltFrom || selection.files.contains(name));
    };
    String text;
    XG_TRY(xg_catalog_hash_sources(catalog.Id(), isWithheld, &text));
    XG_TRY(CreateFolders(unpacked));
    return WriteTextFile(JoinPath(unpacked, kPackedSourceHashes), text);
}

/// From the pack, so that a file that was left out is missed here and not by a player. C# is built from its sources,
/// which only the project has.
Result<> StartModules(StringView project, StringView pack, const ProjectConfig& config, StringView library) {
    const String folder =
        std::ranges::any_of(config.hosts, IsCSharp) ? String(project) : JoinPath(pack, kPackedProject);
    const RunOptions options{.renderer = "none", .headless = true, .discardSaves = true};
    const Result<Engine> engine = Engine::Create({.folder = folder, .gameLibrary = library, .options = options});
    if (!engine)
        return Fail(engine.GetCode(), "{} was not exported, because it does not start: {}", project, engine.Message());
    if (engine->Scripts().ErrorCount() > 0)
        return Fail(Code::Failed, "{} was not exported, because a module failed to start", project);
    return {};
}

bool IsLinuxTarget(const Target& target) { return target.traits.name == "linux"; }

Array<StringView> ModulesOf(const PluginCatalog& project, const Target& target, bool isServer) {
    const ProjectConfig& config = project.Config();
    Array<StringView> modules = {"text", "zstd"};
    if (isServer) modules.Append(ExportedService::Modules(IsLinuxTarget(target)));
    if (!isServer && config.renderer != "none") modules.Append(target.traits.renderers);
    project.ForEachModule([&](StringView name, bool isUsed) {
        if (isUsed && std::ranges::count(modules, name) == 0) modules.Push(name);
    });
    for (const String& host : config.hosts)
        if (host != "native" && !IsHostPath(host))
            modules.Push(IsCSharp(host) ? target.traits.csharpHost : host.View());
    return modules;
}

/// What a script host makes of the project's code. A host that ships its scripts as they are makes nothing.
Result<> AddHostedCode(Target& target, StringView host, StringView project) {
    XG_TRY_ASSIGN(const Module module, Module::Load(host));
    const Result<const ScriptPublisher*> publisher = module.Find<ScriptPublisher>();
    const Result<const ScriptBundler*> bundler = module.Find<ScriptBundler>();
    if (publisher && target.traits.libraryExtension == kModuleExtension) {
        String library;
        XG_TRY((*publisher)->publish(project, &library));
        XG_TRY(target.AddModule(library, FileStem(PublishedLibraryPath(module.Name()))));
    } else if (publisher && !bundler) {
        return Fail(Code::Unsupported, "the host {} cannot build code for {}", module.Name(), target.traits.name);
    }
    if (!bundler) return {};
    String bundle;
    XG_TRY((*bundler)->bundle(project, target.traits.name, &bundle));
    return target.AddBundle(bundle);
}

Result<> AddListedLibrary(Target& target, StringView project, StringView listed, StringView loaded) {
    XG_TRY_ASSIGN(const String library, target.ListedLibrary(ListedLibraryPath(project, listed), loaded));
    return target.AddModule(library, FileStem(ShippedLibraryName(listed)));
}

/// The plugins that are no part of the engine, and the hosts that are listed by a path.
Result<> AddOwnLibraries(Target& target, StringView project) {
    XG_TRY_ASSIGN(const PluginCatalog catalog, PluginCatalog::Open(project));
    Array<PluginInfo> plugins;
    catalog.ForEachPlugin([&](const PluginInfo& plugin) { plugins.Push(plugin); });
    for (const PluginInfo& plugin : plugins) {
        if (!plugin.licenses.empty()) target.AddNotice(Format("{}-plugin", plugin.name), plugin.licenses);
        if (plugin.library.empty()) continue;
        LogInfo("adding the {} plugin for {}", plugin.name, target.traits.name);
        XG_TRY(plugin.listedPath.empty() ? target.AddInstalledModule(plugin.library)
                                         : AddListedLibrary(target, project, plugin.listedPath, plugin.library));
    }
    for (const String& host : catalog.Config().hosts) {
        if (!IsHostPath(host)) continue;
        LogInfo("adding the host {} for {}", host, target.traits.name);
        const String library = ListedLibraryPath(project, host);
        XG_TRY(AddListedLibrary(target, project, host, library));
        XG_TRY(AddHostedCode(target, library, project));
    }
    return {};
}

Result<> AddModules(Target& target, StringView project, StringView library, bool isServer) {
    if (!library.empty()) {
        XG_TRY_ASSIGN(const String built, target.GameLibrary(project, library));
        XG_TRY(target.AddModule(built, FileStem(PublishedLibraryPath("native"))));
    }
    XG_TRY_ASSIGN(const PluginCatalog catalog, PluginCatalog::Open(project));
    for (const StringView name : ModulesOf(catalog, target, isServer)) {
        LogInfo("adding the {} module", name);
        XG_TRY(target.AddInstalledModule(name));
    }
    for (const String& host : catalog.Config().hosts)
        if (host != "native" && !IsHostPath(host))
            XG_TRY(AddHostedCode(target, IsCSharp(host) ? target.traits.csharpHost : host.View(), project));
    return {};
}

Result<> CheckRenderer(StringView project, StringView renderer, const Target& target) {
    const bool isForOneSystem = renderer == "opengl" || renderer == "d3d12";
    if (!isForOneSystem || std::ranges::count(target.traits.renderers, renderer) > 0) return {};
    return Fail(Code::Unsupported,
                "{}: renderer: a game for {} has no {}; without this key it takes the first that works",
                PlaceOfEntry(project, "renderer", renderer), target.traits.name, renderer);
}

/// So that the list of what was left out does not seem to say that these are missing.
void NoteFilesOutsideThePack(Plan& plan) {
    const auto note = [&](StringView file, const char* where) {
        const std::string name(file);
        if (!name.empty() && !plan.selection.files.contains(name)) plan.selection.withheld[name] = where;
    };
    note(plan.details.iconFile, "it is the icon of game.exe");
    for (const String& file : plan.details.looseFiles) note(file, "it ships beside the pack");
}

/// The pack is tried on this machine, beside this machine's copies of the project's own libraries.
Result<> PackAndTry(StringView project, const Plan& plan, StringView library, const StagedFolder& staged) {
    const String trial = staged.Scratch("trial"), pack = JoinPath(trial, kExportedPack);
    XG_TRY(CreateFolders(trial));
    XG_TRY(WriteIdentity(project, plan.config, staged.Scratch("unpacked")));
    if (plan.service) XG_TRY(plan.service->WriteCommand(staged.Scratch("unpacked")));
    XG_TRY(WriteSourceHashes(project, plan.selection, staged.Scratch("unpacked")));
    XG_TRY(PackProject(project, plan.selection, staged.Scratch("unpacked"), pack));
    Print(DescribeSelection(project, plan.selection));
    XG_TRY(AddOwnLibraries(*MakeLinuxTarget(trial, kAnyGlibc), project));
    XG_TRY(StartModules(project, pack, plan.config, library));
    return RenamePath(pack, JoinPath(staged.Path(), kExportedPack));
}

/// The image comes first, so that it does not hold the manifests.
Result<> AddFleetFiles(const ExportedService& service, const Target& target, const StagedFolder& staged,
                       const Arguments& arguments) {
    if (!IsLinuxTarget(target)) return {};
    if (arguments.Has("--image")) XG_TRY(WriteImage(staged.Path(), service, staged.Scratch("image")));
    return service.WriteManifests(staged.Path());
}

Result<> StageRelay(Target& target, const StagedFolder& staged, const Arguments& arguments) {
    const ExportedService relay = ExportedService::OfRelay();
    XG_TRY(relay.WriteCommand(staged.Scratch("unpacked")));
    XG_TRY(WritePack(staged.Scratch("unpacked"), JoinPath(staged.Path(), kExportedPack)));
    XG_TRY(target.AddProgram({}));
    for (const StringView name : ExportedService::Modules(true)) XG_TRY(target.AddInstalledModule(name));
    XG_TRY(target.Finish());
    return AddFleetFiles(relay, target, staged, arguments);
}

Result<> Stage(StringView project, Target& target, const StagedFolder& staged, const Arguments& arguments) {
    const bool isServer = arguments.Has("--server");
    XG_TRY_ASSIGN(const String library, PrepareGameLibrary(project));
    XG_TRY_ASSIGN(Plan plan, CheckAndSelect(project, library, staged.Scratch("git"), staged.Scratch("unpacked")));
    for (const StringView file : plan.selection.files) XG_TRY(target.CheckPackedFile(file));
    if (isServer) plan.service = ExportedService::OfServer(plan.config.name);
    if (!isServer) XG_TRY(CheckRenderer(project, plan.config.renderer, target));
    NoteFilesOutsideThePack(plan);
    XG_TRY(PackAndTry(project, plan, library, staged));
    XG_TRY(target.AddProgram(plan.details));
    XG_TRY(AddOwnLibraries(target, project));
    XG_TRY(AddModules(target, project, library, isServer));
    for (const String& file : plan.details.looseFiles) XG_TRY(target.AddLooseFile(JoinPath(project, file), file));
    XG_TRY(target.Finish());
    return isServer ? AddFleetFiles(*plan.service, target, staged, arguments) : Result<>();
}

Result<> CheckWhatToExport(const Arguments& arguments) {
    const auto wrong = [](StringView why) { return Fail(Code::InvalidArgument, "{}", why); };
    const bool isRelay = arguments.Has("--relay"), isServer = arguments.Has("--server");
    if (isRelay && (isServer || !arguments.operands.empty()))
        return wrong("the relay knows no game: --relay takes no project, and no --server");
    if (!isRelay && arguments.operands.empty()) return wrong("export needs a PROJECT, or --relay");
    if (arguments.Has("--image") && !isRelay && !isServer) return wrong("--image needs --server or --relay");
    if (arguments.Text("--target") == "windows" && (isRelay || arguments.Has("--image")))
        return wrong("--image and --relay are for --target linux");
    return {};
}

void PrintSize(StringView path, uint64_t bytes) {
    Print(Format("{} ({:.1} MB)\n", path, static_cast<double>(bytes) / 1e6));
}

Outcome RunExport(const Arguments& arguments) {
    if (const Result<> checked = CheckWhatToExport(arguments); !checked) return Outcome::WrongUsage(checked.Message());
    const StringView out = arguments.Text("--out");
    if (out.empty()) return Outcome::WrongUsage("export needs --out DIR");
    const bool isForWindows = arguments.Text("--target") == "windows";
    if (isForWindows && arguments.Has("--glibc")) return Outcome::WrongUsage("--glibc is for --target linux");
    const Result<GlibcVersion> glibc =
        arguments.Has("--glibc") ? GlibcVersion::Parse(arguments.Text("--glibc")) : Result<GlibcVersion>(kOldestGlibc);
    if (!glibc) return Outcome::WrongUsage(glibc.Message());
    if (*glibc < kOldestGlibc) return Outcome::WrongUsage("the engine itself needs glibc 2.28");
    if (XG_WINDOWS) return Fail(Code::Unsupported, "export runs on Linux, also to make games for Windows");
    const String project = AbsolutePath(arguments.Operand(0));
    const bool isRelay = arguments.Has("--relay");
    if (!isRelay && !IsFile(JoinPath(project, "project.json")))
        return Fail(Code::NotFound, "{} is not a project: it has no project.json", arguments.Operand(0));

    StagedFolder staged(out);
    XG_TRY_ASSIGN(const std::unique_ptr<Target> target,
                  isForWindows ? MakeWindowsTarget(staged.Path()) : MakeLinuxTarget(staged.Path(), *glibc));
    if (arguments.Has("--archive")) XG_TRY(CheckArchivePlace(out));
    XG_TRY(staged.Open());
    XG_TRY(isRelay ? StageRelay(*target, staged, arguments) : Stage(project, *target, staged, arguments));

    uint64_t bytes = 0;
    XG_TRY_ASSIGN(const Array<String> files, ListFilesBelow(staged.Path()));
    for (const String& file : files) bytes += GetFileInfo(JoinPath(staged.Path(), file)).size;
    XG_TRY(staged.Commit());
    const String image = JoinPath(out, kExportedImage);
    const uint64_t imageBytes = arguments.Has("--image") ? GetFileInfo(image).size : 0;
    PrintSize(JoinPath(out, target->traits.programName), bytes - imageBytes);
    if (arguments.Has("--image")) PrintSize(image, imageBytes);
    if (!arguments.Has("--archive")) return {};
    XG_TRY(WriteArchive(out, files));
    PrintSize(ArchivePathFor(out), GetFileInfo(ArchivePathFor(out)).size);
    return {};
}

} // namespace

Command ExportCommand() {
    return {.name = "export",
            .summary = "make a folder that plays a project with nothing else installed",
            .operands = "[PROJECT]",
            .options = {Option::Text("--out", "DIR", "where the game goes; an earlier export there is replaced"),
                        Option::Choice("--target", "linux|windows", "the players' system; by default linux"),
                        Option::Flag("--archive", "also write DIR.zip, the one file to upload"),
                        Option::Flag("--server", "make a dedicated server, which draws nothing"),
                        Option::Flag("--relay", "make the relay, which needs no project"),
                        Option::Flag("--image", "with either, also write DIR/image.tar, an OCI container image"),
                        Option::Text("--glibc", "VERSION",
                                     "the oldest C library that a game for Linux must run on; by default 2.28")},
            .run = RunExport,
            .example = "my_game --target windows --out shipped --archive"};
}

} // namespace xg::tool
