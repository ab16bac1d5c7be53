#include "programs.h"

#include <xg/platform/file.h>
#include <xg/platform/walk.h>

using namespace xg;

namespace {

std::string Listed(const std::string& folder) {
    std::string text;
    for (const String& name : UNWRAP(ListFilesBelow(folder))) text.append(name.c_str()).append(";");
    return text;
}

void Link(const std::string& target, const std::string& link) {
    REQUIRE(test::RunProgram({"ln", "-s", target, link}).status == 0);
}

} // namespace

TEST_CASE("a walk enters only the folders that it is asked to") {
    const test::TempDir folder;
    for (const char* name : {"b/skipped/x", "b/y", "a"}) folder.Write(name, "");
    std::string seen;
    REQUIRE_OK(WalkFolder(folder.Path(), [&](StringView path, EntryKind kind) {
        seen.append(path.data(), path.size()).append(kind == EntryKind::Folder ? "/;" : ";");
        return path != "b/skipped";
    }));
    CHECK(seen == "a;b/;b/skipped/;b/y;");
    CHECK_ERROR(WalkFolder(folder / "absent", [](StringView, EntryKind) { return true; }), Code::NotFound, "absent");
}

TEST_CASE("a listing follows links to folders, and tells of those that it cannot") {
    if (XG_WINDOWS) SKIP("there is no ln under Wine");
    const test::TempDir folder;
    for (const char* name : {"game/scripts/own", "game/private", "shared/deep/lent"}) folder.Write(name, "");
    Link("../../shared", folder / "game/scripts/shared");
    Link("../game/scripts", folder / "shared/back");
    Link("..", folder / "game/scripts/up");
    Link("nowhere", folder / "game/scripts/gone");
    Link("itself", folder / "game/scripts/itself");
    Link("someone@host", folder / "game/scripts/.#own");

    const test::LogCapture log;
    CHECK(Listed(folder / "game/scripts") == "own;shared/deep/lent;");
    for (const char* text : {"scripts/gone is a link that leads nowhere", "scripts/itself is a link that leads nowhere",
                             "scripts/up is not entered", "shared/back is not entered"})
        CHECK_MESSAGE(log.Contains(text), std::string(text));
    CHECK(log.lines.size() == 4);
}

TEST_CASE("links that multiply without a cycle are refused") {
    if (XG_WINDOWS) SKIP("there is no ln under Wine");
    const test::TempDir folder;
    constexpr int kLevels = 30;
    const auto level = [&](int number) { return folder / std::to_string(number); };
    for (int number = 0; number <= kLevels; ++number) REQUIRE_OK(CreateFolders(level(number)));
    for (int number = 0; number < kLevels; ++number)
        for (const char* name : {"/left", "/right"}) Link(level(number + 1), level(number) + name);
    CHECK_ERROR(ListFilesBelow(level(0)), Code::LimitExceeded, "by more than 256 paths");
    CHECK(ListFilesBelow(level(kLevels - 8)));
}
