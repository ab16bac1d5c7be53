#include "includes.h"

#include "literals.h"

#include <xg/base/utf8.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>

#include <algorithm>

namespace xg::tool {

String PlaceOfEntry(StringView project, StringView key, StringView entry) {
    const String file = JoinPath(project, "project.json");
    const Result<String> text = ReadTextFile(file);
    String place;
    bool isAfterKey = false;
    ForEachLiteral(text ? text->View() : StringView(), Syntax::C, [&](StringView literal, size_t offset) {
        if (isAfterKey && place.empty() && literal == entry) place = PlaceIn(file, *text, offset);
        isAfterKey = isAfterKey || literal == key;
    });
    return place.empty() ? file : place;
}

bool MatchesPattern(StringView pattern, StringView path) {
    // reached[n]: the pattern so far matches the first n bytes of the path.
    std::vector<bool> reached(path.size() + 1);
    reached[0] = true;
    const auto endsCharacter = [&](size_t end) { return end == path.size() || !IsUtf8Continuation(path[end]); };
    while (!pattern.empty()) {
        const size_t length = pattern.StartsWith("**/") ? 3 : pattern.StartsWith("**") ? 2 : 1;
        const StringView step = pattern.Slice(0, length);
        pattern = pattern.Slice(length);
        std::vector<bool> next(reached.size());
        bool isOpen = false; // a wildcard that began earlier can reach this far
        for (size_t at = 0; at <= path.size(); ++at) {
            const bool followsSlash = at > 0 && path[at - 1] == '/';
            if (step == "**/") {
                next[at] = reached[at] || (isOpen && followsSlash);
                isOpen = isOpen || reached[at];
            } else if (step[0] == '*') {
                isOpen = reached[at] || (isOpen && (step == "**" || !followsSlash));
                next[at] = isOpen;
            } else if (step == "?") {
                next[at] = isOpen && !followsSlash && endsCharacter(at);
                isOpen = reached[at] || (isOpen && !endsCharacter(at));
            } else {
                next[at] = at > 0 && reached[at - 1] && path[at - 1] == step[0];
            }
        }
        reached = std::move(next);
    }
    for (size_t at = 0; at < path.size(); ++at)
        if (reached[at] && path[at] == '/') return true;
    return reached.back();
}

Result<Included> FindIncluded(ProjectTree& tree, StringView entry) {
    const String name = NormalizePath(entry);
    if (entry.empty()) return Fail(Code::InvalidData, "an empty name matches no file");
    if (!IsInsideProject(name))
        return Fail(Code::InvalidData, "\"{}\" leads out of the project; link to it from inside", entry);
    if (IsFile(tree.PathOf(name))) return Included{{name.c_str()}, true};

    const size_t wildcard =
        IsFolder(tree.PathOf(name)) ? std::string::npos : std::string_view(name.View()).find_first_of("*?");
    const bool isPattern = wildcard != std::string::npos;
    const StringView folder = isPattern ? ParentPath(name.View().Slice(0, wildcard + 1)) : name.View();
    Included found;
    XG_TRY_ASSIGN(found.files, tree.FilesBelow(folder == "." ? StringView() : folder));
    if (isPattern) std::erase_if(found.files, [&](const std::string& file) { return !MatchesPattern(name, file); });
    if (found.files.empty()) return Fail(Code::NotFound, "\"{}\" matches no file of the project", entry);
    return found;
}

Array<SceneProblem> CheckIncludes(StringView project, const ProjectConfig& config) {
    ProjectTree tree(project);
    Array<SceneProblem> problems;
    for (size_t index = 0; index < config.include.size(); ++index) {
        const String& entry = config.include[index];
        if (const Result<Included> found = FindIncluded(tree, entry); !found)
            problems.Push({found.GetCode(), Format("{}: include[{}]: {}", PlaceOfEntry(project, "include", entry),
                                                   index, found.Message())});
    }
    return problems;
}

} // namespace xg::tool
