#include "driven.h"

#include <xg/base/log.h>
#include <xg/gameplay/blend.h>
#include <xg/gameplay/field_clip.h>
#include <xg/math.h>
#include <xg/reflect/dynamic_object.h>
#include <xg/scene/membership.h>

#include <map>

namespace xg::gameplay {
namespace {

template <class... Types>
bool IsOneOf(const TypeDesc* type) {
    return (xg_type_same(type, DescOf<Types>()) || ...);
}

/// Gives the component to write, or null.
using ComponentFinder = FunctionRef<void*(const TypeSchema& schema)>;

Result<> ApplyTrack(const Pools& pools, TypeRegistryId types, ComponentFinder find, FieldTrack track, float time) {
    const Span<const FieldKey> keys = pools.Read(track.keys);
    if (keys.empty()) return {};
    const StringView component = pools.Read(track.component), path = pools.Read(track.field);
    const TypeSchema* schema = xg_types_find(types, component);
    const TypeDesc* type = schema ? schema->desc : nullptr;
    void* field = schema ? xg_object_find(&type, find(*schema), path) : nullptr;
    if (!field) return Fail(Code::NotFound, "it has no {} with a field {}", component, path);

    size_t at = 0;
    while (at + 1 < keys.size() && keys[at + 1].time <= time) ++at;
    const FieldKey from = keys[at], to = keys[Min(at + 1, keys.size() - 1)];
    const JsonOptions options{.file = path, .pools = pools.Id()};
    XG_TRY(xg_json_read(type, field, pools.Read(from.value), &options));
    if (time <= from.time || to.time <= from.time) return {};
    if (!IsOneOf<float, double, Vec2, Vec3, Vec4, Color, Quat>(type)) return {};
    alignas(Vec4) alignas(double) uint8_t next[sizeof(Vec4)];
    XG_TRY(xg_object_construct(type, next));
    XG_TRY(xg_json_read(type, next, pools.Read(to.value), &options));
    xg_value_blend(type, field, field, next, (time - from.time) / (to.time - from.time));
    return {};
}

Result<> Pose(ecs::World& world, TypeRegistryId types, Entity entity, List<FieldTrack> tracks, float time) {
    const Pools& pools = world.Get<Pools>();
    const auto find = [&](const TypeSchema& schema) { return xg_ecs_write(world.Id(), entity, &schema.info); };
    for (const FieldTrack& track : pools.Read(tracks)) XG_TRY(ApplyTrack(pools, types, find, track, time));
    return {};
}

float LengthOf(const FieldClip& clip, const Pools& pools) {
    float length = 0;
    for (const FieldTrack& track : pools.Read(clip.tracks))
        for (const FieldKey& key : pools.Read(track.keys)) length = Max(length, key.time);
    return length;
}

} // namespace

void DriveFieldClips(ecs::World& world, TypeRegistryId types, const DrivenValues& values) {
    const Pools& pools = world.Get<Pools>();
    ecs::Entities(world.Id()).ForEach<ecs::With<SceneMember>>([&](Entity entity, const FieldClip& clip) {
        if (!clip.playing && clip.time == 0) return; // it has set nothing yet
        std::map<const TypeSchema*, DynamicObject> posed;
        const auto find = [&](const TypeSchema& schema) -> void* {
            const auto [known, isNew] = posed.try_emplace(&schema);
            if (isNew && (schema.desc->construct || schema.desc->prototype)) {
                DynamicObject given(schema);
                if (values.readContent(entity, &schema.info, given.Data())) known->second = std::move(given);
            }
            return known->second.Data();
        };
        // A track that fails sets nothing, and the next update reports it.
        for (const FieldTrack& track : pools.Read(clip.tracks)) (void)ApplyTrack(pools, types, find, track, clip.time);
        for (const auto& [schema, value] : posed)
            if (value) values.drive(entity, &schema->info, value.Data());
    });
}

} // namespace xg::gameplay

using namespace xg;

Code xg_field_clips_update(ecs::WorldId id, TypeRegistryId types, float seconds) {
    if (!xg_ecs_world_executor(id)) return Fail(Code::InvalidHandle, "the world is null or destroyed");
    return Guard([&] {
        ecs::World world(id);
        ecs::Entities(id).ForEach([&](Entity entity, FieldClip& clip) {
            if (!clip.playing) return;
            const float length = gameplay::LengthOf(clip, world.Get<Pools>()), time = clip.time + seconds * clip.speed;
            clip.time = clip.loop && length > 0 ? time - Floor(time / length) * length : Min(time, length);
            const Result<> posed = gameplay::Pose(world, types, entity, clip.tracks, clip.time);
            if (!posed) LogError("the FieldClip of entity {} is stopped: {}", entity, posed.Message());
            if (!posed || (!clip.loop && time >= length)) clip.playing = false;
        });
    });
}

Code xg_field_clip_pose(ecs::WorldId id, TypeRegistryId types, Entity entity, float time) {
    const auto* clip = static_cast<const FieldClip*>(xg_ecs_read(id, entity, &TypeOf<FieldClip>()));
    if (!clip) return Fail(Code::NotFound, "entity {} has no FieldClip", entity);
    ecs::World world(id);
    return Guard([&] { return gameplay::Pose(world, types, entity, clip->tracks, time); });
}
