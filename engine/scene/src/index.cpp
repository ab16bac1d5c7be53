#include <scene/internal/entity_index.h>
#include <xg/scene/index.h>

using namespace xg;
using scene::EntityIndex;

uint64_t xg_index_key(PoolsId pools, Text text) { return EntityIndex::KeyOfText(pools, text); }

Code xg_index_find(ecs::WorldId world, const TextIndex* index, StringView text, Array<Entity>* found) {
    const EntityIndex::Kind kind{*index->tag, *index->component, index->keysOf};
    XG_TRY_ASSIGN(const std::vector<Entity> all, EntityIndex::FindAll(world, kind, HashName(text)));
    *found = Array<Entity>(Span<const Entity>(all));
    return Code::Ok;
}
