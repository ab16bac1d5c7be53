// Where a project keeps what outlasts a run: saved games, settings, reports and tokens.
#pragma once

#include <xg/runtime/engine.h>

namespace xg::runtime {

/// Empty for a project that has a name. Otherwise the name of its folder, with a hash of where that lies.
String IdentityOf(const ProjectConfig& config, StringView projectFolder);

class DataFolder {
public:
    /// A folder that is new starts with a copy of the saves that were kept elsewhere before. `identity` may be empty.
    void Open(const ProjectConfig& config, StringView projectFolder, StringView identity, const RunOptions& options);
    /// Lets a project with no name find its folder after it has moved. It does nothing until that folder exists.
    void NoteOrigin() const;

    /// The player's. It may not exist yet.
    const String& Path() const { return root; }
    /// Headless runs and dedicated servers each have saves of their own, in a folder inside the player's.
    String SavePath(StringView slot) const;
    /// The reverse of SavePath. Any other path is returned as it is.
    String SlotOf(StringView path) const;

private:
    String FindMovedFrom() const;

    String root, saves;
    String origin; ///< where the project lies, if it has no name
};

} // namespace xg::runtime
