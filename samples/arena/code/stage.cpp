#include "stage.h"

#include <xg/render/spawn_model.h>
#include <xg/scene/transforms.h>

namespace arena {

using namespace xg;

Result<Entity> Stage::Spawn(StringView name, Vec3 position) {
    XG_TRY_ASSIGN(const Entity entity, scenes.Spawn(Format("scenes/{}.scene.json", name)));
    entities.Add(entity, Spawned{});
    entities.Get<Transform>(entity)->position += position;
    if (entities.Has<Figure>(entity)) XG_TRY(Dress(entity));
    return entity;
}

Result<> Stage::Dress(Entity entity) {
    const Figure figure = *entities.Get<const Figure>(entity);
    XG_TRY_ASSIGN(const Entity root, SpawnModel(world, figure.model, {.transform = {figure.offset}}));
    entities.Add(root, Parent{entity});
    entities.Add(root, Animator{});
    entities.Get<Figure>(entity)->root = root;
    return {};
}

Result<> Stage::DressFigures() {
    Array<Entity> bare;
    entities.ForEach([&](Entity entity, const Figure& figure) {
        if (!figure.root) bare.Push(entity);
    });
    for (const Entity entity : bare) XG_TRY(Dress(entity));
    return {};
}

void Stage::Remove(Entity entity) { (void)DestroyRecursive(world, entity); }

void Stage::Clear() {
    entities.ForEach<ecs::With<Spawned>>([&](Entity entity) { Remove(entity); });
}

void Stage::Play(const Figure& figure, StringView clip, bool loop) {
    Animator& animator = AnimatorOf(figure);
    if (pools.Read(animator.now.clip) != clip) animator.Play({.clip = pools.Intern(clip), .loop = loop}, 0.08f);
}

Entity Stage::OwnHero() const {
    Entity own;
    entities.ForEach<ecs::With<Hero>>([&](Entity entity) {
        if (network.Owns(entity)) own = entity;
    });
    return own;
}

Entity Stage::NearestHero(Vec3 from) const {
    Entity nearest;
    float least = kInfinity;
    entities.ForEach([&](Entity entity, const Hero& hero, const Transform& place) {
        if (const float distance = Distance(from, place.position); hero.hearts > 0 && distance < least) {
            nearest = entity;
            least = distance;
        }
    });
    return nearest;
}

Vec3 Stage::PositionOf(Entity entity) const {
    const auto* place = entities.Get<Transform>(entity);
    return place ? place->position : Vec3{};
}

} // namespace arena
