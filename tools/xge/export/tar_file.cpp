#include "tar_file.h"

#include <xg/platform/file.h>

#if !XG_WINDOWS
#include <archive.h>
#include <archive_entry.h>
#include <openssl/sha.h>
#endif

#include <memory>

namespace xg::tool {

#if !XG_WINDOWS
namespace {

class ArchiveWriter {
public:
    explicit ArchiveWriter(StringView file) : path(file) {}

    Result<> OpenTar() {
        // This format keeps a name's bytes as they are, at any length and in any locale.
        XG_TRY(Checked(archive_write_set_format_gnutar(writer.get())));
        return Checked(archive_write_open_filename(writer.get(), path.c_str()));
    }

    Result<> OpenGzip() {
        XG_TRY(Checked(archive_write_set_format_raw(writer.get())));
        XG_TRY(Checked(archive_write_add_filter_gzip(writer.get())));
        XG_TRY(Checked(archive_write_set_filter_option(writer.get(), "gzip", "timestamp", nullptr)));
        return Checked(archive_write_open_filename(writer.get(), path.c_str()));
    }

    Result<> Add(const std::string& name, const TarEntry& added) {
        MappedFile file;
        if (!added.source.empty()) {
            XG_TRY_ASSIGN(file, MappedFile::Open(added.source));
        }
        const bool isFile = added.kind == TarEntry::Kind::File, isLink = added.kind == TarEntry::Kind::Link;
        Bytes contents = !isFile ? Bytes() : added.source.empty() ? AsBytes(added.text) : file.Contents();

        const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                                  archive_entry_free);
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_filetype(entry.get(), isFile ? AE_IFREG : isLink ? AE_IFLNK : AE_IFDIR);
        archive_entry_set_perm(entry.get(), added.mode);
        archive_entry_set_uid(entry.get(), added.owner);
        archive_entry_set_gid(entry.get(), added.owner);
        archive_entry_set_size(entry.get(), static_cast<la_int64_t>(contents.size()));
        if (isLink) archive_entry_set_symlink(entry.get(), added.text.c_str());
        XG_TRY(Checked(archive_write_header(writer.get(), entry.get())));
        while (!contents.empty()) {
            const la_ssize_t written = archive_write_data(writer.get(), contents.data(), contents.size());
            if (written <= 0) return Checked(ARCHIVE_FATAL);
            contents = contents.Slice(static_cast<size_t>(written));
        }
        return {};
    }

    Result<> Close() { return Checked(archive_write_close(writer.get())); }

private:
    Result<> Checked(int status) const {
        if (status == ARCHIVE_OK) return {};
        return Fail(Code::Io, "cannot write {}: {}", path, archive_error_string(writer.get()));
    }

    const String path;
    const std::unique_ptr<archive, decltype(&archive_write_free)> writer{archive_write_new(), archive_write_free};
};

} // namespace

Result<> WriteTar(StringView path, TarEntries entries) {
    // A folder sorts before what is in it, so this loop never meets one that it has added.
    for (const auto& [name, entry] : entries)
        for (size_t slash = name.find('/'); slash != std::string::npos; slash = name.find('/', slash + 1))
            entries.try_emplace(name.substr(0, slash), TarEntry{TarEntry::Kind::Folder, 0755});
    ArchiveWriter writer(path);
    XG_TRY(writer.OpenTar());
    for (const auto& [name, entry] : entries) XG_TRY(writer.Add(name, entry));
    return writer.Close();
}

Result<> WriteGzip(StringView path, StringView source) {
    ArchiveWriter writer(path);
    XG_TRY(writer.OpenGzip());
    XG_TRY(writer.Add("data", {.source = source}));
    return writer.Close();
}

Result<String> Sha256OfFile(StringView path) {
    constexpr StringView kDigits = "0123456789abcdef";
    XG_TRY_ASSIGN(const MappedFile file, MappedFile::Open(path));
    uint8_t digest[SHA256_DIGEST_LENGTH];
    if (!SHA256(file.Contents().data(), file.Contents().size(), digest))
        return Fail(Code::Failed, "cannot hash {}: OpenSSL has no SHA-256", path);
    String text;
    for (const uint8_t byte : digest) text += Format("{}{}", kDigits[byte >> 4], kDigits[byte & 15]);
    return text;
}
#else
Result<> WriteTar(StringView, TarEntries) { return Fail(Code::Unsupported, "export runs on Linux"); }
Result<> WriteGzip(StringView path, StringView) { return WriteTar(path, {}); }
Result<String> Sha256OfFile(StringView path) { return WriteTar(path, {}).GetError(); }
#endif

} // namespace xg::tool
