#include "shipping.h"

#include <platform/internal/same_file.h>
#include <xg/base/log.h>
#include <xg/platform/path.h>

namespace xg::assets {
namespace {

/// The forms that a picture ships in depend on all of its uses, so pictures are written last.
class Shipment {
public:
    Shipment(const Loader& from, StringView to, FunctionRef<bool(StringView)> named)
        : loader(from), sources(*from.sources), folder(to), isNamed(named) {}

    /// The recursion is as deep as the longest chain of files, such as a model, a material and a picture.
    Result<> Add(const SourceName& source) {
        if (!seen.insert(source).second) return {};
        if (IsAbsolutePath(source.file) || NormalizePath(source.file).View().StartsWith("../"))
            return Fail(Code::InvalidArgument, "{} is outside the folder being cooked; cook a folder that holds it",
                        NormalizePath(sources.PathOf(source.file)));
        XG_TRY_ASSIGN(const CookedFile::Pointer file, sources.Open(source));
        for (const CookedFile::Part& part : file->parts) {
            XG_TRY_ASSIGN(const KindEntry* kind, loader.KindOf(source, part));
            const Result<DecodedAsset> decoded = Decode(*kind, part.bytes, source.file);
            if (!decoded) return Fail(decoded.GetCode(), "{}: {}", sources.PathOf(source.file), decoded.Message());
            if (kind->id == kAssetKind<Texture>) withPictures[source].parts.emplace_back(part.name);
            NoteUses(kind->id, *decoded);
            for (const Reference reference : decoded->references) XG_TRY(AddNamed(reference));
        }
        if (!withPictures.contains(source)) return Write(source, *file);
        withPictures[source].file = file;
        return {};
    }

    Result<> WritePictures() {
        for (auto& [source, held] : withPictures) {
            if (IsNeedlessColorForm(source)) continue;
            FormsOfParts wanted;
            for (const std::string& part : held.parts) {
                TextureForms& forms = wanted[part];
                if (const auto found = uses.find({source, part}); found != uses.end()) forms = found->second;
                if (forms.empty() || isNamed(NameOf(source, part))) forms.insert(internal::TextureForm::Saved);
            }
            XG_TRY_ASSIGN(const CookedFile::Pointer file, sources.KeepForms(std::exchange(held.file, {}), wanted));
            XG_TRY(Write(source, *file));
        }
        return {};
    }

private:
    struct Held {
        CookedFile::Pointer file;
        std::vector<std::string> parts; ///< those that are textures
    };

    static StringView NameOf(const SourceName& source, StringView part) {
        return xg_asset_id_name(NameOfPart(source, part));
    }

    Result<> AddNamed(Reference reference) {
        const std::string_view name = xg_asset_id_name(reference.id);
        if (name.find(':') < name.find('/')) return {};
        const Result<> added = Add(Location(name).source);
        if (added.GetCode() != Code::NotFound || reference.kind != kAssetKind<Texture>) return added;
        LogWarning("{}; it will show as a placeholder", added.Message());
        return {};
    }

    void NoteUse(AssetId picture, internal::TextureForm form) {
        const Location location(xg_asset_id_name(picture));
        uses[{location.source, location.part}].insert(form);
    }

    void NoteUses(AssetKind kind, const DecodedAsset& asset) {
        if (kind == kAssetKind<Material>) {
            const Material& material = *static_cast<const Material*>(asset.value);
            for (const auto map : kMaterialMaps)
                if ((material.*map).texture) NoteUse((material.*map).texture.id, internal::FormWanted(material, map));
            for (const ExtraMap& map : material.extraMaps)
                if (map.binding.texture) NoteUse(map.binding.texture.id, internal::FormWanted(map));
            return;
        }
        for (const Reference reference : asset.references)
            if (reference.kind == kAssetKind<Texture>) NoteUse(reference.id, internal::TextureForm::Saved);
    }

    /// As for a normal map, which is listed with its folder and is only ever read as data.
    bool IsNeedlessColorForm(const SourceName& source) const {
        return !source.linear && !uses.contains({source, ""}) && uses.contains({{source.file, true}, ""}) &&
               !isNamed(source.file);
    }

    Result<> Write(const SourceName& source, const CookedFile& file) const {
        const String target = JoinPath(folder, file.IsSource() ? source.file : source.CookedName());
        XG_TRY(CreateFolders(ParentPath(target)));
        if (internal::IsSameFile(target, sources.PathOf(source.file))) return {};
        return WriteFile(target, file.Stored(), WriteMode::Cache);
    }

    const Loader& loader;
    Sources& sources;
    StringView folder;
    FunctionRef<bool(StringView)> isNamed;
    std::set<SourceName> seen;
    std::map<SourceName, Held> withPictures;
    std::map<std::pair<SourceName, std::string>, TextureForms> uses; ///< by file and part
};

} // namespace

Result<> Ship(const Loader& loader, Span<const StringView> files, StringView folder,
              FunctionRef<bool(StringView picture)> isNamed, FunctionRef<void(StringView file)> started) {
    Shipment shipment(loader, folder, isNamed);
    for (const StringView file : files) {
        if (started) started(file);
        XG_TRY(shipment.Add(Location(file).source));
    }
    return shipment.WritePictures();
}

} // namespace xg::assets
