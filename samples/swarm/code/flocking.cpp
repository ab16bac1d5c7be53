#include "flocking.h"

namespace swarm {

using namespace xg;

namespace {

constexpr uint32_t kNeighbours = 6; // real starlings watch about this many
constexpr uint32_t kTicksBetweenLooks = 32;
// Birds that look in the same tick were made together, so they are close in the air and in memory.
constexpr uint32_t kBirdsPerTurn = 3125;
constexpr float kSight = 6, kElbowRoom = 2.2f, kPanicRadius = 11;
constexpr float kAlignment = 1, kCohesion = 0.05f, kSeparation = 0.22f, kHoming = 0.45f;
constexpr float kTurnRate = 1.5f, kAcceleration = 2, kBanking = 1.5f;

/// rotation * kForward, without the products that are zero.
XG_INLINE Vec3 HeadingOf(const Transform& bird) {
    const auto& [x, y, z, w] = bird.rotation;
    return {-2 * (x * z + w * y), 2 * (w * x - y * z), 2 * (x * x + y * y) - 1};
}

/// Pitches and yaws toward the direction, and rolls to lean into the turn.
void Steer(const Transform& bird, Flight& flight, Vec3 direction, float speed) {
    const Quat toBird = Inverse(bird.rotation);
    const Vec3 wish = toBird * Normalize(direction), up = toBird * kUp;
    flight.turn = Vec3{wish.y, -wish.x, -up.x - wish.x * kBanking} * kTurnRate;
    flight.wishedSpeed = speed;
}

/// The air in which the birds like to circle the roost: a band that slowly waves and twists.
struct Band {
    static constexpr Vec3 kRadii{125, 1, 75};
    static constexpr float kHalfWidth = 28, kHalfThickness = 5;
    Transform frame; ///< at its middle, facing along it, with X across it

    Band() = default;
    Band(float angle, float seconds) {
        const auto middle = [&](float at) {
            const auto [sine, cosine] = SinCos(at);
            const float height = 24 * Sin(2 * at + 0.31f * seconds) + 9 * Sin(3 * at - 0.5f * seconds);
            return kRoost + Vec3{sine, height, cosine} * kRadii;
        };
        frame.position = middle(angle);
        frame.rotation = Quat::LookAlong(middle(angle + 0.01f) - frame.position) *
                         Quat::FromAxisAngle(kForward, 1.5f * angle + 0.25f * seconds);
    }

    /// Along the band and, for a bird that has left it, back in.
    Vec3 PullOn(Vec3 position) const {
        constexpr Vec3 kInside{kHalfWidth, kHalfThickness, kInfinity};
        const Vec3 local = Inverse(frame.rotation) * (position - frame.position);
        const Vec3 strayed = local - Max(Min(local, kInside), -kInside);
        return frame.rotation * (kForward - strayed * (3 / (Length(strayed) + 18)));
    }
};

/// The band's shape sampled once a tick, since every bird that looks needs it.
class Circuit {
public:
    explicit Circuit(float seconds) {
        for (int step = 0; step < kSteps; ++step)
            slices[step] = Band((step + 0.5f) * (2 * kPi / kSteps) - kPi, seconds);
    }
    const Band& Near(Vec3 position) const {
        const Vec3 offset = (position - kRoost) / Band::kRadii;
        return slices[Clamp(static_cast<int>((Atan2(offset.x, offset.z) + kPi) * (kSteps / (2 * kPi))), 0, kSteps - 1)];
    }

private:
    static constexpr int kSteps = 128;
    Band slices[kSteps];
};

} // namespace

Transform PlaceInRibbon(float along, Random& random) {
    // Unevenly, so that the flock has thick and thin stretches.
    const float even = along * 2 * kPi, angle = even + 0.35f * Sin(2 * even) + 0.2f * Sin(even + 1);
    const Transform frame = Band(angle, 0).frame;
    const Vec3 spread{Band::kHalfWidth, Band::kHalfThickness, 4};
    return {frame.position + frame.rotation * (random.Direction() * Sqrt(random.Unit()) * spread), frame.rotation};
}

void PassTime::Update(Evening& evening, const ecs::DeltaTime& dt) {
    evening.seconds = static_cast<float>(++evening.tick) * dt();
}

void FollowNeighbours::Update(Starlings& starlings, const Octree& octree, const Evening& evening) {
    const Circuit circuit(evening.seconds);
    starlings.ParallelForEach([&](Entity self, const Transform& bird, Flight& flight) {
        if ((self.index / kBirdsPerTurn + evening.tick) % kTicksBetweenLooks != 0) return;

        Vec3 headings = HeadingOf(bird), toward, away;
        float seen = 1;
        OctreeHit nearest[kNeighbours + 1]; // the nearest is the bird itself
        for (const OctreeHit& hit : octree.Nearest(bird.position, nearest, kSight)) {
            const Transform* other = starlings.Get<const Transform>(hit.entity);
            if (hit.entity == self || !other) continue;
            const Vec3 offset = other->position - bird.position;
            headings += HeadingOf(*other);
            toward += offset;
            away -= offset * Max(0.0f, 1 / (Length(offset) + 0.01f) - 1 / kElbowRoom);
            ++seen;
        }
        const Vec3 urge = (headings * kAlignment + toward * kCohesion) / seen + away * kSeparation +
                          circuit.Near(bird.position).PullOn(bird.position) * kHoming;
        Steer(bird, flight, urge, kCruisingSpeed * Clamp(Length(urge) / (kAlignment + kHoming), 0.85f, 1.2f));
    });
}

void Hunt::Update(Falcons& falcons, const Octree& octree, const Evening& evening) {
    constexpr uint32_t kTicksPerChase = 180;
    for (auto [pose, flight, falcon] : falcons) {
        if (!falcon.prey || evening.tick % kTicksPerChase == 0) {
            OctreeHit ahead;
            octree.Nearest(pose.position + HeadingOf(pose) * 60, {&ahead, 1});
            falcon.prey = ahead.entity;
        }
        if (const Transform* prey = falcons.Get<const Transform>(falcon.prey))
            Steer(pose, flight, prey->position - pose.position, 2 * kCruisingSpeed);

        // Each changes only its own course, so the order does not matter.
        octree.Query(Sphere{pose.position, kPanicRadius}, startled, QueryOrder::Any);
        for (const Entity entity : startled) {
            const Transform* bird = falcons.Get<const Transform>(entity);
            if (!bird) continue;
            const Vec3 escape = Normalize(bird->position - pose.position) + HeadingOf(*bird) * 0.5f;
            Steer(*bird, *falcons.Get<Flight>(entity), escape, 1.5f * kCruisingSpeed);
        }
    }
}

void Fly::Update(ecs::Query<Transform, Flight>& birds, const ecs::DeltaTime& dt) {
    birds.ParallelForEach([step = dt()](Transform& bird, Flight& flight) {
        const Vec3 turn = flight.turn * (step / 2);
        const Quat q = bird.rotation * Quat{turn.x, turn.y, turn.z, 1};
        // Approximates 1 / Length(q), which is accurate because q is nearly of unit length.
        const float toUnit = 1.5f - 0.5f * (q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
        flight.speed = Lerp(flight.speed, flight.wishedSpeed, kAcceleration * step);
        bird.position += HeadingOf(bird) * (flight.speed * step);
        bird.rotation = {q.x * toUnit, q.y * toUnit, q.z * toUnit, q.w * toUnit};
    });
}

} // namespace swarm
