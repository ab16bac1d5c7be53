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

constexpr AudioTable kTable{
    .create =
        [](ecs::WorldId world, Sized<const AudioDesc> desc, AudioId* id) {
            return Guard([&] { *id = AudioId{xg_handle_create(kHandleKind, new Mixer(world, desc.Read()))}; });
        },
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
};

} // namespace
} // namespace xg::audio

XG_MODULE(audio, xg::audio::kTable)
