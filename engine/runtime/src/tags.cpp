#include <scene/internal/entity_index.h>
#include <xg/runtime/scene_graphs.h>

#include <algorithm>

using namespace xg;
using scene::EntityIndex;

namespace {

struct TagIndex {};

void KeysOfTags(const void* component, PoolsId pools, EntityIndex::NoteKey note) {
    const List<Text> list = static_cast<const Tags*>(component)->tags;
    const auto* tags = static_cast<const Text*>(xg_pools_read_list(pools, list.id, sizeof(Text)));
    for (const Text tag : Span<const Text>(tags, tags ? list.size() : 0)) note(EntityIndex::KeyOfText(pools, tag));
}

} // namespace

Code xg_actors_find_by_tag(ecs::WorldId world, StringView tag, Array<Entity>* found) {
    const EntityIndex::Kind byTag{TypeOf<TagIndex>(), TypeOf<Tags>(), KeysOfTags};
    XG_TRY_ASSIGN(std::vector<Entity> all, EntityIndex::FindAll(world, byTag, HashName(tag)));
    std::ranges::sort(all, {}, [&](Entity entity) {
        const auto* actor = static_cast<const Actor*>(xg_ecs_read(world, entity, &TypeOf<Actor>()));
        return actor ? actor->id.value : 0;
    });
    *found = Array<Entity>(Span<const Entity>(all));
    return Code::Ok;
}
