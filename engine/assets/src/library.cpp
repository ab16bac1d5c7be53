#include "loader.h"
#include "names.h"
#include "shipping.h"

#include <assets/internal/kind_code.h>
#include <base/internal/handles.h>
#include <xg/base/log.h>

namespace xg::assets {
namespace {

class Library {
public:
    explicit Library(const AssetLibraryDesc& desc)
        : sources(std::make_shared<Sources>(desc)), manager(desc.pool), loader{manager.Id(), sources} {
        XG_ASSERT(SetNewPlaceholders(), "the engine's own placeholders cannot fail");
    }

    KindRegistry& Kinds() const { return sources->kinds; }

    /// Call after adding kinds.
    Result<> SetNewPlaceholders() {
        const std::lock_guard lock(mutex);
        const std::vector<const KindEntry*> all = Kinds().All();
        return loader.SetPlaceholders(Span<const KindEntry* const>(all).Slice(std::exchange(placeholders, all.size())));
    }

    Result<AnyHandle> Add(AssetKind kind, StringView name, const void* asset) {
        if (name.empty() || name.StartsWith(kBuiltinPrefix))
            return Fail(Code::InvalidArgument, "'{}' cannot be the name of a new asset", name);
        const Result<const KindEntry*> entry = Kinds().Expect(kind);
        Result<std::vector<uint8_t>> encoded = entry ? Encode(**entry, asset) : entry.GetError();
        if (!encoded) return Fail(encoded.GetCode(), "{}: {}", name, encoded.Message());
        const Reference reference{kind, xg_asset_id_from_name(name)};
        XG_TRY_ASSIGN(AnyHandle handle, loader.AddOrReplace(**entry, reference.id, std::move(*encoded)));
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
        for (const SourceName& source : sources->TakeChanged()) {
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
        XG_TRY_ASSIGN(const CookedFile::Pointer file, sources->Open(source));
        for (const CookedFile::Part& part : file->parts) {
            XG_TRY_ASSIGN(const KindEntry* kind, loader.KindOf(source, part));
            visit(NameOfPart(source, part.name), kind->id);
        }
        return {};
    }

    Result<> Inspect(Reference asset, const AssetFacts& facts) const {
        XG_TRY_ASSIGN(const AnyHandle handle, loader.Acquire(asset, true));
        XG_TRY_ASSIGN(const KindEntry* kind, Kinds().Expect(asset.kind));
        facts.text("kind", kind->name);
        const Result<> inspected = Check(kind->table.inspect ? kind->table.inspect(handle.Get(), &facts) : Code::Ok);
        if (inspected) return {};
        return Fail(inspected.GetCode(), "{}: {}", sources->PathOf(xg_asset_id_name(asset.id)), inspected.Message());
    }

    const std::shared_ptr<Sources> sources; ///< outlasts the manager, whose placeholders need their kinds' code
    ResourceManager manager;
    const Loader loader;

private:
    /// False when nothing from the source is loaded any more.
    Result<bool> Reload(const SourceName& source) const {
        std::vector<std::pair<Reference, AnyHandle>> live;
        for (const Reference asset : sources->Requests(source))
            if (AnyHandle handle = loader.Find(asset)) live.emplace_back(asset, std::move(handle));
        if (live.empty()) return false;

        XG_TRY_ASSIGN(const CookedFile::Pointer file, sources->Refresh(source));
        for (const auto& [asset, handle] : live)
            if (file->FindPart(Location(xg_asset_id_name(asset.id)).part)) XG_TRY(handle.Reload());
        return true;
    }

    std::mutex mutex;
    std::map<Reference, AnyHandle> added;
    size_t placeholders = 0; ///< how many of the kinds have theirs
};

using Libraries = internal::Handles<AssetLibraryId, Library>;

Result<> HandOut(const Result<AnyHandle>& handle, ResourceId* resource) {
    XG_TRY(handle);
    *resource = handle->Id();
    xg_resource_retain(*resource);
    return {};
}

} // namespace
} // namespace xg::assets

using namespace xg;
using assets::Libraries, assets::Library;

Code internal::KeepKindCodeLoaded(AssetLibraryId library, StringView module) {
    return Libraries::With(library, [&](Library& self) -> Result<> {
        XG_TRY_ASSIGN(Module code, Module::Load(module));
        return self.Kinds().KeepLoaded(std::move(code));
    });
}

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
        const Result<> acquired = assets::HandOut(self.loader.Acquire({kind, asset}, wait), resource);
        if (!acquired && !wait) LogError("{}", acquired.Message());
        return acquired.GetError();
    });
}

Code xg_assets_add(AssetLibraryId library, AssetKind kind, StringView name, const void* asset, ResourceId* resource) {
    return Libraries::With(library,
                           [&](Library& self) { return assets::HandOut(self.Add(kind, name, asset), resource); });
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
    return xg_assets_ship(library, files, folder, [](StringView) { return true; }, {});
}

Code xg_assets_ship(AssetLibraryId library, Span<const StringView> files, StringView folder,
                    FunctionRef<bool(StringView)> isNamed, FunctionRef<void(StringView)> started) {
    return Libraries::With(library, [&](Library& self) { return Ship(self.loader, files, folder, isNamed, started); });
}

Code xg_assets_add_kind(AssetLibraryId library, const AssetKindDesc* desc, const AssetKindTable* table) {
    return Libraries::With(library, [&](Library& self) -> Result<> {
        XG_TRY(self.Kinds().AddKind(*desc, *table));
        return self.SetNewPlaceholders();
    });
}

Code xg_assets_add_importer(AssetLibraryId library, AssetKind kind, const ImporterDesc* desc, ImportFunction* import) {
    return Libraries::With(library,
                           [&](Library& self) { return self.Kinds().AddImporter(kind, *desc, std::move(*import)); });
}

Code xg_assets_add_kinds_of(AssetLibraryId library, AssetLibraryId other) {
    const Library* giver = Libraries::Find(other);
    if (!giver) return Libraries::Invalid();
    return Libraries::With(library, [&](Library& self) -> Result<> {
        XG_TRY(self.Kinds().AddAllOf(giver->Kinds()));
        return self.SetNewPlaceholders();
    });
}

bool xg_assets_has_kind(AssetLibraryId library, AssetKind kind) {
    const Library* found = Libraries::Find(library);
    return found && found->Kinds().Find(kind);
}

void xg_assets_visit_kinds(AssetLibraryId library, FunctionRef<void(const AssetKindInfo*)> visit) {
    Libraries::With(library, [&](Library& self) {
        for (const assets::KindEntry* kind : self.Kinds().All()) {
            const AssetKindInfo info{.kind = kind->id, .name = kind->name, .typeName = kind->typeName};
            visit(&info);
        }
    });
}

AssetKind xg_assets_kind_of_file(AssetLibraryId library, StringView file) {
    const Library* found = Libraries::Find(library);
    const assets::SourceFormat* format = found ? found->Kinds().FormatOf(file) : nullptr;
    return format ? format->kind->id : AssetKind();
}

Code xg_assets_add_recognizer(AssetLibraryId library, StringView format, StringView ending, Recognizer recognize) {
    return Libraries::With(library,
                           [&](Library& self) { return self.Kinds().AddRecognizer(format, ending, recognize); });
}

AssetKind xg_assets_kind_of_source(AssetLibraryId library, StringView file) {
    const Library* found = Libraries::Find(library);
    const AssetKind named = xg_assets_kind_of_file(library, file);
    if (!found || named != AssetKind() || !found->Kinds().MayRecognize(file)) return named;
    const Result<MappedFile> source = MappedFile::Open(found->sources->PathOf(file));
    const assets::SourceFormat* format = source ? found->Kinds().Recognize(file, source->Contents()) : nullptr;
    return format ? format->kind->id : AssetKind();
}

Code xg_assets_inspect(AssetLibraryId library, AssetKind kind, AssetId asset, const AssetFacts* facts) {
    return Libraries::With(library, [&](Library& self) { return self.Inspect({kind, asset}, *facts); });
}
