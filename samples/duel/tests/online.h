// Duel, played by real processes through a real relay on loopback.
#pragma once

#include "../../../tests/projects/project.h"

namespace test {

/// The words after "xge" for one of four players, at 150 ms round trip with 5% loss each way.
inline std::vector<std::string> DuelPlayer(const std::string& relay, const std::string& ticks,
                                           const std::string& report) {
    return {"run",         SourceDir() + "/samples/duel",
            "--headless",  "--renderer",
            "none",        "--threads",
            "1",           "--autoplay",
            "--join",      relay,
            "--room",      "duel",
            "--players",   "4",
            "--net-delay", "75",
            "--net-loss",  "5",
            "--ticks",     ticks,
            "--report",    report};
}

/// Each must end at that tick, on one hash, without ever having differed.
inline void CheckDuelReports(const std::vector<std::string>& reports, const std::string& ticks) {
    for (const std::string& report : reports) {
        INFO(report);
        CHECK(ValueIn(report, "ticks") == ticks);
        CHECK(ValueIn(report, "state_hash") == ValueIn(reports[0], "state_hash"));
        CHECK(ValueIn(report, "desyncs") == "0");
        CHECK(std::stoi(ValueIn(report, "input_delay")) <= 2);
    }
    CHECK(std::ranges::any_of(reports, [](const std::string& report) { return ValueIn(report, "rollbacks") != "0"; }));
}

} // namespace test
