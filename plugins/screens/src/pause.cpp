#include "all_screens.h"

#include <deque>

namespace xg::screens {
namespace {

/// The prefab's Quit comes after the game's own buttons.
constexpr int32_t kOrderOfOwnButtons = 100;

class PauseScreen : public Screen {
public:
    using Screen::Screen;

    Result<> Start() override {
        XG_TRY(prefab.Load("pause"));
        const Entity parent = prefab["buttons"] ? prefab["buttons"] : prefab["root"];
        for (const String& name : context.config.buttons) {
            Prefab& button = buttons.emplace_back(context);
            XG_TRY(button.LoadRow("button", parent, kOrderOfOwnButtons + int32_t(buttons.size())));
            button.SetText("root", name);
            context.Get<ecs::Entities>().Add(button["root"], ScreenButton{.name = context.Get<Pools>().Intern(name)});
        }
        if (context.IsInSession()) prefab.SetText("title", "Menu");
        const bool hasSlots = context.config.slots > 0 && !context.IsInSession();
        prefab.Show("save", hasSlots);
        prefab.Show("load", hasSlots);
        prefab.Show("lobby", context.config.lobby);
        prefab.Enable("save", context.Rules().canSave);
        return {};
    }

private:
    std::deque<Prefab> buttons;
};

} // namespace

Result<> OpenPause(Context& context) { return context.Open(std::make_unique<PauseScreen>(context)); }

} // namespace xg::screens
