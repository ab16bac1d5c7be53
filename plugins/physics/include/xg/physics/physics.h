// Rigid bodies and characters for one world. The components are the interface; this adds stepping, events and queries.
#pragma once

#include <xg/ecs/world.h>
#include <xg/physics/components.h>
#include <xg/platform/module.h>
#include <xg/reflect/snapshot.h>
#include <xg/scene/components.h>
#include <xg/tasks/worker_pool.h>

namespace xg {

enum class PhysicsId : uint64_t {};

XG_STRUCT(unregistered) struct PhysicsFilter {
    XG_FIELD() uint32_t layers = UINT32_MAX; ///< a bit for each
    XG_FIELD() Entity ignore;
    XG_FIELD() bool triggers = false;
    Reserved<16> reserved{};
};

XG_STRUCT(unregistered) struct PhysicsHit {
    XG_FIELD() Entity entity; ///< null for a miss
    XG_FIELD() Vec3 point, normal;
    XG_FIELD() float distance = 0;
    XG_FIELD() alignas(8) Entity part; ///< the entity with the Collider, which in a compound body may be a child
    Reserved<8> reserved{};

    explicit operator bool() const { return static_cast<bool>(entity); }
};

/// Where one query should take a body to be, in the world.
struct BodyPlace {
    Entity entity;
    Vec3 position;
    Quat rotation;
};

/// What the physics module offers.
struct PhysicsTable {
    static constexpr const char* kInterfaceName = "xg.Physics";
    uint32_t size = sizeof(PhysicsTable);
    Code (*create)(ecs::WorldId world, Sized<const PhysicsConfig> config, WorkerPoolId pool,
                   PhysicsId* physics) = nullptr;
    void (*destroy)(PhysicsId physics) = nullptr;
    Code (*step)(PhysicsId physics, float seconds) = nullptr;
    Code (*contacts)(PhysicsId physics, Span<const Contact>* contacts) = nullptr;
    /// With no shape it casts a ray.
    Code (*cast)(PhysicsId physics, const Collider* shape, const Transform* from, Vec3 travel,
                 const PhysicsFilter* filter, PhysicsHit* hit) = nullptr;
    Code (*overlap)(PhysicsId physics, const Collider* shape, const Transform* place, const PhysicsFilter* filter,
                    Array<Entity>* found) = nullptr;
    bool (*isAwake)(PhysicsId physics, Entity entity) = nullptr;
    Code (*draw)(PhysicsId physics) = nullptr;
    Code (*addSection)(PhysicsId physics, SnapshotterId snapshotter) = nullptr;
    Code (*stepCharacter)(PhysicsId physics, Entity entity, float seconds) = nullptr;
    Code (*rebuild)(PhysicsId physics, FunctionRef<void()> prepare) = nullptr;
    /// An impulse or a force, of which the linear part acts at `point`, or at the centre of mass when that is null.
    Code (*push)(PhysicsId physics, Entity entity, bool isImpulse, Vec3 linear, const Vec3* point,
                 Vec3 angular) = nullptr;
    Code (*jointPosition)(PhysicsId physics, Entity entity, float* position) = nullptr;
    Code (*castRayAmong)(PhysicsId physics, Span<const BodyPlace> places, Vec3 from, Vec3 travel,
                         const PhysicsFilter* filter, PhysicsHit* hit) = nullptr;
};

/// Queries see the bodies as the latest step left them. Several threads may query at once.
class Physics {
public:
    Physics(Physics&& other) noexcept
        : module(std::move(other.module)), table(other.table), id(std::exchange(other.id, {})) {}
    ~Physics() {
        if (id != PhysicsId()) table->destroy(id);
    }

    /// The world and the pool must outlive it. With no pool it steps on the caller's thread.
    static Result<Physics> Create(ecs::World& world, const PhysicsConfig& config = {}, WorkerPoolId pool = {}) {
        Physics physics;
        XG_TRY_ASSIGN(physics.module, Module::Load("physics"));
        XG_TRY_ASSIGN(physics.table, physics.module.Find<PhysicsTable>());
        XG_TRY(physics.table->create(world.Id(), &config, pool, &physics.id));
        return physics;
    }

    /// Takes in what changed in the world, simulates, and writes back what moved. An Engine calls it after each tick's
    /// modules. A component that makes no sense is logged, and has no body until it changes.
    Result<> Step(float seconds) { return Check(table->step(id, seconds)); }

    /// Walks one character while all else stands still, as when a client repeats its own ticks.
    Result<> StepCharacter(Entity entity, float seconds) { return Check(table->stepCharacter(id, entity, seconds)); }

    /// Makes anew, at once, each body that is not as its components say. If there is any, it first calls `prepare`,
    /// which may change more of them. An Engine calls it when the world has taken new content.
    Result<> Rebuild(FunctionRef<void()> prepare = {}) { return Check(table->rebuild(id, prepare)); }

    /// What began and ended in the latest step, sorted by entity.
    Span<const Contact> Contacts() const {
        Span<const Contact> contacts;
        table->contacts(id, &contacts);
        return contacts;
    }

    /// The first thing along the way from `from` to `from + travel`.
    PhysicsHit CastRay(Vec3 from, Vec3 travel, const PhysicsFilter& filter = {}) const {
        PhysicsHit hit;
        const Transform start{from};
        table->cast(id, nullptr, &start, travel, &filter, &hit);
        return hit;
    }
    /// The same for a shape, which may not be a Shape::Mesh or a height field.
    Result<PhysicsHit> CastShape(const Collider& shape, const Transform& from, Vec3 travel,
                                 const PhysicsFilter& filter = {}) const {
        PhysicsHit hit;
        XG_TRY(table->cast(id, &shape, &from, travel, &filter, &hit));
        return hit;
    }
    /// A ray, as if these bodies were in other places. It moves nothing, and skips an entity that has no body.
    PhysicsHit CastRayAmong(Span<const BodyPlace> places, Vec3 from, Vec3 travel,
                            const PhysicsFilter& filter = {}) const {
        PhysicsHit hit;
        table->castRayAmong(id, places, from, travel, &filter, &hit);
        return hit;
    }
    /// Replaces the contents of `found`, which come by rising index.
    Result<> Overlap(const Collider& shape, const Transform& place, Array<Entity>& found,
                     const PhysicsFilter& filter = {}) const {
        return Check(table->overlap(id, &shape, &place, &filter, &found));
    }

    // For a dynamic body, in world space. An impulse changes its velocities at once. A force acts over the next step.
    Result<> AddImpulse(Entity entity, Vec3 impulse) { return Push(entity, true, impulse, nullptr, {}); }
    Result<> AddImpulseAt(Entity entity, Vec3 impulse, Vec3 point) { return Push(entity, true, impulse, &point, {}); }
    Result<> AddAngularImpulse(Entity entity, Vec3 impulse) { return Push(entity, true, {}, nullptr, impulse); }
    Result<> AddForce(Entity entity, Vec3 force) { return Push(entity, false, force, nullptr, {}); }
    Result<> AddForceAt(Entity entity, Vec3 force, Vec3 point) { return Push(entity, false, force, &point, {}); }
    Result<> AddTorque(Entity entity, Vec3 torque) { return Push(entity, false, {}, nullptr, torque); }

    /// A hinge's angle, a slider's travel, a cone's lean or a distance. It is zero until the joint has taken hold.
    Result<float> JointPosition(Entity entity) const {
        float position = 0;
        XG_TRY(table->jointPosition(id, entity, &position));
        return position;
    }

    bool IsAwake(Entity entity) const { return table->isAwake(id, entity); }

    /// Adds every shape and joint to the world's DebugDraw.
    void DrawDebug() const { table->draw(id); }

    /// Add it after the world's. The snapshotter must be destroyed first.
    Result<> AddSectionTo(Snapshotter& snapshotter) { return Check(table->addSection(id, snapshotter.Id())); }

private:
    Physics() = default;

    Result<> Push(Entity entity, bool isImpulse, Vec3 linear, const Vec3* point, Vec3 angular) {
        return Check(table->push(id, entity, isImpulse, linear, point, angular));
    }

    Module module;
    const PhysicsTable* table = nullptr;
    PhysicsId id{};
};

} // namespace xg

#include <xg/physics/physics.generated.h>
