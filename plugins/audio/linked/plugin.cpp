#include "audio_methods.h"

#include <optional>
#include <xg/audio/audio.h>
#include <xg/runtime/local.h>
#include <xg/runtime/plugin_local.h>

namespace xg {
namespace {

Result<SoundFormat> ReadFormat(const Sound& sound) {
    XG_TRY_ASSIGN(const Module module, Module::Load("audio"));
    XG_TRY_ASSIGN(const AudioTable* table, module.Find<AudioTable>());
    SoundFormat format;
    XG_TRY(table->readFormat(sound.file, &format));
    return format;
}

/// With audio off, loading does not look inside a sound, so the game does not need the module.
struct UncheckedSound : Sound {
    static Result<> Inspect(const Sound& sound, const AssetFacts& facts) {
        XG_TRY_ASSIGN(const SoundFormat format, ReadFormat(sound));
        facts.number("channels", format.channels);
        facts.number("sample_rate", format.sampleRate);
        facts.number("seconds", format.seconds);
        if (format.loopEnd == 0) return {};
        facts.number("loop_start", static_cast<double>(format.loopStart));
        facts.number("loop_end", static_cast<double>(format.loopEnd));
        return {};
    }
};

/// Refuses a broken file, so that `xge check` finds it and a reload keeps the old sound.
struct CheckedSound : UncheckedSound {
    static Result<Sound> Load(const CookedAsset& cooked) {
        const Sound sound = Sound::Load(cooked);
        XG_TRY(ReadFormat(sound));
        return sound;
    }
};

void OutlineZones(const OverlayFrame& frame) {
    frame.ForEach<ReverbZone>([&](const ReverbZone& zone, const Mat4& place) {
        frame.lines->Outline(Box{zone.size * -0.5f, zone.size * 0.5f}, Color::FromSrgb(0x40c0e0), place);
    });
}

class AudioPlugin {
public:
    Result<> Declare(Declarations& declare) {
        XG_TRY(declare.ReadSettings("audio", config));
        XG_TRY(declare.UseModule("audio", config.enabled));
        XG_TRY(config.enabled ? declare.AddAssetKind<Sound, CheckedSound>(kSoundKind)
                              : declare.AddAssetKind<Sound, UncheckedSound>(kSoundKind));
        XG_TRY((declare.AddSystems<AudioMethods, FadeMethods>()));
        XG_TRY(declare.AddOverlay({.name = "Reverb zones"}, OutlineZones));
        return declare.AddTypes<AudioSource, AudioListener, AudioBus, ReverbZone>();
    }

    Result<> Create(PluginSetup& setup) {
        if (!config.enabled) return {};
        const AudioOutput output = setup.Options().headless ? AudioOutput::Silent : AudioOutput::Device;
        const AudioDesc desc{.output = output, .voices = config.voices, .library = setup.Get<AssetLibrary>().Id()};
        XG_TRY_ASSIGN(Audio opened, Audio::Create(setup.Get<ecs::World>(), desc));
        audio.emplace(std::move(opened));
        engine = setup.GetEngine().Id();
        audio->FollowEngine(engine);

        const PlayerSettings& settings = setup.Get<PlayerSettings>();
        XG_TRY(setup.On(Moment::ApplySettings, [this, &settings] {
            for (const BusVolume& entry : settings.volumes) audio->SetVolume(entry.bus, entry.Clamped());
        }));
        XG_TRY(setup.AddStep({.name = "audio repeat", .phase = Phase::Receive},
                             [this](const Step& step) { audio->SetRepeating(step.isRepeated); }));
        XG_TRY(setup.AddStep({.name = "audio", .phase = Phase::Present},
                             [this](const Step& step) { return Update(step); }));
        XG_TRY(ShareWithLocal(setup, *audio));
        return setup.Share(*audio);
    }

private:
    Result<> Update(const Step& step) {
        // Only for the update, since a reload replaces the local world between ticks.
        audio->SetLocalWorld(xg_local_world(engine));
        const Result<> updated = audio->Update(step.seconds);
        audio->SetLocalWorld({});
        audio->SetRepeating(false);
        return updated;
    }

    AudioConfig config;
    EngineId engine{};
    std::optional<Audio> audio;
};

} // namespace
} // namespace xg

XG_PLUGIN(audio, xg::AudioPlugin)
