#include <xg/ecs/pending.h>
#include <xg/gameplay/animation.h>

namespace xg {
namespace {

struct CrossFade {
    Playback next;
    float seconds;
};

Result<> StartClip(ecs::WorldId world, Entity root, const CrossFade& fade) {
    if (ecs::IsPending(world, root)) return ecs::CallAfterQuery<StartClip>(world, root, fade);
    ecs::Entities entities(world);
    if (!entities.IsAlive(root)) return Fail(Code::InvalidHandle, "the entity {} is dead", root);
    if (Animator* animator = entities.Get<Animator>(root)) {
        animator->Play(fade.next, fade.seconds);
    } else {
        entities.Add(root, Animator{.now = fade.next});
    }
    return {};
}

} // namespace
} // namespace xg

xg::Code xg_animation_play(xg::ecs::WorldId world, xg::Entity root, const xg::Playback* next, float fadeSeconds) {
    if (!xg_ecs_world_executor(world)) return xg::Fail(xg::Code::InvalidHandle, "the world is null or destroyed");
    return xg::Guard([&] { return xg::StartClip(world, root, {*next, fadeSeconds}); });
}
