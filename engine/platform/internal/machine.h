// What a game's loop and its options need of the desktop. None of these waits long for an event loop that is blocked.
#pragma once

#include <xg/base/array.h>
#include <xg/platform/window.h>

#include <vector>

namespace xg::internal {

/// An Input has room for the first kMaxGamepads of them. Events name them all.
inline constexpr uint32_t kMaxPluggedPads = 8;

struct PixelSize {
    uint32_t width = 0, height = 0;

    friend auto operator<=>(const PixelSize&, const PixelSize&) = default;
};

struct ConnectedDisplay {
    uint32_t id = 0;
    String name;    ///< no other has it
    PixelSize size; ///< the desktop's
    float refreshRate = 0, scale = 1;
    std::vector<PixelSize> resolutions; ///< the largest first
};

/// The main one first. It needs an open window.
std::vector<ConnectedDisplay> ListDisplays();

enum class Coverage : uint8_t { Windowed, Borderless, Fullscreen };

struct Placement {
    enum class Sizing : uint8_t {
        Points, ///< at 96 dots an inch
        Fitted, ///< in pixels, but no larger than the display
        Exact,
    };

    String display; ///< one that is not connected means the main one
    Coverage coverage = Coverage::Windowed;
    PixelSize size; ///< of the window; or, unless it is in points, of a full screen
    Sizing sizing = Sizing::Points;
    /// Otherwise the window keeps the display, or the size, that the player has dragged it to.
    bool moves = false, resizes = false;
};

/// Places a hidden window, and shows it.
Result<> ShowWindowAt(WindowId window, const Placement& placement);
/// Returns at once. What the desktop refuses is logged.
void RequestPlacement(WindowId window, const Placement& placement);

struct WindowPlace {
    uint32_t display = 0; ///< an id
    Coverage coverage = Coverage::Windowed;
};
WindowPlace PlaceOfWindow(WindowId window);

/// As Window::Poll, but it waits only a few milliseconds for the desktop. What comes later is in the next call.
Span<const Event> PollPromptly(WindowId window);

/// The character that the keyboard's layout has on the key. Empty for other keys, such as Enter.
String PrintedOnKey(Key key);

enum class PadModel : uint8_t { None, Generic, Xbox360, Xbox, PlayStation3, PlayStation4, PlayStation5, Nintendo };
PadModel ModelOfPad(uint32_t pad);
/// Returns at once. The strengths are from 0 to 1.
void RumblePad(uint32_t pad, float low, float high, float seconds);

} // namespace xg::internal
