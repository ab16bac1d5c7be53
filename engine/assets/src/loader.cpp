#include "loader.h"

#include "asset_kinds.h"
#include "builtins.h"
#include "names.h"

#include <xg/base/log.h>

namespace xg::assets {
namespace {

/// What a loaded asset keeps alive.
struct Backing {
    std::shared_ptr<const void> bytes;
    DecodedAsset decoded;
    std::vector<AnyHandle> named;
};

template <class T>
struct Loaded : T {
    Backing backing;
};

uint64_t TypeKey(AssetKind kind) {
    return WithType(kind, []<class T>() { return TypeOf<T>().key; });
}

ResourceKey KeyOf(const Reference& asset) { return {TypeKey(asset.kind), AsBytes(Span(&asset.id, 1))}; }

Result<ResourceValue> Materialize(const Loader& loader, AssetKind kind, Bytes bytes, std::shared_ptr<const void> owner,
                                  std::string_view file) {
    XG_TRY_ASSIGN(DecodedAsset decoded, Decode(kind, bytes, file));
    Backing backing{std::move(owner), std::move(decoded)};

    // Asking for all before waiting for any lets a pool load them side by side. Those that fail have logged why.
    const std::set<Reference> references(backing.decoded.references.begin(), backing.decoded.references.end());
    for (const Reference reference : references) {
        XG_TRY_ASSIGN(backing.named.emplace_back(), loader.Acquire(reference, false));
    }
    for (const AnyHandle& handle : backing.named) (void)handle.Wait();

    return WithType(kind, [&]<class T>() {
        const T value = *static_cast<const T*>(backing.decoded.value);
        T* loaded = new Loaded<T>{value, std::move(backing)};
        return ResourceValue{loaded, [](void* object) { delete static_cast<Loaded<T>*>(static_cast<T*>(object)); }};
    });
}

Result<ResourceValue> MaterializeOwned(const Loader& loader, AssetKind kind, std::vector<uint8_t> encoded) {
    const auto owner = std::make_shared<const std::vector<uint8_t>>(std::move(encoded));
    return Materialize(loader, kind, *owner, owner, "");
}

/// Loads one asset, the first time and on each reload.
struct NamedAssetLoader {
    Loader loader;
    Reference asset;
    bool logsFailure; ///< true when no caller is waiting to receive the error
    std::weak_ptr<const CookedFile> previous;

    Code operator()(ResourceId, ResourceValue* value) {
        return Guard([&]() -> Result<> {
            const Result<ResourceValue> loaded = Load();
            if (std::exchange(logsFailure, false) && !loaded)
                LogWarning("{}; using a placeholder {}", loaded.Message(), NameOf(asset.kind));
            XG_TRY(loaded);
            *value = *loaded;
            return {};
        });
    }

    Result<ResourceValue> Load() {
        const std::string_view name = xg_asset_id_name(asset.id);
        if (name.empty()) return Fail(Code::InvalidArgument, "the reference to a {} has no name", NameOf(asset.kind));
        if (name.starts_with(kBuiltinPrefix)) {
            Result<std::vector<uint8_t>> encoded = EncodeBuiltin(asset.kind, name.substr(kBuiltinPrefix.size()));
            if (!encoded) return Fail(encoded.GetCode(), "{}: {}", name, encoded.Message());
            return MaterializeOwned(loader, asset.kind, std::move(*encoded));
        }

        const Location location(name);
        loader.sources->NoteRequest(location.source, asset);
        XG_TRY_ASSIGN(const CookedFile::Pointer file, loader.sources->Open(location.source, previous.lock()));
        const String path = loader.sources->PathOf(name);
        const CookedFile::Part* part = file->FindPart(location.part);
        if (!part) return Fail(Code::NotFound, "{}: the file has no such part", path);
        if (part->kind != asset.kind)
            return Fail(Code::InvalidArgument, "{}: wanted as {}, but it is of the kind {}", path, NameOf(asset.kind),
                        NameOf(part->kind));

        Result<ResourceValue> value = Materialize(loader, asset.kind, part->bytes, file, location.source.file);
        if (!value) return Fail(value.GetCode(), "{}: {}", path, value.Message());
        previous = file;
        return value;
    }
};

/// A camera draws a render target, so a material may name one that is in no file.
bool MayBeRenderTarget(Reference asset) {
    const std::string_view name = xg_asset_id_name(asset.id);
    return asset.kind == AssetKind::Texture && !name.starts_with(kBuiltinPrefix) &&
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
    if (!found)
        return AcquireWith(manager, asset, NamedAssetLoader{*this, asset, !wait && !MayBeRenderTarget(asset)}, wait);
    if (wait) XG_TRY(found.Wait());
    return found;
}

Result<AnyHandle> Loader::AddOrReplace(Reference asset, std::vector<uint8_t> encoded) const {
    // Its value comes by replacement, so the loader has nothing to give.
    const auto noSource = [](ResourceId, ResourceValue*) -> Code {
        return Fail(Code::InvalidState, "an asset made in code has no file to load");
    };
    XG_TRY_ASSIGN(AnyHandle handle, AcquireWith(manager, asset, noSource, false));
    (void)handle.Wait();
    XG_TRY_ASSIGN(const ResourceValue value, MaterializeOwned(*this, asset.kind, std::move(encoded)));
    XG_TRY(xg_resource_replace(handle.Id(), value));
    return handle;
}

void Loader::SetPlaceholders() const {
    for (uint32_t index = 0; index < kKindCount; ++index) {
        const ResourceValue value{const_cast<void*>(PlaceholderFor(AssetKind{index})), [](void*) {}};
        (void)xg_resources_set_placeholder(manager, TypeKey(AssetKind{index}), value);
    }
}

} // namespace xg::assets
