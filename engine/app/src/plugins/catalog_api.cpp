// The C functions behind a PluginCatalog.
#include "description.h"
#include "project.h"

#include <script/internal/tables.h>
#include <xg/render/renderer.h>

#include <algorithm>

using namespace xg;
using namespace xg::runtime;

namespace {

Catalog& ExpectCatalog(PluginCatalogId id) {
    Catalog* catalog = Catalogs::Find(id);
    XG_ASSERT(catalog, "the PluginCatalog is null or closed");
    return *catalog;
}

} // namespace

Code xg_catalog_open(StringView folder, PluginCatalogId* catalog) {
    return Guard([&]() -> Code {
        const ProjectConfig defaults;
        auto project = std::make_unique<Project>();
        XG_TRY(project->Read(folder, folder.empty() ? &defaults : nullptr));
        if (project->unreadable.code != Code::Ok) return project->unreadable;
        project->isOwnedByCatalog = true;
        *catalog = project.release()->plugins.id;
        return Code::Ok;
    });
}

Code xg_catalog_close(PluginCatalogId id) {
    return Catalogs::With(id, [](Catalog& catalog) -> Code {
        if (!catalog.project.isOwnedByCatalog) return Fail(Code::InvalidState, "the catalog is only borrowed");
        delete &catalog.project;
        return Code::Ok;
    });
}

const char* xg_catalog_folder(PluginCatalogId id) { return ExpectCatalog(id).project.folder.c_str(); }
const ProjectConfig* xg_catalog_config(PluginCatalogId id) { return &ExpectCatalog(id).project.config; }
TypeRegistryId xg_catalog_types(PluginCatalogId id) { return ExpectCatalog(id).project.types.Id(); }
AssetLibraryId xg_catalog_asset_kinds(PluginCatalogId id) { return ExpectCatalog(id).assetKinds.Id(); }

void xg_catalog_visit_plugins(PluginCatalogId id, FunctionRef<void(const PluginInfo*)> visit) {
    for (const Catalog::Entry* plugin : ExpectCatalog(id).order) {
        const PluginInfo info{.version = plugin->table.version,
                              .name = plugin->table.name,
                              .library = plugin->library,
                              .listedPath = plugin->listedPath,
                              .keys = plugin->keys,
                              .licenses = plugin->licenses};
        visit(&info);
    }
}

void xg_catalog_visit_settings(PluginCatalogId id, FunctionRef<void(StringView key, const TypeDesc* type)> visit) {
    for (const Catalog::Settings& settings : ExpectCatalog(id).settings) visit(settings.key, settings.type);
}

void xg_catalog_visit_files(PluginCatalogId id, FunctionRef<void(const PluginFile*)> visit) {
    for (const Catalog::File& each : ExpectCatalog(id).files) {
        const PluginFile file{.name = each.name, .key = each.key, .type = each.type};
        visit(&file);
    }
}

void xg_catalog_visit_modules(PluginCatalogId id, FunctionRef<void(StringView name, bool isUsed)> visit) {
    for (const Catalog::UsedModule& module : ExpectCatalog(id).modules) visit(module.name, module.isUsed);
}

void xg_catalog_visit_systems(PluginCatalogId id, FunctionRef<void(const TypeDesc* system)> visit) {
    for (const TypeDesc* system : ExpectCatalog(id).api.Systems()) visit(system);
}

Code xg_catalog_describe(PluginCatalogId id, String* json) {
    return Catalogs::With(id, [&](const Catalog& catalog) -> Code {
        XG_TRY_ASSIGN(*json, DescribeProject(catalog.project));
        return Code::Ok;
    });
}

void xg_catalog_visit_overlays(PluginCatalogId id, FunctionRef<void(const OverlayDesc*)> visit) {
    for (const Catalog::NamedOverlay& overlay : ExpectCatalog(id).overlays) {
        const OverlayDesc desc{.name = overlay.name, .tooltip = overlay.tooltip, .startsOn = overlay.startsOn};
        visit(&desc);
    }
}

Code xg_catalog_draw_overlays(PluginCatalogId id, const OverlayFrame* given, Span<const String> switchedOn) {
    return Catalogs::With(id, [&](const Catalog& catalog) -> Code {
        OverlayFrame frame = CopyTable(*given);
        if (!frame.lines) return Fail(Code::InvalidArgument, "overlays need lines to add to");
        Error first;
        for (const Catalog::NamedOverlay& overlay : catalog.overlays) {
            frame.isOn = std::ranges::count(switchedOn, overlay.name) > 0;
            const Result<> drawn = Check(overlay.draw(&frame));
            if (!drawn && first.code == Code::Ok)
                first = Fail(drawn.GetCode(), "the overlay {} of the plugin {}: {}", overlay.name, overlay.owner,
                             drawn.Message());
        }
        return first;
    });
}

Code xg_catalog_inspect(PluginCatalogId id, EngineId engine, Entity entity, Array<String>* lines) {
    return Catalogs::With(id, [&](const Catalog& catalog) -> Code {
        for (const Inspector& inspect : catalog.inspectors) XG_TRY(inspect(engine, entity, lines));
        return Code::Ok;
    });
}

Code xg_catalog_check_scene(PluginCatalogId id, ecs::WorldId world, FunctionRef<void(StringView)> warn) {
    return Catalogs::With(id, [&](const Catalog& catalog) -> Code {
        for (const SceneCheck& check : catalog.sceneChecks) XG_TRY(check(world, warn));
        return Code::Ok;
    });
}

Code xg_catalog_add_layers(PluginCatalogId id, RendererId renderer) {
    return Catalogs::With(id, [&](const Catalog& catalog) -> Code {
        for (const Catalog::LayerMaker& maker : catalog.layers) {
            LayerDesc desc = maker.desc;
            desc.name = maker.name;
            LayerTable table;
            maker.make(&table);
            LayerId added{};
            XG_TRY(xg_renderer_add_layer(renderer, &desc, &table, &added));
        }
        return Code::Ok;
    });
}
