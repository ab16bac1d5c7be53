// Makes the maps among a project's assets load as scenes and prefabs.
#pragma once

#include "asset.h"

#include <xg/scene/scene_formats.h>

#include <map>
#include <mutex>

namespace xg::tiles {

class MapScenes {
public:
    MapScenes(const PluginCatalog& project, const TilesConfig& settings);
    ~MapScenes() { xg_scene_formats_remove(types, this); }
    MapScenes(const MapScenes&) = delete;
    MapScenes& operator=(const MapScenes&) = delete;

    Result<> Register();
    /// Maps then come from the game's library, so that a scene and its layers are of one version.
    void UseLibrary(AssetLibraryRef library, StringView folder, bool watches);

private:
    bool Reads(StringView path) const;
    Result<String> Convert(const SceneSource& source);
    bool HasChanged();

    struct Watched {
        Handle<const TileMapData> map;
        uint32_t version = 0;
    };

    const TypeRegistryId types;
    const AssetLibraryRef kinds;
    const bool hasProject;
    const TilesConfig& config;
    AssetLibraryRef gameLibrary;
    String gameAssets;
    bool isWatching = false;
    std::mutex mutex;
    std::map<AssetId, Watched> watched;
};

} // namespace xg::tiles
