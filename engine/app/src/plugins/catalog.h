// A project's plugins: finding them, putting them in order, and keeping what they declare.
#pragma once

#include <base/internal/handles.h>
#include <xg/runtime/stepping.h>

#include <deque>
#include <optional>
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
    /// For the plugin that is declaring a kind of asset or an importer.
    Code KeepCodeForAssets();
    /// What scripts call "asset<xg::Mesh>", for each kind of asset. Null for any other name.
    const TypeDesc* FindAssetType(StringView name) const;
    /// Fails outside a plugin's `declare`.
    Code ExpectDeclaring() const;
    /// The plugin whose `declare` or `create` is running.
    StringView Current() const { return running.empty() ? StringView() : running.back()->table.name; }

    Project& project;
    const PluginCatalogId id;

private:
    std::deque<Entry> entries; ///< first, so that their code outlasts what is below

public:
    std::vector<Entry*> order;
    std::vector<const TypeDesc*> systems;
    std::vector<Settings> settings;
    std::vector<File> files;
    std::vector<UsedModule> modules;
    std::vector<SceneCheck> sceneChecks;
    std::vector<LayerMaker> layers;
    std::optional<TickSource> tickSource;
    AssetLibrary assetKinds; ///< it loads nothing

private:
    Entry* Find(StringView name);
    Result<Entry*> Load(StringView nameOrPath);
    Code Declare(Entry& plugin);
    void ListAssetTypes();

    std::vector<TypeDesc> assetTypes;
    std::vector<Entry*> running;
    bool isDeclaring = false;
};

using Catalogs = internal::Handles<PluginCatalogId, Catalog>;

} // namespace xg::runtime
