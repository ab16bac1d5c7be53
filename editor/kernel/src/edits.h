// The commands that change which entities a scene has, and how they hang together.
#pragma once

#include "properties.h"

namespace xg::editor {

XG_STRUCT() class Edits {
public:
    Edits(Session& open, const Properties& values) : session(open), properties(values) {}

    /// `components` is JSON, as a scene file has it. What these two make is selected.
    XG_METHOD() Result<> Create(StringView name, StringView components, Vec3 position);
    /// A model or a prefab, by its path from the project's folder.
    XG_METHOD() Result<> Place(StringView path, Vec3 position);
    XG_METHOD() Result<> Rename(StringView id, StringView name);

    // These act on the selection.
    XG_METHOD() Result<> Delete();
    XG_METHOD() Result<> Duplicate();
    /// Each keeps its place in the world. With no parent they become roots.
    XG_METHOD() Result<> Reparent(StringView parent);
    /// Writes the primary entity and all below it to a new file, and puts an instance in their place.
    XG_METHOD() Result<> MakePrefab(StringView path);
    /// Replaces the primary entity's PlacedModel with an entry for each node, which can then be edited.
    XG_METHOD() Result<> UnpackModel();

    /// Moves or renames a file or folder of the project, and keeps references to it working.
    XG_METHOD() Result<> MovePath(StringView from, StringView to);

private:
    Result<> Add(const std::string& label, const std::vector<std::string>& entries);
    Result<std::vector<std::string>> EntriesOfModel(std::string_view asset, Color tint) const;
    /// The entries of the entities and all below them, which must be whole entries and not parts of an instance.
    Result<std::set<size_t>> EntriesBelow(const std::vector<const Hierarchy::Node*>& roots) const;

    Session& session;
    const Properties& properties;
};

/// Rounded to what a person would write.
std::string TidyJson(Vec3 value);
std::string TidyJson(Quat value);

} // namespace xg::editor

#include "edits.generated.h"
