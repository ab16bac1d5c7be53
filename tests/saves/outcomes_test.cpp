#include "lua_game.h"

using namespace test;

namespace {

std::string ExampleIn(const std::string& language) {
    const std::string page = ReadFile(SourceDir() + "/docs/saves.md"), open = "```" + language + "\n";
    const size_t start = page.find(open) + open.size();
    return page.substr(start, page.find("```", start) - start);
}

/// The manual's module, with a bot that presses one key.
void CheckTheManualsExample(const std::string& host, const std::string& file, const std::string& language) {
    const TempDir home;
    const LuaGame game(home / "game", home / "data");
    home.Write("game/" + file, ExampleIn(language));
    home.Write("game/scripts/bot.lua", R"(
        local Bot = xg.Module("Bot", { key = "" })
        local pressed = false
        function Bot:Update()
            if not pressed then self:Require(xg.InputQueue):Tap(self.key) end
            pressed = true
        end)");
    const auto press = [&](const std::string& key, const Words& more = {}) {
        game.Write("project.json", R"({"name": "A", "hosts": [)" + host + R"("lua"], "modules": [
            {"type": "mine::Saving"}, {"type": "Bot", "fields": {"key": ")" +
                                       key + R"("}}]})");
        const Run run = game.Play(4, more);
        CHECK_STATUS(run, 0);
        return run;
    };
    CHECK_SAID(press("F9"), "nothing to load");
    CHECK_SAID(press("F5"), "saved quick");
    CHECK_SAID(press("F9"), "welcome back");

    home.Write("data/A/quick.save", "not a save");
    CHECK_SAID(press("F9"), "not loaded: " + home / "data/A/quick.save");
    REQUIRE_OK(xg::RemovePath(home / "data/A/quick.save"));
    home.Write("data/A/quick.save/file", "in the way");
    CHECK_SAID(press("F5", {"--record", home / "a.xrec"}), "not saved: cannot write");

    REQUIRE_OK(xg::RemovePath(home / "data"));
    const Run replayed = game.Xge({"replay", home / "a.xrec", "--verify"});
    CHECK_STATUS(replayed, 0);
    CHECK_SAID(replayed, "not saved: cannot write");
    CHECK(!xg::PathExists(home / "data"));
}

} // namespace

TEST_CASE("a Lua game hears how saving and loading went, and its replay hears the same") {
    CheckTheManualsExample("", "scripts/saving.lua", "lua");
}

TEST_CASE("so does a C# game") {
    if (!xg::IsFile(BuildDir() + "/lib/xge/managed/Xge.dll")) SKIP("this build has no C# SDK");
    CheckTheManualsExample(R"("coreclr", )", "code/Saving.cs", "csharp");
}

TEST_CASE("a slot's name comes back as it was given, and other requests say why they failed") {
    const TempDir home;
    const LuaGame game(home / "game", home / "data");
    game.Configure(R"("name": "A", "rewind": {"seconds": 0},)");
    game.Script(R"(
        if self.tick > 1 then return end
        engine:SaveGame(engine:SavePath("día 1/2: 100%"))
        engine:SwitchRenderer("plotter")
        self:Require(xg.Timeline):Rewind(1))",
                R"(
        function Game:Init()
            self:On(xg.GameSaved, function(_, saved) print("slot <" .. saved.slot .. ">") end)
            self:On(xg.RequestFailed, function(_, failed) print(failed.request .. " failed: " .. failed.error) end)
        end)");
    const Run run = game.Play(2);
    CHECK_SAID(run, "slot <día 1/2: 100%>");
    CHECK_SAID(run, "SwitchRenderer failed: ");
    CHECK_SAID(run, "Rewind failed: cannot go back: rewind.seconds is 0");
}

TEST_CASE("at the end of the game settings are still written, and a save is refused aloud") {
    const TempDir home;
    const LuaGame game(home / "game", home / "data");
    game.Configure(R"("name": "A",)");
    game.Script("", R"(
        function Game:Shutdown()
            local engine = self:Require(xg.Engine)
            self:Require(xg.PlayerSettings):SetLanguage("fr")
            engine:SaveSettings()
            engine:SaveGame(engine:SavePath())
        end)");
    const Run run = game.Play(1);
    CHECK_STATUS(run, 1);
    CHECK_SAID(run, "already shutting down");
    CHECK(ValueIn(ReadFile(home / "data/A/settings.json"), "language") == "fr");
}

TEST_CASE("a script error anywhere gives status 1, after the run's files are written") {
    const TempDir home;
    const LuaGame game(home / "game", home / "data");
    game.Configure(R"("name": "A", "network": {"enabled": true},)");
    for (const std::string method : {"Init", "Update", "Shutdown"}) {
        CAPTURE(method);
        game.Script("", "function Game:" + method + "() error('boom') end");
        const Run run = game.Play(2, {"--headless", "--report", home / method});
        CHECK_STATUS(run, 1);
        CHECK_SAID(run, "boom");
        CHECK(ValueIn(ReadFile(home / method), "ticks") == "2");
        CHECK(game.Play(2, {"--watch"}).status == 1);
        CHECK(game.Xge({"serve", game.folder, "--port", "0", "--ticks", "2"}).status == 1);
    }
    game.Script("");
    CHECK(game.Play(2).status == 0);
}

TEST_CASE("the bot plays a loaded game exactly when --autoplay is given, and leaves no key down") {
    const TempDir home;
    const LuaGame game(home / "game", home / "data");
    game.Configure(R"("name": "A", "bot": "Bot",)");
    game.Script(R"(print(self.tick .. " held " .. tostring(self:Require(xg.Input):IsDown("D"))))", R"(
        local Bot = xg.Module("Bot")
        function Bot:Update()
            print("the bot plays")
            self:Require(xg.InputQueue):Hold("D", true)
        end)");
    REQUIRE(game.Play(5, {"--headless", "--autoplay", "--save", home / "bot.save"}).status == 0);
    REQUIRE(game.Play(5, {"--headless", "--save", home / "own.save"}).status == 0);

    const Run alone = game.Play(2, {"--headless", "--load", home / "bot.save", "--save", home / "again.save"});
    CHECK_STATUS(alone, 0);
    CHECK_NOT_SAID(alone, "the bot plays");
    CHECK_SAID(alone, "6 held false");
    CHECK_SAID(game.Play(1, {"--headless", "--autoplay", "--load", home / "bot.save"}), "6 held true");
    for (const char* file : {"own.save", "again.save"}) {
        const Run helped = game.Play(1, {"--headless", "--autoplay", "--load", home / file});
        CHECK_SAID(helped, "the bot plays");
        CHECK(helped.err.find("the bot plays") == helped.err.rfind("the bot plays"));
    }
}
