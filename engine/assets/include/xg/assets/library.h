// Turns the names of assets into loaded ones. Any thread may load; one thread calls Update.
#pragma once

#include <xg/assets/kind_table.h>
#include <xg/assets/resource_manager.h>

namespace xg {

enum class AssetLibraryId : uint64_t {};

struct AssetLibraryDesc {
    StringView root;  ///< the folder that names start from; empty for the working folder
    StringView cache; ///< where cooked files are kept; empty for a folder in the user's cache
    WorkerPoolId pool{};
    bool watch = false; ///< Update reloads what has changed on disk
    bool useCache = true;
    StringView importModule = "import"; ///< empty to load only what is cooked already
};

} // namespace xg

XG_API xg::Code xg_assets_create(xg::Sized<const xg::AssetLibraryDesc> desc, xg::AssetLibraryId* library);
XG_API xg::Code xg_assets_destroy(xg::AssetLibraryId library);
XG_API xg::ResourceManagerId xg_assets_manager(xg::AssetLibraryId library);
/// Gives a new reference. With wait, a failed load is an error; without, it is logged.
XG_API xg::Code xg_assets_acquire(xg::AssetLibraryId library, xg::AssetKind kind, xg::AssetId asset, bool wait,
                                  xg::ResourceId* resource);
XG_API xg::Code xg_assets_add(xg::AssetLibraryId library, xg::AssetKind kind, xg::StringView name, const void* asset,
                              xg::ResourceId* resource);
XG_API xg::Code xg_assets_remove(xg::AssetLibraryId library, xg::StringView name);
XG_API xg::Code xg_assets_update(xg::AssetLibraryId library, xg::FunctionRef<void(xg::StringView file)> reloaded);
XG_API xg::Code xg_assets_list(xg::AssetLibraryId library, xg::StringView file,
                               xg::FunctionRef<void(xg::AssetId, xg::AssetKind)> visit);
XG_API xg::Code xg_assets_cook(xg::AssetLibraryId library, xg::Span<const xg::StringView> files, xg::StringView folder);
XG_API xg::Code xg_assets_ship(xg::AssetLibraryId library, xg::Span<const xg::StringView> files, xg::StringView folder,
                               xg::FunctionRef<bool(xg::StringView picture)> isNamed,
                               xg::FunctionRef<void(xg::StringView file)> started);

XG_API xg::Code xg_assets_add_kind(xg::AssetLibraryId library, const xg::AssetKindDesc* desc,
                                   const xg::AssetKindTable* table);
XG_API xg::Code xg_assets_add_importer(xg::AssetLibraryId library, xg::AssetKind kind, const xg::ImporterDesc* desc,
                                       xg::ImportFunction* import);
XG_API xg::Code xg_assets_add_kinds_of(xg::AssetLibraryId library, xg::AssetLibraryId other);
XG_API bool xg_assets_has_kind(xg::AssetLibraryId library, xg::AssetKind kind);
XG_API void xg_assets_visit_kinds(xg::AssetLibraryId library, xg::FunctionRef<void(const xg::AssetKindInfo*)> visit);
XG_API xg::AssetKind xg_assets_kind_of_file(xg::AssetLibraryId library, xg::StringView file);
/// Loads the asset, and gives its kind's name and whatever that kind's Inspect adds.
XG_API xg::Code xg_assets_inspect(xg::AssetLibraryId library, xg::AssetKind kind, xg::AssetId asset,
                                  const xg::AssetFacts* facts);

namespace xg {

/// A library that someone else owns.
class AssetLibraryRef {
public:
    AssetLibraryRef() = default;
    explicit AssetLibraryRef(AssetLibraryId library) : id(library) {}

    AssetLibraryId Id() const { return id; }

    /// Returns once the asset and all that it names have loaded, so the result is never a placeholder. A texture,
    /// material or shader that it names may be missing or broken: that is logged, and has a placeholder.
    template <class T>
    Result<Handle<const T>> Load(AssetRef<T> asset) const {
        ResourceId resource{};
        XG_TRY(xg_assets_acquire(id, kAssetKind<T>, asset.id, true, &resource));
        return Handle<const T>(resource);
    }

    /// Loads on the pool, if there is one. Until then, and after a failure (which is logged), the handle gives a
    /// placeholder: a chequered texture, the default material, a grey environment, or else an empty asset.
    template <class T>
    Handle<const T> Request(AssetRef<T> asset) const {
        ResourceId resource{};
        (void)xg_assets_acquire(id, kAssetKind<T>, asset.id, false, &resource);
        return Handle<const T>(resource);
    }

    /// Copies an asset made in code, and keeps it until Remove. Adding a name again replaces it, as a reload would.
    /// A mesh may leave out its bounds and its only primitive; a texture with a mipCount of zero gets a full chain.
    template <class T>
    Result<Handle<const T>> Add(StringView name, const T& asset) const {
        ResourceId resource{};
        XG_TRY(xg_assets_add(id, kAssetKind<T>, name, &asset, &resource));
        return Handle<const T>(resource);
    }
    /// What was added under the name now unloads with its last handle.
    Result<> Remove(StringView name) const { return Check(xg_assets_remove(id, name)); }

    /// Call between ticks, while no thread is using a pointer from a handle. It frees replaced values and, when
    /// watching, reloads changed files and reports each. A broken file is logged, and its old assets stay.
    void Update(FunctionRef<void(StringView file)> reloaded = {}) const { (void)xg_assets_update(id, reloaded); }

    /// Rises whenever any asset loads or reloads.
    uint64_t Revision() const { return xg_resources_revision(xg_assets_manager(id)); }
    size_t LoadedCount() const { return xg_resources_count(xg_assets_manager(id)); }
    void WaitForAll() const { (void)xg_resources_wait(xg_assets_manager(id)); }
    LoadProgress Progress() const {
        LoadProgress progress;
        (void)xg_resources_progress(xg_assets_manager(id), &progress);
        return progress;
    }

    /// Visits every asset in a file, the main one first.
    Result<> List(StringView file, FunctionRef<void(AssetId, AssetKind)> visit) const {
        return Check(xg_assets_list(id, file, visit));
    }

    /// Writes the files, and all that they name, into a folder that can be a root with no sources and no importer.
    Result<> Cook(Span<const StringView> files, StringView folder) const {
        return Check(xg_assets_cook(id, files, folder));
    }
    /// As Cook, but smaller: a picture that only materials use keeps its exact pixels only if `isNamed` says that
    /// something else may ask for it. `started` hears of each of the files.
    Result<> Ship(Span<const StringView> files, StringView folder, FunctionRef<bool(StringView picture)> isNamed,
                  FunctionRef<void(StringView file)> started = {}) const {
        return Check(xg_assets_ship(id, files, folder, isNamed, started));
    }

    /// Makes T a kind of asset of this library. Its functions (see kind_table.h) are static members of T, or of Codec,
    /// and their code must outlast the library and its handles. A plugin uses Declarations::AddAssetKind instead.
    template <class T, class Codec = T>
    Result<> AddKind(const AssetKindDesc& desc) const {
        const AssetKindTable table = detail::AssetKindTableOf<T, Codec>();
        return Check(xg_assets_add_kind(id, &desc, &table));
    }
    /// `import(job)` emits a T, and any parts, from files with those extensions. Any thread may call it.
    template <class T, class Import>
    Result<> AddImporter(const ImporterDesc& desc, Import import) const {
        ImportFunction boxed = detail::BoxImporter(std::move(import));
        return Check(xg_assets_add_importer(id, kAssetKind<T>, &desc, &boxed));
    }
    /// Adds the kinds and importers that another library has now, such as PluginCatalog::AssetKinds.
    Result<> AddKindsOf(AssetLibraryId other) const { return Check(xg_assets_add_kinds_of(id, other)); }

    bool HasKind(AssetKind kind) const { return xg_assets_has_kind(id, kind); }
    void ForEachKind(FunctionRef<void(const AssetKindInfo&)> visit) const {
        xg_assets_visit_kinds(id, [&](const AssetKindInfo* kind) { visit(*kind); });
    }
    /// By its name alone, the kind of a source file's main asset. Zero when nothing claims its extension.
    AssetKind KindOfFile(StringView file) const { return xg_assets_kind_of_file(id, file); }

protected:
    AssetLibraryId id{};
};

/// Handles may outlive it.
class AssetLibrary : public AssetLibraryRef {
public:
    /// It touches no file until something is loaded. If the system cannot watch files, that is logged.
    explicit AssetLibrary(const AssetLibraryDesc& desc = {}) {
        (void)xg_assets_create(&desc, &id);
        owner = decltype(owner)(id);
    }

private:
    Owned<AssetLibraryId, xg_assets_destroy> owner;
};

} // namespace xg
