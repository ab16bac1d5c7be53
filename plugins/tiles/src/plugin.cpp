#include "map_scenes.h"
#include "map_world.h"
#include "painter.h"
#include "tools.h"

#include <xg/net/network.h>

namespace xg::tiles {
namespace {

class TilesPlugin {
public:
    Result<> Declare(Declarations& declare) {
        XG_TRY(declare.Need("sprites"));
        XG_TRY(declare.Need("physics"));
        XG_TRY(declare.ReadSettings("tiles", config));
        if (config.prefabs != TilesConfig().prefabs) XG_TRY(declare.UseFile(config.prefabs));
        XG_TRY(DeclareMapAssets(declare));
        XG_TRY(DeclareMapsToEditor(declare, config));
        XG_TRY(scenes.emplace(PluginCatalog(declare.Id()), config).Register());
        XG_TRY(declare.AddSystems<Tiles>());
        return declare.AddTypes<TileMap, TileLayer, MapObject, TileTrigger, TileChanges>();
    }

    Result<> Create(PluginSetup& setup) {
        ecs::World& world = setup.Get<ecs::World>();
        const StringView assets = xg_engine_asset_folder(setup.GetEngine().Id()), project = setup.GetEngine().Folder();
        scenes->UseLibrary(world.Get<AssetLibrary>(), assets, setup.Options().watch);

        maps = &world.Emplace<MapWorld>(world.Id(), config);
        maps->assetFolder = assets.Slice(project.size() + (assets.Slice(project.size()).StartsWith("/") ? 1 : 0));
        maps->hasAuthority = [setup] {
            const Network* network = setup.Find<Network>();
            return !network || network->HasAuthority();
        };
        if (Physics2D* physics = setup.Find<Physics2D>()) maps->colliders.emplace(maps->layers, *physics);
        painter.emplace(maps->layers);
        XG_TRY(AddSpriteSource(world.Id(), [this](const SpriteView& view) { painter->Draw(view); }));
        AddMapViewer(setup, config);

        // The first step follows a restore or the network before the game looks, and the second a map that it loaded.
        XG_TRY(setup.AddStep({.name = "tiles", .phase = Phase::Input}, [this](const Step&) { BeginTick(); }));
        XG_TRY(setup.On(Moment::Starting, [this] { FollowWorld(); }));
        if (maps->colliders)
            XG_TRY(setup.AddStep({.name = "tile colliders", .phase = Phase::Physics, .before = "physics2d"},
                                 [this](const Step&) { FollowWorld(); }));
        return setup.Share(tiles.emplace(world.Id()));
    }

private:
    void BeginTick() {
        ecs::Entities& entities = maps->layers.entities;
        if (entities.Count<TileChanges>() > 0 && maps->hasAuthority()) {
            entities.ForEach([&](Entity holder, const TileChanges& changes) {
                if (!entities.Has<TileLayer>(changes.layer)) entities.Destroy(holder);
            });
        }
        FollowWorld();
        maps->layers.Prune();
    }

    void FollowWorld() {
        maps->layers.CatchUpFully();
        if (maps->colliders) maps->colliders->Update();
    }

    TilesConfig config;
    std::optional<MapScenes> scenes;
    MapWorld* maps = nullptr;
    std::optional<MapPainter> painter;
    std::optional<Tiles> tiles;
};

} // namespace
} // namespace xg::tiles

XG_PLUGIN(tiles, xg::tiles::TilesPlugin)
