// Sound, for scripts.
#pragma once

#include <xg/audio/audio.h>

namespace xg {

/// How a sound is played.
XG_STRUCT(unregistered) struct SoundOptions {
    XG_FIELD() float volume = 1;
    XG_FIELD() float pitch = 1;
    XG_FIELD() float radius = 4; ///< as in AudioSource

    PlayOptions OnBus(StringView bus) const { return {bus.empty() ? PlayOptions().bus : bus, volume, pitch, radius}; }
};

/// Sounds that play once, and are no part of the simulation.
XG_STRUCT(extends=Audio) struct AudioMethods {
    /// Plays the sound once, by default on the bus "effects". False when the sound cannot be read.
    XG_METHOD() static bool Play(Audio& audio, AssetRef<Sound> sound, const SoundOptions& options = {},
                                 StringView bus = {}) {
        return audio.Play(sound, options.OnBus(bus));
    }
    /// As Play, from a place in the world.
    XG_METHOD() static bool PlayAt(Audio& audio, AssetRef<Sound> sound, Vec3 position, const SoundOptions& options = {},
                                   StringView bus = {}) {
        return audio.PlayAt(sound, position, options.OnBus(bus));
    }
    /// Sets the volume of a bus, which may have any name. Every bus passes through "master".
    XG_METHOD() static void SetVolume(Audio& audio, StringView bus, float volume) { audio.SetVolume(bus, volume); }
    /// The volume of a bus, which starts at 1.
    XG_METHOD() static float Volume(const Audio& audio, StringView bus) { return audio.Volume(bus); }
};

} // namespace xg

#include "audio_methods.generated.h"
