// The part of an AudioSource that is the game's state, and so the same with any device or none.
#pragma once

#include "buses.h"
#include "clips.h"

#include <bit>
#include <cmath>

namespace xg::audio {

/// `chance` runs from -1 to 1.
inline float VariedPitch(float pitch, float variation, float chance) {
    return Bounded(pitch * (1 + Bounded(variation, 0, 0.9f) * chance), 0.1f, 8);
}

/// The variation comes from the entity's id, so that it is the same in a replay.
inline float PitchOf(const AudioSource& source, Entity entity) {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    const auto spread = static_cast<uint16_t>(std::bit_cast<uint64_t>(entity) * kGoldenRatio >> 48);
    return VariedPitch(source.pitch, source.pitchVariation, float(spread) / 32768 - 1);
}

inline Loop LoopOf(const AudioSource& source, const Clip& clip) {
    if (!source.loop) return {};
    const int64_t frames = clip.recording.frames;
    const Loop own{source.loopStart, source.loopEnd == 0 ? frames : Min<int64_t>(source.loopEnd, frames)};
    const Loop chosen = source.loopStart == 0 && source.loopEnd == 0 ? clip.loop : own;
    return chosen.IsEmpty() ? Loop{0, frames} : chosen;
}

inline double WrapTime(double time, Loop loop, const Clip& clip) {
    if (loop.IsEmpty()) return time;
    const double rate = clip.recording.rate;
    const double start = double(loop.start) / rate, end = double(loop.end) / rate;
    return time < end ? time : start + std::fmod(time - start, end - start);
}

/// Two sources that fade in turn keep their sum of power.
inline float FadeGain(const AudioSource& source) { return Max(Cos(Bounded(source.faded, 0, 1) * kPi / 2), 0.0f); }

inline void AdvanceFade(AudioSource& source, float seconds) {
    if (source.fadeRate == 0) return;
    source.faded = Bounded(source.faded + source.fadeRate * seconds, 0, 1);
    if (source.fadeRate > 0 && source.faded == 1) {
        source.playing = false;
        source.faded = 0;
    }
    if (!source.playing || (source.faded == 0 && !(source.fadeRate > 0))) source.fadeRate = 0;
}

} // namespace xg::audio
