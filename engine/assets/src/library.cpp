#include "asset_kinds.h"
#include "loader.h"
#include "names.h"

#include <base/internal/handles.h>
#include <xg/base/log.h>
#include <xg/platform/path.h>

namespace xg::assets {
namespace {

class Library {
public:
    explicit Library(const AssetLibraryDesc& desc)
        : manager(desc.pool), loader{manager.Id(), std::make_shared<Sources>(desc)} {
        loader.SetPlaceholders();
    }

    Result<AnyHandle> Add(AssetKind kind, StringView name, const void* asset) {
        if (name.empty() || name.StartsWith(kBuiltinPrefix))
            return Fail(Code::InvalidArgument, "'{}' cannot be the name of a new asset", name);
        Result<std::vector<uint8_t>> encoded = Encode(kind, asset);
        if (!encoded) return Fail(encoded.GetCode(), "{}: {}", name, encoded.Message());
        const Reference reference{kind, xg_asset_id_from_name(name)};
        XG_TRY_ASSIGN(AnyHandle handle, loader.AddOrReplace(reference, std::move(*encoded)));
        const std::lock_guard lock(mutex);
        added[reference] = handle;
        return handle;
    }

    Result<> Remove(StringView name) {
        const AssetId id = xg_asset_id_from_name(name);
        const std::lock_guard lock(mutex);
        if (std::erase_if(added, [id](const auto& entry) { return entry.first.id == id; }) > 0) return {};
        return Fail(Code::NotFound, "no asset was added as '{}'", name);
    }

    void Update(FunctionRef<void(StringView)> reloaded) {
        for (const SourceName& source : loader.sources->TakeChanged()) {
            const Result<bool> outcome = Reload(source);
            if (!outcome) LogError("{}; keeping what was loaded", outcome.Message());
            if (!outcome || !*outcome) continue;
            LogInfo("reloaded {}", source.file);
            if (reloaded) reloaded(source.file);
        }
        manager.Update();
    }

    Result<> List(StringView name, FunctionRef<void(AssetId, AssetKind)> visit) const {
        const SourceName source = Location(name).source;
        XG_TRY_ASSIGN(const CookedFile::Pointer file, loader.sources->Open(source));
        for (const CookedFile::Part& part : file->parts) visit(NameOfPart(source, part.name), part.kind);
        return {};
    }

    Result<> Cook(Span<const StringView> files, StringView folder) const {
        std::set<SourceName> seen;
        for (const StringView file : files) XG_TRY(CookWithReferences(Location(file).source, folder, seen));
        return {};
    }

    ResourceManager manager;
    const Loader loader;

private:
    /// False when nothing from the source is loaded any more.
    Result<bool> Reload(const SourceName& source) const {
        std::vector<std::pair<Reference, AnyHandle>> live;
        for (const Reference asset : loader.sources->Requests(source))
            if (AnyHandle handle = loader.Find(asset)) live.emplace_back(asset, std::move(handle));
        if (live.empty()) return false;

        XG_TRY_ASSIGN(const CookedFile::Pointer file, loader.sources->Refresh(source));
        for (const auto& [asset, handle] : live)
            if (file->FindPart(Location(xg_asset_id_name(asset.id)).part)) XG_TRY(handle.Reload());
        return true;
    }

    /// The recursion is shallow: models name materials, and materials name pictures and shaders.
    Result<> CookWithReferences(const SourceName& source, StringView folder, std::set<SourceName>& seen) const {
        if (!seen.insert(source).second) return {};
        if (IsAbsolutePath(source.file) || NormalizePath(source.file).View().StartsWith("../"))
            return Fail(Code::InvalidArgument, "{} is outside the folder being cooked; cook a folder that holds it",
                        NormalizePath(loader.sources->PathOf(source.file)));
        XG_TRY_ASSIGN(const CookedFile::Pointer file, loader.sources->Open(source));
        const String target = JoinPath(folder, source.CookedName());
        XG_TRY(CreateFolders(ParentPath(target)));
        XG_TRY(WriteFile(target, file->Stored(), WriteMode::Cache));

        for (const CookedFile::Part& part : file->parts) {
            XG_TRY_ASSIGN(const DecodedAsset decoded, Decode(part.kind, part.bytes, source.file));
            for (const Reference reference : decoded.references) {
                const std::string_view name = xg_asset_id_name(reference.id);
                if (name.find(':') < name.find('/')) continue;
                const Result<> cooked = CookWithReferences(Location(name).source, folder, seen);
                if (cooked.GetCode() != Code::NotFound || reference.kind != AssetKind::Texture) XG_TRY(cooked);
                if (!cooked) LogWarning("{}; it will show as a placeholder", cooked.Message());
            }
        }
        return {};
    }

    std::mutex mutex;
    std::map<Reference, AnyHandle> added;
};

using Libraries = internal::Handles<AssetLibraryId, Library>;

Result<> HandOut(AssetKind kind, FunctionRef<Result<AnyHandle>()> acquire, ResourceId* resource) {
    if (static_cast<uint32_t>(kind) >= kKindCount) return Fail(Code::InvalidArgument, "{} is no kind of asset", kind);
    XG_TRY_ASSIGN(const AnyHandle handle, acquire());
    xg_resource_retain(*resource = handle.Id());
    return {};
}

} // namespace
} // namespace xg::assets

using namespace xg;
using assets::Libraries, assets::Library;

Code xg_assets_create(Sized<const AssetLibraryDesc> desc, AssetLibraryId* library) {
    return Guard([&] { *library = Libraries::Adopt(std::make_unique<Library>(desc.Read())); });
}

Code xg_assets_destroy(AssetLibraryId library) { return Libraries::Take(library) ? Code::Ok : Libraries::Invalid(); }

ResourceManagerId xg_assets_manager(AssetLibraryId library) {
    const Library* found = Libraries::Find(library);
    return found ? found->manager.Id() : ResourceManagerId();
}

Code xg_assets_acquire(AssetLibraryId library, AssetKind kind, AssetId asset, bool wait, ResourceId* resource) {
    return Libraries::With(library, [&](Library& self) {
        return assets::HandOut(kind, [&] { return self.loader.Acquire({kind, asset}, wait); }, resource);
    });
}

Code xg_assets_add(AssetLibraryId library, AssetKind kind, StringView name, const void* asset, ResourceId* resource) {
    return Libraries::With(library, [&](Library& self) {
        return assets::HandOut(kind, [&] { return self.Add(kind, name, asset); }, resource);
    });
}

Code xg_assets_remove(AssetLibraryId library, StringView name) {
    return Libraries::With(library, [&](Library& self) { return self.Remove(name); });
}

Code xg_assets_update(AssetLibraryId library, FunctionRef<void(StringView)> reloaded) {
    return Libraries::With(library, [&](Library& self) { self.Update(reloaded); });
}

Code xg_assets_list(AssetLibraryId library, StringView file, FunctionRef<void(AssetId, AssetKind)> visit) {
    return Libraries::With(library, [&](Library& self) { return self.List(file, visit); });
}

Code xg_assets_cook(AssetLibraryId library, Span<const StringView> files, StringView folder) {
    return Libraries::With(library, [&](Library& self) { return self.Cook(files, folder); });
}
