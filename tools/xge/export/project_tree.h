#pragma once

#include <xg/base/result.h>

#include <set>
#include <string>
#include <vector>

namespace xg::tool {

/// For a path that has been normalised.
bool IsInsideProject(StringView path);

/// A project's files, by their names from its folder. It looks only into the folders that it is asked about.
class ProjectTree {
public:
    explicit ProjectTree(StringView project) : root(project) {}

    String PathOf(StringView name) const;
    /// Through links, and without hidden files and earlier exports. A folder that is not there has none.
    Result<std::vector<std::string>> FilesBelow(StringView folder);

    /// What FilesBelow has met.
    std::set<std::string> brokenLinks, circularLinks;

private:
    String root;
};

} // namespace xg::tool
