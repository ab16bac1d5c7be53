#include "mixer.h"

#include "source_time.h"

#include <xg/runtime/together.h>

#include <algorithm>
#include <ranges>

namespace xg::audio {
namespace {

constexpr size_t kMostOneOffs = 1024;
/// About -80 dB.
constexpr float kInaudible = 1e-4f;
/// About -40 dB. A sound that is quieter ducks nothing.
constexpr float kDucksFrom = 0.01f;
/// A sound that has a voice counts as this much louder, so that two of about one loudness do not take turns.
constexpr float kForKeeping = 1.2f;
/// Ticks that are simulated again may move a source's time this far with no jump in what is heard.
constexpr double kRepeatSlack = 0.15;

VoiceSettings SettingsOf(float volume, float pitch, float radius, const Vec3* position) {
    VoiceSettings settings{Bounded(volume, 0, 4), pitch, Bounded(radius, 0.01f, 1e4f)};
    if (position && IsFinite(*position)) settings.position = *position;
    return settings;
}

} // namespace

Mixer::Mixer(ecs::WorldId home, const AudioDesc& desc)
    : output(desc.output), clips(desc), world(home), voiceLimit(Clamp(desc.voices, 1u, 256u)) {}

template <class Visit>
void Mixer::ForEachWorld(Visit visit) {
    for (const ecs::WorldId id : {world, localWorld}) {
        if (id == ecs::WorldId()) continue;
        ecs::World visited(id);
        visit(visited);
    }
}

void Mixer::Update(float seconds) {
    ++updates;
    if (seconds > 0) clips.now += seconds;
    clips.FollowReloads();
    if (!isRepeating && output.FollowDevice(seconds))
        for (Playing* playing : All()) TakeVoice(*playing);

    ForEachWorld([&](ecs::World& home) {
        if (!isRepeating || home.Id() == world) AdvanceSources(home, seconds);
    });
    if (!isRepeating) {
        LetGoOfSources();
        DropEndedOneOffs();
        if (output.IsOpen()) {
            Listen();
            AdvanceBuses(seconds);
            ShareOutVoices();
        }
        AdvanceOneOffs(seconds);
    }
    followsRepeats = isRepeating;
    for (const Playing& playing : oneOffs) clips.Get(playing.sound);
    clips.ReleaseIdle();
}

void Mixer::AdvanceSources(ecs::World& home, float seconds) {
    const bool isHeard = output.IsOpen() && !isRepeating;
    home.Get<ecs::Entities>().ForEach([&](Entity entity, AudioSource& source, const WorldTransform* place) {
        if (!source.playing || !source.sound) return;
        const Clip& clip = clips.Get(source.sound.id);
        const Loop loop = LoopOf(source, clip);
        if (clip.wasReloaded) source.time = WrapTime(source.time, loop, clip); // it may be shorter now
        if (!(source.time > 0)) source.time = 0;
        if (!(source.time < clip.seconds)) {
            source.playing = false;
            source.time = 0;
            return;
        }
        const float pitch = PitchOf(source, entity);
        const double next = WrapTime(source.time + seconds * pitch, loop, clip);
        if (isHeard) {
            const Vec3 position = place ? place->matrix.Position() : Vec3{};
            Playing now{source.sound.id,
                        BusNamed(home.Get<Pools>().Read(source.bus)),
                        SettingsOf(source.volume * FadeGain(source), pitch, source.radius,
                                   source.positional && place ? &position : nullptr),
                        source.stream,
                        source.time,
                        next,
                        updates};
            now.settings.loop = loop;
            Follow({home.Id(), std::bit_cast<uint64_t>(entity)}, now);
        }
        source.time = next;
        AdvanceFade(source, seconds);
    });
}

void Mixer::Follow(SourceKey key, const Playing& now) {
    Playing& playing = sources[key];
    const bool carriesOn = playing.sound == now.sound && !clips.Get(now.sound).wasReloaded &&
                           playing.settings.position.has_value() == now.settings.position.has_value() &&
                           std::abs(playing.nextTime - now.time) <= (followsRepeats ? kRepeatSlack : 0);
    if (!carriesOn) TakeVoice(playing);
    Voice* const voice = playing.voice;
    playing = now;
    playing.voice = voice;
}

/// Of those that this update did not find playing.
void Mixer::LetGoOfSources() {
    for (auto at = sources.begin(); at != sources.end();) {
        Playing& playing = at->second;
        if (playing.seenIn == updates) {
            ++at;
            continue;
        }
        // The device lags the ticks a little, so a sound that reached its end rings out as a one-off.
        playing.time = playing.nextTime;
        if (playing.voice && playing.settings.loop.IsEmpty() && playing.time >= clips.Get(playing.sound).seconds) {
            oneOffs.push_back(playing);
        } else {
            TakeVoice(playing);
        }
        at = sources.erase(at);
    }
}

void Mixer::AdvanceOneOffs(float seconds) {
    for (Playing& playing : oneOffs) playing.time += seconds * playing.settings.pitch;
}

void Mixer::DropEndedOneOffs() {
    for (Playing& playing : oneOffs) {
        if (!playing.voice || playing.voice->IsPlaying()) continue;
        TakeVoice(playing);
        playing.time = HUGE_VAL;
    }
    std::erase_if(oneOffs, [&](const Playing& one) { return !one.voice && one.time >= clips.Get(one.sound).seconds; });
}

void Mixer::Listen() {
    ForEachWorld([&](ecs::World& home) {
        home.Get<ecs::Entities>().ForEach<ecs::With<AudioListener>>([&](const WorldTransform& place) {
            ears = place.matrix.Position();
            output.SetListener(place.matrix);
        });
    });
    ForEachWorld([&](ecs::World& home) {
        home.Get<ecs::Entities>().ForEach([&](const ReverbZone& zone, const WorldTransform* place) {
            reverb.Consider(zone, place ? place->matrix : Mat4(), ears);
        });
    });
    reverb.Apply();
}

void Mixer::AdvanceBuses(float seconds) {
    buses.Reset();
    for (const Playing* playing : All())
        if (LoudnessBeforeBuses(*playing) * buses.PlayersVolume(playing->bus) >= kDucksFrom)
            buses.NoteHeard(playing->bus);
    ForEachWorld([&](ecs::World& home) {
        home.Get<ecs::Entities>().ForEach([&](const AudioBus& bus) { buses.Add(bus, home.Get<Pools>()); });
    });
    buses.Advance(seconds);
}

std::vector<Mixer::Playing*>& Mixer::All() {
    all.clear();
    for (auto& [key, playing] : sources) all.push_back(&playing);
    for (Playing& playing : oneOffs) all.push_back(&playing);
    return all;
}

float Mixer::LoudnessBeforeBuses(const Playing& playing) const {
    const VoiceSettings& settings = playing.settings;
    const float distance = settings.position ? Distance(*settings.position, ears) : 0;
    return distance > settings.radius ? settings.gain * settings.radius / distance : settings.gain;
}

float Mixer::Audibility(const Playing& playing) const {
    // Music that drops out is noticed, however quiet.
    constexpr float kForMusic = 1000;
    const float loudness = LoudnessBeforeBuses(playing) * buses.Gain(playing.bus);
    const bool isMusic = playing.streams && !playing.settings.position;
    if (!(loudness >= kInaudible)) return 0;
    return loudness * (playing.voice ? kForKeeping : 1) * (isMusic ? kForMusic : 1);
}

void Mixer::ShareOutVoices() {
    const Span<Playing*> ranked = All();
    for (Playing* playing : ranked) playing->audibility = Audibility(*playing);
    const size_t heard = Min<size_t>(voiceLimit, ranked.size());
    std::ranges::nth_element(ranked, ranked.begin() + heard, std::greater(), &Playing::audibility);
    for (Playing* playing : ranked.Slice(heard)) TakeVoice(*playing);
    // One that is too quiet to hear takes no voice, but may keep one that nothing else wants.
    for (Playing* playing : ranked.Slice(0, heard)) {
        if (playing->voice) {
            playing->voice->Apply(Heard(*playing));
        } else if (playing->audibility > 0) {
            GiveVoice(*playing);
        }
    }
}

VoiceSettings Mixer::Heard(const Playing& playing) const {
    VoiceSettings settings = playing.settings;
    settings.gain *= buses.Gain(playing.bus);
    settings.lowPass = buses.LowPass(playing.bus);
    if (settings.position || playing.bus == kEffects) settings.reverb = reverb.Slot();
    return settings;
}

bool Mixer::GiveVoice(Playing& playing) {
    Clip& clip = clips.Get(playing.sound);
    if (freeVoices.empty() && voices.size() < voiceLimit) freeVoices.push_back(&voices.emplace_back());
    if (freeVoices.empty() || !(playing.time < clip.seconds)) return false;
    playing.voice = freeVoices.back();
    freeVoices.pop_back();
    playing.voice->Play(clip.Open(playing.streams), playing.time, Heard(playing));
    return true;
}

void Mixer::TakeVoice(Playing& playing) {
    if (!playing.voice) return;
    playing.voice->Stop();
    freeVoices.push_back(std::exchange(playing.voice, nullptr));
}

/// Of equals, the oldest one-off sound loses its voice.
bool Mixer::FreeVoiceBelow(float audibility) {
    Playing* weakest = nullptr;
    float least = audibility;
    for (Playing* playing : std::views::reverse(All())) {
        if (!playing->voice || Audibility(*playing) > least) continue;
        const bool isSource = playing->seenIn > 0;
        if (isSource && Audibility(*playing) == least) continue;
        weakest = playing;
        least = Audibility(*playing);
    }
    if (weakest) TakeVoice(*weakest);
    return weakest != nullptr;
}

Code Mixer::Play(AssetId sound, const Vec3* position, const PlayOptions& options) {
    clips.FollowReloads();
    if (clips.Get(sound).seconds == 0)
        return Fail(Code::InvalidData, "cannot read the sound {}", xg_asset_id_name(sound));
    if (!output.IsOpen() || !xg_together_is_new(engine, BitCast<uint64_t>(sound), !isRepeating)) return Code::Ok;

    const float pitch =
        VariedPitch(options.pitch, options.pitchVariation, std::uniform_real_distribution<float>(-1, 1)(chance));
    Playing added{sound, BusNamed(options.bus), SettingsOf(options.volume, pitch, options.radius, position)};
    added.audibility = Audibility(added);
    // It may be over before the next update, so it takes a voice now.
    if (added.audibility > 0 && !GiveVoice(added) && FreeVoiceBelow(added.audibility * kForKeeping)) GiveVoice(added);
    if (oneOffs.size() >= kMostOneOffs) {
        const auto weakest = std::ranges::min_element(
            oneOffs, {}, [](const Playing& one) { return std::pair(one.voice != nullptr, one.audibility); });
        TakeVoice(*weakest);
        oneOffs.erase(weakest);
    }
    oneOffs.push_back(added);
    return Code::Ok;
}

float Mixer::Bus(StringView name, const float* volume) {
    float& stored = buses.PlayersVolume(HashName(name));
    if (!volume) return xg_together_is_ticking(engine) ? 1 : stored;
    stored = Bounded(*volume, 0, 4);
    for (const Playing* playing : All())
        if (playing->voice) playing->voice->Apply(Heard(*playing));
    return stored;
}

Result<> Mixer::Mix(Span<float> samples) {
    XG_TRY(output.Mix(samples));
    DropEndedOneOffs();
    return {};
}

} // namespace xg::audio
