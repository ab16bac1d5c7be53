#include "audio_methods.h"

#include <optional>
#include <xg/audio/audio.h>
#include <xg/runtime/plugin.h>

namespace xg {
namespace {

class AudioPlugin {
public:
    Result<> Declare(Declarations& declare) {
        XG_TRY(declare.ReadSettings("audio", config));
        XG_TRY(declare.UseModule("audio", config.enabled));
        XG_TRY(declare.AddSystems<AudioMethods>());
        return declare.AddTypes<AudioSource, AudioListener>();
    }

    Result<> Create(PluginSetup& setup) {
        if (!config.enabled) return {};
        const AudioOutput output = setup.Options().headless ? AudioOutput::Silent : AudioOutput::Device;
        XG_TRY_ASSIGN(Audio opened,
                      Audio::Create(setup.Get<ecs::World>(), {setup.AssetFolder(), output, config.voices}));
        audio.emplace(std::move(opened));

        const PlayerSettings& settings = setup.Get<PlayerSettings>();
        XG_TRY(setup.On(Moment::ApplySettings, [this, &settings] {
            for (const BusVolume& entry : settings.volumes) audio->SetVolume(entry.bus, entry.Clamped());
        }));
        XG_TRY(
            setup.AddStep({.name = "audio mute", .phase = Phase::Receive}, [this](const Step& step) { Mute(step); }));
        XG_TRY(setup.AddStep({.name = "audio", .phase = Phase::Present},
                             [this](const Step& step) { return Update(step); }));
        return setup.Share(*audio);
    }

private:
    /// Modules play their sounds again in a repeated tick, and those must not be heard.
    void Mute(const Step& step) {
        if (!step.isRepeated) return;
        volumeBeforeMuting = audio->Volume("master");
        audio->SetVolume("master", 0);
    }

    Result<> Update(const Step& step) {
        const Result<> updated = audio->Update(step.seconds);
        if (step.isRepeated) audio->SetVolume("master", volumeBeforeMuting);
        return updated;
    }

    AudioConfig config;
    std::optional<Audio> audio;
    float volumeBeforeMuting = 1;
};

} // namespace
} // namespace xg

XG_PLUGIN(audio, xg::AudioPlugin)
