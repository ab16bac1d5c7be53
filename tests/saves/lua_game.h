#pragma once

#include "../projects/project.h"

#include <xg/platform/file.h>

namespace test {

using Words = std::vector<std::string>;

/// A project whose one script declares `Game`, which counts ticks and has `engine`, and then runs `update`.
struct LuaGame {
    LuaGame(std::string projectFolder, std::string dataFolder)
        : folder(std::move(projectFolder)), data(std::move(dataFolder)) {}

    void Write(const std::string& name, const std::string& text) const {
        REQUIRE_OK(xg::CreateFolders(folder + "/scripts"));
        REQUIRE_OK(xg::WriteTextFile(folder + "/" + name, text));
    }
    void Configure(const std::string& keys) const {
        Write("project.json", "{" + keys + R"( "hosts": ["lua"], "modules": [{"type": "Game"}]})");
    }
    void Script(const std::string& update, const std::string& more = "") const {
        Write("scripts/game.lua", R"(
            local Game = xg.Module("Game", { tick = 0 })
            function Game:Update()
                local engine = self:Require(xg.Engine)
                self.tick = self.tick + 1
                )" + update + "\nend\n" +
                                      more);
    }

    Run Xge(const Words& words) const { return RunXge(words, {.environment = {"XGE_DATA=" + data}}); }
    /// As a player, with no window.
    Run Play(int ticks, const Words& more = {}) const {
        Words words{"run", folder, "--renderer", "none", "--threads", "1", "--ticks", std::to_string(ticks)};
        words.insert(words.end(), more.begin(), more.end());
        return Xge(words);
    }

    std::string folder, data;
};

} // namespace test

#define CHECK_SAID(run, text) CHECK_MESSAGE((run).Said(text), (run).out, (run).err)
#define CHECK_NOT_SAID(run, text) CHECK_MESSAGE(!(run).Said(text), (run).out, (run).err)
