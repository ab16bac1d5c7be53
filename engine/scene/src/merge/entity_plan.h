// Decides which entities a merged world has, and which components each has.
#pragma once

#include "contents.h"
#include "report.h"
#include "saved_world.h"

namespace xg::scene {

/// More entities than this, beyond those of the save, are refused: a small altered save could ask for any number.
inline constexpr size_t kMaxMergedEntities = size_t{4} * kMaxSceneEntities;

struct EntityPlan {
    static constexpr uint32_t kGone = kNone;

    /// One load of a scene or one instance, in its file as that is now.
    struct Use {
        uint32_t file = 0;
        SceneId scene;
        size_t firstEntity = 0; ///< in `placed`
    };
    struct File {
        String path;
        bool isPrefab = false;
        SharedContent content; ///< null when it is gone
    };
    struct Fate {
        uint32_t kit = kGone;
        uint32_t use = kNone;
        uint32_t node = 0;
        bool isPatched = false; ///< its content differs from what it was
    };

    Result<> Make(const SavedWorld& saved, const ecs::internal::World& world, Contents& contents,
                  const MergeOptions& options, Report& report);
    Placement PlacementOf(const Use& use) const;

    std::vector<const TypeInfo*> types; ///< for each saved one; null when it is left out
    /// Sets of components. The first are those of the saved tables.
    std::vector<std::vector<const TypeInfo*>> kits;
    /// By index. New entities follow the saved records, each with a first generation.
    LargeVector<Fate> fates;
    std::vector<File> files;
    std::vector<Use> uses;
    LargeVector<Entity> placed; ///< for each use, by node
    bool hasNewContent = false, removesAny = false;
};

} // namespace xg::scene
