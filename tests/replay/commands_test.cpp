#include "drift.h"

#include <xg/platform/file.h>
#include <xg/platform/system.h>

#include <csignal>

using namespace test;

namespace {

using Words = std::vector<std::string>;

Words With(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

Words RunOf(const Drift& project, const Words& more) {
    return With({"run", project.Path(), "--library", Drift::Library(), "--headless", "--renderer", "none"}, more);
}

Run Replay(const std::string& path, const Words& more, const Words& environment = {}) {
    return RunXge(With({"replay", path, "--library", Drift::Library()}, more), {.environment = environment});
}

Run CheckDeterminism(const Drift& project) {
    return RunXge({"check", project.Path(), "--library", Drift::Library(), "--determinism", "--ticks", "300"});
}

} // namespace

#define CHECK_SAID(run, text) CHECK_MESSAGE((run).Said(text), (run).out, (run).err)

TEST_CASE("--verify names the first tick that differs, and the field in the next snapshot") {
    const Drift project(Drift::Fault("environment", 130));
    const std::string file = project / "run.xrec";
    const Run made =
        RunXge(RunOf(project, {"--autoplay", "--ticks", "260", "--record", file, "--report", project / "a"}));
    REQUIRE_STATUS(made, 0);

    const Run same = Replay(file, {"--verify", "--seek", "123", "--report", project / "b"});
    CHECK_STATUS(same, 0);
    CHECK_SAID(same, "verified 137 ticks, from 123 to 260");
    CHECK(ValueIn(ReadFile(project / "a"), "state_hash") == ValueIn(ReadFile(project / "b"), "state_hash"));

    const Run spoilt = Replay(file, {"--verify"}, {"DRIFT_SPOIL=1"});
    CHECK_STATUS(spoilt, 1);
    CHECK_SAID(spoilt, "diverges at tick 131; in the snapshot of tick 200");
    CHECK_SAID(spoilt, "drift::Ember.heat: 0 -> 7");
    CHECK_SAID(spoilt, "world: entity 0v1");

    const Run watched = Replay(file, {"--headless", "--renderer", "none"}, {"DRIFT_SPOIL=1"});
    CHECK_STATUS(watched, 0);
    CHECK_SAID(watched, "differs from the recording at tick 131");
    CheckOneLine(Replay(file, {"--verify", "--seek", "261"}), "the recording has 0 to 260");

    const Run described = RunXge({"inspect", file, "--json"});
    CHECK(ValueIn(described.out, "ticks") == "260");
    const Run values = RunXge({"inspect", file, "--tick", "150"});
    CHECK_SAID(values, "tick: 100\n");
    CHECK_SAID(values, "world: entity 0v1: drift::Ember.heat: 0\n");
}

TEST_CASE("one command verifies the recordings that a project keeps, and --record renews one") {
    const Drift project(Drift::Fault("environment", 30));
    CheckOneLine(Replay(project.Path(), {"--verify"}), "there is no .xrec file");
    REQUIRE_OK(xg::CreateFolders(project / "recordings"));
    for (const char* ticks : {"20", "60"}) {
        const Run made =
            RunXge(RunOf(project, {"--ticks", ticks, "--record", project / "recordings/" + ticks + ".xrec"}));
        REQUIRE_STATUS(made, 0);
    }
    CHECK(Replay(project.Path(), {"--verify"}).status == 0);
    CHECK(Replay(project.Path(), {}).status == 2);

    const Words changed{"DRIFT_SPOIL=1"};
    const Run failed = Replay(project.Path(), {"--verify"}, changed);
    CHECK_STATUS(failed, 1);
    CHECK_SAID(failed, "60.xrec diverges at tick 31");
    CHECK_SAID(failed, "1 of 2 verified");

    const std::string file = project / "recordings/60.xrec";
    CHECK(Replay(file, {"--headless", "--renderer", "none", "--record", file}, changed).status == 0);
    CHECK(Replay(project.Path(), {"--verify"}, changed).Said("2 of 2 verified"));
    project.Write("recordings/60.xrec", ReadFile(file).substr(0, ReadFile(file).size() - 1));
    CHECK(Replay(project.Path(), {"--verify"}, changed).status == 1);
}

TEST_CASE("the determinism check names what hidden state spoils, and who wrote it") {
    const Run clean = CheckDeterminism(Drift(R"({"type": "drift::Courier"})"));
    CHECK_STATUS(clean, 0);
    CHECK_SAID(clean, "is deterministic over 300 ticks");

    const std::vector<Words> cases{
        {"static", "drift::Ember.heat", "written by the ECS system drift::Smoulder\n"},
        {"closure", "tick 101 differs after the snapshot of tick 100 is restored", "Fault#3.total: 61 -> 261",
         "written by the handler of drift::Chime in the module /Game/Fault (drift::Fault)"},
        {"threads", "tick 41 differs in a second run", "Fault#3.total: 1 -> ", "the Update of the module /Game/Fault"},
        {"observer", "Fault#3.total: 1 -> 2", "written by an observer"},
        {"init", "before its first tick", "Fault#3.total"},
    };
    for (const Words& expected : cases) {
        CAPTURE(expected[0]);
        const Run run = CheckDeterminism(Drift(Drift::Fault(expected[0], 40)));
        CHECK_STATUS(run, 1);
        for (size_t index = 1; index < expected.size(); ++index) CHECK_SAID(run, expected[index]);
    }
}

TEST_CASE("a game that hangs and is killed leaves a recording that plays") {
    const Drift project(Drift::Fault("hang", 234));
    const std::string file = project / "run.xrec";
    {
        xg::Process game = StartProgram(With({Program("xge")}, RunOf(project, {"--autoplay", "--record", file})));
        AwaitLog(game, "hanging");
        for (int tries = 0; tries < 300 && !RunXge({"inspect", file}).Said("ticks: 234"); ++tries)
            xg::SleepSeconds(0.1);
    } // SIGKILL
    const Run run = Replay(file, {"--verify"});
    CHECK_STATUS(run, 0);
    CHECK_SAID(run, "plays only up to tick 234: it is cut short");
    CHECK_SAID(run, "verified 234 ticks");
}

TEST_CASE("a crash leaves a stack trace, and a recording that leads to it again") {
    for (const std::string how : {"null", "overflow", "abort"}) {
        CAPTURE(how);
#ifdef __SANITIZE_THREAD__
        if (how == "overflow") continue; // its own record of calls overflows first
#endif
        const Drift project(Drift::Fault(how, 3777));
        const Words environment{"XGE_DATA=" + project / "data"};
        const Run crashed =
            RunXge(RunOf(project, {"--autoplay", "--record", project / "run.xrec"}), {.environment = environment});
        if (how == "null" && crashed.Said("runtime error")) continue; // UBSan ends it first
        CHECK(crashed.status != 0);
        const std::string folder = project / "data/Drift/reports/";
        const auto names = UNWRAP(xg::ListFolder(folder));
        REQUIRE(names.size() == 2);
        const std::string trace = folder + names[0].c_str(), recording = folder + names[1].c_str();
        CHECK_SAID(crashed, trace);
        CHECK_SAID(crashed, recording);
        const bool hasNames = static_cast<bool>(xg::RunProcess({.arguments = {"addr2line", "--version"}}));
        const char* frame = !hasNames ? "drift.so+0x" : how == "overflow" ? "drift::Descend" : "drift::";
        CHECK_MESSAGE(ReadFile(trace).find(frame) != std::string::npos, ReadFile(trace));

        CHECK(RunXge({"inspect", project / "run.xrec"}).Said("ticks: 3778"));
        const Run before = Replay(recording, {"--verify", "--ticks", "3677"}, environment);
        CHECK_SAID(before, "verified 3677 ticks, from 100 to 3777");
        CHECK(Replay(recording, {"--verify", "--seek", "3777"}, environment).Said("the game crashed"));
    }
}

TEST_CASE("in a window, keys rewind a game and save its recent play, and the player pauses, steps and seeks") {
    if (!UseDisplay() || !xg::IsFile("/usr/bin/xdotool")) SKIP("Xvfb or xdotool is not installed");
    const Drift project;
    const test::RunOptions options{.environment = {"XGE_DATA=" + project / "data", "XGE_SOFTWARE_DRIVER=1"}};
    const auto act = [](const Words& actions) {
        const Run run = RunProgram(With(
            {"xdotool", "search", "--sync", "--onlyvisible", "--name", "Drift", "windowfocus", "--sync"}, actions));
        REQUIRE_STATUS(run, 0);
    };
    const Words common{"--library", Drift::Library(), "--size", "432x200", "--report", project / "report"};
    const auto hash = [&] { return ValueIn(ReadFile(project / "report"), "state_hash"); };

    const std::string file = project / "run.xrec";
    xg::Process game = StartProgram(With({Program("xge"), "run", project.Path(), "--record", file}, common), options);
    // A tick takes one press of a key, so the spaces put ticks before F7 however slow the machine is.
    act({"key", "space", "space", "space", "space", "F5"});
    for (int tries = 0; tries < 600 && !xg::IsFile(project / "quick.save"); ++tries) xg::SleepSeconds(0.1);
    // Sent to no window in particular, since the game's may go before the last key is released.
    act({"key", "--window", "0", "F7", "space", "F8", "q"});
    const Run played = Finish(game, 120);
    CHECK_SAID(played, "the recent play is in");
    CHECK_MESSAGE(!played.Said("error"), played.err);
    const std::string last = hash();
    CHECK(Replay(file, {"--verify", "--report", project / "report"}).status == 0);
    CHECK(hash() == last);

    REQUIRE(RunXge(RunOf(project, {"--autoplay", "--ticks", "400", "--record", file})).status == 0);
    REQUIRE(Replay(file, {"--verify", "--ticks", "299", "--report", project / "report"}).status == 0);
    const std::string expected = hash();
    xg::Process player = StartProgram(With({Program("xge"), "replay", file}, common), options);
    // The bar is 400 pixels long, from x = 16.
    act({"key", "space", "mousemove", "--window", "%1", "316", "158", "click", "1", "key", "Left", "Left", "Right",
         "key", "--window", "0", "Escape"});
    const Run shown = Finish(player, 120);
    CHECK_STATUS(shown, 0);
    CHECK(hash() == expected);
}
