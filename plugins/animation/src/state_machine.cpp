#include "state_machine.h"

#include <algorithm>

namespace xg::gameplay {
namespace {

/// NaN gives zero.
float Saturate(float value) { return value > 0 ? Min(value, 1.0f) : 0; }

bool Holds(const GraphCondition& condition, float value) {
    switch (condition.is) {
    case Comparison::True: return value != 0;
    case Comparison::False: return value == 0;
    case Comparison::Above: return value > condition.value;
    case Comparison::Below: return value < condition.value;
    case Comparison::AtLeast: return value >= condition.value;
    case Comparison::AtMost: return value <= condition.value;
    case Comparison::Equal: return value == condition.value;
    case Comparison::NotEqual: return value != condition.value;
    }
    return false;
}

/// Gradient band interpolation: a point's share falls to nothing on the way to any other point. Along a line, that is
/// the ordinary blend of two neighbours. The shares add up to one.
void ShareOut(Span<const GraphPoint> points, Vec2 at, Span<float> shares) {
    float total = 0;
    for (size_t index = 0; index < points.size(); ++index) {
        const Vec2 own{points[index].x, points[index].y};
        float share = 1;
        for (size_t other = 0; other < points.size() && share > 0; ++other) {
            const Vec2 toOther = Vec2{points[other].x, points[other].y} - own;
            if (other != index) share = Min(share, 1 - Dot(at - own, toOther) / Dot(toOther, toOther));
        }
        total += shares[index] = Saturate(share);
    }
    for (size_t index = 0; index < points.size(); ++index) shares[index] = total > 0 ? shares[index] / total : 0;
}

/// The older states share what the present one leaves, and end when that is nothing.
void Fade(GraphLayerProgress& layer, float seconds) {
    auto& [present, older, oldest] = layer.states;
    const float fading = Saturate(older.weight) + Saturate(oldest.weight);
    const bool isFading = fading > 0 && layer.fadeSeconds > 0;
    present.weight = isFading ? Saturate(present.weight + seconds / layer.fadeSeconds) : 1;
    for (GraphStateProgress* state : {&older, &oldest}) {
        state->weight = isFading ? Saturate(state->weight) / fading * (1 - present.weight) : 0;
        if (state->weight == 0) *state = {};
    }
}

void Restart(GraphLayerProgress& progress, const GraphLayer& layer, Pools& pools) {
    progress = {.name = pools.Intern(layer.name)};
    progress.states[0] = {.name = pools.Intern(layer.states[layer.startIndex].name), .weight = 1};
}

void FitLayers(GraphAnimator& animator, const AnimationGraph& graph, Pools& pools) {
    const Span<const GraphLayer> layers = graph.file.layers;
    bool isInOrder = layers.size() == kMaxAnimationLayers || animator.layers[layers.size()].name.empty();
    for (size_t index = 0; index < layers.size(); ++index)
        isInOrder &= pools.Read(animator.layers[index].name) == layers[index].name.View();
    if (isInOrder) return;

    const GraphAnimator old = animator;
    std::ranges::fill(animator.layers, GraphLayerProgress{});
    for (size_t index = 0; index < layers.size(); ++index) Restart(animator.layers[index], layers[index], pools);
    for (const GraphLayerProgress& layer : old.layers)
        if (const uint32_t index = graph.layers.Find(pools.Read(layer.name)); index != kNoIndex)
            animator.layers[index] = layer;
}

/// The index of the layer's present state.
uint32_t FitState(GraphLayerProgress& progress, const AnimationGraph& graph, size_t layer, Pools& pools) {
    const uint32_t state = graph.states[layer].Find(pools.Read(progress.states[0].name));
    if (state != kNoIndex) return state;
    Restart(progress, graph.file.layers[layer], pools);
    return graph.file.layers[layer].startIndex;
}

} // namespace

void FitToGraph(GraphAnimator& animator, const AnimationGraph& graph, Pools& pools) {
    FitLayers(animator, graph, pools);
    for (size_t layer = 0; layer < graph.file.layers.size(); ++layer)
        FitState(animator.layers[layer], graph, layer, pools);
}

void EnterState(GraphLayerProgress& layer, Text state, float phase, float fadeSeconds) {
    auto& [present, older, oldest] = layer.states;
    // The weakest of the three makes way.
    GraphStateProgress& weaker = older.weight <= oldest.weight ? older : oldest;
    if (present.weight >= weaker.weight) weaker = present;
    present = {.name = state, .phase = phase};
    layer.laps = phase;
    layer.fadeSeconds = fadeSeconds;
}

void StateMachines::ReadParameters(const Job& job, GraphAnimator& animator) {
    using Entry = MapEntry<Text, float>;
    const AnimationGraph& graph = *job.graph->graph;
    values.clear();
    for (const GraphParameter& parameter : graph.file.parameters) values.push_back(parameter.value);
    // A peek, so that the game's next change need not copy the list.
    const List<Entry> list = animator.parameters.entries;
    const auto* entries = static_cast<const Entry*>(xg_pools_peek_list(pools.Id(), list.id, sizeof(Entry)));
    for (size_t place = 0; entries && place < list.size(); ++place) {
        const auto [name, value] = entries[place];
        const uint32_t index = graph.parameters.Find(pools.Read(name));
        if (index == kNoIndex) {
            job.rig->WarnOnce(Format("{}, for a GraphAnimator: {}", animator.graph.Name(),
                                     graph.parameters.Missing("parameter", pools.Read(name))));
            continue;
        }
        values[index] = IsFinite(value) ? value : 0;
        if (value != 0 && graph.file.parameters[index].kind == ParameterKind::Trigger)
            firedTriggers.emplace_back(&animator, place);
    }
}

void StateMachines::ClearTriggers() {
    for (const auto& [animator, place] : firedTriggers) {
        auto& entries = animator->parameters.entries;
        pools.Set(entries, place, {pools.At(entries, place).key, 0.0f});
    }
    firedTriggers.clear();
}

bool StateMachines::MayTake(const GraphTransition& transition, float laps) const {
    const auto holds = [&](const GraphCondition& condition) {
        return Holds(condition, values[condition.parameterIndex]);
    };
    return !(laps < transition.after) && std::ranges::all_of(transition.when, holds);
}

const GraphTransition* StateMachines::FindTransition(const GraphLayer& layer, uint32_t state, float laps) const {
    uint32_t first = kNoIndex;
    for (const uint32_t index : layer.states[state].exits)
        if (index < first && MayTake(layer.transitions[index], laps)) first = index;
    for (const uint32_t index : layer.exitsFromAny) {
        // A condition that lasts would start its state again in every tick.
        const GraphTransition& transition = layer.transitions[index];
        if (index < first && (transition.toIndex != state || transition.needsTrigger) && MayTake(transition, laps))
            first = index;
    }
    return first == kNoIndex ? nullptr : &layer.transitions[first];
}

float StateMachines::AdvanceState(const GraphState& state, const BoundGraph::State& bound, GraphStateProgress& progress,
                                  float seconds, std::vector<Track>& tracks) const {
    float shares[kMaxBlendPoints];
    shares[0] = 1;
    constexpr float kFarthest = 1e7f;
    const auto coordinate = [&](uint32_t parameter) { return Clamp(ValueOf(parameter, 0), -kFarthest, kFarthest); };
    if (state.blend.size() > 1) ShareOut(state.blend, {coordinate(state.xIndex), coordinate(state.yIndex)}, shares);

    float duration = 0;
    for (size_t point = 0; point < bound.clips.size(); ++point)
        if (bound.clips[point]) duration += bound.clips[point]->Source().duration * shares[point];
    const float speed = state.speed * Max(ValueOf(state.speedIndex, 1), 0.0f);
    const float laps = duration > 0 ? Min(seconds * speed / duration, 100.0f) : 0;
    const PhaseStep step = PhaseStep::By(progress.phase, laps, state.loop);
    progress.phase = step.Phase();

    for (size_t point = 0; point < bound.clips.size(); ++point) {
        BoundClip* clip = bound.clips[point];
        if (!clip || shares[point] * progress.weight == 0) continue;
        const BoundClip* reference = bound.addsToRest || clip->Baked().IsStill() ? nullptr : clip;
        tracks.push_back({.clip = clip,
                          .weight = shares[point] * progress.weight,
                          .step = step,
                          .reference = bound.reference ? bound.reference : reference});
    }
    return duration > 0 || seconds == 0 ? laps : 1; // a state that takes no time is over after a tick
}

void StateMachines::AdvanceLayer(const Job& job, size_t index, GraphLayerProgress& progress, float seconds,
                                 Plan& plan) {
    const AnimationGraph& graph = *job.graph->graph;
    const GraphLayer& layer = graph.file.layers[index];
    const BoundGraph::Layer& bound = job.graph->layers[index];
    uint32_t present = FitState(progress, graph, index, pools);
    if (const GraphTransition* transition = FindTransition(layer, present, progress.laps)) {
        present = transition->toIndex;
        const float phase = transition->keepPhase ? Saturate(progress.states[0].phase) : 0;
        EnterState(progress, pools.Intern(layer.states[present].name), phase, transition->fadeSeconds);
    }
    Fade(progress, seconds);

    Pass pass{.tracks = Range::After(plan.tracks),
              .weight = Saturate(layer.weight * ValueOf(layer.weightIndex, 1)),
              .isAdditive = layer.additive,
              .layer = &bound};
    const GraphState& state = layer.states[present];
    const float phase = progress.states[0].phase;
    const float laps = AdvanceState(state, bound.states[present], progress.states[0], seconds, plan.tracks);
    progress.laps += laps;
    for (const GraphEvent& event :
         pass.weight > 0 && !state.blend.empty() ? Span<const GraphEvent>(state.events) : Span<const GraphEvent>())
        for (int count = PhaseStep::By(phase, laps, state.loop).Passes(event.phase); count > 0; --count)
            world.Get<AnimationEvents>().events.Push({job.entity, pools.Intern(event.name)});

    for (GraphStateProgress& older : Span(progress.states + 1, 2)) {
        const uint32_t fading = older.weight > 0 ? graph.states[index].Find(pools.Read(older.name)) : kNoIndex;
        if (fading != kNoIndex) AdvanceState(layer.states[fading], bound.states[fading], older, seconds, plan.tracks);
    }
    pass.tracks.EndAt(plan.tracks);
    if (pass.weight > 0 && pass.tracks.count > 0) plan.passes.push_back(pass);
}

void StateMachines::Advance(Job& job, GraphAnimator& animator, float seconds, Plan& plan) {
    ReadParameters(job, animator);
    FitLayers(animator, *job.graph->graph, pools);
    for (size_t layer = 0; layer < job.graph->layers.size(); ++layer)
        AdvanceLayer(job, layer, animator.layers[layer], seconds, plan);
}

} // namespace xg::gameplay
