#pragma once

#include <xg/assets/kind_table.h>

namespace xg {

/// A WAV, Ogg Vorbis, FLAC, MP3 or Opus file, mono or stereo. It stays encoded, so that music takes little memory.
struct Sound {
    Bytes file;

    static Sound Load(const CookedAsset& cooked) { return {cooked.bytes}; }
    static Array<uint8_t> Encode(const Sound& sound) { return Array<uint8_t>(sound.file); }
};

inline constexpr AssetKindDesc kSoundKind{.name = "sound", .extensions = ".wav .ogg .flac .mp3 .opus"};

struct SoundFormat {
    uint32_t size = sizeof(SoundFormat);
    uint32_t channels = 0, sampleRate = 0;
    double seconds = 0;
    /// The file's own loop, in samples. The end is the sample after its last. Both are zero when it has none.
    uint64_t loopStart = 0, loopEnd = 0;
};

} // namespace xg
