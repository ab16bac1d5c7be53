// The parts of an export for Windows that need no Windows build. tests/windows exports and plays whole games.
#include "export/dll_search.h"
#include "export/little_endian.h"
#include "export/pe_resources.h"
#include "export/windows_names.h"
#include "exported_project.h"

#include <xg/assets/image.h>
#include <xg/platform/path.h>

#include <random>

using namespace xg;
using namespace xg::tool;

namespace {

using Names = std::vector<std::string>;

/// A DLL of one section, at the same place in memory as in the file. The last import is loaded at its first call.
std::string MakeDll(const std::vector<PeFile::Import>& imports, const Names& exports = {}) {
    constexpr uint32_t kStart = 0x400;
    std::string body;
    const auto add = [&](const std::string& bytes) {
        const auto address = static_cast<uint32_t>(kStart + body.size());
        body += bytes + '\0';
        PadTo(body, 8);
        return address;
    };
    std::string usual, delayed, exportedNames, exported(24, '\0');
    for (const PeFile::Import& each : imports) {
        std::string symbols;
        for (const std::string& symbol : each.symbols) AppendAs<uint64_t>(symbols, add("##" + symbol));
        AppendAs<uint64_t>(symbols, 0x8000000000000007, 0); // one by number, and the end
        const uint32_t table = add(symbols), name = add(each.library);
        if (&each == &imports.back()) {
            AppendAs<uint32_t>(delayed, 1, name, 0, 0, table, 0, 0, 0);
        } else {
            AppendAs<uint32_t>(usual, table, 0, 0, name, table);
        }
    }
    for (const std::string& name : exports) AppendAs<uint32_t>(exportedNames, add(name));
    AppendAs<uint32_t>(exported, exports.size(), 0, add(exportedNames), 0);
    uint32_t directories[32] = {add(exported), 40};
    directories[2] = add(usual + std::string(20, '\0'));
    directories[26] = add(delayed + std::string(32, '\0'));

    std::string file = "MZ" + std::string(58, '\0');
    AppendAs<uint32_t>(file, 64, 0x4550, 0x18664, 0, 0, 0, 240, 0x20B, 0, 0, 0, 0, 0, 0, 0);
    AppendAs<uint32_t>(file, 0x400, 0x200, 0, 0, 0, 0, 0x10000, kStart, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 16);
    for (const uint32_t word : directories) AppendAs<uint32_t>(file, word);
    AppendAs<uint32_t>(file, 0x642E, 0, body.size(), kStart, body.size(), kStart, 0, 0, 0, 0);
    file.resize(kStart);
    return file + body;
}

Result<Names> DllsFor(const std::vector<PeFile::Import>& imports, const Names& folders) {
    DllSearch search;
    for (const std::string& folder : folders) search.AddFolder(folder);
    XG_TRY(search.AddImportsOf(UNWRAP(PeFile::Parse(MakeDll(imports), "game.dll")), "game.dll"));
    return search.Find();
}

} // namespace

TEST_CASE("a DLL's imports and exports are read back, and a file that is cut short is refused") {
    std::mt19937 random(1);
    const auto names = [&] {
        Names made(random() % 5);
        for (std::string& name : made) name = "f" + std::string(random() % 30, static_cast<char>('a' + random() % 26));
        return made;
    };
    for (int round = 0; round < 200; ++round) {
        std::vector<PeFile::Import> imports;
        for (const std::string& name : names()) imports.push_back({name + ".dll", names()});
        const Names exports = names();
        const std::string bytes = MakeDll(imports, exports);
        PeFile file = UNWRAP(PeFile::Parse(bytes, "a.dll"));
        REQUIRE_OK(file.SetResources([](uint32_t at) { return LayOutResources({.name = "A"}, "a.dll", at); }));
        file = UNWRAP(PeFile::Parse(file.Contents(), "a.dll"));

        const std::vector<PeFile::Import> read = UNWRAP(file.Imports());
        REQUIRE(read.size() == imports.size());
        for (size_t index = 0; index < read.size(); ++index)
            CHECK((read[index].library == imports[index].library && read[index].symbols == imports[index].symbols));
        CHECK((file.Exports() == std::set<std::string>(exports.begin(), exports.end())));
        CHECK_ERROR(PeFile::Parse(bytes.substr(0, random() % bytes.size()), "a.dll"), Code::InvalidData, "a.dll");
    }
    CHECK_ERROR(UNWRAP(PeFile::Parse(MakeDll({{"../up.dll"}}), "a.dll")).Imports(), Code::InvalidData, "a.dll");
}

TEST_CASE("DLLs are found at any depth and in any case, unless Windows has them") {
    const test::TempDir home;
    home.Write("old/Codec.dll", MakeDll({}, {"open"}));
    home.Write("new/codec.DLL", MakeDll({{"KERNEL32.dll"}, {"VCRUNTIME140.dll", {"memcpy"}}}, {"open", "seek"}));
    const Names folders = {home / "old", home / "new"};

    CHECK((UNWRAP(DllsFor({{"api-ms-win-crt-heap-l1-1-0.dll"}, {"codec.dll", {"open"}}}, folders)) ==
           Names{home / "old/Codec.dll"}));
    CHECK_ERROR(DllsFor({{"codec.dll", {"seek"}}}, folders), Code::NotFound, "codec.dll needs VCRUNTIME140.dll");
    CHECK_ERROR(DllsFor({{"codec.dll", {"close"}}}, folders), Code::VersionMismatch, "game.dll needs close");
    home.Write("old/vcruntime140.dll", MakeDll({{"codec.dll"}}, {"memcpy"}));
    CHECK((UNWRAP(DllsFor({{"codec.dll", {"seek"}}}, folders)) ==
           Names{home / "new/codec.DLL", home / "old/vcruntime140.dll"}));
    for (const char* other : {"msvcp140.dll", "OpenAL32.dll", "vulkan-1.dll", "xinput1_3.dll", "mfplat.dll", "user32"})
        CHECK_FALSE(IsPartOfWindows(other));
}

TEST_CASE("paths that Windows cannot hold are refused") {
    REQUIRE_OK(CheckWindowsPaths({"a/b.txt", "a/B2.txt", "console.txt", "com10", "é/ü 李.txt", ".hidden"}));
    for (const char* path : {"a/b?.txt", "a:b", "a./b", "a /b", "AUX", "x/Con.tar.gz", "lpt1.txt", "a\tb", "\xFF"})
        CHECK_ERROR(CheckWindowsPaths({path}), Code::InvalidData, "Windows cannot hold");
    CHECK_ERROR(CheckWindowsPaths({"Data/a", "data/b"}), Code::InvalidData, "Data and data");
    for (const auto& [big, small] : {std::pair("É", "é"), {"Ж", "ж"}, {"Ł", "ł"}, {"Ω", "ω"}})
        CHECK_ERROR(CheckWindowsPaths({big, small}), Code::InvalidData, "differ only in case");
}

TEST_CASE("an icon is centred and scaled, and takes no colour from clear pixels") {
    const test::TempDir home;
    Image image{.width = 200, .height = 100};
    for (uint32_t at = 0; at < 200 * 100; ++at) {
        const bool isTop = at < 200 * 50, isClear = !isTop && at % 2 == 1;
        image.rgba.Append(
            {uint8_t(isTop * 255), uint8_t(isClear * 255), uint8_t(!isTop * 255), uint8_t(!isClear * 255)});
    }
    REQUIRE_OK(WritePng(home / "icon.png", image));
    const std::vector<IconPicture> icon = UNWRAP(ReadIcon(home / "icon.png"));
    const auto pixelInRow = [&](size_t row) { return icon.front().contents.substr(40 + ((15 - row) * 16 + 8) * 4, 4); };
    CHECK(pixelInRow(3)[3] == 0);
    CHECK(pixelInRow(4) == std::string("\0\0\xFF\xFF", 4));
    CHECK(pixelInRow(11).substr(0, 3) == std::string("\xFF\0\0", 3));
    CHECK(std::abs(static_cast<uint8_t>(pixelInRow(11)[3]) - 128) < 8);
    CHECK(pixelInRow(12)[3] == 0);

    std::string ico;
    AppendAs<uint16_t>(ico, 0, 1, 1);
    ico += icon.front().description;
    AppendAs<uint32_t>(ico, 22);
    ico += icon.front().contents;
    CHECK(UNWRAP(ReadIcon(home.Write("whole.ico", ico))).at(0).contents == icon.front().contents);
    CHECK_ERROR(ReadIcon(home.Write("cut.ico", ico.substr(0, 99))), Code::InvalidData, "cut.ico");
    ico[4] = 65;
    CHECK_ERROR(ReadIcon(home.Write("many.ico", ico)), Code::InvalidData, "from 1 to 64");
}

TEST_CASE_FIXTURE(ExportedProject, "check finds a bad icon, version or loose file") {
    Write("photo.jpg", "\xFF\xD8\xFF");
    Configure(R"("icon": "photo.jpg", "gameVersion": "1.70000", "looseFiles": ["../secret", "gone.txt"],)");
    const test::Run run = Xge({"check", project});
    CHECK_STATUS(run, 1);
    for (const char* text :
         {"project.json:1:10: error: icon:", "neither a PNG nor an ICO", "up to 65535", "leads out", "gone.txt"})
        CHECK_MESSAGE(run.Said(text), run.out, run.err);
}
