// What a save must know, beyond the state of the root's services, for that state to follow a patch.
#pragma once

#include <script/internal/module_merge.h>
#include <xg/reflect/snapshot.h>
#include <xg/runtime/patch_steps.h>

#include <map>
#include <set>
#include <string>

namespace xg::runtime {

class Game;
class WorldLoad;
struct PatchReport;

/// Stored data depends on these values.
enum class Named : uint8_t { Material, Mesh, AssetRequest, SceneRequest, SceneEntry };

/// Knows which names the Inits have given, so that a merge can tell what the patch adds from what play has removed.
/// It also takes the plugins through the stages of a patch. Only a capture for a merge has its section.
class PatchNotes {
public:
    explicit PatchNotes(Game& running) : game(running) {}
    /// The first call, while the plugins are created, makes it.
    static PatchNotes& Of(Game& game);

    // For the services.

    /// At each call that makes or requests the name.
    void Note(Named kind, StringView name);
    /// For a Commit that is about to drop the name: whether a patch has added it to an Init, so that it must stay.
    bool Takes(Named kind, StringView name);
    /// For a Prepare: what a requested file is called now.
    String PresentName(const SnapshotReader& reader, Named kind, StringView name) const;

    using FileVisitor = FunctionRef<void(Named user, StringView file)>;
    /// Each lists the files that a service's state names.
    std::vector<Function<void(FileVisitor)>> fileLists;
    std::vector<Function<Code(const PatchStep*)>> followers;

    // For a merge.

    Code Capture(Snapshot& into);
    /// `world` has the renames, and is null if there are none to follow.
    Code Begin(const Snapshot& snapshot, const WorldLoad* world, bool isPatch, bool isReload);
    Code Settle(const ModuleMerge& merge, PatchReport& report);
    void End(bool hasSucceeded);

private:
    using Key = std::pair<Named, std::string>;

    Result<> Write(const SnapshotWriter& writer);
    Result<> Read(const SnapshotReader& reader);
    String Renamed(Named kind, StringView name) const;
    bool Exists(Named user, StringView file) const;
    void ForgetRemovedModules();

    Game& game;
    /// With the module whose Init gave it.
    std::map<Key, ScriptId> given;
    size_t countAfterForgetting = 0;
    bool isCapturing = false;

    struct Merging {
        SnapshotId saved{};
        const WorldLoad* world = nullptr;
        bool isPatch = false, isLive = false, hasBase = false;
        std::map<Key, ScriptId> base, givenAgain;
        MergeLines leftOut, taken;
    };
    std::optional<Merging> merging;
};

} // namespace xg::runtime
