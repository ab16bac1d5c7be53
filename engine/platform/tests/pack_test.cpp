#include "test.h"

#include <xg/base/type_info.h>
#include <xg/math/random.h>
#include <xg/platform.h>
#include <xg/platform/pack.h>

#include <cstring>

using namespace xg;

namespace {

String Listed(Result<Array<String>> names) {
    String text;
    for (const String& name : UNWRAP(std::move(names))) text += Format("{};", name);
    return text;
}

/// Of a folder that holds only top/ab.
std::string SmallPack(const test::TempDir& folder) {
    folder.Write("in/top/ab", "text");
    REQUIRE_OK(WritePack(folder / "in", folder / "good.xgpack"));
    return test::ReadFile(folder / "good.xgpack");
}

} // namespace

TEST_CASE("a pack reads as the folder that it was made from") {
    Random random(7);
    for (int round = 0; round < 10; ++round) {
        const test::TempDir folder;
        const char* const names[] = {"a", "a.b", "a b", "a-", "日本", "z"};
        for (int file = 0; file < 12; ++file) {
            std::string path = "in/top";
            for (uint32_t depth = random.Below(3); depth > 0; --depth)
                path += std::string("/") + names[random.Below(6)];
            folder.Write(path + "/" + names[random.Below(6)] + ".txt", std::string(random.Below(200), char(file)));
        }
        REQUIRE_OK(WritePack(folder / "in", folder / "game.xgpack"));
        const std::string plain = folder / "in/top", packed = folder / "game.xgpack/top";
        CHECK(Listed(ListFilesBelow(packed)) == Listed(ListFilesBelow(plain)));
        for (const String& name : UNWRAP(ListFilesBelow(plain))) {
            const String original = JoinPath(plain, name), inside = JoinPath(packed, name);
            CHECK(UNWRAP(ReadTextFile(inside)) == UNWRAP(ReadTextFile(original)));
            CHECK(AsText(UNWRAP(MappedFile::Open(inside)).Contents()) == UNWRAP(ReadTextFile(original)).View());
            CHECK(GetFileInfo(inside).size == GetFileInfo(original).size);
            CHECK(IsFolder(ParentPath(inside)));
            CHECK(Listed(ListFolder(ParentPath(inside))) == Listed(ListFolder(ParentPath(original))));
        }
        CHECK_FALSE(PathExists(JoinPath(packed, "none")));
        CHECK_ERROR(ReadFile(JoinPath(packed, "none")), Code::NotFound, "game.xgpack/top/none");
        CHECK_FALSE(WriteTextFile(JoinPath(packed, "new"), "x"));
    }
}

TEST_CASE("any damage to a pack's index, and any cut, is an error") {
    const test::TempDir folder;
    const std::string good = SmallPack(folder);
    const size_t indexEnd = good.find("top/ab") + 6;
    for (size_t at = 0; at < good.size(); ++at) {
        std::string flipped = good;
        flipped[at] ^= 1;
        const std::string name = std::to_string(at);
        if (at < indexEnd) CHECK_FALSE(ReadFile(folder.Write(name + "-flip.xgpack", flipped) + "/top/ab"));
        CHECK_FALSE(ReadFile(folder.Write(name + "-cut.xgpack", good.substr(0, at)) + "/top/ab"));
    }
    std::string later = good;
    later[4] = 2;
    CHECK_ERROR(ReadFile(folder.Write("later.xgpack", later) + "/top/ab"), Code::VersionMismatch, "version 1, not 2");
}

TEST_CASE("a name in a pack cannot lead out of it") {
    const test::TempDir folder;
    const std::string good = SmallPack(folder);
    constexpr size_t kHeaderBytes = 24, kChecksumAt = 16;
    int count = 0;
    for (const char* name : {"../abc", "/top/a", "a/../b", "top/.."}) {
        std::string pack = good;
        const size_t nameAt = pack.find("top/ab");
        pack.replace(nameAt, 6, name);
        const uint64_t checksum = HashName(StringView(pack).Slice(kHeaderBytes, nameAt + 6 - kHeaderBytes));
        std::memcpy(pack.data() + kChecksumAt, &checksum, sizeof checksum);
        const std::string path = folder.Write(std::to_string(count++) + ".xgpack", pack);
        CHECK_ERROR(ListFolder(path + "/top"), Code::InvalidData, "name or place is wrong");
    }
}
