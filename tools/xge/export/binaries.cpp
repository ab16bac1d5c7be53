#include "binaries.h"

#include "elf_file.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>

#include <filesystem>

namespace xg::tool {
namespace {

/// It comes with the player's graphics driver, and knows where that system keeps drivers.
constexpr StringView kVulkanLoader = "libvulkan.so.1";

} // namespace

Result<> Binaries::Add(StringView source, StringView target, StringView searchPath) {
    if (!names.emplace(FileName(target)).second) return {};
    XG_TRY_ASSIGN(ElfFile file, ElfFile::Read(source));
    const std::vector<std::string> folders = file.SearchFolders();
    for (const StringView needed : file.Needed()) {
        if (needed == kVulkanLoader || IsPartOfGlibc(FileName(needed))) continue;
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
    const String path = JoinPath(folder, target);
    XG_TRY(CreateFolders(ParentPath(path)));
    return WriteTextFile(path, file.Stripped());
}

Result<> Binaries::AddProgram(StringView source, StringView name) {
    XG_TRY(Add(source, name, "$ORIGIN/lib"));
    using std::filesystem::perms;
    std::error_code error;
    std::filesystem::permissions(JoinPath(folder, name).c_str(),
                                 perms::owner_exec | perms::group_exec | perms::others_exec,
                                 std::filesystem::perm_options::add, error);
    if (error) return Fail(Code::Io, "cannot make {} a program: {}", name, StringView(error.message()));
    return {};
}

Result<> Binaries::AddModule(StringView source, StringView name) {
    return Add(source, JoinPath("lib/xge", name), "$ORIGIN/..");
}

std::map<std::string, std::string> Binaries::LeftToSystem() const {
    std::map<std::string, std::string> left = notFound;
    std::erase_if(left, [&](const auto& library) { return names.contains(library.first); });
    return left;
}

Result<> Binaries::WriteLicenses() const {
    const String known = JoinPath(GetFolder(KnownFolder::Install), "share/xge/licenses");
    const String target = JoinPath(folder, "licenses");
    XG_TRY(CreateFolders(target));
    XG_TRY_ASSIGN(const String index, ReadTextFile(JoinPath(known, "index.txt")));
    String used;
    for (StringView rest = index; !rest.empty();) {
        const StringView line = rest.Slice(0, rest.Find("\n")), file = line.Slice(0, line.Find(" "));
        rest = rest.Slice(line.size() + 1);
        if (!names.contains(std::string(file))) continue;
        const String notice = Format("{}.txt", line.Slice(file.size() + 1));
        XG_TRY_ASSIGN(const String text, ReadTextFile(JoinPath(known, notice)));
        XG_TRY(WriteTextFile(JoinPath(target, notice), text));
        used += Format("{}: see {}\n", file, notice);
    }
    for (const auto& [name, text] : notices) {
        XG_TRY(WriteTextFile(JoinPath(target, Format("{}.txt", StringView(name))), text));
        used += Format("{}: see {}.txt\n", StringView(name), StringView(name));
    }
    return WriteTextFile(JoinPath(target, "index.txt"), used);
}

} // namespace xg::tool
