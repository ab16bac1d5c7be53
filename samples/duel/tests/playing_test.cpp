#include "online.h"

#include <optional>

using namespace test;

TEST_CASE("the bots win rounds, and the game survives a rollback on every tick") {
    const std::string duel = SourceDir() + "/samples/duel";
    const Run run = RunXge({"run", duel, "--headless", "--renderer", "none", "--autoplay", "--ticks", "3000"});
    CHECK_STATUS(run, 0);
    CHECK_MESSAGE((run.Said(" wins") && !run.Said("error") && !run.Said("warning")), run.err);
    const Run check = RunXge({"check", duel, "--rollback", "--ticks", "300"});
    CHECK_STATUS(check, 0);
}

TEST_CASE("four processes play through a relay, one is killed and comes back, and all end alike") {
    const TempDir folder;
    const RunOptions options{.environment = {"XGE_DATA=" + folder / "data"}};
    xg::Process relay = StartProgram({Program("xge"), "relay", "--port", "0"});
    const std::string address = AwaitAddress(relay), ticks = "900";
    const auto start = [&](int player) {
        std::vector<std::string> words = DuelPlayer(address, ticks, folder / std::to_string(player));
        words.insert(words.end(), {"--record", folder / (std::to_string(player) + ".xrec")});
        words.insert(words.begin(), Program("xge"));
        return StartProgram(words, options);
    };
    std::optional<xg::Process> players[4];
    for (int player = 0; player < 4; ++player) players[player] = start(player);
    AwaitLog(*players[2], "playing in the room");
    players[2].reset();
    players[2] = start(2);

    std::vector<std::string> reports;
    for (int player = 0; player < 4; ++player) {
        const Run run = Finish(*players[player], 120);
        REQUIRE_STATUS(run, 0);
        reports.push_back(ReadFile(folder / std::to_string(player)));
        CHECK_MESSAGE(ValueIn(reports.back(), "players") < "[4]", "it is in a fifth seat");
    }
    CheckDuelReports(reports, ticks);
    const Run replay = RunXge({"replay", folder / "2.xrec", "--verify"}, options);
    CHECK_STATUS(replay, 0);
    REQUIRE_OK(relay.Interrupt());
    const Run relayed = Finish(relay, 20);
    CHECK_STATUS(relayed, 0);
}
