// Sound for one world.
#pragma once

#include <xg/assets/library.h>
#include <xg/audio/components.h>
#include <xg/audio/sound.h>
#include <xg/ecs/world.h>
#include <xg/math/vector.h>
#include <xg/platform/module.h>

namespace xg {

enum class AudioId : uint64_t {};
enum class EngineId : uint64_t;

enum class AudioOutput : uint32_t {
    Device, ///< the system's default, which it follows; silent while there is none
    Silent,
    Offline, ///< only what Mix asks for
};

inline constexpr uint32_t kOfflineSampleRate = 48'000;

struct AudioDesc {
    StringView root; ///< the folder that sounds' names start from, if there is no `library`
    AudioOutput output = AudioOutput::Device;
    uint32_t voices = 64;
    /// Sounds are loaded, shared and reloaded through it, and it must outlive the Audio. With none, the Audio has a
    /// library of its own.
    AssetLibraryId library{};
};

struct PlayOptions {
    StringView bus = "effects";
    float volume = 1, pitch = 1;
    float radius = 4; ///< as in AudioSource
    /// The pitch is chosen by chance, up to this share either way. That leaves the game's random numbers alone.
    alignas(8) float pitchVariation = 0;
    Reserved<24> reserved{};
};

/// What the audio module offers.
struct AudioTable {
    static constexpr const char* kInterfaceName = "xg.Audio";
    uint32_t size = sizeof(AudioTable);
    Code (*create)(ecs::WorldId world, Sized<const AudioDesc> desc, AudioId* audio) = nullptr;
    void (*destroy)(AudioId audio) = nullptr;
    Code (*update)(AudioId audio, float seconds) = nullptr;
    /// The position may be null.
    Code (*play)(AudioId audio, AssetId sound, const Vec3* position, const PlayOptions* options) = nullptr;
    /// Returns the volume, after setting it unless `volume` is null.
    float (*bus)(AudioId audio, StringView name, const float* volume) = nullptr;
    Code (*mix)(AudioId audio, Span<float> samples) = nullptr;
    uint32_t (*countVoices)(AudioId audio) = nullptr;
    void (*setRepeating)(AudioId audio, bool isRepeating) = nullptr;
    /// Fails for a file that cannot be played. Any thread may call it.
    Code (*readFormat)(Bytes file, SoundFormat* format) = nullptr;
    void (*setLocalWorld)(AudioId audio, ecs::WorldId world) = nullptr;
    void (*followEngine)(AudioId audio, EngineId engine) = nullptr;
};

/// For one thread at a time. A sound that cannot be read is logged once, and stays silent.
class Audio {
public:
    Audio(Audio&& other) noexcept
        : module(std::move(other.module)), table(other.table), id(std::exchange(other.id, {})) {}
    ~Audio() {
        if (id != AudioId()) table->destroy(id);
    }

    /// The world must outlive it.
    static Result<Audio> Create(ecs::World& world, const AudioDesc& desc = {}) {
        Audio audio;
        XG_TRY_ASSIGN(audio.module, Module::Load("audio"));
        XG_TRY_ASSIGN(audio.table, audio.module.Find<AudioTable>());
        XG_TRY(audio.table->create(world.Id(), &desc, &audio.id));
        return audio;
    }

    /// Advances every AudioSource and brings the voices in line. An Engine calls it at the end of each tick.
    Result<> Update(float seconds) { return Check(table->update(id, seconds)); }

    /// A second world whose sources, buses and zones are heard. Its listener comes before the first world's, and its
    /// sources stand still in repeated ticks. It must last until another is set. A null id means none.
    void SetLocalWorld(ecs::WorldId world) { table->setLocalWorld(id, world); }

    /// Set it while ticks are simulated again, as an Engine does. Sources advance unheard, and Play starts nothing.
    void SetRepeating(bool isRepeating) { table->setRepeating(id, isRepeating); }

    /// An Engine calls it. In its ticks that other machines run too, Play then starts a sound once however often the
    /// tick is run, and every Volume reads as 1.
    void FollowEngine(EngineId engine) { table->followEngine(id, engine); }

    /// Plays once, and is no part of the simulation or its snapshots. False when the sound cannot be read.
    bool Play(AssetRef<Sound> sound, const PlayOptions& options = {}) {
        return table->play(id, sound.id, nullptr, &options) == Code::Ok;
    }
    bool PlayAt(AssetRef<Sound> sound, Vec3 position, const PlayOptions& options = {}) {
        return table->play(id, sound.id, &position, &options) == Code::Ok;
    }

    /// A bus is any name, and starts at 1. Every bus passes through "master". These are the player's settings, not
    /// state.
    void SetVolume(StringView bus, float volume) { table->bus(id, bus, &volume); }
    float Volume(StringView bus) const { return table->bus(id, bus, nullptr); }

    /// For AudioOutput::Offline: the next samples, left and right in turn, at kOfflineSampleRate.
    Result<> Mix(Span<float> samples) { return Check(table->mix(id, samples)); }

    uint32_t VoiceCount() const { return table->countVoices(id); }

private:
    Audio() = default;

    Module module;
    const AudioTable* table = nullptr;
    AudioId id{};
};

} // namespace xg
