// The engine's scene graphs. Each reads and writes the world's own components, so there is nothing to keep in step.
#pragma once

#include <xg/ecs/pending.h>
#include <xg/reflect/pools.h>
#include <xg/render/components.h>
#include <xg/runtime/actors.h>
#include <xg/scene/membership.h>
#include <xg/scene/names.h>
#include <xg/scene/transforms.h>

/// The entities whose Tags have this one, by the age of their actors.
XG_API xg::Code xg_actors_find_by_tag(xg::ecs::WorldId world, xg::StringView tag, xg::Array<xg::Entity>* found);

namespace xg {

/// On the entity that stands for an actor.
XG_STRUCT() struct Actor {
    XG_FIELD() ActorID id;
};

XG_STRUCT() struct Tags {
    XG_FIELD() List<Text> tags;
};

/// Actors as entities of the world in scope. When the graph goes, so do its entities.
XG_STRUCT() class EcsGraph : public SceneGraph {
public:
    XG_DECLARE_BASE_SYSTEM(EcsGraph)
    XG_INJECT(ActorRegistry, ecs::World)

    EcsGraph(ActorRegistry& registry, ecs::World& home) : SceneGraph(registry), world(home), entities(home.Id()) {}
    ~EcsGraph() override {
        for (const ActorID actor : index.Actors()) entities.Destroy(Stored(actor));
    }

    /// The actor's entity, which is created if it has none.
    Result<Entity> Add(ActorID actor) {
        XG_TRY(ExpectAlive(actor));
        if (const Entity existing = EntityOf(actor)) return existing;
        // An entity that the running query has made is not alive yet, but unlike a dead one it takes components.
        if (const Entity pending = Stored(actor); pending && entities.Add(pending, Actor{actor})) return pending;
        return Remember(actor, entities.Create(Actor{actor}));
    }
    /// Lets an entity that exists, such as one from a scene, stand for the actor.
    Result<> Adopt(ActorID actor, Entity entity) {
        XG_TRY(ExpectAlive(actor));
        if (Contains(actor) || ActorOf(entity)) return Fail(Code::AlreadyExists, "{} or {} is taken", actor, entity);
        if (!entities.Add(entity, Actor{actor})) return Fail(Code::InvalidHandle, "the entity {} is dead", entity);
        Remember(actor, entity);
        return {};
    }

    /// Null unless the entity is alive.
    Entity EntityOf(ActorID actor) const {
        const Entity entity = Stored(actor);
        return entities.IsAlive(entity) ? entity : Entity();
    }
    ActorID ActorOf(Entity entity) const {
        const Actor* actor = entities.Get<Actor>(entity);
        return actor && Stored(actor->id) == entity ? actor->id : ActorID();
    }
    /// Oldest first.
    Array<ActorID> Actors() const { return ActorsWith<Actor>(); }
    template <class Component>
    Array<ActorID> ActorsWith() const {
        Array<ActorID> found;
        for (const ActorID actor : index.Actors())
            if (entities.Has<Component>(Stored(actor))) found.Push(actor);
        return found;
    }

    bool Contains(ActorID actor) const override { return static_cast<bool>(EntityOf(actor)); }
    void Remove(ActorID actor) override {
        if (const Entity entity = Stored(actor)) entities.Destroy(entity);
        index.Erase(actor);
    }

    ecs::World& GetWorld() const { return world; }

private:
    XG_REFLECT_PRIVATE(EcsGraph);

    Entity Stored(ActorID actor) const {
        const uint64_t* bits = index.Find(actor);
        return bits ? Entity{static_cast<uint32_t>(*bits), static_cast<uint32_t>(*bits >> 32)} : Entity();
    }
    Entity Remember(ActorID actor, Entity entity) {
        index.Set(actor, uint64_t{entity.generation} << 32 | entity.index);
        return entity;
    }

    ecs::World& world;
    ecs::Entities entities;
    XG_FIELD() ActorIndex index;
};

/// A graph whose storage is one component, on the entities of the EcsGraph in scope.
template <class Component>
class ComponentGraph : public SceneGraph {
public:
    XG_INJECT(ActorRegistry, EcsGraph)

    ComponentGraph(ActorRegistry& registry, EcsGraph& base)
        : SceneGraph(registry), ecsGraph(base), entities(base.GetWorld().Id()) {}

    /// Replaces what the actor had here, and gives it an entity if need be.
    Result<> Add(ActorID actor, const Component& value = {}) {
        XG_TRY_ASSIGN(const Entity entity, ecsGraph.Add(actor));
        entities.Add(entity, value);
        return {};
    }
    /// Null if the actor is not in this graph. Get counts as a change, and Read does not.
    Component* Get(ActorID actor) { return entities.template Get<Component>(ecsGraph.EntityOf(actor)); }
    const Component* Read(ActorID actor) const { return entities.template Get<Component>(ecsGraph.EntityOf(actor)); }
    Array<ActorID> Actors() const { return ecsGraph.template ActorsWith<Component>(); }

    bool Contains(ActorID actor) const override { return Read(actor) != nullptr; }
    void Remove(ActorID actor) override { Drop<Component>(actor); }

protected:
    template <class... Parts>
    void Drop(ActorID actor) {
        if (const Entity entity = ecsGraph.EntityOf(actor)) (entities.template Remove<Parts>(entity), ...);
    }

    EcsGraph& ecsGraph;
    ecs::Entities entities;
};

/// A copy of the actor's component in a ComponentGraph. It fails when the actor is not in that graph.
template <class Graph>
auto CopyFromGraph(const Graph& graph, ActorID actor) -> Result<std::remove_cvref_t<decltype(*graph.Read(actor))>> {
    if (const auto* value = graph.Read(actor)) return *value;
    return Fail(Code::NotFound, "the actor {} is not in the {}", actor, TypeName<Graph>());
}

class TransformGraph : public ComponentGraph<Transform> {
public:
    XG_DECLARE_BASE_SYSTEM(TransformGraph)
    using ComponentGraph::ComponentGraph;

    /// A null parent makes the child a root.
    Result<> SetParent(ActorID child, ActorID parent, Keep keep = Keep::Local) {
        for (const ActorID actor : {child, parent ? parent : child})
            if (!Contains(actor)) return Fail(Code::NotFound, "the actor {} is not in the TransformGraph", actor);
        return xg::SetParent(entities, ecsGraph.EntityOf(child), ecsGraph.EntityOf(parent), keep);
    }
    ActorID ParentOf(ActorID child) const {
        const Parent* parent = entities.Get<Parent>(ecsGraph.EntityOf(child));
        return parent ? ecsGraph.ActorOf(parent->entity) : ActorID();
    }
    Array<ActorID> ChildrenOf(ActorID parent) const {
        Array<Entity> below;
        Array<ActorID> children;
        if (Contains(parent) && GetChildren(entities, ecsGraph.EntityOf(parent), below))
            for (const Entity entity : below)
                if (const ActorID child = ecsGraph.ActorOf(entity)) children.Push(child);
        return children;
    }
    Result<Mat4> WorldMatrix(ActorID actor) const { return ComputeWorldMatrix(entities, ecsGraph.EntityOf(actor)); }

    void Remove(ActorID actor) override { Drop<Transform, Parent, WorldTransform>(actor); }
};

/// What the renderer draws. An actor also needs a place in the TransformGraph to be seen.
class RenderGraph : public ComponentGraph<MeshRenderer> {
public:
    XG_DECLARE_BASE_SYSTEM(RenderGraph)
    using ComponentGraph::ComponentGraph;
};

/// Names and tags. A search visits only those that have the name or the tag.
class MetadataGraph : public ComponentGraph<Name> {
public:
    XG_DECLARE_BASE_SYSTEM(MetadataGraph)
    using ComponentGraph::ComponentGraph;

    Result<> SetName(ActorID actor, StringView name) { return Add(actor, {pools.Intern(name)}); }
    StringView NameOf(ActorID actor) const {
        const Name* name = Read(actor);
        return name ? pools.Read(name->text) : StringView();
    }
    /// The oldest of that name, or null.
    ActorID FindByName(StringView name) const {
        ActorID oldest;
        for (const Entity entity : FindAllByName(ecsGraph.GetWorld(), name))
            if (const ActorID actor = ecsGraph.ActorOf(entity); actor && (!oldest || actor.value < oldest.value))
                oldest = actor;
        return oldest;
    }

    Result<> AddTag(ActorID actor, StringView tag) {
        if (!Contains(actor)) XG_TRY(Add(actor));
        if (!ecsGraph.Contains(actor))
            return Fail(Code::InvalidState, "actor {} was added inside a query; tag it once that ends", actor);
        if (HasTag(actor, tag)) return {};
        const Entity entity = ecsGraph.EntityOf(actor);
        const NewTag added{&pools, pools.Intern(tag)};
        if (entities.Has<Tags>(entity)) return PushTag(ecsGraph.GetWorld().Id(), entity, added);
        // Inside a query the component comes late, and a second one would replace the first.
        const ecs::DeferScope scope(ecsGraph.GetWorld().Id());
        return ecs::CallAfterQuery<PushTag>(ecsGraph.GetWorld().Id(), entity, added);
    }
    void RemoveTag(ActorID actor, StringView tag) {
        if (const size_t index = IndexOfTag(actor, tag); index != SIZE_MAX)
            pools.RemoveAt(entities.Get<Tags>(ecsGraph.EntityOf(actor))->tags, index);
    }
    bool HasTag(ActorID actor, StringView tag) const { return IndexOfTag(actor, tag) != SIZE_MAX; }
    Array<ActorID> FindByTag(StringView tag) const {
        Array<ActorID> found;
        Array<Entity> tagged;
        ecs::detail::Expect(xg_actors_find_by_tag(ecsGraph.GetWorld().Id(), tag, &tagged));
        for (const Entity entity : tagged)
            if (const ActorID actor = ecsGraph.ActorOf(entity)) found.Push(actor);
        return found;
    }

    void Remove(ActorID actor) override { Drop<Name, Tags>(actor); }

private:
    struct NewTag {
        Pools* pools;
        Text text;
    };
    static Result<> PushTag(ecs::WorldId world, Entity entity, const NewTag& added) {
        ecs::Entities all(world);
        Tags* present = all.Get<Tags>(entity);
        Tags first;
        Tags& tags = present ? *present : first;
        for (const Text each : added.pools->Read(tags.tags))
            if (added.pools->Read(each) == added.pools->Read(added.text)) return {};
        added.pools->Push(tags.tags, added.text);
        if (!present) all.Add(entity, first);
        return {};
    }
    Tags TagsOf(ActorID actor) const {
        const Tags* all = entities.Get<Tags>(ecsGraph.EntityOf(actor));
        return all ? *all : Tags();
    }
    size_t IndexOfTag(ActorID actor, StringView tag) const {
        const Span<const Text> all = pools.Read(TagsOf(actor).tags);
        for (size_t index = 0; index < all.size(); ++index)
            if (pools.Read(all[index]) == tag) return index;
        return SIZE_MAX;
    }

    Pools& pools = ecsGraph.GetWorld().Get<Pools>();
};

/// Gives the module an ECS, a Transform, a Render and a Metadata graph of its own, from the closest factory.
inline Result<> CreateStandardGraphs(ScriptEngine& engine, ScriptRef module) {
    XG_TRY(CreateGraph<EcsGraph>(engine, module));
    XG_TRY(CreateGraph<TransformGraph>(engine, module));
    XG_TRY(CreateGraph<RenderGraph>(engine, module));
    XG_TRY(CreateGraph<MetadataGraph>(engine, module));
    return {};
}

} // namespace xg

#include <xg/runtime/scene_graphs.generated.h>
