#include "programs.h"

#include <xg/assets/image.h>
#include <xg/platform.h>

using namespace xg;

namespace {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// Runs one command on each system, and compares what comes out.
class BothSystems {
public:
    void Play(const std::string& command, const std::string& input, const Words& options) {
        const test::RunOptions shared{.environment = {"XGE_CACHE=" + folder / "cache", "XGE_SOFTWARE_DRIVER=1"}};
        const test::Run onLinux =
            test::RunXge(Words{command, input} + options + Outputs("", "linux", "vulkan"), shared);
        REQUIRE_STATUS(onLinux, 0);

        const Words wine = {test::SourceDir() + "/tools/windows/wine.sh", GetEnvironment("XGE_WINDOWS_PLAYER").c_str()};
        const test::Run onWindows =
            test::RunProgram(wine + Words{command, "Z:" + input} + options + Outputs("Z:", "windows", "d3d12"), shared);
        REQUIRE_STATUS(onWindows, 0);
        // The state of a viewer holds the path of its model, which differs by the drive letter.
        if (command == "run") CHECK(Reported("linux", "state_hash") == Reported("windows", "state_hash"));
        CHECK(Reported("windows", "validation_errors") == "0");
        CHECK(Reported("windows", "renderer") == (drawn ? "d3d12" : "none"));
    }

    void ComparePictures(const std::string& command, const std::string& input, const Words& options) {
        INFO(input);
        drawn = true;
        Play(command, input, options + Words{"--size", "256x192", "--validate"});
        const Image onLinux = UNWRAP(ReadPng(folder / "linux.png")),
                    onWindows = UNWRAP(ReadPng(folder / "windows.png"));
        const float mean = UNWRAP(CompareImages(onLinux, onWindows)).mean;
        std::printf("%.3f %s\n", static_cast<double>(mean), input.c_str());
        CHECK(mean <= 2);
        CHECK(Reported("linux", "draw_calls") == Reported("windows", "draw_calls"));
    }

    /// A number or a string at the top level of a report.
    std::string Reported(const std::string& system, const std::string& key) const {
        const std::string report = test::ReadFile(folder / (system + ".json"));
        const size_t named = report.find('"' + key + '"');
        REQUIRE_MESSAGE(named != std::string::npos, "no ", key, " in ", report);
        const size_t start = report.find_first_not_of(": \"", named + key.size() + 1);
        return report.substr(start, report.find_first_of(",\"\n}", start) - start);
    }

private:
    Words Outputs(const std::string& drive, const std::string& system, const std::string& renderer) const {
        const std::string stem = drive + folder / system;
        return Words{"--headless", "--report", stem + ".json"} +
               (drawn ? Words{"--renderer", renderer, "--screenshot", stem + ".png"} : Words{"--renderer", "none"});
    }

    test::TempDir folder;
    bool drawn = false;
};

std::string Sample(const std::string& name) { return test::SourceDir() + "/samples/" + name; }

} // namespace

TEST_CASE_FIXTURE(BothSystems, "swarm: the state after 600 ticks is the same") {
    Play("run", Sample("swarm"), {"--ticks", "600"});
    CHECK(Reported("windows", "ticks") == "600");
}

TEST_CASE_FIXTURE(BothSystems, "samples: Direct3D 12 draws what Vulkan does") {
    ComparePictures("run", Sample("swarm"), {"--ticks", "2"});

    // Arena's code needs the physics and audio modules, which Windows lacks, so this is its level alone.
    const test::TempDir level;
    const test::Run cooking = test::RunXge({"cook", Sample("arena/assets"), "--out", level / "assets"});
    REQUIRE_STATUS(cooking, 0);
    for (const String& name : UNWRAP(ListFilesBelow(Sample("arena/scenes"))))
        level.Write(std::string("scenes/") + name.c_str(), test::ReadFile(Sample("arena/scenes/") + name.c_str()));
    level.Write("project.json", R"({"startScene": "scenes/arena.scene.json"})");
    ComparePictures("run", level.Path(), {"--ticks", "20"});
}

TEST_CASE_FIXTURE(BothSystems, "corpus: models cooked on Linux look the same") {
    if (test::CorpusDir().empty()) SKIP("XGE_TEST_CORPUS is not set");
    const std::string table = test::ReadFile(test::CorpusDir() + "/models.tsv");
    const test::TempDir cooked; // Windows has no importer
    const test::Run cooking = test::RunXge({"cook", test::CorpusDir(), "--out", cooked.Path()});
    REQUIRE_STATUS(cooking, 0);
    int models = 0;
    for (size_t row = table.find('\n') + 1; row < table.size(); row = table.find('\n', row) + 1, ++models)
        ComparePictures("view", cooked / table.substr(row, table.find('\t', row) - row), {"--ticks", "1"});
    CHECK(models > 0);
}
