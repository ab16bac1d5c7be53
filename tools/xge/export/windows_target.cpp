#include "dll_search.h"
#include "pe_resources.h"
#include "target.h"
#include "windows_names.h"

#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>
#include <xg/runtime/cross_build.h>

#include <algorithm>
#include <filesystem>

namespace xg::tool {
namespace {

bool IsDll(StringView name) { return FoldCase(FileExtension(name)) == ".dll"; }

class WindowsTarget final : public Target {
public:
    WindowsTarget(StringView engine, StringView gameFolder)
        : Target({.name = "windows",
                  .programName = "game.exe",
                  .libraryExtension = ".dll",
                  .csharpHost = "coreclr",
                  .renderers = {"d3d12", "vulkan"},
                  .engineFolder = engine},
                 gameFolder),
          dllFolders{JoinPath(engine, "bin")} {}

    Result<String> GameLibrary(StringView project, StringView loaded) override {
        // A sample is built along with the engine.
        const String sample = Format("{}/lib/xge/games/{}.dll", traits.engineFolder, FileStem(loaded));
        const bool isSample = ParentPath(loaded) == JoinPath(GetFolder(KnownFolder::Install), "lib/xge/games").View();
        if (isSample && IsFile(sample)) return sample;
        return CrossBuild(xg_project_cross_build, project);
    }

    Result<String> ListedLibrary(StringView listed, StringView) override {
        if (IsFolder(listed)) return CrossBuild(xg_plugin_cross_build, listed);
        const String library = JoinPath(ParentPath(listed), Format("{}.dll", FileStem(listed)));
        if (!IsFile(library))
            return Fail(Code::NotFound, "{} is a library for Linux; put its Windows build beside it, as {}", listed,
                        FileName(library));
        dllFolders.Push(ParentPath(library));
        return library;
    }

    Result<> CheckPackedFile(StringView name) const override { return CheckPackedPath(name); }

    Result<> AddProgram(const GameDetails& game) override {
        if (game.icon.empty()) LogInfo("the project has no icon.png, and project.json names no \"icon\"");
        XG_TRY_ASSIGN(PeFile file, Open(JoinPath(traits.engineFolder, "lib/xge/game.exe")));
        XG_TRY(file.SetResources([&](uint32_t address) { return LayOutResources(game, traits.programName, address); }));
        XG_TRY(searches[""].AddImportsOf(file, traits.programName));
        return Write(traits.programName, file.Contents());
    }

    Result<> AddModule(StringView source, StringView name) override {
        XG_TRY_ASSIGN(const PeFile file, Open(source));
        // It comes with a graphics driver. Without it that module does not load, and the game takes the next.
        const auto isFromDriver = [&](StringView library) {
            return name == "libxge_vulkan" && library == "vulkan-1.dll";
        };
        XG_TRY(searches[""].AddImportsOf(file, source, isFromDriver));
        return Write(Format("lib/xge/{}.dll", name), file.Contents());
    }

    Result<> AddLooseFile(StringView source, StringView name) override {
        if (!IsDll(name)) return Copy(source, name);
        dllFolders.Push(ParentPath(source));
        XG_TRY_ASSIGN(const PeFile file, Open(source));
        XG_TRY(searches[""].AddImportsOf(file, name));
        return Write(name, file.Contents());
    }

    Result<> Finish() override {
        for (auto& [home, search] : searches) {
            for (const String& place : dllFolders) search.AddFolder(place);
            XG_TRY_ASSIGN(const std::vector<std::string> libraries, search.Find());
            for (const std::string& library : libraries) {
                XG_TRY_ASSIGN(const PeFile file, Open(library));
                XG_TRY(Write(JoinPath(home, FileName(library)), file.Contents()));
            }
        }
        XG_TRY(WriteLicenses());
        XG_TRY_ASSIGN(const Array<String> files, ListFilesBelow(folder));
        return CheckWindowsPaths(files);
    }

private:
    static Result<PeFile> Open(StringView path) {
        XG_TRY_ASSIGN(PeFile file, PeFile::Read(path));
        if (!file.IsForX64() && !file.IsManaged()) return Fail(Code::InvalidData, "{} is not for 64-bit x86", path);
        file.Strip();
        return file;
    }

    Result<String> CrossBuild(decltype(&xg_project_cross_build) build, StringView sources) {
        String library;
        Array<String> folders;
        XG_TRY(build(sources, traits.engineFolder, &library, &folders));
        dllFolders.Append(folders);
        return library;
    }

    /// A language's runtime looks beside the library that it loads, and not beside the program.
    Result<> AddBundledFile(StringView bundle, StringView name) override {
        const String source = JoinPath(bundle, name);
        if (!IsDll(name)) return Copy(source, name);
        XG_TRY_ASSIGN(const PeFile file, Open(source));
        const auto [search, isNew] = searches.try_emplace(std::string(ParentPath(name)));
        if (isNew) search->second.AddFolder(ParentPath(source));
        XG_TRY(search->second.AddImportsOf(file, name));
        return Write(name, file.Contents());
    }

    Array<String> dllFolders;
    /// By the folder of the export that their DLLs go to.
    std::map<std::string, DllSearch> searches;
};

} // namespace

Result<String> FindWindowsEngine() {
    // In a checkout it is a link to the Windows build.
    const String place = JoinPath(GetFolder(KnownFolder::Install), "targets/windows");
    std::error_code missing;
    const String engine = StringView(std::filesystem::canonical(place.c_str(), missing).string());
    if (missing || !IsFile(JoinPath(engine, "lib/xge/game.exe")))
        return Fail(Code::NotFound,
                    "this engine has no Windows build in {}. In a checkout, './xge export' and './xge install' make it",
                    place);
    return engine;
}

Result<std::unique_ptr<Target>> MakeWindowsTarget(StringView gameFolder) {
    XG_TRY_ASSIGN(const String engine, FindWindowsEngine());
    return std::unique_ptr<Target>(std::make_unique<WindowsTarget>(engine, gameFolder));
}

} // namespace xg::tool
