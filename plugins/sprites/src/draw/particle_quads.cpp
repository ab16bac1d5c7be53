// Each particle is a formula of its emitter's age, so the simulation keeps none.
#include "../simulation.h"
#include "stage.h"

#include <xg/math/random.h>
#include <xg/reflect/pools.h>

#include <cmath>

namespace xg::sprites {
namespace {

class Spray {
public:
    Spray(Stage& shown, Entity entity, const ParticleEmitter2D& source, const Mat4& matrix, float sinceTick)
        : stage(shown), emitter(source), pose(shown.flatTrails.Follow(entity, matrix)), z(matrix.Position().z),
          age(Max(source.age - sinceTick, 0.0)), seed(Random{BitCast<uint64_t>(entity) + source.seed}.Next()),
          sincePoint(float(std::fmod(source.age, PathStepOf(source))) - sinceTick) {
        const SpriteSheet* named = emitter.sheet ? stage.art.SheetOf(emitter.sheet).sheet : nullptr;
        clip = named ? named->FindClip(ecs::World(stage.world).Get<Pools>().Read(emitter.clip)) : nullptr;
        sheet = clip ? named : nullptr;
        picture = stage.art.PictureOf(sheet ? sheet->texture : emitter.texture);
    }

    void AddTo(uint32_t tie) {
        if (picture.texture == gpu::TextureId() || (emitter.sheet && !sheet)) return;
        const uint32_t before = stage.list.QuadCount();
        const uint32_t burst = age < emitter.lifetime ? Min(emitter.burst, kMaxEmitter2DParticles) : 0;
        for (uint32_t number = 0; number < burst; ++number) Add(~uint64_t{number}, float(age), emitter.origin);
        if (const double rate = emitter.rate; rate > 0 && rate < 1e9) {
            const double end = std::ceil((emitter.duration > 0 ? Min<double>(age, emitter.duration) : age) * rate);
            const double oldest =
                Max(std::ceil((age - emitter.lifetime) * rate), end - (kMaxEmitter2DParticles - burst));
            for (auto number = uint64_t(oldest > 0 ? Min(oldest, end) : 0); number < uint64_t(end); ++number) {
                const float own = float(age - double(number) / rate);
                Add(number, own, Birthplace(own));
            }
        }
        const uint32_t count = stage.list.QuadCount() - before;
        if (count == 0) return;
        const uint32_t brush = stage.SharedBrush(picture, nullptr, emitter.lit, emitter.additive);
        stage.list.EndRun(FlatKey(emitter.layer, false, z), tie, brush, count);
    }

private:
    Vec2 Birthplace(float ago) const {
        if (ago <= sincePoint) return Lerp(pose.origin, emitter.path[0], ago / Max(sincePoint, 1e-6f));
        const float steps = (ago - sincePoint) / PathStepOf(emitter);
        const float at = steps > 0 ? Min(steps, float(kEmitter2DPathPoints) - 1.001f) : 0;
        return Lerp(emitter.path[int(at)], emitter.path[int(at) + 1], at - Floor(at));
    }

    void Add(uint64_t number, float own, Vec2 birthplace) {
        Random random{Random{seed + number}.Next()};
        const float life = own / (emitter.lifetime * (1 - emitter.variety * random.Unit()));
        if (!(life >= 0 && life < 1)) return;
        const auto [aside, ahead] = SinCos(random.Between(-emitter.spread, emitter.spread));
        const float speed = emitter.speed * (1 - emitter.variety * random.Unit());
        const Vec2 right = Normalize(pose.x), up = Normalize(pose.y);
        const Vec2 scatter = Vec2{random.Unit() - 0.5f, random.Unit() - 0.5f} * emitter.area;

        const bool drags = emitter.drag > 0.01f;
        const float coasted = drags ? (1 - Exp(-emitter.drag * own)) / emitter.drag : own;
        const float fallen = drags ? (own - coasted) / emitter.drag : own * own / 2;
        const Vec2 travel = scatter + Vec2{aside, ahead} * (speed * coasted);
        const Vec2 center = birthplace + right * travel.x + up * travel.y + emitter.gravity * fallen;

        PixelRect region{0, 0, picture.place.width, picture.place.height};
        Vec2 full{float(region.width), float(region.height)}, offset;
        if (sheet) {
            const size_t step = Min(size_t(life * float(clip->steps.size())), clip->steps.size() - 1);
            const SheetFrame& frame = sheet->frames[clip->steps[step].frame];
            region = frame.region;
            full = frame.fullSize;
            offset = frame.offset;
        }
        const auto [sine, cosine] = SinCos(random.Between(-emitter.spin, emitter.spin) * own);
        const float scale = Lerp(emitter.startSize, emitter.endSize, life) / Max(full.x, 1.0f);
        const Pose<Vec2> quad{center, Vec2{cosine, sine} * scale, Vec2{-sine, cosine} * scale};
        const Vec2 corner = quad.At({offset.x - full.x / 2, full.y / 2 - offset.y - float(region.height)});
        const Color &from = emitter.startColor, &to = emitter.endColor;
        const Color color{Lerp(from.r, to.r, life), Lerp(from.g, to.g, life), Lerp(from.b, to.b, life),
                          Lerp(from.a, to.a, life)};
        const auto [x, y, width, height] = picture.Locate(region);
        stage.list.NewQuad() = {corner, quad.x * float(width), quad.y * float(height), x, y, width, height, color};
        if (stage.camera3D) stage.list.depths.push_back({z, 0, 0});
    }

    Stage& stage;
    const ParticleEmitter2D& emitter;
    const Pose<Vec2> pose;
    const float z;
    const double age;
    const uint64_t seed;
    const float sincePoint; ///< the age of the path's newest point
    const SpriteSheet* sheet = nullptr;
    const SheetClip* clip = nullptr;
    Picture picture;
};

} // namespace

void GatherParticles(Stage& stage) {
    const EmitterClock* clock = ecs::World(stage.world).Find<EmitterClock>();
    const float sinceTick = clock ? (1 - stage.fraction) * clock->latestStep : 0;
    ecs::Entities(stage.world)
        .ForEach([&](Entity entity, const ParticleEmitter2D& emitter, const WorldTransform& place) {
            if (emitter.age > 0 && emitter.age < 1e9)
                Spray(stage, entity, emitter, place.matrix, sinceTick).AddTo(kEntityTies | entity.index);
        });
}

} // namespace xg::sprites
