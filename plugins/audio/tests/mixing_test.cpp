#include "studio.h"

#include <xg/runtime/engine.h>
#include <xg/scene/held_assets.h>

#include <algorithm>
#include <cstdlib>

using namespace xg;

namespace {

// OpenAL reads this once. That driver, with no file to write, has no device.
const int kNoDevice = setenv("ALSOFT_DRIVERS", "wave", 1);

} // namespace

TEST_CASE_FIXTURE(Studio, "a one-off sound plays at its pitch, through its buses, and ends") {
    CHECK(audio.Play("beep.wav", {.pitch = 1.5f}));
    const Heard full = Listen(2);
    CHECK(full.hertz == About(660));
    CHECK(full.left > 0.1f);
    CHECK(full.left == About(full.right));
    audio.SetVolume("effects", 0.5f);
    audio.SetVolume("master", 0.5f);
    audio.SetVolume("music", 0);
    CHECK(Listen(2).left == About(full.left / 4));
    Listen(3);
    CHECK(Listen(1).left < 1e-4f);
    CHECK(audio.VoiceCount() == 0);
    for (int i = 0; i < 9; ++i) audio.Play("beep.wav");
    CHECK(audio.VoiceCount() == 4);
}

TEST_CASE_FIXTURE(Studio, "a positional source is panned and fades with distance") {
    const Entity ears = entities.Create(Transform{}, AudioListener{});
    const Entity bee = entities.Create(Transform{{4, 0, 0}}, AudioSource{.sound = "beep.wav", .loop = true});
    const Heard near = Listen(3);
    CHECK(near.right > 4 * near.left);
    entities.Get<Transform>(bee)->position.x = 16;
    CHECK(Listen(12).right == About(near.right / 4));
    entities.Get<Transform>(ears)->rotation = Quat::FromEuler(kPi, 0);
    CHECK(Listen(3).left == About(near.right / 4));
    entities.Destroy(bee);
    CHECK(Listen(1).left < 1e-4f);
}

TEST_CASE_FIXTURE(Studio, "streamed music plays in order, loops with no gap, pauses and seeks") {
    const Text bus = world.Get<Pools>().Intern("music");
    const Entity band = entities.Create(AudioSource{.sound = "tune.ogg", .bus = bus, .loop = true, .stream = true});
    for (const float hertz : {200.0f, 400.0f}) CHECK(Listen(10).hertz == About(hertz));
    const Heard acrossTheEnd = Listen(20);
    CHECK(acrossTheEnd.hertz == About(500));
    CHECK(acrossTheEnd.steepest < 0.08f);
    entities.Get<AudioSource>(band)->playing = false;
    CHECK(Listen(10).left < 1e-4f);
    entities.Get<AudioSource>(band)->playing = true;
    CHECK(Listen(5).hertz == About(400));
    entities.Get<AudioSource>(band)->time = 2.1;
    CHECK(Listen(5).hertz == About(800));
    audio.SetVolume("music", 0);
    CHECK(Listen(1).left < 1e-4f);
}

TEST_CASE("a source ends on the same tick with a device, without one, and when none opens") {

    for (const AudioOutput output : {AudioOutput::Offline, AudioOutput::Silent, AudioOutput::Device}) {
        Studio studio(output);
        const Entity beep = studio.entities.Create(AudioSource{.sound = "beep.wav", .pitch = 2});
        CHECK(studio.audio.Play("tune.ogg"));
        int ticks = 0;
        for (; studio.entities.Get<AudioSource>(beep)->playing && ticks < 99; ++ticks)
            REQUIRE_OK(studio.audio.Update(0.0625f));
        CHECK(ticks == 9);
        CHECK((studio.audio.VoiceCount() > 0) == (output == AudioOutput::Offline));
    }
}

TEST_CASE_FIXTURE(Studio, "a missing or broken file is named once") {
    const test::LogCapture log;
    folder.Write("noise.wav", "RIFF but not really");
    entities.Create(AudioSource{.sound = "noise.wav"});
    CHECK_FALSE(audio.Play("absent.ogg"));
    CHECK_FALSE(audio.Play("absent.ogg"));
    CHECK(Listen(2).left < 1e-4f);
    CHECK(log.lines.size() == 2);
    CHECK((log.Contains("noise.wav") && log.Contains("absent.ogg")));
}

TEST_CASE_FIXTURE(Studio, "a sound has at most two channels") {
    const test::LogCapture log;
    Record("three.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 3, {440});
    CHECK_FALSE(audio.Play("three.wav"));
    CHECK(log.Contains("three.wav: the sound is empty or cut short, or has more than two channels"));
}

TEST_CASE_FIXTURE(SharedStudio, "a sound is shared with the library, and freed after its last user") {
    const Entity band = entities.Create(AudioSource{.sound = "tune.ogg", .playing = false});
    REQUIRE_OK(world.Get<HeldAssets>().Update());
    CHECK(library.LoadedCount() == 1);
    CHECK((audio.Play("beep.wav", {.pitch = 8}) && audio.Play("tune.ogg", {.pitch = 8})));
    CHECK(library.LoadedCount() == 2);

    REQUIRE_OK(audio.Update(60));
    CHECK(library.LoadedCount() == 2); // both are still being heard
    Listen(6);
    REQUIRE_OK(audio.Update(60));
    CHECK(library.LoadedCount() == 1);
    entities.Destroy(band);
    REQUIRE_OK(world.Get<HeldAssets>().ReleaseUnused());
    CHECK(library.LoadedCount() == 0);
    CHECK(audio.Play("beep.wav"));
    CHECK(Listen(2).hertz == About(440));
}

TEST_CASE_FIXTURE(SharedStudio, "a playing source follows its file, whole or streamed, even to a shorter one") {
    const test::LogCapture log;
    AudioSource source{.sound = "tune.ogg", .loop = true};
    SUBCASE("whole") {}
    SUBCASE("streamed") { source.stream = true; }
    const Entity band = entities.Create(source);
    Listen(10);
    CHECK(Listen(5).hertz == About(400));
    Record("tune.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS, 1, {600});
    library.Update();
    CHECK(Listen(10).hertz == About(600));
    CHECK(entities.Get<AudioSource>(band)->time == doctest::Approx(0.5));
}

TEST_CASE_FIXTURE(SharedStudio, "a sound that was missing plays once its file appears, and one made in code too") {
    const test::LogCapture log;
    CHECK_FALSE(audio.Play("late.wav"));
    Record("late.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 1, {300});
    library.Update();
    CHECK(audio.Play("late.wav"));
    CHECK(Listen(11).hertz == About(275));

    const std::string beep = test::ReadFile(folder / "beep.wav");
    REQUIRE_OK(library.Add("made:beep", Sound{AsBytes(beep)}));
    CHECK(audio.Play("made:beep"));
    CHECK(Listen(5).hertz == About(440));
}

TEST_CASE_FIXTURE(Studio, "repeated ticks start no sound, and a source is then heard from where they left it") {
    const test::LogCapture log;
    entities.Create(AudioSource{.sound = "tune.ogg"});
    audio.SetRepeating(true);
    CHECK(audio.Play("beep.wav"));
    CHECK_FALSE(audio.Play("absent.wav"));
    REQUIRE_OK(audio.Update(2));
    CHECK(audio.VoiceCount() == 0);
    audio.SetRepeating(false);
    CHECK(Listen(5).hertz == About(800));
}

TEST_CASE("a game refuses a broken sound when audio is on, and looks into none when it is off") {
    const test::TempDir project;
    project.Write("assets/noise.wav", "RIFF but not really");
    for (const std::string enabled : {"true", "false"}) {
        project.Write("project.json", R"({"audio": {"enabled": )" + enabled + "}}");
        const Engine engine =
            UNWRAP(Engine::Create({.folder = project.Path(), .options = {.renderer = "none", .headless = true}}));
        const auto noise = engine.Scripts().GetSystem<AssetLibrary>(ScriptId::Root)->Load<Sound>("noise.wav");
        CHECK(noise.GetCode() == (enabled == "true" ? Code::InvalidData : Code::Ok));
    }
}

TEST_CASE_FIXTURE(Studio, "the most audible sounds get the voices, and the rest keep their time") {
    const Entity ears = entities.Create(Transform{}, AudioListener{});
    for (int far = 0; far < 9; ++far)
        entities.Create(Transform{{-300, 0, float(far)}}, AudioSource{.sound = "beep.wav", .loop = true});
    entities.Create(Transform{{900, 0, 0}}, AudioSource{.sound = "tune.ogg", .loop = true});
    CHECK(audio.PlayAt("tune.ogg", {0, 5000, 0}));
    Listen(2);
    CHECK(audio.VoiceCount() == 4);
    CHECK(audio.Play("beep.wav", {.pitch = 2}));
    CHECK(Listen(4).hertz == About(880));
    Listen(5);
    entities.Get<Transform>(ears)->position = {900, 0, 1};
    CHECK(Listen(8).hertz == About(400));
    Listen(2);
    entities.Get<Transform>(ears)->position = {0, 5000, 1};
    CHECK(Listen(8).hertz == About(800));
    CHECK(audio.VoiceCount() == 4);
}

TEST_CASE_FIXTURE(Studio, "louder sounds do not take the voice of streamed music") {
    entities.Create(
        AudioSource{.sound = "tune.ogg", .bus = world.Get<Pools>().Intern("music"), .volume = 0.1f, .stream = true});
    Listen(1);
    for (int shot = 0; shot < 2000; ++shot) audio.Play("beep.wav");
    Listen(1);
    audio.SetVolume("effects", 0);
    std::vector<float> samples(9600);
    REQUIRE_OK(audio.Mix(samples));
    CHECK(std::ranges::max(Span<float>(samples).Slice(4800)) > 0.02f);
}

TEST_CASE_FIXTURE(Studio, "repeated ticks that shift a source a little do not start it again") {
    const Entity band = entities.Create(AudioSource{.sound = "tune.ogg"});
    Listen(10);
    entities.Get<AudioSource>(band)->time = 0.8;
    audio.SetRepeating(true);
    REQUIRE_OK(audio.Update(0.1f));
    audio.SetRepeating(false);
    CHECK(Listen(2).hertz == About(400));
}
