// Actors: engine-wide identities that no scene graph owns, and the graphs that give each one a representation.
#pragma once

#include <xg/reflect/annotations.h>
#include <xg/runtime/script_engine.h>

namespace xg {

struct ActorIndex;

XG_STRUCT() struct ActorSlot {
    XG_FIELD() ActorID actor;
    XG_FIELD() uint64_t value = 0;
};

} // namespace xg

XG_API const uint64_t* xg_actor_index_find(const xg::ActorIndex* index, xg::ActorID actor);
XG_API void xg_actor_index_set(xg::ActorIndex* index, xg::ActorID actor, uint64_t value);
XG_API bool xg_actor_index_erase(xg::ActorIndex* index, xg::ActorID actor);
XG_API void xg_actor_index_list(const xg::ActorIndex* index, xg::Array<xg::ActorID>* actors);

namespace xg {

/// A number for each of some actors, such as a row of a graph's storage. It is reflected, so it can be a field.
XG_STRUCT() struct ActorIndex {
    XG_FIELD() Array<ActorSlot> slots;
    XG_FIELD() uint32_t count = 0;

    const uint64_t* Find(ActorID actor) const { return xg_actor_index_find(this, actor); }
    void Set(ActorID actor, uint64_t value = 0) { xg_actor_index_set(this, actor, value); }
    bool Erase(ActorID actor) { return xg_actor_index_erase(this, actor); }
    /// Oldest first.
    Array<ActorID> Actors() const {
        Array<ActorID> actors;
        xg_actor_index_list(this, &actors);
        return actors;
    }
};

class SceneGraph;

/// The root of an Engine has one. Like the graphs, it is written on the Main domain only.
XG_STRUCT() class ActorRegistry : public System {
public:
    XG_DECLARE_BASE_SYSTEM(ActorRegistry)

    /// Simulations that share an engine need different prefixes.
    explicit ActorRegistry(uint16_t simulation = 1) : prefix(uint64_t{simulation} << ActorID::kCounterBits) {}

    ActorID Create() {
        const ActorID actor{prefix | ++created};
        alive.Set(actor);
        return actor;
    }
    /// Removes it from every graph, the newest graph first. False if it was dead already.
    bool Destroy(ActorID actor);
    bool IsAlive(ActorID actor) const { return alive.Find(actor) != nullptr; }
    uint32_t Count() const { return alive.count; }
    Array<ActorID> Actors() const { return alive.Actors(); }

private:
    friend class SceneGraph;
    XG_REFLECT_PRIVATE(ActorRegistry);

    uint64_t prefix;
    Array<SceneGraph*> graphs;
    XG_FIELD() uint64_t created = 0;
    XG_FIELD() ActorIndex alive;
};

/// One aspect of actors, in storage of its own. Derive from it, with XG_DECLARE_BASE_SYSTEM, to add a graph.
class SceneGraph : public System {
public:
    explicit SceneGraph(ActorRegistry& registry) : actors(registry) { actors.graphs.Push(this); }
    ~SceneGraph() override {
        for (size_t index = actors.graphs.size(); index-- > 0;)
            if (actors.graphs[index] == this) actors.graphs.RemoveAt(index);
    }
    SceneGraph(const SceneGraph&) = delete;
    SceneGraph& operator=(const SceneGraph&) = delete;

    virtual bool Contains(ActorID actor) const = 0;
    /// Drops the actor's representation here, if it has one. The actor lives on.
    virtual void Remove(ActorID actor) = 0;

protected:
    Result<> ExpectAlive(ActorID actor) const {
        return actors.IsAlive(actor) ? Result<>() : Fail(Code::InvalidHandle, "the actor {} is not alive", actor);
    }

    ActorRegistry& actors;
};

inline bool ActorRegistry::Destroy(ActorID actor) {
    if (!alive.Erase(actor)) return false;
    for (size_t index = graphs.size(); index-- > 0;) graphs[index]->Remove(actor);
    return true;
}

/// Makes scene graphs. Register a subclass in a module to choose what its subtree's graphs really are.
class SceneGraphFactory : public System {
public:
    XG_DECLARE_BASE_SYSTEM(SceneGraphFactory)

    /// Registers a new graph as a system of the module, which may hold any number of kinds.
    template <class Graph>
    Result<Graph*> Create(ScriptEngine& engine, ScriptRef module) {
        XG_TRY_ASSIGN(const bool substituted, Substitute(TypeName<Graph>(), engine, module.id));
        if constexpr (std::is_abstract_v<Graph>) {
            if (!substituted) return Fail(Code::NotFound, "the SceneGraphFactory makes no {}", TypeName<Graph>());
        } else if (!substituted) {
            XG_TRY(engine.RegisterSystem<Graph>(module));
        }
        Graph* graph = nullptr;
        XG_TRY(engine.Require(module, graph));
        return graph;
    }

protected:
    /// Either registers an implementation of the named graph in the module and returns true, or returns false.
    virtual Result<bool> Substitute(StringView /*graph*/, ScriptEngine& /*engine*/, ScriptId /*module*/) {
        return false;
    }
};

/// Asks the closest SceneGraphFactory.
template <class Graph>
Result<Graph*> CreateGraph(ScriptEngine& engine, ScriptRef module) {
    SceneGraphFactory* factory = engine.GetSystem<SceneGraphFactory>(module);
    if (!factory) return Fail(Code::NotFound, "no xg::SceneGraphFactory is in the scope of {}", engine.PathOf(module));
    return factory->Create<Graph>(engine, module);
}

} // namespace xg

#include <xg/runtime/actors.generated.h>
