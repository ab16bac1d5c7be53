// Actors and scene graphs, for scripts.
#pragma once

#include <xg/runtime/scene_graphs.h>

namespace xg {

/// Identities that no scene graph owns.
XG_STRUCT(extends=ActorRegistry) struct ActorRegistryMethods {
    /// Makes an actor, which is in no graph yet.
    XG_METHOD() static ActorID Create(ActorRegistry& actors) { return actors.Create(); }
    /// Ends the actor, and removes it from every graph. False if it was dead already.
    XG_METHOD() static bool Destroy(ActorRegistry& actors, ActorID actor) { return actors.Destroy(actor); }
    /// Whether the actor was created here and has not been destroyed.
    XG_METHOD() static bool IsAlive(const ActorRegistry& actors, ActorID actor) { return actors.IsAlive(actor); }
    /// How many actors are alive.
    XG_METHOD() static uint32_t Count(const ActorRegistry& actors) { return actors.Count(); }
};

/// Actors as entities.
XG_STRUCT(extends=EcsGraph) struct EcsGraphMethods {
    /// Whether the actor has an entity.
    XG_METHOD() static bool Contains(const EcsGraph& graph, ActorID actor) { return graph.Contains(actor); }
    /// Destroys the actor's entity. The actor lives on.
    XG_METHOD() static void Remove(EcsGraph& graph, ActorID actor) { graph.Remove(actor); }
    /// The actors that have an entity, oldest first.
    XG_METHOD() static Array<ActorID> Actors(const EcsGraph& graph) { return graph.Actors(); }
    /// The actor's entity, which is created if it has none.
    XG_METHOD() static Result<Entity> Add(EcsGraph& graph, ActorID actor) { return graph.Add(actor); }
    /// Lets an entity that exists, such as one from a scene, stand for the actor.
    XG_METHOD() static Result<> Adopt(EcsGraph& graph, ActorID actor, Entity entity) {
        return graph.Adopt(actor, entity);
    }
    /// The entity that stands for the actor, or null.
    XG_METHOD() static Entity EntityOf(const EcsGraph& graph, ActorID actor) { return graph.EntityOf(actor); }
    /// The actor that the entity stands for, or null.
    XG_METHOD() static ActorID ActorOf(const EcsGraph& graph, Entity entity) { return graph.ActorOf(entity); }
};

/// Where actors are.
XG_STRUCT(extends=TransformGraph) struct TransformGraphMethods {
    /// Whether the actor has a Transform.
    XG_METHOD() static bool Contains(const TransformGraph& graph, ActorID actor) { return graph.Contains(actor); }
    /// Takes away the actor's Transform and parent. The actor lives on.
    XG_METHOD() static void Remove(TransformGraph& graph, ActorID actor) { graph.Remove(actor); }
    /// The actors that have a Transform, oldest first.
    XG_METHOD() static Array<ActorID> Actors(const TransformGraph& graph) { return graph.Actors(); }
    /// Gives the actor this Transform, in place of any that it had.
    XG_METHOD() static Result<> Add(TransformGraph& graph, ActorID actor, const Transform& value = {}) {
        return graph.Add(actor, value);
    }
    /// A copy of the actor's Transform. It fails when there is none.
    XG_METHOD() static Result<Transform> Read(const TransformGraph& graph, ActorID actor) {
        return CopyFromGraph(graph, actor);
    }
    /// Puts the child under the parent. A null parent makes the child a root.
    XG_METHOD() static Result<> SetParent(TransformGraph& graph, ActorID child, ActorID parent,
                                          Keep keep = Keep::Local) {
        return graph.SetParent(child, parent, keep);
    }
    /// The actor directly above this one, or null.
    XG_METHOD() static ActorID ParentOf(const TransformGraph& graph, ActorID child) { return graph.ParentOf(child); }
    /// The actors directly under this one.
    XG_METHOD() static Array<ActorID> ChildrenOf(const TransformGraph& graph, ActorID parent) {
        return graph.ChildrenOf(parent);
    }
    /// The actor's pose in the world at this moment.
    XG_METHOD() static Result<Mat4> WorldMatrix(const TransformGraph& graph, ActorID actor) {
        return graph.WorldMatrix(actor);
    }
};

/// What is drawn. An actor also needs a place in the TransformGraph.
XG_STRUCT(extends=RenderGraph) struct RenderGraphMethods {
    /// Whether the actor has a MeshRenderer.
    XG_METHOD() static bool Contains(const RenderGraph& graph, ActorID actor) { return graph.Contains(actor); }
    /// Takes away the actor's MeshRenderer. The actor lives on.
    XG_METHOD() static void Remove(RenderGraph& graph, ActorID actor) { graph.Remove(actor); }
    /// The actors that have a MeshRenderer, oldest first.
    XG_METHOD() static Array<ActorID> Actors(const RenderGraph& graph) { return graph.Actors(); }
    /// Gives the actor this MeshRenderer, in place of any that it had.
    XG_METHOD() static Result<> Add(RenderGraph& graph, ActorID actor, const MeshRenderer& value = {}) {
        return graph.Add(actor, value);
    }
    /// A copy of the actor's MeshRenderer. It fails when there is none.
    XG_METHOD() static Result<MeshRenderer> Read(const RenderGraph& graph, ActorID actor) {
        return CopyFromGraph(graph, actor);
    }
};

/// Names and tags.
XG_STRUCT(extends=MetadataGraph) struct MetadataGraphMethods {
    /// Whether the actor has a name or a tag.
    XG_METHOD() static bool Contains(const MetadataGraph& graph, ActorID actor) { return graph.Contains(actor); }
    /// Takes away the actor's name and tags. The actor lives on.
    XG_METHOD() static void Remove(MetadataGraph& graph, ActorID actor) { graph.Remove(actor); }
    /// The actors that have a name or a tag, oldest first.
    XG_METHOD() static Array<ActorID> Actors(const MetadataGraph& graph) { return graph.Actors(); }
    /// Names the actor. Several may have one name.
    XG_METHOD() static Result<> SetName(MetadataGraph& graph, ActorID actor, StringView name) {
        return graph.SetName(actor, name);
    }
    /// The actor's name. Empty when it has none.
    XG_METHOD() static StringView NameOf(const MetadataGraph& graph, ActorID actor) { return graph.NameOf(actor); }
    /// The oldest actor of that name, or null.
    XG_METHOD() static ActorID FindByName(const MetadataGraph& graph, StringView name) {
        return graph.FindByName(name);
    }
    /// Gives the actor the tag, unless it has it already.
    XG_METHOD() static Result<> AddTag(MetadataGraph& graph, ActorID actor, StringView tag) {
        return graph.AddTag(actor, tag);
    }
    /// Takes the tag from the actor, if it has it.
    XG_METHOD() static void RemoveTag(MetadataGraph& graph, ActorID actor, StringView tag) {
        graph.RemoveTag(actor, tag);
    }
    /// Whether the actor has the tag.
    XG_METHOD() static bool HasTag(const MetadataGraph& graph, ActorID actor, StringView tag) {
        return graph.HasTag(actor, tag);
    }
    /// The actors that have the tag, oldest first.
    XG_METHOD() static Array<ActorID> FindByTag(const MetadataGraph& graph, StringView tag) {
        return graph.FindByTag(tag);
    }
};

} // namespace xg

#include "actor_methods.generated.h"
