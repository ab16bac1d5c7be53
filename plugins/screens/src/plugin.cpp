#include "director.h"
#include "files.h"
#include "texts.h"

#include <xg/gameplay/actions.h>
#include <xg/gameplay/ui.h>
#include <xg/runtime/plugin_files.h>
#include <xg/runtime/plugin_local.h>
#include <xg/runtime/stepping.h>
#include <xg/runtime/together.h>

#include <algorithm>
#include <optional>

namespace xg::screens {
namespace {

Result<> CopyCommand(const CommandArguments& arguments) {
    return CopyFiles(arguments.Operand(0), Span<const String>(arguments.operands).Slice(1));
}

class ScreensPlugin {
public:
    Result<> Declare(Declarations& declare) {
        for (const StringView plugin : {"actions", "audio", "ui"}) XG_TRY(declare.Need(plugin));
        XG_TRY(declare.ReadSettings("screens", config));
        XG_TRY(declare.AddCommand({.name = "screens",
                                   .summary = "copy the ready-made screens into a project, to restyle or translate",
                                   .operands = "PROJECT [PREFAB...]",
                                   .example = "my_game pause"},
                                  {}, &CopyCommand));
        for (const String& id : config.hide)
            if (!AnyPrefabHas(declare.Folder(), id))
                declare.Warn(Format(R"({}: screens.hide: no screen has a part with the id "{}")",
                                    JoinPath(declare.Folder(), "project.json"), id));
        XG_TRY(declare.AddSceneCheck([this](ecs::World& world, FunctionRef<void(StringView)> warn) {
            if (!config.enabled && world.Get<ecs::Entities>().Count<ScreenButton>() > 0)
                warn(R"(a ScreenButton needs "screens": {"enabled": true} in project.json)");
        }));
        XG_TRY(declare.AddSystems<Screens>());
        return declare.AddTypes<ScreenButton, ScreenChosen, ScreenRules>();
    }

    Result<> Create(PluginSetup& setup) {
        if (!config.enabled) return {};
        engine = setup.GetEngine().Id();
        world = &setup.Get<ecs::World>();
        hasAction = std::ranges::count(setup.Get<Actions>().Names(), config.action) > 0;
        AddBuiltInTexts(setup.Get<StringTable>());
        XG_TRY(setup.AddStep({.name = "screens", .phase = Phase::Input, .after = "ui"},
                             [this](const Step& step) { return WatchTick(step); }));
        Function<Code()> watchDevices = [this]() -> Code { return WatchPauseKey().GetError(); };
        XG_TRY(xg_together_setup_reader(engine, &watchDevices));
        // The game's own local buttons need it too. Otherwise it starts with the first request, and costs nothing
        // before.
        XG_TRY(OnLocal(setup, LocalMoment::AfterUpdate, [this] { return StartDirector(engine, config); }));
        XG_TRY(ShareWithLocal(setup, screens.emplace(engine)));
        return setup.Share(*screens);
    }

    Result<> Run(Request request) const {
        if (!screens) return Fail(Code::InvalidState, R"(project.json needs "screens": {{"enabled": true}})");
        return Stepper(engine).WhenIdle("Screens", [this, wanted = std::move(request)]() -> Code {
            return TellDirector(engine, config, wanted).GetError();
        });
    }

private:
    Result<> WatchTick(const Step& step) const {
        const bool isTogether = xg_together_is_ticking(engine);
        if (step.isRepeated && !isTogether) return {};
        const UiState* ui = world->Find<UiState>();
        if (const auto* button = ui ? world->Get<ecs::Entities>().Get<const ScreenButton>(ui->activated) : nullptr)
            return Run({button->command, world->Get<Pools>().Read(button->name)});
        return isTogether ? Result<>() : WatchPauseKey(); // another machine's player opens no menu here
    }

    Result<> WatchPauseKey() const {
        const ScreenRules* rules = world->Find<ScreenRules>();
        if ((rules && !rules->canPause) || !WasPauseKeyPressed(Engine(engine).Scripts(), config.action, hasAction))
            return {};
        return Run({ScreenCommand::Pause});
    }

    ScreensConfig config;
    EngineId engine{};
    ecs::World* world = nullptr;
    bool hasAction = false;
    std::optional<Screens> screens;
};

} // namespace
} // namespace xg::screens

XG_PLUGIN(screens, xg::screens::ScreensPlugin)

xg::Code xg_screens_run(xg::EngineId engine, xg::ScreenCommand command) {
    using namespace xg;
    if (xg_engine_scripts(engine) == ScriptEngineId())
        return Fail(Code::InvalidHandle, "the Engine is null or destroyed");
    if (command > ScreenCommand::Quit)
        return Fail(Code::InvalidArgument, "{} is not a ScreenCommand", uint32_t(command));
    const void* plugin = xg_catalog_plugin_object(xg_engine_catalog(engine), "screens");
    return Guard([&] { return static_cast<const screens::ScreensPlugin*>(plugin)->Run({command}); });
}
