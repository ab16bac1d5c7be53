#include "token_store.h"

#include "keys.h"

#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/reflect/json.h>

#include <algorithm>
#include <filesystem>
#include <vector>

namespace xg::net {
namespace {

constexpr StringView kFolderPrefix = "token-", kTokenFile = "token.json", kLockFile = "lock";
constexpr size_t kMaxKeptTokens = 256;

struct Entry {
    String folder;
    int64_t modified = 0;
};

std::vector<Entry> ListNewestFirst(StringView folder) {
    std::vector<Entry> entries;
    const Result<Array<String>> names = ListFolder(folder);
    if (!names) return entries;
    for (const String& name : *names) {
        if (!name.View().StartsWith(kFolderPrefix)) continue;
        const String path = JoinPath(folder, name);
        const FileInfo file = GetFileInfo(JoinPath(path, kTokenFile));
        if (file.kind == FileKind::File) entries.push_back({path, file.modified});
    }
    std::ranges::stable_sort(entries, std::greater(), &Entry::modified);
    return entries;
}

Result<KeptToken> ReadToken(StringView folder) {
    const String path = JoinPath(folder, kTokenFile);
    XG_TRY_ASSIGN(const String text, ReadTextFile(path));
    XG_TRY_ASSIGN(KeptToken kept, FromJson<KeptToken>(text, {.file = path}));
    if (kept.version != kKeptTokenVersion)
        return Fail(Code::VersionMismatch, "{} has version {}, and this engine reads {}", path, kept.version,
                    kKeptTokenVersion);
    return kept;
}

Result<> Restrict(const String& path, std::filesystem::perms allowed) {
    std::error_code error;
    std::filesystem::permissions(path.c_str(), allowed, error);
    if (error) return Fail(Code::Io, "cannot make {} private: {}", path, error.message());
    return {};
}

} // namespace

Token TokenStore::Recall(StringView server) {
    if (kept && kept->server.View() == server) return kept->token;
    kept.reset();
    lock.reset();
    if (folder.empty()) return {};

    std::vector<std::pair<String, KeptToken>> candidates;
    for (const Entry& entry : ListNewestFirst(folder)) {
        Result<KeptToken> found = ReadToken(entry.folder);
        if (!found && found.GetCode() != Code::NotFound) LogWarning("a token is ignored: {}", found.Message());
        if (found && found->server.View() == server && found->name == name)
            candidates.emplace_back(entry.folder, *found);
    }
    std::ranges::stable_partition(candidates, [](const auto& candidate) { return !candidate.second.hasLeft; });
    for (const auto& [path, token] : candidates) {
        Result<FileLock> taken = FileLock::TryTake(JoinPath(path, kLockFile));
        if (!taken) continue;
        lock.emplace(std::move(*taken));
        ownFolder = path;
        kept = token;
        return token.token;
    }
    return {};
}

void TokenStore::Keep(StringView server, const Token& token) {
    if (kept && kept->server.View() == server && IsSameToken(kept->token, token) && !kept->hasLeft) return;
    kept = {.version = kKeptTokenVersion, .server = server, .name = name, .token = token};
    Save();
}

void TokenStore::NoteLeaving() {
    if (!kept || kept->hasLeft) return;
    kept->hasLeft = true;
    Save();
}

void TokenStore::Save() {
    if (folder.empty()) return;
    if (const Result<> written = Write(); !written)
        LogWarning("this player will not get its place back after a restart: {}", written.Message());
}

Result<> TokenStore::Write() {
    using std::filesystem::perms;
    if (!lock) {
        RemoveOldest();
        ownFolder = JoinPath(folder, Format("{}{:x}", kFolderPrefix, NewToken().low));
        XG_TRY(CreateFolders(ownFolder));
        // The folder first, so that the token is never within another user's reach.
        XG_TRY(Restrict(ownFolder, perms::owner_all));
        XG_TRY_ASSIGN(FileLock taken, FileLock::TryTake(JoinPath(ownFolder, kLockFile)));
        lock.emplace(std::move(taken));
    }
    const String path = JoinPath(ownFolder, kTokenFile);
    XG_TRY_ASSIGN(const String text, ToJson(*kept));
    XG_TRY(WriteTextFile(path, text));
    return Restrict(path, perms::owner_read | perms::owner_write);
}

void TokenStore::RemoveOldest() const {
    const std::vector<Entry> entries = ListNewestFirst(folder);
    for (size_t index = kMaxKeptTokens - 1; index < entries.size(); ++index)
        if (const auto unused = FileLock::TryTake(JoinPath(entries[index].folder, kLockFile)))
            (void)RemovePath(entries[index].folder);
}

} // namespace xg::net
