#include "particle_layer.h"
#include <xg/render/particles.h>
#include <xg/runtime/plugin.h>

namespace xg {
namespace {

struct ParticlesPlugin {
    Result<> Declare(Declarations& declare) {
        XG_TRY((declare.AddTypes<ParticleEmitter, ParticleShading>()));
        return declare.AddLayer(render::kParticleLayer, render::NewParticleLayer);
    }

    Result<> Create(PluginSetup& setup) {
        ecs::World& world = setup.Get<ecs::World>();
        return setup.AddStep({.name = "particles", .phase = Phase::Present, .after = "audio"},
                             [&world](const Step& step) { return UpdateParticles(world, step.scaledSeconds); });
    }
};

} // namespace
} // namespace xg

XG_PLUGIN(particles, xg::ParticlesPlugin)
