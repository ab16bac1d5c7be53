// Shows the game as the player's settings say.
#pragma once

#include <platform/internal/machine.h>
#include <xg/gameplay/settings.h>
#include <xg/render/renderer.h>
#include <xg/runtime/engine.h>

namespace xg::runtime {

/// The PlayerSettings that belong to the machine. They take effect as they change, and no rewind takes them back.
struct ScreenChoices {
    String display;
    uint32_t width = 0, height = 0, frameCap = 0;
    float renderScale = 0, uiScale = 0;
    WindowModeChoice windowMode{};
    VsyncChoice vsync{};
    AntiAliasingChoice antiAliasing{};

    /// With whatever a game has set brought into range.
    static ScreenChoices Of(const PlayerSettings& settings);
    bool AreIn(const PlayerSettings& settings) const;
    void PutInto(PlayerSettings& settings) const;

    friend bool operator==(const ScreenChoices&, const ScreenChoices&) = default;
};

WindowModeChoice WindowModeOf(const Window& window);

class Screen {
public:
    Screen(Window& gameWindow, Renderer& gameRenderer) : window(gameWindow), renderer(gameRenderer) {}

    /// Opens the renderer, and the window unless there is to be none.
    Result<> Open(const ProjectConfig& config, const RunOptions& options, const PlayerSettings& settings);
    /// Acts on what differs from the choices before.
    void Apply(const ScreenChoices& wanted);
    const ScreenChoices& Choices() const { return chosen; }

    Vec2 StartingSize() const { return startingSize; }
    bool HasVsync() const;
    /// Whether the event is the Enter of Alt+Enter. It must see every event.
    bool IsToggle(const Event& event);
    /// Goes between a window and the whole display, and gives the new mode.
    WindowModeChoice Toggle();

private:
    internal::Placement PlacementFor(const ScreenChoices& choices) const;
    Result<> OpenWindow(const ProjectConfig& config, const RunOptions& options);

    Window& window;
    Renderer& renderer;
    WindowConfig defaults;
    ScreenChoices chosen;
    internal::PixelSize windowedChoice; ///< the resolution that was chosen when the window was last given a size
    WindowModeChoice fullMode = WindowModeChoice::Borderless;
    Vec2 startingSize;
    bool holdsLeftAlt = false, holdsRightAlt = false;
};

} // namespace xg::runtime
