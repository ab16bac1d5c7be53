// The world's part of a save, and its merge with the game's present content.
#pragma once

#include "renamed_files.h"

#include <scene/internal/world_merge.h>

#include <vector>

namespace xg::runtime {

class Game;
struct PatchReport;

/// With a snapshot, all that EncodeWorld needs.
struct CapturedWorld {
    std::shared_ptr<const scene::CapturedWorld> world;
    String startScene, assetFolder;
    Array<RenamedFile> renamedFiles;
};

/// An export has only the cooked form.
bool HasAssetFile(StringView folder, StringView file);

Result<CapturedWorld> CaptureWorld(Game& game);
/// On any thread, while the game's types stay loaded. With no snapshot it leaves out the entities.
Result<Array<uint8_t>> EncodeWorld(const CapturedWorld& captured, const Snapshot* snapshot);

/// One merge: Plan, then either CommitInNextRestore or Commit, then Finish.
class WorldLoad {
public:
    explicit WorldLoad(Game& into) : game(into) {}
    ~WorldLoad();
    WorldLoad(const WorldLoad&) = delete;
    WorldLoad& operator=(const WorldLoad&) = delete;

    /// Changes nothing. A live merge fails when a file is missing, as it may be just for a moment.
    Code Plan(Array<uint8_t> encoded, bool isLive);
    bool HasNewContent() const { return merge->HasNewContent(); }
    /// For a running game with no new content, in place of all the rest.
    void AdoptFiles() { merge->AdoptFiles(); }

    /// Makes the references that modules and made materials hold follow those of the world.
    void ReplaceReferences(Snapshot& snapshot) const;
    void CommitInNextRestore();
    /// A second call only derives the data again.
    Code Commit();
    /// Lets the plugins follow, and adds to the report.
    Code Finish(PatchReport& report);
    void AddTo(PatchReport& report);
    String NameAfterRenames(StringView name) const;

    /// What the game now calls a file that the save names.
    String NameOfScene(StringView path) const;

private:
    Game& game;
    Array<uint8_t> bytes; ///< the views below point into them
    StringView startScene;
    std::vector<StringView> assets;
    Array<RenamedFile> newRenames;
    Function<String(StringView)> sceneNamed = [this](StringView path) { return NameOfScene(path); };
    Function<String(StringView)> assetNamed = [this](StringView name) { return NameAfterRenames(name); };
    std::unique_ptr<scene::WorldMerge> merge;
    bool isCommitted = false;
};

} // namespace xg::runtime
