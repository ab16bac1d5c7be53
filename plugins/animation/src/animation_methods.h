// Animation, for scripts.
#pragma once

#include <xg/gameplay/animation.h>
#include <xg/gameplay/animation_graph.h>
#include <xg/render/model_parts.h>

namespace xg {

XG_STRUCT(extends=ecs::World) struct AnimationMethods {
    /// Cross-fades a model to one of its clips, or to another file's as "moves.glb#Run". A model with no Animator gets
    /// one.
    XG_METHOD() static Result<> PlayAnimation(ecs::World& world, Entity root, StringView clip,
                                              const ClipOptions& options = {}) {
        return xg::PlayAnimation(world, root, clip, options);
    }
    /// The entity of the model's bone or other node with this name, or null.
    XG_METHOD() static Result<Entity> FindBone(ecs::World& world, Entity root, StringView name) {
        return xg::FindBone(world, root, name);
    }
    /// Sets a Number of the entity's GraphAnimator.
    XG_METHOD() static Result<> SetAnimationNumber(ecs::World& world, Entity root, StringView parameter, float value) {
        return xg::SetAnimationNumber(world, root, parameter, value);
    }
    /// Sets a Flag of the entity's GraphAnimator.
    XG_METHOD() static Result<> SetAnimationFlag(ecs::World& world, Entity root, StringView parameter, bool value) {
        return xg::SetAnimationFlag(world, root, parameter, value);
    }
    /// Makes a Trigger of the entity's GraphAnimator true, for the next update of the animation only.
    XG_METHOD() static Result<> TriggerAnimation(ecs::World& world, Entity root, StringView parameter) {
        return xg::TriggerAnimation(world, root, parameter);
    }
    /// Starts a state of the entity's GraphAnimator, with no transition. By default the layer is the first that has it.
    XG_METHOD() static Result<> EnterAnimationState(ecs::World& world, Entity root, StringView state,
                                                    StringView layer = {}, float fadeSeconds = 0.2f) {
        return xg::EnterAnimationState(world, root, state, layer, fadeSeconds);
    }
    /// The state that a layer of the entity's GraphAnimator is in, or is fading to. By default the layer is the first.
    XG_METHOD() static Result<String> AnimationState(ecs::World& world, Entity root, StringView layer = {}) {
        return xg::AnimationState(world, root, layer);
    }
};

} // namespace xg

#include "animation_methods.generated.h"
