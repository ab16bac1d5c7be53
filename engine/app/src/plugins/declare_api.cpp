// The C functions behind Declarations.
#include "project.h"

#include <script/internal/tables.h>

using namespace xg;
using namespace xg::runtime;

namespace {

template <class Work>
Code WhileDeclaring(PluginCatalogId id, Work work) {
    return Catalogs::With(id, [&](Catalog& catalog) -> Code {
        XG_TRY(catalog.ExpectDeclaring());
        return Guard([&] { return work(catalog); });
    });
}

} // namespace

Code xg_declare_need(PluginCatalogId id, StringView plugin, uint32_t leastVersion) {
    return WhileDeclaring(id, [&](Catalog& catalog) { return catalog.Need(plugin, leastVersion); });
}

Code xg_declare_type(PluginCatalogId id, const TypeInfo* type) {
    return WhileDeclaring(id, [&](Catalog& catalog) { return catalog.AddType(*type); });
}

Code xg_declare_system(PluginCatalogId id, const TypeDesc* type) {
    return WhileDeclaring(id, [&](Catalog& catalog) { return catalog.api.AddSystem(catalog.FromCurrent(type)); });
}

Code xg_declare_asset_kind(PluginCatalogId id, const AssetKindDesc* desc, const AssetKindTable* table) {
    return WhileDeclaring(id, [&](Catalog& catalog) -> Code {
        XG_TRY(catalog.KeepCodeForAssets());
        return xg_assets_add_kind(catalog.assetKinds.Id(), desc, table);
    });
}

Code xg_declare_importer(PluginCatalogId id, AssetKind kind, const ImporterDesc* desc, ImportFunction* import) {
    return WhileDeclaring(id, [&](Catalog& catalog) -> Code {
        XG_TRY(catalog.KeepCodeForAssets());
        return xg_assets_add_importer(catalog.assetKinds.Id(), kind, desc, import);
    });
}

Code xg_declare_settings(PluginCatalogId id, StringView key, const TypeDesc* type, void* object) {
    return WhileDeclaring(id, [&](Catalog& catalog) { return catalog.AddSettings(key, type, object); });
}

Code xg_declare_file(PluginCatalogId id, const PluginFile* given) {
    const PluginFile file = CopyTable(*given);
    return WhileDeclaring(id, [&](Catalog& catalog) { catalog.files.push_back({file.name, file.key, file.type}); });
}

Code xg_declare_module(PluginCatalogId id, StringView name, bool isUsed) {
    return WhileDeclaring(id, [&](Catalog& catalog) { catalog.modules.push_back({name, isUsed}); });
}

Code xg_declare_problem(PluginCatalogId id, Code code, StringView message) {
    return WhileDeclaring(id, [&](Catalog& catalog) { catalog.project.problems.Push({code, message}); });
}

Code xg_declare_license(PluginCatalogId id, StringView text) {
    return WhileDeclaring(id, [&](Catalog& catalog) { catalog.AddLicense(text); });
}

Code xg_declare_overlay(PluginCatalogId id, const OverlayDesc* given, Overlay* draw) {
    const OverlayDesc desc = CopyTable(*given);
    return WhileDeclaring(id, [&](Catalog& catalog) -> Code {
        if (desc.name.empty()) return Fail(Code::InvalidArgument, "an overlay needs a name");
        for (const Catalog::NamedOverlay& other : catalog.overlays)
            if (other.name.View() == desc.name)
                return Fail(Code::AlreadyExists, "the plugin {} has an overlay named {} too", other.owner, desc.name);
        catalog.overlays.push_back({catalog.Current(), desc.name, desc.tooltip, desc.startsOn, std::move(*draw)});
        return Code::Ok;
    });
}

Code xg_declare_inspector(PluginCatalogId id, Inspector* inspect) {
    return WhileDeclaring(id, [&](Catalog& catalog) { catalog.inspectors.push_back(std::move(*inspect)); });
}

Code xg_declare_scene_check(PluginCatalogId id, SceneCheck* check) {
    return WhileDeclaring(id, [&](Catalog& catalog) { catalog.sceneChecks.push_back(std::move(*check)); });
}

Code xg_declare_layer(PluginCatalogId id, Sized<const LayerDesc> given, Function<void(LayerTable*)>* make) {
    const LayerDesc desc = given.Read();
    return WhileDeclaring(id, [&](Catalog& catalog) { catalog.layers.push_back({desc.name, desc, std::move(*make)}); });
}

Code xg_declare_tick_source(PluginCatalogId id, const TickSource* source) {
    return WhileDeclaring(id, [&](Catalog& catalog) -> Code {
        if (catalog.tickSource) return Fail(Code::AlreadyExists, "another plugin is the source of ticks");
        catalog.tickSource = CopyTable(*source);
        return Code::Ok;
    });
}
