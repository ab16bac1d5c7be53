#include "elf_file.h"
#include "layout.h"
#include "target.h"

#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>

#include <filesystem>

namespace xg::tool {
namespace {

/// It comes with the player's graphics driver, and knows where that system keeps drivers.
constexpr StringView kVulkanLoader = "libvulkan.so.1";

bool IsSystemLibrary(StringView needed) { return needed == kVulkanLoader || IsPartOfGlibc(FileName(needed)); }

class LinuxTarget final : public Target {
public:
    LinuxTarget(StringView gameFolder, GlibcVersion oldestGlibc)
        : Target({.name = "linux",
                  .programName = kExportedProgram,
                  .libraryExtension = ".so",
                  .csharpHost = "nativeaot",
                  .renderers = {"vulkan", "opengl"},
                  .engineFolder = GetFolder(KnownFolder::Install)},
                 gameFolder),
          glibc(oldestGlibc) {}

    Result<String> GameLibrary(StringView, StringView loaded) override { return String(loaded); }
    Result<String> ListedLibrary(StringView, StringView loaded) override { return String(loaded); }

    /// The program only chooses a C++ library, and then runs the player.
    Result<> AddProgram(const GameDetails&) override {
        XG_TRY(Add(JoinPath(traits.engineFolder, "lib/xge/game"), traits.programName, "$ORIGIN/lib"));
        XG_TRY(AddModule(JoinPath(traits.engineFolder, "lib/xge/player.so"), "player"));
        return MakeExecutable(traits.programName);
    }

    Result<> AddModule(StringView source, StringView name) override {
        return Add(source, Format("lib/xge/{}.so", name), "$ORIGIN/..");
    }

    Result<> AddLooseFile(StringView source, StringView name) override {
        XG_TRY(Copy(source, name));
        std::error_code unknown;
        const std::filesystem::perms mode = std::filesystem::status(std::string(source), unknown).permissions();
        const bool isProgram = !unknown && (mode & std::filesystem::perms::owner_exec) != std::filesystem::perms::none;
        return isProgram ? MakeExecutable(name) : Result<>();
    }

    Result<> Finish() override {
        for (const auto& [needed, user] : notFound)
            if (!names.contains(needed))
                LogWarning("players must have {} themselves: {} links to it, and it is in none of that file's own "
                           "search paths",
                           StringView(needed), StringView(user));
        return WriteLicenses();
    }

private:
    /// A package's libraries find each other by their own search paths, so they stay together and unchanged.
    Result<> AddBundledFile(StringView bundle, StringView name) override {
        const String source = JoinPath(bundle, name);
        Result<ElfFile> file = ElfFile::Read(source);
        if (!file) return Copy(source, name);
        names.emplace(FileName(name));
        for (const std::string& needed : file->Needed())
            if (!IsSystemLibrary(needed)) notFound.emplace(needed, std::string(name));
        XG_TRY(FitToGlibc(*file, name, glibc));
        return Write(name, file->Stripped());
    }

    Result<> Add(StringView source, StringView target, StringView searchPath) {
        if (!names.emplace(FileName(target)).second) return {};
        XG_TRY_ASSIGN(ElfFile file, ElfFile::Read(source));
        const std::vector<std::string> folders = file.SearchFolders();
        for (const StringView needed : file.Needed()) {
            if (IsSystemLibrary(needed)) continue;
            String library = IsAbsolutePath(needed) ? needed : StringView();
            for (const std::string& candidate : folders)
                if (library.empty() && IsFile(JoinPath(candidate, needed))) library = JoinPath(candidate, needed);
            if (library.empty()) {
                notFound.emplace(std::string(needed), std::string(target));
            } else {
                XG_TRY(Add(library, JoinPath("lib", FileName(needed)), "$ORIGIN"));
            }
        }
        XG_TRY(FitToGlibc(file, Format("{} (from {})", target, source), glibc));
        file.DropFoldersOfNeeded();
        XG_TRY(file.SetSearchPath(searchPath));
        return Write(target, file.Stripped());
    }

    Result<> MakeExecutable(StringView name) const {
        using std::filesystem::perms;
        std::error_code error;
        std::filesystem::permissions(JoinPath(folder, name).c_str(),
                                     perms::owner_exec | perms::group_exec | perms::others_exec,
                                     std::filesystem::perm_options::add, error);
        if (error) return Fail(Code::Io, "cannot make {} a program: {}", name, StringView(error.message()));
        return {};
    }

    GlibcVersion glibc;
    std::set<std::string> names;
    /// The libraries that were linked to and not found, each with a file that needs it.
    std::map<std::string, std::string> notFound;
};

} // namespace

std::unique_ptr<Target> MakeLinuxTarget(StringView gameFolder, GlibcVersion oldestGlibc) {
    return std::make_unique<LinuxTarget>(gameFolder, oldestGlibc);
}

} // namespace xg::tool
