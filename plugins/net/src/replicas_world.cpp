// How replicas become entities, and their states components.
#include "replicas.h"

#include "physics2d.h"

#include <xg/base/log.h>
#include <xg/physics/components.h>
#include <xg/reflect/dynamic_object.h>
#include <xg/scene/scenes.h>
#include <xg/scene/teleport.h>
#include <xg/scene/transforms.h>

namespace xg::net {
namespace {

uint64_t MemberKey(SceneId scene, Entity instance, uint64_t key) {
    return Mix(Mix(instance ? 0 : scene.value, KeyOf(instance)), key);
}

uint32_t TeleportsIn(const Schema& schema, const State& state) {
    uint32_t count = 0;
    schema.ForEachPart(state, [&](TypeIndex type, const Layout&, View values) {
        if (schema.types[type].info->key == TypeOf<Teleported>().key) count = static_cast<uint32_t>(values.lanes[0]);
    });
    return count;
}

uint32_t TeleportsOf(const ecs::Entities& entities, Entity entity) {
    const auto* teleported = entities.Get<const Teleported>(entity);
    return teleported ? teleported->count : 0;
}

} // namespace

bool IsInsideProject(StringView path) {
    return !path.empty() && path[0] != '/' && !path.Contains("..") && !path.Contains(":") && !path.Contains("\\");
}

/// Null when there is none. The index is made on first use in a tick.
Entity Replicas::FindMember(const Origin& origin) {
    SceneId scene;
    for (const LoadedScene& loaded : home.resources.Get<LoadedScenes>().scenes)
        if (loaded.path == origin.scene) scene = loaded.id;
    if (!members) {
        members.emplace();
        home.entities.ForEach([&](Entity entity, const SceneMember& member) {
            if (member.key) members->emplace(MemberKey(member.scene, member.instance, member.key), entity);
        });
    }
    const auto found = members->find(MemberKey(scene, origin.instance, origin.key));
    return found != members->end() && !Find(found->second) ? found->second : Entity();
}

bool Replicas::Bind(Replica& replica) {
    Origin origin;
    bool awaitsInstance = false;
    Context context = GetContext();
    const auto entityOf = [&, find = context.entityOf](uint32_t id) {
        const Entity found = find(id);
        awaitsInstance = !found;
        return found;
    };
    context.entityOf = entityOf;
    schema.types[kOrigin].In(Form::Rounded).Write(replica.Newest()->At(), context, &origin);
    if (!origin.module.empty()) {
        const ScriptId module = origin.module == "/" ? ScriptId::Root : ScriptEngine(home.scripts).Find(origin.module);
        if (!home.FieldsOf(module, schema.types[replica.Newest()->types.back()])) return false;
        replica.module = module;
        return modules.insert(&replica).second;
    }
    if (home.scenes) {
        const Array<LoadedScene>& loaded = home.resources.Get<LoadedScenes>().scenes;
        replica.lacksScene = !origin.scene.empty() && std::ranges::count(loaded, origin.scene, &LoadedScene::path) == 0;
        if (awaitsInstance || replica.lacksScene) return false;
        if (origin.key) replica.entity = FindMember(origin);
    }
    replica.isSpawned = !replica.entity;
    if (!replica.entity && home.scenes && IsInsideProject(origin.prefab)) {
        const Result<Entity> root = home.scenes->Spawn(origin.prefab);
        if (root) {
            replica.entity = *root;
        } else {
            LogError("{}", root.Message());
        }
        members.reset();
    }
    if (!replica.entity) replica.entity = home.entities.Create();
    byEntity[KeyOf(replica.entity)] = &replica;
    while (const auto waiting = referrers.extract(replica.id))
        if (Replica* other = Find(waiting.mapped())) {
            other->applied = nullptr;
            Activate(*other);
        }
    return true;
}

void Replicas::Unbind(Replica& replica) {
    byEntity.erase(KeyOf(replica.entity));
    owned.erase(replica.id);
    modules.erase(&replica);
    replica.entity = {};
    replica.module = {};
    replica.applied = nullptr;
    replica.isPredicted = replica.isBlended = false;
}

void Replicas::Reshape(const Replica& replica) {
    const std::vector<TypeIndex>& wanted = replica.Newest()->types;
    for (TypeIndex index = 1; index < schema.types.size(); ++index) {
        const ReplicatedType& type = schema.types[index];
        if (!type.isComponent) continue;
        if (!std::ranges::binary_search(wanted, index)) {
            xg_ecs_remove(home.world, replica.entity, type.info);
        } else if (!xg_ecs_has(home.world, replica.entity, type.info)) {
            xg_ecs_add(home.world, replica.entity, type.info, DynamicObject(*type.desc).Data());
        }
    }
    // The server simulates this body. On a client it is kinematic, so that other things still collide with it.
    if (const auto* body = home.entities.Get<const RigidBody>(replica.entity); body && body->motion == Motion::Dynamic)
        home.entities.Get<RigidBody>(replica.entity)->motion = Motion::Kinematic;
}

void* Replicas::Locate(const Replica& replica, TypeIndex index) const {
    const ReplicatedType& type = schema.types[index];
    if (index == kOrigin) return nullptr;
    if (!replica.entity) return home.FieldsOf(replica.module, type);
    return type.isComponent ? xg_ecs_write(home.world, replica.entity, type.info) : nullptr;
}

void Replicas::Write(Replica& replica) {
    const State& state = *replica.Newest();
    const State* old = replica.applied && replica.applied->form == state.form ? replica.applied.get() : nullptr;
    if (replica.entity && (!old || old->types != state.types)) Reshape(replica);

    Context context = GetContext();
    // Noted even when it is here, since it may leave and come back.
    const auto entityOf = [&, find = context.entityOf](uint32_t id) {
        const auto [first, last] = referrers.equal_range(id);
        if (std::none_of(first, last, [&](const auto& entry) { return entry.second == replica.id; }))
            referrers.emplace(id, replica.id);
        return find(id);
    };
    context.entityOf = entityOf;
    schema.ForEachPart(state, [&](TypeIndex type, const Layout& layout, View values) {
        const View before = schema.PartOf(old, type);
        if (before && layout.AreEqual(before, values) && !(replica.isBlended && layout.interpolates)) return;
        if (void* object = Locate(replica, type)) layout.Write(values, context, object);
        if (!replica.entity) home.NoteWritten(replica.module, schema.types[type]);
    });
    replica.applied = replica.Newest();
    replica.isBlended = false;
}

void Replicas::Overwrite(Replica& replica) {
    replica.applied = nullptr;
    Write(replica);
}

void Replicas::Interpolate(Replica& replica) {
    const auto tickOf = [](const Sample& sample) { return static_cast<double>(sample.tick); };
    const auto first = std::ranges::upper_bound(replica.history, replica.removedAt, {}, &Sample::tick);
    const auto to = std::ranges::upper_bound(first, replica.history.end(), playhead.tick, {}, tickOf);
    if (to == replica.history.end()) return;
    const auto from = to != first && to[-1].state->form == to->state->form ? to - 1 : to;
    // After a gap in updates, the blend starts from the value on screen, so that the object does not jump.
    const double start = to->state->afterRest ? tickOf(*to) - 1 : Max(tickOf(*from), tickOf(*to) - playhead.delay);
    const uint32_t teleportsBefore = TeleportsIn(schema, *from->state);
    const bool isTeleport = teleportsBefore != TeleportsIn(schema, *to->state);
    const bool holds = from == to || isTeleport;
    const auto amount = static_cast<float>(holds ? 0 : Max((playhead.tick - start) / (tickOf(*to) - start), 0.0));
    schema.ForEachPart(*to->state, [&](TypeIndex type, const Layout& layout, View end) {
        if (!layout.interpolates) return;
        const View begin = schema.PartOf(from->state.get(), type);
        if (void* object = Locate(replica, type)) layout.Blend(begin ? begin : end, end, amount, GetContext(), object);
        if (!replica.entity) home.NoteWritten(replica.module, schema.types[type]);
        replica.isBlended = true;
    });
    // The first teleport brings the component, which the earlier state lacks.
    if (auto* teleported = isTeleport ? home.entities.Get<Teleported>(replica.entity) : nullptr)
        teleported->count = teleportsBefore;
}

void Replicas::Apply(const Playhead& at) {
    playhead = at;
    FindDisturbed();
    members.reset();
    const auto bind = [&](Replica& replica) {
        if (replica.entity && !home.entities.IsAlive(replica.entity)) Unbind(replica);
        return replica.IsPresent() && !replica.entity && replica.module == ScriptId::None && Bind(replica);
    };
    // Entities first, so that references find them. A part of a prefab waits for its root, which takes another round.
    for (bool bound = true; std::exchange(bound, false);)
        for (size_t index = 0; index < active.size(); ++index) bound |= bind(*active[index]);

    std::erase_if(active, [&](Replica* replica) {
        if (!replica->IsPresent()) {
            leaving.push_back(replica);
            replica->isActive = false;
            return true;
        }
        if (!replica->entity && replica->module == ScriptId::None) return false;
        const View mark = schema.PartOf(replica->Newest().get(), schema.networked);
        const bool isOwned = replica->entity && mark && mark.lanes[0] == home.status.player;
        if (isOwned) {
            owned[replica->id] = replica;
        } else {
            owned.erase(replica->id);
        }
        const uint32_t teleports = TeleportsOf(home.entities, replica->entity);
        if (!isOwned || !replica->isPredicted || !replica->applied) Write(*replica);
        // Characters are predicted, and other owned entities if the game can simulate them again. A rigid body never
        // is, since it cannot be stepped alone.
        const Entity entity = replica->entity;
        replica->isPredicted = isOwned && !home.entities.Has<RigidBody>(entity) &&
                               !home.entities.Has<RigidBody2D>(entity) &&
                               (home.resimulate || (home.physics && home.entities.Has<Character>(entity)) ||
                                WalkerIn2D(home.entities, home.scripts, entity));
        if (!replica->isPredicted) Interpolate(*replica);
        if (TeleportsOf(home.entities, replica->entity) != teleports) (void)DrawAsJump(home.entities, replica->entity);
        return !(replica->isActive = replica->isBlended);
    });
    IgnoreOwnWrites();
}

void Replicas::Despawn() {
    for (Replica* replica : std::exchange(leaving, {})) {
        if (replica->IsPresent()) continue;
        if (replica->entity) (void)DestroyRecursive(home.entities, replica->entity);
        Unbind(*replica);
    }
}

void Replicas::IgnoreOwnWrites() {
    for (TypeIndex type = 1; type < schema.types.size(); ++type) watch.Poll(type);
}

bool Replicas::FindDisturbed() {
    bool wasDisturbed = false;
    for (TypeIndex type = 1; type < schema.types.size(); ++type) {
        const ecs::Changes changes = watch.Poll(type);
        for (const Span<const Entity>& entities : {changes.removed, changes.added, changes.changed}) {
            for (const Entity entity : entities) {
                const auto found = byEntity.find(KeyOf(entity));
                if (found == byEntity.end() || (found->second->isPredicted && home.entities.IsAlive(entity))) continue;
                found->second->applied = nullptr;
                Activate(*found->second);
                wasDisturbed = true;
            }
        }
    }
    for (Replica* replica : std::set(modules)) {
        if (replica->isActive || !replica->applied) continue;
        const TypeIndex type = replica->applied->types.back();
        const Layout& layout = schema.types[type].In(replica->applied->form);
        const void* fields = Locate(*replica, type);
        Values now;
        if (fields) layout.Read(fields, GetContext(), now);
        if (fields && layout.AreEqual(now.At(), schema.PartOf(replica->applied.get(), type))) continue;
        Unbind(*replica);
        Activate(*replica);
        wasDisturbed = true;
    }
    return wasDisturbed;
}

void Replicas::Enforce() {
    if (FindDisturbed()) Apply(playhead);
}

void Replicas::DestroyStrays() {
    std::vector<Entity> strays;
    for (TypeIndex index = 1; index < schema.types.size(); ++index) {
        const ReplicatedType& type = schema.types[index];
        ecs::QueryId query{};
        if (!type.isComponent || (!type.isGames && index != schema.networked) ||
            xg_ecs_query_shared(home.world, {{type.info, ecs::Use::With}}, &query) != Code::Ok)
            continue;
        for (const ecs::detail::QueryRun run(query); const ecs::Block& block : run.blocks)
            std::copy_if(block.entities, block.entities + block.count, std::back_inserter(strays),
                         [&](Entity entity) { return !Find(entity); });
    }
    for (const Entity entity : strays) (void)DestroyRecursive(home.entities, entity);
}

void Replicas::Settle() {
    Apply(playhead);
    Despawn();
    for (auto& [id, replica] : all)
        if (replica.IsPresent()) Overwrite(replica);
}

void Replicas::Clear() {
    for (auto& [id, replica] : all)
        if (replica.entity && replica.isSpawned) (void)DestroyRecursive(home.entities, replica.entity);
    all.clear();
    owned.clear();
    modules.clear();
    active.clear();
    leaving.clear();
    byEntity.clear();
    referrers.clear();
    graves.clear();
}

} // namespace xg::net
