// Exporting into a folder that holds an earlier export.
#include "exported_project.h"

#include <xg/platform/path.h>

#include <algorithm>
#include <map>

#if !XG_WINDOWS
using namespace xg;

namespace {

std::map<std::string, uint64_t> HashesIn(const std::string& folder) {
    std::map<std::string, uint64_t> hashes;
    for (const String& name : UNWRAP(ListFilesBelow(folder))) {
        const MappedFile file = UNWRAP(MappedFile::Open(JoinPath(folder, name)));
        hashes[name.c_str()] = std::hash<std::string_view>()(AsText(file.Contents()));
    }
    return hashes;
}

} // namespace

TEST_CASE_FIXTURE(ExportedProject,
                  "exporting again keeps all that the maker added, and drops the engine's stale files") {
    Configure(R"("physics": {"enabled": true},)");
    Packed();
    const std::vector<std::string> stale = {"lib/xge/libxge_physics.so", "licenses/jolt-physics.txt"};
    for (const std::string& name : stale) REQUIRE(IsFile(out + "/" + name));
    SUBCASE("with a manifest") {}
    SUBCASE("from before manifests") { REQUIRE_OK(RemovePath(out + "/.xge-export")); }

    const std::vector<std::string> added = {"README", ".itch.toml", "licenses/mine.txt", "lib/xge/more/a.txt"};
    for (const std::string& name : added) home.Write("out/" + name, name);
    const std::string library = test::ReadFile(test::BuildDir() + "/lib/xge/libxge_zstd.so");
    home.Write("out/lib/libmine.so", library);
    const std::string index = test::ReadFile(out + "/licenses/index.txt") + "libmine.so: see mine.txt\n";
    home.Write("out/licenses/index.txt", index);
    REQUIRE_OK(CreateFolders(out + "/lib/empty"));
    REQUIRE(test::RunProgram({"ln", "-s", "nowhere", out + "/lib/link"}).status == 0);

    Configure("");
    Packed();
    for (const std::string& name : stale) CHECK_FALSE(PathExists(out + "/" + name));
    for (const std::string& name : added) CHECK(test::ReadFile(out + "/" + name) == name);
    CHECK((test::ReadFile(out + "/lib/libmine.so") == library));
    CHECK(test::ReadFile(out + "/licenses/index.txt.kept") == index);
    CHECK(latest.Said("kept as index.txt.kept"));
    CHECK(IsFolder(out + "/lib/empty"));
    CHECK(test::RunProgram({"test", "-L", out + "/lib/link"}).status == 0);

    const test::LogCapture aboutTheLink;
    const auto before = HashesIn(out);
    CHECK(std::ranges::count_if(before, [](const auto& file) { return file.first.ends_with(".kept"); }) == 1);
    Packed();
    CHECK((HashesIn(out) == before));
}

TEST_CASE_FIXTURE(ExportedProject, "a game whose modules fail to start is not exported") {
    Packed();
    const auto before = HashesIn(out);
    SUBCASE("for an error in Init") { WriteInit("error('boom')"); }
    SUBCASE("for a file that would be missing") {
        Write("rooms/boom.scene.json", R"({"version": 1, "entities": []})");
        WriteInit("assert(self:GetSystem(xg.Scenes):Load('ro' .. 'oms' .. '/' .. 'boom.scene.json'))");
        const test::Run run = Xge({"tree", project});
        REQUIRE_STATUS(run, 0);
    }
    const test::Run run = Export();
    CHECK_STATUS(run, 1);
    CHECK_MESSAGE((run.Said("boom") && run.Said("was not exported")), run.err);
    CHECK((HashesIn(out) == before));
}

TEST_CASE_FIXTURE(ExportedProject, "an export that fails while it replaces files puts them back") {
    Packed();
    REQUIRE_OK(RemovePath(out + "/licenses"));
    home.Write("out/licenses", "a file where a folder must go");
    WriteInit("print('newer')");
    const auto before = HashesIn(out);
    const test::Run run = Export();
    CHECK_STATUS(run, 1);
    CHECK((HashesIn(out) == before));
}
#endif
