#include "programs.h"

#include <xg/platform.h>

#include <atomic>
#include <ctime>
#include <thread>

using namespace xg;

namespace {
String Joined(const Array<String>& names) {
    String text;
    for (const String& name : names) text += Format("{};", name);
    return text;
}
} // namespace

TEST_CASE("bytes come back as they were written, under any name") {
    const test::TempDir folder;
    const std::string contents("\0\r\n\x1a\xff", 5);
    for (const std::string& name : {std::string("plain"), std::string("späce 日本語 🎮.bin"), std::string(250, 'n')}) {
        REQUIRE_OK(WriteTextFile(folder / name, contents));
        CHECK(UNWRAP(ReadTextFile(folder / name)).View() == contents);
        CHECK(AsText(UNWRAP(MappedFile::Open(folder / name)).Contents()) == contents);
        CHECK(Joined(UNWRAP(ListFolder(folder.Path()))) == Format("{};", name));
        REQUIRE_OK(RemovePath(folder / name));
    }
}

TEST_CASE("names are what other programs see") {
    const test::TempDir folder;
    CHECK(UNWRAP(ReadTextFile(folder.Write("日本語/é.txt", "theirs"))) == "theirs");
    REQUIRE_OK(WriteTextFile(folder / "日本語/ü.txt", "ours"));
    CHECK(test::ReadFile(folder / "日本語/ü.txt") == "ours");
}

TEST_CASE("an empty file can be read and mapped") {
    const test::TempDir folder;
    REQUIRE_OK(WriteFile(folder / "empty", {}, WriteMode::Cache));
    CHECK(UNWRAP(ReadFile(folder / "empty")).empty());
    CHECK(UNWRAP(MappedFile::Open(folder / "empty")).Contents().empty());
}

TEST_CASE("a file has a kind, a size and a time") {
    const test::TempDir folder;
    const FileInfo info = GetFileInfo(folder.Write("a", "12345"));
    CHECK(info.kind == FileKind::File);
    CHECK(info.size == 5);
    CHECK(std::abs(info.modified / 1'000'000'000 - std::time(nullptr)) < 60);
    CHECK(IsFolder(folder.Path()));
    CHECK_FALSE(PathExists(folder / "b"));
    CHECK_FALSE(PathExists(""));
}

TEST_CASE("folders are made, listed in order, renamed and removed") {
    const test::TempDir folder;
    REQUIRE_OK(CreateFolders(folder / "top/b/deep/"));
    REQUIRE_OK(CreateFolders(folder / "top/b"));
    for (const char* name : {"top/c", "top/b/deep/x", "top/a"}) REQUIRE_OK(WriteTextFile(folder / name, name));
    CHECK(Joined(UNWRAP(ListFolder(folder / "top"))) == "a;b;c;");
    REQUIRE_OK(RenamePath(folder / "top/c", folder / "top/a"));
    CHECK(test::ReadFile(folder / "top/a") == "top/c");
    CHECK(Joined(UNWRAP(ListFilesBelow(folder / "top"))) == "a;b/deep/x;");
    REQUIRE_OK(RemovePath(folder / "top"));
    REQUIRE_OK(RemovePath(folder / "top"));
    CHECK(UNWRAP(ListFolder(folder.Path())).empty());
}

TEST_CASE("a failure names the path and the cause") {
    const test::TempDir folder;
    const std::string file = folder.Write("file", "");
    CHECK_ERROR(ReadFile(folder / "absent"), Code::NotFound, "cannot read " + folder / "absent");
    CHECK_ERROR(MappedFile::Open(folder / "absent"), Code::NotFound, "absent");
    CHECK_ERROR(ListFolder(folder / "absent"), Code::NotFound, "absent");
    CHECK_ERROR(WriteTextFile(folder / "absent/a", ""), Code::NotFound, "cannot write " + folder / "absent/a");
    CHECK_ERROR(RenamePath(folder / "absent", file), Code::NotFound, file);
    CHECK_ERROR(ReadFile(folder.Path()), Code::Io, "it is a folder");
    CHECK_ERROR(WriteTextFile(folder.Path(), ""), Code::Io, "it is a folder");
    CHECK_ERROR(CreateFolders(file), Code::AlreadyExists, file);
    CHECK_ERROR(RemovePath(""), Code::InvalidArgument, "empty path");
    CHECK_ERROR(RemovePath(file + '\0' + "x"), Code::InvalidArgument, "zero byte");
    CHECK(Joined(UNWRAP(ListFolder(folder.Path()))) == "file;");
}

TEST_CASE("a reader never sees half of a write") {
    const test::TempDir folder;
    const std::string versions[] = {std::string(200'000, 'a'), std::string(100'000, 'b')};
    const std::string path = folder.Write("save", versions[0]);
    std::atomic<bool> done = false;
    int torn = 0;
    std::thread reader([&] {
        for (; !done; SleepSeconds(0.001))
            if (const auto text = ReadTextFile(path))
                torn += text->View() != versions[0] && text->View() != versions[1];
    });
    for (int round = 0; round < 100; ++round) CHECK(WriteTextFile(path, versions[round % 2], WriteMode::Cache));
    done = true;
    reader.join();
    CHECK(torn == 0);
}

#if !XG_WINDOWS
TEST_CASE("a write that runs out of room leaves the old file, and no other") {
    const test::TempDir folder;
    const std::string large = folder.Write("large", std::string(100'000, 'x')), save = folder.Write("save", "old");
    const test::Run run = test::RunProgram({"sh", "-c", "trap '' XFSZ; ulimit -f 8; exec \"$@\"", "sh",
                                            test::Program("platform_child"), "copy", large, save});
    CHECK_STATUS(run, 1);
    CHECK(run.Said("cannot write " + save + ": file too large"));
    CHECK(test::ReadFile(save) == "old");
    CHECK(Joined(UNWRAP(ListFolder(folder.Path()))) == "large;save;");
}

TEST_CASE("links, permissions and pipes survive") {
    const test::TempDir folder;
    folder.Write("real/script", "old");
    const test::RunOptions there{.workingFolder = folder.Path()};
    const char* setUp =
        "chmod +x real/script && ln -s real/script link && mkdir d && ln -s ../real d/up && mkfifo pipe";
    REQUIRE(test::RunProgram({"sh", "-c", setUp}, there).status == 0);

    REQUIRE_OK(WriteTextFile(folder / "link", "new"));
    CHECK(test::RunProgram({"sh", "-c", "test -L link && test -x real/script"}, there).status == 0);
    CHECK(Joined(UNWRAP(ListFilesBelow(folder / "d"))) == "up/script;");
    REQUIRE_OK(RemovePath(folder / "d"));
    CHECK(test::ReadFile(folder / "real/script") == "new");
    CHECK_ERROR(ReadFile(folder / "pipe"), Code::Io, "not a regular file");
    CHECK_ERROR(WriteTextFile(folder / "pipe", ""), Code::Io, "not a regular file");
}
#endif
