#include "kept_state.h"
#include "made_names.h"
#include "service.h"

#include <xg/base/log.h>

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace xg::runtime {
namespace {

/// Calls pair(value, material's) for all that the two have in common, the kind of transparency aside.
void ForEachShared(auto& values, auto& material, auto pair) {
    pair(values.baseColor, material.baseColor);
    pair(values.metallic, material.metallic);
    pair(values.roughness, material.roughness);
    pair(values.emissive, material.emissive);
    pair(values.normalScale, material.normalScale);
    pair(values.occlusionStrength, material.occlusionStrength);
    pair(values.alphaCutoff, material.alphaCutoff);
    pair(values.doubleSided, material.doubleSided);
    pair(values.unlit, material.unlit);
    pair(values.baseColorMap, material.baseColorMap.texture);
    pair(values.metallicRoughnessMap, material.metallicRoughnessMap.texture);
    pair(values.normalMap, material.normalMap.texture);
    pair(values.occlusionMap, material.occlusionMap.texture);
    pair(values.emissiveMap, material.emissiveMap.texture);
    pair(values.shader, material.shader);
    for (uint32_t index = 0; index < kMaterialParameterCount; ++index)
        pair(values.parameters[index], material.parameters[index]);
}

MaterialValues ValuesOf(const Material& material) {
    MaterialValues values{.transparency = Transparency{uint32_t(material.alphaMode)}};
    ForEachShared(values, material, [](auto& to, const auto& from) { to = from; });
    return values;
}

Material WithValues(Material material, const MaterialValues& values) {
    material.alphaMode = AlphaMode{uint32_t(values.transparency)};
    ForEachShared(values, material, [](const auto& from, auto& to) { to = from; });
    return material;
}

void ForEachExtra(auto& extras, auto& material, auto pair) {
    pair(extras.vertexShader, material.vertexShader);
    pair(extras.vertexReach, material.vertexReach);
    pair(extras.clearCoat, material.clearCoat);
    pair(extras.clearCoatRoughness, material.clearCoatRoughness);
    pair(extras.transmission, material.transmission);
    pair(extras.thickness, material.thickness);
    pair(extras.refractiveIndex, material.refractiveIndex);
    pair(extras.absorption, material.absorption);
}

MaterialExtras ExtrasOf(const Material& material) {
    MaterialExtras extras;
    ForEachExtra(extras, material, [](auto& to, const auto& from) { to = from; });
    if (extras.refractiveIndex == 0) extras.refractiveIndex = MaterialExtras().refractiveIndex;
    return extras;
}

/// A copy with lists of its own, since a reload frees those of the library's.
struct BaseMaterial {
    explicit BaseMaterial(const Material& material)
        : value(material), maps(material.extraMaps.begin(), material.extraMaps.end()) {
        for (const StringView name : material.parameterNames) texts.emplace_back(name);
        for (const String& text : texts) names.push_back(text.View());
        value.extraMaps = maps;
        value.parameterNames = names;
    }
    BaseMaterial(const BaseMaterial&) = delete;
    BaseMaterial& operator=(const BaseMaterial&) = delete;

    Material value;
    std::vector<ExtraMap> maps;
    std::vector<String> texts;
    std::vector<StringView> names;
};

/// Follows a material's record, once a game has changed its extras.
constexpr StringView kExtrasRecord = "extras";

class MaterialService : public Service<Materials, MaterialsId, MaterialService> {
public:
    MaterialService(PluginSetup& setup, EngineAccess access)
        : Service(access), library(setup.Get<AssetLibrary>().Id()), notes(access.Notes()) {}

    Result<> Attach(PluginSetup& setup) {
        notes.fileLists.emplace_back([this](PatchNotes::FileVisitor visit) { ListFiles(visit); });
        return AddSection(setup, "made materials");
    }

    Result<AssetId> Make(StringView name, AssetRef<Material> base) {
        XG_TRY(CheckMadeName(name));
        XG_TRY_ASSIGN(const Entry entry, Describe(base));
        const std::string asset = AssetNamed(name);
        XG_TRY(Publish(asset, entry));
        made[asset] = entry;
        notes.Note(Named::Material, asset);
        return xg_asset_id_from_name(asset);
    }

    AssetId Find(StringView name) const {
        const std::string asset = AssetNamed(name);
        return made.contains(asset) ? xg_asset_id_from_name(asset) : AssetId();
    }

    void Remove(StringView name) {
        if (const std::string asset = AssetNamed(name); made.erase(asset) > 0) Withdraw<Material>(library, asset);
    }

    Result<> Read(AssetRef<Material> material, MaterialValues* values) const {
        XG_TRY_ASSIGN(const Entry entry, Describe(material));
        *values = entry.record.values;
        return {};
    }

    Result<> ReadExtras(AssetRef<Material> material, MaterialExtras* extras) const {
        XG_TRY_ASSIGN(const Entry entry, Describe(material));
        *extras = entry.extras.value_or(ExtrasOf(entry.base->value));
        return {};
    }

    Result<> FindParameter(AssetRef<Material> material, StringView name, uint32_t* index) const {
        XG_TRY_ASSIGN(const Entry entry, Describe(material));
        const std::vector<StringView>& names = entry.base->names;
        if (const auto found = std::find(names.begin(), names.end(), name); found != names.end()) {
            *index = static_cast<uint32_t>(found - names.begin());
            return {};
        }
        String known;
        for (const StringView each : names) known += Format("{}{}", known.empty() ? "" : ", ", each);
        return Fail(Code::NotFound, "\"{}\" has no parameter named \"{}\"; its file names {}", material.Name(), name,
                    known.empty() ? StringView("none") : known.View());
    }

    Result<> Write(AssetRef<Material> material, const MaterialValues* values) {
        return Change(material, [&](Entry& entry) { entry.record.values = *values; });
    }

    Result<> WriteExtras(AssetRef<Material> material, const MaterialExtras* extras) {
        return Change(material, [&](Entry& entry) { entry.extras = *extras; });
    }

    bool IsEmpty() const { return made.empty(); }
    Result<> Capture(const SnapshotWriter& writer) const {
        for (const auto& [asset, entry] : made) {
            XG_TRY(writer.Write(asset, entry.record));
            if (entry.extras) XG_TRY(writer.Write(kExtrasRecord, *entry.extras));
        }
        return {};
    }

    /// New materials go into the library now, so that the restored world does not look for them as files.
    Result<> Prepare(const SnapshotReader& reader) {
        DropRestored();
        for (size_t index = 0; index < reader.recordCount; ++index) {
            const std::string asset(reader.Record(index).name);
            if (!StringView(asset).StartsWith(kMadePrefix) || StringView(asset).Contains("@"))
                return Fail(Code::InvalidData, "\"{}\" is not the name of a made material", StringView(asset));
            Entry entry;
            XG_TRY(ReadRecord(reader, index, entry.record));
            if (index + 1 < reader.recordCount && reader.Record(index + 1).name == kExtrasRecord) {
                ++index;
                XG_TRY(ReadRecord(reader, index, entry.extras.emplace()));
            }
            if (entry.record.values.transparency > Transparency::Blend)
                return Fail(Code::InvalidData, "{} has an unknown transparency", StringView(asset));
            const auto known = made.find(asset);
            const bool hasBase = known != made.end() && known->second.record.base == entry.record.base;
            entry.base = hasBase ? known->second.base : BaseOrDefault(entry.record.base);
            if (known == made.end()) XG_TRY(Publish(asset, entry));
            restored[asset] = entry;
        }
        return {};
    }

    Result<> Commit() {
        for (const auto& entry : made)
            if (!restored.contains(entry.first) && notes.Takes(Named::Material, entry.first)) restored.insert(entry);
        std::swap(made, restored);
        for (const auto& [asset, entry] : made) {
            // An Init that ran during the restore may have made or removed it.
            const auto before = restored.find(asset);
            if (before == restored.end() || !before->second.LooksAs(entry)) XG_TRY(Publish(asset, entry));
        }
        DropRestored();
        return {};
    }

private:
    struct Entry {
        MadeMaterial record;
        std::shared_ptr<const BaseMaterial> base;
        std::optional<MaterialExtras> extras; ///< none for the base's

        bool LooksAs(const Entry& other) const { return record == other.record && extras == other.extras; }
    };
    using Entries = std::map<std::string, Entry, std::less<>>; ///< by the asset's name

    static std::string AssetNamed(StringView name) { return std::string(kMadePrefix) + std::string(name); }

    Result<> Change(AssetRef<Material> material, FunctionRef<void(Entry&)> change) {
        const auto found = made.find(std::string_view(material.Name()));
        if (found == made.end())
            return Fail(Code::NotFound, "\"{}\" is not a material from Make; make a copy of it, and change that",
                        material.Name());
        Entry changed = found->second;
        change(changed);
        if (changed.LooksAs(found->second)) return {};
        XG_TRY(Publish(found->first, changed));
        found->second = changed;
        return {};
    }

    void ListFiles(PatchNotes::FileVisitor visit) const {
        const auto visitAsset = [&](const auto& value, const auto&) {
            if constexpr (requires { value.Name(); })
                if (value) visit(Named::Material, value.Name());
        };
        for (const auto& [asset, entry] : made) {
            visitAsset(entry.record.base, entry.base);
            ForEachShared(entry.record.values, entry.base->value, visitAsset);
            if (entry.extras) ForEachExtra(*entry.extras, entry.base->value, visitAsset);
        }
    }

    Result<Entry> Describe(AssetRef<Material> material) const {
        if (material.Name().StartsWith(kMadePrefix)) {
            const auto found = made.find(std::string_view(material.Name()));
            if (found == made.end()) return Fail(Code::NotFound, "there is no material \"{}\"", material.Name());
            return found->second;
        }
        Handle<const Material> loaded;
        if (material) {
            XG_TRY_ASSIGN(loaded, library.Load(material));
        }
        const auto base = std::make_shared<const BaseMaterial>(material ? *loaded : Material());
        return Entry{{material, ValuesOf(base->value)}, base};
    }

    /// A saved game still loads when the file that it copied a material from has gone.
    std::shared_ptr<const BaseMaterial> BaseOrDefault(AssetRef<Material> base) const {
        const Result<Entry> described = Describe(base);
        if (!described) LogWarning("{}; a material made from it keeps its saved values", described.Message());
        return described ? described->base : std::make_shared<const BaseMaterial>(Material());
    }

    Result<> Publish(StringView asset, const Entry& entry) const {
        Material material = WithValues(entry.base->value, entry.record.values);
        if (entry.extras) ForEachExtra(*entry.extras, material, [](const auto& from, auto& to) { to = from; });
        XG_TRY(library.Add(asset, material));
        return {};
    }

    /// Those that a restore has replaced, or that it prepared before it failed.
    void DropRestored() {
        for (const auto& [asset, entry] : std::exchange(restored, {}))
            if (!made.contains(asset)) Withdraw<Material>(library, asset);
    }

    const AssetLibraryRef library;
    PatchNotes& notes;
    Entries made, restored;
};

} // namespace

AddedService AddMaterials(PluginSetup& setup, EngineAccess engine) { return MaterialService::AddTo(setup, engine); }

} // namespace xg::runtime

using namespace xg;
using runtime::MaterialService;

Code xg_materials_make(MaterialsId materials, StringView name, AssetId base, AssetId* material) {
    return MaterialService::With(materials, [&](MaterialService& self) -> Result<> {
        XG_TRY_ASSIGN(*material, self.Make(name, AssetRef<Material>(base)));
        return {};
    });
}

Code xg_materials_find(MaterialsId materials, StringView name, AssetId* material) {
    return MaterialService::With(materials, [&](const MaterialService& self) { *material = self.Find(name); });
}

Code xg_materials_read(MaterialsId materials, AssetId material, MaterialValues* values) {
    return MaterialService::With(
        materials, [&](const MaterialService& self) { return self.Read(AssetRef<Material>(material), values); });
}

Code xg_materials_write(MaterialsId materials, AssetId material, const MaterialValues* values) {
    return MaterialService::With(
        materials, [&](MaterialService& self) { return self.Write(AssetRef<Material>(material), values); });
}

Code xg_materials_read_extras(MaterialsId materials, AssetId material, MaterialExtras* extras) {
    return MaterialService::With(
        materials, [&](const MaterialService& self) { return self.ReadExtras(AssetRef<Material>(material), extras); });
}

Code xg_materials_write_extras(MaterialsId materials, AssetId material, const MaterialExtras* extras) {
    return MaterialService::With(
        materials, [&](MaterialService& self) { return self.WriteExtras(AssetRef<Material>(material), extras); });
}

Code xg_materials_find_parameter(MaterialsId materials, AssetId material, StringView name, uint32_t* index) {
    return MaterialService::With(materials, [&](const MaterialService& self) {
        return self.FindParameter(AssetRef<Material>(material), name, index);
    });
}

Code xg_materials_remove(MaterialsId materials, StringView name) {
    return MaterialService::With(materials, [&](MaterialService& self) { self.Remove(name); });
}
