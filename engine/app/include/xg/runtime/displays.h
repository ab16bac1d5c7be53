// The player's displays, for an options screen. See docs/options.md.
#pragma once

#include <xg/gameplay/settings.h>

namespace xg {

enum class DisplaysId : uint64_t {};

/// A display that is connected.
XG_STRUCT(unregistered) struct DisplayInfo {
    /// No other has this name. PlayerSettings keeps a display by it.
    XG_FIELD() String name;
    /// The desktop's size there, in pixels.
    XG_FIELD() uint32_t width = 0, height = 0;
    /// In hertz, or zero if it is not known.
    XG_FIELD() float refreshRate = 0;
    /// How much larger than at 96 dots an inch the player wants things drawn there.
    XG_FIELD() float scale = 1;
    ReservedOwning<32> reserved{};
};

/// A size in pixels.
XG_STRUCT(unregistered) struct DisplayResolution {
    XG_FIELD() uint32_t width = 0, height = 0;
    Reserved<8> reserved{};
};

/// How the game is shown now.
XG_STRUCT(unregistered) struct DisplayState {
    /// The display that the window is on. Empty when there is no window.
    XG_FIELD() String display;
    /// The name of the GPU that draws.
    XG_FIELD() String gpu;
    /// Never Default.
    XG_FIELD() WindowModeChoice windowMode = WindowModeChoice::Windowed;
    /// Whether frames wait for the display's refresh.
    XG_FIELD() bool vsync = true;
    /// The picture's size, in pixels.
    XG_FIELD() uint32_t width = 0, height = 0;
    /// How much larger than at 96 dots an inch the player wants things drawn there.
    XG_FIELD() float scale = 1;
    ReservedOwning<64> reserved{};
};

} // namespace xg

XG_API xg::Code xg_displays_list(xg::DisplaysId displays, xg::Array<xg::DisplayInfo>* list);
XG_API xg::Code xg_displays_resolutions(xg::DisplaysId displays, xg::StringView display,
                                        xg::Array<xg::DisplayResolution>* resolutions);
XG_API xg::Code xg_displays_current(xg::DisplaysId displays, xg::DisplayState* state);

namespace xg {

/// What the player can choose from. PlayerSettings makes the choice. A game with no window has no displays.
XG_STRUCT(unregistered) class Displays {
public:
    explicit Displays(DisplaysId displays) : id(displays) {}

    /// Those that are connected, the main one first. It is recorded input.
    XG_METHOD() Result<Array<DisplayInfo>> List() const {
        Array<DisplayInfo> list;
        XG_TRY(xg_displays_list(id, &list));
        return list;
    }
    /// The sizes to offer for a display, the largest first; by default for the window's. It is recorded input.
    XG_METHOD() Result<Array<DisplayResolution>> Resolutions(StringView display = {}) const {
        Array<DisplayResolution> resolutions;
        XG_TRY(xg_displays_resolutions(id, display, &resolutions));
        return resolutions;
    }
    /// How the game is shown now, which may follow a setting by a few ticks. It is recorded input.
    XG_METHOD() Result<DisplayState> Current() const {
        DisplayState state;
        XG_TRY(xg_displays_current(id, &state));
        return state;
    }

private:
    DisplaysId id;
};

} // namespace xg

#include <xg/runtime/displays.generated.h>
