#define AL_ALEXT_PROTOTYPES
#include "voice.h"

#include <AL/alext.h>

#include <cmath>

namespace xg::audio {

Voice::Voice() {
    alGenSources(1, &source);
    alGenBuffers(1, &buffer);
    alSourcef(source, AL_MAX_GAIN, 4);
}

Voice::~Voice() {
    Stop();
    alDeleteSources(1, &source);
    alDeleteBuffers(1, &buffer);
}

ALsizei AL_APIENTRY Voice::Supply(void* self, void* samples, ALsizei bytes) noexcept {
    Voice& voice = *static_cast<Voice*>(self);
    std::unique_lock reading(voice.settingsLock);
    const Loop loop = voice.loop;
    const float lowPass = voice.lowPass;
    reading.unlock();

    const std::lock_guard playing(voice.playheadLock);
    if (!voice.playhead) return 0;
    const Span<float> wanted(static_cast<float*>(samples), static_cast<size_t>(bytes) / sizeof(float));
    return static_cast<ALsizei>(voice.playhead->Fill(wanted, loop, lowPass) * sizeof(float));
}

void Voice::Play(Recording recording, double fromSeconds, const VoiceSettings& settings) {
    Stop();
    // A sound with no place goes straight to the speakers, past the filters that place sounds for headphones. OpenAL
    // does that only for two channels.
    const bool hasPlace = settings.position.has_value();
    const int channels = hasPlace ? recording.channels : 2, rate = recording.rate;
    {
        const std::lock_guard lock(playheadLock);
        playhead.emplace(std::move(recording), std::llround(fromSeconds * rate), channels);
    }
    alBufferCallbackSOFT(buffer, channels == 1 ? AL_FORMAT_MONO_FLOAT32 : AL_FORMAT_STEREO_FLOAT32, rate, Supply, this);
    alSourcei(source, AL_BUFFER, static_cast<ALint>(buffer));
    alSourcei(source, AL_SOURCE_RELATIVE, !hasPlace);
    alSourcei(source, AL_SOURCE_SPATIALIZE_SOFT, hasPlace);
    alSourcei(source, AL_DIRECT_CHANNELS_SOFT, hasPlace ? AL_FALSE : AL_REMIX_UNMATCHED_SOFT);
    Apply(settings);
    alSourcePlay(source);
}

void Voice::Apply(const VoiceSettings& settings) {
    const Vec3 position = settings.position.value_or(Vec3{});
    alSourcef(source, AL_GAIN, settings.gain);
    alSourcef(source, AL_PITCH, settings.pitch);
    alSourcef(source, AL_REFERENCE_DISTANCE, settings.radius);
    alSourcefv(source, AL_POSITION, &position.x);
    if (std::exchange(reverb, settings.reverb) != settings.reverb)
        alSource3i(source, AL_AUXILIARY_SEND_FILTER, static_cast<ALint>(reverb), 0, AL_FILTER_NULL);
    const std::lock_guard lock(settingsLock);
    loop = settings.loop;
    lowPass = settings.lowPass / settings.pitch; // the filter comes before the change of pitch
}

void Voice::Stop() {
    alSourceStop(source);
    alSourcei(source, AL_BUFFER, 0);
    const std::lock_guard lock(playheadLock);
    playhead.reset();
}

bool Voice::IsPlaying() const {
    ALint state = AL_STOPPED;
    alGetSourcei(source, AL_SOURCE_STATE, &state);
    return state == AL_PLAYING;
}

} // namespace xg::audio
