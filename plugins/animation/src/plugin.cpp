#include "animation_methods.h"
#include "driven.h"
#include "goals.h"
#include "graph.h"
#include "graph_check.h"
#include "late_writes.h"

#include <xg/gameplay/animation.h>
#include <xg/gameplay/field_clip.h>
#include <xg/gameplay/rigging.h>
#include <xg/runtime/plugin.h>

namespace xg {
namespace {

void InspectGraph(const Engine& engine, Entity entity, Array<String>& lines) {
    ecs::World& world = *engine.Scripts().GetSystem<ecs::World>(ScriptId::Root);
    const GraphAnimator* animator = ecs::Entities(world.Id()).Get<const GraphAnimator>(entity);
    if (!animator) return;
    const Pools& pools = world.Get<Pools>();
    for (const GraphLayerProgress& layer : animator->layers) {
        if (layer.name.empty()) continue;
        lines.Push(Format("Animation layer {}", pools.Read(layer.name)));
        for (const GraphStateProgress& state : layer.states)
            if (!state.name.empty())
                lines.Push(
                    Format("  {}: weight {:.2}, phase {:.2}", pools.Read(state.name), state.weight, state.phase));
    }
}

struct AnimationPlugin {
    Result<> Declare(Declarations& declare) {
        XG_TRY(declare.AddSystems<AnimationMethods>());
        XG_TRY((declare.AddTypes<Animator, AnimationEvents, FieldClip>()));
        XG_TRY((declare.AddTypes<GraphAnimator, ClipSources, RootTurn, LimbIk, LookIk, LateBoneWrite>()));
        XG_TRY(declare.AddInspector(InspectGraph));
        // Posing a scene once logs each clip, bone and parameter that is not there.
        XG_TRY(declare.AddSceneCheck(
            [](ecs::World& world, FunctionRef<void(StringView)>) { return UpdateAnimation(world, 0); }));
        return DeclareGraphFiles(declare);
    }

    static Result<> DeclareGraphFiles(Declarations& declare) {
        XG_TRY(
            declare.AddAssetKind<AnimationGraph>({.name = "animation graph", .extensions = gameplay::kGraphExtension}));
        const PluginFile schema{.key = "animation", .type = DescOf<gameplay::GraphFile>()};
        XG_TRY(xg_declare_file(declare.Id(), &schema));
        FileChecker checker([catalog = declare.Id()](const FileCheck* check) {
            return Guard([&] { return gameplay::CheckGraphs(*check, catalog); });
        });
        return Check(xg_declare_file_checker(declare.Id(), &checker));
    }

    Result<> Create(PluginSetup& setup) {
        ecs::World& world = setup.Get<ecs::World>();
        const TypeRegistryId types = setup.Get<TypeRegistry>().Id();
        XG_TRY(OnDrivenValues(setup, [&world, types](const DrivenValues& values) {
            gameplay::DriveModelNodes(world, values);
            gameplay::DriveAttachments(world, values);
            gameplay::DriveFieldClips(world, types, values);
        }));
        XG_TRY(setup.AddStep({.name = "animation", .phase = Phase::Animate},
                             [&world](const Step& step) { return UpdateAnimation(world, step.scaledSeconds); }));
        XG_TRY(setup.AddStep({.name = "field clips", .phase = Phase::Animate}, [&world, types](const Step& step) {
            const Code code = xg_field_clips_update(world.Id(), types, step.scaledSeconds);
            world.Get<gameplay::LateWrites>().BeforeLateUpdate();
            return code;
        }));
        XG_TRY(setup.AddStep({.name = "moved goals", .phase = Phase::Physics, .after = "physics"},
                             [&world](const Step&) { gameplay::ReachMovedGoals(world); }));
        return setup.AddStep({.name = "late bone writes", .phase = Phase::LateUpdate},
                             [&world](const Step&) { world.Get<gameplay::LateWrites>().AfterLateUpdate(); });
    }
};

} // namespace
} // namespace xg

XG_PLUGIN(animation, xg::AnimationPlugin)
