#include "fuzz.h"

#include <xg/ecs.h>
#include <xg/physics.h>
#include <xg/scene.h>

namespace fuzz {

void FuzzScene(Bytes input) {
    TypeRegistry types;
    XG_ASSERT(keepsake::RegisterTypes(types) && (types.Add<Collider, RigidBody>()), xg_error_message());
    ecs::World world;
    Scenes scenes(world, types, ProjectFolder());
    auto& entities = world.Get<ecs::Entities>();

    const Result<SceneId> scene = scenes.LoadText("scenes/fuzz.scene.json", AsText(input));
    if (!scene) return XG_ASSERT(entities.Count<SceneMember>() == 0, "a failed load left entities");
    XG_ASSERT(scenes.ToJson(*scene)->View() == AsText(input), "an unchanged scene saves differently");

    const uint32_t count = entities.Count<SceneMember>();
    entities.ForEach([](Transform& place) { place.position.x = 7; });
    const String changed = *scenes.ToJson(*scene);
    XG_ASSERT(scenes.Unload(*scene) && entities.Count<SceneMember>() == 0, "unloading left entities");
    XG_ASSERT(scenes.LoadText("scenes/fuzz.scene.json", changed), "a saved scene does not load");
    XG_ASSERT(entities.Count<SceneMember>() == count, "saving changed the number of entities");
}

} // namespace fuzz
