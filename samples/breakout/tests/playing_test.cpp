#include "../../../tests/projects/project.h"

#include <xg/assets/image.h>
#include <xg/platform/file.h>
#include <xg/platform/system.h>

using namespace test;

namespace {

std::string Breakout() { return SourceDir() + "/samples/breakout"; }

struct Played {
    Run run;
    std::string hash;
};

Played Play(std::vector<std::string> options, const char* renderer = "none") {
    const TempDir folder;
    options.insert(options.begin(),
                   {"run", Breakout(), "--headless", "--renderer", renderer, "--report", folder / "report.json"});
    const Run run = RunXge(options, {.environment = {"XGE_SOFTWARE_DRIVER=1"}});
    REQUIRE_STATUS(run, 0);
    CHECK_MESSAGE((!run.Said("error") && !run.Said("warning")), run.err);
    return {run, ValueIn(ReadFile(folder / "report.json"), "state_hash")};
}

} // namespace

TEST_CASE("the bot wins every level") {
    const Played game = Play({"--autoplay", "--ticks", "15000"});
    CHECK_MESSAGE(game.run.Said("you won"), game.run.err);
}

TEST_CASE("a game is the same in every process, drawn or not, and after a load; another seed is another game") {
    const TempDir folder;
    const std::string reference = Play({"--autoplay", "--ticks", "1230", "--threads", "1"}).hash;
    CHECK(Play({"--autoplay", "--ticks", "1230", "--seed", "2"}).hash != reference);
    Play({"--autoplay", "--ticks", "1200", "--threads", "4", "--save", folder / "game.save"});
    const Played drawn = Play({"--autoplay", "--ticks", "30", "--load", folder / "game.save", "--size", "320x180",
                               "--screenshot", folder / "court.png"},
                              "vulkan");
    CHECK(drawn.hash == reference);

    const xg::Image picture = UNWRAP(xg::ReadPng(folder / "court.png"));
    size_t vivid = 0;
    for (size_t at = 0; at < picture.rgba.size(); at += 4) {
        const auto [least, most] = std::minmax({picture.rgba[at], picture.rgba[at + 1], picture.rgba[at + 2]});
        vivid += most > 180 && most - least > 90;
    }
    CHECK_MESSAGE((vivid > 1500 && vivid < 12'000), "the bricks cover ", vivid, " pixels");
}

TEST_CASE("real keys start a game and save it") {
    if (!UseDisplay() || !xg::IsFile("/usr/bin/xdotool")) SKIP("Xvfb or xdotool is not installed");
    const TempDir home;
    xg::Process game =
        StartProgram({Program("xge"), "run", Breakout(), "--size", "320x180"},
                     {.environment = {"XDG_DATA_HOME=" + home.Path(), "XGE_SOFTWARE_DRIVER=1", "ALSOFT_DRIVERS=null"}});
    REQUIRE_STATUS(
        RunProgram({"xdotool", "search", "--sync", "--onlyvisible", "--name", "Breakout", "windowfocus", "--sync"}), 0);
    // A tick takes one press of a key, so the F1s put ticks between the others however slow the machine is.
    for (const char* key : {"space", "space", "F5"})
        RunProgram({"xdotool", "key", "--delay", "20", "F1", "F1", "F1", "F1", key});
    const auto hasSaved = [&] {
        const auto files = UNWRAP(xg::ListFilesBelow(home.Path()));
        return files.size() == 1 && files[0].View().EndsWith(".save");
    };
    for (int tries = 0; tries < 1200 && !hasSaved(); ++tries) xg::SleepSeconds(0.1);
    REQUIRE_OK(game.Interrupt());
    const Run run = Finish(game, 120);
    CHECK_STATUS(run, 0);
    CHECK_MESSAGE((run.Said("level 1") && !run.Said("error")), run.err);
    CHECK(hasSaved());
}
