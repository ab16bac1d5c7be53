// Finds scene files, reads each once, and gathers what is wrong with them.
#pragma once

#include "component_loaders.h"

#include <xg/platform/file.h>

#include <optional>
#include <set>

namespace xg::scene {

using SharedBlueprint = std::shared_ptr<const Blueprint>;

class Problems {
public:
    static constexpr size_t kMaxListed = 1000;

    /// Ok marks a warning. One that is already listed is dropped.
    void Add(Code code, String message);
    size_t ErrorCount() const { return errorCount; }
    /// Whether so many problems are listed that looking for more is of no use.
    bool HasEnough() const { return listed.size() >= kMaxListed && errorCount > 0; }
    const std::vector<SceneProblem>& Listed() const { return listed; }
    /// Logs the warnings, and gives the first error.
    Result<> Report() const;

private:
    std::vector<SceneProblem> listed;
    size_t errorCount = 0;
};

/// A scene file, or what a format made of a file of its own.
struct SceneText {
    std::optional<MappedFile> file;
    String converted;

    StringView View() const { return file ? AsText(file->Contents()) : converted.View(); }
};

class Library {
public:
    Library(TypeRegistryId registry, StringView root) : types(registry), folder(root) {}

    TypeRegistryId Types() const { return types; }
    const ComponentLoaders& Loaders();
    String FileOf(StringView path) const;
    bool Exists(StringView path) const;
    /// The problems are those of the prefabs that a format looks into, and its warnings.
    Result<SceneText> Open(StringView path, Problems& problems);

    /// Makes later calls look at the disk again.
    void Forget();
    /// Makes later calls use the prefabs that this blueprint was made with, unless their types have changed.
    void Adopt(const Blueprint& blueprint);

    /// These add to the problems, and give null after an error.
    SharedBlueprint Read(StringView path, Problems& problems);
    SharedBlueprint Parse(StringView path, StringView text, Problems& problems);

    /// The failure, which has no place, is why the file cannot be a prefab here.
    Result<SharedBlueprint> Prefab(StringView path, Problems& problems);

private:
    TypeRegistryId types;
    String folder;
    std::optional<ComponentLoaders> loaders;
    uint64_t loadersRevision = 0; ///< of the registry that they were made from
    std::map<std::string, SharedBlueprint, std::less<>> prefabs;
    std::vector<String> beingParsed;
    /// Prefabs with errors, until the outermost file has been parsed.
    std::set<std::string> broken;
};

/// Fills in a blueprint that has only its path and bytes. Returns false after an error.
bool ParseScene(Blueprint& blueprint, Library& library, Problems& problems);

} // namespace xg::scene
