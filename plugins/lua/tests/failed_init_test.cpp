#include "fixture.h"

using namespace xg;

TEST_CASE("a typo in Init costs a Lua system nothing") {
    const auto game = [](const std::string& first, const std::string& last) {
        return R"(local Score = xg.System("Score", { points = 0 })
            local Main = xg.Module("Main", { seen = 0 })
            function Main:Init() )" +
               first + " self.score = self:RegisterSystem(Score) " + last + R"( end
            function Main:Update()
                self.score.points = self.score.points + 1
                self.seen = self.score.points
            end)";
    };
    Project project(game("", ""));
    project.Play(5);
    for (const std::string& script : {game("", "nosuch()"), game("nosuch()", ""), game("", "")}) {
        project.Write(script);
        REQUIRE_OK(project.engine->Reload("lua"));
        project.Tick();
    }
    CHECK(project.Field<int32_t>("seen") == 6);
}

TEST_CASE("Lua Inits that add themselves without end are stopped with one error") {
    for (const std::string add : {"self:AddChild(Main)", "pcall(self.AddChild, self, Main)",
                                  "pcall(pcall, pcall, self.AddChild, self, Main)"}) {
        CAPTURE(add);
        Project project("local Main = xg.Module('Main') function Main:Init() " + add + " " + add + " end");
        project.Tick();
        CHECK_LOGGED(project, "Inits add modules without end (Main -> Main");
        CHECK(project.engine->Scripts().ErrorCount() == 1);
    }
}
