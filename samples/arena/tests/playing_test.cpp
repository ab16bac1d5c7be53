#include "../../../tests/projects/project.h"

#include <xg/assets/image.h>
#include <xg/platform/file.h>

using namespace test;

namespace {

struct Played {
    Run run;
    std::string report;
    std::string operator[](const char* key) const { return ValueIn(report, key); }
};

/// With no project named, so it is arena.
Played Play(std::vector<std::string> options, const char* renderer = "none") {
    const TempDir folder;
    options.insert(options.begin(), {"run", "--headless", "--renderer", renderer, "--report", folder / "report.json"});
    const Run run = RunXge(options, {.environment = {"XGE_SOFTWARE_DRIVER=1"}});
    REQUIRE_STATUS(run, 0);
    CHECK_MESSAGE((!run.Said("error") && !run.Said("warning")), run.err);
    return {run, ReadFile(folder / "report.json")};
}

} // namespace

TEST_CASE("the bot wins a round, the same on 1, 2 and 8 threads") {
    const Played reference = Play({"--autoplay", "--ticks", "18000", "--threads", "1"});
    CHECK_MESSAGE(reference.run.Said("you won"), reference.run.err);
    for (const char* threads : {"2", "8"})
        CHECK(Play({"--autoplay", "--ticks", "18000", "--threads", threads})["state_hash"] == reference["state_hash"]);
}

TEST_CASE("a player who does nothing loses") { CHECK(Play({"--ticks", "3000"}).run.Said("you lost")); }

TEST_CASE("saving in mid-fight, loading and playing on is the same as not stopping") {
    const TempDir folder;
    const std::string unbroken = Play({"--autoplay", "--ticks", "4000"})["state_hash"];
    for (const int tick : {431, 1700, 3333}) {
        Play({"--autoplay", "--ticks", std::to_string(tick), "--save", folder / "fight.save"});
        CHECK(Play({"--autoplay", "--ticks", std::to_string(4000 - tick), "--load",
                    folder / "fight.save"})["state_hash"] == unbroken);
    }
    CHECK(Play({"--autoplay", "--ticks", "4000", "--seed", "2"})["state_hash"] != unbroken);
}

TEST_CASE("Vulkan and OpenGL draw the same fight, with no validation errors and no effect on it") {
    const TempDir folder;
    Play({"--autoplay", "--ticks", "1700", "--save", folder / "fight.save"});
    const std::vector<std::string> common{"--autoplay",          "--ticks", "3",       "--load",
                                          folder / "fight.save", "--size",  "320x180", "--validate"};
    const std::string undrawn = Play(common)["state_hash"];
    for (const char* renderer : {"vulkan", "opengl"}) {
        std::vector<std::string> options = common;
        options.insert(options.end(), {"--screenshot", folder / renderer + ".png"});
        const Played played = Play(options, renderer);
        CHECK(played["validation_errors"] == "0");
        CHECK(std::stoi(played["draw_calls"]) > 30);
        CHECK(played["state_hash"] == undrawn);
    }
    const xg::Image vulkan = UNWRAP(xg::ReadPng(folder / "vulkan.png"));
    CHECK(UNWRAP(xg::CompareImages(vulkan, UNWRAP(xg::ReadPng(folder / "opengl.png")))).mean <= 2);
    const uint8_t* heartsBar = vulkan.Pixel(25, 10);
    CHECK(heartsBar[0] > 3 * heartsBar[1]);
}

TEST_CASE("no pipeline is made during play, even in a first run, and the report says what the GPU did") {
    const TempDir folder;
    const Run run = RunXge({"run", "--headless", "--autoplay", "--ticks", "400", "--size", "64x36", "--quality", "low",
                            "--renderer", "vulkan", "--report", folder / "report.json"},
                           {.environment = {"XGE_SOFTWARE_DRIVER=1", "XGE_CACHE=" + folder / "cache"}});
    REQUIRE_STATUS(run, 0);
    const Played played{run, ReadFile(folder / "report.json")};
    CHECK(played["pipelines_in_play"] == "0");
    CHECK(std::stoi(played["triangles"]) > 100);
    CHECK(std::stod(played["max"]) >= std::stod(played["p99"]));
    for (const char* pass : {"solid", "shadow", "particles", "2d"}) CHECK_MESSAGE(std::stod(played[pass]) > 0, pass);
}

TEST_CASE("the project checks clean, and its assets are what the generator makes") {
    const std::string arena = SourceDir() + "/samples/arena";
    const Run check = RunXge({"check", arena});
    CHECK_STATUS(check, 0);
    CHECK_MESSAGE(!check.Said("warning:"), check.out, check.err);

    const TempDir folder;
    const Run made = RunProgram({Program("arena_generator"), folder.Path()});
    REQUIRE_STATUS(made, 0);
    const auto names = UNWRAP(xg::ListFilesBelow(folder.Path()));
    CHECK(names.size() > 20);
    for (const xg::String& name : names)
        CHECK_MESSAGE((ReadFile(folder / name.c_str()) == ReadFile(arena + "/assets/" + name.c_str())), name);
}
