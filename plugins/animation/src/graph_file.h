// The format of a *.animation.json file. The comments are what its JSON Schema says. Members that are no fields are
// worked out as the file is read.
#pragma once

#include <xg/base/array.h>
#include <xg/math/vector.h>
#include <xg/reflect/annotations.h>

namespace xg::gameplay {

inline constexpr uint32_t kNoParameter = UINT32_MAX;

XG_ENUM(unregistered) enum class ParameterKind : uint8_t { Number, Flag, Trigger };

XG_STRUCT(unregistered) struct GraphParameter {
    XG_FIELD() String name;
    XG_FIELD() ParameterKind kind = ParameterKind::Number; ///< a Trigger is true for one tick
    XG_FIELD() float value = 0;                            ///< until the game sets it; 1 for a Flag that is true
};

XG_ENUM(unregistered) enum class Comparison : uint8_t { True, False, Above, Below, AtLeast, AtMost, Equal, NotEqual };

XG_STRUCT(unregistered) struct GraphCondition {
    XG_FIELD() String parameter;
    XG_FIELD() Comparison is = Comparison::True;
    XG_FIELD() float value = 0; ///< to compare with

    uint32_t parameterIndex = kNoParameter;
};

XG_STRUCT(unregistered) struct GraphTransition {
    XG_FIELD() String from; ///< a state, or "*" for any
    XG_FIELD() String to;
    XG_FIELD() Array<GraphCondition> when; ///< all must hold
    /// How many times the state must have played through. With no conditions, it is 1 unless given.
    XG_FIELD(range=(0, 10000)) float after = -1;
    XG_FIELD(range=(0, 100)) float fadeSeconds = 0.2f;
    XG_FIELD() bool keepPhase = false; ///< the new state starts as far through as the old one was

    uint32_t toIndex = 0;
    bool needsTrigger = false;
};

XG_STRUCT(unregistered) struct GraphPoint {
    XG_FIELD() String clip;
    XG_FIELD(range=(-1000000, 1000000)) float x = 0; ///< where it plays alone
    XG_FIELD(range=(-1000000, 1000000)) float y = 0;
};

XG_STRUCT(unregistered) struct GraphEvent {
    XG_FIELD() String name;
    XG_FIELD(range=(0, 1)) float phase = 0; ///< how far through the state
};

XG_STRUCT(unregistered) struct GraphState {
    XG_FIELD() String name;
    XG_FIELD() String clip;             ///< with no clip and no blend, the layers below show
    XG_FIELD() Array<GraphPoint> blend; ///< in place of one clip; they stay in step with each other
    XG_FIELD() String x;                ///< the parameter that moves along the blend
    XG_FIELD() String y;                ///< the second one, for a blend in two dimensions
    XG_FIELD(range=(0, 100)) float speed = 1;
    XG_FIELD() String speedParameter; ///< multiplies the speed
    XG_FIELD() bool loop = true;
    /// In an additive layer, the clip whose first pose counts as no change, or "*" for the rest pose. With none, it is
    /// each clip's own first pose, or the rest pose for a clip that holds still.
    XG_FIELD() String reference;
    XG_FIELD() Array<GraphEvent> events;
    XG_FIELD() Vec2 position; ///< of its box in a diagram; play ignores it

    uint32_t xIndex = kNoParameter, yIndex = kNoParameter, speedIndex = kNoParameter;
    Array<uint32_t> exits; ///< among the layer's transitions
};

XG_STRUCT(unregistered) struct GraphLayer {
    XG_FIELD() String name;
    XG_FIELD(range=(0, 1)) float weight = 1;
    XG_FIELD() String weightParameter; ///< multiplies the weight
    XG_FIELD() bool additive = false;  ///< adds its movement to the layers below, and does not replace theirs
    XG_FIELD() Array<String> mask;     ///< it moves only these bones and those below them; none means all
    XG_FIELD() Array<String> except;   ///< it leaves alone these bones and those below them
    XG_FIELD() String start;           ///< a state; none means the first
    XG_FIELD() Array<GraphState> states;
    XG_FIELD() Array<GraphTransition> transitions; ///< the first that may be taken is

    uint32_t weightIndex = kNoParameter, startIndex = 0;
    Array<uint32_t> exitsFromAny;
};

XG_STRUCT(unregistered) struct GraphFile {
    XG_FIELD() uint32_t version = 0; ///< 1
    /// Where the clips are, from this file's folder. With none, they are the model's own and those of its ClipSources.
    XG_FIELD() Array<String> clipFiles;
    XG_FIELD() Array<GraphParameter> parameters;
    XG_FIELD() Array<GraphLayer> layers; ///< each lies over those before it
};

} // namespace xg::gameplay

#include "graph_file.generated.h"
