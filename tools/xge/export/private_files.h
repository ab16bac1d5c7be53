// Signs that a file was never meant for players.
#pragma once

#include "project_tree.h"

#include <map>

namespace xg::tool {

/// Asks git, once for the project and once for each repository or linked folder in it. Folders that are in no
/// repository go by their .gitignore files.
class GitIgnores {
public:
    /// `scratchFolder` is a folder to make if need be, which the caller removes.
    GitIgnores(const ProjectTree& project, StringView scratchFolder) : tree(project), scratch(scratchFolder) {}

    bool Ignores(StringView name);

private:
    const std::set<std::string>& IgnoredIn(StringView folder);
    bool HasRulesOfItsOwn(StringView folder);

    const ProjectTree& tree;
    String scratch;
    std::map<std::string, std::set<std::string>> ignored;
    std::map<std::string, std::set<std::string>> linkedFolders; ///< by their parent
};

/// A name that keys and credentials go by.
bool HasSecretName(StringView name);
/// Text that marks a private key or a service's credentials.
bool HoldsSecret(StringView contents);

} // namespace xg::tool
