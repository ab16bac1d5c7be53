#include "command_line.h"
#include "multiplayer.h"
#include "server_service.h"
#include <xg/physics/physics.h>
#include <xg/platform/window.h>
#include <xg/runtime/plugin.h>
#include <xg/scene/scenes.h>

namespace xg::runtime {
namespace {

class NetworkPlugin {
public:
    Result<> Declare(Declarations& declare) {
        XG_TRY(declare.Need("physics"));
        XG_TRY(DeclareNetworkCommandLine(declare));
        XG_TRY(declare.ReadSettings("network", config));
        XG_TRY(declare.UseModule("net", config.enabled));
        if (!XG_WINDOWS) XG_TRY(declare.UseModule("fleet", false));
        XG_TRY(declare.AddSystems<Network>());
        return declare.AddTypes<Networked>();
    }

    Result<> Create(PluginSetup& setup) {
        NetOptions options = setup.Options().net;
        if (options.tokenFolder.empty() && !setup.Options().discardSaves)
            options.tokenFolder = JoinPath(setup.DataFolder(), "tokens");
        XG_TRY(session.Open({setup.Get<ecs::World>().Id(), setup.Get<TypeRegistry>().Id(), config, options,
                             setup.GetEngine().Config().tickRate, &setup.Get<Scenes>(), setup.Find<Physics>(),
                             setup.Scripts().Id(), setup.GetEngine().Id()}));
        if (!session.network) return {};
        XG_TRY(AddSteps(setup));
        XG_TRY(FollowTheRun(setup));
        XG_TRY(service.Create(setup, *session.network, config.maxPlayers));

        Canvas& canvas = setup.Get<Canvas>();
        XG_TRY(setup.AddDebugKey(Key::F6, [this] { session.showsStatistics = !session.showsStatistics; }));
        XG_TRY(setup.On(Moment::Draw, [this, &canvas] { session.DrawStatistics(canvas); }));
        if (!setup.Options().arguments.Has("--join")) // the room is then what is reported
            XG_TRY(setup.AddReportField("network", [this] { return session.Report(); }));
        return setup.Share(*session.network);
    }

private:
    Result<> AddSteps(PluginSetup& setup) {
        XG_TRY(setup.AddStep({.name = "network receive", .phase = Phase::Receive},
                             [this](const Step&) { return session.Receive(); }));
        XG_TRY(setup.AddStep({.name = "network moves", .phase = Phase::Physics, .before = "physics"},
                             [this](const Step& step) { return session.NoteMoves(step.scaledSeconds); }));
        return setup.AddStep({.name = "network send", .phase = Phase::Send},
                             [this](const Step&) { return session.Send(); });
    }

    Result<> FollowTheRun(PluginSetup& setup) {
        XG_TRY(setup.On(Moment::Starting, [this] { return session.Start(); }));
        XG_TRY(setup.On(Moment::BeforeRun, [this] { return session.AwaitJoining(); }));
        XG_TRY(setup.On(Moment::AfterRun, [this] { return session.AwaitSettling(); }));
        XG_TRY(setup.On(Moment::Finished, [this] { return session.Outcome(); }));
        XG_TRY(setup.On(Moment::UnloadingCode, [this] { session.network->OnResimulate({}); }));
        XG_TRY(setup.On(Moment::Closed, [this] { session.network.reset(); }));
        // In a window the game stays open, to tell the player.
        const bool endsWithSession = !setup.Find<Window>();
        return setup.OnPacing([this, endsWithSession](Pacing& pacing) {
            pacing.pace *= session.Pace();
            if (session.InSession()) pacing.tiedTo = "a network session";
            pacing.hasEnded |= endsWithSession && session.HasEnded();
        });
    }

    NetConfig config;
    Multiplayer session;
    ServerService service;
};

} // namespace
} // namespace xg::runtime

XG_PLUGIN(network, xg::runtime::NetworkPlugin)
