// xge doctor: what this machine can do, and what it lacks for the rest.
#include "command.h"

#include <xg/platform.h>
#include <xg/render/renderer.h>
#include <xg/runtime/managed_runtime.h>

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

Result<String> Loads(StringView module) {
    XG_TRY(Module::Load(module));
    return String();
}

Result<String> Writable(KnownFolder which) {
    const String folder = GetFolder(which), probe = JoinPath(folder, Format(".doctor-{:x}", NowNanoseconds()));
    XG_TRY(CreateFolders(folder));
    XG_TRY(WriteTextFile(probe, "", WriteMode::Cache));
    XG_TRY(RemovePath(probe));
    return folder;
}

Outcome Run(const Arguments&) {
    Print(Format("xge {} in {}\n\nTo play\n", xg_version(), GetFolder(KnownFolder::Install)));
    bool canDraw = false;
    for (const StringView backend : XG_WINDOWS ? Array<StringView>{"d3d12"} : Array<StringView>{"vulkan", "opengl"})
        canDraw |= Report(backend, Driver(backend), Format("for --renderer {}", backend));
    Report("display", Display(), "to open a window");
    Report("data folder", Writable(KnownFolder::Data), "for saved games and settings");

    Print("\nModules\n");
    for (const StringView module : {"import", "text", "physics", "audio", "net", "zstd", "lua", "coreclr", "nativeaot"})
        Report(module, Loads(module), "by projects that use it");

    Print("\nTo make games\n");
    const String compiler = GetEnvironment("CXX");
    Report("cache folder", Writable(KnownFolder::Cache), "for cooked assets and built code");
    Report("CMake", VersionOf("cmake"), "for C++ projects");
    Report("C++ compiler", VersionOf(compiler.empty() ? "c++" : compiler.View()), "for C++, and to export C#");
    Report(".NET SDK", Dotnet(), "for C# projects and the editor");
    if (!canDraw) return Fail(Code::Unsupported, "no renderer works: install your GPU's Vulkan or OpenGL driver");
    return {};
}

} // namespace

Command DoctorCommand() {
    return {.name = "doctor", .summary = "report drivers, runtimes and what is missing", .run = Run};
}

} // namespace xg::tool
