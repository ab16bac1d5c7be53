#include "editor.h"

#include <xg/assets/library.h>
#include <xg/physics/graph.h>
#include <xg/runtime/graph_lines.h>

namespace xg {
namespace {

constexpr Color kColliderColor{0.15f, 1, 0.3f, 0.8f};

void DrawCollider(ecs::World& world, DebugDraw& lines, const Collider& collider, const Mat4& space) {
    if (collider.shape == Shape::Box) {
        lines.Outline(Box::Around(collider.offset, collider.size / 2), kColliderColor, space);
    } else if (collider.shape == Shape::Sphere || collider.shape == Shape::Capsule) {
        const float height = collider.shape == Shape::Capsule ? collider.height : 0;
        DrawCapsule(lines, space, collider.offset, collider.radius, height, kColliderColor);
    } else if (const Handle<const Mesh> mesh =
                   collider.mesh ? world.Get<AssetLibrary>().Request(collider.mesh) : Handle<const Mesh>();
               mesh.Get()) {
        lines.Outline(mesh->bounds, kColliderColor, space * Mat4::Compose(collider.offset));
    }
}

void DrawCharacter(DebugDraw& lines, const Character& body, const Mat4& space) {
    DrawCapsule(lines, Mat4::Compose(space.Position()), kUp * (body.height / 2), body.radius, body.height,
                kColliderColor);
}

void DrawColliders(const OverlayFrame& frame) {
    ecs::World world(frame.world);
    frame.ForEach<Collider>(
        [&](const Collider& collider, const Mat4& place) { DrawCollider(world, *frame.lines, collider, place); });
    frame.ForEach<Character>(
        [&](const Character& body, const Mat4& place) { DrawCharacter(*frame.lines, body, place); });
}

void InspectBody(const Engine& engine, Entity entity, Array<String>& lines) {
    const ScriptEngine scripts = engine.Scripts();
    if (const Actor* actor = scripts.GetSystem<ecs::Entities>(ScriptId::Root)->Get<const Actor>(entity))
        ListGraphsHolding<PhysicsGraph>(scripts, actor->id, "a body", lines);
}

} // namespace

Result<> DeclarePhysicsToEditor(Declarations& declare) {
    XG_TRY(declare.AddOverlay({.name = "Colliders", .tooltip = "Those of the selection always show"}, DrawColliders));
    return declare.AddInspector(InspectBody);
}

} // namespace xg
