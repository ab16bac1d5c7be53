#include "editor.h"

#include "editor2d.h"
#include "fitting.h"
#include "joint_lines.h"

#include <xg/physics/graph.h>
#include <xg/physics/surface.h>
#include <xg/runtime/graph_lines.h>

#include <map>

namespace xg {
namespace {

constexpr Color kColliderColor{0.15f, 1, 0.3f, 0.8f};

/// Calls `draw(entity)` for each entity that has the component, or for the selected ones while the switch is off.
template <class Component, class Draw>
void ForEachShown(const OverlayFrame& frame, Draw draw) {
    const ecs::Entities entities(frame.world);
    const auto visit = [&](Entity entity) {
        if (entities.Has<Component>(entity) && frame.lines->vertices.size() < DebugDraw::kMaxLines) draw(entity);
    };
    if (frame.isOn) {
        entities.ForEach<ecs::With<Component>>(visit);
    } else {
        std::ranges::for_each(frame.selected, visit);
    }
}

/// The asset once it has loaded, without waiting. The handle is kept in `held`, so that the load goes on.
template <class T>
const T* IfReady(ecs::World& world, AssetRef<T> asset, std::map<AssetId, Handle<const T>>& held) {
    if (!asset) return nullptr;
    const Handle<const T>& handle = held[asset.id] = world.Get<AssetLibrary>().Request(asset);
    return handle.IsReady() ? handle.Get() : nullptr;
}

class ColliderOverlay {
public:
    void operator()(const OverlayFrame& frame) {
        ecs::World world(frame.world);
        const ecs::Entities entities(frame.world);
        const Assets before = std::exchange(held, {}); // holds them until they are asked for again
        if (const uint64_t now = world.Get<AssetLibrary>().Revision(); std::exchange(revision, now) != now)
            surfaces.clear();
        ForEachShown<Collider>(frame, [&](Entity entity) {
            if (const auto* place = entities.Get<const WorldTransform>(entity))
                Draw(world, *frame.lines, entity, *entities.Get<const Collider>(entity), place->matrix);
        });
        frame.ForEach<Character>([&](const Character& body, const Mat4& place) {
            const Collider capsule = physics::CapsuleOf(body);
            DrawCapsule(*frame.lines, Mat4::Compose(place.Position()), capsule.offset, capsule.radius, capsule.height,
                        kColliderColor);
        });
    }

private:
    struct Assets {
        std::map<AssetId, Handle<const Mesh>> meshes;
        std::map<AssetId, Handle<const Model>> models;
        std::map<AssetId, Handle<const Texture>> pictures;
    };

    void Draw(ecs::World& world, DebugDraw& lines, Entity entity, Collider collider, const Mat4& space) {
        if (collider.shape == Shape::HeightField)
            return DrawHeights(world, lines, entity, space * Mat4::Compose(collider.offset, {}, collider.size));
        const Model* model = IfReady(world, collider.model, held.models);
        if (collider.model && !model) return;
        if (!physics::IsPrimitive(collider.shape)) {
            if (model || IfReady(world, collider.mesh, held.meshes))
                DrawSurface(lines, SurfaceOf(world, collider), space * Mat4::Compose(collider.offset));
            return;
        }
        if (model) {
            const Result<Collider> fitted = physics::FitToBounds(collider, model->bounds);
            if (!fitted) return;
            collider = *fitted;
        }
        if (collider.shape == Shape::Box) {
            lines.Outline(Box::Around(collider.offset, collider.size / 2), kColliderColor, space);
        } else {
            const float height = collider.shape == Shape::Capsule ? collider.height : 0;
            DrawCapsule(lines, space, collider.offset, collider.radius, height, kColliderColor);
        }
    }

    const Array<Vec3>& SurfaceOf(ecs::World& world, const Collider& collider) {
        const AssetId asset = collider.model ? collider.model.id : collider.mesh.id;
        const auto [entry, isNew] = surfaces.try_emplace({asset, collider.shape});
        const Collider plain{.shape = collider.shape, .mesh = collider.mesh, .model = collider.model};
        if (isNew) (void)AppendColliderTriangles(world, {}, plain, {1, 1, 1}, entry->second);
        return entry->second;
    }

    /// One that is too dense to make out is drawn as its bounds.
    static void DrawSurface(DebugDraw& lines, Span<const Vec3> corners, const Mat4& space) {
        constexpr size_t kMostLines = 60000;
        if (corners.size() > kMostLines) {
            Box bounds;
            for (const Vec3 corner : corners) bounds = Merge(bounds, Box{corner, corner});
            return lines.Outline(bounds, kColliderColor, space);
        }
        for (size_t at = 0; at < corners.size(); ++at)
            lines.Line(TransformPoint(space, corners[at]),
                       TransformPoint(space, corners[at % 3 == 2 ? at - 2 : at + 1]), kColliderColor);
    }

    void DrawHeights(ecs::World& world, DebugDraw& lines, Entity entity, const Mat4& space) {
        constexpr uint32_t kMostCells = 64;
        const auto* field = ecs::Entities(world.Id()).Get<const HeightField>(entity);
        if (!field || (field->picture && !IfReady(world, field->picture, held.pictures))) return;
        const Result<physics::HeightGrid> grid = physics::GridOf(world, entity);
        if (!grid) return;
        const uint32_t across = Min(grid->columns - 1, kMostCells), along = Min(grid->rows - 1, kMostCells);
        const auto point = [&](uint32_t x, uint32_t z) {
            return TransformPoint(space, grid->PointAt(x * (grid->columns - 1) / across, z * (grid->rows - 1) / along));
        };
        for (uint32_t z = 0; z <= along; ++z) {
            for (uint32_t x = 0; x <= across; ++x) {
                if (x < across) lines.Line(point(x, z), point(x + 1, z), kColliderColor);
                if (z < along) lines.Line(point(x, z), point(x, z + 1), kColliderColor);
            }
        }
    }

    Assets held;
    uint64_t revision = 0;
    std::map<std::pair<AssetId, Shape>, Array<Vec3>> surfaces;
};

void DrawJoints(const OverlayFrame& frame) {
    const ecs::Entities entities(frame.world);
    const auto poseOf = [&](Entity entity) {
        const auto* place = entities.Get<const WorldTransform>(entity);
        const Transform pose = place ? Transform::FromMatrix(place->matrix) : Transform();
        return Mat4::Compose(pose.position, pose.rotation); // anchors are in metres
    };
    const auto isSelected = [&](Entity entity) { return std::ranges::count(frame.selected, entity) > 0; };
    entities.ForEach([&](Entity entity, const Joint& joint) {
        if (!(frame.isOn || isSelected(entity) || isSelected(joint.body)) || !entities.IsAlive(joint.body)) return;
        const Mat4 space = poseOf(joint.body);
        const Vec3 point = TransformPoint(space, joint.anchor);
        const Vec3 farPoint =
            joint.kind == JointKind::Distance ? TransformPoint(poseOf(joint.other), joint.otherAnchor) : point;
        physics::DrawJoint(*frame.lines, joint, point, farPoint, Normalize(TransformVector(space, joint.axis)));
    });
}

void InspectBody(const Engine& engine, Entity entity, Array<String>& lines) {
    const ScriptEngine scripts = engine.Scripts();
    if (const Actor* actor = scripts.GetSystem<ecs::Entities>(ScriptId::Root)->Get<const Actor>(entity))
        ListGraphsHolding<PhysicsGraph>(scripts, actor->id, "a body", lines);
}

} // namespace

Result<> DeclarePhysicsToEditor(Declarations& declare) {
    const auto draw = [colliders = ColliderOverlay()](const OverlayFrame& frame) mutable {
        colliders(frame);
        DrawJoints(frame);
        DrawColliders2D(frame);
    };
    XG_TRY(
        declare.AddOverlay({.name = "Colliders", .tooltip = "And joints. Those of the selection always show"}, draw));
    return declare.AddInspector(InspectBody);
}

} // namespace xg
