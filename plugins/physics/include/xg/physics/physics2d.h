// 2D bodies and characters for one world. The components are the interface; this adds stepping, events and queries.
#pragma once

#include <xg/physics/components2d.h>
#include <xg/physics/physics.h>

namespace xg {

/// What the physics module offers for 2D. The ids that it makes also serve PhysicsTable's functions that take no
/// vector or shape.
struct Physics2DTable {
    static constexpr const char* kInterfaceName = "xg.Physics2D";
    uint32_t size = sizeof(Physics2DTable);
    Code (*create)(ecs::WorldId world, Sized<const Physics2DConfig> config, WorkerPoolId pool,
                   PhysicsId* physics) = nullptr;
    Code (*contacts)(PhysicsId physics, Span<const Contact2D>* contacts) = nullptr;
    /// With no shape it casts a ray.
    Code (*cast)(PhysicsId physics, const Collider2D* shape, Vec2 from, float angle, Vec2 travel,
                 const PhysicsFilter* filter, PhysicsHit2D* hit) = nullptr;
    /// With no shape it asks about a point.
    Code (*overlap)(PhysicsId physics, const Collider2D* shape, Vec2 place, float angle, const PhysicsFilter* filter,
                    Array<Entity>* found) = nullptr;
    /// An impulse or a force, of which the linear part acts at `point`, or at the centre of mass when that is null.
    Code (*push)(PhysicsId physics, Entity entity, bool isImpulse, Vec2 linear, const Vec2* point,
                 float angular) = nullptr;
    Code (*jointPosition)(PhysicsId physics, Entity entity, float* position) = nullptr;
    Code (*wake)(PhysicsId physics, Vec2 min, Vec2 max) = nullptr;
};

/// Physics in pixels. Queries see the bodies as the latest step left them. Several threads may query at once.
class Physics2D {
public:
    Physics2D(Physics2D&& other) noexcept
        : module(std::move(other.module)), common(other.common), table(other.table), id(std::exchange(other.id, {})) {}
    ~Physics2D() {
        if (id != PhysicsId()) common->destroy(id);
    }

    /// The world and the pool must outlive it. With no pool it steps on the caller's thread.
    static Result<Physics2D> Create(ecs::World& world, const Physics2DConfig& config = {}, WorkerPoolId pool = {}) {
        Physics2D physics;
        XG_TRY_ASSIGN(physics.module, Module::Load("physics"));
        XG_TRY_ASSIGN(physics.common, physics.module.Find<PhysicsTable>());
        XG_TRY_ASSIGN(physics.table, physics.module.Find<Physics2DTable>());
        XG_TRY(physics.table->create(world.Id(), &config, pool, &physics.id));
        return physics;
    }

    /// Takes in what changed in the world, simulates, and writes back what moved. An Engine calls it in every tick.
    Result<> Step(float seconds) { return Check(common->step(id, seconds)); }
    /// Walks one character while all else stands still, as when a client repeats its own ticks.
    Result<> StepCharacter(Entity entity, float seconds) { return Check(common->stepCharacter(id, entity, seconds)); }
    /// As Physics::Rebuild.
    Result<> Rebuild(FunctionRef<void()> prepare = {}) { return Check(common->rebuild(id, prepare)); }

    /// What began and ended in the latest step, sorted by entity.
    Span<const Contact2D> Contacts() const {
        Span<const Contact2D> contacts;
        table->contacts(id, &contacts);
        return contacts;
    }

    /// The first thing along the way from `from` to `from + travel`. A one-way piece is hit only from above.
    PhysicsHit2D CastRay(Vec2 from, Vec2 travel, const PhysicsFilter& filter = {}) const {
        PhysicsHit2D hit;
        table->cast(id, nullptr, from, 0, travel, &filter, &hit);
        return hit;
    }
    /// The same for a shape, turned by `angle`. It passes what it only slides along.
    Result<PhysicsHit2D> CastShape(const Collider2D& shape, Vec2 from, Vec2 travel, const PhysicsFilter& filter = {},
                                   float angle = 0) const {
        PhysicsHit2D hit;
        XG_TRY(table->cast(id, &shape, from, angle, travel, &filter, &hit));
        return hit;
    }
    /// Replaces the contents of `found`, which come by rising index.
    Result<> Overlap(const Collider2D& shape, Vec2 place, Array<Entity>& found, const PhysicsFilter& filter = {},
                     float angle = 0) const {
        return Check(table->overlap(id, &shape, place, angle, &filter, &found));
    }
    Result<> OverlapPoint(Vec2 point, Array<Entity>& found, const PhysicsFilter& filter = {}) const {
        return Check(table->overlap(id, nullptr, point, 0, &filter, &found));
    }

    // For a dynamic body, in world space. An impulse changes its velocities at once. A force acts over the next step.
    Result<> AddImpulse(Entity entity, Vec2 impulse) { return Push(entity, true, impulse, nullptr, 0); }
    Result<> AddImpulseAt(Entity entity, Vec2 impulse, Vec2 point) { return Push(entity, true, impulse, &point, 0); }
    Result<> AddAngularImpulse(Entity entity, float impulse) { return Push(entity, true, {}, nullptr, impulse); }
    Result<> AddForce(Entity entity, Vec2 force) { return Push(entity, false, force, nullptr, 0); }
    Result<> AddForceAt(Entity entity, Vec2 force, Vec2 point) { return Push(entity, false, force, &point, 0); }
    Result<> AddTorque(Entity entity, float torque) { return Push(entity, false, {}, nullptr, torque); }

    /// A hinge's angle, a slider's travel or a distance. It is zero until the joint has taken hold.
    Result<float> JointPosition(Entity entity) const {
        float position = 0;
        XG_TRY(table->jointPosition(id, entity, &position));
        return position;
    }

    bool IsAwake(Entity entity) const { return common->isAwake(id, entity); }
    /// Wakes the bodies in and beside a rectangle of the world, as is needed where terrain changes. It changes state.
    Result<> Wake(Vec2 min, Vec2 max) { return Check(table->wake(id, min, max)); }

    /// Adds every shape and joint to the world's DebugDraw.
    void DrawDebug() const { common->draw(id); }

    /// Add it after the world's. The snapshotter must be destroyed first.
    Result<> AddSectionTo(Snapshotter& snapshotter) { return Check(common->addSection(id, snapshotter.Id())); }

private:
    Physics2D() = default;

    Result<> Push(Entity entity, bool isImpulse, Vec2 linear, const Vec2* point, float angular) {
        return Check(table->push(id, entity, isImpulse, linear, point, angular));
    }

    Module module;
    const PhysicsTable* common = nullptr;
    const Physics2DTable* table = nullptr;
    PhysicsId id{};
};

} // namespace xg
