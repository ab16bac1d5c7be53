#include "menus.h"

#include <xg/net/room_types.h>

namespace arena {

using namespace xg;

Result<> Menus::Init(ScriptEngine*) {
    XG_TRY(Require(stage, world, engine, audio, screens));
    On(&Menus::OnStanding);
    On<ScreenChosen>([this](const ScreenChosen&) { return Choose(Choice::Title); }); // project.json adds that button
    On<RoomEvent>([this](const RoomEvent& event) {
        if (event.kind == RoomEventKind::Started && stage->network.HasAuthority()) Send(NewRound{}, Route::ToParent());
    });
    world->Get<ScreenRules>().canPause = false;
    const RunOptions& options = engine->Options();
    if ((options.headless || options.autoplay) && !options.net.dedicated && options.net.connect.empty())
        Send(NewRound{}, Route::ToParent());
    return {};
}

void Menus::OnStanding(const Standing& standing) {
    // The menu waits a moment after a round ends, so that the player can see it and release the keys.
    if (std::exchange(phase, standing.phase) != standing.phase && phase >= Phase::Won) delay = 1.5f;
    world->Get<ScreenRules>() = {.canPause = phase == Phase::Playing,
                                 .summary = stage->pools.Intern("wave"),
                                 .value = stage->pools.Intern(Format("{}", standing.wave))};
}

void Menus::Update(float dt) {
    delay = Max(0.0f, delay - dt);
    if (const auto* item = stage->entities.Get<const MenuItem>(world->Get<UiState>().activated)) {
        audio->Play("sounds/click.wav");
        if (const Result<> done = Choose(item->choice); !done) LogError("{}", done.Message());
    }
    stage->entities.ForEach(
        [&](const Page& page, UiElement& element) { element.visible = delay == 0 && page.phase == phase; });
    const bool isOffline = stage->network.State() == NetState::Offline;
    stage->entities.ForEach(
        [&](const MenuItem& item, UiElement& element) { element.visible = item.choice != Choice::Host || isOffline; });
}

Result<> Menus::Choose(Choice choice) {
    if (choice == Choice::Title) return Send(ChangePhase{Phase::Title}, Route::ToParent());
    if (choice == Choice::Host) return screens->Run(ScreenCommand::Lobby);
    return Send(NewRound{choice == Choice::PlayGently}, Route::ToParent());
}

} // namespace arena
