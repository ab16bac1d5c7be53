#include "lua_game.h"

#include <xg/platform/path.h>

using namespace test;

namespace {

/// Loads in its first tick and saves in its third, so each run adds to the count that it prints.
constexpr const char* kCountRuns = R"(
    self.run.ticks = self.run.ticks + 1 -- transient, so a load leaves it alone
    if self.run.ticks == 1 then engine:LoadGame(engine:SavePath()) end
    if self.run.ticks == 3 then
        print("count " .. self.tick .. ";")
        engine:SaveGame(engine:SavePath())
    end)";

LuaGame Counter(const std::string& folder, const std::string& data, const std::string& keys = "") {
    LuaGame game(folder, data);
    game.Configure(keys);
    game.Script(kCountRuns, "function Game:Init() self.run = xg.Transient { ticks = 0 } end");
    return game;
}

xg::Array<xg::String> FilesIn(const std::string& folder) {
    return xg::IsFolder(folder) ? UNWRAP(xg::ListFilesBelow(folder)) : xg::Array<xg::String>();
}

} // namespace

TEST_CASE("players, headless runs and servers each keep lasting saves of their own") {
    const TempDir home;
    const LuaGame game = Counter(home / "game", home / "data", R"("name": "A", "network": {"enabled": true},)");
    const Words serve{"serve", game.folder, "--port", "0", "--ticks", "3"};
    CHECK_SAID(game.Play(3), "count 3;");
    const std::string players = ReadFile(home / "data/A/quick.save");

    CHECK_SAID(game.Play(3, {"--headless"}), "count 3;");
    CHECK_SAID(game.Play(3, {"--headless"}), "count 5;");
    CHECK_SAID(game.Play(3, {"--headless"}), "count 7;");
    // A server once saved where the player does, so it starts from a copy of that.
    CHECK_SAID(game.Xge(serve), "count 5;");
    CHECK_SAID(game.Xge(serve), "count 7;");
    CHECK(ReadFile(home / "data/A/quick.save") == players);
    CHECK_SAID(game.Play(3), "count 5;");
}

TEST_CASE("checks write nothing, wherever the game saves, and it can load what it saved") {
    const TempDir home;
    const LuaGame game(home / "game", home / "data");
    game.Configure(R"("scripting": {"lua": {"trusted": true}},)");
    game.Script("", R"(
        function Game:Init()
            local engine, elsewhere = self:Require(xg.Engine), [[)" +
                        home / "data/elsewhere" + R"(]]
            self:On(xg.GameLoaded, function(_, loaded) print("loaded " .. tostring(loaded.ok)) end)
            engine:SaveGame(engine:SavePath())
            engine:SaveGame(elsewhere .. ".save")
            engine:SaveSettings()
            engine:LoadGame(elsewhere .. ".save")
        end
        function Game:Update() self:Require(xg.Timeline):Export(self:Require(xg.Engine):SavePath() .. ".xrec") end)");
    const Run check = game.Xge({"check", game.folder, "--determinism", "--ticks", "5"});
    CHECK_SAID(check, "loaded true");
    CHECK(game.Xge({"tree", game.folder}).status == 0);
    CHECK(FilesIn(home / "data").empty());

    CHECK(game.Play(2).status == 0);
    CHECK(FilesIn(home / "data").size() >= 4);
}

TEST_CASE("projects with no name stay apart, even in folders of one name, and keep their saves when moved") {
    const TempDir home;
    const LuaGame first = Counter(home / "a/game", home / "data"), second = Counter(home / "b/game", home / "data");
    CHECK_SAID(first.Play(3), "count 3;");
    CHECK_SAID(first.Play(3), "count 5;");
    CHECK_SAID(second.Play(3), "count 3;");

    REQUIRE_OK(xg::RenamePath(home / "a", home / "c"));
    CHECK_SAID(LuaGame(home / "c/game", home / "data").Play(3), "count 7;");
    CHECK_SAID(second.Play(3), "count 5;");
}

TEST_CASE("a project with no name starts with a copy of the folder that such projects shared") {
    for (const std::string shared : {"XGE/", ""}) {
        const TempDir home;
        const LuaGame named = Counter(home / "named", home / "data", R"("name": "A",)");
        REQUIRE(named.Play(3).status == 0);
        const std::string old = home.Write("data/" + shared + "quick.save", ReadFile(home / "data/A/quick.save"));
        const std::string before = ReadFile(old);

        const LuaGame game = Counter(home / "game", home / "data", shared.empty() ? R"("name": "",)" : "");
        CHECK_SAID(game.Play(3, {"--headless"}), "count 3;");
        CHECK_SAID(game.Play(3), "count 5;");
        CHECK_SAID(game.Play(3), "count 7;");
        CHECK(ReadFile(old) == before);
    }
}

TEST_CASE("only the latest reports of each kind are kept, with any that were renamed") {
    const TempDir home;
    const LuaGame game = Counter(home / "game", home / "data", R"("name": "A",)");
    const auto path = [](const std::string& name) { return "data/A/reports/" + name; };
    for (int serial = 2; serial < 32; ++serial)
        for (const char* extension : {".txt", ".xrec"})
            home.Write(path("crash-20260101-120000-" + std::to_string(serial) + extension), "x");
    for (const char* name : {"recent-20200101-120000.xrec", "crash-20200101-120000-keep.xrec", "notes.txt"})
        home.Write(path(name), "x");

    REQUIRE(game.Play(1).status == 0);
    CHECK(FilesIn(home / path("")).size() == 2 * 20 + 3);
    CHECK(xg::IsFile(home / path("crash-20260101-120000-12.txt")));
    CHECK(!xg::IsFile(home / path("crash-20260101-120000-11.txt")));
}
