#include "all_screens.h"
#include "texts.h"

#include <xg/gameplay/resolved_actions.h>

namespace xg::screens {
namespace {

/// Any of a gamepad's buttons can be bound, so waiting is its way to cancel.
constexpr float kPatienceSeconds = 6;

class ControlPrompt : public Screen {
public:
    ControlPrompt(Context& of, StringView bound, int32_t whose, bool wantsPad, std::function<void()> then)
        : Screen(of), action(bound), player(whose), isForPad(wantsPad), onBound(std::move(then)) {
        isDialog = true;
    }
    ~ControlPrompt() override { context.Ui().enabled = true; }

    Result<> Start() override {
        XG_TRY(prefab.Load("prompt"));
        prefab.SetText("title", KeyForName(context.Get<StringTable>(), "action", action));
        prefab.SetText("text", isForPad ? "Press a button on the gamepad." : "Press a key or a mouse button.");
        context.Ui().enabled = false;
        return {};
    }

    Result<> Update(float seconds) override {
        // What is pressed in the frame that opens it was meant for the screen below.
        if (std::exchange(isNew, false) || isDone) return {};
        left -= Min(seconds, 0.25f);
        if (auto* bar = prefab.Get<UiBar>("time")) bar->value = left / kPatienceSeconds;
        const StringView control = PressedControl();
        const bool cancels = control == "Escape" && (isForPad || action != context.config.action);
        isDone = left <= 0 || cancels || (control == "GamepadEast" && !isForPad);
        if (isDone || control.empty() || control.StartsWith("Gamepad") != isForPad) return {};
        isDone = true;
        XG_TRY(context.Get<Actions>().Rebind(action, control, player));
        onBound();
        return {};
    }

private:
    StringView PressedControl() const {
        if (const float wheel = context.Get<Input>().wheel.y; wheel != 0) return wheel > 0 ? "WheelUp" : "WheelDown";
        const Actions& actions = context.Get<Actions>();
        const StringView control = actions.PressedControl();
        return control.empty() ? StringView(xg_input_pressed_control(xg_actions_more_pads(actions.Id()))) : control;
    }

    const String action;
    const int32_t player;
    const bool isForPad;
    const std::function<void()> onBound;
    float left = kPatienceSeconds;
    bool isNew = true;
};

} // namespace

Result<> AskForControl(Context& context, StringView action, int32_t player, bool isForPad,
                       std::function<void()> onBound) {
    return context.Open(std::make_unique<ControlPrompt>(context, action, player, isForPad, std::move(onBound)));
}

} // namespace xg::screens
