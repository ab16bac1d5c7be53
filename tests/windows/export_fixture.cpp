#include "export_fixture.h"

#include <set>
#include <sstream>

using namespace xg;

namespace exports {
namespace {

std::string Lower(std::string text) {
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

/// By MinGW's reader and a short list of its own, so that it shares no mistake with export.
void CheckBinaries(const std::string& game) {
    const std::string system =
        " advapi32 avrt bcrypt crypt32 d3d12 d3dcompiler_47 dwmapi dxgi gdi32 imm32 kernel32 mscoree"
        " msvcrt mswsock ntdll ole32 oleaut32 psapi setupapi shell32 shlwapi user32 version winmm ws2_32 ";
    const std::string notices = test::ReadFile(game + "/licenses/index.txt");
    Words command = {"x86_64-w64-mingw32-objdump", "--private-headers"};
    std::set<std::string> present;
    for (const String& file : UNWRAP(ListFilesBelow(game))) {
        if (!file.View().EndsWith(".dll") && !file.View().EndsWith(".exe")) continue;
        present.insert(Lower(file.c_str()));
        // objdump does not read assemblies.
        if (!Holds(test::ReadFile(game + "/" + file.c_str()), "BSJB") || file.View().EndsWith("coreclr.dll"))
            command.push_back(file.c_str());
        if (ParentPath(file).empty() && file != "libhelper.dll")
            CHECK_MESSAGE(Holds("\n" + notices, Format("\n{}: see", file).c_str()), file);
    }
    const test::Run dump = test::RunProgram(command, {.workingFolder = game});
    REQUIRE_MESSAGE(dump.status == 0, dump.err);
    std::istringstream lines(dump.out);
    std::string file;
    for (std::string line; std::getline(lines, line);) {
        if (Holds(line, ":     file format")) file = line.substr(0, line.find(':'));
        if (file == "game.exe" && line.starts_with("Subsystem")) CHECK(Holds(line, "Windows GUI"));
        if (!line.starts_with("\tDLL Name: ")) continue;
        const std::string name = Lower(line.substr(11)), home = file.starts_with("dotnet/") ? "dotnet/" : "";
        const bool isSystem =
            name.starts_with("api-ms-win-") || Holds(system, " " + name.substr(0, name.size() - 4) + " ");
        CHECK_MESSAGE((isSystem || present.contains(home + name)), file, " imports ", name);
    }
}

} // namespace

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

bool Holds(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

const std::string& Prefix() {
    static const test::TempDir folder;
    static const std::string prefix = folder / "moved é sdk";
    if (IsFolder(prefix)) return prefix;
    const test::Run installed = test::RunProgram({test::SourceDir() + "/tools/setup/install.sh", folder / "first",
                                                  test::BuildDir(), GetEnvironment("XGE_WINDOWS_BUILD").c_str()});
    REQUIRE_STATUS(installed, 0);
    REQUIRE_OK(RenamePath(folder / "first", prefix));
    const test::Run tied = test::RunProgram({"grep", "-rlIF", test::SourceDir(), prefix + "/targets"});
    CHECK_MESSAGE(tied.out.empty(), "these name the checkout: ", tied.out);
    return prefix;
}

test::Run Shipment::Xge(const Words& words, bool withCompilers) const {
    Words environment = {"XGE_TOOLCHAIN",
                         "XGE_SDK",
                         "CMAKE_PREFIX_PATH",
                         "XGE_CACHE=" + home / "cache",
                         "XGE_DATA=" + home / "data",
                         "XGE_SOFTWARE_DRIVER=1"};
    if (!withCompilers) environment = environment + Words{"PATH=/nowhere", "CC", "CXX"};
    return test::RunProgram(Words{Prefix() + "/bin/xge"} + words, {.environment = environment});
}

void Shipment::Export(const std::string& project, bool withCompilers) const {
    const test::Run exported = Xge({"export", project, "--target", "windows", "--out", home / "out"}, withCompilers);
    REQUIRE_STATUS(exported, 0);
    REQUIRE_OK(CreateFolders(ParentPath(game)));
    REQUIRE_OK(RenamePath(home / "out", game));
    CheckBinaries(game);
}

Process Shipment::Start(const Words& options, const Words& environment) const {
    // Wine sets APPDATA afresh for a program that Linux starts, so cmd starts the game.
    const Words command = {test::SourceDir() + "/tools/windows/wine.sh",
                           "cmd",
                           "/c",
                           "set",
                           "APPDATA=%PLAYER%&",
                           "Z:" + game + "/game.exe"};
    return test::StartProgram(
        command + options,
        {.environment = Words{"XGE_DATA", "XGE_CACHE", "XGE_NO_DIALOGS=1", "PLAYER=Z:" + user} + environment,
         .workingFolder = home.Path()});
}

test::Run Shipment::Play(const Words& options, const Words& environment) const {
    Process process = Start(options, environment);
    return test::Finish(process, 300);
}

Words Shipment::UsersFiles(const std::string& ending) const {
    Words found;
    if (const Result<Array<String>> names = ListFilesBelow(user))
        for (const String& name : *names)
            if (name.View().EndsWith(ending)) found.push_back(user + "/" + name.c_str());
    return found;
}

double Shipment::Megabytes() const {
    uint64_t bytes = 0;
    for (const String& file : UNWRAP(ListFilesBelow(game))) bytes += GetFileInfo(JoinPath(game, file)).size;
    return static_cast<double>(bytes) / 1e6;
}

} // namespace exports
