// One sound that the device is playing. The device's thread asks for its samples, so no tick decodes any.
#pragma once

#include "playhead.h"

#include <AL/al.h>

namespace xg::audio {

struct VoiceSettings {
    float gain = 1, pitch = 1, radius = 1;
    float lowPass = 0; ///< in hertz; zero for none
    Loop loop;
    std::optional<Vec3> position;
    ALuint reverb = 0; ///< the effect slot that it feeds, if any
};

class Voice {
public:
    Voice();
    ~Voice();
    Voice(const Voice&) = delete;
    Voice& operator=(const Voice&) = delete;

    /// Whether it has a position cannot change while it plays.
    void Play(Recording recording, double fromSeconds, const VoiceSettings& settings);
    void Apply(const VoiceSettings& settings);
    void Stop();
    bool IsPlaying() const;

private:
    static ALsizei AL_APIENTRY Supply(void* self, void* samples, ALsizei bytes) noexcept;

    ALuint source = 0, buffer = 0, reverb = 0;
    std::optional<Playhead> playhead; ///< the device's, between Play and Stop
    std::mutex playheadLock;

    // A lock of their own, so that a tick never waits for a decoder.
    Loop loop;
    float lowPass = 0;
    std::mutex settingsLock;
};

} // namespace xg::audio
