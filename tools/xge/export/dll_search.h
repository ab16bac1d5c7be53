#pragma once

#include "pe_file.h"

#include <map>

namespace xg::tool {

/// Finds the DLLs that some binaries import, and those that these import in turn, except Windows' own.
class DllSearch {
public:
    /// Of several DLLs with one name, the first that has every function asked of it is taken.
    void AddFolder(StringView folder) { folders.emplace_back(folder); }
    /// `user` names the file in messages. The DLLs that `isSupplied` accepts are not looked for.
    Result<> AddImportsOf(const PeFile& file, StringView user, FunctionRef<bool(StringView)> isSupplied = {});
    /// The path of each. Fails for one that is in no folder, or that lacks a function.
    Result<std::vector<std::string>> Find();

private:
    struct Need {
        std::string name, user;
        /// Each with a file that imports it.
        std::map<std::string, std::string> symbols;
        std::string found;
    };

    Result<> Resolve(Need& need);

    std::vector<std::string> folders;
    /// By their names with the case folded.
    std::map<std::string, Need> needs;
    std::set<std::string> unresolved;
};

} // namespace xg::tool
