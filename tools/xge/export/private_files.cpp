#include "private_files.h"

#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/process.h>
#include <xg/platform/walk.h>

#include <algorithm>
#include <cctype>

namespace xg::tool {
namespace {

Result<String> RunGit(StringView folder, Span<const StringView> words) {
    Array<StringView> arguments = {"git", "-c", "core.fsmonitor=false"};
    arguments.Append(words);
    // In a hook of git's, these name another repository.
    const StringView unset[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"};
    XG_TRY_ASSIGN(const ProcessResult run,
                  RunProcess({.arguments = arguments, .environment = unset, .workingFolder = folder}));
    if (run.status != 0) return Error{Code::Failed, run.errors};
    return run.output;
}

/// Each name is followed by a zero byte.
Result<String> ListIgnored(StringView folder, StringView scratch) {
    const StringView listing[] = {"ls-files", "-z", "--others", "--ignored", "--exclude-standard"};
    // A repository that ignores the whole folder says nothing about which of its files are private.
    if (!RunGit(folder, {"check-ignore", "-q", "."}) && !RunGit(folder, {"check-ignore", "-q", "project.json"}))
        if (Result<String> names = RunGit(folder, listing)) return names;

    XG_TRY(RunGit(folder, {"init", "-q", "--bare", scratch}));
    Array<StringView> words = {"--git-dir", scratch, "--work-tree", "."};
    words.Append(listing);
    return RunGit(folder, words);
}

} // namespace

const std::set<std::string>& GitIgnores::IgnoredIn(StringView folder) {
    const auto [entry, isNew] = ignored.try_emplace(std::string(folder));
    if (!isNew) return entry->second;
    const String path = tree.PathOf(folder);
    const Result<String> names = ListIgnored(path, scratch);
    if (!names && IsFile(JoinPath(path, ".gitignore")))
        LogWarning("{} is not applied, since git did not run: {}", JoinPath(path, ".gitignore"), names.Message());
    for (StringView rest = names ? names->View() : StringView(); !rest.empty();) {
        const StringView name = rest.Slice(0, rest.Find(StringView("\0", 1)));
        rest = rest.Slice(name.size() + 1);
        entry->second.emplace(name.EndsWith("/") ? ParentPath(name) : name);
    }
    return entry->second;
}

bool GitIgnores::HasRulesOfItsOwn(StringView folder) {
    const StringView parent = ParentPath(folder);
    const auto [entry, isNew] = linkedFolders.try_emplace(std::string(parent));
    std::set<std::string>& links = entry->second;
    const auto note = [&](StringView name, EntryKind kind) {
        if (kind == EntryKind::LinkedFolder) links.emplace(name);
        return false;
    };
    if (isNew) (void)WalkFolder(tree.PathOf(parent), note);
    return links.contains(std::string(FileName(folder))) || PathExists(tree.PathOf(JoinPath(folder, ".git")));
}

bool GitIgnores::Ignores(StringView name) {
    // The innermost repository decides, for a project often ignores its link to a shared folder.
    StringView top = ParentPath(name);
    while (!top.empty() && !HasRulesOfItsOwn(top)) top = ParentPath(top);
    return IgnoredIn(top).contains(std::string(name.Slice(top.empty() ? 0 : top.size() + 1)));
}

bool HasSecretName(StringView name) {
    std::string lower(FileName(name));
    for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    constexpr StringView kExtensions[] = {".pem", ".key", ".p12", ".pfx", ".p8", ".ppk", ".jks", ".keystore", ".env"};
    constexpr StringView kStems[] = {"secret", "secrets", "credentials", "id_rsa", "id_ecdsa", "id_ed25519"};
    constexpr StringView kParts[] = {"service-account", "service_account", "client_secret", "api_key", "apikey"};
    return std::ranges::count(kExtensions, FileExtension(lower)) > 0 ||
           std::ranges::count(kStems, FileStem(lower)) > 0 ||
           std::ranges::any_of(kParts, [&](StringView part) { return StringView(lower).Contains(part); });
}

bool HoldsSecret(StringView contents) {
    constexpr std::string_view kMarks[] = {"PRIVATE KEY-----",  "PRIVATE KEY BLOCK-----", "\"private_key\"",
                                           "\"client_secret\"", "aws_secret_access_key",  "AWS_SECRET_ACCESS_KEY"};
    const std::string_view text = contents;
    return std::ranges::any_of(kMarks, [&](std::string_view mark) { return text.find(mark) != text.npos; });
}

} // namespace xg::tool
