// The same boxes, in stacks of five on a floor, in the engine and in Jolt alone. Both step on one thread.
#include <Jolt/Jolt.h>

#include "rows.h"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>
#include <xg/physics.h>

using namespace xg;

namespace {

constexpr uint32_t kBoxes = 5000, kLimit = 16384;
constexpr float kStep = 1.0f / 60;
constexpr int kTicks = 20; // fewer than it takes a body to fall asleep

Vec3 PlaceOf(uint32_t box) {
    const uint32_t stack = box / 5, row = stack / 32;
    return {float(stack % 32) * 2, float(box % 5) + 0.5f, float(row) * 2};
}

class WithEngine {
public:
    explicit WithEngine(uint32_t boxes) {
        auto& entities = world.Get<ecs::Entities>();
        entities.Create(Transform{{0, -0.5f, 0}}, Collider{.size = {400, 1, 400}});
        for (uint32_t box = 0; box < boxes; ++box) entities.Create(Transform{PlaceOf(box)}, Collider{}, RigidBody{});
    }
    void Step() { (void)physics.Step(kStep); }

private:
    ecs::World world;
    Physics physics = *Physics::Create(world, {.maxBodies = kLimit});
};

/// Layer 0 is still and layer 1 moves.
class Bare final : JPH::BroadPhaseLayerInterface, JPH::ObjectVsBroadPhaseLayerFilter, JPH::ObjectLayerPairFilter {
public:
    explicit Bare(uint32_t boxes) {
        system.Init(kLimit, 0, kLimit * 4, kLimit * 2, *this, *this, *this);
        const auto add = [&](const JPH::Shape* shape, Vec3 at, JPH::EMotionType motion) {
            JPH::BodyCreationSettings body(shape, {at.x, at.y, at.z}, JPH::Quat::sIdentity(), motion,
                                           motion != JPH::EMotionType::Static);
            body.mFriction = Collider().friction;
            system.GetBodyInterface().CreateAndAddBody(body, JPH::EActivation::Activate);
        };
        add(new JPH::BoxShape({200, 0.5f, 200}), {0, -0.5f, 0}, JPH::EMotionType::Static);
        const JPH::RefConst<JPH::Shape> cube = new JPH::BoxShape({0.5f, 0.5f, 0.5f});
        for (uint32_t box = 0; box < boxes; ++box) add(cube, PlaceOf(box), JPH::EMotionType::Dynamic);
        system.OptimizeBroadPhase();
    }
    void Step() { system.Update(kStep, 1, &scratch, &jobs); }

private:
    JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(layer);
    }
    bool ShouldCollide(JPH::ObjectLayer layer, JPH::BroadPhaseLayer tree) const override {
        return layer | tree.GetValue();
    }
    bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override { return a | b; }

    JPH::TempAllocatorImpl scratch{64 << 20};
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    JPH::PhysicsSystem system;
};

double TimeTicks(auto& side, int ticks) {
    return bench::Seconds([&] {
               for (int tick = 0; tick < ticks; ++tick) side.Step();
           }) /
           ticks;
}

template <class Side>
double TimeWhileActive() {
    Side side(kBoxes);
    TimeTicks(side, 2);
    return TimeTicks(side, kTicks);
}

} // namespace

void PhysicsRows() {
    // The engine's module has its own copy of the same library.
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory();
    JPH::RegisterTypes();
    bench::Compare("a tick with 5,000 active bodies", "Jolt alone", bench::AtMost(1.15), TimeWhileActive<WithEngine>,
                   TimeWhileActive<Bare>, 7);

    const char* work = "a tick with 5,000 sleeping bodies";
    if (!bench::Selected(work)) return;
    WithEngine many(kBoxes), few(5);
    TimeTicks(many, 240);
    TimeTicks(few, 240);
    bench::Compare(
        work, "5 sleeping bodies", bench::AtMost(1.1), [&] { return TimeTicks(many, 200); },
        [&] { return TimeTicks(few, 200); });
}
