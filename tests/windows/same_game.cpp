// Recordings, saves and the network carry a game between the two systems.
#include "two_players.h"

using namespace test;

namespace {

Words Bot(const std::string& sample, const std::string& ticks) {
    return {"run", Sample(sample), "--headless", "--renderer", "none", "--autoplay", "--ticks", ticks};
}

} // namespace

TEST_CASE_FIXTURE(TwoPlayers, "state: swarm is the same after 600 ticks") {
    const Words run = {"run", Sample("swarm"), "--headless", "--renderer", "none", "--ticks", "600"};
    const std::string expected = Report(System::Linux, run);
    const std::string report = Report(System::Windows, run);
    CHECK(ValueIn(report, "ticks") == "600");
    CHECK(ValueIn(report, "state_hash") == ValueIn(expected, "state_hash"));
}

TEST_CASE_FIXTURE(TwoPlayers, "state: a recording made on one system verifies on the other") {
    for (const std::string sample : {"arena", "breakout"}) {
        CAPTURE(sample);
        for (const auto& [maker, checker] :
             {std::pair(System::Linux, System::Windows), std::pair(System::Windows, System::Linux)}) {
            const std::string file = folder / "run.xrec";
            Report(maker, Bot(sample, "2000") + Words{"--record", file});
            const Words verify = {"replay", file, "--project", Sample(sample), "--verify"};
            const Run whole = Attempt(checker, verify);
            CHECK_STATUS(whole, 0);
            CHECK_MESSAGE(whole.Said("verified 2000 ticks"), whole.out, whole.err);
            // This starts from a snapshot that the other system took.
            const Run last = Attempt(checker, verify + Words{"--seek", "1750"});
            CHECK_STATUS(last, 0);
            CHECK_MESSAGE(last.Said("verified 250 ticks"), last.out, last.err);
        }
    }
}

TEST_CASE_FIXTURE(TwoPlayers, "state: a save moves to Windows and back, and the game goes on unchanged") {
    for (const std::string sample : {"arena", "breakout"}) {
        CAPTURE(sample);
        const std::string unbroken = Report(System::Linux, Bot(sample, "1500"));
        const std::string first = folder / "first.save", second = folder / "deuxième partie.save";
        Report(System::Linux, Bot(sample, "700") + Words{"--save", first});
        Report(System::Windows, Bot(sample, "400") + Words{"--load", first, "--save", second});
        const std::string moved = Report(System::Linux, Bot(sample, "400") + Words{"--load", second});
        CHECK(ValueIn(moved, "state_hash") == ValueIn(unbroken, "state_hash"));
    }
}

TEST_CASE_FIXTURE(TwoPlayers, "network: a Windows client plays on a Linux server, and ends with its state") {
    Report(System::Linux, Bot("arena", "600")); // cooks the assets
    const Words secret = {"--secret-file", folder.Write("secret", "sesame")};
    xg::Process server =
        Start(System::Linux, Words{"serve", Sample("arena"), "--port", "0", "--report", folder / "server"} + secret);
    const Words join = {"--connect", AwaitAddress(server), "--name", "zoé", "--report", folder / "client"};
    xg::Process client = Start(System::Windows, Bot("arena", "18000") + join + secret);
    AwaitLog(server, "player 1 (zoé) has joined");
    xg::SleepSeconds(3);

    REQUIRE_OK(server.Interrupt());
    const Run served = Finish(server, 60), played = Finish(client, 60);
    REQUIRE_STATUS(served, 0);
    REQUIRE_STATUS(played, 0);
    CHECK_MESSAGE(!played.Said("error"), played.err);
    const std::string truth = ReadFile(folder / "server");
    CHECK(truth.find("arena::Hero") != truth.npos);
    CHECK(ValueIn(ReadFile(folder / "client"), "replicated_hash") == ValueIn(truth, "replicated_hash"));
}

TEST_CASE_FIXTURE(TwoPlayers, "network: a Windows server goes on serving after a Linux client vanishes") {
    Report(System::Linux, Bot("arena", "600"));
    xg::Process server = Start(System::Windows, {"serve", Sample("arena"), "--port", "0", "--ticks", "7200"});
    const Words join = {"--connect", AwaitAddress(server)};
    {
        const xg::Process killed = Start(System::Linux, Bot("arena", "7200") + join + Words{"--name", "ann"});
        AwaitLog(server, "(ann) has joined");
    }
    const std::string report = Report(System::Linux, Bot("arena", "60") + join + Words{"--name", "bob"});
    CHECK(ValueIn(report, "ticks") == "60");
}
