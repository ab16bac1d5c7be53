#pragma once

#include <script/internal/init_history.h>

#include <xg/platform/watcher.h>
#include <xg/runtime/reload.h>

#include <future>
#include <optional>
#include <vector>

namespace xg {
class Canvas;
}

namespace xg::runtime {

class Game;
class Host;

/// Hot reload: notices changed sources, builds them in the background, and has them swapped in between ticks.
class Reloader {
public:
    explicit Reloader(Game& owner) : game(owner) {}

    /// Once the project's hosts are loaded.
    Code Open();
    /// Waits for the builds that are running, which are asked to give up.
    void Close();

    /// Starts the builds that are due, and swaps in those that have finished. It does nothing without --watch.
    void Poll();
    /// Builds on this thread, and swaps.
    Code Reload(StringView host);
    /// Does to the game what a reload does, but keeps the code.
    Code Restart(StringView host);

    ReloadStatus Status() const;
    void DrawErrors(Canvas& canvas, Vec2 screen) const;

private:
    struct Built {
        Error failure;
        double milliseconds = 0;
    };
    struct Language {
        Host* host;
        std::optional<double> changedAt;
        std::future<Built> build;
        String errors;
    };

    static Built Build(const Host* host);
    void NoteChanges();
    void PollScenes();
    void PollProject();
    Result<Language*> Find(StringView host);
    Code Finish(Language& language, const Built& built);

    Game& game;
    std::optional<FileWatcher> watcher;
    String folder;
    std::vector<Language> languages;
    std::optional<double> sceneChangedAt, projectChangedAt;
    String sceneErrors, projectErrors;
    ReloadStatus status;
    InitHistory history;
};

} // namespace xg::runtime
