#pragma once

#include <xg/base/ids.h>
#include <xg/reflect/annotations.h>
#include <xg/reflect/pools.h>

namespace xg {

struct Sound;

/// Its `time` and `playing` follow the ticks, not the device, so they are the same with no device at all.
XG_STRUCT() struct AudioSource {
    XG_FIELD() AssetRef<Sound> sound;
    XG_FIELD() Text bus; ///< none means "effects"
    XG_FIELD(range=(0, 4)) float volume = 1;
    XG_FIELD(range=(0.1, 8)) float pitch = 1;
    XG_FIELD() bool loop = false;
    XG_FIELD() bool stream = false;                ///< decodes as it plays, for music
    XG_FIELD() bool positional = true;             ///< comes from the entity's place, if it has one
    XG_FIELD(range=(0.01, 10000)) float radius = 4; ///< full volume within this; half at twice the distance
    XG_FIELD(meta=Replicated) bool playing = true; ///< false pauses; it turns false at the end, and rewinds
    XG_FIELD() double time = 0;                    ///< seconds into the sound; write it to seek
    Reserved<32> reserved{};
};

/// Hears from its entity's place, facing -Z. With none, the ears are at the origin.
XG_STRUCT() struct AudioListener {};

/// The "audio" of project.json.
XG_STRUCT() struct AudioConfig {
    XG_FIELD() bool enabled = false;
    XG_FIELD(range=(1, 256)) uint32_t voices = 64; ///< past this, the oldest one-off sound makes way
    Reserved<16> reserved{};
};

} // namespace xg

#include <xg/audio/components.generated.h>
