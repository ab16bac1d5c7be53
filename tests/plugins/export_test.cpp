// tests/install exports real plugins.
#include "programs.h"

#include <xg/platform/file.h>

TEST_CASE("a script host that is listed by a path is exported, and plays with its original gone") {
    if (XG_WINDOWS) SKIP("export runs on Linux");
    const test::TempDir home;
    const test::RunOptions options{.environment = {"XGE_CACHE=" + home / "cache", "XGE_DATA=" + home / "data"}};
    const std::string host = home.Write("toy.so", test::ReadFile(test::BuildDir() + "/lib/tests/toy_host.so"));
    home.Write("game/game.toy", "module toy::Top\nfield count int32 0\n");
    home.Write("game/project.json", R"({"name": "Toy", "renderer": "none", "hosts": ["../toy.so"],
        "include": ["game.toy"], "modules": [{"type": "toy::Top"}]})");
    const test::Run exported = test::RunXge({"export", home / "game", "--out", home / "out"}, options);
    REQUIRE_STATUS(exported, 0);

    REQUIRE_OK(xg::RemovePath(host));
    REQUIRE_OK(xg::RemovePath(home / "game"));
    const test::Run played = test::RunProgram({home / "out/game", "--headless", "--ticks", "2"}, options);
    CHECK_STATUS(played, 0);
}
