// Reading, applying and keeping the player's settings.
#include "game.h"

#include <xg/base/log.h>
#include <xg/platform/path.h>

namespace xg::runtime {

void Game::ReadSettings() {
    if (options.headless || IsReplaying()) return; // these must not depend on the user's settings
    settings = settingsFile.Open(JoinPath(data.Path(), "settings.json"));
}

Code Game::LoadSettings() {
    if (!settingsFile.path.empty() && hooks.AnnounceToAll(Moment::RestoreSettings) != Code::Ok)
        settingsFile.NoteBroken(Format("{}: {}", settingsFile.path, xg_error_message()));
    return ApplySettings();
}

Code Game::ApplySettings() {
    FollowScreenChoices();
    XG_TRY(hooks.AnnounceToAll(Moment::ApplySettings));
    const bool hasQuality = !settings.quality.empty();
    XG_TRY_ASSIGN(const Quality quality, ParseQuality(hasQuality ? settings.quality : project.config.quality));
    const bool hadQuality = std::exchange(usesPlayersQuality, hasQuality);
    if ((hasQuality || hadQuality) && options.quality.empty()) renderer.SetQuality(quality); // --quality outranks it
    return Code::Ok;
}

Code Game::SaveSettings() {
    XG_TRY(hooks.Announce(Moment::CollectSettings));
    const Result<> applied = Check(ApplySettings());
    if (!options.discardSaves) XG_TRY(settingsFile.Write(settings));
    return applied.GetError();
}

void Game::FollowScreenChoices() {
    if (!options.replay.empty() || IsReplaying()) return;
    const bool wasRewound = std::exchange(hasEarlierSettings, false);
    if (screen.Choices().AreIn(settings)) return;
    if (!wasRewound) return screen.Apply(ScreenChoices::Of(settings));
    screen.Choices().PutInto(settings);
    NoteChange("the display settings were kept");
}

void Game::KeepScreenChoices() {
    if (options.discardSaves || !renderer) return;
    const ScreenChoices choices = hasEarlierSettings ? screen.Choices() : ScreenChoices::Of(settings);
    if (const Result<> written = settingsFile.WriteOnly(choices); !written) LogWarning("{}", written.Message());
}

void Game::ToggleFullscreen() {
    FollowScreenChoices();
    const WindowModeChoice mode = screen.Toggle();
    if (!options.replay.empty()) return; // its modules must go on reading the recorded settings
    settings.windowMode = mode;
    NoteChange("Alt+Enter was pressed");
    KeepScreenChoices();
}

} // namespace xg::runtime
