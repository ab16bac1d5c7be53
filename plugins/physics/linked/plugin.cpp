#include "editor.h"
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
        XG_TRY(declare.UseModule("physics", config.enabled));
        XG_TRY(DeclarePhysicsToEditor(declare));
        if (!config.enabled) XG_TRY(declare.AddSceneCheck(WarnOfBodies));
        XG_TRY((declare.AddSystems<PhysicsMethods, PhysicsGraphMethods>()));
        return declare.AddTypes<Collider, RigidBody, Character, Joint, HeightField>();
    }

    Result<> Create(PluginSetup& setup) {
        if (!config.enabled) return {};
        XG_TRY_ASSIGN(Physics opened,
                      Physics::Create(setup.Get<ecs::World>(), config, setup.Get<WorkerPoolRef>().Id()));
        physics.emplace(std::move(opened));
        XG_TRY(physics->AddSectionTo(setup.Snapshots()));
        XG_TRY(setup.AddDebugKey(Key::F4, [this] { showsColliders = !showsColliders; }));
        XG_TRY(
            setup.AddStep({.name = "physics", .phase = Phase::Physics}, [this](const Step& step) { Simulate(step); }));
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

    Result<> FollowContent(PluginSetup& setup) {
        ecs::World& world = setup.Get<ecs::World>();
        XG_TRY(OnDrivenValues(
            setup, [this, &world](const DrivenValues& values) { DriveSettledBodies(world, config.gravity, values); }));
        return OnMergedWorld(setup, [this, &world](const MergedWorld& merged) {
            return physics->Rebuild([&] { ResetSettledBodies(world, merged); });
        });
    }

    void Simulate(const Step& step) {
        // Dropped contacts spoil one step, and are no reason to end the game.
        if (const Result<> stepped = physics->Step(step.scaledSeconds); !stepped) LogError("{}", stepped.Message());
        if (showsColliders) physics->DrawDebug();
    }

    PhysicsConfig config;
    std::optional<Physics> physics;
    bool showsColliders = false;
};

} // namespace
} // namespace xg

XG_PLUGIN(physics, xg::PhysicsPlugin)
