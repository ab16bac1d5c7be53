// Gives a voice its samples, on the device's thread: looped, filtered and spread over two channels.
#pragma once

#include "clips.h"

#include <array>

namespace xg::audio {

/// A second-order Butterworth filter for one or two channels.
class LowPass {
public:
    /// The cut-off is a share of the sample rate. Zero lets everything through.
    void Apply(float cutoff, Span<float> samples, int channels);

private:
    struct History {
        float in1 = 0, in2 = 0, out1 = 0, out2 = 0;
    };
    std::array<History, 2> histories;
};

class Playhead {
public:
    Playhead(Recording played, int64_t from, int outputChannels)
        : recording(std::move(played)), frame(from), channels(outputChannels) {}

    /// Returns how many samples it wrote, which is fewer once the sound has ended.
    size_t Fill(Span<float> samples, Loop loop, float lowPassHertz);

private:
    void Read(float* samples, int64_t frames);

    const Recording recording;
    int64_t frame;
    const int channels;
    std::optional<Decoder> decoder;
    int64_t decoderFrame = 0;
    LowPass lowPass;
};

} // namespace xg::audio
