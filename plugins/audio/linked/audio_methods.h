// Sound, for scripts.
#pragma once

#include <xg/audio/audio.h>

namespace xg {

/// How a sound is played.
XG_STRUCT(unregistered) struct SoundOptions {
    XG_FIELD() float volume = 1;
    XG_FIELD() float pitch = 1;
    XG_FIELD() float radius = 4;         ///< as in AudioSource
    XG_FIELD() float pitchVariation = 0; ///< the pitch is chosen by chance, up to this share either way

    PlayOptions OnBus(StringView bus) const {
        return {bus.empty() ? PlayOptions().bus : bus, volume, pitch, radius, pitchVariation};
    }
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

inline Result<AudioSource*> AudioSourceOf(ecs::World& world, Entity entity) {
    if (AudioSource* source = world.Get<ecs::Entities>().Get<AudioSource>(entity)) return source;
    return Fail(Code::NotFound, "the entity has no AudioSource to fade");
}

XG_STRUCT(extends=ecs::World) struct FadeMethods {
    /// Plays the entity's AudioSource, rising to its volume over these seconds.
    XG_METHOD() static Result<> FadeInSound(ecs::World& world, Entity entity, float seconds) {
        XG_TRY_ASSIGN(AudioSource * source, AudioSourceOf(world, entity));
        source->FadeIn(seconds);
        return {};
    }
    /// Lowers the entity's AudioSource to silence over these seconds, and then pauses it.
    XG_METHOD() static Result<> FadeOutSound(ecs::World& world, Entity entity, float seconds) {
        XG_TRY_ASSIGN(AudioSource * source, AudioSourceOf(world, entity));
        source->FadeOut(seconds);
        return {};
    }
    /// Fades one AudioSource out and another in. Together they stay as loud as one.
    XG_METHOD() static Result<> CrossFadeSounds(ecs::World& world, Entity from, Entity to, float seconds) {
        XG_TRY(AudioSourceOf(world, to));
        XG_TRY(FadeOutSound(world, from, seconds));
        return FadeInSound(world, to, seconds);
    }
};

} // namespace xg

#include "audio_methods.generated.h"
