// The running game and the player's settings, for scripts.
#pragma once

#include <xg/runtime/displays.h>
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

/// What belongs to the player. Display settings apply at once, and the rest with Engine.SaveSettings.
XG_STRUCT(extends=PlayerSettings) struct PlayerSettingsMethods {
    /// The player's language. Empty stands for the string table's first.
    XG_METHOD() static String Language(const PlayerSettings& settings) { return settings.language; }
    /// Chooses one of the string table's languages.
    XG_METHOD() static void SetLanguage(PlayerSettings& settings, StringView language) { settings.language = language; }
    /// The quality of graphics: low, integrated, medium or high. Empty leaves it to the project.
    XG_METHOD() static String Quality(const PlayerSettings& settings) { return settings.quality; }
    /// Chooses the quality of graphics: low, integrated, medium, high, or empty.
    XG_METHOD() static void SetQuality(PlayerSettings& settings, StringView quality) { settings.quality = quality; }
    /// The player's volume for a bus, which starts at 1.
    XG_METHOD() static float Volume(PlayerSettings& settings, StringView bus) { return settings.Volume(bus); }
    /// Sets the player's volume for a bus. 1 is as recorded, and it is clamped to between 0 and 4.
    XG_METHOD() static void SetVolume(PlayerSettings& settings, StringView bus, float volume) {
        settings.SetVolume(bus, volume);
    }

    /// The name of the chosen display. Empty stands for the main one.
    XG_METHOD() static String Display(const PlayerSettings& settings) { return settings.display; }
    /// Moves the game to a display, by a name from Displays.List.
    XG_METHOD() static void SetDisplay(PlayerSettings& settings, StringView display) { settings.display = display; }
    /// The chosen window mode. Displays.Current says what Default comes to.
    XG_METHOD() static WindowModeChoice WindowMode(const PlayerSettings& settings) { return settings.windowMode; }
    /// Chooses between a window and the whole display.
    XG_METHOD() static Result<> SetWindowMode(PlayerSettings& settings, WindowModeChoice mode) {
        if (mode > WindowModeChoice::Fullscreen)
            return Fail(Code::InvalidArgument, "{} is not a WindowModeChoice", uint32_t(mode));
        settings.windowMode = mode;
        return {};
    }
    /// The chosen size in pixels. Zeros stand for the project's window, or the desktop's resolution.
    XG_METHOD() static DisplayResolution Resolution(const PlayerSettings& settings) {
        return {settings.width, settings.height};
    }
    /// Chooses the size of the window, or the display's resolution in the mode Fullscreen. Zeros undo that.
    XG_METHOD() static Result<> SetResolution(PlayerSettings& settings, uint32_t width, uint32_t height) {
        if (Max(width, height) > 0 && (Min(width, height) < 16 || Max(width, height) > 16384))
            return Fail(Code::InvalidArgument, "a resolution cannot be {}x{}: each side is 16 to 16384", width, height);
        settings.width = width;
        settings.height = height;
        return {};
    }
    /// The choice of vsync. Displays.Current says what Default comes to.
    XG_METHOD() static VsyncChoice Vsync(const PlayerSettings& settings) { return settings.vsync; }
    /// Chooses whether frames wait for the display's refresh.
    XG_METHOD() static Result<> SetVsync(PlayerSettings& settings, VsyncChoice vsync) {
        if (vsync > VsyncChoice::Off) return Fail(Code::InvalidArgument, "{} is not a VsyncChoice", uint32_t(vsync));
        settings.vsync = vsync;
        return {};
    }
    /// The player's choice of how edges are smoothed.
    XG_METHOD() static AntiAliasingChoice AntiAliasing(const PlayerSettings& settings) { return settings.antiAliasing; }
    /// Chooses how edges are smoothed. Any but Default outranks the quality and Graphics.SetSettings.
    XG_METHOD() static Result<> SetAntiAliasing(PlayerSettings& settings, AntiAliasingChoice choice) {
        if (choice > AntiAliasingChoice::Temporal)
            return Fail(Code::InvalidArgument, "{} is not an AntiAliasingChoice", uint32_t(choice));
        settings.antiAliasing = choice;
        return {};
    }
    /// The most frames a second, or zero for no limit.
    XG_METHOD() static uint32_t FrameCap(const PlayerSettings& settings) { return settings.frameCap; }
    /// Limits the frames a second, to at most 1000. Ticks keep their own rate.
    XG_METHOD() static void SetFrameCap(PlayerSettings& settings, uint32_t frames) {
        settings.frameCap = Min(frames, 1000U);
    }
    /// What multiplies the size that the 3D scene is drawn at.
    XG_METHOD() static float RenderScale(const PlayerSettings& settings) { return settings.RenderScale(); }
    /// Draws the 3D scene smaller or larger than the picture. It is clamped to between 0.25 and 2.
    XG_METHOD() static void SetRenderScale(PlayerSettings& settings, float scale) {
        settings.renderScale = scale;
        settings.renderScale = settings.RenderScale();
    }
    /// What multiplies the size of menus and text.
    XG_METHOD() static float UiScale(const PlayerSettings& settings) { return settings.UiScale(); }
    /// Makes menus and text smaller or larger. It is clamped to between 0.5 and 4.
    XG_METHOD() static void SetUiScale(PlayerSettings& settings, float scale) {
        settings.uiScale = scale;
        settings.uiScale = settings.UiScale();
    }
};

} // namespace xg

#include "engine_methods.generated.h"
