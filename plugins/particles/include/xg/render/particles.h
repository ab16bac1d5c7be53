// Particles are a formula of their emitter's age, worked out by the vertex shader. So each emitter is one instanced
// draw, costs the simulation almost nothing, and is whole in a snapshot. They do not collide.
#pragma once

#include <xg/assets/texture.h>
#include <xg/ecs/world.h>
#include <xg/math.h>
#include <xg/reflect/annotations.h>
#include <xg/render/layer.h>

namespace xg {

inline constexpr uint32_t kMaxEmitterParticles = 1'000'000;
inline constexpr uint32_t kEmitterPathPoints = 16;

/// Sprays along its entity's Y. Particles stay where they were born when the entity moves on.
XG_STRUCT() struct ParticleEmitter {
    XG_FIELD(range=(0, 1000000)) float rate = 30;    ///< a second
    XG_FIELD(range=(0, 1000000)) uint32_t burst = 0; ///< at age zero
    XG_FIELD() float duration = 0;                  ///< for which the rate lasts; zero for ever
    XG_FIELD() bool destroyWhenDone = false;        ///< the entity, once its last particle has gone
    XG_FIELD(range=(0.01, 600)) float lifetime = 1;
    XG_FIELD() float speed = 2;
    XG_FIELD(range=(0, 1)) float variety = 0.4f;     ///< the most by which speed, size and lifetime fall short
    XG_FIELD(range=(0, 3.1416)) float spread = 0.4f; ///< the cone's half angle
    XG_FIELD() float radius = 0;                    ///< of the ball that they are born in
    XG_FIELD() Vec3 gravity;
    XG_FIELD(range=(0, 100)) float drag = 0;
    XG_FIELD() float startSize = 0.2f;
    XG_FIELD() float endSize = 0.2f;
    XG_FIELD() Color startColor; ///< may be brighter than white
    XG_FIELD() Color endColor = {1, 1, 1, 0};
    XG_FIELD() bool additive = false;
    XG_FIELD() AssetRef<Texture> texture; ///< none is a soft disc
    XG_FIELD() uint32_t seed = 0;

    XG_FIELD() double age = 0;
    /// Where it has been: at age zero, then at even steps over the last lifetime, newest first.
    XG_FIELD() Vec3 origin;
    XG_FIELD() Vec3 path[kEmitterPathPoints];
    Reserved<64> reserved{};

    float PathStep() const { return Max(lifetime, 0.01f) / (kEmitterPathPoints - 1); }
};

/// Beside a ParticleEmitter, for smoke, dust and spray.
XG_STRUCT() struct ParticleShading {
    /// Particles fade out over this distance in front of what is solid, so that no edge shows where they meet it.
    XG_FIELD(range=(0, 100)) float softness = 0.5f;
    XG_FIELD() bool lit = true; ///< by lights, shadows and the sky, as a matt surface of their colour is
    Reserved<16> reserved{};
};

} // namespace xg

XG_API xg::Code xg_particles_update(xg::ecs::WorldId world, float seconds);
XG_API xg::Code xg_particles_add_layer(xg::RendererId renderer);

namespace xg {

/// Ages every emitter. An Engine calls it at the end of each tick, once world transforms are up to date.
inline Result<> UpdateParticles(ecs::World& world, float seconds) {
    return Check(xg_particles_update(world.Id(), seconds));
}

/// Lets a renderer of your own draw the emitters. An Engine's does so already.
inline Result<> AddParticleLayer(RendererId renderer) { return Check(xg_particles_add_layer(renderer)); }

} // namespace xg

#include <xg/render/particles.generated.h>
