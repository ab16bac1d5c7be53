// An exported game's program: `xge run`, on the project that is packed beside it. A server's pack names another
// command.
#include "export/layout.h"
#include "failure_report.h"
#include "launch.h"
#include "project_code.h"

#include <xg/platform/console.h>
#include <xg/platform/file.h>
#include <xg/runtime/publisher.h>

namespace xg::tool {
namespace {

String PackPath() { return JoinPath(GetFolder(KnownFolder::Install), kExportedPack); }
String ProjectFolder() { return JoinPath(PackPath(), kPackedProject); }

Result<> OpenPlugins(Launcher& launcher) {
    if (!IsFile(PackPath())) return Fail(Code::NotFound, "the game's data is missing: there is no {}", PackPath());
    if (IsFile(JoinPath(PackPath(), kPackedCommand)) && !PathExists(ProjectFolder())) return {}; // a relay has no game
    XG_TRY(ListFolder(ProjectFolder())); // says how a pack is damaged, where the engine would only miss its files
    return launcher.OpenProjectPlugins(ProjectFolder());
}

void AddPlayersOptions(Command& command, Span<const Option> offered) {
    for (const Option& option : offered)
        if (option.name != "--watch" && option.name != "--library" && option.name != "--scripts")
            command.options.Push(option);
}

Outcome RunPackedCommand(StringView packed, const Launcher& launcher, const Command& run, Span<const String> words) {
    const StringView name = packed.StartsWith(kCommandHeading) ? packed.Slice(kCommandHeading.size()) : StringView();
    std::optional<DeclaredCommand> declared;
    PluginCommands(launcher.Catalog()).ForEachCommand([&](const DeclaredCommand& each) {
        if (each.desc->name == name) declared = each;
    });
    if (!declared) return Fail(Code::VersionMismatch, "{} names a command that this program lacks", PackPath());

    Command whole{.name = name};
    XG_TRY(AddDeclaredOptions(whole, *declared, run, launcher.Catalog()));
    Command command{.name = "game", .summary = declared->desc->summary, .example = "--port 7777"};
    AddPlayersOptions(command, whole.options);
    if (declared->plays) command.options.Push(Option::Flag("--headless", "changes nothing, since it always is"));
    return Execute(command, words, "game", [&](const Arguments& arguments) {
        return declared->plays ? launcher.Play(name, arguments) : launcher.Run(name, arguments);
    });
}

Outcome Play(Span<const String> words, FailureReport& report) {
    UseParentConsole();
    XG_TRY_ASSIGN(Launcher launcher, Launcher::Open());
    XG_TRY(UnlessForHelp(OpenPlugins(launcher), words));
    const String& name = launcher.Catalog().Config().name;
    if (!name.empty() && name != ProjectConfig().name) report.gameName = name;
    XG_TRY_ASSIGN(const Command run, RunCommandFor(launcher.Catalog()));
    if (const Result<String> packed = ReadTextFile(JoinPath(PackPath(), kPackedCommand))) {
        report.hasPlayer = false;
        return RunPackedCommand(*packed, launcher, run, words);
    }
    report.AnnounceCrashes(words);
    Command play{.name = "game", .summary = "play the game", .example = "--renderer opengl"};
    AddPlayersOptions(play, run.options);
    return Execute(play, words, "game", [&](const Arguments& arguments) { return launcher.Play({}, arguments); });
}

} // namespace

Result<Engine> OpenProject(const Arguments&, const RunOptions& given) {
    RunOptions options = given;
    options.scripts = XG_WINDOWS ? "coreclr" : "nativeaot";
    options.exported = true;
    const String library = PublishedLibraryPath("native");
    const Result<String> identity = ReadTextFile(JoinPath(PackPath(), kPackedIdentity));
    return Engine::Create({.folder = ProjectFolder(),
                           .gameLibrary = IsFile(library) ? library.View() : "",
                           .options = options,
                           .identity = identity ? identity->View().Slice(kIdentityHeading.size()) : ""});
}

} // namespace xg::tool

int main(int argc, char** argv) {
    const xg::Array<xg::String> words = xg::ProgramArguments(argc, argv);
    xg::tool::FailureReport report;
    const xg::tool::Outcome outcome = xg::tool::Play(words, report);
    const int status = xg::tool::Conclude(outcome, "game");
    if (!outcome.message.empty()) report.Tell(outcome.message, words);
    return status;
}
