// The modules' part of a save, and their merge with the game's present code and project.json.
#pragma once

#include <script/internal/module_merge.h>
#include <xg/reflect/snapshot.h>

namespace xg::runtime {

class Game;
class WorldLoad;
struct PatchReport;

/// A snapshot of the whole game that also says what content gave its modules.
Code CaptureWithContent(Game& game, Snapshot& into);
/// The same, but a language may leave out what it cannot store.
Code CaptureForReload(Game& game, Snapshot& into);

/// One merge: Restore, then Finish. The snapshot must outlive it.
class ModuleLoad {
public:
    /// For a saved game.
    explicit ModuleLoad(Game& into);
    /// For a running game, whose project now lists these modules.
    /// With `hasNewFiles`, an Init may do something else even if the code is the same.
    ModuleLoad(Game& into, std::vector<ListedModule> listed, bool hasNewFiles = false);
    ~ModuleLoad();
    ModuleLoad(const ModuleLoad&) = delete;
    ModuleLoad& operator=(const ModuleLoad&) = delete;

    // Call these within Game::RestartModules.

    /// Restores every section of the snapshot. The services follow the renames of `world`, which must outlive this.
    Code Restore(const Snapshot& snapshot, const WorldLoad* world = nullptr);
    /// Starts new modules and migrates, once the world is final. It adds to the report, and logs what is left out.
    Code Finish(PatchReport& report);

    uint32_t SavedVersion() const { return merge.SavedVersion(); }

private:
    RestoreOptions Options() const;
    Code RestoreAroundInits();
    Code RoundTrip();
    Code Migrate();

    Game& game;
    ModuleMerge merge;
    const bool isLive, filesHaveChanged = false;
    const Snapshot* saved = nullptr;
    /// The restore logs these itself.
    Array<String> unknown;
};

} // namespace xg::runtime
