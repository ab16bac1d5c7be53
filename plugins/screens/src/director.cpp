#include "director.h"

#include "all_screens.h"
#include "cursor_release.h"

#include <xg/audio/audio.h>
#include <xg/base/log.h>
#include <xg/gameplay/resolved_actions.h>
#include <xg/runtime/save_slots.h>
#include <xg/runtime/script_module.h>

#include <algorithm>

namespace xg::screens {
namespace {

constexpr StringView kName = "xg.screens";

class Director : public ScriptModule {
public:
    Director(EngineId engine, const ScreensConfig& config) : context(engine, config), cursor(context.engine) {}

    Result<> Init(ScriptEngine*) override {
        hasAction = std::ranges::count(context.Get<Actions>().Names(), context.config.action) > 0;
        On<UiEvent>([this](const UiEvent& event) { events.push_back(event); });
        On<RoomEvent>([this](const RoomEvent& event) { Report(NoteRoom(event)); });
        On<GameSaved>([this](const GameSaved& saved) {
            for (const auto& screen : context.stack) screen->NoteSaved(saved);
        });
        On<GameLoaded>([this](const GameLoaded& loaded) { loaded.ok ? CancelAll() : Tell("Load", loaded.error); });
        return On<RequestFailed>([this](const RequestFailed& failed) { Tell(failed.request, failed.error); });
    }

    void Update(float seconds) override {
        // A dialog may be waiting for that very key.
        const Screen* top = context.stack.empty() ? nullptr : context.stack.back().get();
        const bool takesKey = top && !top->isDialog && !top->ignoresPauseKey;
        if (takesKey && WasPauseKeyPressed(Scripts(), context.config.action, hasAction)) CancelAll();
        for (const UiEvent& event : std::exchange(events, {})) Report(Handle(event));
        for (const Request& request : std::exchange(requests, {})) Report(Run(request));
        for (const auto& screen : context.stack) Report(screen->Update(seconds));
        context.CloseFinished();
        HoldGame();
    }

    void Shutdown() override {
        CancelAll();
        context.CloseFinished();
        HoldGame();
    }

    std::vector<Request> requests;

private:
    /// A broken prefab must not cost the player the other screens.
    static void Report(const Result<>& outcome) {
        if (!outcome) LogError("{}", outcome.Message());
    }

    void Tell(StringView what, StringView why) const {
        for (const auto& screen : context.stack) screen->NoteFailure(what, why);
    }

    Result<> NoteRoom(const RoomEvent& event) {
        const bool isOver = event.kind == RoomEventKind::Failed || event.kind == RoomEventKind::Ended;
        const bool wasFromLobby = isOver && std::exchange(context.entry, {}).isFromLobby;
        // A player whose game has broken off is told why.
        if (wasFromLobby && event.kind == RoomEventKind::Failed) XG_TRY(OpenLobby(context));
        for (const auto& screen : context.stack) XG_TRY(screen->NoteRoom(event));
        return {};
    }

    void CancelAll() const {
        for (size_t index = context.stack.size(); index-- > 0;) context.stack[index]->Cancel();
    }

    Result<> Handle(const UiEvent& event) {
        context.CloseFinished();
        Screen* top = context.stack.empty() ? nullptr : context.stack.back().get();
        auto* audio = context.Find<Audio>();
        if (top && audio && event.kind == UiEventKind::Activated && !context.config.click.empty())
            audio->Play(AssetRef<Sound>(context.config.click.View()));
        const auto* button = context.Get<ecs::Entities>().Get<const ScreenButton>(event.entity);
        if (button && event.kind == UiEventKind::Activated)
            return Run({button->command, context.Get<Pools>().Read(button->name)});
        if (!top) return {};
        if (event.kind != UiEventKind::Cancelled || event.entity != top->prefab["root"]) return top->Handle(event);
        top->Cancel();
        return {};
    }

    Result<> Run(const Request& request) {
        context.CloseFinished();
        const bool isFirst = context.stack.empty();
        const bool maySave = request.command == ScreenCommand::Pause || request.command == ScreenCommand::Save;
        if (isFirst && maySave && context.config.slots > 0 && !context.IsInSession()) {
            holdsThumbnail = true;
            XG_TRY(context.Get<SaveSlots>().HoldThumbnail(true));
        }
        switch (request.command) {
        case ScreenCommand::Pause: return isFirst ? OpenPause(context) : Result<>();
        case ScreenCommand::Options: return OpenOptions(context);
        case ScreenCommand::Save:
        case ScreenCommand::Load:
            if (context.IsInSession())
                return Fail(Code::InvalidState, "no slot is saved or loaded in a network session");
            return OpenSlots(context, request.command == ScreenCommand::Save);
        case ScreenCommand::Back:
            if (!isFirst) context.stack.back()->Cancel();
            return {};
        case ScreenCommand::Resume: CancelAll(); return {};
        case ScreenCommand::Lobby: return OpenLobby(context);
        case ScreenCommand::Quit: return AskToQuit();
        case ScreenCommand::Choose:
            CancelAll();
            SendToAll(ScreenChosen{request.name});
            return context.Get<Simulation>().Send(ScreenChosen{request.name});
        }
        return {};
    }

    Result<> AskToQuit() {
        const auto quit = [this]() -> Result<> {
            context.engine.Quit();
            return {};
        };
        return Ask(context, {.title = "Quit the game?",
                             .text = context.Rules().canPause ? "Progress that is not saved will be lost." : "",
                             .yes = "Quit",
                             .onYes = quit});
    }

    void HoldGame() {
        const bool isOpen = !context.stack.empty();
        (void)context.Get<Simulation>().Pause(isOpen && context.Rules().canPause, kName);
        cursor.SetFree(isOpen);
        if (!isOpen && std::exchange(holdsThumbnail, false)) (void)context.Get<SaveSlots>().HoldThumbnail(false);
    }

    Context context;
    CursorRelease cursor;
    std::vector<UiEvent> events;
    bool hasAction = false, holdsThumbnail = false;
};

Director* FindDirector(EngineId engine) {
    const ScriptEngine scripts(xg_local_scripts(engine));
    return scripts.Id() == ScriptEngineId() ? nullptr : scripts.Get<Director>(scripts.Find(kName));
}

} // namespace

Result<> StartDirector(EngineId engine, const ScreensConfig& config) {
    if (FindDirector(engine)) return {};
    XG_TRY_ASSIGN(ScriptEngine scripts, OpenLocal(Engine(engine)));
    XG_TRY(scripts.Add<Director>(ScriptId::Root, kName, engine, config));
    return {};
}

Result<> TellDirector(EngineId engine, const ScreensConfig& config, Request request) {
    XG_TRY(StartDirector(engine, config));
    FindDirector(engine)->requests.push_back(std::move(request));
    return {};
}

bool WasPauseKeyPressed(const ScriptEngine& scripts, StringView action, bool isBound) {
    const Input& input = *scripts.GetSystem<Input>(ScriptId::Root);
    const Actions& actions = *scripts.GetSystem<Actions>(ScriptId::Root);
    for (uint32_t player = 0; isBound && player < kMaxActionPlayers; ++player) {
        ActionState state;
        if (xg_actions_read_devices(actions.Id(), &input, action, player, &state) == Code::Ok && state.pressed)
            return true;
    }
    const auto pressesStart = [](const Gamepad& pad) { return pad.WasPressed(PadControl::Start); };
    return !isBound && (input.WasPressed(Key::Escape) || std::ranges::any_of(input.gamepads, pressesStart) ||
                        std::ranges::any_of(xg_actions_more_pads(actions.Id())->gamepads, pressesStart));
}

} // namespace xg::screens
