// xge replay, and xge check --determinism, which records a run and replays it.
#include "../project_code.h"
#include "../recordings.h"
#include "../run_options.h"
#include "plugin_commands.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>
#include <xg/runtime/timeline.h>

namespace xg::tool {
namespace {

constexpr uint64_t kTicksToCheck = 1200;

Option ScriptsOption() { return Option::Choice("--scripts", "coreclr|nativeaot", "what runs the project's C#"); }

Result<String> LibraryOf(StringView folder, const Arguments& arguments) {
    return arguments.Has("--library") ? String(arguments.Text("--library")) : PrepareGameLibrary(folder);
}

/// Where it was made; or the project that it now lies in; or this engine's sample of that name.
Result<String> FindProject(StringView file, const RecordingInfo& info) {
    const String path = AbsolutePath(file);
    if (const String made = NormalizePath(JoinPath(ParentPath(path), info.projectFolder)); IsProject(made)) return made;
    for (StringView at = ParentPath(path); ParentPath(at) != at; at = ParentPath(at))
        if (IsProject(at)) return String(at);
    if (const String sample = FolderOfBuiltGame(FileName(info.projectFolder)); IsProject(sample)) return sample;
    return Fail(Code::NotFound, "{} is a recording of {}, which is not at {}: give --project", file, info.project,
                info.projectFolder);
}

Result<> Play(StringView file, const RecordingInfo& info, const Arguments& arguments) {
    RunOptions options = ReadRunOptions(arguments);
    options.replay = file;
    options.reportCrashes = true;
    options.verify = arguments.Has("--verify");
    options.headless |= options.verify;
    if (options.verify && options.renderer.empty() && options.screenshot.empty()) options.renderer = "none";

    XG_TRY_ASSIGN(const String folder,
                  arguments.Has("--project") ? String(arguments.Text("--project")) : FindProject(file, info));
    XG_TRY_ASSIGN(const String library, LibraryOf(folder, arguments));
    XG_TRY_ASSIGN(Engine engine, Engine::Create({.folder = folder, .gameLibrary = library, .options = options}));
    CatchInterrupts();
    Timeline timeline(engine.Id());
    if (arguments.Has("--seek")) XG_TRY(timeline.Seek(arguments.Integer("--seek")));
    const uint64_t start = timeline.State().now;
    XG_TRY(engine.Run());
    if (!options.verify) return Close(engine);
    if (InterruptRequested()) return Fail(Code::Failed, "{}: interrupted at tick {}", file, timeline.State().now);
    Print(Format("{}: verified {} ticks, from {} to {}\n", file, timeline.State().now - start, start,
                 timeline.State().now));
    return Close(engine);
}

/// A damaged one fails here, since it no longer tests what it did.
Outcome VerifyAll(StringView given, const Arguments& arguments) {
    if (!arguments.Has("--verify")) return Outcome::WrongUsage(Format("{} is a folder: add --verify", given));
    if (arguments.Has("--record")) return Outcome::WrongUsage("--record takes one recording, and not a folder");
    const String folder = IsProject(given) ? JoinPath(given, "recordings") : String(given);
    XG_TRY_ASSIGN(const Array<String> names, IsFolder(folder) ? ListFilesBelow(folder) : Array<String>());
    size_t count = 0, failures = 0;
    for (const String& name : names) {
        if (FileExtension(name) != kRecordingExtension || InterruptRequested()) continue;
        const String file = JoinPath(folder, name);
        const auto verify = [&]() -> Result<> {
            XG_TRY_ASSIGN(const RecordingInfo info, DescribeRecording(file));
            if (!info.damage.empty()) return Fail(Code::InvalidData, "{}: {}", file, info.damage);
            return Play(file, info, arguments);
        };
        ++count;
        if (const Result<> verified = verify(); !verified) {
            Print(Format("{}\n", verified.Message()));
            ++failures;
        }
    }
    if (count == 0) return Fail(Code::NotFound, "there is no {} file in {}", kRecordingExtension, folder);
    Print(Format("{} of {} verified\n", count - failures, count));
    return failures > 0 || InterruptRequested() ? Outcome::Failed() : Outcome();
}

Outcome RunReplay(const Arguments& arguments) {
    const StringView path = arguments.Operand(0);
    if (arguments.Has("--verify") && arguments.Has("--watch"))
        return Outcome::WrongUsage("--verify stops at a difference, and --watch is for making one: give one of them");
    if (IsFolder(path)) return VerifyAll(path, arguments);
    XG_TRY_ASSIGN(const RecordingInfo info, DescribeRecording(path));
    return Play(path, info, arguments);
}

} // namespace

bool IsRecording(StringView path) {
    if (FileExtension(path) == kRecordingExtension) return true;
    const Result<MappedFile> file = MappedFile::Open(path);
    return file && AsText(file->Contents()).StartsWith("XGER");
}

Array<Option> DeterminismOptions() {
    return {
        Option::Flag("--determinism", "run the project several times, and name the first field that differs"),
        Option::Flag("--rollback", "go back and simulate again on every tick, and name the first field that differs"),
        Option::Integer("--ticks", "of each of those runs; by default 1200", 1),
        Option::Integer("--seed", "of their random streams"),
        Option::Integer("--threads", "of all but the first, which has one", 1, kMaxPoolThreads),
        ScriptsOption(),
    };
}

Outcome CheckDeterminism(StringView folder, const Arguments& arguments) {
    XG_TRY_ASSIGN(const String library, LibraryOf(folder, arguments));
    EngineDesc desc{.folder = folder, .gameLibrary = library, .options = ReadRunOptions(arguments)};
    desc.options.ticks = arguments.Integer("--ticks", kTicksToCheck);
    uint64_t ticks = 0;
    String finding;
    XG_TRY(xg_engine_check_determinism(&desc, &ticks, &finding));
    Print(finding.empty() ? Format("{} is deterministic over {} ticks\n", folder, ticks)
                          : Format("{} is not deterministic: {}\n", folder, finding));
    return finding.empty() ? Outcome() : Outcome::Failed();
}

/// The plugin that plays online finds --rollback among the arguments, and fails the run at the first difference.
Outcome CheckRollback(StringView folder, const Arguments& arguments) {
    XG_TRY_ASSIGN(const String library, LibraryOf(folder, arguments));
    XG_TRY_ASSIGN(const PluginCatalog project, PluginCatalog::Open(folder));
    RunOptions options = ReadRunOptions(arguments);
    options.arguments = arguments;
    options.renderer = "none";
    options.headless = true;
    options.discardSaves = true;
    options.autoplay = !project.Config().bot.empty();
    options.ticks = arguments.Integer("--ticks", kTicksToCheck);
    XG_TRY_ASSIGN(Engine engine, Engine::Create({.folder = folder, .gameLibrary = library, .options = options}));
    if (const Result<> run = engine.Run(); !run) {
        Print(Format("{} cannot be rolled back: {}\n", folder, run.Message()));
        return Outcome::Failed();
    }
    // A script error disables its module, which would then pass the check without running.
    if (engine.Scripts().ErrorCount() > 0)
        return Fail(Code::Failed, "the game cannot be checked: it had script errors");
    Print(Format("{} is the same after a rollback on each of {} ticks\n", folder, engine.Scripts().TickCount()));
    return {};
}

Command ReplayCommand() {
    Command command{.name = "replay",
                    .summary = "play a recording; with --verify, also all that a project or a folder keeps",
                    .operands = "FILE",
                    .options = DisplayOptions(),
                    .run = RunReplay,
                    .example = "bug.xrec --verify"};
    command.options.Append({
        Option::Flag("--verify", "run headless, and fail at the first tick that differs"),
        Option::Integer("--seek", "start at this tick"),
        Option::Text("--project", "DIR", "in place of the one that it was made with"),
        ScriptsOption(),
        Option::Text("--save", "FILE", "save the game at the end"),
        LibraryOption(),
    });
    command.options.Append(RecordOptions());
    return command;
}

} // namespace xg::tool
