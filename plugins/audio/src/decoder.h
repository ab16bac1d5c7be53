#pragma once

#include <sndfile.h>
#include <xg/base/result.h>

#include <algorithm>
#include <memory>
#include <mutex>

namespace xg::audio {

/// In frames. `end` is the one after the last.
struct Loop {
    int64_t start = 0, end = 0;

    bool IsEmpty() const { return end <= start; }
    friend bool operator==(const Loop&, const Loop&) = default;
};

/// Decodes a sound file a piece at a time.
class Decoder {
public:
    /// The bytes must last for as long as it is read from.
    static Result<Decoder> Open(Bytes bytes) {
        Decoder decoder;
        decoder.source->bytes = bytes;
        SF_VIRTUAL_IO access{Source::Size, Source::Seek, Source::Read, nullptr, Source::Tell};
        // The library keeps the reason for a failed open in one global, and sounds load on many threads.
        static std::mutex opening;
        const std::lock_guard lock(opening);
        decoder.file.reset(sf_open_virtual(&access, SFM_READ, &decoder.info, decoder.source.get()));
        if (!decoder.file) return Fail(Code::InvalidData, "cannot read the sound: {}", sf_strerror(nullptr));
        if (decoder.info.channels > 2 || decoder.info.frames <= 0 || decoder.info.frames == SF_COUNT_MAX)
            return Fail(Code::Unsupported, "the sound is empty or cut short, or has more than two channels");
        return decoder;
    }

    int Rate() const { return info.samplerate; }
    int Channels() const { return info.channels; }
    sf_count_t Frames() const { return info.frames; }
    double Seconds() const { return static_cast<double>(info.frames) / info.samplerate; }

    /// From a WAV's sampler chunk, or the tags of an Ogg or FLAC file. Empty when it has none that fits the sound.
    Loop FindLoop() const;

    /// To the sample, in every format.
    bool Seek(int64_t frame);
    /// Returns how many frames there were.
    int64_t Read(float* samples, int64_t frames) { return sf_readf_float(file.get(), samples, frames); }

private:
    /// Lets the library read from memory.
    struct Source {
        Bytes bytes;
        sf_count_t at = 0;

        static Source& Of(void* self) { return *static_cast<Source*>(self); }
        static sf_count_t Size(void* self) { return static_cast<sf_count_t>(Of(self).bytes.size()); }
        static sf_count_t Tell(void* self) { return Of(self).at; }
        static sf_count_t Seek(sf_count_t offset, int from, void* self) {
            const sf_count_t base = from == SEEK_CUR ? Tell(self) : from == SEEK_END ? Size(self) : 0;
            return Of(self).at = base + std::clamp(offset, -base, Size(self) - base);
        }
        static sf_count_t Read(void* into, sf_count_t count, void* self) {
            const Bytes bytes = Of(self).bytes.Slice(Tell(self), count);
            std::ranges::copy(bytes, static_cast<uint8_t*>(into));
            Of(self).at += static_cast<sf_count_t>(bytes.size());
            return static_cast<sf_count_t>(bytes.size());
        }
    };

    Decoder() = default;

    std::unique_ptr<Source> source = std::make_unique<Source>();
    std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file{nullptr, sf_close};
    SF_INFO info{};
};

} // namespace xg::audio
