// xge doctor: what this machine can do, and what it lacks for the rest.
#include "benchmark.h"
#include "export/target.h"
#include "plugin_commands.h"

#include <xg/platform.h>
#include <xg/render/backend.h>
#include <xg/render/renderer.h>
#include <xg/runtime/managed_runtime.h>

#include <map>
#include <string>

namespace xg::tool {
namespace {

constexpr double kPatienceSeconds = 20;

StringView FirstLine(StringView text) { return text.Slice(0, text.Find("\n")); }

/// Prints what was found, or else what will not work and why. True if it was found.
bool Report(StringView what, const Result<String>& found, StringView neededFor) {
    const String verdict = found ? Format("ok{}{}", found->empty() ? "" : "       ", *found)
                                 : Format("missing  {}; needed {}", FirstLine(found.Message()), neededFor);
    Print(HelpRow(what, verdict));
    return static_cast<bool>(found);
}

Result<String> VersionOf(StringView program) {
    XG_TRY_ASSIGN(Process process, Process::Start({.arguments = {program, "--version"}}));
    XG_TRY_ASSIGN(const ProcessResult result, process.Wait(kPatienceSeconds));
    if (result.status != 0) return Fail(Code::Failed, "'{} --version' failed", program);
    return String(FirstLine(result.output));
}

/// As share/xge/game/windows.cmake finds it.
Result<String> CrossCompiler() {
    if (const String chosen = GetEnvironment("XGE_WINDOWS_CXX"); !chosen.empty()) return VersionOf(chosen);
    if (Result<String> version = VersionOf("x86_64-w64-mingw32-g++-posix")) return version;
    return VersionOf("x86_64-w64-mingw32-g++");
}

Result<String> Dotnet() {
    XG_TRY_ASSIGN(const Module coreclr, Module::Load("coreclr"));
    XG_TRY_ASSIGN(const ManagedRuntime* dotnet, coreclr.Find<ManagedRuntime>());
    DotnetSdk sdk;
    XG_TRY(dotnet->findSdk(&sdk));
    return Format("{} in {}", FileName(sdk.folder), ParentPath(sdk.program));
}

Result<String> Driver(StringView backend) {
    XG_TRY_ASSIGN(const Renderer renderer, Renderer::Open({.backend = backend, .width = 16, .height = 16}));
    return String(renderer.Device().Adapter());
}

Result<String> Display() {
    XG_TRY_ASSIGN(const Window window, Window::Create({.width = 16, .height = 16, .hidden = true}));
    NativeWindow native;
    XG_TRY(xg_window_native(window.Id(), &native));
    constexpr StringView kNames[] = {"offscreen", "X11", "Wayland", "Win32"};
    return String(kNames[static_cast<size_t>(native.system)]);
}

Result<String> Writable(KnownFolder which) {
    const String folder = GetFolder(which), probe = JoinPath(folder, Format(".doctor-{:x}", NowNanoseconds()));
    XG_TRY(CreateFolders(folder));
    XG_TRY(WriteTextFile(probe, "", WriteMode::Cache));
    XG_TRY(RemovePath(probe));
    return folder;
}

struct KnownModule {
    Error failure; ///< to load
    bool isRenderer = false;
    bool isUsed = false; ///< by the project
};
using Modules = std::map<std::string, KnownModule>;

/// Tries those that are installed, and those that the plugins or the project name.
Modules TryModules(const PluginCatalog& catalog) {
    Modules modules;
    constexpr StringView kPrefix = "libxge_";
    if (const Result<Array<String>> files = ListFolder(JoinPath(GetFolder(KnownFolder::Install), "lib/xge"))) {
        for (const StringView file : *files) {
            if (!file.StartsWith(kPrefix) || !file.EndsWith(kModuleExtension)) continue;
            const StringView stem = file.Slice(0, file.size() - kModuleExtension.size());
            modules.try_emplace(std::string(stem.Slice(kPrefix.size())));
        }
    }
    catalog.ForEachModule([&](StringView name, bool isUsed) { modules[std::string(name)].isUsed |= isUsed; });
    for (const StringView host : catalog.Config().hosts)
        if (host != "native" && !host.Contains(".")) modules[std::string(host)].isUsed = true;

    for (auto& [name, known] : modules) {
        const Result<Module> module = Module::Load(name);
        known.failure = module.GetError();
        known.isRenderer = module && module->Find<gpu::backend::Factory>();
    }
    return modules;
}

/// True if any works.
bool ReportRenderers(const Modules& modules) {
    bool canDraw = false;
    for (const auto& [name, known] : modules)
        if (known.isRenderer) canDraw |= Report(name, Driver(name), Format("for --renderer {}", name));
    return canDraw;
}

/// Fails if the project uses one that is missing. A renderer that loads has its row already.
Result<> ReportModules(const Modules& modules, bool hasProject) {
    Result<> outcome;
    for (const auto& [name, known] : modules) {
        if (known.isRenderer) continue;
        const bool isNeeded = hasProject && known.isUsed;
        const Result<String> found = known.failure.code == Code::Ok ? Result<String>(String()) : known.failure;
        if (!Report(name, found, isNeeded ? "by this project" : "by projects that use it") && isNeeded)
            outcome = Fail(Code::NotFound, "the project needs the module {}, which does not load", name);
    }
    return outcome;
}

void ReportPlugins(const PluginCatalog& catalog) {
    catalog.ForEachPlugin([](const PluginInfo& plugin) {
        const StringView origin = plugin.library.empty() ? StringView("built in") : plugin.library;
        Report(plugin.name, Format("version {}, {}", plugin.version, origin), "");
    });
}

Outcome Benchmark(const Arguments& arguments) {
    if (!arguments.operands.empty())
        return Outcome::WrongUsage("--benchmark plays scenes of its own, and takes no project");
    XG_TRY_ASSIGN(const PluginCatalog catalog, PluginCatalog::Open());
    Array<String> backends;
    for (const auto& [name, known] : TryModules(catalog))
        if (known.isRenderer) backends.Push(String(name));
    return RunBenchmark(backends, {arguments.Text("--out", "xge-benchmark.json"), arguments.Width("--size", 1280),
                                   arguments.Height("--size", 720), arguments.Number("--seconds", 3),
                                   arguments.Text("--quality", "high")});
}

Outcome RunDoctor(const Arguments& arguments) {
    if (arguments.Has("--benchmark")) return Benchmark(arguments);
    if (!arguments.options.empty())
        return Outcome::WrongUsage(Format("{} needs --benchmark", arguments.options[0].name));
    // A project that does not open may be the reason for asking, so the machine is still reported.
    const Result<PluginCatalog> project = PluginCatalog::Open(arguments.Operand(0));
    XG_TRY_ASSIGN(const PluginCatalog catalog, project ? PluginCatalog(project->Id()) : PluginCatalog::Open());
    const Modules modules = TryModules(catalog);

    Print(Format("xge {} in {}\n\nTo play\n", xg_version(), GetFolder(KnownFolder::Install)));
    const bool canDraw = ReportRenderers(modules);
    Report("display", Display(), "to open a window");
    Report("data folder", Writable(KnownFolder::Data), "for saved games and settings");

    Print("\nPlugins\n");
    ReportPlugins(catalog);
    Print("\nModules\n");
    const Result<> hasModules = ReportModules(modules, project && !arguments.operands.empty());

    Print("\nTo make games\n");
    const String compiler = GetEnvironment("CXX");
    Report("cache folder", Writable(KnownFolder::Cache), "for cooked assets and built code");
    Report("CMake", VersionOf("cmake"), "for C++ projects");
    Report("C++ compiler", VersionOf(compiler.empty() ? "c++" : compiler.View()), "for C++, and to export C#");
    Report(".NET SDK", Dotnet(), "for C# projects and the editor");
    Report("Windows build", FindWindowsEngine(), "to export for Windows");
    Report("MinGW", CrossCompiler(), "to export C++ for Windows");
    XG_TRY(project);
    XG_TRY(CheckPluginCommands(catalog));
    XG_TRY(hasModules);
    if (!canDraw) return Fail(Code::Unsupported, "no renderer works: install your GPU's Vulkan or OpenGL driver");
    return {};
}

} // namespace

Command DoctorCommand() {
    return {
        .name = "doctor",
        .summary = "report drivers, runtimes, plugins and what is missing",
        .operands = "[PROJECT]",
        .options = {Option::Flag("--benchmark", "time fixed scenes on each renderer, and write the figures to a file"),
                    Option::Text("--out", "FILE", "that file; xge-benchmark.json by default"),
                    Option::Size("--size", "of the benchmark's picture; 1280x720 by default"),
                    Option::Choice("--quality", "low|integrated|medium|high", "of the benchmark; high by default"),
                    Option::Number("--seconds", "S", "the least time for each scene; 3 by default")},
        .run = RunDoctor,
        .example = "my_game"};
}

} // namespace xg::tool
