#include "command_line.h"
#include "play/self_check.h"
#include "play/session.h"
#include "several_players.h"

#include <xg/render/canvas.h>
#include <xg/runtime/plugin_files.h>
#include <xg/runtime/plugin_local.h>
#include <xg/runtime/together.h>

namespace xg::rollback {
namespace {

void DrawNotice(Canvas& canvas, StringView text) {
    if (text.empty()) return;
    constexpr Vec2 kPadding{24, 12};
    const TextStyle style{.size = 28};
    const Vec2 size = canvas.MeasureText(text, style) + kPadding * 2, corner = size * -0.5f;
    canvas.SetView({.anchor = {0.5f, 0.5f}, .height = 720});
    canvas.AddRect(corner, size, {0, 0, 0, 0.8f});
    canvas.AddText(text, corner + kPadding, style);
    canvas.SetView({});
}

class RollbackPlugin {
public:
    Result<> Declare(Declarations& declare) {
        for (const StringView plugin : {"actions", "network"}) XG_TRY(declare.Need(plugin));
        XG_TRY(DeclareRollbackCommandLine(declare));
        XG_TRY(declare.ReadSettings("rollback", config));
        XG_TRY(declare.UseModule("net", config.enabled || (config.inExports && ReadsSeveralPlayers(declare.Folder()))));
        XG_TRY(declare.AddSystems<Rooms>());
        return declare.AddTypes<RoomEvent>();
    }

    Result<> Create(PluginSetup& setup) {
        engine = setup.GetEngine().Id();
        const RunOptions& options = setup.Options();
        if (options.arguments.Has("--rollback")) return CreateCheck(setup);
        const bool joins = options.arguments.Has("--join");
        if (!joins && !config.enabled) return {};

        session.emplace(setup, config);
        XG_TRY(Drive([this](uint32_t due, double seconds) { return session->Advance(due, seconds); }));
        XG_TRY(setup.OnPacing([this](Pacing& pacing) { session->Adjust(pacing); }));
        XG_TRY(
            setup.On(Moment::Draw, [this, &canvas = setup.Get<Canvas>()] { DrawNotice(canvas, session->Notice()); }));
        XG_TRY(setup.On(Moment::AfterRun, [this] { return session->LeaveForGood(); }));
        XG_TRY(setup.On(Moment::Finished, [this] { return session->Outcome(); }));
        XG_TRY(setup.On(Moment::Closing, [this] { return session->LeaveForGood(); }));
        // In a game that can also have a server, and did not join from the command line, that is what is reported.
        (void)setup.AddReportField("network", [this] { return session->Report(); });
        if (config.enabled) XG_TRY(ShareWithLocal(setup, rooms.emplace(engine)));
        return joins ? setup.On(Moment::Starting, [this, &options] { return JoinAsAsked(options); }) : Result<>();
    }

    std::optional<Session> session;

private:
    template <class Work>
    Result<> Drive(Work work) const {
        TogetherDriver driver = [work](uint32_t due, double seconds) {
            return Guard([&] { return work(due, seconds); });
        };
        return Check(xg_together_setup_driver(engine, &driver));
    }

    Result<> JoinAsAsked(const RunOptions& options) {
        if (options.net.host) return Fail(Code::InvalidArgument, "a server cannot join a room");
        XG_TRY_ASSIGN(const RoomOptions room, ReadRoomOptions(options));
        XG_TRY(session->Connect(options.arguments.Text("--join"), nullptr, &room));
        session->TieToRun();
        return Check(xg_together_set_stage(engine, TogetherStage::Waiting));
    }

    Result<> CreateCheck(PluginSetup& setup) {
        check.emplace(setup, config);
        XG_TRY(Drive([this](uint32_t, double) { return check->Advance(); }));
        XG_TRY(setup.On(Moment::Starting, [this] { return xg_together_set_stage(engine, TogetherStage::Waiting); }));
        XG_TRY(setup.On(Moment::Closing, [this] { return check->End(); }));
        return setup.OnPacing([this](Pacing& pacing) { pacing.hasEnded |= check->IsOver(); });
    }

    RollbackConfig config;
    EngineId engine{};
    std::optional<Rooms> rooms;
    std::optional<SelfCheck> check;
};

Session* FindSession(EngineId engine) {
    if (xg_engine_scripts(engine) == ScriptEngineId()) return nullptr;
    auto* plugin = static_cast<RollbackPlugin*>(xg_catalog_plugin_object(xg_engine_catalog(engine), "rollback"));
    return plugin && plugin->session ? &*plugin->session : nullptr;
}

template <class Work>
Code WithSession(EngineId engine, Work work) {
    Session* session = FindSession(engine);
    if (!session) return Fail(Code::InvalidState, R"(project.json needs "rollback": {{"enabled": true}})");
    if (xg_together_is_ticking(engine))
        return Fail(Code::InvalidState, "a shared module runs on every machine; use Rooms from a local one");
    return Guard([&] { return work(*session); });
}

} // namespace
} // namespace xg::rollback

XG_PLUGIN(rollback, xg::rollback::RollbackPlugin)

using namespace xg;
using namespace xg::rollback;

Code xg_rooms_connect(EngineId engine, StringView address, const Transport* transport, const RoomOptions* options) {
    std::unique_ptr<Carrier> carrier = transport ? std::make_unique<Carrier>(*transport) : nullptr;
    return WithSession(engine, [&](Session& session) { return session.Connect(address, std::move(carrier), options); });
}

Code xg_rooms_host(EngineId engine, StringView listen, uint32_t port, const RoomOptions* options) {
    return WithSession(engine, [&](Session& session) { return session.Host(listen, port, *options); });
}

Code xg_rooms_set_ready(EngineId engine, bool isReady) {
    return WithSession(engine, [&](Session& session) { return session.Send(Writer(ToRelay::Ready).Number(isReady)); });
}

Code xg_rooms_start(EngineId engine) {
    return WithSession(engine, [](Session& session) { return session.Send(Writer(ToRelay::Start)); });
}

Code xg_rooms_leave(EngineId engine) {
    return WithSession(engine, [](Session& session) { session.AskToLeave(); });
}

const RoomStatus* xg_rooms_status(EngineId engine) {
    static const RoomStatus kOffline;
    const Session* session = FindSession(engine);
    return session ? &session->status : &kOffline;
}
