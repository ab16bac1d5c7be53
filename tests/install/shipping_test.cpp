// Follows docs/tutorial.md with an installation, in each language.
#include "../projects/project.h"
#include "installation.h"
#include "sanitizers.h"

#include <xg/base/replace.h>

using namespace xg;

namespace {

/// A user's machine has a compiler and .NET, but nothing of the checkout's.
struct User {
    test::TempDir home;
    const std::string project = home / "my gäme; $x", out = home / "out";
    const test::RunOptions options{.environment = {"XGE_TOOLCHAIN", "CMAKE_PREFIX_PATH", "XGE_CACHE=" + home / "cache",
                                                   "XGE_DATA=" + home / "data"}};

    std::vector<std::string> Command(std::vector<std::string> words) const {
        words.insert(words.begin(), Prefix() + "/bin/xge");
        return words;
    }
    test::Run Xge(const std::vector<std::string>& words) const { return test::RunProgram(Command(words), options); }

    /// The report of the bot's game.
    std::string Play(std::vector<std::string> command) const {
        command.insert(command.end(), {"--headless", "--renderer", "none", "--autoplay", "--ticks", "300", "--report",
                                       home / "report.json"});
        const test::Run run = test::RunProgram(command, options);
        REQUIRE_STATUS(run, 0);
        return test::ReadFile(home / "report.json");
    }
};

/// Makes those of the tutorial's changes whose files the project has.
void ApplyTutorial(const std::string& project) {
    const std::string page = test::ReadFile(test::SourceDir() + "/docs/tutorial.md");
    int applied = 0;
    for (size_t at = page.find("```diff "); at != page.npos; at = page.find("```diff ", at + 1)) {
        StringView rest = StringView(page).Slice(at + 8, page.find("```", at + 3) - at - 8);
        const auto takeLine = [&] {
            const StringView line = rest.Slice(0, rest.Find("\n") + 1);
            rest = rest.Slice(line.size());
            return line;
        };
        const String file = JoinPath(project, Replace(takeLine(), "\n", ""));
        String before, after;
        while (!rest.empty()) {
            const StringView line = takeLine();
            if (line[0] != '+') before += line.Slice(1);
            if (line[0] != '-') after += line.Slice(1);
        }
        if (!IsFile(file)) continue;
        const String text = UNWRAP(ReadTextFile(file));
        REQUIRE(text.View().Contains(before));
        REQUIRE_OK(WriteTextFile(file, Replace(text, before, after)));
        ++applied;
    }
    CHECK(applied == 2);
}

uint64_t BytesIn(const std::string& folder) {
    uint64_t bytes = 0;
    for (const String& file : UNWRAP(ListFilesBelow(folder))) bytes += GetFileInfo(JoinPath(folder, file)).size;
    return bytes;
}

void FollowTutorial(const User& user, const std::string& language, const std::string& completion) {
    const test::Run made = user.Xge({"new", user.project, "--lang", language});
    REQUIRE_STATUS(made, 0);
    CHECK(IsFile(user.project + "/.gitignore"));
    CHECK(IsFile(user.project + "/.xge/" + completion));
    CHECK(test::ReadFile(user.project + "/.xge/scene.schema.json").find("\"Game::Coin\"") != std::string::npos);
    const test::Run verified = user.Xge({"replay", user.project, "--verify"});
    CHECK_STATUS(verified, 0);

    Process running = test::StartProgram(
        user.Command({"run", user.project, "--renderer", "none", "--watch", "--record", user.home / "started"}),
        user.options);
    while (!IsFile(user.home / "started")) REQUIRE_FALSE(UNWRAP(running.Wait(0.05)).finished);
    ApplyTutorial(user.project);
    test::AwaitLog(running, "reloaded");
    REQUIRE_OK(running.Interrupt());
    CHECK(test::Finish(running).status == 0);
    CHECK(user.Xge({"replay", user.project, "--verify"}).status == 1);

    const std::string expected = user.Play(user.Command({"run", user.project}));
    CHECK(test::ValueIn(expected, "entities") == "3"); // no coin is left
    CHECK(test::ValueIn(expected, "script_errors") == "0");
    const test::Run exported = user.Xge({"export", user.project, "--out", user.out});
    REQUIRE_STATUS(exported, 0);

    const std::string elsewhere = user.home / "a friend's";
    REQUIRE_OK(RenamePath(user.out, elsewhere));
    const uint64_t bytes = BytesIn(elsewhere);
    std::vector<std::string> game = {"env", "-i", "HOME=" + user.home.Path(), elsewhere + "/game"};
    if (test::kIsSanitized && language == "csharp") // stripped, .NET's own leaks have no name to be suppressed by
        game.insert(game.end() - 1, "LSAN_OPTIONS=detect_leaks=0");
    const std::string shipped = user.Play(game);
    CHECK(test::ValueIn(shipped, "state_hash") == test::ValueIn(expected, "state_hash"));
    CHECK(BytesIn(elsewhere) == bytes);
    for (const String& file : UNWRAP(ListFilesBelow(elsewhere + "/lib"))) {
        const std::string listing = Succeed({"ldd", elsewhere + "/lib/" + file.c_str()});
        if (const String toolchain = GetEnvironment("XGE_TOOLCHAIN"); !toolchain.empty())
            CHECK_MESSAGE(listing.find(toolchain.c_str()) == std::string::npos, listing);
        CHECK_MESSAGE(listing.find(Prefix()) == std::string::npos, listing);
    }
    // These two name the toolchain's folders only for what the engine never calls: translations, and Lua's `package`.
    const std::string toolchain(ParentPath(ParentPath(XGE_CXX)));
    for (const String& file : UNWRAP(ListFolder(elsewhere + "/lib"))) {
        const bool isKnown = file.View().StartsWith("libglib") || file.View().StartsWith("liblua");
        if (isKnown || file == "xge" || test::kIsSanitized || !IsFile(OldestLoader())) continue;
        CHECK_MESSAGE(test::RunProgram({"grep", "-qF", toolchain, elsewhere + "/lib/" + file.c_str()}).status == 1,
                      file);
    }
    if (IsFile(OldestLoader()) && !test::kIsSanitized) {
        const std::string onOldest =
            user.Play({OldestLoader(), "--library-path", OldestLibraries(), elsewhere + "/game"});
        CHECK(test::ValueIn(onOldest, "state_hash") == test::ValueIn(expected, "state_hash"));
    }
    for (const char* unused : {"import", "physics", "audio", "net", "coreclr"})
        CHECK_FALSE(PathExists(Format("{}/lib/xge/libxge_{}.so", StringView(elsewhere), unused)));
    CHECK(test::ReadFile(elsewhere + "/licenses/sdl3.txt").find("Zlib") != std::string::npos);
    CHECK(test::ReadFile(elsewhere + "/licenses/libpng.txt").find("PNG Reference Library") != std::string::npos);
    CHECK(test::ReadFile(elsewhere + "/licenses/libzlib.txt").find("Mark Adler") != std::string::npos);
}

} // namespace

TEST_CASE_FIXTURE(User, "the tutorial in Lua") { FollowTutorial(*this, "lua", "xg.lua"); }
TEST_CASE_FIXTURE(User, "the tutorial in C++") { FollowTutorial(*this, "cpp", "compile_commands.json"); }
TEST_CASE_FIXTURE(User, "the tutorial in C#") {
    if (!IsFolder(Prefix() + "/lib/xge/managed")) SKIP("this build has no C# SDK");
    FollowTutorial(*this, "csharp", "sdk.props");
}

TEST_CASE_FIXTURE(User, "the exported Lua sample is small, and draws what the project does") {
    const std::string sample = test::SourceDir() + "/samples/breakout";
    const test::Run exported = Xge({"export", sample, "--out", out});
    REQUIRE_STATUS(exported, 0);
    if (!test::kIsSanitized) CHECK(BytesIn(out) <= 30'000'000);
    // A sanitizer makes each dlopen itself, so the toolchain's libEGL no longer finds its own driver.
    const char* renderer = test::kIsSanitized ? "vulkan" : "opengl";

    const auto picture = [&](std::vector<std::string> command) {
        command.insert(command.end(), {"--headless", "--renderer", renderer, "--ticks", "2", "--size", "160x90",
                                       "--screenshot", home / "a.png"});
        // The system's Vulkan loader may unload the driver, whose leaks then have no name either.
        const test::Run run = test::RunProgram(command, {.environment = {"LSAN_OPTIONS=detect_leaks=0"}});
        REQUIRE_STATUS(run, 0);
        return test::ReadFile(home / "a.png");
    };
    CHECK((picture({out + "/game"}) == picture({test::Program("xge"), "run", sample})));
}

TEST_CASE_FIXTURE(User, "new and export lose nothing that was there") {
    const std::string precious = home.Write("out/notes.txt", "mine");
    test::CheckOneLine(Xge({"new", out, "--lang", "lua"}), "is not empty");
    REQUIRE(Xge({"new", project, "--lang", "lua"}).status == 0);
    test::CheckOneLine(Xge({"export", project, "--out", out}), "neither empty nor an exported game");

    const std::string inside = project + "/shipped";
    REQUIRE(Xge({"export", project, "--out", inside}).status == 0);
    const std::string pack = test::ReadFile(inside + "/game.xgpack");
    REQUIRE_OK(RenamePath(precious, inside + "/notes.json"));
    REQUIRE(Xge({"export", project, "--out", inside}).status == 0);
    CHECK(test::ReadFile(inside + "/notes.json") == "mine");

    for (const std::string broken : {"scripts/broken.lua", "scenes/broken.scene.json", "assets/broken.png"}) {
        REQUIRE_OK(WriteTextFile(project + "/" + broken, "not {"));
        const size_t entries = UNWRAP(ListFolder(project)).size();
        const test::Run failed = Xge({"export", project, "--out", inside});
        CHECK_STATUS(failed, 1);
        CHECK_MESSAGE(failed.Said(std::string(FileName(broken))), failed.err);
        CHECK(UNWRAP(ListFolder(project)).size() == entries);
        REQUIRE_OK(RemovePath(project + "/" + broken));
    }
    CHECK((test::ReadFile(inside + "/game.xgpack") == pack));

    REQUIRE_OK(WriteTextFile(inside + "/game.xgpack", pack.substr(0, pack.size() / 2)));
    test::CheckOneLine(test::RunProgram({inside + "/game"}), "the pack is damaged");
}

TEST_CASE_FIXTURE(User, "doctor says what is missing, and what for") {
    // A DOTNET_ROOT with nothing in it hides the machine's own .NET.
    const test::Run run = test::RunProgram({"env", "-i", "PATH=/nowhere", "HOME=" + home.Path(),
                                            "DOTNET_ROOT=" + home.Path(), Prefix() + "/bin/xge", "doctor"});
    for (const char* text : {"needed for C++ projects", "needed for C# projects", "needed to open a window"})
        CHECK_MESSAGE(run.Said(text), run.out);
    CHECK_MESSAGE(!run.Said("by projects that use it"), run.out);
}
