#pragma once

#include <xg/platform/window.h>
#include <xg/runtime/engine.h>
#include <xg/runtime/game_window.h>

#include <optional>

namespace xg::screens {

/// Frees a cursor that the game has captured, without changing the game's state.
class CursorRelease {
public:
    explicit CursorRelease(const Engine& engine)
        : window(engine.Scripts().GetSystem<Window>(ScriptId::Root)),
          gameWindow(*engine.Scripts().GetSystem<GameWindow>(ScriptId::Root)) {}

    void SetFree(bool isFree) {
        if (!window) return;
        if (isFree && window->State().relativeMouse) {
            wasByGameWindow = IsWanted();
            (void)window->SetRelativeMouse(false);
        } else if (!isFree && wasByGameWindow) {
            // A load may have changed what the game wants. C++ that uses the Window itself gets back what it had.
            (void)window->SetRelativeMouse(!*wasByGameWindow || IsWanted());
            wasByGameWindow.reset();
        }
    }

private:
    bool IsWanted() const {
        const Result<bool> isCaptured = gameWindow.IsCursorCaptured();
        return isCaptured && *isCaptured;
    }

    Window* const window; ///< may be null
    const GameWindow& gameWindow;
    /// Set while a capture waits to be given back.
    std::optional<bool> wasByGameWindow;
};

} // namespace xg::screens
