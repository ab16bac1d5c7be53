#include "../../samples/duel/tests/online.h"
#include "two_players.h"

#include <optional>

using namespace test;

TEST_CASE_FIXTURE(TwoPlayers, "online: duel is played for 10,000 ticks by three on Linux and one on Windows") {
    if (xg::GetEnvironment("XGE_TEST_LONG").empty()) SKIP("it takes three minutes; set XGE_TEST_LONG");
    Report(System::Linux,
           {"run", Sample("duel"), "--headless", "--renderer", "none", "--ticks", "5"}); // cooks the assets
    xg::Process relay = Start(System::Linux, {"relay", "--port", "0"});
    const std::string address = AwaitAddress(relay), ticks = "10000";
    const auto start = [&](int player) {
        const System system = player == 3 ? System::Windows : System::Linux;
        return Start(system, DuelPlayer(address, ticks, folder / std::to_string(player)));
    };
    std::optional<xg::Process> players[4];
    for (int player = 0; player < 4; ++player) players[player] = start(player);
    AwaitLog(*players[1], "round 3:");
    players[1].reset();
    xg::SleepSeconds(3);
    players[1] = start(1);

    std::vector<std::string> reports;
    for (int player = 0; player < 4; ++player) {
        const Run run = Finish(*players[player]);
        REQUIRE_STATUS(run, 0);
        reports.push_back(ReadFile(folder / std::to_string(player)));
    }
    CheckDuelReports(reports, ticks);
    REQUIRE_OK(relay.Interrupt());
}
