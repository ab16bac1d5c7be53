// Plugins that are built outside the checkout, against an installation. See docs/plugins.md.
#include "../projects/project.h"
#include "installation.h"

#include <xg/assets/image.h>
#include <xg/base/replace.h>

using namespace xg;

namespace {

void CopyFixture(const std::string& name, const std::string& target) {
    const std::string source = test::SourceDir() + "/tests/install/fixtures/" + name;
    for (const String& file : UNWRAP(ListFilesBelow(source))) {
        REQUIRE_OK(CreateFolders(ParentPath(JoinPath(target, file))));
        REQUIRE_OK(WriteTextFile(JoinPath(target, file), UNWRAP(ReadTextFile(JoinPath(source, file)))));
    }
}

/// A user's home, with a game in it.
struct Harbour {
    test::TempDir home;
    const std::string game = home / "game", out = home / "out";
    const std::string driver =
        Format("VK_DRIVER_FILES={}/share/vulkan/icd.d/lvp_icd.x86_64.json", GetEnvironment("XGE_TOOLCHAIN")).c_str();
    const test::RunOptions options{.environment = {"XGE_TOOLCHAIN", "CMAKE_PREFIX_PATH", "XGE_CACHE=" + home / "cache",
                                                   "XGE_DATA=" + home / "data", driver}};

    test::Run Xge(std::vector<std::string> words) const {
        words.insert(words.begin(), Prefix() + "/bin/xge");
        return test::RunProgram(words, options);
    }
    void Do(const std::vector<std::string>& words) const {
        const test::Run run = Xge(words);
        REQUIRE_STATUS(run, 0);
    }

    /// The regatta, with its one module in that language.
    void MakeGame(const std::string& language, const std::string& hosts, const std::string& plugin) const {
        REQUIRE_OK(RemovePath(game));
        CopyFixture("regatta/assets", game + "/assets");
        CopyFixture("regatta/scenes", game + "/scenes");
        CopyFixture("regatta/" + language, game);
        home.Write("game/project.json", R"({"name": "Regatta", "startScene": "scenes/start.scene.json",
            "modules": [{"type": "Game::Skipper"}], "wind": {"speed": 5},
            "hosts": [)" + hosts + R"(], "plugins": [")" +
                                            plugin + R"("]})");
    }

    /// The report after one second.
    std::string Play(std::vector<std::string> command, const std::vector<std::string>& more = {}) const {
        command.insert(command.end(), {"--headless", "--ticks", "60", "--report", home / "report.json"});
        command.insert(command.end(), more.begin(), more.end());
        if (std::ranges::count(more, "--screenshot") == 0) command.insert(command.end(), {"--renderer", "none"});
        const test::Run run = test::RunProgram(command, options);
        REQUIRE_STATUS(run, 0);
        return test::ReadFile(home / "report.json");
    }
    std::string Run(const std::vector<std::string>& more = {}) const {
        return Play({Prefix() + "/bin/xge", "run", game}, more);
    }
};

/// Half a second at 5 m/s and half at 6, with gusts that double it on average.
constexpr const char* kMetresSailed = "11";

/// The gauge's colour, as a share of the picture.
double MagentaShare(const std::string& png) {
    const Image image = UNWRAP(ReadPng(png));
    size_t count = 0;
    for (size_t at = 0; at < image.rgba.size(); at += 4)
        count += image.rgba[at] > 240 && image.rgba[at + 1] < 15 && image.rgba[at + 2] > 240;
    return double(count) / (image.width * image.height);
}

} // namespace

TEST_CASE("a plugin's folder is built, and is used from each language, rewound, drawn and exported") {
    const Harbour user;
    const std::string plugin = user.home / "wind; $x";
    CopyFixture("wind", plugin);

    user.MakeGame("cpp", "", "../wind; $x");
    CHECK(test::ValueIn(user.Run(), "wind_carried") == kMetresSailed);

    if (IsFolder(Prefix() + "/lib/xge/managed")) {
        user.MakeGame("csharp", R"("coreclr")", "../wind; $x");
        CHECK(test::ValueIn(user.Run(), "wind_carried") == kMetresSailed);
    }

    user.MakeGame("lua", R"("lua")", "../wind; $x");
    const std::string report = user.Run({"--screenshot", user.home / "run.png", "--size", "160x120"});
    CHECK(test::ValueIn(report, "wind_carried") == kMetresSailed);
    CHECK(MagentaShare(user.home / "run.png") == doctest::Approx(0.5 * 0.05).epsilon(0.005));
    // This runs ticks again from snapshots, as a rewind does.
    user.Do({"check", user.game, "--determinism", "--ticks", "90"});
    user.Run({"--save", user.home / "half.xsave"});
    CHECK(test::ValueIn(user.Run({"--load", user.home / "half.xsave"}), "wind_carried") == "23");

    // An edit is built at the next start, and nothing else is.
    const std::vector<std::string> start = {"run", user.game, "--headless", "--renderer", "none", "--ticks", "1"};
    CHECK_FALSE(user.Xge(start).Said("building"));
    const std::string source = plugin + "/src/plugin.cpp", text = test::ReadFile(source);
    REQUIRE_OK(WriteTextFile(source, "#include <no_such_header.h>\n" + text));
    const test::Run broken = user.Xge(start);
    CHECK_STATUS(broken, 1);
    CHECK_MESSAGE(broken.Said(source + ":1:"), broken.err);
    REQUIRE_OK(WriteTextFile(source, Replace(text, "is free", "blows for all")));

    user.Do({"export", user.game, "--out", user.out});
    for (const std::string& gone : {plugin, user.game, user.home / "cache"}) REQUIRE_OK(RemovePath(gone));
    REQUIRE_OK(RenamePath(user.out, user.home / "moved"));
    const std::string shipped = user.Play({user.home / "moved/game"});
    CHECK(test::ValueIn(shipped, "state_hash") == test::ValueIn(report, "state_hash"));
    CHECK(test::ReadFile(user.home / "moved/licenses/wind-plugin.txt") == "The wind blows for all.\n");
}

TEST_CASE("xge new --plugin makes one that passes its test, installs, and is then found and exported by name") {
    const Harbour user;
    const std::string plugin = user.home / "Spinning top", build = plugin + "/build";
    user.Do({"new", plugin, "--plugin"});
    Succeed({XGE_CMAKE, "-S", plugin, "-B", build, "-G", "Ninja", "-DCMAKE_PREFIX_PATH=" + Prefix(),
             std::string("-DCMAKE_CXX_COMPILER=") + XGE_CXX});
    Succeed({XGE_CMAKE, "--build", build});
    Succeed({JoinPath(ParentPath(XGE_CMAKE), "ctest").c_str(), "--test-dir", build, "--no-tests=error",
             "--output-on-failure"});

    Succeed({XGE_CMAKE, "--install", build, "--prefix", Prefix()});
    CHECK(IsFile(Prefix() + "/include/spinning_top/spinning_top.generated.h"));
    user.home.Write("game/project.json", R"({"name": "Top", "plugins": ["spinning_top"], "renderer": "none",
        "spinning_top": {"speed": 2}, "startScene": "top.scene.json"})");
    user.home.Write("game/top.scene.json",
                    R"({"version": 1, "entities": [{"components": {"Transform": {}, "SpinningTop::Spin": {}}}]})");
    const std::string report = user.Run();
    user.Do({"export", user.game, "--out", user.out});
    for (const char* added : {"/lib/xge/libxge_spinning_top.so", "/include/spinning_top"})
        REQUIRE_OK(RemovePath(Prefix() + added));
    CHECK(test::ValueIn(user.Play({user.out + "/game"}), "state_hash") == test::ValueIn(report, "state_hash"));
}

TEST_CASE("xge new --plugin refuses a name that would not work, and writes nothing") {
    const Harbour user;
    for (const char* name : {"physics", "window", "test", "3d", "é"}) {
        const test::Run run = user.Xge({"new", user.home / name, "--plugin"});
        CHECK_STATUS(run, 1);
        CHECK(run.Said("named after its folder"));
        CHECK_FALSE(PathExists(user.home / name));
    }
}
