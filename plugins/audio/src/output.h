// The sound device.
#pragma once

#include <AL/alc.h>
#include <xg/audio/audio.h>
#include <xg/math/matrix.h>

namespace xg::audio {

class Output {
public:
    explicit Output(AudioOutput wanted);
    ~Output();
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;

    bool IsOpen() const { return context != nullptr && !isLost; }
    /// All of OpenAL's calls act on the output that this thread last chose, so that two engines can share a process.
    void Choose() const;
    /// Moves to the system's default device when this one is lost, or another has become the default. True when the
    /// voices must be started again.
    bool FollowDevice(float seconds);

    void SetListener(const Mat4& ears) const;
    Result<> Mix(Span<float> samples) const;

private:
    void Open();
    bool IsConnected() const;

    const AudioOutput kind;
    ALCdevice* device = nullptr;
    ALCcontext* context = nullptr;
    bool isLost = false;
    uint32_t changesSeen = 0;
    float secondsToRetry = 0;
};

} // namespace xg::audio
