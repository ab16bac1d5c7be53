#include "world_link.h"

#include <Jolt/Core/Factory.h>
#include <Jolt/RegisterTypes.h>

namespace xg::physics {
namespace {

constexpr uint64_t kHandleKind = HashName("xg::PhysicsId");

void IgnoreTrace(const char*, ...) {}

/// The module and Jolt's factory stay for good, because a world may hold resources that this code must destroy.
void StartJolt() {
    static std::once_flag started;
    std::call_once(started, [] {
        JPH::Trace = IgnoreTrace; // Jolt's default Trace stops the program
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory();
        JPH::RegisterTypes();
    });
}

template <class Work>
Code With(PhysicsId id, Work work) {
    auto* link = static_cast<WorldLink*>(xg_handle_find(kHandleKind, static_cast<uint64_t>(id)));
    if (!link) return Fail(Code::InvalidHandle, "the physics is null or destroyed");
    return Guard([&] { return work(*link); });
}

struct Section {
    PhysicsId id;

    Code Capture(const SnapshotWriter& writer) const {
        return With(id, [&](WorldLink& link) { return link.simulation->Capture(writer); });
    }
    Code Prepare(const SnapshotReader& reader) const {
        return With(id, [&](WorldLink& link) { return link.Prepare(reader); });
    }
    Code Commit(const SnapshotReader&) const {
        return With(id, [](WorldLink& link) { link.Adopt(); });
    }
};

constexpr PhysicsTable kTable{
    .create =
        [](ecs::WorldId world, Sized<const PhysicsConfig> given, WorkerPoolId pool, PhysicsId* id) {
            return Guard([&]() -> Code {
                const PhysicsConfig config = given.Read();
                if (config.maxBodies == 0 || config.maxBodies > JPH::BodyID::cMaxBodyIndex || !IsSane(config.gravity))
                    return Fail(Code::InvalidArgument,
                                "physics needs finite gravity, and room for 1 to 8,388,607 bodies");
                StartJolt();
                *id = PhysicsId{xg_handle_create(kHandleKind, new WorldLink(world, config, pool))};
                return Code::Ok;
            });
        },
    .destroy =
        [](PhysicsId id) { delete static_cast<WorldLink*>(xg_handle_destroy(kHandleKind, static_cast<uint64_t>(id))); },
    .step = [](PhysicsId id, float seconds) { return With(id, [&](WorldLink& link) { return link.Step(seconds); }); },
    .contacts =
        [](PhysicsId id, Span<const Contact>* contacts) {
            return With(id, [&](WorldLink& link) { *contacts = link.simulation->contacts; });
        },
    .cast =
        [](PhysicsId id, const Collider* shape, const Transform* from, Vec3 travel, const PhysicsFilter* filter,
           PhysicsHit* hit) {
            return With(id, [&](WorldLink& link) -> Code {
                XG_TRY_ASSIGN(*hit, link.simulation->Cast(shape, *from, travel, *filter));
                return Code::Ok;
            });
        },
    .overlap =
        [](PhysicsId id, const Collider* shape, const Transform* place, const PhysicsFilter* filter,
           Array<Entity>* found) {
            return With(id, [&](WorldLink& link) { return link.simulation->Overlap(*shape, *place, *filter, *found); });
        },
    .isAwake =
        [](PhysicsId id, Entity entity) {
            bool awake = false;
            With(id, [&](WorldLink& link) {
                const uint32_t slot = link.simulation->SlotOf(entity);
                awake = slot != Simulation::kNoSlot && link.simulation->Find(link.simulation->IdOf(slot))->IsActive();
            });
            return awake;
        },
    .draw = [](PhysicsId id) { return With(id, [](WorldLink& link) { link.simulation->Draw(link.world); }); },
    .addSection =
        [](PhysicsId id, SnapshotterId snapshotter) {
            const SnapshotSection section = MakeSection("physics", 2, Section{id});
            return xg_snapshotter_add(snapshotter, &section);
        },
    .stepCharacter =
        [](PhysicsId id, Entity entity, float seconds) {
            return With(id, [&](WorldLink& link) { return link.StepCharacter(entity, seconds); });
        },
    .rebuild =
        [](PhysicsId id, FunctionRef<void()> prepare) {
            return With(id, [&](WorldLink& link) { return link.Rebuild(prepare); });
        },
    .push =
        [](PhysicsId id, Entity entity, bool isImpulse, Vec3 linear, const Vec3* point, Vec3 angular) {
            const Push push{isImpulse, linear, angular, point != nullptr, point ? *point : Vec3{}};
            return With(id, [&](WorldLink& link) { return link.Apply(entity, push); });
        },
    .jointPosition =
        [](PhysicsId id, Entity entity, float* position) {
            return With(id, [&](WorldLink& link) -> Code {
                if (!ecs::Entities(link.world.Id()).Has<Joint>(entity))
                    return Fail(Code::InvalidArgument, "entity {} has no Joint", entity);
                *position = link.simulation->JointPosition(entity);
                return Code::Ok;
            });
        },
    .castRayAmong =
        [](PhysicsId id, Span<const BodyPlace> places, Vec3 from, Vec3 travel, const PhysicsFilter* filter,
           PhysicsHit* hit) {
            return With(id, [&](WorldLink& link) -> Code {
                XG_TRY_ASSIGN(*hit, link.simulation->CastRayAmong(places, from, travel, *filter));
                return Code::Ok;
            });
        },
};

} // namespace
} // namespace xg::physics

XG_MODULE(physics, xg::physics::kTable)
