// The list "include" of project.json.
#pragma once

#include "project_tree.h"

#include <xg/runtime/project.h>
#include <xg/scene/scenes.h>

namespace xg::tool {

/// "FILE:LINE:COLUMN" of a string under that key of project.json.
String PlaceOfEntry(StringView project, StringView key, StringView entry);

/// `*` and `?` stay within a name, and `**` crosses folders. What matches a folder matches all that is in it.
bool MatchesPattern(StringView pattern, StringView path);

struct Included {
    std::vector<std::string> files;
    /// The entry is the name of one file, and not a folder or a pattern.
    bool isExact = false;
};

/// Fails for an entry that matches nothing or leads out of the project.
Result<Included> FindIncluded(ProjectTree& tree, StringView entry);

/// An error, with its place in project.json, for each entry that FindIncluded refuses.
Array<SceneProblem> CheckIncludes(StringView project, const ProjectConfig& config);

} // namespace xg::tool
