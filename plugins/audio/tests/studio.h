// A world whose sound is mixed into memory.
#pragma once

#include "test.h"

#include <sndfile.h>
#include <xg/audio.h>
#include <xg/scene/transforms.h>

namespace xg {

struct Heard {
    float left = 0, right = 0; ///< root mean square
    float hertz = 0;
    float steepest = 0; ///< a click shows as a jump between samples
};

struct Studio {
    /// With `sharesLibrary` the sounds come through the world's library, which watches them, as in an Engine.
    explicit Studio(AudioOutput output = AudioOutput::Offline, bool sharesLibrary = false)
        : library(world.Emplace<AssetLibrary>(AssetLibraryDesc{.root = folder.Path(), .watch = sharesLibrary})),
          audio(UNWRAP(Audio::Create(world, {.root = folder.Path(),
                                             .output = output,
                                             .voices = 4,
                                             .library = sharesLibrary ? library.Id() : AssetLibraryId()}))) {
        Record("beep.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 1, {440});
        Record("tune.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS, 2, {200, 400, 800});
    }

    /// A second of each note.
    void Record(const char* name, int format, int channels, std::initializer_list<int> notes) const {
        SF_INFO info{.samplerate = 22'050, .channels = channels, .format = format};
        SNDFILE* file = sf_open((folder / name).c_str(), SFM_WRITE, &info);
        for (const int hertz : notes) {
            std::vector<float> samples;
            for (int i = 0; i < info.samplerate; ++i)
                samples.insert(samples.end(), channels,
                               0.4f * Sin(2 * kPi * float(hertz * i % info.samplerate) / 22'050));
            sf_write_float(file, samples.data(), static_cast<sf_count_t>(samples.size()));
        }
        sf_close(file);
    }

    /// Plays on for some tenths of a second, and gives what was mixed.
    std::vector<float> Capture(int tenths) {
        std::vector<float> samples(size_t{9600} * tenths);
        for (int tenth = 0; tenth < tenths; ++tenth) {
            REQUIRE_OK(UpdateTransforms(world));
            REQUIRE_OK(audio.Update(0.1f));
            REQUIRE_OK(audio.Mix(Span<float>(samples).Slice(size_t{9600} * tenth, 9600)));
        }
        return samples;
    }

    /// The same, measured without its first moments.
    Heard Listen(int tenths) {
        const std::vector<float> samples = Capture(tenths);
        Heard heard;
        constexpr size_t kSkip = 2400;
        const auto frames = static_cast<float>(samples.size() - kSkip) / 2;
        for (size_t i = kSkip; i < samples.size(); i += 2) {
            heard.left += samples[i] * samples[i] / frames;
            heard.right += samples[i + 1] * samples[i + 1] / frames;
            heard.hertz += float(samples[i - 2] < 0 && samples[i] >= 0) * kOfflineSampleRate / frames;
            heard.steepest = Max(heard.steepest, Abs(samples[i] - samples[i - 2]));
        }
        return {Sqrt(heard.left), Sqrt(heard.right), heard.hertz, heard.steepest};
    }

    test::TempDir folder;
    ecs::World world;
    ecs::Entities& entities = world.Get<ecs::Entities>();
    AssetLibrary& library;
    Audio audio;
};

struct SharedStudio : Studio {
    SharedStudio() : Studio(AudioOutput::Offline, true) {}
};

inline doctest::Approx About(float value) { return doctest::Approx(value).epsilon(0.04).scale(0); }

} // namespace xg
