#include "instantiate.h"

#include <reflect/internal/intern.h>

#include <algorithm>

namespace xg::scene {

Result<> Instantiator::CreateScene(const Blueprint& source, SceneId owner) { return Create(source, owner, false); }

Result<Entity> Instantiator::CreateInstance(const Blueprint& prefab, SceneId owner) {
    XG_TRY(Create(prefab, owner, true));
    const PrefabInstance origin{pools->Intern(prefab.path)};
    XG_TRY(xg_ecs_add(world.Id(), entities[prefab.root], &TypeOf<PrefabInstance>(), &origin));
    return entities[prefab.root];
}

Result<> Instantiator::Create(const Blueprint& source, SceneId owner, bool instance) {
    blueprint = &source;
    scene = owner;
    asInstance = instance;
    pools = &world.Get<Pools>();
    entities.assign(source.nodes.size(), {});
    columnOfType.resize(source.types.size());
    unfinished.clear();
    const Code code = Guard([&]() -> Result<> {
        for (const Group& group : source.groups) {
            XG_TRY_ASSIGN(const Columns columns, CreateRows(group));
            Fill(group, columns);
            if (columns.names) XG_TRY(FillNames(group.nodes, columns.names));
        }
        for (const uint32_t node : unfinished) XG_TRY(Mend(node));
        return {};
    });
    Result<> result = Check(code);
    if (!result)
        for (const Entity entity : entities)
            if (entity) xg_ecs_destroy(world.Id(), entity);
    return result;
}

Result<Instantiator::Columns> Instantiator::CreateRows(const Group& group) {
    const Node& first = blueprint->nodes[group.nodes[0]];
    types.clear();
    for (const Part& part : blueprint->PartsOf(first)) types.push_back(&blueprint->types[part.type].schema->info);
    // The world numbers types as it meets them, and that must not follow the order of keys in the file.
    std::sort(types.begin(), types.end(), [](const TypeInfo* a, const TypeInfo* b) { return a->key < b->key; });
    types.push_back(&TypeOf<SceneMember>());
    if (!first.name.empty()) types.push_back(&TypeOf<Name>());
    if (first.parent != kNone) types.push_back(&TypeOf<Parent>());
    if (first.prefab) types.push_back(&TypeOf<PrefabInstance>());

    slots.resize(types.size());
    const Entity* created = nullptr;
    XG_TRY(xg_ecs_create_many(world.Id(), types, static_cast<uint32_t>(group.nodes.size()), slots.data(), &created));
    for (const uint32_t node : group.nodes) entities[node] = *created++;

    const auto slotOf = [&](const TypeInfo& type) {
        const auto found = std::find(types.begin(), types.end(), &type);
        return found == types.end() ? nullptr : slots[found - types.begin()];
    };
    for (const Part& part : blueprint->PartsOf(first))
        columnOfType[part.type] = static_cast<uint8_t*>(slotOf(blueprint->types[part.type].schema->info));
    return Columns{static_cast<SceneMember*>(slotOf(TypeOf<SceneMember>())), static_cast<Name*>(slotOf(TypeOf<Name>())),
                   static_cast<Parent*>(slotOf(TypeOf<Parent>())),
                   static_cast<PrefabInstance*>(slotOf(TypeOf<PrefabInstance>()))};
}

void Instantiator::Fill(const Group& group, const Columns& columns) {
    for (size_t row = 0; row < group.nodes.size(); ++row) {
        const uint32_t index = group.nodes[row];
        const Node& node = blueprint->nodes[index];
        metUncreated = false;
        columns.members[row] = MemberOf(index);
        if (columns.parents) columns.parents[row] = {EntityOf(blueprint->Follow(node.parent))};
        if (columns.prefabs) columns.prefabs[row] = {pools->Intern(node.prefab->path)};
        for (const Part& part : blueprint->PartsOf(node))
            if (const size_t size = blueprint->types[part.type].schema->info.size)
                CopyValue(part, columnOfType[part.type] + row * size);
        if (metUncreated) unfinished.push_back(index);
    }
}

Result<> Instantiator::FillNames(Span<const uint32_t> nodes, Name* names) {
    constexpr size_t kBatch = 32;
    StringView views[kBatch];
    Text texts[kBatch];
    for (; !nodes.empty(); nodes = nodes.Slice(kBatch)) {
        const size_t count = std::min(kBatch, nodes.size());
        for (size_t i = 0; i < count; ++i) views[i] = blueprint->nodes[nodes[i]].name;
        XG_TRY(internal::InternAll(pools->Id(), {views, count}, texts));
        for (size_t i = 0; i < count; ++i) *names++ = {texts[i]};
    }
    return {};
}

/// By replacing whole components, which also works while the world defers its changes.
Result<> Instantiator::Mend(uint32_t index) {
    const Node& node = blueprint->nodes[index];
    const auto replace = [&](const TypeInfo& type, const void* value) {
        return xg_ecs_add(world.Id(), entities[index], &type, value);
    };
    if (const SceneMember member = MemberOf(index); member.instance) XG_TRY(replace(TypeOf<SceneMember>(), &member));
    if (const Parent parent{EntityOf(blueprint->Follow(node.parent))}; parent.entity)
        XG_TRY(replace(TypeOf<Parent>(), &parent));
    for (const Part& part : blueprint->PartsOf(node)) {
        const ComponentType& type = blueprint->types[part.type];
        if (!type.holdsIds) continue;
        scratch.resize(type.schema->info.size);
        CopyValue(part, scratch.data());
        XG_TRY(replace(type.schema->info, scratch.data()));
    }
    return {};
}

Entity Instantiator::EntityOf(uint32_t node) {
    if (node == kNone) return {};
    metUncreated |= !entities[node];
    return entities[node];
}

SceneMember Instantiator::MemberOf(uint32_t index) {
    const Node& node = blueprint->nodes[index];
    if (!asInstance) return {scene, node.key, EntityOf(node.instance)};
    if (index == blueprint->root) return {scene};
    return {scene, blueprint->FullKey(node), EntityOf(blueprint->root)};
}

void Instantiator::CopyValue(const Part& part, void* to) {
    const ComponentType& type = blueprint->types[part.type];
    std::memcpy(to, part.value, type.schema->info.size);
    if (!type.holdsIds) return;
    const auto follow = [this](Entity reference) { return EntityOf(blueprint->Follow(reference.index)); };
    Translation{blueprint->pools.Id(), pools->Id(), follow}.Apply(*type.schema->desc, to);
}

} // namespace xg::scene
