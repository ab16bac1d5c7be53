#include <xg/runtime/scene_graphs.h>
#include <xg/scene/index.h>

#include <algorithm>

using namespace xg;

namespace {

struct TagIndex {};

void KeysOfTags(const void* component, PoolsId pools, FunctionRef<void(uint64_t key)> note) {
    const List<Text> list = static_cast<const Tags*>(component)->tags;
    const auto* tags = static_cast<const Text*>(xg_pools_read_list(pools, list.id, sizeof(Text)));
    for (const Text tag : Span<const Text>(tags, tags ? list.size() : 0)) note(xg_index_key(pools, tag));
}

} // namespace

Code xg_actors_find_by_tag(ecs::WorldId world, StringView tag, Array<Entity>* found) {
    const TextIndex byTag{.tag = &TypeOf<TagIndex>(), .component = &TypeOf<Tags>(), .keysOf = KeysOfTags};
    XG_TRY(xg_index_find(world, &byTag, tag, found));
    std::ranges::sort(*found, {}, [&](Entity entity) {
        const auto* actor = static_cast<const Actor*>(xg_ecs_read(world, entity, &TypeOf<Actor>()));
        return actor ? actor->id.value : 0;
    });
    return Code::Ok;
}
