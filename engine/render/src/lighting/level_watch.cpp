#include "lighting/level_watch.h"

#include "baking/level_reader.h"

namespace xg::render {
namespace {

constexpr float kSecondsOfRest = 0.5f, kFlickerReach = 0.25f;
constexpr uint8_t kChangesOfAMover = 3;

} // namespace

LevelWatch::Change LevelWatch::Update(float gameSeconds) {
    now = gameSeconds;
    const size_t sizeBefore = levelSize;
    const ecs::Changes all[] = {renderers.Poll(), lights.Poll(), transforms.Poll()};
    for (const ecs::Changes& changes : all)
        for (const Entity entity : changes.removed) Forget(entity);
    const bool lostMost = 2 * levelSize < sizeBefore;
    for (const ecs::Changes& changes : all)
        for (const Span<const Entity>& touched : {changes.removed, changes.added, changes.changed})
            for (const Entity entity : touched) Note(entity);
    isChanged |= !overrides.Poll().empty();
    for (const ecs::Changes marks = unbaked.Poll(); const auto& touched : {marks.removed, marks.added, marks.changed})
        for (const Entity entity : touched) isChanged |= entities.IsAlive(entity);

    // A level that has just been loaded need not prove that it rests.
    AdmitRested(now == 0 || lostMost || levelSize == 0);
    if (!std::exchange(isChanged, false)) return Change::None;
    return lostMost ? Change::Most : Change::Some;
}

bool LevelWatch::IsStill(Entity entity) const {
    return entity.index < watched.size() && watched[entity.index].entity == entity && watched[entity.index].isInLevel;
}

bool LevelWatch::Moves(Entity entity) const {
    return entity.index < watched.size() && watched[entity.index].entity == entity && watched[entity.index].moves;
}

void LevelWatch::Note(Entity entity) {
    if (Moves(entity) && now != 0) return;
    const MeshRenderer* renderer = entities.Get<MeshRenderer>(entity);
    const Light* light = entities.Get<Light>(entity);
    const WorldTransform* transform = entities.Get<WorldTransform>(entity);
    if (!transform || (!renderer && !light)) return;
    const Mat4& pose = transform->matrix;
    const bool isSun = light && light->kind == LightKind::Directional;

    if (entity.index >= watched.size()) watched.resize(size_t{entity.index} + 1);
    Watched& item = watched[entity.index];
    const bool isNew = item.entity != entity;
    if (isNew) {
        Leave(item);
        item = {.entity = entity, .isWaiting = item.isWaiting};
    }
    if (isNew || !(Distance(item.anchor, pose.Position()) <= (now == 0 ? 0 : kFlickerReach)))
        item.anchor = pose.Position();
    baking::Key key;
    if (renderer)
        key.Add(renderer->mesh.id, renderer->material.id, renderer->tint, renderer->visible, renderer->castShadows,
                pose);
    if (light) key.Add(baking::KeyOfLight(*light), isSun ? Vec3{} : item.anchor);
    if (light && light->kind != LightKind::Point) key.Add(now == 0 ? pose.Axis(2) : baking::RoundedDirection(pose));
    const bool isSame = key.value == item.key;
    item.key = key.value;
    if (isSame && !isNew) return;

    item.changedAt = now;
    item.moves = now != 0 && !isNew && !isSun && ++item.changes >= kChangesOfAMover;
    if (item.moves) return Leave(item);
    if (!std::exchange(item.isWaiting, true)) waiting.push_back(entity.index);
}

void LevelWatch::Forget(Entity entity) {
    if (entity.index >= watched.size() || watched[entity.index].entity != entity) return;
    Leave(watched[entity.index]);
    watched[entity.index].entity = {};
}

void LevelWatch::Leave(Watched& item) {
    if (!std::exchange(item.isInLevel, false)) return;
    --levelSize;
    isChanged = true;
}

void LevelWatch::AdmitRested(bool all) {
    size_t newcomers = 0;
    for (const uint32_t index : waiting) newcomers += watched[index].changes == 0 && watched[index].changedAt == now;
    const bool isMostlyNew = newcomers > levelSize;
    std::erase_if(waiting, [&](uint32_t index) {
        Watched& item = watched[index];
        const bool isGone = !item.entity || item.moves;
        if (!isGone && !all && !isMostlyNew && Abs(now - item.changedAt) < kSecondsOfRest) return false;
        item.isWaiting = false;
        if (isGone) return true;
        item.changes = 0;
        if (!std::exchange(item.isInLevel, true)) ++levelSize;
        isChanged = true;
        return true;
    });
}

} // namespace xg::render
