#include "game.h"

#include "bot.h"
#include "effects.h"
#include "enemies.h"
#include "hud.h"
#include "menus.h"
#include "player.h"
#include "props.h"

XG_GAME(arena::Game, arena::Player, arena::Enemies, arena::Props, arena::Effects, arena::Hud, arena::Menus, arena::Bot)

namespace arena {

using namespace xg;

Result<> Game::Init(ScriptEngine* scripts) {
    XG_TRY(scripts->RegisterSystem<Stage>(this));
    On<NewRound>([this](const NewRound& round) { (void)GameRpc::StartRound(stage->network, round.gentle); });
    On(&Game::OnChangePhase);
    On<Scored>([this](const Scored& scored) {
        standing.score += scored.points;
        Announce();
    });
    On<WaveBegan>([this](const WaveBegan& began) {
        standing.wave = began.wave;
        Announce();
    });
    return Require(engine, stage);
}

void Game::Update(float) {
    Network& network = stage->network;
    if (network.State() >= NetState::Ended) OnChangePhase({Phase::Title});
    // A dedicated server plays for as long as anyone is there.
    if (engine->Options().net.dedicated && network.Players().empty() != (standing.phase == Phase::Title)) {
        stage->Clear();
        if (standing.phase == Phase::Title) {
            StartRound(false);
        } else {
            standing = {};
        }
    }
    if (const Result<> dressed = stage->DressFigures(); !dressed) LogError("{}", dressed.Message());
    Announce();
}

void Game::StartRound(bool gentle) {
    if (standing.phase == Phase::Playing) return;
    stage->Clear();
    standing = {Phase::Playing};
    Broadcast(NewRound{gentle});
    Announce();
}

void Game::OnChangePhase(const ChangePhase& change) {
    if (change.phase == Phase::Title) {
        (void)stage->network.Stop();
        stage->Clear();
        standing.phase = Phase::Title;
    } else if (standing.phase == Phase::Playing) {
        standing.phase = change.phase;
    }
    Announce();
}

void Game::Announce() {
    if (standing == told) return;
    if (standing.phase != told.phase && standing.phase >= Phase::Won)
        LogInfo("you {} with {} points", standing.phase == Phase::Won ? "won" : "lost", standing.score);
    if (standing.wave > told.wave && !stage->network.HasAuthority()) Broadcast(WaveBegan{standing.wave});
    Broadcast(told = standing);
}

} // namespace arena
