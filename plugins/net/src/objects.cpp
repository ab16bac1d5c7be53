#include "objects.h"

#include <xg/base/log.h>
#include <xg/scene/components.h>
#include <xg/scene/membership.h>

#include <algorithm>

namespace xg::net {

Objects::Objects(Home& game, const Schema& types)
    : hindsight(game), home(game), schema(types), watch(types, game.world) {}

Object* Objects::Find(uint32_t id) {
    const auto found = all.find(id);
    return found == all.end() ? nullptr : &found->second;
}

Object* Objects::Find(Entity entity) const {
    const auto found = byEntity.find(KeyOf(entity));
    return found == byEntity.end() ? nullptr : found->second;
}

Span<Object* const> Objects::OwnedBy(uint32_t player) const {
    const auto found = byOwner.find(player);
    return found == byOwner.end() ? Span<Object* const>() : found->second;
}

Object& Objects::Add() {
    Object& object = all[++lastId];
    object.id = lastId;
    MarkStale(&object);
    needsRegrouping = true;
    return object;
}

uint32_t Objects::Adopt(Entity entity) {
    Object*& object = byEntity[KeyOf(entity)];
    if (!object) (object = &Add())->entity = entity;
    return object->id;
}

void Objects::Remove(Object& object) {
    places.Remove(object.entity);
    hindsight.Forget(object.entity);
    byEntity.erase(KeyOf(object.entity));
    byModule.erase({object.module, object.moduleType});
    all.erase(removed.emplace_back(object.id));
    needsRegrouping = true;
}

void Objects::MarkStale(Object* object) {
    if (object && !std::exchange(object->isStale, true)) stale.push_back(object->id);
}

void Objects::FindStaleEntities() {
    const auto note = [&](const ecs::Changes& changes, bool replicates) {
        for (const Entity entity : replicates ? changes.added : Span<const Entity>()) Adopt(entity);
        for (const Span<const Entity>& entities : {changes.removed, changes.added, changes.changed})
            for (const Entity entity : entities) MarkStale(Find(entity));
    };
    const ecs::Changes marks = watch.Poll(schema.networked);
    for (const Entity entity : marks.removed)
        if (Object* object = Find(entity)) Remove(*object);
    note(marks, true);
    for (TypeIndex type = 1; type < schema.types.size(); ++type)
        if (type != schema.networked) note(watch.Poll(type), schema.types[type].isGames);
}

/// Nothing says when the fields of a resource, a module or a system change, so they are read in every tick.
void Objects::FindModules() {
    std::vector<ScriptId> modules = home.Modules();
    modules.push_back(ScriptId::Root);
    for (const ScriptId module : modules) {
        for (TypeIndex type = 1; type < schema.types.size(); ++type) {
            if (!schema.types[type].isGames || !home.FieldsOf(module, schema.types[type])) continue;
            Object*& object = byModule[{module, type}];
            if (!object) object = &Add();
            object->module = module;
            object->moduleType = type;
            object->seenAt = tick;
            MarkStale(object);
        }
    }
    for (auto next = byModule.begin(); next != byModule.end();)
        if (Object& object = *next++->second; object.seenAt != tick) Remove(object);
}

Origin Objects::OriginOf(const Object& object) const {
    if (object.module == ScriptId::Root) return {.module = "/"};
    if (!object.entity) return {.module = ScriptEngine(home.scripts).PathOf(object.module)};
    Origin origin;
    if (const auto* prefab = home.entities.Get<const PrefabInstance>(object.entity))
        origin.prefab = home.resources.Get<Pools>().Read(prefab->path);
    const auto* member = home.entities.Get<const SceneMember>(object.entity);
    if (!member || member->key == 0) return origin;
    origin.key = member->key;
    origin.instance = member->instance;
    for (const LoadedScene& scene : home.resources.Get<LoadedScenes>().scenes)
        if (scene.id == member->scene) origin.scene = scene.path;
    return origin;
}

bool Objects::Renew(Object& object, Form form, Version& version, const Context& context) {
    scratch.form = form;
    scratch.types = {kOrigin};
    static_cast<Values&>(scratch) = object.origin;
    if (object.entity) {
        schema.AppendComponents(scratch, home.world, object.entity, context);
    } else {
        schema.Append(scratch, object.moduleType, home.FieldsOf(object.module, schema.types[object.moduleType]),
                      context);
    }
    if (version.state && version.state->HasSameValues(scratch)) return false;
    scratch.afterRest = version.since + 1 < tick;
    version = {std::make_shared<State>(scratch), tick};
    return true;
}

void Objects::ReadOrigin(Object& object, const Context& context) {
    const Origin origin = OriginOf(object);
    object.origin = {};
    schema.types[kOrigin].In(Form::Rounded).Read(&origin, context, object.origin);
    object.isFixture = !origin.scene.empty();
}

std::shared_ptr<const Portrait> Objects::Portray(Entity entity, uint32_t depth) {
    constexpr uint32_t kMaxInstanceDepth = 64;
    Object& object = *Find(Adopt(entity));
    if (object.portrait) return object.portrait;
    Portrait portrait{object.id, object.settings.owner, object.rounded.state, object.exact.state};
    if (!portrait.rounded) {
        // It is new, and may be gone again before the next update.
        if (!home.entities.IsAlive(entity)) return nullptr;
        const auto idOf = [&](Entity other) { return AdoptIfAlive(other); };
        const Context context{{home.resources.Get<Pools>().Id(), idOf}};
        Version rounded, exact;
        ReadOrigin(object, context);
        Renew(object, Form::Rounded, rounded, context);
        Renew(object, Form::Exact, exact, context);
        portrait = {object.id, home.OwnerOf(entity), rounded.state, exact.state};
    }
    const auto* member = home.entities.Get<const SceneMember>(entity);
    if (member && member->key != 0 && member->instance && member->instance != entity && depth < kMaxInstanceDepth)
        portrait.instance = Portray(member->instance, depth + 1);
    object.portrait = std::make_shared<Portrait>(std::move(portrait));
    return object.portrait;
}

void Objects::ReportClamping(TypeIndex type) {
    if (!clampedTypes.insert(type).second) return;
    LogWarning("a replicated field of {} is out of its range or not finite, so clients have another value",
               schema.types[type].desc->name);
}

void Objects::Capture(Object& object) {
    const auto idOf = [&](Entity entity) { return AdoptIfAlive(entity); };
    const auto onClamped = [&] { ReportClamping(scratch.types.back()); };
    const Context context{{home.resources.Get<Pools>().Id(), idOf}, false, onClamped};
    object.portrait = nullptr;
    if (!object.rounded.state) {
        ReadOrigin(object, context);
        object.addedAt = tick;
    }
    if (object.entity) {
        if (!home.entities.Has<Networked>(object.entity)) {
            home.entities.Add(object.entity, Networked{});
            marked.push_back(object.entity);
        }
        hindsight.Note(object.entity, tick);
        const Networked& settings = *home.entities.Get<const Networked>(object.entity);
        needsRegrouping |= settings.owner != object.settings.owner || settings.everywhere != object.settings.everywhere;
        object.settings = settings;
        if (home.config.interestRadius > 0) Place(object);
    }
    bool isChanged = Renew(object, Form::Rounded, object.rounded, context);
    if (object.settings.owner == kHostPlayer) object.exact = {};
    if (object.settings.owner != kHostPlayer) isChanged |= Renew(object, Form::Exact, object.exact, context);
    if (isChanged) changed.push_back(&object);
}

void Objects::Place(Object& object) {
    const auto* transform = home.entities.Get<const Transform>(object.entity);
    const auto* link = home.entities.Get<const Parent>(object.entity);
    const Entity parent = link && home.entities.IsAlive(link->entity) ? link->entity : Entity();
    object.position = transform ? transform->position : Vec3{};
    const bool hasPlace = transform && !parent && places.Set(object.entity, {object.position, object.position});
    if (!hasPlace) places.Remove(object.entity);
    needsRegrouping |= std::exchange(object.hasPlace, hasPlace) != hasPlace;
    needsRegrouping |= std::exchange(object.parent, parent) != parent;
}

void Objects::Regroup() {
    byOwner.clear();
    everywhere.clear();
    for (auto& [id, object] : all) {
        if (object.settings.owner != kHostPlayer) byOwner[object.settings.owner].push_back(&object);
        object.below.clear();
    }
    if (home.config.interestRadius == 0) return;
    for (auto& [id, object] : all) {
        object.above = Find(object.parent);
        if (object.parent && !object.above) Place(object); // its parent has gone
        if (object.above) object.above->below.push_back(&object);
        if (object.IsEverywhere()) everywhere.push_back(&object);
    }
}

void Objects::Update(uint32_t now) {
    tick = now;
    changed.clear();
    removed.clear();
    marked.clear();
    FindStaleEntities();
    FindModules();
    // Capturing adopts what an object refers to, so the list grows.
    for (size_t next = 0; next < stale.size(); ++next) {
        Object* object = Find(stale[next]);
        if (!object) continue;
        object->isStale = false;
        const bool isGone = object->entity && !home.entities.IsAlive(object->entity);
        isGone ? Remove(*object) : Capture(*object);
    }
    stale.clear();
    // Polled now, or a Networked that was added above and is destroyed in the next tick would never be reported.
    watch.Poll(schema.networked);
    if (needsRegrouping) Regroup();
    needsRegrouping = false;
}

} // namespace xg::net
