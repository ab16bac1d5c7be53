#include "playhead.h"

namespace xg::audio {

void LowPass::Apply(float cutoff, Span<float> samples, int channels) {
    constexpr float kHighest = 0.45f, kQuality = 0.70710678f;
    const bool isOn = cutoff > 0 && cutoff < kHighest;
    const auto [sine, cosine] = SinCos(2 * kPi * (isOn ? cutoff : 0));
    const float damping = sine / (2 * kQuality), scale = 1 / (1 + damping), forward = (1 - cosine) / 2;
    // While it is off it still notes the last samples, so that turning it on makes no click.
    const size_t first = isOn ? 0 : samples.size() - Min(samples.size(), size_t{2} * channels);
    for (size_t at = first; at < samples.size(); ++at) {
        History& past = histories[at % channels];
        const float in = samples[at];
        const float out =
            scale * (forward * (in + 2 * past.in1 + past.in2) + 2 * cosine * past.out1 - (1 - damping) * past.out2);
        if (isOn) samples[at] = out;
        past = {in, past.in1, samples[at], past.out1};
    }
}

/// What a damaged file lacks is silence, so that the sound keeps its length.
void Playhead::Read(float* samples, int64_t frames) {
    const int64_t count = frames * recording.channels;
    if (recording.decoded) {
        std::copy_n(recording.decoded->data() + frame * recording.channels, count, samples);
        return;
    }
    if (!decoder)
        if (Result<Decoder> opened = Decoder::Open(*recording.file)) decoder.emplace(std::move(*opened));
    const bool isThere = decoder && (decoderFrame == frame || decoder->Seek(frame));
    const int64_t read = isThere ? decoder->Read(samples, frames) : 0;
    std::fill(samples + read * recording.channels, samples + count, 0.0f);
    decoderFrame = frame + frames;
}

size_t Playhead::Fill(Span<float> samples, Loop loop, float lowPassHertz) {
    const auto wanted = static_cast<int64_t>(samples.size()) / channels;
    loop.end = Min(loop.end, recording.frames);
    int64_t done = 0;
    while (done < wanted) {
        if (!loop.IsEmpty() && frame >= loop.end) frame = loop.start;
        const int64_t count = Min(wanted - done, (loop.IsEmpty() ? recording.frames : loop.end) - frame);
        if (count <= 0) break;
        Read(samples.data() + done * recording.channels, count);
        frame += count;
        done += count;
    }
    lowPass.Apply(lowPassHertz / float(recording.rate), samples.Slice(0, done * recording.channels),
                  recording.channels);
    if (recording.channels < channels) {
        constexpr float kHalfPower = 0.70710678f;
        for (auto at = static_cast<size_t>(done); at-- > 0;)
            samples[at * 2] = samples[at * 2 + 1] = samples[at] * kHalfPower;
    }
    return static_cast<size_t>(done * channels);
}

} // namespace xg::audio
