#include "test.h"

#include <xg/platform.h>

#include <filesystem>
#include <map>
#include <random>
#include <set>

using namespace xg;

namespace {

using Names = std::set<std::string>;

struct Watched {
    test::TempDir folder;
    FileWatcher watcher = UNWRAP(FileWatcher::Create());

    /// Waits for these, then a little longer for any that should not come.
    void Expect(const Names& expected) {
        Names heard;
        const auto note = [&](StringView path) { heard.emplace(path.Slice(AbsolutePath(folder.Path()).size() + 1)); };
        for (int polls = 0, quiet = 0; polls < 1000 && quiet < 10; ++polls, quiet += heard.size() >= expected.size()) {
            REQUIRE_OK(watcher.Poll(note));
            SleepSeconds(0.005);
        }
        std::string listed;
        for (const std::string& name : heard) listed += name + " ";
        CHECK_MESSAGE(heard == expected, "heard: ", listed);
    }
};

} // namespace

TEST_CASE_FIXTURE(Watched, "a folder reports files that are written, replaced, made and removed") {
    for (const char* name : {"edited", "sub/replaced é", "removed", "untouched"}) folder.Write(name, "1");
    REQUIRE_OK(watcher.Add(folder.Path()));
    Expect({});
    folder.Write("edited", "2");
    folder.Write("made", "2");
    REQUIRE_OK(WriteTextFile(folder / "sub/replaced é", "2"));
    REQUIRE_OK(RemovePath(folder / "removed"));
    Expect({"edited", "made", "sub/replaced é", "removed"});
    Expect({});
}

TEST_CASE_FIXTURE(Watched, "folders that appear later are watched too, even under an old name") {
    REQUIRE_OK(watcher.Add(folder.Path()));
    for (int round = 0; round < 2; ++round) {
        folder.Write("a/b/first", "1");
        Expect({"a/b/first"});
        folder.Write("a/b/second", "1");
        Expect({"a/b/second"});
        REQUIRE_OK(RemovePath(folder / "a"));
        Expect({"a/b/first", "a/b/second"});
    }
}

TEST_CASE_FIXTURE(Watched, "one file is watched alone, through any number of replacements") {
    REQUIRE_OK(watcher.Add(folder / "shader"));
    for (int round = 0; round < 3; ++round) {
        folder.Write("neighbour", "1");
        REQUIRE_OK(WriteTextFile(folder / "shader", "1"));
        Expect({"shader"});
    }
    CHECK_ERROR(watcher.Add(folder / "absent/file"), Code::NotFound, "absent/file");
}

TEST_CASE_FIXTURE(Watched, "what is watched is heard again after its folder has gone and come back") {
    folder.Write("top/art/file", "1");
    SUBCASE("a file") { REQUIRE_OK(watcher.Add(folder / "top/art/file")); }
    SUBCASE("its folder") { REQUIRE_OK(watcher.Add(folder / "top/art")); }
    SUBCASE("a folder above") { REQUIRE_OK(watcher.Add(folder.Path())); }
    const auto expectReturnAndEdit = [&] {
        Expect({"top/art/file"});
        folder.Write("top/art/file", "edited");
        Expect({"top/art/file"});
    };

    REQUIRE_OK(RemovePath(folder / "top/art"));
    Expect({"top/art/file"});
    if (XG_WINDOWS) { // a removed folder may linger until the watcher has noticed, and closed it
        SleepSeconds(0.3);
        Expect({});
    }
    folder.Write("top/art/file", "2");
    expectReturnAndEdit();

    // Exchanged between two polls. Windows refuses to move a folder above one that is open.
    const std::string moved = folder / (XG_WINDOWS ? "top/art" : "top");
    const test::TempDir elsewhere;
    elsewhere.Write(XG_WINDOWS ? "new/file" : "new/art/file", "3");
    REQUIRE_OK(RenamePath(moved, elsewhere / "old"));
    REQUIRE_OK(RenamePath(elsewhere / "new", moved));
    expectReturnAndEdit();
}

TEST_CASE_FIXTURE(Watched, "when the system's queue overflows, nothing is lost") {
    for (const char* name : {"a", "b", "edited", "removed", "sub/removed"}) folder.Write(name, "1");
    REQUIRE_OK(watcher.Add(folder.Path()));
    const Result<String> limit = ReadTextFile("/proc/sys/fs/inotify/max_queued_events");
    const int events = limit && !XG_WINDOWS ? std::min(std::stoi(limit->c_str()), 100'000) : 3000;
    for (int event = 0; event <= events; ++event) folder.Write(event % 2 ? "a" : "b", "");
    folder.Write("edited", "2");
    folder.Write("new/made", "2");
    REQUIRE_OK(RemovePath(folder / "removed"));
    REQUIRE_OK(RemovePath(folder / "sub"));
    Expect({"a", "b", "edited", "new/made", "removed", "sub/removed"});
    folder.Write("new/made", "3");
    Expect({"new/made"});
}

#if !XG_WINDOWS // where making a link takes a privilege
TEST_CASE_FIXTURE(Watched, "links are followed wherever they lead now, except in circles") {
    namespace fs = std::filesystem;
    const test::TempDir outside;
    for (const char* name : {"art/deep/file", "other/second", "single"}) outside.Write(name, "1");
    fs::create_symlink(outside / "art", folder / "linked");
    fs::create_symlink(folder.Path(), outside / "art/back");
    fs::create_symlink("..", outside / "art/up");
    REQUIRE_OK(watcher.Add(folder.Path()));
    outside.Write("art/deep/file", "2");
    Expect({"linked/deep/file"});

    fs::create_symlink(outside / "single", folder / "alias");
    Expect({"alias"});
    REQUIRE_OK(WriteTextFile(outside / "single", "2"));
    Expect({"alias"});

    REQUIRE_OK(RemovePath(outside / "art"));
    Expect({"linked/deep/file"});
    outside.Write("art/again", "1");
    Expect({"linked/again"});

    REQUIRE_OK(RemovePath(folder / "linked"));
    fs::create_symlink(outside / "other", folder / "linked");
    Expect({"linked/again", "linked/second"});
    outside.Write("art/again", "2");
    outside.Write("other/second", "2");
    Expect({"linked/second"});
}
#endif

TEST_CASE_FIXTURE(Watched, "a copy that reads only what is reported follows any writes, removals and moves") {
    using Contents = std::map<std::string, std::string>;
    const std::string root = AbsolutePath(folder.Path()).c_str();
    REQUIRE_OK(watcher.Add(root));
    std::mt19937 random(17);
    const auto anyFolder = [&] {
        std::string path(1, char('a' + random() % 3));
        if (random() % 2) path += {'/', char('a' + random() % 2)};
        return path;
    };
    Contents copy;
    const auto reread = [&](StringView path) {
        copy.erase(std::string(path));
        if (IsFile(path)) copy[std::string(path)] = test::ReadFile(std::string(path));
    };
    for (int round = 0; round < 150; ++round) {
        for (int step = 0, steps = 1 + int(random() % 5); step < steps; ++step) {
            const std::string from = anyFolder(), to = anyFolder();
            const auto action = random() % 4;
            if (action < 2) folder.Write(from + "/file", std::to_string(random()));
            if (action == 2) REQUIRE_OK(RemovePath(folder / from));
            // Wine stops hearing a folder that has moved.
            if (action == 3 && !XG_WINDOWS && !PathExists(folder / to) && from[0] != to[0])
                (void)RenamePath(folder / from, folder / to); // either end may be missing
        }
        Contents actual;
        for (const String& file : UNWRAP(ListFilesBelow(root)))
            actual[root + "/" + file.c_str()] = test::ReadFile(folder / file.c_str());
        REQUIRE_OK(watcher.Poll(reread));
        for (int polls = 0; polls < 1000 && copy != actual; ++polls) {
            SleepSeconds(0.005);
            REQUIRE_OK(watcher.Poll(reread));
        }
        REQUIRE_MESSAGE((copy == actual), "round ", round);
    }
}

TEST_CASE_FIXTURE(Watched, "a quiet poll allocates nothing") {
    REQUIRE_OK(watcher.Add(folder.Path()));
    const uint64_t before = test::AllocationCount();
    const bool polled = bool(watcher.Poll([](StringView) {}));
    CHECK(test::AllocationCount() == before);
    CHECK(polled);
}
