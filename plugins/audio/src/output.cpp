#define AL_ALEXT_PROTOTYPES
#include "output.h"

#include <AL/alext.h>
#include <xg/base/log.h>

namespace xg::audio {

Output::Output(AudioOutput kind) : isOffline(kind == AudioOutput::Offline) {
    if (kind == AudioOutput::Silent) return;
    const ALCint offline[] = {ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,       ALC_FORMAT_TYPE_SOFT,
                              ALC_FLOAT_SOFT,           ALC_FREQUENCY,         kOfflineSampleRate,
                              ALC_OUTPUT_MODE_SOFT,     ALC_STEREO_BASIC_SOFT, 0};
    device = isOffline ? alcLoopbackOpenDeviceSOFT(nullptr) : alcOpenDevice(nullptr);
    if (device) context = alcCreateContext(device, isOffline ? offline : nullptr);
    if (!context) LogInfo("there is no audio device, so the game is silent");
}

Output::~Output() {
    if (context) {
        alcSetThreadContext(nullptr);
        alcDestroyContext(context);
    }
    if (device) alcCloseDevice(device);
}

void Output::Choose() const {
    if (context) alcSetThreadContext(context);
}

void Output::SetListener(const Mat4& ears) const {
    const Vec3 position = ears.Position();
    const Vec3 facing[] = {-Normalize(ears.Axis(2)), Normalize(ears.Axis(1))};
    alListenerfv(AL_POSITION, &position.x);
    alListenerfv(AL_ORIENTATION, &facing[0].x);
}

Result<> Output::Mix(Span<float> samples) const {
    if (!isOffline || !context) return Fail(Code::InvalidState, "only AudioOutput::Offline can mix");
    alcRenderSamplesSOFT(device, samples.data(), static_cast<ALCsizei>(samples.size() / 2));
    return {};
}

void Buffer::Fill(const Decoder& format, const std::vector<float>& samples) const {
    alBufferData(name, format.Channels() == 1 ? AL_FORMAT_MONO_FLOAT32 : AL_FORMAT_STEREO_FLOAT32, samples.data(),
                 static_cast<ALsizei>(samples.size() * sizeof(float)), format.Rate());
}

Voice::~Voice() {
    Stop();
    alDeleteSources(1, &source);
}

void Voice::Play(const Buffer& whole, double from, const VoiceSettings& settings) {
    Stop();
    Apply(settings);
    alSourcei(source, AL_BUFFER, static_cast<ALint>(whole.name));
    alSourcef(source, AL_SEC_OFFSET, static_cast<float>(from));
    alSourcePlay(source);
}

void Voice::Play(Decoder decoder, double from, const VoiceSettings& settings) {
    Stop();
    stream = std::make_unique<Stream>(std::move(decoder));
    stream->decoder.Seek(from);
    Apply(settings);
    for (const Buffer& buffer : stream->buffers) Queue(buffer);
    alSourcePlay(source);
}

void Voice::Stop() {
    alSourceStop(source);
    alSourcei(source, AL_BUFFER, 0);
    stream.reset();
}

void Voice::Apply(const VoiceSettings& settings) {
    const Vec3 position = settings.position.value_or(Vec3{});
    loops = settings.loop;
    alSourcei(source, AL_LOOPING, loops && !stream);
    alSourcef(source, AL_MAX_GAIN, 4);
    alSourcef(source, AL_GAIN, settings.gain);
    alSourcef(source, AL_PITCH, settings.pitch);
    alSourcef(source, AL_REFERENCE_DISTANCE, settings.radius);
    alSourcei(source, AL_SOURCE_RELATIVE, !settings.position);
    alSourcei(source, AL_SOURCE_SPATIALIZE_SOFT, settings.position.has_value());
    alSourcefv(source, AL_POSITION, &position.x);
}

void Voice::Queue(const Buffer& buffer) {
    stream->decoder.Read(stream->decoder.Rate() / 4 + 1, loops, stream->samples);
    if (stream->samples.empty()) return;
    buffer.Fill(stream->decoder, stream->samples);
    alSourceQueueBuffers(source, 1, &buffer.name);
}

bool Voice::Pump() {
    const auto get = [&](ALenum what) {
        ALint value = 0;
        alGetSourcei(source, what, &value);
        return value;
    };
    const bool isPlaying = get(AL_SOURCE_STATE) == AL_PLAYING;
    if (!stream) return isPlaying;
    for (ALint done = get(AL_BUFFERS_PROCESSED); done > 0; --done) {
        ALuint name = 0;
        alSourceUnqueueBuffers(source, 1, &name);
        for (const Buffer& buffer : stream->buffers)
            if (buffer.name == name) Queue(buffer);
    }
    const bool hasMore = get(AL_BUFFERS_QUEUED) > 0;
    if (!isPlaying && hasMore) alSourcePlay(source); // a long stall ran it dry
    return hasMore;
}

} // namespace xg::audio
