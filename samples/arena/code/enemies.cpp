#include "enemies.h"

namespace arena {

using namespace xg;

Result<> Enemies::Init(ScriptEngine*) {
    On<NewRound>([this](const NewRound&) {
        wave = sent = 0;
        wait = 0;
    });
    On<Standing>([this](const Standing& standing) { playing = standing.phase == Phase::Playing; });
    On(&Enemies::OnBlow);
    return Require(stage, physics);
}

void Enemies::Update(float dt) {
    stage->entities.ForEach(
        [&](const Slime& slime, const Figure& figure) { stage->Play(figure, slime.fuming ? "fume" : "hop"); });
    if (!playing || !stage->network.HasAuthority()) return;
    if ((wait -= dt) <= 0)
        if (const Result<> done = SendNext(); !done) LogError("{}", done.Message());
    stage->entities.ForEach([&](Slime& slime, NavAgent& agent, RigidBody& body, Transform& place) {
        Steer(slime, agent, body, place, dt);
    });
}

Result<> Enemies::SendNext() {
    if (wave > 0 && sent < waves[wave - 1].count) {
        const Wave& plan = waves[wave - 1];
        Vec3 gate;
        uint32_t gates = 0;
        stage->entities.ForEach<ecs::With<Gate>>([&](const Transform& place) {
            if (GetRandom().Below(++gates) == 0) gate = place.position;
        });
        wait = plan.interval;
        const bool leads = sent++ == 0 && !plan.leader.empty();
        return Spawn(leads ? plan.leader : plan.kinds.empty() ? "slime" : plan.kinds[sent % plan.kinds.size()], gate);
    }
    if (stage->entities.Count<Slime>() > 0) return {};
    if (wave == waves.size()) return Send(ChangePhase{Phase::Won}, Route::ToParent());
    sent = 0;
    wait = wave == 0 ? 0.5f : 3;
    return SendToAll(WaveBegan{++wave});
}

Result<> Enemies::Spawn(StringView kind, Vec3 position) {
    XG_TRY_ASSIGN(const Entity entity,
                  stage->Spawn(kind, position + GetRandom().Between({-0.5f, 0, -0.5f}, {0.5f, 0, 0.5f})));
    Slime& slime = *stage->entities.Get<Slime>(entity);
    slime.speed *= GetRandom().Between(0.85f, 1.15f);
    slime.untilCharge = slime.chargeEvery;
    return Send(Cue{CueKind::Arrival, position}, Route::ToSiblings());
}

void Enemies::Steer(Slime& slime, NavAgent& agent, RigidBody& body, Transform& place, float dt) {
    if ((slime.stunned -= dt) > 0) return;
    const Entity hero = stage->NearestHero(place.position);
    agent.hasGoal = true;
    agent.goal = stage->PositionOf(hero);
    agent.speed = slime.speed;

    // The agent only advises, since a slime bounces. Where its path ends or it is off the mesh, it goes straight.
    const Vec3 toHero = (agent.goal - place.position) * Vec3{1, 0, 1};
    const Vec3 way = Normalize(agent.velocity != Vec3{} ? agent.velocity : toHero);
    Vec3 wish = way * slime.speed;
    float grip = 5;

    // A charge: it stops and fumes as a warning, then cannot turn until it is over.
    if (slime.chargeEvery > 0) slime.untilCharge -= dt;
    slime.fuming = slime.chargeEvery > 0 && slime.untilCharge > 0 && slime.untilCharge < 0.7f;
    if (slime.fuming) wish = {};
    if (slime.untilCharge < 0) {
        wish = place.rotation * kForward * 12;
        grip = 12;
    }
    if (slime.untilCharge < -0.6f) slime.untilCharge = slime.chargeEvery;
    if (slime.untilCharge >= 0) place.rotation = Slerp(place.rotation, Quat::LookAlong(way), 10 * dt);

    // It hops when a prop or another slime stops it.
    if (!slime.fuming && Length(body.velocity) < 0.6f && GetRandom().Chance(0.15f))
        body.velocity = wish + kUp * 6 + Cross(way, kUp) * GetRandom().Between(-3, 3);
    body.velocity += (wish - body.velocity) * Vec3{1, 0, 1} * grip * dt;

    if (Length(toHero) > place.scale.x / 2 + 0.55f) return;
    Send(HeartsChange{hero, -1}, Route::ToSpecificNode("../player"));
    body.velocity = Normalize(toHero) * -5 + kUp * 2;
    slime.stunned = 0.5f;
}

Result<> Enemies::OnBlow(const Blow& blow) {
    XG_TRY(physics->Overlap({.shape = Shape::Sphere, .radius = blow.radius}, {blow.center}, struck));
    for (const Entity entity : struck) {
        Slime* slime = stage->entities.Get<Slime>(entity);
        if (!slime) continue;
        const Vec3 position = stage->entities.Get<const Transform>(entity)->position;
        RigidBody& body = *stage->entities.Get<RigidBody>(entity);
        body.velocity = blow.Throw(position) / Sqrt(body.mass / 10);
        if (slime->chargeEvery == 0) slime->stunned = 0.45f;
        slime->health -= blow.damage;
        Send(Cue{slime->health > 0 ? CueKind::Hit : CueKind::Splat, position}, Route::ToSiblings());
        if (slime->health <= 0) {
            Send(Scored{slime->points}, Route::ToParent());
            Send(Slain{position}, Route::ToSiblings());
            stage->Remove(entity);
        } else if (const String offspring = stage->pools.Read(slime->sheds); !offspring.empty()) {
            XG_TRY(Spawn(offspring, position + kUp * 1.5f));
        }
    }
    return {};
}

} // namespace arena
