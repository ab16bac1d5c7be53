#include "props.h"

#include <xg/gameplay/time_scale.h>

namespace arena {

using namespace xg;
using namespace xg::ecs;

/// An ECS system. Pickups spin, drift to a hero who is near, and shrink away in the end.
struct FloatPickups {
    const Network* network;

    void Update(Query<Entity, Pickup, Transform>& pickups, Query<const Transform, With<Hero>>& heroes,
                Commands& commands, const DeltaTime& tick, const TimeScale& pace) {
        if (!network->HasAuthority()) return;
        const float dt = tick() * pace.value;
        for (auto [entity, pickup, place] : pickups) {
            place.rotation = Quat::FromEuler((pickup.life -= dt) * 3, 0);
            place.scale = Vec3{1, 1, 1} * Clamp(pickup.life, 0.1f, 1.0f);
            for (auto [hero] : heroes)
                if (const Vec3 way = hero.position + kUp * 0.7f - place.position; Length(way) < 3)
                    place.position += Normalize(way) * 7 * dt;
            if (pickup.life <= 0) commands.Destroy(entity);
        }
    }
};

Result<> Props::Init(ScriptEngine*) {
    On<Standing>([this](const Standing& standing) { playing = standing.phase == Phase::Playing; });
    On<Slain>([this](const Slain& slain) {
        return stage->Spawn(GetRandom().Chance(0.12f) ? "heart" : "gem", slain.position * Vec3{1, 0, 1});
    });
    On(&Props::Restock);
    On(&Props::OnBlow);
    XG_TRY(Require(stage, physics));
    DispatcherBuilder systems;
    return AddSystems(systems.AddSystem<FloatPickups>(&stage->network));
}

Result<> Props::Restock(const WaveBegan&) {
    if (!stage->network.HasAuthority()) return {};
    Entities& entities = stage->entities;
    found.Clear();
    entities.ForEach([&](Entity entity, const PropSpot& spot) {
        if (!entities.IsAlive(spot.prop)) found.Push(entity);
    });
    for (const Entity spot : found) {
        const String prefab = stage->pools.Read(entities.Get<const PropSpot>(spot)->prefab);
        XG_TRY_ASSIGN(const Entity prop, stage->Spawn(prefab, entities.Get<const Transform>(spot)->position));
        entities.Get<PropSpot>(spot)->prop = prop;
    }
    return {};
}

Result<> Props::OnBlow(const Blow& blow) {
    if (blow.radius < 1) return {}; // a crate's small blow hits one slime, and no props
    XG_TRY(physics->Overlap({.shape = Shape::Sphere, .radius = blow.radius}, {blow.center}, found));
    for (const Entity entity : found) {
        Prop* prop = stage->entities.Get<Prop>(entity);
        if (!prop) continue;
        RigidBody& body = *stage->entities.Get<RigidBody>(entity);
        body.velocity = blow.Throw(stage->entities.Get<const Transform>(entity)->position) * Vec3{1.3f, 0.8f, 1.3f};
        body.angularVelocity = GetRandom().Direction() * 6;
        if (prop->explosive && prop->fuse <= 0) prop->fuse = 0.7f;
    }
    return {};
}

void Props::OnContact(const Contact& contact, Entity self, Entity other) {
    Entities& entities = stage->entities;
    const auto* place = entities.Get<const Transform>(other);
    if (const auto* pickup = entities.Get<const Pickup>(self); pickup && entities.Has<Hero>(other)) {
        Send(Cue{pickup->hearts > 0 ? CueKind::Heart : CueKind::Gem, place->position}, Route::ToSiblings());
        if (pickup->hearts > 0) Send(HeartsChange{other, pickup->hearts}, Route::ToSpecificNode("../player"));
        Send(Scored{pickup->points}, Route::ToParent());
        stage->Remove(self);
    } else if (entities.Has<Prop>(self) && entities.Has<Slime>(other) && contact.speed > 6) {
        Send(Blow{Lerp(place->position, contact.point, 0.2f), 0.1f, 2, 8}, Route::ToSiblings());
    }
}

void Props::Update(float dt) {
    if (!playing || !stage->network.HasAuthority()) return;
    for (const Contact& contact : physics->Contacts()) {
        if (contact.kind != ContactKind::Began) continue;
        OnContact(contact, contact.a, contact.b);
        OnContact(contact, contact.b, contact.a);
    }
    stage->entities.ForEach([&](Entity entity, Prop& prop, const Transform& place) {
        if (prop.fuse <= 0 || (prop.fuse -= dt) > 0) return;
        SendToAll(Blow{place.position, 4.2f, 5, 13});
        Send(Cue{CueKind::Blast, place.position}, Route::ToSiblings());
        stage->Remove(entity);
    });
}

} // namespace arena
