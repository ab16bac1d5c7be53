// The three-way merge of a world. Saving keeps only how the world differs from its scenes, its prefabs and the
// defaults of its resources. Merging lays those differences over what the files and defaults are by then.
#pragma once

#include <reflect/internal/stored_values.h>
#include <xg/scene/scenes.h>

#include <memory>

namespace xg::scene {

/// Reaches the values that follow from content without any play, such as where a body came to rest.
class DrivenValueSink {
public:
    /// False when content did not give the entity that component. References to entities read as null.
    virtual bool ReadContent(Entity entity, const TypeInfo& type, void* value) = 0;
    /// The component as it would be if play had left the entity alone.
    virtual void Drive(Entity entity, const TypeInfo& type, const void* value) = 0;

protected:
    ~DrivenValueSink() = default;
};

struct CapturedWorld;

/// What EncodeWorld needs of the live world, besides a snapshot. `findDriven` is called before it returns.
Result<std::shared_ptr<const CapturedWorld>> CaptureWorld(ScenesId scenes,
                                                          FunctionRef<Code(DrivenValueSink&)> findDriven);
/// Whether any entity can have come from a file.
bool HasContent(const CapturedWorld& world);

struct EncodedWorld {
    Array<uint8_t> bytes;
    Array<AssetId> assets; ///< that its components name, each once
};

/// Any thread may call it, for as long as the world's types stay loaded. `entities` is the world's section of a
/// snapshot that was taken along with the capture. With none, only the resources are kept, and a merge leaves the
/// entities alone.
Result<EncodedWorld> EncodeWorld(const CapturedWorld& world, const SnapshotReader* entities);

struct MergeOptions {
    /// The present name of a scene or prefab.
    FunctionRef<String(StringView path)> sceneNamed;
    /// The same for an asset. It may be unset.
    FunctionRef<String(StringView name)> assetNamed;
    /// Otherwise, what came from a missing file is gone.
    bool needsEveryFile = false;
};

/// A sentence each, and never many more than kMostLines.
struct MergeReport {
    static constexpr size_t kMostLines = 100;
    Array<String> leftOut, taken;
};

class WorldMerge : public DrivenValueSink {
public:
    /// Reads the bytes and the present files, and leaves the world as it is. The bytes and the callables in the
    /// options must outlive the result.
    static Result<std::unique_ptr<WorldMerge>> Plan(ScenesId scenes, Bytes encoded, const MergeOptions& options);
    virtual ~WorldMerge() = default;

    /// Whether any scene, prefab or default differs from what it was.
    virtual bool HasNewContent() const = 0;
    /// What references outside the world must become.
    virtual const internal::Replacements& Replacements() const = 0;

    /// Replaces the world's entities and reflected resources, as a restore does. Derived data is left to the caller.
    /// Doing it again gives the same world, and reports nothing more.
    virtual Result<> Commit() = 0;
    /// In place of Commit, when the world is still the one that was encoded and there is no new content.
    virtual void AdoptFiles() = 0;

    /// After Commit: gives the entity's driven values what content says. Commit has done that for the entities whose
    /// own content changed. Drive then sets just those values.
    virtual void ResetDriven(Entity entity) = 0;
    virtual MergeReport TakeReport() = 0;
};

} // namespace xg::scene
