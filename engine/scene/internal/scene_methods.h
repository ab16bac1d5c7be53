// The hierarchy, searches and scene files, for scripts.
#pragma once

#include <xg/ecs/pending.h>
#include <xg/scene/names.h>
#include <xg/scene/octree.h>
#include <xg/scene/scenes.h>
#include <xg/scene/teleport.h>
#include <xg/scene/transforms.h>

namespace xg {

/// The hierarchy, models, animation and searches.
XG_STRUCT(extends=ecs::World) struct HierarchyMethods {
    /// Puts the child under the parent. A null parent makes the child a root, and a cycle is refused.
    XG_METHOD() static Result<> SetParent(ecs::World& world, Entity child, Entity parent, Keep keep = Keep::Local) {
        return xg::SetParent(world, child, parent, keep);
    }
    /// The entities directly under the parent, by rising index.
    XG_METHOD() static Result<Array<Entity>> Children(ecs::World& world, Entity parent) {
        Array<Entity> children;
        XG_TRY(GetChildren(world, parent, children));
        return children;
    }
    /// Destroys the entity and everything below it.
    XG_METHOD() static Result<> DestroyRecursive(ecs::World& world, Entity root) {
        return xg::DestroyRecursive(world, root);
    }
    /// The entity's pose in the world at this moment, without waiting for the end of the tick.
    XG_METHOD() static Result<Mat4> WorldMatrix(ecs::World& world, Entity entity) {
        return ComputeWorldMatrix(world, entity);
    }
    /// Puts the entity at a position in the world, with all that is below it. It is never drawn on the way, and it
    /// pushes, carries and triggers nothing there.
    XG_METHOD() static Result<> Teleport(ecs::World& world, Entity entity, Vec3 position) {
        return xg::Teleport(world, entity, position);
    }
    /// The first entity with this Name, or null.
    XG_METHOD() static Entity FindByName(ecs::World& world, StringView name) { return xg::FindByName(world, name); }
    /// The entities whose bounds touched the sphere at the end of the last tick.
    XG_METHOD() static Array<Entity> FindInSphere(ecs::World& world, Sphere sphere) {
        Array<Entity> found;
        world.Get<Octree>().Query(sphere, found);
        return found;
    }
};

/// Scenes and prefabs. Paths start at the project.
XG_STRUCT(extends=Scenes) struct ScenesMethods {
    /// Adds the scene to whatever the world holds. A failure leaves the world untouched.
    XG_METHOD() static Result<SceneId> Load(Scenes& scenes, StringView file) { return scenes.Load(file); }
    /// Destroys the scene's members.
    XG_METHOD() static Result<> Unload(Scenes& scenes, SceneId scene) { return scenes.Unload(scene); }
    /// Makes an instance of the prefab, and returns its root.
    XG_METHOD() static Result<Entity> Spawn(Scenes& scenes, StringView prefab, const SpawnOptions& options = {}) {
        return scenes.Spawn(prefab, options);
    }
    /// As Spawn, with this Transform in place of the root's own.
    XG_METHOD() static Result<Entity> SpawnAt(Scenes& scenes, StringView prefab, const Transform& transform,
                                              const SpawnOptions& options = {}) {
        return scenes.SpawnAt(prefab, transform, options);
    }
    /// An entity by its id in the file, or null. The start scene is the first, with value 1.
    XG_METHOD() static Entity Find(const Scenes& scenes, SceneId scene, StringView id) {
        return scenes.Find(scene, id);
    }
    /// A part of an instance by its id in the prefab, or null. It fails for an instance that a running query spawned.
    XG_METHOD() static Result<Entity> FindInInstance(const Scenes& scenes, Entity root, StringView id) {
        if (ecs::IsPending(scenes.WorldId(), root)) XG_TRY(ecs::ExpectAlive(scenes.WorldId(), root));
        return scenes.FindInInstance(root, id);
    }
    /// Writes the scene, by default to the file that it came from.
    XG_METHOD() static Result<> Save(Scenes& scenes, SceneId scene, StringView path = {}) {
        return scenes.Save(scene, path);
    }
};

} // namespace xg

#include "scene_methods.generated.h"
