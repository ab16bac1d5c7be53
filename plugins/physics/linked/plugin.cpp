#include "editor.h"
#include "physics2d_methods.h"
#include "physics_methods.h"
#include "settling.h"

#include <optional>
#include <xg/base/log.h>
#include <xg/physics/graph.h>
#include <xg/runtime/plugin.h>

namespace xg {
namespace {

class PhysicsPlugin {
public:
    Result<> Declare(Declarations& declare) {
        XG_TRY(declare.Need("actors"));
        XG_TRY(declare.ReadSettings("physics", config));
        XG_TRY(declare.ReadSettings("physics2d", config2d));
        XG_TRY(declare.UseModule("physics", config.enabled || config2d.enabled));
        XG_TRY(DeclarePhysicsToEditor(declare));
        if (!config.enabled) XG_TRY(declare.AddSceneCheck(WarnOfBodies));
        if (!config2d.enabled) XG_TRY(declare.AddSceneCheck(WarnOfBodies2D));
        XG_TRY((declare.AddSystems<PhysicsMethods, PhysicsGraphMethods, Physics2DMethods>()));
        XG_TRY((declare.AddTypes<Collider2D, RigidBody2D, Character2D, Joint2D>()));
        return declare.AddTypes<Collider, RigidBody, Character, Joint, HeightField>();
    }

    Result<> Create(PluginSetup& setup) {
        if (config.enabled || config2d.enabled)
            XG_TRY(setup.AddDebugKey(Key::F4, [this] { showsColliders = !showsColliders; }));
        if (config2d.enabled) XG_TRY(Create2D(setup));
        if (!config.enabled) return {};
        XG_TRY_ASSIGN(Physics opened,
                      Physics::Create(setup.Get<ecs::World>(), config, setup.Get<WorkerPoolRef>().Id()));
        physics.emplace(std::move(opened));
        XG_TRY(physics->AddSectionTo(setup.Snapshots()));
        XG_TRY(setup.AddStep({.name = "physics", .phase = Phase::Physics},
                             [this](const Step& step) { Simulate(*physics, step); }));
        XG_TRY(FollowContent(setup));
        XG_TRY(setup.Share(*physics));
        ScriptEngine scripts = setup.Scripts();
        return CreateGraph<PhysicsGraph>(scripts, ScriptId::Root).GetError();
    }

private:
    static void WarnOfBodies(ecs::World& world, FunctionRef<void(StringView)> warn) {
        auto& entities = world.Get<ecs::Entities>();
        if (entities.Count<RigidBody>() + entities.Count<Character>() > 0)
            warn("nothing will move a RigidBody or a Character, because project.json does not enable physics");
    }

    static void WarnOfBodies2D(ecs::World& world, FunctionRef<void(StringView)> warn) {
        auto& entities = world.Get<ecs::Entities>();
        if (entities.Count<RigidBody2D>() + entities.Count<Character2D>() > 0)
            warn("nothing will move a RigidBody2D or a Character2D, because project.json does not enable physics2d");
    }

    Result<> Create2D(PluginSetup& setup) {
        ecs::World& world = setup.Get<ecs::World>();
        XG_TRY_ASSIGN(Physics2D opened, Physics2D::Create(world, config2d, setup.Get<WorkerPoolRef>().Id()));
        physics2d.emplace(std::move(opened));
        XG_TRY(physics2d->AddSectionTo(setup.Snapshots()));
        // A client notes a character's jump before the step clears it.
        XG_TRY(setup.AddStep({.name = "physics2d", .phase = Phase::Physics, .after = "network moves"},
                             [this](const Step& step) { Simulate(*physics2d, step); }));
        XG_TRY(OnDrivenValues(
            setup, [this, &world](const DrivenValues& values) { DriveSettledBodies(world, config2d, values); }));
        XG_TRY(OnMergedWorld(setup, [this, &world](const MergedWorld& merged) {
            return physics2d->Rebuild([&] { ResetSettledBodies2D(world, merged); });
        }));
        return setup.Share(*physics2d);
    }

    Result<> FollowContent(PluginSetup& setup) {
        ecs::World& world = setup.Get<ecs::World>();
        XG_TRY(OnDrivenValues(
            setup, [this, &world](const DrivenValues& values) { DriveSettledBodies(world, config.gravity, values); }));
        return OnMergedWorld(setup, [this, &world](const MergedWorld& merged) {
            return physics->Rebuild([&] { ResetSettledBodies(world, merged); });
        });
    }

    template <class System>
    void Simulate(System& system, const Step& step) {
        // Dropped contacts spoil one step, and are no reason to end the game.
        if (const Result<> stepped = system.Step(step.scaledSeconds); !stepped) LogError("{}", stepped.Message());
        if (showsColliders) system.DrawDebug();
    }

    PhysicsConfig config;
    std::optional<Physics> physics;
    Physics2DConfig config2d;
    std::optional<Physics2D> physics2d;
    bool showsColliders = false;
};

} // namespace
} // namespace xg

XG_PLUGIN(physics, xg::PhysicsPlugin)
