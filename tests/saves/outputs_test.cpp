#include "lua_game.h"

#include <filesystem>

using namespace test;

namespace {

struct Recorded : TempDir {
    Recorded() {
        game.Configure(R"("name": "A",)");
        game.Script("");
        REQUIRE(game.Play(300, {"--headless", "--record", file, "--save", *this / "a.save"}).status == 0);
    }
    Run Replay(const Words& more) const {
        Words words{"replay", file, "--headless", "--renderer", "none"};
        words.insert(words.end(), more.begin(), more.end());
        return game.Xge(words);
    }

    const LuaGame game{*this / "game", *this / "data"};
    const std::string file = *this / "a.xrec";
};

} // namespace

TEST_CASE("a recording is renewed in place only once all of it has been played") {
    const Recorded home;
    const std::string before = ReadFile(home.file);
    Words names{home.file, home / "game/../a.xrec"};
    if (!XG_WINDOWS) std::filesystem::create_symlink(home.file, names.emplace_back(home / "link.xrec"));
    const size_t files = UNWRAP(xg::ListFolder(home.Path())).size();

    for (const std::string& name : names)
        for (const char* option : {"--ticks", "--seek"}) {
            const Run partly = home.Replay({"--record", name, option, "150"});
            CHECK_STATUS(partly, 1);
            CHECK_SAID(partly, "is left as it was: only 150 of its 300 ticks");
            REQUIRE(ReadFile(home.file) == before);
        }
    home.game.Script("self.tick = self.tick + 1");
    CHECK(home.Replay({"--verify"}).status == 1);
    CHECK(home.Replay({"--record", names.back()}).status == 0);
    CHECK_SAID(home.Replay({"--verify"}), "verified 300 ticks");
    CHECK(UNWRAP(xg::ListFolder(home.Path())).size() == files);
}

TEST_CASE("no output replaces an input or another output") {
    const Recorded home;
    const std::string recording = ReadFile(home.file), save = home / "a.save", saved = ReadFile(save);
    for (const char* option : {"--save", "--report", "--trace"})
        CheckOneLine(home.Replay({option, home.file}), "that is the recording to play");
    CheckOneLine(home.game.Play(1, {"--load", save, "--record", save}), "that is the saved game to load");
    CheckOneLine(home.game.Play(1, {"--record", home / "b", "--save", home / "./b"}), "that is the saved game");
    CHECK((ReadFile(home.file) == recording && ReadFile(save) == saved));
    CHECK(home.game.Play(1, {"--load", save, "--save", save}).status == 0);
}
