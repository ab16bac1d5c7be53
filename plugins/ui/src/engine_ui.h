#pragma once

#include "world_ui.h"

#include <xg/platform/window.h>
#include <xg/runtime/game_window.h>

namespace xg::ui {

/// The UI of an Engine's two worlds. It resolves input outside the ticks, and the ticks get only the result.
class EngineUi {
public:
    EngineUi(PluginSetup& setup, std::shared_ptr<const Theme> projectTheme, StringView projectThemePath);

    void Filter(const InputBatch& batch);
    /// In a tick: gives the shared world what was resolved for it, or what a recording holds.
    Result<> StepShared(const Step& step);
    /// The same before the local modules' Update.
    void StepLocal();
    void Draw();

private:
    /// The local world's first, if there is one.
    Span<WorldUi* const> Refresh();
    void Prepare(WorldUi& ui);
    /// Turns the window's text input on for the field that is edited.
    void FollowEditing(Span<WorldUi* const> all);
    void WatchFiles();

    Engine engine;
    ecs::World& shared;
    const Input& input;
    const PlayerSettings& settings;
    const StringTable& strings;
    GameWindow& gameWindow;
    Window* const window; ///< may be null
    const String forcedLanguage;
    const bool watches;

    std::shared_ptr<const Theme> theme;
    String themePath, themeText;
    double nextWatch = 0;

    WorldUi* worlds[2] = {};
    Router router;
    Clipboard clipboard;
    /// While a field has the window's text input: whether the game had it on before, and where the caret is.
    std::optional<bool> gameTookText;
    Vec4 caretPlace;
};

} // namespace xg::ui
