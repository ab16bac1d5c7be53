#include "simulation.h"

#include <algorithm>
#include <cmath>

namespace xg::sprites {

void AgeEmitters(ecs::World& world, float seconds) {
    ecs::Entities entities(world.Id());
    if (entities.Count<ParticleEmitter2D>() == 0) return;
    world.Get<EmitterClock>().latestStep = seconds;
    entities.ForEach([&](Entity entity, ParticleEmitter2D& emitter, const WorldTransform& place) {
        const Vec2 position{place.matrix.Position().x, place.matrix.Position().y};
        if (!(emitter.age > 0)) {
            emitter.age = 0;
            emitter.origin = position;
            std::ranges::fill(emitter.path, position);
        }
        const double before = std::floor(emitter.age / PathStepOf(emitter));
        emitter.age += seconds;
        const double passed = std::floor(emitter.age / PathStepOf(emitter)) - before;
        for (uint32_t point = 0; point < passed && point < kEmitter2DPathPoints; ++point) {
            std::shift_right(std::begin(emitter.path), std::end(emitter.path), 1);
            emitter.path[0] = position;
        }
        const bool ends = emitter.rate <= 0 || emitter.duration > 0;
        if (emitter.destroyWhenDone && ends && emitter.age > emitter.duration + emitter.lifetime)
            entities.Destroy(entity);
    });
}

} // namespace xg::sprites
