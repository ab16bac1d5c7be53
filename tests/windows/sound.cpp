// What the Windows player mixes, as OpenAL's "wave" driver writes it to a file.
#include "two_players.h"

#include <sndfile.h>

#include <complex>
#include <numbers>

using namespace test;

namespace {

constexpr double kTurn = 2 * std::numbers::pi;
constexpr int kRate = 48'000;

struct Tone {
    const char* file;
    int format;
    double hertz;
};

constexpr Tone kTones[] = {{"a.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 300},
                           {"b.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS, 500},
                           {"c.mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, 700},
                           {"d.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16, 1100},
                           {"e.ogg", SF_FORMAT_OGG | SF_FORMAT_OPUS, 1300}};

void WriteTone(const std::string& path, const Tone& tone) {
    SF_INFO info{.samplerate = kRate, .channels = 1, .format = tone.format};
    SNDFILE* file = sf_open(path.c_str(), SFM_WRITE, &info);
    REQUIRE_MESSAGE(file, sf_strerror(nullptr));
    std::vector<double> samples(kRate);
    for (size_t at = 0; at < samples.size(); ++at)
        samples[at] = 0.15 * std::sin(kTurn * tone.hertz * double(at) / kRate);
    sf_write_double(file, samples.data(), kRate);
    sf_close(file);
}

/// The greatest amplitude of that frequency in any tenth of a second.
double Loudest(const std::vector<float>& samples, double hertz) {
    constexpr size_t kWindow = kRate / 10;
    double loudest = 0;
    for (size_t start = 0; start + kWindow <= samples.size(); start += kWindow) {
        std::complex<double> sum;
        for (size_t at = 0; at < kWindow; ++at)
            sum += double{samples[start + at]} * std::polar(1.0, kTurn * hertz * double(at) / kRate);
        loudest = std::max(loudest, 2 * std::abs(sum) / kWindow);
    }
    return loudest;
}

} // namespace

TEST_CASE_FIXTURE(TwoPlayers, "sound: WAV, Vorbis, MP3, FLAC and Opus are decoded and mixed") {
    folder.Write("game/project.json",
                 R"({"hosts": ["lua"], "audio": {"enabled": true}, "modules": [{"type": "game::Band"}]})");
    std::string plays;
    for (const Tone& tone : kTones) {
        WriteTone(folder.Write(std::string("game/assets/") + tone.file, ""), tone);
        plays += std::string("self:Require('xg.Audio'):Play('") + tone.file + "')\n";
    }
    folder.Write("game/scripts/band.lua",
                 "local Band = xg.Module('game.Band', {})\nfunction Band:Init()\n" + plays + "end");
    const std::string settings = folder.Write("alsoft.ini", "drivers = wave\nchannels = mono\nsample-type = float32\n"
                                                            "frequency = 48000\n[wave]\nfile = Z:" +
                                                                folder / "mix.wav");
    Report(System::Windows, {"run", folder / "game", "--renderer", "none", "--size", "64x64", "--ticks", "90"},
           {"ALSOFT_CONF=Z:" + settings});

    SF_INFO info{};
    SNDFILE* mix = sf_open((folder / "mix.wav").c_str(), SFM_READ, &info);
    REQUIRE_MESSAGE(mix, sf_strerror(nullptr));
    std::vector<float> samples(static_cast<size_t>(info.frames * info.channels));
    sf_read_float(mix, samples.data(), static_cast<sf_count_t>(samples.size()));
    sf_close(mix);
    REQUIRE(info.channels == 1);
    for (const Tone& tone : kTones) CHECK_MESSAGE(Loudest(samples, tone.hertz) > 0.05, tone.hertz);
    CHECK(Loudest(samples, 900) < 0.02);
}
