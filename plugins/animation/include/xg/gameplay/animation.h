// Plays a model's clips on the entities of a spawned or placed model: skeletons, nodes and morph targets alike.
#pragma once

#include <xg/ecs/world.h>
#include <xg/math/vector.h>
#include <xg/reflect/annotations.h>
#include <xg/reflect/pools.h>

namespace xg {

XG_STRUCT() struct BlendPoint {
    XG_FIELD() Text clip;
    XG_FIELD() float at = 0; ///< the value of Animator::blend at which it plays alone
};

XG_STRUCT() struct Playback {
    XG_FIELD() Text clip;               ///< the model's, or another file's as "moves.glb#Run"
    XG_FIELD() List<BlendPoint> points; ///< in place of one clip, by rising `at`; they stay in step with each other
    XG_FIELD(range=(0, 100)) float speed = 1;
    XG_FIELD() bool loop = true;
    XG_FIELD(range=(0, 1)) float phase = 0; ///< stays at 1 once a clip that does not loop has ended
};

XG_STRUCT() struct AnimationMarker {
    XG_FIELD() Text clip;
    XG_FIELD() float time = 0;
    XG_FIELD() Text name;
};

XG_ENUM() enum class RootMotion : uint8_t {
    Off,
    Apply,  ///< the root node's level travel moves the entity, and its turning turns it
    Report, ///< the same, but the travel is only left in `travel`, as for a Character
};

/// Goes on the root of a model.
XG_STRUCT() struct Animator {
    XG_FIELD(meta=Replicated) Playback now;
    XG_FIELD(meta=Replicated) float blend = 0;
    XG_FIELD() List<AnimationMarker> markers;
    XG_FIELD() RootMotion rootMotion = RootMotion::Off;
    XG_FIELD() Text rootNode; ///< none means the highest node whose position a clip animates
    XG_FIELD() Vec3 travel;   ///< in the latest update, along the entity's own axes as they are after it

    XG_FIELD() Playback before;
    XG_FIELD() float fadeLeft = 0;
    XG_FIELD() float fadeLength = 0;
    Reserved<32> reserved{};

    /// Cross-fades from whatever shows most.
    void Play(const Playback& next, float fadeSeconds = 0.2f) {
        if (fadeLeft <= fadeLength / 2) before = now;
        now = next;
        fadeLeft = fadeLength = Max(fadeSeconds, 1e-6f); // even a cut must put the old clip's nodes to rest
    }
};

XG_STRUCT() struct AnimationEvent {
    XG_FIELD() Entity entity;
    XG_FIELD() Text name;
};

/// A resource: the markers that each Animator's strongest clip passed in the latest update, and the events of graphs.
XG_STRUCT() struct AnimationEvents {
    XG_FIELD() Array<AnimationEvent> events;
};

/// How PlayAnimation starts a clip.
XG_STRUCT(unregistered) struct ClipOptions {
    XG_FIELD() float fadeSeconds = 0.2f;
    XG_FIELD() float speed = 1;
    XG_FIELD() bool loop = true;
    Reserved<16> reserved{};
};

} // namespace xg

XG_API xg::Code xg_animation_update(xg::ecs::WorldId world, float seconds);
XG_API xg::Code xg_animation_play(xg::ecs::WorldId world, xg::Entity root, const xg::Playback* next, float fadeSeconds);

namespace xg {

/// Advances and poses every Animator and GraphAnimator, on the world's executor. An Engine calls it after each tick's
/// modules. A clip that the model lacks is logged once, and gives the rest pose.
inline Result<> UpdateAnimation(ecs::World& world, float seconds) {
    return Check(xg_animation_update(world.Id(), seconds));
}

/// Cross-fades to the clip. A model with no Animator gets one, and one that a running query spawned starts when that
/// query ends.
inline Result<> PlayAnimation(ecs::World& world, Entity root, StringView clip, const ClipOptions& options = {}) {
    const Playback next{world.Get<Pools>().Intern(clip), {}, options.speed, options.loop};
    return Check(xg_animation_play(world.Id(), root, &next, options.fadeSeconds));
}

} // namespace xg

#include <xg/gameplay/animation.generated.h>
