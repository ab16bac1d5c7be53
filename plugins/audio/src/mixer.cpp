#include "mixer.h"

#include <xg/base/log.h>

#include <algorithm>
#include <cmath>

namespace xg::audio {
namespace {

constexpr uint64_t kMaster = HashName("master");
/// Longer sounds are streamed whether they ask or not: this many frames are 32 MB in stereo.
constexpr sf_count_t kLongestWhole = 4 << 20;
/// So that a sound that comes and goes is not read and decoded each time.
constexpr double kSecondsHeld = 5;

float Bounded(float value, float low, float high) { return value >= low ? Min(value, high) : low; }

VoiceSettings SettingsOf(float volume, float pitch, float radius) {
    return {Bounded(volume, 0, 4), Bounded(pitch, 0.1f, 8), Bounded(radius, 0.01f, 1e4f)};
}

} // namespace

Mixer::Mixer(ecs::WorldId home, const AudioDesc& desc)
    : output(desc.output), library(desc.library), world(home), voiceLimit(Clamp(desc.voices, 1u, 256u)) {
    if (desc.library != AssetLibraryId()) return;
    library = ownLibrary.emplace(AssetLibraryDesc{.root = desc.root, .useCache = false});
}

/// It waits for the sound, since a source's state depends on its length.
Mixer::Clip& Mixer::ClipFor(AssetId sound) {
    Clip& clip = clips[sound];
    clip.lastUsed = now;
    if (clip.held) return clip;
    clip.held = library.Request(AssetRef<Sound>(sound));
    (void)clip.held.Wait(); // the library logs a failure
    const bool isSameAsset = std::exchange(clip.resource, clip.held.Id()) == clip.held.Id();
    if (!isSameAsset || clip.version != clip.held.Version()) Read(sound, clip);
    return clip;
}

void Mixer::Read(AssetId sound, Clip& clip) {
    clip.whole.reset();
    clip.seconds = 0;
    clip.version = clip.held.Version();
    if (clip.version == 0) return;
    clip.file = clip.held->file;
    if (const Result<Decoder> decoder = Decoder::Open(clip.file)) {
        clip.seconds = decoder->Seconds();
    } else {
        LogError("{}: {}", xg_asset_id_name(sound), decoder.Message());
    }
}

/// A reload frees the bytes that streams read, so this comes before anything that pumps a voice.
void Mixer::FollowReloads() {
    const uint64_t revision = library.Revision();
    if (std::exchange(libraryRevision, revision) == revision) return;
    for (auto& [sound, clip] : clips) {
        if (!clip.held || clip.held.Version() == clip.version) continue;
        for (Channel& channel : channels) {
            if (channel.sound != sound) continue;
            channel.voice.Stop();
            channel.isBusy = false; // a source starts again at its own time
        }
        Read(sound, clip);
        clip.wasReloaded = true;
    }
}

void Mixer::ReleaseIdleClips() {
    for (const Channel& channel : channels)
        if (channel.isBusy) clips.at(channel.sound).lastUsed = now;
    for (auto& [sound, clip] : clips) {
        clip.wasReloaded = false;
        // A broken one stays, so that it is logged once and mending its file reloads it.
        if (clip.seconds > 0 && now - clip.lastUsed > kSecondsHeld) clip.held = {};
    }
    std::erase_if(clips, [](const auto& entry) {
        if (entry.second.held) return false;
        ResourceStatus status;
        xg_resource_status(entry.second.resource, &status);
        return status.version == 0;
    });
}

Mixer::Channel* Mixer::FreeChannel() {
    Channel* oldest = nullptr;
    for (Channel& channel : channels) {
        if (!channel.isBusy) return &channel;
        if (!channel.owner && (!oldest || channel.stamp < oldest->stamp)) oldest = &channel;
    }
    return channels.size() < voiceLimit ? &channels.emplace_back() : oldest;
}

VoiceSettings Mixer::WithBuses(const Channel& channel) const {
    VoiceSettings settings = channel.settings;
    for (const auto& [bus, volume] : volumes)
        if (bus == kMaster || bus == channel.bus) settings.gain *= volume;
    return settings;
}

void Mixer::Start(Channel& channel, Clip& clip, bool stream, double from) {
    channel.isBusy = true;
    if (stream || !clip.whole) {
        Result<Decoder> decoder = Decoder::Open(clip.file);
        if (!decoder) return channel.voice.Stop();
        if (stream || decoder->Frames() > kLongestWhole)
            return channel.voice.Play(std::move(*decoder), from, WithBuses(channel));
        std::vector<float> samples;
        decoder->Read(decoder->Frames(), false, samples);
        clip.whole.emplace().Fill(*decoder, samples);
    }
    channel.voice.Play(*clip.whole, from, WithBuses(channel));
}

void Mixer::Follow(Entity entity, const AudioSource& source, const WorldTransform* place, double nextTime) {
    const auto own = std::ranges::find_if(channels, [&](const Channel& c) { return c.isBusy && c.owner == entity; });
    const bool carriesOn = own != channels.end() && own->sound == source.sound.id && own->nextTime == source.time;
    Channel* channel = own != channels.end() ? &*own : FreeChannel();
    if (!channel) return;
    const StringView bus = world.Get<Pools>().Read(source.bus);
    channel->owner = entity;
    channel->sound = source.sound.id;
    channel->bus = HashName(bus.empty() ? "effects" : bus);
    channel->settings = SettingsOf(source.volume, source.pitch, source.radius);
    channel->settings.loop = source.loop;
    if (source.positional && place && IsFinite(place->matrix.Position()))
        channel->settings.position = place->matrix.Position();
    channel->nextTime = nextTime;
    channel->stamp = updates;
    if (carriesOn) return channel->voice.Apply(WithBuses(*channel));
    Start(*channel, ClipFor(source.sound.id), source.stream, source.time);
}

void Mixer::Update(float seconds) {
    ++updates;
    if (seconds > 0) now += seconds;
    FollowReloads();
    const bool isHeard = output.IsOpen() && !isRepeating;
    auto& entities = world.Get<ecs::Entities>();
    entities.ForEach([&](Entity entity, AudioSource& source, const WorldTransform* place) {
        if (!source.playing || !source.sound) return;
        const Clip& clip = ClipFor(source.sound.id);
        const double length = clip.seconds;
        if (clip.wasReloaded && source.loop) source.time = std::fmod(source.time, length); // it may be shorter now
        if (!(source.time > 0)) source.time = 0;
        if (!(source.time < length)) {
            source.playing = false;
            source.time = 0;
            return;
        }
        double next = source.time + seconds * SettingsOf(1, source.pitch, 1).pitch;
        if (source.loop) next = std::fmod(next, length);
        if (isHeard) Follow(entity, source, place, next);
        source.time = next;
    });
    if (isHeard) {
        entities.ForEach<ecs::With<AudioListener>>(
            [&](const WorldTransform& ears) { output.SetListener(ears.matrix); });
        LetGoOfSources();
    }
    PumpAll();
    ReleaseIdleClips();
}

/// Of those that this update did not find playing.
void Mixer::LetGoOfSources() {
    for (Channel& channel : channels) {
        if (!channel.isBusy || !channel.owner || channel.stamp == updates) continue;
        // The device lags the ticks a little, so a sound that reached its end rings out as a one-off.
        if (channel.settings.loop || channel.nextTime < ClipFor(channel.sound).seconds) channel.voice.Stop();
        channel.owner = {};
    }
}

void Mixer::PumpAll() {
    for (Channel& channel : channels) {
        if (!channel.isBusy || channel.voice.Pump() || channel.owner) continue;
        channel.voice.Stop(); // lets go of the clip's buffer, so that it can be freed
        channel.isBusy = false;
    }
}

Code Mixer::Play(AssetId sound, const Vec3* position, const PlayOptions& options) {
    FollowReloads();
    Clip& clip = ClipFor(sound);
    if (clip.seconds == 0) return Fail(Code::InvalidData, "cannot read the sound {}", xg_asset_id_name(sound));
    Channel* channel = output.IsOpen() && !isRepeating ? FreeChannel() : nullptr;
    if (!channel) return Code::Ok;
    channel->owner = {};
    channel->sound = sound;
    channel->bus = HashName(options.bus);
    channel->settings = SettingsOf(options.volume, options.pitch, options.radius);
    if (position && IsFinite(*position)) channel->settings.position = *position;
    channel->stamp = updates;
    Start(*channel, clip, false, 0);
    return Code::Ok;
}

float Mixer::Bus(StringView name, const float* volume) {
    float& stored = volumes.try_emplace(HashName(name), 1.0f).first->second;
    if (!volume) return stored;
    stored = Bounded(*volume, 0, 4);
    for (Channel& channel : channels)
        if (channel.isBusy) channel.voice.Apply(WithBuses(channel));
    return stored;
}

Result<> Mixer::Mix(Span<float> samples) {
    constexpr size_t kPiece = 2048; // far less than a stream has queued
    FollowReloads();
    for (size_t at = 0; at < samples.size(); at += kPiece) {
        XG_TRY(output.Mix(samples.Slice(at, kPiece)));
        PumpAll();
    }
    return {};
}

uint32_t Mixer::CountVoices() { return static_cast<uint32_t>(std::ranges::count_if(channels, &Channel::isBusy)); }

} // namespace xg::audio
