// The Linux player, and the Windows one under Wine.
#pragma once

#include "../projects/project.h"

#include <xg/platform.h>

namespace test {

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

enum class System { Linux, Windows };

inline std::string Sample(const std::string& name) { return SourceDir() + "/samples/" + name; }

/// They share a cache. Windows has no importer, so it finds there what Linux has cooked.
class TwoPlayers {
public:
    /// Absolute paths among the words are given Wine's drive.
    xg::Process Start(System system, Words words, const Words& environment = {}) const {
        Words program = {Program("xge")};
        if (system == System::Windows) {
            program = {SourceDir() + "/tools/windows/wine.sh", xg::GetEnvironment("XGE_WINDOWS_PLAYER").c_str()};
            for (std::string& word : words)
                if (word.starts_with('/')) word.insert(0, "Z:");
        }
        const std::string drive = system == System::Windows ? "Z:" : "";
        const Words shared = {"XGE_CACHE=" + folder / "cache", "XGE_DATA=" + drive + folder / "data",
                              "XGE_SOFTWARE_DRIVER=1"};
        return StartProgram(program + words, {.environment = shared + environment});
    }

    Run Attempt(System system, const Words& words, const Words& environment = {}) const {
        xg::Process process = Start(system, words, environment);
        return Finish(process);
    }

    /// It must succeed with no complaint. Returns the report.
    std::string Report(System system, const Words& words, const Words& environment = {}) const {
        const Run run = Attempt(system, words + Words{"--report", folder / "report.json"}, environment);
        REQUIRE_STATUS(run, 0);
        CHECK_MESSAGE(!run.Said("error"), run.err);
        return ReadFile(folder / "report.json");
    }

    TempDir folder;
};

} // namespace test
