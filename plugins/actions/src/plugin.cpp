#include "action_methods.h"
#include "feed.h"

#include <optional>
#include <xg/gameplay/actions.h>
#include <xg/runtime/input_devices.h>
#include <xg/runtime/plugin_local.h>

namespace xg {
namespace {

class ActionsPlugin {
public:
    Result<> Declare(Declarations& declare) {
        XG_TRY_ASSIGN(const String file, declare.ReadFile("input", map));
        if (const Result<Actions> tried = Actions::Create(map, {}); !tried)
            declare.Complain(Fail(tried.GetCode(), "{}: {}", file, tried.Message()));
        return declare.AddSystems<ActionsMethods, BotMethods>();
    }

    Result<> Create(PluginSetup& setup) {
        XG_TRY_ASSIGN(Actions bound, Actions::Create(map, setup.Get<Input>()));
        actions.emplace(std::move(bound));
        settings = &setup.Get<PlayerSettings>();
        XG_TRY(setup.On(Moment::CollectSettings, [this] { settings->bindings = actions->Overrides(); }));
        XG_TRY(setup.On(Moment::RestoreSettings, [this] { return TakeSoundBindings(); }));
        if (const InputDevices* devices = setup.Find<InputDevices>()) actions->UseDevices(devices->Id());
        XG_TRY(feed.emplace(setup, *actions).Attach(setup));
        XG_TRY(ShareWithLocal(setup, *actions));
        return setup.Share(*actions);
    }

private:
    /// A binding to a control that does not exist is dropped, and costs none of the others.
    Result<> TakeSoundBindings() {
        const Result<> all = actions->SetOverrides(settings->bindings);
        if (all) return {};
        Array<Binding> sound;
        for (const Binding& binding : settings->bindings)
            if (actions->SetOverrides({binding})) sound.Push(binding);
        settings->bindings = sound;
        XG_TRY(actions->SetOverrides(sound));
        return all;
    }

    InputMap map;
    std::optional<Actions> actions;
    std::optional<gameplay::Feed> feed;
    PlayerSettings* settings = nullptr;
};

} // namespace
} // namespace xg

XG_PLUGIN(actions, xg::ActionsPlugin)
