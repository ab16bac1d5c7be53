#include <scene/internal/jumps.h>
#include <xg/ecs/pending.h>
#include <xg/scene/smoothing.h>

#include <unordered_map>

namespace xg::scene {
namespace {

/// From an entity's real pose to the one that is drawn. The turn is about the entity's own origin.
struct DrawnOffset {
    Vec3 shift;
    Quat turn;
    float secondsLeft = 0;
    uint32_t jumps = 0;
};

/// A resource, and no part of the state.
struct DrawnOffsets {
    std::unordered_map<uint64_t, DrawnOffset> byEntity;
    /// The same entities, in the order in which they were corrected.
    std::vector<Entity> entities;
};

uint32_t JumpCountOf(ecs::World& world, Entity entity) {
    const Jumps* jumps = world.Find<Jumps>();
    return jumps ? jumps->CountOf(entity) : 0;
}

void AddCorrection(ecs::World& world, const PoseBeforeCorrection& before, const Mat4& now, float seconds,
                   float furthest) {
    auto& offsets = world.Get<DrawnOffsets>();
    const auto [entry, isNew] = offsets.byEntity.try_emplace(BitCast<uint64_t>(before.entity));
    if (isNew) offsets.entities.push_back(before.entity);
    DrawnOffset& offset = entry->second;
    const uint32_t jumps = JumpCountOf(world, before.entity);
    if (offset.jumps != jumps) offset = {};

    const Transform was = Transform::FromMatrix(before.matrix), is = Transform::FromMatrix(now);
    offset = {offset.shift + was.position - is.position, Normalize(offset.turn * was.rotation * Inverse(is.rotation)),
              seconds, jumps};
    const bool glides = Length(offset.shift) <= furthest && IsFinite(Dot(offset.turn, offset.turn));
    if (!glides) offset = {};
}

} // namespace
} // namespace xg::scene

using namespace xg;

Code xg_scene_note_poses(ecs::WorldId world, Entity root, Array<PoseBeforeCorrection>* poses) {
    return Guard([&]() -> Result<> {
        XG_TRY(ecs::ExpectAlive(world, root));
        const ecs::Entities entities(world);
        Array<Entity> children;
        for (std::vector<Entity> waiting = {root}; !waiting.empty();) {
            const Entity next = waiting.back();
            waiting.pop_back();
            if (const Result<Mat4> matrix = ComputeWorldMatrix(entities, next)) poses->Push({next, *matrix});
            XG_TRY(GetChildren(entities, next, children));
            waiting.insert(waiting.end(), children.begin(), children.end());
        }
        return {};
    });
}

Code xg_scene_smooth_corrections(ecs::WorldId id, Span<const PoseBeforeCorrection> before, float seconds,
                                 float furthest) {
    return Guard([&]() -> Result<> {
        if (!(seconds >= 0) || !IsFinite(seconds) || !(furthest >= 0))
            return Fail(Code::InvalidArgument, "a correction cannot take {} seconds, over up to {}", seconds, furthest);
        ecs::World world(id);
        const ecs::Entities entities(id);
        for (const PoseBeforeCorrection& pose : before) {
            if (seconds == 0 || !entities.Has<Transform>(pose.entity)) continue;
            const Result<Mat4> now = ComputeWorldMatrix(entities, pose.entity);
            if (now && *now != pose.matrix) scene::AddCorrection(world, pose, *now, seconds, furthest);
        }
        return {};
    });
}

void xg_scene_fade_corrections(ecs::WorldId id, float seconds) {
    auto* offsets = ecs::World(id).Find<scene::DrawnOffsets>();
    if (!offsets) return;
    std::erase_if(offsets->entities, [&](Entity entity) {
        const auto entry = offsets->byEntity.find(BitCast<uint64_t>(entity));
        scene::DrawnOffset& offset = entry->second;
        if (offset.secondsLeft <= seconds) {
            offsets->byEntity.erase(entry);
            return true;
        }
        const float kept = 1 - seconds / offset.secondsLeft;
        offset.shift = offset.shift * kept;
        offset.turn = Slerp(Quat(), offset.turn, kept);
        offset.secondsLeft -= seconds;
        return false;
    });
}

void xg_scene_smoothed_entities(ecs::WorldId id, Span<const Entity>* entities) {
    const auto* offsets = ecs::World(id).Find<scene::DrawnOffsets>();
    *entities = offsets ? Span<const Entity>(offsets->entities) : Span<const Entity>();
}

void xg_scene_smoothed_pose(ecs::WorldId id, Entity entity, Mat4* matrix) {
    ecs::World world(id);
    const auto* offsets = world.Find<scene::DrawnOffsets>();
    if (!offsets) return;
    const auto entry = offsets->byEntity.find(BitCast<uint64_t>(entity));
    if (entry == offsets->byEntity.end() || entry->second.jumps != scene::JumpCountOf(world, entity)) return;
    const Vec3 position = matrix->Position() + entry->second.shift;
    *matrix = Mat4::Compose({}, entry->second.turn) * *matrix;
    matrix->columns[3] = {position.x, position.y, position.z, 1};
}
