// Takes a graph's transitions and advances its states.
#pragma once

#include "plan.h"

namespace xg::gameplay {

/// A resource, and no part of the state: the graphs that the game has asked about since the last update. Until then
/// nothing else may be keeping them loaded.
struct CalledGraphs {
    std::map<AssetId, Handle<const AnimationGraph>> handles;
};

/// Puts the animator's layers in the graph's order, each in a state that the graph has. The graph may have been edited.
void FitToGraph(GraphAnimator& animator, const AnimationGraph& graph, Pools& pools);
void EnterState(GraphLayerProgress& layer, Text state, float phase, float fadeSeconds);

class StateMachines {
public:
    explicit StateMachines(ecs::World& home) : world(home), pools(home.Get<Pools>()) {}

    /// Adds a pass for each layer that shows.
    void Advance(Job& job, GraphAnimator& animator, float seconds, Plan& plan);
    /// Call it when nothing points into the pools any more.
    void ClearTriggers();

private:
    void ReadParameters(const Job& job, GraphAnimator& animator);
    float ValueOf(uint32_t parameter, float otherwise) const {
        return parameter == kNoParameter ? otherwise : values[parameter];
    }
    bool MayTake(const GraphTransition& transition, float laps) const;
    const GraphTransition* FindTransition(const GraphLayer& layer, uint32_t state, float laps) const;
    void AdvanceLayer(const Job& job, size_t index, GraphLayerProgress& progress, float seconds, Plan& plan);
    /// Adds its tracks, and returns how many laps it has gone, which may be more than it shows.
    float AdvanceState(const GraphState& state, const BoundGraph::State& bound, GraphStateProgress& progress,
                       float seconds, std::vector<Track>& tracks) const;

    ecs::World& world;
    Pools& pools;
    std::vector<float> values; ///< by parameter, for the present job
    std::vector<std::pair<GraphAnimator*, size_t>> firedTriggers;
};

} // namespace xg::gameplay
