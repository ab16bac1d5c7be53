#include "engine_ui.h"
#include "text_check.h"
#include "ui_methods.h"

namespace xg {
namespace {

class UiPlugin {
public:
    Result<> Declare(Declarations& declare) {
        XG_TRY(declare.Need("strings"));
        XG_TRY(declare.Need("services"));
        XG_TRY(ReadTheme(declare));
        XG_TRY(declare.AddSceneCheck([this, catalog = declare.Id()](ecs::World& world, auto warn) {
            ui::CheckTexts(catalog, *theme, world, warn);
        }));
        XG_TRY(declare.AddSystems<UiMethods>());
        XG_TRY((declare.AddTypes<UiElement, UiLabel, UiImage, UiBar, UiButton, UiSlider, UiState>()));
        XG_TRY((declare.AddTypes<UiLayout, UiText, UiStyle, UiControl, UiFollow, UiEvent>()));
        return declare.AddTypes<UiScroll, UiTextField, UiCheckbox, UiDropdown, UiTabs, UiList, UiTooltip, UiModal,
                                UiDraggable, UiDropTarget>();
    }

    Result<> Create(PluginSetup& setup) {
        ui::EngineUi& self = engineUi.emplace(setup, theme, themePath);
        XG_TRY(FilterInput(setup, [&self](const InputBatch& batch) { self.Filter(batch); }));
        XG_TRY(setup.AddStep({.name = "ui", .phase = Phase::Input},
                             [&self](const Step& step) { return self.StepShared(step); }));
        XG_TRY(OnLocal(setup, LocalMoment::BeforeUpdate, [&self] { self.StepLocal(); }));
        XG_TRY(ShareWithLocal(setup, setup.Get<StringTable>()));
        return setup.On(Moment::Draw, [&self] { self.Draw(); });
    }

private:
    Result<> ReadTheme(Declarations& declare) {
        ui::ThemeFile file;
        XG_TRY_ASSIGN(themePath, declare.ReadFile("theme", file));
        if (themePath.empty()) return {};
        const auto warn = [&](StringView message) { declare.Warn(message); };
        if (const auto read = ui::Theme::From(file, themePath, warn)) {
            theme = *read;
        } else {
            declare.Complain(read.GetError());
        }
        return {};
    }

    std::shared_ptr<const ui::Theme> theme = ui::Theme::Default();
    String themePath;
    std::optional<ui::EngineUi> engineUi;
};

} // namespace
} // namespace xg

XG_PLUGIN(ui, xg::UiPlugin)
