#include "loader.h"

#include "builtins.h"
#include "names.h"

#include <xg/base/log.h>

namespace xg::assets {
namespace {

/// What a loaded asset keeps alive.
struct Backing {
    std::shared_ptr<const Sources> sources; ///< for its kind's code
    std::shared_ptr<const void> bytes;
    DecodedAsset decoded;
    std::vector<AnyHandle> named;
};

ResourceKey KeyOf(const Reference& asset) { return {static_cast<uint64_t>(asset.kind), AsBytes(Span(&asset.id, 1))}; }

Result<ResourceValue> Materialize(const Loader& loader, const KindEntry& kind, Bytes bytes,
                                  std::shared_ptr<const void> owner, std::string_view file) {
    XG_TRY_ASSIGN(DecodedAsset decoded, Decode(kind, bytes, file));
    auto backing = std::make_unique<Backing>(Backing{loader.sources, std::move(owner), std::move(decoded)});

    // Asking for all before waiting for any lets a pool load them side by side. Those that fail have logged why.
    const std::set<Reference> references(backing->decoded.references.begin(), backing->decoded.references.end());
    for (const Reference reference : references) {
        XG_TRY_ASSIGN(backing->named.emplace_back(), loader.Acquire(reference, false));
    }
    // Assets that named each other in a ring would never be freed, so the last link is not held.
    for (AnyHandle& handle : backing->named)
        if (handle.Wait().GetCode() == Code::Cycle) handle = {};

    void* object = backing->decoded.value;
    return ResourceValue{object, [](void* whole) { delete static_cast<Backing*>(whole); }, backing.release()};
}

Result<ResourceValue> MaterializeOwned(const Loader& loader, const KindEntry& kind, std::vector<uint8_t> encoded) {
    const auto owner = std::make_shared<const std::vector<uint8_t>>(std::move(encoded));
    return Materialize(loader, kind, *owner, owner, "");
}

/// Loads one asset, the first time and on each reload.
struct NamedAssetLoader {
    Loader loader;
    const KindEntry& kind;
    Reference asset;
    bool logsFailure; ///< true when no caller is waiting to receive the error
    std::weak_ptr<const CookedFile> previous;

    Code operator()(ResourceId, ResourceValue* value) {
        return Guard([&]() -> Result<> {
            const Result<ResourceValue> loaded = Load();
            if (std::exchange(logsFailure, false) && !loaded)
                LogWarning("{}; using a placeholder {}", loaded.Message(), kind.name);
            XG_TRY(loaded);
            *value = *loaded;
            return {};
        });
    }

    Result<ResourceValue> Load() {
        const std::string_view name = xg_asset_id_name(asset.id);
        if (name.empty()) return Fail(Code::InvalidArgument, "the reference to a {} has no name", kind.name);
        if (name.starts_with(kBuiltinPrefix)) {
            Result<std::vector<uint8_t>> encoded = EncodeBuiltin(kind, name.substr(kBuiltinPrefix.size()));
            if (!encoded) return Fail(encoded.GetCode(), "{}: {}", name, encoded.Message());
            return MaterializeOwned(loader, kind, std::move(*encoded));
        }

        const Location location(name);
        loader.sources->NoteRequest(location.source, asset);
        XG_TRY_ASSIGN(const CookedFile::Pointer file, loader.sources->Open(location.source, previous.lock()));
        const String path = loader.sources->PathOf(name);
        const CookedFile::Part* part = file->FindPart(location.part);
        if (!part) return Fail(Code::NotFound, "{}: the file has no such part", path);
        XG_TRY_ASSIGN(const KindEntry* found, loader.KindOf(location.source, *part));
        if (found != &kind)
            return Fail(Code::InvalidArgument, "{}: wanted as {}, but it is of the kind {}", path, kind.name,
                        found->name);

        Result<ResourceValue> value = Materialize(loader, kind, part->bytes, file, location.source.file);
        if (!value) return Fail(value.GetCode(), "{}: {}", path, value.Message());
        previous = file;
        return value;
    }
};

/// A camera draws a render target, so a material may name one that is in no file.
bool MayBeRenderTarget(Reference asset) {
    const std::string_view name = xg_asset_id_name(asset.id);
    return asset.kind == kAssetKind<Texture> && !name.starts_with(kBuiltinPrefix) &&
           ExtensionOf(Split(name).file).empty();
}

Result<AnyHandle> AcquireWith(ResourceManagerId manager, Reference asset, ResourceLoader load, bool wait) {
    ResourceId resource{};
    XG_TRY(xg_resources_acquire(manager, KeyOf(asset), &load, wait, &resource));
    return AnyHandle(resource);
}

} // namespace

AnyHandle Loader::Find(Reference asset) const { return AnyHandle(xg_resources_find(manager, KeyOf(asset))); }

Result<AnyHandle> Loader::Acquire(Reference asset, bool wait) const {
    AnyHandle found = Find(asset); // tried first, because making a loader allocates
    if (!found) {
        const Result<const KindEntry*> kind = sources->kinds.Expect(asset.kind);
        if (!kind) return Fail(kind.GetCode(), "{}: {}", xg_asset_id_name(asset.id), kind.Message());
        const bool logsFailure = !wait && !MayBeRenderTarget(asset);
        return AcquireWith(manager, asset, NamedAssetLoader{*this, **kind, asset, logsFailure}, wait);
    }
    if (wait) XG_TRY(found.Wait());
    return found;
}

Result<AnyHandle> Loader::AddOrReplace(const KindEntry& kind, AssetId id, std::vector<uint8_t> encoded) const {
    // Its value comes by replacement, so the loader has nothing to give.
    const auto noSource = [](ResourceId, ResourceValue*) -> Code {
        return Fail(Code::InvalidState, "an asset made in code has no file to load");
    };
    XG_TRY_ASSIGN(AnyHandle handle, AcquireWith(manager, {kind.id, id}, noSource, false));
    (void)handle.Wait();
    XG_TRY_ASSIGN(const ResourceValue value, MaterializeOwned(*this, kind, std::move(encoded)));
    XG_TRY(xg_resource_replace(handle.Id(), value));
    return handle;
}

Result<const KindEntry*> Loader::KindOf(const SourceName& source, const CookedFile::Part& part) const {
    Result<const KindEntry*> kind = sources->kinds.ExpectCooked(part.kind, part.kindVersion);
    if (!kind) return Fail(kind.GetCode(), "{}: {}", sources->PathOf(source.file), kind.Message());
    return kind;
}

Result<> Loader::SetPlaceholders(Span<const KindEntry* const> kinds) const {
    for (const KindEntry* kind : kinds) {
        ResourceValue value{nullptr, kind->table.destroy};
        if (kind->IsEngines()) {
            value.object = const_cast<void*>(PlaceholderFor(kind->id));
        } else {
            XG_TRY(kind->table.makePlaceholder(&value.object));
        }
        XG_TRY(xg_resources_set_placeholder(manager, static_cast<uint64_t>(kind->id), value));
    }
    return {};
}

} // namespace xg::assets
