// xge inspect, cook and view.
#include "corpus.h"
#include "programs.h"

#include <xg/assets/image.h>
#include <xg/platform/file.h>

using namespace xg;

namespace {

struct Shell {
    test::TempDir folder;

    test::Run Xge(std::vector<std::string> arguments) const {
        return test::RunXge(std::move(arguments),
                            {.environment = {"XGE_CACHE=" + folder / "cache", "XGE_SOFTWARE_DRIVER=1"},
                             .workingFolder = folder.Path()});
    }

    Image View(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"view", "--headless", "--validate", "--size", "64x48", "--quality", "low",
                                             "--screenshot", "shot.png", "--report", "report.json"});
        const test::Run run = Xge(arguments);
        REQUIRE_STATUS(run, 0);
        CHECK(test::ReadFile(folder / "report.json").find("\"validation_errors\": 0") != std::string::npos);
        return UNWRAP(ReadPng(folder / "shot.png"));
    }
};

bool Has(const test::Run& run, StringView key, const auto& value) {
    return run.Said(Format("\"{}\": {},\n", key, value).c_str());
}

void CheckRefusal(const test::Run& run, const std::string& message) {
    CHECK_STATUS(run, 1);
    CHECK_MESSAGE((run.Said(message) && run.out.empty() && run.err.find('\n') + 1 == run.err.size()), run.err);
}

constexpr const char* kCompressed =
    R"({"asset": {"version": "2.0"}, "extensionsRequired": ["EXT_texture_avif"],
    "accessors": [{"count": 9}], "materials": [{}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})";

} // namespace

TEST_CASE("inspect agrees with models.tsv") {
    if (test::CorpusDir().empty()) SKIP("XGE_TEST_CORPUS is not set");
    const Shell shell;
    for (const test::CorpusModel& row : test::CorpusModels()) {
        const test::Run run = shell.Xge({"inspect", test::CorpusDir() + "/" + row.file, "--json"});
        CHECK_MESSAGE((run.status == 0 && run.err.empty() && Has(run, "triangles", row.triangles) &&
                       Has(run, "materials", row.materials) && Has(run, "animations", row.animations) &&
                       Has(run, "skins", 0) != row.skins && Has(run, "morph_targets", row.morphTargets)),
                      run.out, run.err);
    }
}

TEST_CASE("a required extension is refused by name, and inspect still describes the file") {
    const Shell shell;
    shell.folder.Write("a \"b\".gltf", kCompressed);
    const test::Run run = shell.Xge({"inspect", "a \"b\".gltf", "--json"});
    CHECK_STATUS(run, 0);
    CHECK((Has(run, "file", R"("a \"b\".gltf")") && Has(run, "triangles", 3) && Has(run, "materials", 1)));
    CHECK(run.Said(R"("unsupported_extensions": ["EXT_texture_avif"])"));
    CheckRefusal(shell.Xge({"view", "a \"b\".gltf", "--renderer", "none", "--headless"}), "EXT_texture_avif");
}

TEST_CASE("a missing or broken model is one line and status 1") {
    const Shell shell;
    shell.folder.Write("broken.glb", "glTF");
    for (const std::vector<std::string>& command :
         {std::vector<std::string>{"inspect", "--json"}, {"cook", "--out", "out"}, {"view", "--headless"}}) {
        for (const auto& [file, message] : {std::pair("gone.glb", "gone.glb"), {"broken.glb", "broken.glb: the GLB"}}) {
            std::vector<std::string> arguments = command;
            arguments.emplace_back(file);
            CheckRefusal(shell.Xge(arguments), message);
        }
    }
}

TEST_CASE("view poses a clip, takes a sky, and shows a cooked model as it shows the source") {
    if (test::CorpusDir().empty()) SKIP("XGE_TEST_CORPUS is not set");
    const Shell shell;
    const std::string fox = test::CorpusDir() + "/khronos/Fox.glb";
    const Image running = shell.View({fox, "--animation", "Run", "--time", "0.3"});
    const auto differenceFrom = [&](const Image& other) { return UNWRAP(CompareImages(running, other)); };
    CHECK(differenceFrom(shell.View({fox, "--animation", "Run", "--time", "0.8"})).largest > 40);
    CHECK(differenceFrom(shell.View({fox, "--animation", "Run", "--time", "0.3", "--environment",
                                     test::CorpusDir() + "/environments/qwantani_afternoon_puresky_1k.hdr"}))
              .mean > 5);
    CheckRefusal(shell.Xge({"view", fox, "--animation", "Fly", "--headless"}), "it has 'Survey', 'Walk', 'Run'");

    const test::Run cooked = shell.Xge({"cook", fox, "--out", "shipped"});
    REQUIRE_STATUS(cooked, 0);
    REQUIRE_OK(RemovePath(shell.folder / "cache"));
    CHECK(differenceFrom(shell.View({"shipped/Fox.glb", "--animation", "Run", "--time", "0.3", "--ticks", "3"}))
              .largest == 0);
}
