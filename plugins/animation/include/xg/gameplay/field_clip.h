// A clip that animates any reflected fields of its own entity. The editor's timeline makes the keys.
#pragma once

#include <xg/ecs/world.h>
#include <xg/reflect/annotations.h>
#include <xg/reflect/type_registry.h>

namespace xg {

XG_STRUCT() struct FieldKey {
    XG_FIELD() float time = 0;
    XG_FIELD() Text value; ///< as JSON
};

/// Floats, vectors, colours and rotations blend between keys. Any other value holds until the next key.
XG_STRUCT() struct FieldTrack {
    XG_FIELD() Text component;      ///< its qualified name
    XG_FIELD() Text field;          ///< a path such as "viewport.x"
    XG_FIELD() List<FieldKey> keys; ///< by rising time
};

XG_STRUCT() struct FieldClip {
    XG_FIELD() bool playing = true;
    XG_FIELD() bool loop = true;
    XG_FIELD(range=(0, 100)) float speed = 1;
    XG_FIELD(tooltip="Seconds into the clip, which ends at its last key") float time = 0;
    XG_FIELD() List<FieldTrack> tracks;
    Reserved<16> reserved{};
};

} // namespace xg

/// Advances and applies each clip that is playing; an Engine calls it after each tick's modules. A clip that names a
/// field that its entity lacks, or has a key that the field cannot hold, is logged and stopped.
XG_API xg::Code xg_field_clips_update(xg::ecs::WorldId world, xg::TypeRegistryId types, float seconds);
/// Sets the fields as the entity's clip has them at that time, and leaves the clip as it is.
XG_API xg::Code xg_field_clip_pose(xg::ecs::WorldId world, xg::TypeRegistryId types, xg::Entity entity, float time);

#include <xg/gameplay/field_clip.generated.h>
