#include "fixture.h"
#include "sanitizers.h"

#include <xg/platform/system.h>
#include <xg/runtime/reload.h>

using namespace xg;

namespace {

/// A ball that rolls and a score that rises. Line 6 holds `update`.
std::string BallGame(const std::string& ballFields, const std::string& mainFields, const std::string& update) {
    return "local Ball = xg.Component('Ball', { x = 0.0, " + ballFields + " })\n" +
           "local Main = xg.Module('Main', { ball = xg.Field { type = 'entity' }, x = 0.0, " + mainFields + R"( })
        function Main:Init() self.ball = self.ball or xg.entities:Create(Ball) end
        function Main:Update()
            local ball = xg.entities:Get(self.ball, Ball)
            )" +
           update + R"(
            self.x = ball.x
        end)";
}

const std::string kFirst = BallGame("", "score = 0", "ball.x, self.score = ball.x + 1, self.score + 10");

ReloadStatus StatusOf(const Project& project) {
    ReloadStatus status;
    xg_engine_reload_status(project.engine->Id(), &status);
    return status;
}

} // namespace

TEST_CASE("a running game takes new logic and new fields, and keeps its score and positions") {
    Project project(kFirst);
    REQUIRE_OK(project.Open({.watch = true}));
    project.Play(5);
    project.Write(BallGame("speed = 2.0", "bonus = 1000, points = xg.Field { 0.0, formerly = 'score' }",
                           "ball.x, self.points = ball.x + ball.speed, self.points + self.bonus"));
    int oldTicks = 4;
    for (; StatusOf(project).reloads == 0; ++oldTicks, SleepSeconds(0.005)) {
        REQUIRE(oldTicks < 20'000);
        project.Play();
    }
    // The last of those ticks ran on whichever code the engine had by then.
    const float x = project.Field<float>("x");
    const int newTicks = static_cast<int>(x) - (oldTicks + 1);
    REQUIRE((newTicks == 0 || newTicks == 1));
    project.Play(3);
    CHECK(project.Field<float>("x") == x + 6);
    CHECK(project.Field<float>("points") == float((oldTicks + 1 - newTicks) * 10 + (newTicks + 3) * 1000));
}

TEST_CASE("code that does not compile or load is named by file and line, and the old code plays on") {
    Project project(kFirst);
    project.Play(2);
    const std::pair<std::string, const char*> broken[] = {
        {BallGame("", "score = 0", "ball.x = = 1"), "scripts/main.lua:6: "},
        {BallGame("", "score = nothing.here", ""), "scripts/main.lua:2: "},
        {BallGame("", "score = 'text'", ""), "score"}};
    for (int score = 20; const auto& [script, place] : broken) {
        project.Write(script);
        CHECK_FALSE(project.engine->Reload("lua"));
        CHECK_MESSAGE(StatusOf(project).errors.View().Contains(place), StatusOf(project).errors);
        project.Play();
        CHECK(project.Field<int32_t>("score") == (score += 10));
    }
}

TEST_CASE("an error disables a module until the next reload") {
    Project project(BallGame("", "score = 0", "self.score = self.score + 1 assert(self.score < 3, 'too high')"));
    project.Tick(5);
    CHECK_LOGGED(project, "scripts/main.lua:6: too high");
    CHECK(project.Field<int32_t>("score") == 3);
    project.Write(kFirst);
    REQUIRE_OK(project.engine->Reload("lua"));
    project.Play();
    CHECK(project.Field<int32_t>("score") == 13);
}

TEST_CASE("200 reloads leave memory flat") {
    // Each version holds a megabyte, half of it outside Lua's own heap, so keeping one in twenty would show.
    const std::string ballast = R"(
        Ballast = { string.rep("x", 1 << 19), xg.Message("Note", { text = "" }) { text = string.rep("y", 1 << 19) } })";
    Project project(kFirst);
    project.Play();
    uint64_t settled = 0;
    for (int reload = 1; reload <= 220; ++reload) {
        const std::string field = "field" + std::to_string(reload) + " = 1";
        project.Write(BallGame(field, "score = 0, " + field, "ball.x, self.score = ball.x + 1, self.score + 10") +
                      ballast);
        REQUIRE_OK(project.engine->Reload("lua"));
        project.Play();
        project.log.lines.clear();
        if (reload == 20) settled = ResidentBytes();
    }
    CHECK(project.Field<int32_t>("score") == 2210);
    CHECK(project.Field<float>("x") == 221);
    MESSAGE("resident memory grew by ", (int64_t(ResidentBytes()) - int64_t(settled)) / 1024, " KiB");
    if (test::kIsSanitized) return;
    CHECK(ResidentBytes() < settled + (uint64_t{XG_WINDOWS ? 16 : 6} << 20)); // its heap keeps more in reserve
}
