#include "inspector.h"

#include <xg/runtime/graph_lines.h>
#include <xg/runtime/scene_graphs.h>

namespace xg {

void InspectActor(const Engine& engine, Entity entity, Array<String>& lines) {
    const ScriptEngine scripts = engine.Scripts();
    ecs::World& world = *scripts.GetSystem<ecs::World>(ScriptId::Root);
    const ecs::Entities entities(world.Id());
    const Actor* actor = entities.Get<const Actor>(entity);
    if (!actor) return;
    const Transform* place = entities.Get<const Transform>(entity);
    const MeshRenderer* look = entities.Get<const MeshRenderer>(entity);
    const Name* name = entities.Get<const Name>(entity);
    const Vec3 at = place ? place->position : Vec3();
    lines.Push(Format("Actor {}", actor->id));
    ListGraphsHolding<EcsGraph>(scripts, actor->id, Format("entity {}", entity), lines);
    ListGraphsHolding<TransformGraph>(scripts, actor->id, Format("at {:.2}, {:.2}, {:.2}", at.x, at.y, at.z), lines);
    ListGraphsHolding<RenderGraph>(scripts, actor->id, look ? look->mesh.Name() : "", lines);
    ListGraphsHolding<MetadataGraph>(scripts, actor->id, name ? world.Get<Pools>().Read(name->text) : "", lines);
}

} // namespace xg
