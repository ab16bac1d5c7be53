#include "reloader.h"

#include "code_swap.h"
#include "game.h"
#include "saves/live_modules.h"
#include "saves/live_world.h"

#include <base/internal/log_repeats.h>
#include <xg/base/log.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>
#include <xg/render/canvas.h>
#include <xg/scene/scene_formats.h>
#include <xg/tasks/profile.h>

namespace xg::runtime {
namespace {

/// An editor saves in several steps, and may save several files.
constexpr double kQuietSeconds = 0.02;

/// The start of a compiler's output, from its first error on.
String Excerpt(StringView errors, StringView folder) {
    constexpr size_t kMostLines = 12, kLongestLine = 400;
    size_t start = errors.Contains("error") ? errors.Find("error") : 0;
    while (start > 0 && errors[start - 1] != '\n') --start;
    String shown;
    StringView rest = errors.Slice(start);
    for (size_t count = 0; count < kMostLines && !rest.empty();) {
        const StringView line = rest.Slice(0, rest.Find("\n"));
        rest = rest.Slice(line.size() + 1);
        if (line.StartsWith("      |")) continue; // the compiler's carets line up only in a fixed-width font
        ++count;
        (shown += "\n") += line.Slice(line.StartsWith(folder) ? folder.size() : 0, kLongestLine);
    }
    return shown;
}

void WatchOutsideSources(FileWatcher& watcher, const Host& host) {
    host.ForEachOutsideSource([&](StringView path) {
        const Result<> added = watcher.Add(path);
        if (!added && added.GetCode() != Code::NotFound) LogWarning("{}", added.Message());
    });
}

} // namespace

Code Reloader::Open() {
    for (const OwnedHost& host : game.project.hosts) languages.push_back({host.get()});
    folder = Format("{}/", AbsolutePath(game.project.folder));
    if (!game.options.watch) return Code::Ok;
    XG_TRY_ASSIGN(watcher, FileWatcher::Create());
    if (!game.project.folder.empty()) XG_TRY(watcher->Add(folder));
    const StringView library = game.project.native.ForeignLibrary();
    if (!library.empty()) XG_TRY(watcher->Add(library));
    for (const Language& language : languages) WatchOutsideSources(*watcher, *language.host);
    LogInfo("watching the code of {}", game.project.config.name);
    return Code::Ok;
}

void Reloader::Close() {
    for (const Language& language : languages) language.host->isClosing = true;
    languages.clear();
    files.clear();
    watcher.reset();
}

Reloader::Built Reloader::Build(const Host* host) {
    const double start = NowSeconds();
    const Result<> built = Check(host->Build());
    return {built.GetError(), (NowSeconds() - start) * 1000};
}

void Reloader::NoteChanges() {
    if (!watcher) return;
    (void)watcher->Poll([&](StringView path) {
        if (path.EndsWith(".scene.json")) sceneChangedAt = NowSeconds();
        if (path == Format("{}project.json", folder).View()) projectChangedAt = NowSeconds();
        for (Language& language : languages)
            if (language.host->IsSource(path.Slice(path.StartsWith(folder) ? folder.size() : 0)))
                language.changedAt = NowSeconds();
    });
    if (xg_scene_formats_have_changed(game.project.types.Id())) sceneChangedAt = NowSeconds();
    if (game.project.native.PollOtherInputs())
        for (Language& language : languages)
            if (language.host->name == "native") language.changedAt = NowSeconds();
}

void Reloader::ReloadChanged(PluginFiles& source) {
    const FileReloader& table = source.table;
    String changed;
    if (table.poll(table.self, &changed, &source.errors) != Code::Ok) LogError("{}", xg_error_message());
    if (changed.empty()) return;
    internal::FlushLogRepeats();
    if (SwapFiles(game, history, [&] { table.swap(table.self); }) != Code::Ok) {
        ++status.failures;
        source.errors = Format("{}: {}", changed, xg_error_message());
        LogError("{}; keeping what was loaded", source.errors);
        return;
    }
    ++status.reloads;
    LogInfo("reloaded {}", changed);
    game.NoteReload(changed);
}

void Reloader::PollScenes() {
    if (!sceneChangedAt || NowSeconds() - *sceneChangedAt < kQuietSeconds) return;
    sceneChangedAt.reset();
    const auto reload = [&] { return Guard([&] { return ReloadScenes(game); }); };
    sceneErrors = Check(game.local.RestartAround(reload)).Message();
    if (sceneErrors.empty()) return;
    ++status.failures;
    LogError("the scenes were not reloaded, and the game runs on: {}", sceneErrors);
}

void Reloader::PollProject() {
    if (!projectChangedAt || NowSeconds() - *projectChangedAt < kQuietSeconds) return;
    // It may name a type that is still being built.
    for (const Language& language : languages)
        if (language.build.valid() || language.changedAt) return;
    projectChangedAt.reset();
    const Result<bool> reloaded = ReloadListedModules(game);
    projectErrors = reloaded.Message();
    if (!reloaded) {
        ++status.failures;
        return LogError("project.json was not reloaded, and the game runs on:\n{}", projectErrors);
    }
    // New code that did not fit the old list of modules may fit this one.
    for (Language& language : languages)
        if (!language.errors.empty()) language.changedAt = NowSeconds();
    if (!*reloaded)
        return LogInfo("the modules of project.json are up to date; its other keys are read at the next start");
    ++status.reloads;
    LogInfo("reloaded the modules of project.json");
    game.NoteReload("project.json");
}

void Reloader::Poll() {
    if (!game.IsIdle()) return;
    for (PluginFiles& source : files) ReloadChanged(source);
    NoteChanges();
    PollScenes();
    PollProject();
    for (Language& language : languages) {
        if (language.build.valid() && language.build.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
            Finish(language, language.build.get());
        if (language.build.valid() || !language.changedAt || NowSeconds() - *language.changedAt < kQuietSeconds)
            continue;
        language.changedAt.reset();
        language.build = std::async(std::launch::async, Build, language.host);
    }
}

Result<Reloader::Language*> Reloader::Find(StringView host) {
    if (!game.IsIdle()) return Fail(Code::InvalidState, "code is reloaded between ticks, not by a module");
    for (Language& language : languages)
        if (language.host->name.View() == host) return &language;
    return Fail(Code::NotFound, "the project has no script host \"{}\"", host);
}

Code Reloader::Reload(StringView host) {
    XG_TRY_ASSIGN(Language * language, Find(host));
    if (!language->host->CanReload()) return Fail(Code::Unsupported, "the {} code cannot be reloaded", host);
    if (language->build.valid() && language->build.get().failure.code == Code::Ok) language->host->Discard();
    NoteChanges();
    language->changedAt.reset();
    return Finish(*language, Build(language->host));
}

Code Reloader::Restart(StringView host) {
    XG_TRY_ASSIGN(const Language* language, Find(host));
    return SwapCode(game, *language->host, Version::Same, history);
}

Code Reloader::Finish(Language& language, const Built& built) {
    XG_ZONE("Reload");
    internal::FlushLogRepeats(); // so that an error which the edit did not fix is logged again
    Host& host = *language.host;
    if (watcher) WatchOutsideSources(*watcher, host);
    const double start = NowSeconds();
    Error failure = built.failure;
    if (failure.code == Code::Ok) {
        failure = Check(SwapCode(game, host, Version::Spare, history)).GetError();
        host.Discard();
    }
    language.errors = failure.message;
    if (failure.code != Code::Ok) {
        ++status.failures;
        LogError("the {} code was not reloaded, and the old code runs on:\n{}", host.name, failure.message);
        return failure;
    }
    if (!projectErrors.empty()) projectChangedAt = NowSeconds(); // the new code may have what it names
    ++status.reloads;
    status.buildMilliseconds = built.milliseconds;
    status.swapMilliseconds = (NowSeconds() - start) * 1000;
    LogInfo("reloaded the {} code: built in {:.0} ms, swapped in {:.1} ms", host.name, status.buildMilliseconds,
            status.swapMilliseconds);
    game.NoteReload(Format("the {} code", host.name));
    return Code::Ok;
}

ReloadStatus Reloader::Status() const {
    ReloadStatus now = status;
    now.building = projectChangedAt || sceneChangedAt;
    now.errors = projectErrors;
    const auto add = [&](const String& errors) {
        if (!errors.empty() && !now.errors.empty()) now.errors += "\n";
        now.errors += errors;
    };
    add(sceneErrors);
    for (const Language& language : languages) {
        now.building |= language.build.valid() || language.changedAt;
        add(language.errors);
    }
    for (const PluginFiles& source : files) add(source.errors);
    return now;
}

void Reloader::DrawErrors(Canvas& canvas, Vec2 screen) const {
    constexpr float kHeight = 720, kMargin = 14;
    const float width = kHeight * screen.x / Max(screen.y, 1.0f);
    const TextStyle style{.size = 18, .wrapWidth = Max(width - 2 * kMargin, kMargin)};
    float top = 0;
    const auto draw = [&](StringView heading, StringView errors) {
        const String text = Format("{}{}", heading, Excerpt(errors, folder));
        const float height = canvas.MeasureText(text, style).y + 2 * kMargin;
        canvas.SetView({.height = kHeight});
        canvas.AddRect({0, top}, {width, height}, {0.16f, 0.004f, 0.004f, 0.96f});
        canvas.AddText(text, {kMargin, top + kMargin}, style);
        top += height;
    };
    for (const Language& language : languages)
        if (!language.errors.empty())
            draw(Format("The {} code was not reloaded. The old code runs on.", language.host->name), language.errors);
    for (const PluginFiles& source : files)
        if (!source.errors.empty()) draw("A file was not reloaded. The game keeps what it had.", source.errors);
    if (!sceneErrors.empty()) draw("The scenes were not reloaded. The game runs on.", sceneErrors);
    if (!projectErrors.empty()) draw("project.json was not reloaded. The game runs on.", projectErrors);
}

} // namespace xg::runtime

using namespace xg;
using namespace xg::runtime;

Code xg_engine_reload(EngineId engine, StringView host) {
    return Games::With(engine, [&](Game& game) { return game.reloader.Reload(host); });
}

void xg_engine_reload_status(EngineId engine, Sized<ReloadStatus> status) {
    Games::With(engine, [&](const Game& game) { status.Write(game.reloader.Status()); });
}
