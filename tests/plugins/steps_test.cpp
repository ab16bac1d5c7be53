// What a plugin's Create adds, and when each part is called.
#include "bench.h"
#include "programs.h"

#include <xg/gameplay/time_scale.h>
#include <xg/math/random.h>
#include <xg/platform/input.h>
#include <xg/runtime/timeline.h>

#include <algorithm>

using namespace xg;
using test::Bench;

namespace {

std::string OneTick(Bench& bench, const std::string& keys = R"("plugins": ["a", "b", "c"])") {
    Engine engine = UNWRAP(bench.Start(keys));
    REQUIRE_OK(engine.Tick());
    return std::exchange(bench.heard, {});
}

} // namespace

TEST_CASE("phases run in their order, however the steps were added") {
    Bench bench;
    bench.a.create = [&](PluginSetup& setup) -> Result<> {
        for (int phase = int(Phase::Present); phase >= 0; --phase)
            XG_TRY(bench.AddStep(setup, {.name = std::to_string(phase), .phase = Phase(phase)}));
        return {};
    };
    CHECK(OneTick(bench) == "0 1 2 3 4 5 6 7 8 ");
}

TEST_CASE("in one phase the order comes from what plugins need, and then from the project") {
    Bench bench;
    bench.a.create = [&](PluginSetup& setup) { return bench.AddStep(setup, {.name = "a"}); };
    bench.b.create = [&](PluginSetup& setup) { return bench.AddStep(setup, {.name = "b"}); };
    bench.c.create = [&](PluginSetup& setup) { return bench.AddStep(setup, {.name = "c"}); };
    CHECK(OneTick(bench) == "a b c ");
    CHECK(OneTick(bench, R"("plugins": ["c", "a", "b"])") == "c a b ");
    bench.a.declare = [](Declarations& declare) { return declare.Need("c", 3); };
    CHECK(OneTick(bench) == "c a b ");
    CHECK(OneTick(bench, R"("plugins": ["a"])") == "c a ");
}

TEST_CASE("after and before move only the step that asks") {
    Bench bench;
    StepDesc first{.name = "1"}, last{.name = "4"};
    bench.a.create = [&](PluginSetup& setup) -> Result<> {
        for (const StepDesc& desc : {first, StepDesc{.name = "2"}, StepDesc{.name = "3"}, last})
            XG_TRY(bench.AddStep(setup, desc));
        return {};
    };
    last.before = "2";
    CHECK(OneTick(bench) == "1 4 2 3 ");
    last.before = "a step that this game lacks";
    first.after = "3";
    CHECK(OneTick(bench) == "2 3 1 4 ");
}

TEST_CASE("any wishes that some order meets are all met") {
    Random random(18);
    for (int round = 0; round < 20; ++round) {
        // Every wish agrees with the order of the alphabet.
        const std::string letters = "abcdefgh";
        std::vector<StepDesc> steps;
        for (uint32_t index = 0; index < letters.size(); ++index) {
            const auto nameOf = [&](uint32_t at) { return StringView(letters).Slice(at, 1); };
            const uint32_t after = random.Below(8), before = random.Below(8);
            const StepDesc step{.name = nameOf(index),
                                .after = after < index ? nameOf(after) : StringView(),
                                .before = before > index ? nameOf(before) : StringView()};
            steps.insert(steps.begin() + random.Below(index + 1), step);
        }
        Bench bench;
        bench.a.create = [&](PluginSetup& setup) -> Result<> {
            for (const StepDesc& step : steps) XG_TRY(bench.AddStep(setup, step));
            return {};
        };
        const std::string heard = OneTick(bench);
        CHECK(heard.size() == 2 * letters.size());
        for (const StepDesc& step : steps) {
            if (!step.after.empty()) CHECK(heard.find(step.after[0]) < heard.find(step.name[0]));
            if (!step.before.empty()) CHECK(heard.find(step.name[0]) < heard.find(step.before[0]));
        }
    }
}

TEST_CASE("a rewind restores a plugin's section, and tells its step which ticks are repeated") {
    Bench bench;
    test::Dial count{0};
    int fresh = 0, repeated = 0;
    bench.a.create = [&](PluginSetup& setup) -> Result<> {
        XG_TRY(setup.Snapshots().AddValue("count", count));
        return setup.AddStep({.name = "count"}, [&](const Step& step) {
            ++count.value;
            ++(step.isRepeated ? repeated : fresh);
        });
    };
    Engine engine = UNWRAP(bench.Start());
    for (int tick = 0; tick < 10; ++tick) REQUIRE_OK(engine.Tick());
    CHECK(repeated == 0);
    REQUIRE_OK(Timeline(engine.Id()).Seek(7));
    CHECK(count.value == 7);
    CHECK(repeated > 0);
    CHECK(fresh == 10);
    REQUIRE_OK(engine.Tick());
    CHECK(fresh == 11);
}

TEST_CASE("a step is told the tick's length, plain and scaled") {
    Bench bench;
    Step told;
    bench.a.create = [&](PluginSetup& setup) {
        setup.Get<ecs::World>().Get<TimeScale>().value = 0.5f;
        return setup.AddStep({.name = "clock"}, [&](const Step& step) { told = step; });
    };
    OneTick(bench, R"("plugins": ["a"], "tickRate": 4)");
    CHECK(told.seconds == 0.25f);
    CHECK(told.scaledSeconds == 0.125f);
}

TEST_CASE("a step that fails ends the game, and is named") {
    Bench bench;
    bench.b.create = [](PluginSetup& setup) {
        return setup.AddStep({.name = "mill"}, [](const Step&) -> Result<> { return Fail(Code::Io, "no grain"); });
    };
    CHECK_ERROR(UNWRAP(bench.Start()).Run(), Code::Io, "the step mill of the plugin b: no grain");
}

TEST_CASE("moments come in the order of an Engine's life") {
    Bench bench;
    bench.options.ticks = 1;
    bench.a.create = [&](PluginSetup& setup) -> Result<> {
        const std::pair<Moment, const char*> moments[] = {
            {Moment::Closed, "closed"},     {Moment::Closing, "closing"},       {Moment::Finished, "finished"},
            {Moment::AfterRun, "after"},    {Moment::BeforeRun, "before"},      {Moment::Started, "started"},
            {Moment::Starting, "starting"}, {Moment::ApplySettings, "settings"}};
        for (const auto& [moment, name] : moments)
            XG_TRY(setup.On(moment, [&bench, word = std::string(name)] { bench.heard += word + " "; }));
        return bench.AddStep(setup, {.name = "tick"});
    };
    REQUIRE_OK(UNWRAP(bench.Start()).Run());
    CHECK(bench.heard == "settings starting started before tick after finished closing closed ");
}

TEST_CASE("a plugin can end the run") {
    Bench bench;
    bench.options.ticks = 10;
    bench.a.create = [&](PluginSetup& setup) -> Result<> {
        XG_TRY(setup.OnPacing([&](Pacing& pacing) { pacing.hasEnded = bench.heard == "x x "; }));
        return bench.AddStep(setup, {.name = "x"});
    };
    REQUIRE_OK(UNWRAP(bench.Start()).Run());
    CHECK(bench.heard == "x x ");
}

TEST_CASE("the report has a plugin's fields, unless they are empty, and refuses what is not JSON") {
    Bench bench;
    bench.options.ticks = 1;
    bench.options.report = StringView(bench.folder / "report.json");
    String value = "[1, 2]";
    bench.a.create = [&](PluginSetup& setup) -> Result<> {
        XG_TRY(setup.AddReportField("silent", [] { return String(); }));
        return setup.AddReportField("gusts", [&] { return value; });
    };
    REQUIRE_OK(UNWRAP(bench.Start()).Run());
    const std::string report = test::ReadFile(bench.folder / "report.json");
    CHECK(report.find(R"("gusts": [1, 2])") != report.npos);
    CHECK(report.find("silent") == report.npos);
    value = "strong";
    CHECK_ERROR(UNWRAP(bench.Start()).Run(), Code::InvalidData, R"("gusts" is not JSON)");
}

TEST_CASE("a debug key works in a window, but not in an export") {
    if (XG_WINDOWS || !test::UseDisplay()) SKIP("this needs Xvfb");
    if (!RunProcess({.arguments = {"xdotool", "version"}})) SKIP("this needs xdotool");
    for (const bool exported : {false, true}) {
        Bench bench;
        bench.options = {.renderer = "opengl", .quality = "low", .ticks = 6000, .width = 64, .height = 64};
        bench.options.exported = exported;
        bench.options.discardSaves = true;
        bench.a.create = [&](PluginSetup& setup) -> Result<> {
            XG_TRY(setup.AddDebugKey(Key::F2, [&] { bench.heard += "F2 "; }));
            const auto quitAtQ = [&bench, &input = setup.Get<Input>(), id = setup.GetEngine().Id()](const Step&) {
                if (!input.WasPressed(Key::Q)) return;
                bench.heard += "Q ";
                Engine(id).Quit();
            };
            return setup.AddStep({.name = "quit"}, quitAtQ);
        };
        Engine engine = UNWRAP(bench.Start(R"("name": "Keys", "plugins": ["a"])"));
        const test::Run keys = test::RunProgram(
            {"xdotool", "search", "--sync", "--onlyvisible", "--name", "Keys", "windowfocus", "--sync"},
            {.timeoutSeconds = 60});
        REQUIRE_STATUS(keys, 0);
        test::RunProgram({"xdotool", "key", "F2", "q"});
        REQUIRE_OK(engine.Run());
        CHECK(bench.heard == (exported ? "Q " : "F2 Q "));
    }
}
