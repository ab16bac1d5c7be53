// Plays a *.animation.json file: layers of states, with transitions that follow the game's parameters.
#pragma once

#include <xg/ecs/world.h>
#include <xg/reflect/annotations.h>
#include <xg/reflect/map.h>

namespace xg {

/// The asset in a *.animation.json file.
struct AnimationGraph;

inline constexpr uint32_t kMaxAnimationLayers = 8;

XG_STRUCT(unregistered) struct GraphStateProgress {
    XG_FIELD() Text name;
    XG_FIELD(range=(0, 1)) float phase = 0;
    XG_FIELD(range=(0, 1)) float weight = 0;
};

XG_STRUCT(unregistered) struct GraphLayerProgress {
    XG_FIELD() Text name;
    XG_FIELD() GraphStateProgress states[3]; ///< the present one, then those that are fading out
    XG_FIELD() float laps = 0;               ///< how often the present state has played through
    XG_FIELD() float fadeSeconds = 0;        ///< of the latest transition
};

/// Goes on the root of a model. The graph's layers lie over whatever an Animator there plays.
XG_STRUCT() struct GraphAnimator {
    XG_FIELD(meta=Replicated) AssetRef<AnimationGraph> graph;
    /// One that is not here has the value that the graph gives it. A flag or a trigger is 0 or 1.
    XG_FIELD(meta=Replicated) PoolMap<Text, float> parameters;
    /// The engine keeps these, in the order of the graph's layers.
    XG_FIELD(meta=Replicated) GraphLayerProgress layers[kMaxAnimationLayers];
    Reserved<32> reserved{};
};

} // namespace xg

XG_API xg::Code xg_animation_set_parameter(xg::ecs::WorldId world, xg::Entity root, xg::StringView name, float value);
XG_API xg::Code xg_animation_enter_state(xg::ecs::WorldId world, xg::Entity root, xg::StringView state,
                                         xg::StringView layer, float fadeSeconds);
XG_API xg::Code xg_animation_state(xg::ecs::WorldId world, xg::Entity root, xg::StringView layer, xg::String* state);

namespace xg {

// Each of these fails for a name that the graph lacks. Those that change something take a root that a running query
// has spawned, and act when the query ends.

inline Result<> SetAnimationNumber(ecs::World& world, Entity root, StringView parameter, float value) {
    return Check(xg_animation_set_parameter(world.Id(), root, parameter, value));
}

inline Result<> SetAnimationFlag(ecs::World& world, Entity root, StringView parameter, bool value) {
    return SetAnimationNumber(world, root, parameter, value ? 1.0f : 0.0f);
}

/// The trigger is true in the next update of the animation, and then false again.
inline Result<> TriggerAnimation(ecs::World& world, Entity root, StringView parameter) {
    return SetAnimationNumber(world, root, parameter, 1);
}

/// Starts the state with no transition. With no layer named, it is the first layer that has such a state.
inline Result<> EnterAnimationState(ecs::World& world, Entity root, StringView state, StringView layer = {},
                                    float fadeSeconds = 0.2f) {
    return Check(xg_animation_enter_state(world.Id(), root, state, layer, fadeSeconds));
}

/// The name of the state that the layer is in, or is fading to. With no layer named, it is the first.
inline Result<String> AnimationState(ecs::World& world, Entity root, StringView layer = {}) {
    String state;
    XG_TRY(xg_animation_state(world.Id(), root, layer, &state));
    return state;
}

} // namespace xg

#include <xg/gameplay/animation_graph.generated.h>
