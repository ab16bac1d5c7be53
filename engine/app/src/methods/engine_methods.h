// The running game and the player's settings, for scripts.
#pragma once

#include <xg/gameplay/settings.h>
#include <xg/runtime/engine.h>

namespace xg {

/// The running game.
XG_STRUCT(extends=Engine) struct EngineMethods {
    /// Ends the game after this tick.
    XG_METHOD() static void Quit(Engine& engine) { engine.Quit(); }
    /// Saves once this tick has ended. A GameSaved message says how it went.
    XG_METHOD() static Result<> SaveGame(Engine& engine, StringView path) { return engine.SaveGame(path); }
    /// Loads once this tick has ended. A GameLoaded message says how it went.
    XG_METHOD() static Result<> LoadGame(Engine& engine, StringView path) { return engine.LoadGame(path); }
    /// A file in the player's data folder; by default the quick save.
    XG_METHOD() static String SavePath(const Engine& engine, StringView slot = {}) {
        return slot.empty() ? engine.SavePath() : engine.SavePath(slot);
    }
    /// Applies and writes the PlayerSettings.
    XG_METHOD() static Result<> SaveSettings(Engine& engine) { return engine.SaveSettings(); }
    /// Changes the renderer once this tick has ended. With no name, it takes the next one that works.
    XG_METHOD() static Result<> SwitchRenderer(Engine& engine, StringView name = {}) {
        return engine.SwitchRenderer(name);
    }
    /// Whether nobody is watching, so that menus should be skipped.
    XG_METHOD() static bool IsHeadless(const Engine& engine) { return engine.Options().headless; }
    /// Whether the project's bot is playing.
    XG_METHOD() static bool IsAutoplay(const Engine& engine) { return engine.Options().autoplay; }
    /// How many ticks make a second.
    XG_METHOD() static float TickRate(const Engine& engine) { return engine.Config().tickRate; }
    /// How many ticks have finished.
    XG_METHOD() static uint64_t TickCount(const Engine& engine) { return engine.Scripts().TickCount(); }
};

/// What belongs to the player. Engine.SaveSettings applies it.
XG_STRUCT(extends=PlayerSettings) struct PlayerSettingsMethods {
    /// The player's language. Empty stands for the string table's first.
    XG_METHOD() static String Language(const PlayerSettings& settings) { return settings.language; }
    /// Chooses one of the string table's languages.
    XG_METHOD() static void SetLanguage(PlayerSettings& settings, StringView language) { settings.language = language; }
    /// The quality of graphics: low, medium or high. Empty leaves it to the project.
    XG_METHOD() static String Quality(const PlayerSettings& settings) { return settings.quality; }
    /// Chooses the quality of graphics: low, medium, high, or empty.
    XG_METHOD() static void SetQuality(PlayerSettings& settings, StringView quality) { settings.quality = quality; }
    /// The player's volume for a bus, which starts at 1.
    XG_METHOD() static float Volume(PlayerSettings& settings, StringView bus) { return settings.Volume(bus); }
    /// Sets the player's volume for a bus. 1 is as recorded, and it is clamped to between 0 and 4.
    XG_METHOD() static void SetVolume(PlayerSettings& settings, StringView bus, float volume) {
        settings.SetVolume(bus, volume);
    }
};

} // namespace xg

#include "engine_methods.generated.h"
