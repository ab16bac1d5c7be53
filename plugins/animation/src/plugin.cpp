#include "animation_methods.h"
#include "driven.h"

#include <xg/gameplay/animation.h>
#include <xg/gameplay/field_clip.h>
#include <xg/runtime/plugin.h>

namespace xg {
namespace {

struct AnimationPlugin {
    Result<> Declare(Declarations& declare) {
        XG_TRY(declare.AddSystems<AnimationMethods>());
        return declare.AddTypes<Animator, AnimationEvents, FieldClip>();
    }

    Result<> Create(PluginSetup& setup) {
        ecs::World& world = setup.Get<ecs::World>();
        const TypeRegistryId types = setup.Get<TypeRegistry>().Id();
        XG_TRY(OnDrivenValues(setup, [&world, types](const DrivenValues& values) {
            gameplay::DriveModelNodes(world, values);
            gameplay::DriveFieldClips(world, types, values);
        }));
        XG_TRY(setup.AddStep({.name = "animation", .phase = Phase::Animate},
                             [&world](const Step& step) { return UpdateAnimation(world, step.scaledSeconds); }));
        return setup.AddStep({.name = "field clips", .phase = Phase::Animate}, [&world, types](const Step& step) {
            return xg_field_clips_update(world.Id(), types, step.scaledSeconds);
        });
    }
};

} // namespace
} // namespace xg

XG_PLUGIN(animation, xg::AnimationPlugin)
