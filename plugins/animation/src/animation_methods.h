// Animation, for scripts.
#pragma once

#include <xg/gameplay/animation.h>

namespace xg {

XG_STRUCT(extends=ecs::World) struct AnimationMethods {
    /// Cross-fades a spawned model to the clip. A model with no Animator gets one.
    XG_METHOD() static Result<> PlayAnimation(ecs::World& world, Entity root, StringView clip,
                                              const ClipOptions& options = {}) {
        return xg::PlayAnimation(world, root, clip, options);
    }
};

} // namespace xg

#include "animation_methods.generated.h"
