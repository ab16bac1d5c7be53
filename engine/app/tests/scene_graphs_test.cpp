#include "probe.h"

#include <xg/runtime/scene_graphs.h>

#include <map>

using namespace xg;
using namespace fixture;

namespace graphs {

/// A user's graph, with storage of its own.
struct SoundGraph : SceneGraph {
    XG_DECLARE_BASE_SYSTEM(SoundGraph)
    XG_INJECT(ActorRegistry)
    using SceneGraph::SceneGraph;

    bool Contains(ActorID actor) const override { return volumes.Find(actor) != nullptr; }
    void Remove(ActorID actor) override { volumes.Erase(actor); }
    ActorIndex volumes;
};

struct CountingRenderGraph : RenderGraph {
    XG_DECLARE_SYSTEM(CountingRenderGraph, RenderGraph)
    using RenderGraph::RenderGraph;

    void Remove(ActorID actor) override {
        ++removals;
        RenderGraph::Remove(actor);
    }
    int removals = 0;
};

struct CountingFactory : SceneGraphFactory {
    XG_DECLARE_SYSTEM(CountingFactory, SceneGraphFactory)

    Result<bool> Substitute(StringView graph, ScriptEngine& engine, ScriptId module) override {
        if (graph != TypeName<RenderGraph>()) return false;
        XG_TRY(engine.RegisterSystem<CountingRenderGraph>(module));
        return true;
    }
};

} // namespace graphs

using namespace graphs;

namespace {

struct Stage {
    ecs::World world;
    ecs::Entities& entities = world.Get<ecs::Entities>();
    ScriptEngine engine;
    ActorRegistry* actors = new ActorRegistry(7);
    ScriptId level = AddProbe(engine, "level");
    EcsGraph* ecsGraph = nullptr;
    TransformGraph* transforms = nullptr;
    RenderGraph* meshes = nullptr;
    MetadataGraph* metadata = nullptr;

    Stage() {
        REQUIRE_OK(engine.ShareSystem(ScriptId::Root, world));
        REQUIRE_OK(engine.RegisterSystem(ScriptId::Root, actors));
        REQUIRE_OK(engine.RegisterSystem(ScriptId::Root, new SceneGraphFactory));
        REQUIRE_OK(CreateStandardGraphs(engine, level));
        REQUIRE_OK(engine.Require(level, ecsGraph, transforms, meshes, metadata));
    }
};

} // namespace

TEST_CASE_FIXTURE(Stage, "an actor has one representation in each graph, and destroying it removes them all") {
    SoundGraph* sounds = UNWRAP(CreateGraph<SoundGraph>(engine, level));
    const ActorID actor = actors->Create(), other = actors->Create();
    CHECK((actor.Prefix() == 7 && other.Counter() == 2));
    CHECK(!ecsGraph->Contains(actor));
    for (const ActorID each : {actor, other}) {
        REQUIRE_OK(transforms->Add(each));
        REQUIRE_OK(meshes->Add(each, {.mesh = "builtin:cube"}));
        REQUIRE_OK(metadata->SetName(each, "crate"));
        sounds->volumes.Set(each, 11);
    }
    CHECK(entities.Count() == 2);
    meshes->Remove(other);
    CHECK((!meshes->Contains(other) && transforms->Contains(other)));

    CHECK(actors->Destroy(actor));
    for (const SceneGraph* graph : std::initializer_list<SceneGraph*>{ecsGraph, transforms, meshes, metadata, sounds})
        CHECK(!graph->Contains(actor));
    CHECK(entities.Count() == 1);
    CHECK(!actors->Destroy(actor));
    CHECK_ERROR(transforms->Add(actor), Code::InvalidHandle, "7:1 is not alive");
}

TEST_CASE_FIXTURE(Stage, "graphs are views of the world's own data") {
    const ActorID parent = actors->Create(), child = actors->Create();
    REQUIRE_OK(transforms->Add(parent, {.position = {1, 0, 0}}));
    const Entity entity = entities.Create(Transform{.position = {0, 2, 0}}, MeshRenderer{});
    REQUIRE_OK(ecsGraph->Adopt(child, entity));
    CHECK(ecsGraph->ActorOf(entity) == child);
    CHECK(transforms->Get(child) == entities.Get<Transform>(entity));
    CHECK(meshes->Actors()[0] == child);

    REQUIRE_OK(transforms->SetParent(child, parent));
    CHECK(entities.Get<Parent>(entity)->entity == ecsGraph->EntityOf(parent));
    CHECK(transforms->ParentOf(child) == parent);
    CHECK(transforms->ChildrenOf(parent)[0] == child);
    CHECK(UNWRAP(transforms->WorldMatrix(child)).Position() == Vec3{1, 2, 0});
    CHECK(transforms->SetParent(parent, child).GetCode() == Code::Cycle);

    entities.Remove<MeshRenderer>(entity);
    CHECK(!meshes->Contains(child));
    entities.Destroy(entity);
    CHECK((!transforms->Contains(child) && actors->IsAlive(child)));
}

TEST_CASE_FIXTURE(Stage, "names and tags") {
    const ActorID door = actors->Create(), key = actors->Create();
    REQUIRE_OK(metadata->SetName(door, "Tür"));
    for (const char* tag : {"metal", "locked", "metal"}) REQUIRE_OK(metadata->AddTag(door, tag));
    REQUIRE_OK(metadata->AddTag(key, "metal"));
    CHECK(metadata->FindByName("Tür") == door);
    CHECK(!metadata->FindByName("window"));
    CHECK(metadata->FindByTag("metal").size() == 2);
    metadata->RemoveTag(door, "metal");
    CHECK((metadata->HasTag(door, "locked") && !metadata->HasTag(door, "metal")));
    CHECK(world.Get<Pools>().Read(entities.Get<Name>(ecsGraph->EntityOf(door))->text) == "Tür");
}

TEST_CASE_FIXTURE(Stage, "a subtree's factory chooses its graphs, and unloading it frees their entities but no actor") {
    const ScriptId room = AddProbe(engine, "room", {}, {level});
    REQUIRE_OK(engine.RegisterSystem(room, new CountingFactory));
    REQUIRE_OK(CreateStandardGraphs(engine, room));
    auto* counting = dynamic_cast<CountingRenderGraph*>(engine.GetSystem<RenderGraph>(room));
    REQUIRE(counting);
    actors->Destroy(actors->Create());
    CHECK(counting->removals == 1);

    const ActorID actor = actors->Create();
    REQUIRE_OK(counting->Add(actor));
    REQUIRE_OK(transforms->Add(actor));
    CHECK(entities.Count() == 2);
    REQUIRE_OK(engine.Remove(room));
    CHECK(entities.Count() == 1);
    CHECK(transforms->Contains(actor));
    CHECK(actors->Destroy(actor));
}

TEST_CASE("an ActorIndex equals a map under random use") {
    Random random{1};
    ActorIndex index;
    std::map<uint64_t, uint64_t> model;
    for (int step = 0; step < 20'000; ++step) {
        const ActorID actor{1 + random.Below(300)};
        if (random.Chance(0.5f)) {
            index.Set(actor, model[actor.value] = random.Next());
        } else {
            REQUIRE(index.Erase(actor) == (model.erase(actor.value) == 1));
        }
        const ActorID asked{1 + random.Below(300)};
        const uint64_t* found = index.Find(asked);
        REQUIRE((model.contains(asked.value) ? found && *found == model[asked.value] : !found));
    }
    CHECK(index.count == model.size());
    CHECK(index.Actors()[0].value == model.begin()->first);
}

TEST_CASE_FIXTURE(Stage, "every tag that a query gives an actor is kept") {
    const ActorID door = actors->Create();
    REQUIRE_OK(metadata->SetName(door, "door"));
    entities.ForEach([&](const Name&) {
        for (const char* tag : {"metal", "locked", "metal"}) REQUIRE_OK(metadata->AddTag(door, tag));
    });
    CHECK((metadata->HasTag(door, "metal") && metadata->HasTag(door, "locked")));
    CHECK(entities.Get<Tags>(ecsGraph->EntityOf(door))->tags.size() == 2);
}
