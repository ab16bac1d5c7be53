#include "save_check.h"

#include "project_code.h"

#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/runtime/patching.h>

namespace xg::tool {
namespace {

/// Collects the errors that are logged while it lives. The rest is the game's own talk, or is in the load's report.
class LoggedErrors {
public:
    LoggedErrors() { xg_log_set_sink(Hear, this); }
    ~LoggedErrors() { xg_log_set_sink(nullptr, nullptr); }
    LoggedErrors(const LoggedErrors&) = delete;
    LoggedErrors& operator=(const LoggedErrors&) = delete;

    /// Stops listening first, since any thread may log.
    Array<String> Take() {
        xg_log_set_sink(nullptr, nullptr);
        return std::move(lines);
    }

private:
    static void Hear(void* self, LogLevel level, StringView line) {
        if (level == LogLevel::Error) static_cast<LoggedErrors*>(self)->lines.Push(line);
    }

    Array<String> lines;
};

Result<Array<String>> SavesAt(StringView path) {
    if (IsFile(path)) return Array<String>{path};
    if (!IsFolder(path)) return Fail(Code::NotFound, "there is no file or folder named {}", path);
    XG_TRY_ASSIGN(const Array<String> files, ListFilesBelow(path));
    Array<String> saves;
    for (const String& file : files)
        if (FileExtension(file) == ".save") saves.Push(JoinPath(path, file));
    if (saves.empty()) return Fail(Code::NotFound, "there is no .save file in {}", path);
    return saves;
}

struct Trial {
    LoadReport report;
    Array<String> errors;
};

/// Each save gets a game of its own, as it would from a player. It fails if the project does not start.
Result<Trial> Try(const EngineDesc& desc, StringView save) {
    XG_TRY_ASSIGN(Engine engine, Engine::Create(desc));
    LoggedErrors logged;
    if (const Result<> loaded = engine.LoadGame(save); !loaded) return Trial{.errors = {loaded.Message()}};
    Trial trial{LastLoad(engine.Id())};
    if (trial.report.usedPrevious) trial.errors.Push("it is damaged, and the save before it loads in its place");
    if (const Result<> ticked = engine.Tick(); !ticked) trial.errors.Push(ticked.Message());
    trial.errors.Append(logged.Take());
    return trial;
}

} // namespace

Option SavesOption() {
    return Option::Text("--saves", "DIR", "load each saved game there, and say what the project does to it");
}

Outcome CheckSaves(StringView folder, const Arguments& arguments) {
    XG_TRY_ASSIGN(const Array<String> saves, SavesAt(arguments.Text("--saves")));
    XG_TRY_ASSIGN(const String library,
                  arguments.Has("--library") ? String(arguments.Text("--library")) : PrepareGameLibrary(folder));
    const EngineDesc desc{.folder = folder,
                          .gameLibrary = library,
                          .options = {.renderer = "none", .headless = true, .discardSaves = true}};

    size_t failing = 0, losing = 0;
    for (const String& save : saves) {
        XG_TRY_ASSIGN(const Trial trial, Try(desc, save));
        const LoadReport& report = trial.report;
        failing += !trial.errors.empty();
        losing += trial.errors.empty() && !report.leftOut.empty();
        const char* verdict = !trial.errors.empty()     ? "fails"
                              : !report.leftOut.empty() ? "loads, and leaves something out"
                              : !report.taken.empty()   ? "loads, and takes the patch"
                                                        : "loads as it was saved";
        Print(Format("{}: {}\n", save, verdict));
        for (const String& line : trial.errors) Print(Format("  error: {}\n", line));
        for (const String& line : report.leftOut) Print(Format("  left out: {}\n", line));
        for (const String& line : report.taken) Print(Format("  taken: {}\n", line));
    }
    Print(Format("{} {}: {} failed, {} left something out\n", saves.size(), saves.size() == 1 ? "save" : "saves",
                 failing, losing));
    return failing > 0 || (arguments.Has("--strict") && losing > 0) ? Outcome::Failed() : Outcome();
}

} // namespace xg::tool
