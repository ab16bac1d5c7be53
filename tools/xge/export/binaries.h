#pragma once

#include "glibc.h"

#include <set>
#include <string>

namespace xg::tool {

/// Copies programs and libraries into an exported game, each with all that it links to except the system's own.
class Binaries {
public:
    /// Adding fails for a file that needs a later C library than `oldestGlibc`.
    Binaries(StringView gameFolder, GlibcVersion oldestGlibc) : folder(gameFolder), glibc(oldestGlibc) {}

    Result<> AddProgram(StringView source, StringView name);
    /// Into lib/xge, where the engine looks for modules.
    Result<> AddModule(StringView source, StringView name);
    /// For licenses/NAME.txt.
    void AddNotice(StringView name, StringView text) { notices[std::string(name)] = std::string(text); }
    /// Fills licenses/ with the notices of what has been added.
    Result<> WriteLicenses() const;
    /// The libraries that were linked to and not found, which players must then have, each with a file that needs it.
    std::map<std::string, std::string> LeftToSystem() const;

private:
    Result<> Add(StringView source, StringView target, StringView searchPath);

    String folder;
    GlibcVersion glibc;
    std::set<std::string> names;
    std::map<std::string, std::string> notFound, notices;
};

} // namespace xg::tool
