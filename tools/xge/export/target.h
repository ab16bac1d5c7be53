#pragma once

#include "game_details.h"
#include "glibc.h"

#include <map>
#include <memory>
#include <set>

namespace xg::tool {

/// A system to export for. It builds the project's native code for that system, and copies programs and libraries into
/// the game's folder, each with all that it links to except the system's own.
class Target {
public:
    struct Traits {
        StringView name, programName, libraryExtension;
        /// The module that runs a shipped game's C#.
        StringView csharpHost;
        /// Modules that ship together, so that the player's driver has one of them.
        Array<StringView> renderers;
        /// Holds the engine that was built for this system, laid out as an installation.
        String engineFolder;
    };

    Target(Traits own, StringView gameFolder) : traits(std::move(own)), folder(gameFolder) {}
    virtual ~Target() = default;

    /// Each is given the library that this machine has loaded, and gives its like for the target. `listed` is the
    /// folder or file by which project.json lists a plugin or a host.
    virtual Result<String> GameLibrary(StringView project, StringView loaded) = 0;
    virtual Result<String> ListedLibrary(StringView listed, StringView loaded) = 0;
    virtual Result<> CheckPackedFile(StringView /*name*/) const { return {}; }

    virtual Result<> AddProgram(const GameDetails& game) = 0;
    /// Into lib/xge, where the engine looks for modules. `name` has no extension.
    virtual Result<> AddModule(StringView source, StringView name) = 0;
    /// The engine's, or an installed plugin's.
    Result<> AddInstalledModule(StringView name);
    /// The folder that a ScriptBundler made.
    Result<> AddBundle(StringView bundle);
    /// Copies a file of the maker's as it is.
    virtual Result<> AddLooseFile(StringView source, StringView name);
    /// For licenses/NAME.txt.
    void AddNotice(StringView name, StringView text) { notices[std::string(name)] = std::string(text); }
    /// Adds what the files so far still need, and the licences of them all.
    virtual Result<> Finish() = 0;

    const Traits traits;

protected:
    virtual Result<> AddBundledFile(StringView bundle, StringView name) = 0;
    Result<> Write(StringView name, StringView contents);
    Result<> Copy(StringView source, StringView name);
    Result<> WriteLicenses();

    const String folder;

private:
    /// The names, without folders, of the files that have been written.
    std::set<std::string> written;
    std::map<std::string, std::string> notices;
};

/// Adding fails for a file that needs a later C library than `oldestGlibc`.
std::unique_ptr<Target> MakeLinuxTarget(StringView gameFolder, GlibcVersion oldestGlibc);
/// Fails if this engine came without its Windows build.
Result<std::unique_ptr<Target>> MakeWindowsTarget(StringView gameFolder);
Result<String> FindWindowsEngine();

} // namespace xg::tool
