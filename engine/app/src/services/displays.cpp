#include "game.h"
#include "service.h"

#include <xg/platform/desktop.h>
#include <xg/runtime/displays.h>

#include <algorithm>

namespace xg::runtime {
namespace {

using internal::ConnectedDisplay;

class DisplayService : public Service<Displays, DisplaysId, DisplayService> {
public:
    DisplayService(PluginSetup& setup, EngineAccess access)
        : Service(access), game(*Games::Find(setup.GetEngine().Id())) {}

    static Result<> Attach(PluginSetup&) { return {}; }

    Code List(Array<DisplayInfo>* list) const {
        return engine.FromOutside("displays", list, [&] {
            Array<DisplayInfo> live;
            for (const ConnectedDisplay& each : Connected())
                live.Push({each.name, each.size.width, each.size.height, each.refreshRate, each.scale});
            return live;
        });
    }

    /// A display that has gone stands for the main one, as it does in the settings.
    Code ListResolutions(StringView display, Array<DisplayResolution>* resolutions) const {
        return engine.FromOutside("resolutions", resolutions, [&] {
            Array<DisplayResolution> live;
            const std::vector<ConnectedDisplay> all = Connected();
            if (all.empty()) return live;
            const String name = display.empty() ? WindowsDisplay() : String(display);
            const auto found = std::ranges::find(all, name, &ConnectedDisplay::name);
            for (const internal::PixelSize size : (found == all.end() ? all[0] : *found).resolutions)
                live.Push({size.width, size.height});
            return live;
        });
    }

    Code ReadState(DisplayState* state) const {
        return engine.FromOutside("display", state, [&] {
            return DisplayState{.display = WindowsDisplay(),
                                .gpu = game.renderer.Device().Adapter(),
                                .windowMode = WindowModeOf(game.window),
                                .vsync = game.screen.HasVsync(),
                                .width = static_cast<uint32_t>(game.ScreenSize().x),
                                .height = static_cast<uint32_t>(game.ScreenSize().y),
                                .scale = game.window ? xg_window_scale(game.window.Id()) : 1};
        });
    }

private:
    std::vector<ConnectedDisplay> Connected() const {
        return game.window ? internal::ListDisplays() : std::vector<ConnectedDisplay>();
    }

    String WindowsDisplay() const {
        for (const ConnectedDisplay& each : Connected())
            if (each.id == internal::PlaceOfWindow(game.window.Id()).display) return each.name;
        return {};
    }

    const Game& game;
};

} // namespace

AddedService AddDisplays(PluginSetup& setup, EngineAccess engine) { return DisplayService::AddTo(setup, engine); }

} // namespace xg::runtime

using namespace xg;
using runtime::DisplayService;

Code xg_displays_list(DisplaysId displays, Array<DisplayInfo>* list) {
    return DisplayService::With(displays, [&](const DisplayService& self) { return self.List(list); });
}

Code xg_displays_resolutions(DisplaysId displays, StringView display, Array<DisplayResolution>* resolutions) {
    return DisplayService::With(displays,
                                [&](const DisplayService& self) { return self.ListResolutions(display, resolutions); });
}

Code xg_displays_current(DisplaysId displays, DisplayState* state) {
    return DisplayService::With(displays, [&](const DisplayService& self) { return self.ReadState(state); });
}
