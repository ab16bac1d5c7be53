// A project's plugins: finding them, putting them in order, and keeping what they declare.
#pragma once

#include "command_table.h"
#include "script_api.h"

#include <base/internal/handles.h>
#include <xg/runtime/plugin_files.h>
#include <xg/runtime/stepping.h>

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace xg::runtime {

class Project;

class Catalog {
public:
    struct Entry {
        String library; ///< empty for a linked one
        Module module;
        Plugin table;
        void* instance = nullptr;
        bool isDeclared = false;
        String listedPath;
        std::shared_ptr<const String> build; ///< of its sources, if it was listed by their folder
        Array<String> keys;
        String licenses;
    };
    struct Settings {
        String key;
        const TypeDesc* type;
        StringView owner;
    };
    struct File {
        String name, key;
        const TypeDesc* type;
    };
    struct UsedModule {
        String name;
        bool isUsed;
    };
    struct NamedOverlay {
        StringView owner;
        String name, tooltip;
        bool startsOn;
        Overlay draw;
    };
    struct LayerMaker {
        String name;
        LayerDesc desc;
        Function<void(LayerTable*)> make;
    };

    explicit Catalog(Project& owner);
    ~Catalog();
    Catalog(const Catalog&) = delete;
    Catalog& operator=(const Catalog&) = delete;

    /// Declares the engine's own plugins and then those listed, each after the ones that it needs.
    Code DeclareAll(Span<const String> listed);
    Code CreateAll(EngineId engine);
    /// Destroys the plugins' objects, last first. Their libraries stay, for the types and layers that they gave.
    void DestroyInstances();

    Code Need(StringView name, uint32_t leastVersion);
    Code AddSettings(StringView key, const TypeDesc* type, void* object);
    Code AddType(const TypeInfo& type);
    void AddLicense(StringView text);
    /// The sources or libraries of the plugins that are listed by a path, from the project's folder.
    Array<String> ListedFiles() const;
    /// For the plugin that is declaring a kind of asset or an importer.
    Code KeepCodeForAssets();
    /// What scripts call "asset<xg::Mesh>", for each kind of asset. Null for any other name.
    const TypeDesc* FindAssetType(StringView name) const;
    /// Fails outside a plugin's `declare`.
    Code ExpectDeclaring() const;
    /// The plugin whose `declare` or `create` is running.
    StringView Current() const { return running.empty() ? StringView() : running.back()->table.name; }

    /// The type, as something that the plugin whose `declare` is running has declared.
    ScriptApi::Declared FromCurrent(const TypeDesc* type) const {
        return {type, Current(), !running.back()->library.empty()};
    }

    Project& project;
    const PluginCatalogId id;

private:
    std::deque<Entry> entries; ///< first, so that their code outlasts what is below

public:
    std::vector<Entry*> order;
    ScriptApi api;
    std::vector<Settings> settings;
    std::vector<File> files;
    std::vector<UsedModule> modules;
    std::vector<NamedOverlay> overlays;
    std::vector<Inspector> inspectors;
    std::vector<SceneCheck> sceneChecks;
    std::vector<FileChecker> fileCheckers;
    std::vector<LayerMaker> layers;
    CommandTable commandLine;
    std::optional<TickSource> tickSource;
    AssetLibrary assetKinds; ///< it loads nothing

private:
    Entry* Find(StringView name);
    Result<Entry*> Load(StringView nameOrPath);
    Result<Entry> Open(StringView nameOrPath) const;
    Code Declare(Entry& plugin);
    void ListAssetTypes();

    std::vector<TypeDesc> assetTypes;
    std::vector<Entry*> running;
    std::map<std::string, StringView> typeOwners;
    Error failure; ///< the first, which the plugins that needed the failed one only pass on
    bool isDeclaring = false;
};

using Catalogs = internal::Handles<PluginCatalogId, Catalog>;

} // namespace xg::runtime
