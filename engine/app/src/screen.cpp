#include "screen.h"

#include "project.h"

#include <render/internal/players_choices.h>
#include <xg/base/log.h>

#include <tuple>

namespace xg::runtime {
namespace {

using internal::Coverage;
using internal::PixelSize;
using internal::Placement;

/// All but the display, whose name would have to be copied.
ScreenChoices NumbersOf(const PlayerSettings& settings) {
    constexpr uint32_t kLeastSide = 16, kMostSide = 16384, kMostFrames = 1000;
    const bool hasSize = settings.width > 0 && settings.height > 0;
    const bool hasMode = settings.windowMode <= WindowModeChoice::Fullscreen;
    return {.width = hasSize ? Clamp(settings.width, kLeastSide, kMostSide) : 0,
            .height = hasSize ? Clamp(settings.height, kLeastSide, kMostSide) : 0,
            .frameCap = Min(settings.frameCap, kMostFrames),
            .renderScale = settings.renderScale > 0 ? settings.RenderScale() : 0,
            .uiScale = settings.uiScale > 0 ? settings.UiScale() : 0,
            .windowMode = hasMode ? settings.windowMode : WindowModeChoice::Default,
            .vsync = settings.vsync <= VsyncChoice::Off ? settings.vsync : VsyncChoice::Default,
            .antiAliasing = settings.antiAliasing <= AntiAliasingChoice::Temporal ? settings.antiAliasing
                                                                                  : AntiAliasingChoice::Default};
}

auto Numbers(const ScreenChoices& choices) {
    return std::tuple(choices.width, choices.height, choices.frameCap, choices.renderScale, choices.uiScale,
                      choices.windowMode, choices.vsync, choices.antiAliasing);
}

std::optional<AntiAliasing> MethodOf(AntiAliasingChoice choice) {
    switch (choice) {
    case AntiAliasingChoice::Off: return AntiAliasing::None;
    case AntiAliasingChoice::Fxaa: return AntiAliasing::Fxaa;
    case AntiAliasingChoice::Msaa: return AntiAliasing::Msaa;
    case AntiAliasingChoice::Temporal: return AntiAliasing::Temporal;
    default: return {};
    }
}

} // namespace

ScreenChoices ScreenChoices::Of(const PlayerSettings& settings) {
    ScreenChoices choices = NumbersOf(settings);
    choices.display = settings.display;
    return choices;
}

bool ScreenChoices::AreIn(const PlayerSettings& settings) const {
    return display == settings.display && Numbers(*this) == Numbers(NumbersOf(settings));
}

void ScreenChoices::PutInto(PlayerSettings& settings) const {
    settings.display = display;
    settings.width = width;
    settings.height = height;
    settings.frameCap = frameCap;
    settings.renderScale = renderScale;
    settings.uiScale = uiScale;
    settings.windowMode = windowMode;
    settings.vsync = vsync;
    settings.antiAliasing = antiAliasing;
}

WindowModeChoice WindowModeOf(const Window& window) {
    const Coverage coverage = window ? internal::PlaceOfWindow(window.Id()).coverage : Coverage::Windowed;
    if (coverage == Coverage::Windowed) return WindowModeChoice::Windowed;
    return coverage == Coverage::Borderless ? WindowModeChoice::Borderless : WindowModeChoice::Fullscreen;
}

bool Screen::HasVsync() const {
    return chosen.vsync == VsyncChoice::Default ? defaults.vsync : chosen.vsync == VsyncChoice::On;
}

Placement Screen::PlacementFor(const ScreenChoices& choices) const {
    Placement placement{.display = choices.display, .size = {defaults.width, defaults.height}};
    if (choices.windowMode == WindowModeChoice::Default && defaults.fullscreen)
        placement.coverage = Coverage::Borderless;
    if (choices.windowMode == WindowModeChoice::Borderless) placement.coverage = Coverage::Borderless;
    if (choices.windowMode == WindowModeChoice::Fullscreen) placement.coverage = Coverage::Fullscreen;
    if (choices.width > 0) {
        placement.size = {choices.width, choices.height};
        placement.sizing = Placement::Sizing::Fitted;
    }
    return placement;
}

Result<> Screen::OpenWindow(const ProjectConfig& config, const RunOptions& options) {
    Placement placement = PlacementFor(chosen);
    placement.moves = !chosen.display.empty();
    placement.resizes = true;
    if (options.width > 0 || options.height > 0) { // asked for this once, so it outranks what is kept
        placement.size = {options.width ? options.width : defaults.width,
                          options.height ? options.height : defaults.height};
        placement.sizing = Placement::Sizing::Exact;
        if (!defaults.fullscreen) placement.coverage = Coverage::Windowed;
    }
    const WindowDesc desc{.title = defaults.title.empty() ? config.name : defaults.title,
                          .width = placement.size.width,
                          .height = placement.size.height,
                          .hidden = true};
    XG_TRY_ASSIGN(window, Window::Create(desc));
    return internal::ShowWindowAt(window.Id(), placement);
}

Result<> Screen::Open(const ProjectConfig& config, const RunOptions& options, const PlayerSettings& settings) {
    defaults = config.window;
    chosen = ScreenChoices::Of(settings);
    windowedChoice = {chosen.width, chosen.height};
    if (chosen.windowMode == WindowModeChoice::Fullscreen) fullMode = chosen.windowMode;
    RendererDesc desc{.backend = options.renderer.empty() ? config.renderer : options.renderer,
                      .width = options.width ? options.width : defaults.width,
                      .height = options.height ? options.height : defaults.height,
                      .validate = options.validate,
                      .vsync = HasVsync(),
                      .gpu = options.gpu,
                      .presentsInBackground = true,
                      .pipelineCache = config.name.empty() ? "XGE" : config.name.View()};
    XG_TRY_ASSIGN(desc.quality, ParseQuality(options.quality.empty() ? config.quality : options.quality));
    if (desc.backend == "none" && !options.screenshot.empty())
        return Fail(Code::InvalidArgument, "a screenshot needs a renderer other than none");
    if (!options.headless && desc.backend != "none") XG_TRY(OpenWindow(config, options));
    desc.window = window.Id();

    const auto open = [&]() -> Result<> {
        XG_TRY_ASSIGN(renderer, Renderer::Open(desc));
        return {};
    };
    Result<> opened = open();
    // The maker's choice is a preference, since the maker does not know the player's machine.
    if (!opened && window && options.renderer.empty() && !desc.backend.empty()) {
        LogWarning("{}", opened.Message());
        desc.backend = {};
        opened = open();
    }
    XG_TRY(opened);
    renderer.TimePasses(!options.report.empty());
    renderer.SetScale(chosen.renderScale);
    internal::OverrideAntiAliasing(renderer.Id(), MethodOf(chosen.antiAliasing));
    startingSize = window ? Vec2{float(window.State().width), float(window.State().height)}
                          : Vec2{float(desc.width), float(desc.height)};
    return {};
}

void Screen::Apply(const ScreenChoices& wanted) {
    const ScreenChoices before = std::exchange(chosen, wanted);
    renderer.SetVsync(HasVsync());
    internal::OverrideAntiAliasing(renderer.Id(), MethodOf(chosen.antiAliasing));
    if (chosen.renderScale != before.renderScale) renderer.SetScale(chosen.renderScale);

    const PixelSize resolution{chosen.width, chosen.height};
    const bool isSamePlace = chosen.display == before.display && chosen.windowMode == before.windowMode &&
                             resolution == PixelSize{before.width, before.height};
    if (!window || isSamePlace) return;
    Placement placement = PlacementFor(chosen);
    placement.moves = chosen.display != before.display;
    if (placement.coverage == Coverage::Windowed)
        placement.resizes = std::exchange(windowedChoice, resolution) != resolution;
    else
        fullMode = placement.coverage == Coverage::Fullscreen ? chosen.windowMode : WindowModeChoice::Borderless;
    internal::RequestPlacement(window.Id(), placement);
}

bool Screen::IsToggle(const Event& event) {
    const bool isDown = event.kind == EventKind::KeyDown;
    if (event.kind == EventKind::FocusLost) holdsLeftAlt = holdsRightAlt = false;
    if (event.key == Key::LeftAlt) holdsLeftAlt = isDown;
    if (event.key == Key::RightAlt) holdsRightAlt = isDown;
    return isDown && (event.key == Key::Enter || event.key == Key::PadEnter) && (holdsLeftAlt || holdsRightAlt);
}

WindowModeChoice Screen::Toggle() {
    const bool isWindowed = WindowModeOf(window) == WindowModeChoice::Windowed;
    ScreenChoices wanted = chosen;
    wanted.windowMode = isWindowed ? fullMode : WindowModeChoice::Windowed;
    // The desktop, or --size, may have put the window in another mode than the chosen one.
    if (wanted == chosen) internal::RequestPlacement(window.Id(), PlacementFor(chosen));
    Apply(wanted);
    return wanted.windowMode;
}

} // namespace xg::runtime
