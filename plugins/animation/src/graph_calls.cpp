// What a game asks of a GraphAnimator.
#include "state_machine.h"

#include <xg/ecs/pending.h>

namespace xg::gameplay {
namespace {

/// An entity's GraphAnimator, with its graph loaded.
struct Subject {
    const AnimationGraph* graph;
    AssetRef<AnimationGraph> name;

    static Result<Subject> At(ecs::World& world, Entity root) {
        XG_TRY(ecs::ExpectAlive(world.Id(), root));
        const GraphAnimator* animator = ecs::Entities(world.Id()).Get<const GraphAnimator>(root);
        if (!animator || !animator->graph)
            return Fail(Code::InvalidArgument, "entity {} has no GraphAnimator with a graph", root);
        Handle<const AnimationGraph>& handle = world.Get<CalledGraphs>().handles[animator->graph.id];
        if (!handle) {
            XG_TRY_ASSIGN(handle, world.Get<AssetLibrary>().Load(animator->graph));
        }
        return Subject{handle.Get(), animator->graph};
    }

    Result<uint32_t> Find(const NameIndex& names, StringView noun, StringView wanted) const {
        const uint32_t index = names.Find(wanted);
        if (index == kNoIndex) return Fail(Code::NotFound, "{}: {}", name.Name(), names.Missing(noun, wanted));
        return index;
    }

    Result<uint32_t> Layer(StringView layer) const { return layer.empty() ? 0u : Find(graph->layers, "layer", layer); }
};

Result<> SetParameter(ecs::World& world, Entity root, StringView name, float value) {
    XG_TRY_ASSIGN(const Subject subject, Subject::At(world, root));
    XG_TRY(subject.Find(subject.graph->parameters, "parameter", name));
    ecs::Entities entities(world.Id());
    Pools& pools = world.Get<Pools>();
    if (entities.Get<const GraphAnimator>(root)->parameters.Get(pools, name, kInfinity) != value)
        entities.Get<GraphAnimator>(root)->parameters.Set(pools, name, value);
    return {};
}

Result<> Enter(ecs::World& world, Entity root, StringView state, StringView layerName, float fadeSeconds) {
    XG_TRY_ASSIGN(const Subject subject, Subject::At(world, root));
    const AnimationGraph& graph = *subject.graph;
    XG_TRY_ASSIGN(uint32_t layer, subject.Layer(layerName));
    for (auto other = static_cast<uint32_t>(graph.states.size()); layerName.empty() && other-- > 0;)
        if (graph.states[other].Find(state) != kNoIndex) layer = other;
    XG_TRY(subject.Find(graph.states[layer], "state", state));
    Pools& pools = world.Get<Pools>();
    GraphAnimator& animator = *ecs::Entities(world.Id()).Get<GraphAnimator>(root);
    FitToGraph(animator, graph, pools);
    EnterState(animator.layers[layer], pools.Intern(state), 0, fadeSeconds);
    return {};
}

Result<String> StateOf(ecs::World& world, Entity root, StringView layerName) {
    XG_TRY_ASSIGN(const Subject subject, Subject::At(world, root));
    XG_TRY_ASSIGN(const uint32_t index, subject.Layer(layerName));
    const Pools& pools = world.Get<Pools>();
    const GraphLayer& layer = subject.graph->file.layers[index];
    for (const GraphLayerProgress& progress : ecs::Entities(world.Id()).Get<const GraphAnimator>(root)->layers) {
        const StringView state = pools.Read(progress.states[0].name);
        if (pools.Read(progress.name) == layer.name.View() && subject.graph->states[index].Find(state) != kNoIndex)
            return String(state);
    }
    return layer.states[layer.startIndex].name;
}

/// The arguments of a call that waits for a query to end.
struct Request {
    Text name, layer;
    float value;
};

Result<> SetParameterLate(ecs::WorldId id, Entity root, const Request& request) {
    ecs::World world(id);
    return SetParameter(world, root, world.Get<Pools>().Read(request.name), request.value);
}

Result<> EnterLate(ecs::WorldId id, Entity root, const Request& request) {
    ecs::World world(id);
    const Pools& pools = world.Get<Pools>();
    return Enter(world, root, pools.Read(request.name), pools.Read(request.layer), request.value);
}

template <class Work>
Code WithWorld(ecs::WorldId id, Work work) {
    if (!xg_ecs_world_executor(id)) return Fail(Code::InvalidHandle, "the world is null or destroyed");
    ecs::World world(id);
    return Guard([&] { return work(world); });
}

} // namespace
} // namespace xg::gameplay

using namespace xg;
using namespace xg::gameplay;

Code xg_animation_set_parameter(ecs::WorldId id, Entity root, StringView name, float value) {
    return WithWorld(id, [&](ecs::World& world) -> Result<> {
        if (!IsFinite(value)) return Fail(Code::InvalidArgument, "the parameter \"{}\" cannot be {}", name, value);
        if (!ecs::IsPending(id, root)) return SetParameter(world, root, name, value);
        return ecs::CallAfterQuery<SetParameterLate>(id, root, Request{world.Get<Pools>().Intern(name), {}, value});
    });
}

Code xg_animation_enter_state(ecs::WorldId id, Entity root, StringView state, StringView layer, float fadeSeconds) {
    return WithWorld(id, [&](ecs::World& world) -> Result<> {
        if (!(fadeSeconds >= 0 && IsFinite(fadeSeconds)))
            return Fail(Code::InvalidArgument, "a fade cannot take {} seconds", fadeSeconds);
        if (!ecs::IsPending(id, root)) return Enter(world, root, state, layer, fadeSeconds);
        Pools& pools = world.Get<Pools>();
        return ecs::CallAfterQuery<EnterLate>(id, root, Request{pools.Intern(state), pools.Intern(layer), fadeSeconds});
    });
}

Code xg_animation_state(ecs::WorldId id, Entity root, StringView layer, String* state) {
    return WithWorld(id, [&](ecs::World& world) -> Result<> {
        XG_TRY_ASSIGN(*state, StateOf(world, root, layer));
        return {};
    });
}
