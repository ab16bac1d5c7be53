// The displays, and putting a window on one.
#include "desktop_facts.h"

#include <algorithm>
#include <cmath>

namespace xg::sdl {
namespace {

using internal::ConnectedDisplay;
using internal::Coverage;
using internal::PixelSize;
using internal::Placement;

/// A window can have these sizes even where the display offers only its own.
constexpr PixelSize kUsualSizes[] = {{1280, 720}, {1600, 900}, {1920, 1080}, {2560, 1440}};

uint32_t Rounded(float value) { return Max(static_cast<uint32_t>(std::lround(value)), 1U); }

PixelSize SizeOf(const SDL_DisplayMode& mode) {
    return {Rounded(float(mode.w) * mode.pixel_density), Rounded(float(mode.h) * mode.pixel_density)};
}

/// Without their resolutions, which are slow to list.
std::vector<ConnectedDisplay> NameDisplays() {
    int count = 0;
    SDL_DisplayID* ids = SDL_GetDisplays(&count);
    std::stable_partition(ids, ids + count, [](SDL_DisplayID id) { return id == SDL_GetPrimaryDisplay(); });
    std::vector<ConnectedDisplay> displays;
    for (const SDL_DisplayID id : Span(ids, static_cast<size_t>(count))) {
        const SDL_DisplayMode* mode = SDL_GetDesktopDisplayMode(id);
        if (!mode) continue;
        const StringView given = SDL_GetDisplayName(id), model = given.empty() ? "Display" : given;
        String name = model;
        for (int twin = 2; std::ranges::count(displays, name, &ConnectedDisplay::name) > 0; ++twin)
            name = Format("{} ({})", model, twin);
        const float scale = Max(SDL_GetDisplayContentScale(id), 1.0f) * mode->pixel_density;
        displays.push_back({id, name, SizeOf(*mode), mode->refresh_rate, scale, {}});
    }
    SDL_free(ids);
    return displays;
}

std::vector<PixelSize> ResolutionsOf(const ConnectedDisplay& display) {
    std::vector<PixelSize> sizes = {display.size};
    int count = 0;
    SDL_DisplayMode** modes = SDL_GetFullscreenDisplayModes(display.id, &count);
    for (int index = 0; modes && index < count; ++index) sizes.push_back(SizeOf(*modes[index]));
    SDL_free(static_cast<void*>(modes));
    for (const PixelSize usual : kUsualSizes)
        if (usual.width <= display.size.width && usual.height <= display.size.height) sizes.push_back(usual);
    std::ranges::sort(sizes, std::greater());
    sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
    return sizes;
}

std::vector<ConnectedDisplay> ReadDisplays() {
    std::vector<ConnectedDisplay> displays = NameDisplays();
    for (ConnectedDisplay& display : displays) display.resolutions = ResolutionsOf(display);
    return displays;
}

DesktopFact<std::vector<ConnectedDisplay>>& KnownDisplays() {
    static auto* known = new DesktopFact(ReadDisplays);
    return *known;
}

SDL_DisplayID FindDisplay(StringView name) {
    for (const ConnectedDisplay& display : NameDisplays())
        if (display.name.View() == name) return display.id;
    return SDL_GetPrimaryDisplay();
}

/// In SDL's units, which are pixels except on Wayland.
PixelSize WindowSize(const Placement& placement, SDL_DisplayID display) {
    const SDL_DisplayMode* mode = SDL_GetDesktopDisplayMode(display);
    const auto width = float(placement.size.width), height = float(placement.size.height);
    const bool isInPoints = placement.sizing == Placement::Sizing::Points;
    SDL_Rect room{};
    const bool hasRoom = (isInPoints ? SDL_GetDisplayUsableBounds : SDL_GetDisplayBounds)(display, &room);
    if (!mode || !hasRoom) return placement.size;

    const float fits = Min(float(room.w) / width, float(room.h) / height);
    float scale = 1 / mode->pixel_density;
    if (placement.sizing == Placement::Sizing::Fitted) scale = Min(scale, fits);
    if (isInPoints) scale = Max(Min(SDL_GetDisplayContentScale(display), fits), 1.0f);
    return {Rounded(width * scale), Rounded(height * scale)};
}

/// Without a mode of its own, a full screen is the desktop's.
bool CoverDisplay(SDL_Window* window, const Placement& placement, SDL_DisplayID display) {
    const bool switches = placement.coverage == Coverage::Fullscreen;
    const SDL_DisplayMode* chosen = switches ? SDL_GetDesktopDisplayMode(display) : nullptr;
    const auto width = int(placement.size.width), height = int(placement.size.height);
    SDL_DisplayMode closest;
    if (switches && placement.sizing != Placement::Sizing::Points &&
        SDL_GetClosestFullscreenDisplayMode(display, width, height, 0, true, &closest))
        chosen = &closest;
    if (!SDL_SetWindowFullscreenMode(window, chosen)) SDL_SetWindowFullscreenMode(window, nullptr);
    return SDL_SetWindowFullscreen(window, true);
}

} // namespace

void ForgetDisplays() { KnownDisplays().Forget(); }

Result<> Place(SDL_Window* window, const Placement& placement) {
    const SDL_DisplayID present = SDL_GetDisplayForWindow(window);
    const SDL_DisplayID display = placement.moves ? FindDisplay(placement.display) : present;
    const bool isWindowed = placement.coverage == Coverage::Windowed, leaves = display != present;
    const SDL_WindowFlags flags = SDL_GetWindowFlags(window);

    // A window that covers a display, or is maximised, can be neither moved nor sized.
    if (flags & SDL_WINDOW_FULLSCREEN && (isWindowed || leaves)) SDL_SetWindowFullscreen(window, false);
    if (flags & SDL_WINDOW_MAXIMIZED && (placement.resizes || leaves)) SDL_RestoreWindow(window);
    SDL_SyncWindow(window);
    bool isRecentred = leaves;
    if (placement.resizes || (leaves && isWindowed)) {
        const PixelSize size = WindowSize(placement, display);
        int width = 0, height = 0;
        SDL_GetWindowSize(window, &width, &height);
        if (size != PixelSize{uint32_t(width), uint32_t(height)})
            isRecentred |= SDL_SetWindowSize(window, int(size.width), int(size.height));
        SDL_SyncWindow(window);
    }
    const auto centre = static_cast<int>(SDL_WINDOWPOS_CENTERED_DISPLAY(display));
    if (isRecentred && SDL_SetWindowPosition(window, centre, centre)) SDL_SyncWindow(window);
    if (isWindowed || CoverDisplay(window, placement, display)) return {};
    return Fail(Code::Failed, "cannot fill the display: {}", SDL_GetError());
}

} // namespace xg::sdl

std::vector<xg::internal::ConnectedDisplay> xg::internal::ListDisplays() {
    return sdl::KnownDisplays().With([](const std::vector<ConnectedDisplay>& displays) { return displays; });
}
