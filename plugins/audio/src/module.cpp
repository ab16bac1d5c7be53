#include "mixer.h"

namespace xg::audio {
namespace {

constexpr uint64_t kHandleKind = HashName("xg::AudioId");

template <class Work>
Code With(AudioId id, Work work) {
    auto* mixer = static_cast<Mixer*>(xg_handle_find(kHandleKind, static_cast<uint64_t>(id)));
    if (!mixer) return Fail(Code::InvalidHandle, "the audio is null or destroyed");
    mixer->output.Choose();
    return Guard([&] { return work(*mixer); });
}

Result<> Create(ecs::WorldId world, const AudioDesc& desc, AudioId& id) {
    auto mixer = std::make_unique<Mixer>(world, desc);
    if (!mixer->clips.library.HasKind(kAssetKind<Sound>)) XG_TRY(mixer->clips.library.AddKind<Sound>(kSoundKind));
    id = AudioId{xg_handle_create(kHandleKind, mixer.release())};
    return {};
}

Result<> ReadFormat(Bytes file, SoundFormat& format) {
    XG_TRY_ASSIGN(const Decoder decoder, Decoder::Open(file));
    format.channels = static_cast<uint32_t>(decoder.Channels());
    format.sampleRate = static_cast<uint32_t>(decoder.Rate());
    format.seconds = decoder.Seconds();
    if (format.size < sizeof(SoundFormat)) return {}; // the caller is older than loop points
    const Loop loop = decoder.FindLoop();
    format.loopStart = static_cast<uint64_t>(loop.start);
    format.loopEnd = static_cast<uint64_t>(loop.end);
    return {};
}

constexpr AudioTable kTable{
    .create = [](ecs::WorldId world, Sized<const AudioDesc> desc,
                 AudioId* id) { return Guard([&] { return Create(world, desc.Read(), *id); }); },
    .destroy =
        [](AudioId id) {
            With(id, [&](Mixer&) {
                delete static_cast<Mixer*>(xg_handle_destroy(kHandleKind, static_cast<uint64_t>(id)));
            });
        },
    .update = [](AudioId id, float seconds) { return With(id, [&](Mixer& mixer) { mixer.Update(seconds); }); },
    .play =
        [](AudioId id, AssetId sound, const Vec3* position, const PlayOptions* options) {
            return With(id, [&](Mixer& mixer) { return mixer.Play(sound, position, *options); });
        },
    .bus =
        [](AudioId id, StringView name, const float* volume) {
            float now = 0;
            With(id, [&](Mixer& mixer) { now = mixer.Bus(name, volume); });
            return now;
        },
    .mix = [](AudioId id, Span<float> samples) { return With(id, [&](Mixer& mixer) { return mixer.Mix(samples); }); },
    .countVoices =
        [](AudioId id) {
            uint32_t count = 0;
            With(id, [&](Mixer& mixer) { count = mixer.CountVoices(); });
            return count;
        },
    .setRepeating = [](AudioId id, bool is) { With(id, [&](Mixer& mixer) { mixer.isRepeating = is; }); },
    .readFormat = [](Bytes file, SoundFormat* format) { return Guard([&] { return ReadFormat(file, *format); }); },
    .setLocalWorld = [](AudioId id,
                        ecs::WorldId world) { With(id, [&](Mixer& mixer) { mixer.SetLocalWorld(world); }); },
    .followEngine = [](AudioId id, EngineId engine) { With(id, [&](Mixer& mixer) { mixer.engine = engine; }); },
};

} // namespace
} // namespace xg::audio

XG_MODULE(audio, xg::audio::kTable)
