#include "flat_queries.h"
#include "flat_shape.h"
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
        FlatShape::Register();
    });
}

template <class Work>
Code With(PhysicsId id, Work work) {
    auto* link = static_cast<WorldLink*>(xg_handle_find(kHandleKind, static_cast<uint64_t>(id)));
    if (!link) return Fail(Code::InvalidHandle, "the physics is null or destroyed");
    return Guard([&] { return work(*link); });
}

Code Open(ecs::WorldId world, const PhysicsConfig& config, WorkerPoolId pool, float pixelsPerMetre, PhysicsId* id) {
    if (config.maxBodies == 0 || config.maxBodies > JPH::BodyID::cMaxBodyIndex || !IsSane(config.gravity))
        return Fail(Code::InvalidArgument, "physics needs finite gravity, and room for 1 to 8,388,607 bodies");
    StartJolt();
    *id = PhysicsId{xg_handle_create(kHandleKind, new WorldLink(world, config, pool, pixelsPerMetre))};
    return Code::Ok;
}

template <class Work>
Code WithFlat(PhysicsId id, Work work) {
    return With(id, [&](WorldLink& link) -> Code {
        if (!link.flat) return Fail(Code::InvalidHandle, "the physics is not 2D");
        return Guard([&] { return work(link); });
    });
}

FlatQueries QueriesOf(WorldLink& link) { return {*link.simulation, link.world, link.flat->pixels}; }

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
    .create = [](ecs::WorldId world, Sized<const PhysicsConfig> given, WorkerPoolId pool,
                 PhysicsId* id) { return Guard([&] { return Open(world, given.Read(), pool, 0, id); }); },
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
    .draw =
        [](PhysicsId id) {
            return With(id, [](WorldLink& link) {
                if (link.flat) return QueriesOf(link).Draw();
                link.simulation->Draw(link.world);
            });
        },
    .addSection =
        [](PhysicsId id, SnapshotterId snapshotter) {
            return With(id, [&](WorldLink& link) {
                const SnapshotSection section =
                    link.flat ? MakeSection("physics2d", 1, Section{id}) : MakeSection("physics", 2, Section{id});
                return xg_snapshotter_add(snapshotter, &section);
            });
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

constexpr Physics2DTable kFlatTable{
    .create =
        [](ecs::WorldId world, Sized<const Physics2DConfig> given, WorkerPoolId pool, PhysicsId* id) {
            return Guard([&]() -> Code {
                const Physics2DConfig config = given.Read();
                const float pixels = config.pixelsPerMetre;
                if (!(pixels >= 0.01f && pixels <= 10000))
                    return Fail(Code::InvalidArgument, "pixelsPerMetre is 0.01 to 10000, not {}", pixels);
                return Open(world, {true, Deep(config.gravity / pixels), config.maxBodies, config.passThrough}, pool,
                            pixels, id);
            });
        },
    .contacts =
        [](PhysicsId id, Span<const Contact2D>* contacts) {
            return WithFlat(id, [&](WorldLink& link) { *contacts = link.flat->Contacts(); });
        },
    .cast =
        [](PhysicsId id, const Collider2D* shape, Vec2 from, float angle, Vec2 travel, const PhysicsFilter* filter,
           PhysicsHit2D* hit) {
            return WithFlat(id, [&](WorldLink& link) -> Code {
                XG_TRY_ASSIGN(*hit, QueriesOf(link).Cast(shape, from, angle, travel, *filter));
                return Code::Ok;
            });
        },
    .overlap =
        [](PhysicsId id, const Collider2D* shape, Vec2 place, float angle, const PhysicsFilter* filter,
           Array<Entity>* found) {
            return WithFlat(
                id, [&](WorldLink& link) { return QueriesOf(link).Overlap(shape, place, angle, *filter, *found); });
        },
    .push =
        [](PhysicsId id, Entity entity, bool isImpulse, Vec2 linear, const Vec2* point, float angular) {
            return WithFlat(id, [&](WorldLink& link) {
                const float pixels = link.flat->pixels;
                return link.Apply(entity, {isImpulse,
                                           Deep(linear / pixels),
                                           {0, 0, angular / (pixels * pixels)},
                                           point != nullptr,
                                           point ? Deep(*point / pixels) : Vec3{}});
            });
        },
    .jointPosition =
        [](PhysicsId id, Entity entity, float* position) {
            return WithFlat(id, [&](WorldLink& link) -> Code {
                const std::optional<Joint> joint = link.flat->JointOf(entity);
                if (!joint) return Fail(Code::InvalidArgument, "entity {} has no Joint2D", entity);
                *position =
                    link.simulation->JointPosition(entity) * (joint->kind == JointKind::Hinge ? 1 : link.flat->pixels);
                return Code::Ok;
            });
        },
    .wake = [](PhysicsId id, Vec2 min,
               Vec2 max) { return WithFlat(id, [&](WorldLink& link) { return QueriesOf(link).Wake(min, max); }); },
};

} // namespace
} // namespace xg::physics

XG_MODULE(physics, xg::physics::kTable, xg::physics::kFlatTable)
