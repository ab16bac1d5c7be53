#include "ui_methods.h"

#include <xg/gameplay/ui.h>
#include <xg/runtime/plugin.h>

namespace xg {
namespace {

class UiPlugin {
public:
    Result<> Declare(Declarations& declare) {
        XG_TRY(declare.Need("strings"));
        XG_TRY(declare.AddSystems<UiMethods>());
        return declare.AddTypes<UiElement, UiLabel, UiImage, UiBar, UiButton, UiSlider, UiState>();
    }

    Result<> Create(PluginSetup& setup) {
        ecs::World& world = setup.Get<ecs::World>();
        const Input& input = setup.Get<Input>();
        const PlayerSettings& settings = setup.Get<PlayerSettings>();
        const StringTable& strings = setup.Get<StringTable>();
        XG_TRY(setup.AddStep({.name = "ui", .phase = Phase::Input},
                             [&world, &input](const Step&) { return UpdateUi(world, input); }));
        return setup.On(Moment::Draw, [&strings, &world, &input, &settings] {
            return DrawUi(world, input.screenSize, strings, settings.language);
        });
    }
};

} // namespace
} // namespace xg

XG_PLUGIN(ui, xg::UiPlugin)
