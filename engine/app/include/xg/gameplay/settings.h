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
    XG_FIELD(range=(-1, 3)) int32_t player = kAnyPlayer;
    ReservedOwning<32> reserved{};
};

XG_STRUCT(unregistered) struct BusVolume {
    XG_FIELD() String bus;
    XG_FIELD(range=(0, 4)) float volume = 1;

    /// Inside the range, whatever a game has set. What is not a number counts as 1.
    float Clamped() const { return volume >= 4 ? 4 : volume >= 0 ? volume : volume < 0 ? 0 : 1; }
};

/// What belongs to the player and not to a saved game: settings.json, in the project's data folder.
XG_STRUCT(unregistered) struct PlayerSettings {
    XG_FIELD() uint32_t version = 1;
    XG_FIELD() String quality;  ///< low, medium or high; empty leaves it to the project
    XG_FIELD() String language; ///< empty is the string table's first
    XG_FIELD() Array<BusVolume> volumes;
    XG_FIELD() Array<Binding> bindings;
    ReservedOwning<128> reserved{};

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
