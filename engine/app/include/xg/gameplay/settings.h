#pragma once

#include <xg/reflect/annotations.h>

namespace xg {

inline constexpr int32_t kAnyPlayer = -1;

/// Controls are named after Key and PadControl: "W", "MouseLeft", "GamepadSouth", "GamepadLeftStickUp". The mouse adds
/// "MouseMoveLeft", "MouseMoveRight", "MouseMoveUp", "MouseMoveDown", "WheelUp" and "WheelDown".
XG_STRUCT(unregistered) struct Binding {
    XG_FIELD() String action;
    XG_FIELD() Array<String> controls;
    /// With none, each player has their own gamepad, and the keyboard and mouse are player 0's.
    XG_FIELD(range=(-1, 7)) int32_t player = kAnyPlayer;
    ReservedOwning<32> reserved{};
};

XG_STRUCT(unregistered) struct BusVolume {
    XG_FIELD() String bus;
    XG_FIELD(range=(0, 4)) float volume = 1;

    /// Inside the range, whatever a game has set. What is not a number counts as 1.
    float Clamped() const { return volume >= 4 ? 4 : volume >= 0 ? volume : volume < 0 ? 0 : 1; }
};

/// How the game's window covers its display.
XG_ENUM(unregistered) enum class WindowModeChoice : uint8_t {
    Default, ///< as project.json says
    Windowed,
    Borderless, ///< the whole display, at the desktop's resolution
    Fullscreen, ///< the whole display, which is switched to the chosen resolution
};

/// Whether frames wait for the display's refresh.
XG_ENUM(unregistered) enum class VsyncChoice : uint8_t {
    Default, ///< as project.json says
    On,
    Off,
};

/// How edges are smoothed.
XG_ENUM(unregistered) enum class AntiAliasingChoice : uint8_t {
    Default, ///< as the quality or the game says
    Off,
    Fxaa,
    Msaa,
    Temporal, ///< which also keeps a low render scale sharp
};

/// What belongs to the player and not to a saved game: settings.json, in the project's data folder.
XG_STRUCT(unregistered) struct PlayerSettings {
    XG_FIELD() uint32_t version = 1;
    XG_FIELD() String quality;  ///< low, integrated, medium or high; empty leaves it to the project
    XG_FIELD() String language; ///< empty is the string table's first
    XG_FIELD() Array<BusVolume> volumes;
    XG_FIELD() Array<Binding> bindings;

    // These take effect as soon as they change. Zero or empty is the default of each.
    XG_FIELD() String display; ///< a name from Displays.List; one that is not connected means the main display
    XG_FIELD(range=(0, 16384)) uint32_t width = 0, height = 0; ///< in pixels, unless the window is Borderless
    XG_FIELD(range=(0, 1000)) uint32_t frameCap = 0;           ///< the most frames a second
    XG_FIELD(range=(0, 2)) float renderScale = 0;              ///< multiplies the size that the 3D scene is drawn at
    XG_FIELD(range=(0, 4)) float uiScale = 0;                  ///< multiplies the size of menus and text
    XG_FIELD() WindowModeChoice windowMode = WindowModeChoice::Default;
    XG_FIELD() VsyncChoice vsync = VsyncChoice::Default;
    XG_FIELD() alignas(8) AntiAliasingChoice antiAliasing = AntiAliasingChoice::Default;
    ReservedOwning<72> reserved{};

    /// The factor in use, from 0.25 to 2.
    float RenderScale() const {
        if (!(renderScale > 0)) return 1;
        return renderScale < 0.25f ? 0.25f : renderScale > 2 ? 2 : renderScale;
    }
    /// The factor in use, from 0.5 to 4.
    float UiScale() const {
        if (!(uiScale > 0)) return 1;
        return uiScale < 0.5f ? 0.5f : uiScale > 4 ? 4 : uiScale;
    }

    float& Volume(StringView bus) {
        for (BusVolume& entry : volumes)
            if (entry.bus.View() == bus) return entry.volume;
        return volumes.Push({bus}).volume;
    }
    /// Clamps it to the range of a BusVolume.
    void SetVolume(StringView bus, float volume) { Volume(bus) = BusVolume{{}, volume}.Clamped(); }
};

} // namespace xg

#include <xg/gameplay/settings.generated.h>
