// OpenAL's side: a device, its buffers and its sources.
#pragma once

#include "decoder.h"

#include <AL/al.h>
#include <AL/alc.h>
#include <xg/audio/audio.h>
#include <xg/math/matrix.h>

#include <optional>

namespace xg::audio {

class Output {
public:
    explicit Output(AudioOutput kind);
    ~Output();
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;

    bool IsOpen() const { return context != nullptr; }
    /// Everything below acts on the output that this thread last chose, so that two engines can share a process.
    void Choose() const;
    void SetListener(const Mat4& ears) const;
    Result<> Mix(Span<float> samples) const;

private:
    ALCdevice* device = nullptr;
    ALCcontext* context = nullptr;
    bool isOffline = false;
};

/// Decoded samples, held by the device.
class Buffer {
public:
    Buffer() { alGenBuffers(1, &name); }
    ~Buffer() { alDeleteBuffers(1, &name); }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;

    void Fill(const Decoder& format, const std::vector<float>& samples) const;
    ALuint name = 0;
};

struct VoiceSettings {
    float gain = 1, pitch = 1, radius = 1;
    bool loop = false;
    std::optional<Vec3> position;
};

/// One playing sound: a whole buffer, or a stream of short ones.
class Voice {
public:
    Voice() { alGenSources(1, &source); }
    ~Voice();
    Voice(const Voice&) = delete;
    Voice& operator=(const Voice&) = delete;

    void Play(const Buffer& whole, double from, const VoiceSettings& settings);
    void Play(Decoder decoder, double from, const VoiceSettings& settings);
    void Stop();
    void Apply(const VoiceSettings& settings);
    /// Refills a stream. False once the sound has ended.
    bool Pump();

private:
    struct Stream {
        explicit Stream(Decoder opened) : decoder(std::move(opened)) {}
        Decoder decoder;
        Buffer buffers[4];
        std::vector<float> samples;
    };
    void Queue(const Buffer& buffer);

    ALuint source = 0;
    bool loops = false;
    std::unique_ptr<Stream> stream;
};

} // namespace xg::audio
