// The samples, exported and played as a player would. XGE_TEST_PICTURES names a folder to keep their pictures in.
#include "export_fixture.h"

#include <xg/assets/image.h>

#include <cstring>
#include <set>

using namespace xg;
using namespace exports;

namespace {

/// Through the pause screen.
const Words kSaveAndClose = {"Escape", "Down", "Return", "Return", "alt+F4"};

struct Sample : Shipment {
    void Ship(const std::string& sample) {
        name = sample;
        project = Prefix() + "/share/xge/samples/" + name;
        Export(project);
    }

    /// Returns the log of the game on Windows.
    std::string CompareBots() const {
        const Words options = kUnseen + Words{"--autoplay", "--ticks", "5000", "--report"};
        const test::Run onWindows = Play(options + Words{"windows.json"});
        REQUIRE_STATUS(onWindows, 0);
        const test::Run onLinux = Xge(Words{"run", project} + options + Words{home / "linux.json"});
        REQUIRE_STATUS(onLinux, 0);
        const std::string report = test::ReadFile(home / "windows.json");
        CHECK(test::ValueIn(report, "ticks") == "5000");
        CHECK(test::ValueIn(report, "state_hash") == test::ValueIn(test::ReadFile(home / "linux.json"), "state_hash"));
        return onWindows.err;
    }

    /// In a window. Only the keys can end the game. `held` is down for the time between `opening` and `closing`.
    void PlayByHand(const std::string& title, const std::string& renderer, const Words& opening,
                    const std::string& held, const Words& closing) const {
        home.Write("alsoft.ini", "[general]\ndrivers=wave\nsample-type=int16\n[wave]\nfile=mixed.wav\n");
        Process process = Start({"--renderer", renderer, "--size", "256x144", "--quality", "low", "--record",
                                 "play.xrec", "--snapshot-every", "1", "--report", "play.json"},
                                {"ALSOFT_CONF=Z:" + home / "alsoft.ini"});
        // Keys that arrive in one frame count as pressed together. The recording grows as ticks run, at most four times
        // a second and for at most two of those in a frame, so it tells when frames have passed on a machine of any
        // speed.
        const auto awaitTicks = [&](int count) {
            while (count-- > 0) {
                SleepSeconds(0.2); // for the latest write to end
                const uint64_t size = GetFileInfo(home / "play.xrec").size;
                for (int tries = 0; GetFileInfo(home / "play.xrec").size == size; ++tries) {
                    const ProcessResult state = UNWRAP(process.Wait(0.02));
                    if (state.finished) return;
                    REQUIRE_MESSAGE(tries < 6000, "the game does not tick: ", state.errors);
                }
            }
        };
        const auto xdotool = [&](const Words& words) {
            const ProcessResult state = UNWRAP(process.Wait(0));
            REQUIRE_MESSAGE(!state.finished, "the game ended early: ", state.errors);
            const test::Run run = test::RunProgram(Words{"xdotool"} + words, {.timeoutSeconds = 60});
            REQUIRE_STATUS(run, 0);
            awaitTicks(3);
        };
        xdotool({"mousemove", "0", "0"}); // off the menus
        xdotool({"search", "--sync", "--onlyvisible", "--name", "^" + title + "$", "windowfocus", "--sync"});
        for (const std::string& key : opening) xdotool({"key", key});
        xdotool({"keydown", held});
        awaitTicks(2);
        xdotool({"keyup", held});
        for (const std::string& key : closing) xdotool({"key", key});
        const test::Run run = test::Finish(process, 60);
        REQUIRE_STATUS(run, 0);
        CHECK(test::ValueIn(test::ReadFile(home / "play.json"), "renderer") == renderer);
        CHECK(LoudestSample() > 300);

        const test::Run verified = Xge({"replay", home / "play.xrec", "--project", project, "--verify"});
        CHECK_STATUS(verified, 0);
    }

    void ComparePictures(const std::string& renderer, const std::string& ticks) const {
        const Words options = {"--headless", "--autoplay", "--ticks", ticks,         "--size",
                               "480x270",    "--quality",  "low",     "--screenshot"};
        const test::Run onWindows = Play(options + Words{"windows.png", "--renderer", renderer});
        REQUIRE_STATUS(onWindows, 0);
        const test::Run onLinux = Xge(Words{"run", project} + options + Words{home / "linux.png"});
        REQUIRE_STATUS(onLinux, 0);
        const Image picture = UNWRAP(ReadPng(home / "windows.png"));
        CHECK(UNWRAP(CompareImages(picture, UNWRAP(ReadPng(home / "linux.png")))).mean <= 2);
        CHECK(std::set<uint8_t>(picture.rgba.begin(), picture.rgba.end()).size() > 100);
        if (const String kept = GetEnvironment("XGE_TEST_PICTURES"); !kept.empty())
            REQUIRE_OK(WritePng(Format("{}/{}-{}.png", kept, name, renderer), picture));
    }

    int LoudestSample() const {
        const std::string wave = test::ReadFile(home / "mixed.wav");
        REQUIRE(Holds(wave, "data"));
        int loudest = 0;
        for (size_t at = wave.find("data") + 8; at + 2 <= wave.size(); at += 2) {
            int16_t sample = 0;
            std::memcpy(&sample, &wave[at], sizeof sample);
            loudest = std::max(loudest, std::abs(sample));
        }
        return loudest;
    }

    std::string name, project;
};

} // namespace

TEST_CASE_FIXTURE(Sample, "exported_samples: breakout, in Lua") {
    Ship("breakout");
    CHECK(Megabytes() <= 30);
    CompareBots();
    ComparePictures("vulkan", "10");
    PlayByHand("Breakout", "d3d12", {"space", "space"}, "Left", {"F5", "alt+F4"});
    CHECK(UsersFiles(".save").size() == 1);
}

TEST_CASE_FIXTURE(Sample, "exported_samples: cavern, in Lua") {
    Ship("cavern");
    CHECK(Holds(CompareBots(), "you won"));
    ComparePictures("d3d12", "10");
    PlayByHand("Cavern", "d3d12", {"space", "space"}, "Right", {"F5", "alt+F4"});
    CHECK(UsersFiles(".save").size() == 1);
}

TEST_CASE_FIXTURE(Sample, "exported_samples: arena, in C++") {
    Ship("arena");
    CompareBots();
    ComparePictures("d3d12", "3");
    PlayByHand("Arena", "vulkan", {"Return", "space"}, "w", kSaveAndClose);
    CHECK(UsersFiles(".save").size() == 1);
}

TEST_CASE_FIXTURE(Sample, "exported_samples: platformer, in C#") {
    Ship("platformer");
    CHECK(Megabytes() <= 70);
    CHECK(Holds(test::ReadFile(game + "/licenses/nuget-microsoft.netcore.app.runtime.win-x64.txt"), "MIT License"));
    CompareBots();
    ComparePictures("d3d12", "3");
    PlayByHand("Skyhop", "d3d12", {"space", "space"}, "Right", kSaveAndClose);
    CHECK(UsersFiles(".save").size() == 1);
}
