#include "kept_state.h"
#include "made_names.h"
#include "service.h"

#include <xg/base/log.h>

#include <map>
#include <string>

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

    Result<> Write(AssetRef<Material> material, const MaterialValues* values) {
        const auto found = made.find(std::string_view(material.Name()));
        if (found == made.end())
            return Fail(Code::NotFound, "\"{}\" is not a material from Make; make a copy of it, and change that",
                        material.Name());
        Entry changed = found->second;
        changed.record.values = *values;
        if (changed.record == found->second.record) return {};
        XG_TRY(Publish(found->first, changed));
        found->second = changed;
        return {};
    }

    bool IsEmpty() const { return made.empty(); }
    Result<> Capture(const SnapshotWriter& writer) const {
        for (const auto& [asset, entry] : made) XG_TRY(writer.Write(asset, entry.record));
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
            if (before == restored.end() || before->second.record != entry.record) XG_TRY(Publish(asset, entry));
        }
        DropRestored();
        return {};
    }

private:
    struct Entry {
        MadeMaterial record;
        Material base;
    };
    using Entries = std::map<std::string, Entry, std::less<>>; ///< by the asset's name

    static std::string AssetNamed(StringView name) { return std::string(kMadePrefix) + std::string(name); }

    void ListFiles(PatchNotes::FileVisitor visit) const {
        const auto visitAsset = [&](const auto& value, const auto&) {
            if constexpr (requires { value.Name(); })
                if (value) visit(Named::Material, value.Name());
        };
        for (const auto& [asset, entry] : made) {
            visitAsset(entry.record.base, entry.base);
            ForEachShared(entry.record.values, entry.base, visitAsset);
        }
    }

    Result<Entry> Describe(AssetRef<Material> material) const {
        if (material.Name().StartsWith(kMadePrefix)) {
            const auto found = made.find(std::string_view(material.Name()));
            if (found == made.end()) return Fail(Code::NotFound, "there is no material \"{}\"", material.Name());
            return found->second;
        }
        Material base;
        if (material) {
            XG_TRY_ASSIGN(const Handle<const Material> loaded, library.Load(material));
            base = *loaded;
        }
        return Entry{{material, ValuesOf(base)}, base};
    }

    /// A saved game still loads when the file that it copied a material from has gone.
    Material BaseOrDefault(AssetRef<Material> base) const {
        const Result<Entry> described = Describe(base);
        if (!described) LogWarning("{}; a material made from it keeps its saved values", described.Message());
        return described ? described->base : Material();
    }

    Result<> Publish(StringView asset, const Entry& entry) const {
        XG_TRY(library.Add(asset, WithValues(entry.base, entry.record.values)));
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

Code xg_materials_remove(MaterialsId materials, StringView name) {
    return MaterialService::With(materials, [&](MaterialService& self) { self.Remove(name); });
}
