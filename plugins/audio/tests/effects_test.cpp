// Formats, loop points, fades, buses and echoes.
#include "studio.h"

#include <programs.h>

#include <algorithm>
#include <cstring>
#include <set>

using namespace xg;

namespace {

constexpr int kFrames = 36'000, kLoopStart = 19'001, kLoopEnd = 29'337;

/// A rising note, so that no two stretches of it are alike. At the mixer's own rate, it is not resampled.
std::string RecordSweep(const Studio& studio, const char* name, int format, const SF_INSTRUMENT* sampler = nullptr) {
    SF_INFO info{.samplerate = kOfflineSampleRate, .channels = 2, .format = format};
    SNDFILE* file = sf_open((studio.folder / name).c_str(), SFM_WRITE, &info);
    REQUIRE(file);
    if (sampler) {
        SF_INSTRUMENT copy = *sampler;
        sf_command(file, SFC_SET_INSTRUMENT, &copy, sizeof(copy));
    }
    // Room for two tags, which libsndfile cannot write.
    if ((format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC) {
        sf_set_string(file, SF_STR_TITLE, "aaaaaaaaa");
        sf_set_string(file, SF_STR_GENRE, "bbbbbbbbbb");
    }
    std::vector<float> samples;
    for (int frame = 0; frame < kFrames; ++frame)
        samples.insert(samples.end(), 2, 0.4f * Sin(float(frame) * (0.1f + float(frame) * 4e-6f)));
    sf_write_float(file, samples.data(), static_cast<sf_count_t>(samples.size()));
    sf_close(file);
    return studio.folder / name;
}

/// The mean difference between what is heard and the file played with these loop points.
float ErrorOfLoop(const std::vector<float>& heard, const std::string& path, size_t start, size_t end) {
    SF_INFO info{};
    SNDFILE* file = sf_open(path.c_str(), SFM_READ, &info);
    std::vector<float> whole(static_cast<size_t>(info.frames) * 2);
    sf_readf_float(file, whole.data(), info.frames);
    sf_close(file);
    // The mixer's limiter looks ahead, which delays everything alike.
    float least = 1;
    for (size_t delay = 0; delay < 100; ++delay) {
        float sum = 0;
        const size_t frames = heard.size() / 2 - delay;
        for (size_t frame = 0; frame < frames; frame += 7) {
            const size_t played = frame < end ? frame : start + (frame - start) % (end - start);
            sum += Abs(heard[(frame + delay) * 2] - whole[played * 2]) * 7;
        }
        least = Min(least, sum / float(frames));
    }
    return least;
}

/// Plays a Lua game on OpenAL's device that writes to a file, and returns the file's samples.
std::vector<int16_t> PlayToFile(const Studio& studio, const std::string& settings, const std::string& limit,
                                test::Run& run, const std::string& localEntities = "") {
    const test::TempDir project;
    project.Write("assets/left.wav", test::ReadFile(studio.folder / "left.wav"));
    project.Write("scenes/local.scene.json", R"({"version": 1, "entities": [)" + localEntities + "]}");
    const std::string players =
        localEntities.empty() ? R"("modules": [{"type": "Main"}])" : R"("local": {"scene": "scenes/local.scene.json"})";
    project.Write("project.json", R"({"hosts": ["lua"], "audio": {"enabled": true}, )" + players + "}");
    project.Write("scripts/main.lua", R"(
        local Main = xg.Module("Main")
        function Main:Init() xg.entities:Create(xg.AudioSource { sound = "left.wav", loop = true }) end)");
    const std::string configuration =
        project.Write("alsoft.conf", "[general]\nsample-type=int16\nchannels=stereo\ndither=false\n" + settings +
                                         "\n[wave]\nfile=" + project / "mix.wav" + "\n");
    run = test::RunProgram({"/bin/sh", "-c", limit + R"(exec "$0" run "$1" --renderer none --ticks 40)",
                            test::Program("xge"), project.Path()},
                           {.environment = {"ALSOFT_CONF=" + configuration, "ALSOFT_DRIVERS=wave", "DISPLAY",
                                            "XGE_DATA=" + project / "data"}});
    REQUIRE_STATUS(run, 0);
    const std::string file = test::ReadFile(project / "mix.wav");
    const size_t first = file.find("data") + 8;
    std::vector<int16_t> samples((file.size() - first) / 4 * 2);
    std::memcpy(samples.data(), file.data() + first, samples.size() * 2);
    return samples;
}

void RecordLeftOnly(const Studio& studio) {
    SF_INFO info{.samplerate = 48'000, .channels = 2, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE* file = sf_open((studio.folder / "left.wav").c_str(), SFM_WRITE, &info);
    for (int frame = 0; frame < 4800; ++frame) {
        const float both[] = {0.4f * Sin(2 * kPi * float(frame % 100) / 100), 0};
        sf_writef_float(file, both, 1);
    }
    sf_close(file);
}

int Peak(const std::vector<int16_t>& samples, size_t channel) {
    int peak = 0;
    for (size_t at = channel; at < samples.size(); at += 2) peak = Max(peak, std::abs(int{samples[at]}));
    return peak;
}

} // namespace

TEST_CASE("every format loops between its component's points to the sample, whole or streamed") {
    const std::pair<const char*, int> formats[] = {{"a.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16},
                                                   {"a.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16},
                                                   {"a.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS},
                                                   {"a.opus", SF_FORMAT_OGG | SF_FORMAT_OPUS},
                                                   {"a.mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III}};
    for (const auto& [name, format] : formats) {
        Studio studio;
        const std::string path = RecordSweep(studio, name, format);
        for (const bool stream : {true, false, false}) { // the second decodes it, and the third finds it decoded
            INFO(path, " ", stream);
            const Entity band = studio.entities.Create(AudioSource{.sound = StringView(name),
                                                                   .loop = true,
                                                                   .stream = stream,
                                                                   .loopStart = kLoopStart,
                                                                   .loopEnd = kLoopEnd});
            const std::vector<float> heard = studio.Capture(10);
            CHECK(ErrorOfLoop(heard, path, kLoopStart, kLoopEnd) < 0.005f);
            CHECK(ErrorOfLoop(heard, path, kLoopStart, kLoopEnd + 1) > 0.02f);
            const int frame = kLoopStart + (48'000 - kLoopStart) % (kLoopEnd - kLoopStart);
            CHECK(studio.entities.Get<AudioSource>(band)->time * 48'000 == doctest::Approx(frame).epsilon(1e-5));
            studio.entities.Destroy(band);
            studio.Capture(1);
        }
    }
}

TEST_CASE_FIXTURE(Studio, "a file's own loop points are used, from a sampler chunk or from tags") {
    std::string path;
    SUBCASE("WAV") {
        SF_INSTRUMENT sampler{.loop_count = 1};
        sampler.loops[0] = {SF_LOOP_FORWARD, kLoopStart, kLoopEnd, 0};
        path = RecordSweep(*this, "song.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, &sampler);
    }
    SUBCASE("FLAC") {
        std::string file = test::ReadFile(RecordSweep(*this, "song.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16));
        file.replace(file.find("aaaaaaaa") - 6, 15, "LoopStart=19001");
        file.replace(file.find("bbbbbbbbbb") - 6, 16, "LOOPLENGTH=10336");
        path = folder.Write("song.flac", file);
    }
    entities.Create(AudioSource{.sound = StringView(path).Slice(folder.Path().size() + 1), .loop = true});
    CHECK(ErrorOfLoop(Capture(10), path, kLoopStart, kLoopEnd) < 0.002f);
}

TEST_CASE_FIXTURE(Studio, "a cross-fade keeps the power, and leaves the first source paused") {
    Record("high.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 1, {1000});
    const Entity from = entities.Create(AudioSource{.sound = "beep.wav", .loop = true});
    const Entity to = entities.Create(AudioSource{.sound = "high.wav", .loop = true, .playing = false});
    const float before = Listen(3).left;
    entities.Get<AudioSource>(from)->FadeOut(1.6f);
    entities.Get<AudioSource>(to)->FadeIn(1.6f);
    CHECK(Listen(3).hertz == About(440));
    for (int step = 0; step < 5; ++step) CHECK(Listen(3).left == About(before));
    CHECK(Listen(3).hertz == About(1000));
    const AudioSource &ended = *entities.Get<AudioSource>(from), &begun = *entities.Get<AudioSource>(to);
    CHECK((!ended.playing && ended.faded == 0 && ended.fadeRate == 0 && begun.faded == 0 && begun.fadeRate == 0));
}

TEST_CASE_FIXTURE(Studio, "pitch varies within its share, for each play and for each entity") {
    std::set<int> plays;
    std::set<double> times;
    for (int turn = 0; turn < 8; ++turn) {
        audio.Play("beep.wav", {.pitch = 2, .pitchVariation = 0.2f});
        const float hertz = Listen(4).hertz;
        CHECK((hertz > 690 && hertz < 1070));
        plays.insert(int(hertz));
        Listen(3);
    }
    for (int turn = 0; turn < 8; ++turn) entities.Create(AudioSource{.sound = "beep.wav", .pitchVariation = 0.2f});
    Listen(5);
    entities.ForEach([&](const AudioSource& source) { times.insert(source.time); });
    CHECK((plays.size() > 2 && times.size() == 8 && *times.begin() >= 0.399 && *times.rbegin() <= 0.601));
}

TEST_CASE_FIXTURE(Studio, "a bus's low-pass filter halves the power at its cut-off, and leaves other buses alone") {
    entities.Create(AudioSource{.sound = "beep.wav", .pitch = 2, .loop = true});
    const float open = Listen(3).left;
    const Entity water = entities.Create(AudioBus{.bus = world.Get<Pools>().Intern("music"), .lowPass = 100});
    CHECK(Listen(3).left == About(open));
    *entities.Get<AudioBus>(water) = {.lowPass = 880};
    CHECK(Listen(3).left == About(open * 0.707f));
    *entities.Get<AudioBus>(water) = {.bus = world.Get<Pools>().Intern("master"), .lowPass = 220};
    Listen(1);
    CHECK(Listen(3).left < open / 14);
    entities.Destroy(water);
    CHECK(Listen(3).left == About(open));
}

TEST_CASE_FIXTURE(Studio, "a bus ducks while another is heard, and recovers") {
    Pools& pools = world.Get<Pools>();
    Record("words.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 1, {0});
    entities.Create(AudioSource{.sound = "beep.wav", .bus = pools.Intern("music"), .loop = true});
    entities.Create(AudioBus{.bus = pools.Intern("music"), .duckedBy = pools.Intern("speech"), .duckTo = 0.25f});
    const float full = Listen(3).left;
    audio.Play("words.wav", {.bus = "speech"});
    Listen(2);
    CHECK(Listen(6).left == About(full / 4));
    Listen(3);
    CHECK(Listen(2).left < full * 0.9f);
    Listen(5);
    CHECK(Listen(3).left == About(full));
}

TEST_CASE_FIXTURE(Studio, "effects echo inside a zone, and neither music nor anything outside does") {
    const Entity ears = entities.Create(Transform{}, AudioListener{});
    entities.Create(Transform{{100, 0, 0}}, ReverbZone{.kind = ReverbKind::Cave});
    const auto tail = [&](float x, StringView bus) {
        entities.Get<Transform>(ears)->position.x = x;
        Listen(80); // the last echo dies away
        audio.Play("beep.wav", {.bus = bus, .pitch = 4});
        Listen(3);
        return Listen(3).left;
    };
    CHECK(tail(0, "effects") < 1e-4f);
    const float inside = tail(104, "effects");
    CHECK(inside > 0.005f);
    CHECK(tail(106, "effects") == doctest::Approx(inside / 2).epsilon(0.2).scale(0));
    CHECK(tail(100, "music") < 1e-4f);
    CHECK(tail(108, "effects") < 1e-4f);
}

TEST_CASE_FIXTURE(Studio, "music reaches headphones unfiltered") {
    RecordLeftOnly(*this);
    test::Run run;
    const std::vector<int16_t> mix = PlayToFile(*this, "stereo-mode=headphones\nstereo-encoding=hrtf", "", run);
    CHECK(float(Peak(mix, 0)) == About(0.4f * 32768));
    CHECK(Peak(mix, 1) == 0);
}

TEST_CASE_FIXTURE(Studio, "a local source is heard by a local listener, through a local bus") {
    Record("left.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 1, {440});
    const auto peaks = [&](const std::string& more) {
        test::Run run;
        const std::vector<int16_t> mix = PlayToFile(*this, "stereo-encoding=basic", "", run,
                                                    R"(
            {"id": "a", "components": {"Transform": {"position": [98, 0, 0]}, "AudioSource": {"sound": "left.wav", "loop": true}}},
            {"id": "b", "components": {"Transform": {"position": [100, 0, 0]}, "Camera": {}, "AudioListener": {}}})" +
                                                        more);
        return Vec2{float(Peak(mix, 0)), float(Peak(mix, 1))};
    };
    const Vec2 plain = peaks("");
    CHECK((plain.x > 8000 && plain.y < plain.x / 2)); // from the origin, it would be faint and on the right
    CHECK(peaks(R"(, {"id": "c", "components": {"AudioBus": {"volume": 0.5}}})").x == About(plain.x / 2));
}

TEST_CASE_FIXTURE(Studio, "a device that is lost is opened again, and the music goes on") {
    RecordLeftOnly(*this);
    test::Run run;
    // The device fails when its file reaches this size, a third of the way through, and opening it again empties the
    // file.
    const std::vector<int16_t> mix = PlayToFile(*this, "", "trap '' XFSZ; ulimit -f 80; ", run);
    CHECK((run.Said("the audio device is lost") && run.Said("sound now plays on")));
    CHECK(Peak(mix, 0) > 10'000);
}

TEST_CASE_FIXTURE(Studio, "the manual's music cross-fades") {
    const std::string page = test::ReadFile(test::SourceDir() + "/docs/sound.md");
    const size_t start = page.find("```lua\n") + 7;
    folder.Write("scripts/music.lua", page.substr(start, page.find("```", start) - start) + R"(
        function Music:Update()
            if not self.started then self:StartBattle() end
            self.started = true
            if not xg.entities:Get(self.calm, xg.AudioSource).playing then print("calm is over") end
        end)");
    for (const char* name : {"calm.ogg", "battle.ogg", "horn.wav"})
        folder.Write(std::string("assets/") + name, test::ReadFile(folder / "tune.ogg"));
    folder.Write("project.json", R"({"hosts": ["lua"], "modules": [{"type": "Music"}], "audio": {"enabled": true}})");
    for (const std::string ticks : {"115", "125"}) {
        const test::Run run =
            test::RunXge({"run", folder.Path(), "--headless", "--renderer", "none", "--ticks", ticks});
        CHECK_STATUS(run, 0);
        CHECK(run.Said("calm is over") == (ticks == "125"));
    }
}
