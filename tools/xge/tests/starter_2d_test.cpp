// Plays what `xge new --2d` makes, in each language.
#include "../../../tests/projects/project.h"

#include <xg/assets/image.h>
#include <xg/platform/file.h>

#include <set>

using namespace test;

namespace {

void PlayStarter(const std::string& language) {
    const TempDir home;
    const std::string project = home / "jumper";
    const auto succeed = [&](const std::vector<std::string>& words) {
        const Run run = RunXge(words, {.environment = {"XGE_CACHE=" + home / "cache", "XGE_DATA=" + home / "data",
                                                       "XGE_SOFTWARE_DRIVER=1"}});
        REQUIRE_STATUS(run, 0);
        CHECK_MESSAGE((!run.Said("error:") && !run.Said("warning:")), run.err);
    };
    const auto play = [&](std::vector<std::string> options) {
        options.insert(options.begin(), {"run", project, "--headless", "--autoplay", "--report", home / "a.json"});
        succeed(options);
        return std::stoi(ValueIn(ReadFile(home / "a.json"), "entities"));
    };
    succeed({"new", project, "--lang", language, "--2d"});
    succeed({"replay", project, "--verify"});

    const int atFirst = play({"--ticks", "1", "--size", "320x180", "--screenshot", home / "a.png"});
    const xg::Image picture = UNWRAP(xg::ReadPng(home / "a.png"));
    CHECK(std::set<uint8_t>(picture.rgba.begin(), picture.rgba.end()).size() > 60);
    CHECK(play({"--ticks", "300", "--renderer", "none"}) == atFirst - 5); // no coin is left
}

} // namespace

TEST_CASE("a new 2D game in Lua") { PlayStarter("lua"); }
TEST_CASE("a new 2D game in C++") { PlayStarter("cpp"); }
TEST_CASE("a new 2D game in C#") {
    if (!xg::IsFolder(BuildDir() + "/lib/xge/managed")) SKIP("this build has no C#");
    PlayStarter("csharp");
}
