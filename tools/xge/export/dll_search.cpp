#include "dll_search.h"

#include "windows_names.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>

#include <algorithm>

namespace xg::tool {
namespace {

/// In any case, as Windows would find it. Empty if the folder has none.
String FindIn(StringView folder, StringView name) {
    const Result<Array<String>> files = ListFolder(folder);
    for (const String& file : files ? Span<const String>(*files) : Span<const String>())
        if (FoldCase(file) == FoldCase(name)) return JoinPath(folder, file);
    return {};
}

} // namespace

Result<> DllSearch::AddImportsOf(const PeFile& file, StringView user, FunctionRef<bool(StringView)> isSupplied) {
    XG_TRY_ASSIGN(const std::vector<PeFile::Import> imports, file.Imports());
    for (const auto& [library, symbols] : imports) {
        if (IsPartOfWindows(library) || (isSupplied && isSupplied(library))) continue;
        const std::string key = FoldCase(library);
        auto [place, hasGrown] = needs.try_emplace(key, Need{.name = library, .user = std::string(user)});
        for (const std::string& symbol : symbols) hasGrown |= place->second.symbols.emplace(symbol, user).second;
        if (hasGrown) unresolved.insert(key);
    }
    return {};
}

Result<> DllSearch::Resolve(Need& need) {
    Error failure = Fail(Code::NotFound,
                         "{} needs {}, which is no part of Windows and was not found. Link to it by its path in "
                         "CMakeLists.txt, or name it under \"looseFiles\" in project.json",
                         need.user, need.name);
    for (const std::string& folder : folders) {
        const String path = FindIn(folder, need.name);
        if (path.empty()) continue;
        XG_TRY_ASSIGN(const PeFile file, PeFile::Read(path));
        if (!file.IsForX64()) {
            failure = Fail(Code::InvalidData, "{} needs {}, which is not for 64-bit x86", need.user, path);
            continue;
        }
        const std::set<std::string> exports = file.Exports();
        const auto missing =
            std::ranges::find_if(need.symbols, [&](const auto& each) { return !exports.contains(each.first); });
        if (missing != need.symbols.end()) {
            failure = Fail(Code::VersionMismatch, "{} needs {} from {}, which does not have it", missing->second,
                           missing->first, path);
            continue;
        }
        need.found = path.View();
        return AddImportsOf(file, need.name);
    }
    return failure;
}

Result<std::vector<std::string>> DllSearch::Find() {
    while (!unresolved.empty()) XG_TRY(Resolve(needs.at(unresolved.extract(unresolved.begin()).value())));
    std::vector<std::string> paths;
    for (const auto& [key, need] : needs) paths.push_back(need.found);
    return paths;
}

} // namespace xg::tool
