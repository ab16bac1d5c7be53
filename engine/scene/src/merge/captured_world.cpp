// The part of saving a world that pauses the game. It visits no ordinary entity.
#include "captured_world.h"

#include "contents.h"
#include "leaves.h"
#include "resources.h"

#include <ecs/internal/world.h>

namespace xg::scene {
namespace {

class DrivenFinder final : public DrivenValueSink {
public:
    DrivenFinder(ecs::World& live, CapturedWorld& into)
        : world(live.Id()), pools(live.Get<Pools>().Id()), captured(into) {}

    bool ReadContent(Entity entity, const TypeInfo& type, void* value) override {
        const auto find = [&](Entity owner, const TypeInfo& wanted) { return xg_ecs_read(world, owner, &wanted); };
        const Origin origin = captured.OriginOf(entity, find, pools);
        return origin.content &&
               Placement{origin.content, origin.scene, bool(origin.root)}.Write(origin.node, type, value, pools);
    }

    void Drive(Entity entity, const TypeInfo& type, const void* value) override {
        const void* present = xg_ecs_read(world, entity, &type);
        if (!present) return;
        const auto [known, isNew] = leavesByType.try_emplace(type.key);
        if (isNew) known->second = LeavesOf(type);
        for (size_t index = 0; index < known->second.size(); ++index)
            if (known->second[index].IsSameIn(present, value, pools))
                captured.driven[{type.key, index}].push_back(entity);
    }

private:
    ecs::WorldId world;
    PoolsId pools;
    CapturedWorld& captured;
    std::map<uint64_t, std::vector<Leaf>> leavesByType;
};

void GatherScenes(ecs::World& world, Contents& contents, CapturedWorld& captured) {
    std::map<std::string_view, SharedContent> byPath;
    for (const LoadedScene& scene : world.Get<LoadedScenes>().scenes)
        if (const SharedContent content = contents.OfScene(scene))
            captured.scenes[scene.id.value] = byPath.try_emplace(scene.path.View(), content).first->second;
}

/// Instances that a scene file placed merge with that file, and need no prefab of their own.
void GatherPrefabs(const ecs::internal::World& world, const Pools& pools, Contents& contents, CapturedWorld& captured) {
    std::set<uint64_t> seen;
    for (const auto& archetype : world.archetypes) {
        const ecs::internal::Column* roots = archetype->Find(TypeOf<PrefabInstance>().key);
        const ecs::internal::Column* members = archetype->Find(TypeOf<SceneMember>().key);
        for (uint32_t row = 0; roots && members && row < archetype->count; ++row) {
            const Text path = roots->values.Data<PrefabInstance>()[row].path;
            if (members->values.Data<SceneMember>()[row].key != 0 || !seen.insert(BitCast<uint64_t>(path)).second)
                continue;
            if (SharedContent content = contents.OfPrefab(pools.Read(path)))
                captured.prefabs[std::string(pools.Read(path))] = std::move(content);
        }
    }
}

} // namespace

Origin CapturedWorld::OriginOf(Entity entity, ComponentFinder find, PoolsId pools) const {
    const auto memberOf = [&](Entity of) { return static_cast<const SceneMember*>(find(of, TypeOf<SceneMember>())); };
    const SceneMember* member = memberOf(entity);
    if (!member) return {};
    const Entity top = member->instance ? member->instance : entity;
    const SceneMember* topMember = member->instance ? memberOf(top) : member;
    if (!topMember || topMember->instance) return {};

    if (const auto scene = scenes.find(topMember->scene.value); scene != scenes.end() && topMember->key != 0) {
        const Content& content = *scene->second;
        const uint32_t node = content.Find(top == entity ? member->key : JoinKeys(topMember->key, member->key));
        return node == kNone ? Origin() : Origin{&content, topMember->scene, {}, node};
    }

    const auto* instance = static_cast<const PrefabInstance*>(find(top, TypeOf<PrefabInstance>()));
    if (!instance) return {};
    size_t length = 0;
    const char* path = xg_pools_read_text(pools, instance->path, &length);
    const auto prefab = prefabs.find(std::string_view(path, length));
    if (prefab == prefabs.end()) return {};
    const Content& content = *prefab->second;
    const uint32_t root = content.blueprint->root;
    const uint32_t node = top == entity ? root : content.Find(member->key);
    if (node == kNone || (node == root && top != entity)) return {};
    return {&content, topMember->scene, top, node};
}

Result<std::shared_ptr<const CapturedWorld>> CaptureWorld(ScenesId scenes,
                                                          FunctionRef<Code(DrivenValueSink&)> findDriven) {
    ecs::World world(xg_scenes_world(scenes));
    const ecs::internal::World& state = *ecs::internal::Worlds::Find(world.Id());
    const auto captured = std::make_shared<CapturedWorld>();
    GatherScenes(world, ContentsOf(scenes), *captured);
    GatherPrefabs(state, world.Get<Pools>(), ContentsOf(scenes), *captured);
    XG_TRY(EncodeResources(state, captured->resources));
    for (const auto& component : state.components) {
        TypeInfo& type = captured->types[component->type.key] = component->type;
        type.name = {};
    }
    DrivenFinder finder(world, *captured);
    if (HasContent(*captured)) XG_TRY(findDriven(finder));
    return std::shared_ptr<const CapturedWorld>(captured);
}

bool HasContent(const CapturedWorld& world) { return !world.scenes.empty() || !world.prefabs.empty(); }

} // namespace xg::scene
