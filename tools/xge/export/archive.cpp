#include "archive.h"

#include "manifest.h"

#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>

#include <filesystem>
#include <memory>

#if !XG_WINDOWS
#include <zip.h>
#endif

namespace xg::tool {

String ArchivePathFor(StringView folder) { return Format("{}.zip", AbsolutePath(folder)); }

#if !XG_WINDOWS
namespace {

/// By this comment the next export knows the archive for its own.
constexpr StringView kComment = "Exported by XGE";
constexpr uint32_t kUsualCompression = 6;

using Zip = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Result<Zip> OpenZip(const String& path, int flags) {
    int code = 0;
    Zip zip(zip_open(path.c_str(), flags, &code), zip_discard);
    if (zip) return zip;
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const Error failure = Fail(Code::Io, "cannot open {}: {}", path, zip_error_strerror(&error));
    zip_error_fini(&error);
    return failure;
}

/// Whatever the maker's umask, players may read every file, and run the programs.
uint32_t ModeOf(const String& path) {
    std::error_code unknown;
    const std::filesystem::perms mode = std::filesystem::status(path.c_str(), unknown).permissions();
    return (mode & std::filesystem::perms::owner_exec) == std::filesystem::perms::none ? 0100644 : 0100755;
}

bool AddFile(zip_t* zip, const String& path, const String& name) {
    zip_source_t* source = zip_source_file(zip, path.c_str(), 0, ZIP_LENGTH_TO_END);
    if (!source) return false;
    const zip_int64_t added = zip_file_add(zip, name.c_str(), source, ZIP_FL_ENC_GUESS);
    if (added < 0) {
        zip_source_free(source);
        return false;
    }
    const auto index = static_cast<zip_uint64_t>(added);
    return zip_set_file_compression(zip, index, ZIP_CM_DEFLATE, kUsualCompression) == 0 &&
           zip_file_set_external_attributes(zip, index, 0, ZIP_OPSYS_UNIX, ModeOf(path) << 16) == 0;
}

/// The list of its files, and the folder that it works in.
bool IsExportsOwn(StringView file) { return file.StartsWith(kManifest); }

Result<> WarnOfOthers(StringView folder, Span<const String> files) {
    constexpr size_t kShown = 10;
    std::set<std::string> archived;
    for (const String& file : files) archived.emplace(file.View());
    XG_TRY_ASSIGN(const Array<String> present, ListFilesBelow(folder));
    String others;
    size_t count = 0;
    for (const String& file : present)
        if (!archived.contains(file.c_str()) && !IsExportsOwn(file) && ++count <= kShown)
            others += Format("{}{}", count > 1 ? ", " : "", file);
    if (count > 0)
        LogWarning("the archive leaves out what you added to the folder: {}{}. To ship a file, keep it in the project "
                   "and name it under \"looseFiles\" in project.json",
                   others, count > kShown ? " and more" : "");
    return {};
}

} // namespace

Result<> CheckArchivePlace(StringView folder) {
    const String path = ArchivePathFor(folder);
    if (!PathExists(path)) return {};
    const Result<Zip> zip = OpenZip(path, ZIP_RDONLY);
    if (zip && StringView(zip_get_archive_comment(zip->get(), nullptr, 0)) == kComment) return {};
    return Fail(Code::AlreadyExists, "{} is in the archive's way, and no export wrote it", path);
}

Result<> WriteArchive(StringView folder, Span<const String> files) {
    const String root = AbsolutePath(folder), path = ArchivePathFor(folder);
    XG_TRY_ASSIGN(Zip zip, OpenZip(path, ZIP_CREATE | ZIP_TRUNCATE));
    const auto failure = [&] { return Fail(Code::Io, "cannot write {}: {}", path, zip_strerror(zip.get())); };
    for (const String& file : files)
        if (!AddFile(zip.get(), JoinPath(root, file), JoinPath(FileName(root), file))) return failure();
    if (zip_set_archive_comment(zip.get(), kComment.data(), kComment.size()) != 0) return failure();
    // It writes a temporary file and renames that, so a failure leaves the earlier archive.
    if (zip_close(zip.get()) != 0) return failure();
    std::ignore = zip.release(); // closing freed it
    return WarnOfOthers(root, files);
}
#else
Result<> CheckArchivePlace(StringView) { return Fail(Code::Unsupported, "export runs on Linux"); }
Result<> WriteArchive(StringView folder, Span<const String>) { return CheckArchivePlace(folder); }
#endif

} // namespace xg::tool
