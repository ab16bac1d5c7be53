#include "player.h"

namespace arena {

using namespace xg;

constexpr float kSwingSeconds = 0.42f;

Result<> Player::Init(ScriptEngine*) {
    XG_TRY(Require(stage, actions));
    On<NewRound>([this](const NewRound& round) { gentle = round.gentle; });
    On<Standing>([this](const Standing& standing) { phase = standing.phase; });
    On<WaveBegan>([this](const WaveBegan&) { // a new wave revives fallen heroes
        if (!stage->network.HasAuthority()) return;
        stage->entities.ForEach(
            [](Hero& hero) { hero.hearts = hero.hearts > 0 ? hero.hearts : (hero.maxHearts + 1) / 2; });
    });
    On(&Player::OnHeartsChange);
    stage->network.OnResimulate([this](Entity knight, float dt) { Step(knight, dt); });
    return {};
}

Result<> Player::MatchKnightsToPlayers() {
    Array<NetPlayer> waiting = stage->network.Players();
    stage->entities.ForEach<ecs::With<Hero>>([&](Entity knight, const Networked& networked) {
        for (size_t index = 0; index < waiting.size(); ++index)
            if (waiting[index].id == networked.owner) return waiting.RemoveAt(index);
        stage->Remove(knight);
    });
    for (const NetPlayer& player : waiting) {
        constexpr Vec3 kStarts[] = {{0, 0, 0}, {1.5f, 0, 0}, {-1.5f, 0, 0}, {0, 0, 1.5f}};
        XG_TRY_ASSIGN(const Entity knight, stage->Spawn("knight", kStarts[stage->entities.Count<Hero>() % 4]));
        stage->entities.Add(knight, Networked{.owner = player.id});
        Hero& hero = *stage->entities.Get<Hero>(knight);
        hero.hearts = hero.maxHearts *= gentle ? 5 : 1;
    }
    return {};
}

void Player::OnHeartsChange(const HeartsChange& change) {
    Hero* hero = stage->entities.Get<Hero>(change.hero);
    if (!hero || phase != Phase::Playing || (change.by < 0 && (hero->grace > 0 || hero->IsDashing()))) return;
    hero->hearts = Clamp(hero->hearts + change.by, 0, hero->maxHearts);
    if (change.by > 0) return;
    hero->grace = 1.2f;
    Send(Cue{CueKind::Hurt, stage->PositionOf(change.hero)}, Route::ToSiblings());
}

void Player::Update(float dt) {
    Network& network = stage->network;
    if (network.HasAuthority() && phase == Phase::Playing) {
        if (const Result<> matched = MatchKnightsToPlayers(); !matched) LogError("{}", matched.Message());
        if (stage->entities.Count<Hero>() > 0 && !stage->NearestHero({}))
            Send(ChangePhase{Phase::Lost}, Route::ToParent());
    }
    if (Controls* controls = stage->entities.Get<Controls>(stage->OwnHero()))
        *controls = {actions->Stick("across", "along"), actions->State("swing").value > 0, actions->WasPressed("dash")};
    stage->entities.ForEach([&](Entity knight, Hero& hero, const Character& character, const Figure& figure) {
        if (network.Simulates(knight)) Step(knight, dt);
        if (network.HasAuthority()) hero.grace -= dt;
        if (network.HasAuthority() && hero.sinceDash == 0)
            Send(Cue{CueKind::Dash, stage->PositionOf(knight)}, Route::ToSiblings());
        Animate(hero, character, figure, stage->PositionOf(knight));
    });
}

void Player::Step(Entity knight, float dt) {
    Hero& hero = *stage->entities.Get<Hero>(knight);
    Character& character = *stage->entities.Get<Character>(knight);
    Transform& place = *stage->entities.Get<Transform>(knight);
    const Controls& controls = *stage->entities.Get<const Controls>(knight);
    hero.sinceSwing = Min(hero.sinceSwing + dt, kLongAgo);
    hero.sinceDash = Min(hero.sinceDash + dt, kLongAgo);
    hero.swinging = hero.sinceSwing <= kSwingSeconds;
    if (phase != Phase::Playing || hero.hearts == 0) {
        character.move = {};
        return;
    }

    // The length is capped at 1, or a client could move faster diagonally by sending (1, 1).
    const Vec3 wish = Vec3{controls.stick.x, 0, controls.stick.y} / Max(Length(controls.stick), 1.0f);
    if (wish != Vec3{}) place.rotation = Slerp(place.rotation, Quat::LookAlong(wish), 18 * dt);
    if (controls.dash && hero.DashCharge() == 1) {
        hero.sinceDash = 0;
        character.move = (wish == Vec3{} ? place.rotation * kForward : Normalize(wish)) * hero.speed * 3.2f;
    }
    if (!hero.IsDashing())
        character.move = Lerp(character.move, wish * hero.speed * (hero.swinging ? 0.6f : 1), 14 * dt);
    if (Length(character.move) < 0.01f) character.move = {};
    if (controls.swing && hero.sinceSwing > kSwingSeconds + 0.2f) {
        hero.swinging = true;
        hero.sinceSwing = 0;
    }
}

void Player::Animate(const Hero& hero, const Character& character, const Figure& figure, Vec3 position) {
    Pools& pools = stage->pools;
    Animator& animator = stage->AnimatorOf(figure);
    const Text run = pools.Intern("run"), step = pools.Intern("step"), strike = pools.Intern("strike");
    // Markers in the clips raise an event when the hammer strikes, and at each footstep.
    if (animator.markers.empty())
        animator.markers = pools.MakeList<AnimationMarker>(
            {{pools.Intern("swing"), 0.12f, strike}, {run, 0.1f, step}, {run, 0.35f, step}});

    animator.blend = Length(character.move) / hero.speed;
    if (phase == Phase::Won) {
        stage->Play(figure, "cheer");
    } else if (hero.hearts == 0 || hero.swinging) {
        stage->Play(figure, hero.hearts == 0 ? "fall" : "swing", false);
    } else if (animator.now.points.empty()) {
        animator.Play({.points = pools.MakeList<BlendPoint>({{pools.Intern("idle"), 0}, {run, 0.6f}})}, 0.1f);
    }

    for (const AnimationEvent& event : stage->AnimationEvents()) {
        if (event.entity != figure.root) continue;
        Send(Cue{event.name == strike ? CueKind::Swing : CueKind::Step, position}, Route::ToSiblings());
        if (event.name == strike && stage->network.HasAuthority())
            Send(Blow{position + kUp * 0.5f, hero.reach, 1, 10}, Route::ToSiblings());
    }
}

} // namespace arena
