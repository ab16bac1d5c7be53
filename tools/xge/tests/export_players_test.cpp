// How an exported game treats a player.
#include "../../../tests/projects/project.h"
#include "exported_project.h"

#include <xg/platform/path.h>
#include <xg/platform/system.h>

using namespace test;

TEST_CASE_FIXTURE(ExportedProject, "an export has debug keys only when the project asks for them") {
    if (!UseDisplay() || !xg::IsFile("/usr/bin/xdotool")) SKIP("Xvfb or xdotool is not installed");
    Write("scripts/game.lua", R"(
        local Game = xg.Module("g.Game")
        function Game:Update()
            local input, engine = self:Require(xg.Input), self:Require(xg.Engine)
            if engine:TickCount() == 5 then print("playing") end
            if input:WasPressed("F7") then print("the game saw F7") end
            if input:WasReleased("Q") then engine:Quit() end -- xdotool fails if the window goes before that
        end)");
    for (const bool asks : {false, true}) {
        CAPTURE(asks);
        Configure(asks ? R"("debugKeys": true,)" : "");
        const Run exported = Export();
        REQUIRE_STATUS(exported, 0);
        const std::string driver = "VK_DRIVER_FILES=" + std::string(xg::GetEnvironment("XGE_TOOLCHAIN").c_str()) +
                                   "/share/vulkan/icd.d/lvp_icd.x86_64.json";
        xg::Process game =
            StartProgram({out + "/game", "--size", "64x64"}, {.environment = {"XGE_DATA=" + home / "data", driver}});
        AwaitLog(game, "playing");
        const Run pressed = RunProgram({"xdotool", "search", "--sync", "--onlyvisible", "--name", "Test", "windowfocus",
                                        "--sync", "key", "F7", "space", "F8", "q"});
        REQUIRE_STATUS(pressed, 0);
        const Run run = Finish(game, 120);
        CHECK_STATUS(run, 0);
        CHECK(run.Said("the game saw F7") == !asks);
        CHECK(xg::IsFolder(home / "data/Test/reports") == asks);
    }
}

TEST_CASE_FIXTURE(ExportedProject, "an export with no name keeps its project's data folder wherever it is put") {
    Write("project.json", R"({"hosts": ["lua"], "modules": [{"type": "g::Game"}]})");
    WriteInit(R"(print("<" .. self:Require(xg.Engine):SavePath() .. ">"))");
    const auto savePath = [](const Run& run) {
        REQUIRE_STATUS(run, 0);
        const size_t start = run.err.find('<');
        return run.err.substr(start, run.err.find('>') - start);
    };
    const std::string own = savePath(Xge({"run", project, "--renderer", "none", "--ticks", "1"}));
    CHECK(Export().Said("has no \"name\""));
    REQUIRE_OK(xg::RenamePath(out, home / "moved"));
    CHECK(savePath(RunProgram({home / "moved/game", "--renderer", "none", "--ticks", "1"},
                              {.environment = {"XGE_DATA=" + home / "data"}})) == own);
}
