// For tools: all that a project's plugins have declared.
#pragma once

#include <xg/assets/library.h>
#include <xg/ecs/api.h>
#include <xg/reflect/type_registry.h>
#include <xg/render/layer.h>
#include <xg/runtime/engine.h>

namespace xg {

enum class PluginCatalogId : uint64_t {};

struct PluginInfo {
    uint32_t size = sizeof(PluginInfo);
    uint32_t version = 0;
    StringView name;
    /// The module's name or path that it was loaded by. Empty for a plugin that is part of the engine.
    StringView library;
};

struct PluginFile {
    uint32_t size = sizeof(PluginFile);
    /// From the project's folder. Empty when the key names none.
    StringView name;
    /// For a JSON file that a key of project.json names: that key, and what the file holds.
    StringView key;
    const TypeDesc* type = nullptr;
};

using SceneCheck = Function<Code(ecs::WorldId world, FunctionRef<void(StringView)> warn)>;

} // namespace xg

/// With an empty folder, it has the engine's own plugins at their default settings.
XG_API xg::Code xg_catalog_open(xg::StringView folder, xg::PluginCatalogId* catalog);
XG_API xg::Code xg_catalog_close(xg::PluginCatalogId catalog);
XG_API xg::PluginCatalogId xg_engine_catalog(xg::EngineId engine);
XG_API const char* xg_catalog_folder(xg::PluginCatalogId catalog);
XG_API const xg::ProjectConfig* xg_catalog_config(xg::PluginCatalogId catalog);
XG_API xg::TypeRegistryId xg_catalog_types(xg::PluginCatalogId catalog);
XG_API xg::AssetLibraryId xg_catalog_asset_kinds(xg::PluginCatalogId catalog);
XG_API void xg_catalog_visit_plugins(xg::PluginCatalogId catalog, xg::FunctionRef<void(const xg::PluginInfo*)> visit);
XG_API void xg_catalog_visit_settings(xg::PluginCatalogId catalog,
                                      xg::FunctionRef<void(xg::StringView key, const xg::TypeDesc* type)> visit);
XG_API void xg_catalog_visit_files(xg::PluginCatalogId catalog, xg::FunctionRef<void(const xg::PluginFile*)> visit);
XG_API void xg_catalog_visit_modules(xg::PluginCatalogId catalog,
                                     xg::FunctionRef<void(xg::StringView name, bool isUsed)> visit);
XG_API xg::Code xg_catalog_check_scene(xg::PluginCatalogId catalog, xg::ecs::WorldId world,
                                       xg::FunctionRef<void(xg::StringView)> warn);
XG_API xg::Code xg_catalog_add_layers(xg::PluginCatalogId catalog, xg::RendererId renderer);

namespace xg {

/// Owns a catalog, or refers to one. Plugins come in the order that they are created in.
class PluginCatalog {
public:
    /// Reads project.json and declares its plugins, but loads none of the game's code. With no folder, it has the
    /// engine's own plugins. Mistakes in their settings and files are left for CheckProject to find.
    static Result<PluginCatalog> Open(StringView folder = {}) {
        PluginCatalog catalog(PluginCatalogId{});
        XG_TRY(xg_catalog_open(folder, &catalog.id));
        catalog.owner = Owner(catalog.id);
        return catalog;
    }
    explicit PluginCatalog(PluginCatalogId borrowed) : id(borrowed) {}
    explicit PluginCatalog(const Engine& engine) : id(xg_engine_catalog(engine.Id())) {}

    PluginCatalogId Id() const { return id; }
    const ProjectConfig& Config() const { return *xg_catalog_config(id); }
    /// The engine's and the plugins', and the game's if its code is loaded.
    TypeRegistryId Types() const { return xg_catalog_types(id); }
    /// A library that only lists the kinds of asset and the importers, for another to take with AddKindsOf.
    AssetLibraryRef AssetKinds() const { return AssetLibraryRef(xg_catalog_asset_kinds(id)); }

    void ForEachPlugin(FunctionRef<void(const PluginInfo&)> visit) const {
        xg_catalog_visit_plugins(id, [&](const PluginInfo* plugin) { visit(*plugin); });
    }
    /// The keys of project.json that belong to plugins.
    void ForEachSettings(FunctionRef<void(StringView key, const TypeDesc* type)> visit) const {
        xg_catalog_visit_settings(id, visit);
    }
    void ForEachFile(FunctionRef<void(const PluginFile&)> visit) const {
        xg_catalog_visit_files(id, [&](const PluginFile* file) { visit(*file); });
    }
    void ForEachModule(FunctionRef<void(StringView name, bool isUsed)> visit) const {
        xg_catalog_visit_modules(id, visit);
    }

    /// Shows the plugins a world that holds one scene.
    Result<> CheckScene(ecs::WorldId world, FunctionRef<void(StringView)> warn) const {
        return Check(xg_catalog_check_scene(id, world, warn));
    }
    /// For a renderer of your own, which must be closed before the catalog. An Engine's has them already.
    Result<> AddLayersTo(RendererId renderer) const { return Check(xg_catalog_add_layers(id, renderer)); }

private:
    using Owner = Owned<PluginCatalogId, xg_catalog_close>;
    PluginCatalogId id;
    Owner owner;
};

} // namespace xg
