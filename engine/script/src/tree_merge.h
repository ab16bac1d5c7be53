// The three-way merge of the tree's shape: which modules there are, what they are called, and where they stand.
#pragma once

#include "content.h"

#include <script/internal/saved_content.h>
#include <script/internal/saved_state.h>

namespace xg::runtime {

struct TreeMergeInput {
    /// The content that the save was made with, or null if it does not say. Then nothing is added or removed.
    const SavedContent* base = nullptr;
    /// Whether a difference in the children that Inits add is due to a patch. If not, those are only state.
    bool comparesInits = false;
    /// The present content has only what the project lists. The rest of the base's is carried over.
    bool isLive = false;
    /// Whether disabled modules get another chance.
    bool revives = false;
    /// What a type is called now.
    FunctionRef<StringView(StringView)> presentName;
};

struct MergedTree {
    static constexpr uint32_t kNoMatch = UINT32_MAX;

    /// The present content, with the ids that its modules are to have, and the place of each in the base.
    std::vector<ContentModule> content;
    std::vector<uint32_t> placeInBase;
    /// Of the modules that are now called something else.
    std::map<ScriptId, String> savedNames;
    /// Of the modules that are left out.
    std::map<ScriptId, String> removedPaths;
    /// Modules whose Init is to run for the first time. The tree has them as disabled.
    std::set<ScriptId> fresh;
    bool hasChanged = false;
};

/// Rewrites the saved modules, which must form a tree, and takes ids for new ones from `nextId`.
MergedTree MergeTree(Array<SavedModule>& modules, uint64_t& nextId, std::vector<ContentModule> present,
                     const TreeMergeInput& input, MergeNotes& notes);

/// Whether its parts refer to each other soundly.
Code CheckContent(const SavedContent& content);

} // namespace xg::runtime
