#include <scene/internal/entity_index.h>
#include <xg/scene/names.h>

namespace xg::scene {
namespace {

struct NameIndex {};

EntityIndex::Kind ByName() {
    return {TypeOf<NameIndex>(), TypeOf<Name>(), [](const void* name, PoolsId pools, EntityIndex::NoteKey note) {
                note(EntityIndex::KeyOfText(pools, static_cast<const Name*>(name)->text));
            }};
}

} // namespace
} // namespace xg::scene

using namespace xg;
using scene::EntityIndex;

Code xg_scene_find_by_name(ecs::WorldId world, StringView name, Entity* found) {
    XG_TRY_ASSIGN(*found, EntityIndex::FindFirst(world, scene::ByName(), HashName(name)));
    return Code::Ok;
}

Code xg_scene_find_all_by_name(ecs::WorldId world, StringView name, Array<Entity>* found) {
    XG_TRY_ASSIGN(const std::vector<Entity> all, EntityIndex::FindAll(world, scene::ByName(), HashName(name)));
    *found = Array<Entity>(Span<const Entity>(all));
    return Code::Ok;
}
