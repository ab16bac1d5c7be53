#pragma once

#include <xg/base/ids.h>
#include <xg/math/vector.h>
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
    /// Where a loop goes back to, and the sample after its last. With both zero, the file's own loop points are used,
    /// or else the whole sound. An end of zero is the end of the sound.
    XG_FIELD() uint32_t loopStart = 0, loopEnd = 0;
    /// Each entity's pitch differs by up to this share, either way.
    XG_FIELD(range=(0, 0.9)) float pitchVariation = 0;
    XG_FIELD(range=(0, 1)) float faded = 0; ///< from 0, at full volume, to 1, silent
    /// How much `faded` grows in a second. A source that has faded out pauses, and is at full volume again.
    XG_FIELD() float fadeRate = 0;
    Reserved<8> reserved{};

    /// Plays, from silence unless it was playing.
    void FadeIn(float seconds) {
        if (!playing || time == 0) faded = 1;
        playing = true;
        fadeRate = -1 / Max(seconds, kShortestFade);
    }
    /// It pauses once it is silent.
    void FadeOut(float seconds) { fadeRate = playing ? 1 / Max(seconds, kShortestFade) : 0; }

    static constexpr float kShortestFade = 1e-3f;
};

/// What the game does to a bus while this entity exists. The player's own volumes come on top.
XG_STRUCT() struct AudioBus {
    XG_FIELD() Text bus; ///< none means "effects"; "master" is all of them
    XG_FIELD(range=(0, 4)) float volume = 1;
    /// Muffles what is higher than this many hertz. Zero leaves the sound as it is.
    XG_FIELD(range=(0, 20000)) float lowPass = 0;
    /// While a sound is heard on that bus, this one drops to `duckTo` of its volume.
    XG_FIELD() Text duckedBy;
    XG_FIELD(range=(0, 1)) float duckTo = 0.3f;
    XG_FIELD(range=(0, 10)) float duckSeconds = 0.1f, recoverSeconds = 0.6f;
    Reserved<32> reserved{};
};

XG_ENUM() enum class ReverbKind : uint8_t { Room, StoneRoom, Corridor, Hall, Cave, Arena, Forest, Underwater };

/// A box around its entity. While the listener is inside, sounds that have a place, and those on "effects", echo.
XG_STRUCT() struct ReverbZone {
    XG_FIELD() Vec3 size = {10, 10, 10};
    /// The echo dies away over this many metres outside the box.
    XG_FIELD(range=(0, 1000)) float blend = 2;
    XG_FIELD() ReverbKind kind = ReverbKind::Room;
    XG_FIELD(range=(0, 1)) float amount = 1;
    Reserved<32> reserved{};
};

/// Hears from its entity's place, facing -Z. With none, the ears are at the origin.
XG_STRUCT() struct AudioListener {};

/// The "audio" of project.json.
XG_STRUCT() struct AudioConfig {
    XG_FIELD() bool enabled = false;
    XG_FIELD(range=(1, 256)) uint32_t voices = 64; ///< past this, the least audible sounds go on silently
    Reserved<16> reserved{};
};

} // namespace xg

#include <xg/audio/components.generated.h>
