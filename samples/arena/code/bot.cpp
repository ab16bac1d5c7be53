#include "bot.h"

namespace arena {

using namespace xg;

template <class Kind>
Vec3 Bot::WayToNearest(Vec3 from) const {
    Vec3 best{kInfinity, 0, 0};
    entities->ForEach<ecs::With<Kind>>([&](const Transform& other) {
        const Vec3 toCenter = (other.position - from) * Vec3{1, 0, 1};
        if (const Vec3 way = toCenter - Normalize(toCenter) * other.scale.x * 0.4f; Length(way) < Length(best))
            best = way;
    });
    return best;
}

void Bot::Update(float) {
    entities->ForEach([&](Entity knight, const Hero& hero, const Transform& place) {
        if (network->Owns(knight)) Play(hero, place.position);
    });
}

void Bot::Play(const Hero& hero, Vec3 position) {
    const Vec3 slime = WayToNearest<Slime>(position), pickup = WayToNearest<Pickup>(position);
    const float danger = Length(slime);
    const bool isReady = hero.sinceSwing > 0.55f;

    // Near a slime, the bot attacks, or circles away until it can swing. Otherwise it heads for a pickup or the middle.
    Vec3 way = Length(pickup) < 9 ? pickup : -position;
    if (danger < 4.5f) way = isReady ? slime : Cross(kUp, slime) * 0.5f - slime - position * 0.15f;
    if (Length(way) > 1) way = Normalize(way);
    actions->Hold(*queue, "left", way.x < -0.35f);
    actions->Hold(*queue, "right", way.x > 0.35f);
    actions->Hold(*queue, "up", way.z < -0.35f);
    actions->Hold(*queue, "down", way.z > 0.35f);
    actions->Hold(*queue, "swing", danger < hero.reach + 0.5f);
    actions->Hold(*queue, "dash", danger < 1.1f && !isReady && hero.sinceSwing > 0.15f);
}

} // namespace arena
