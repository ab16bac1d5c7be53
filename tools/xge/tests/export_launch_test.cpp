// An export for Linux, on its way to a player's machine: its archive, and the C++ library that it runs on.
#include "exported_project.h"

#include <sanitizers.h>
#include <xg/base/replace.h>

using namespace xg;

TEST_CASE_FIXTURE(ExportedProject, "the archive unpacks to a game that runs, and has only what export wrote") {
    Write("docs/Lisez-moi é.txt", "hello");
    Configure(R"("looseFiles": ["docs/Lisez-moi é.txt"],)");
    const std::vector<std::string> command = {"export", project, "--out", out + "/", "--archive"};
    home.Write("out.zip", "mine");
    const test::Run refused = Xge(command);
    CHECK_STATUS(refused, 1);
    CHECK(test::ReadFile(home / "out.zip") == "mine");
    REQUIRE_OK(RemovePath(home / "out.zip"));

    REQUIRE(Xge(command).status == 0);
    home.Write("out/passwords.txt", "swordfish");
    const test::Run again = Xge(command);
    REQUIRE_STATUS(again, 0);
    CHECK_MESSAGE(again.Said("leaves out what you added to the folder: passwords.txt."), again.err);

    REQUIRE_OK(CreateFolders(home / "friend"));
    const test::Run unpacked = test::RunProgram({"cmake", "-E", "tar", "xf", home / "out.zip"},
                                                {.environment = {"LC_ALL=C.UTF-8"}, .workingFolder = home / "friend"});
    REQUIRE_STATUS(unpacked, 0);
    CHECK(test::ReadFile(home / "friend/out/docs/Lisez-moi é.txt") == "hello");
    CHECK_FALSE(PathExists(home / "friend/out/passwords.txt"));
    const test::Run played = test::RunProgram({home / "friend/out/game", "--help"});
    CHECK_STATUS(played, 0);
}

TEST_CASE_FIXTURE(ExportedProject, "a game runs on the newest C++ library, its own or the system's") {
    if (test::kIsSanitized) SKIP("a sanitizer loads a C++ library before the game starts");
    REQUIRE(Export().status == 0);
    const std::string own = out + "/lib/libstdc++.so.6", newest = test::ReadFile(own);
    const String older = Replace(newest, "GLIBCXX_3.4.3", "GLIBCXX_3.4.0"); // and then too old for the engine
    const auto start = [&](const std::string& searchPath) {
        return test::RunProgram({out + "/game", "--help"},
                                {.environment = {"LD_DEBUG=files", "LD_LIBRARY_PATH=" + searchPath}});
    };

    // Steam, for one, puts its own libraries first in the search.
    home.Write("system/libstdc++.so.6", std::string(older.View()));
    const test::Run onOlder = start(home / "system");
    CHECK(onOlder.status == 0);
    CHECK(onOlder.Said("calling init: " + own));

    REQUIRE_OK(WriteTextFile(own, older));
    home.Write("first/libstdc++.so.6", std::string(older.View()));
    home.Write("system/libstdc++.so.6", newest);
    const test::Run onNewer = start(home / "first" + ":" + home / "system");
    CHECK(onNewer.status == 0);
    CHECK(onNewer.Said("calling init: " + home / "system/libstdc++.so.6"));

    // This machine's own library, which the loader finds only through its cache or its usual folders.
    if (test::ReadFile("/etc/ld.so.cache").find("/libstdc++.so.6") == std::string::npos) return;
    REQUIRE_OK(WriteTextFile(own, Replace(newest, "GLIBCXX_3.", "GLIBCXX_1.")));
    const test::Run onSystems = start("");
    CHECK_FALSE(onSystems.Said("file=" + own));
    CHECK(onSystems.Said("/libstdc++.so.6 [0];  dynamically loaded"));
}
