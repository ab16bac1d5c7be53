// A map of 4,096 by 4,096 solid tiles beside one of 64 by 64, each in an Engine with 2D physics on.
#include "bench.h"
#include "rows.h"

#include <xg/assets/library.h>
#include <xg/math/random.h>
#include <xg/physics2d.h>
#include <xg/render/renderer.h>
#include <xg/runtime/engine.h>
#include <xg/runtime/script_engine.h>
#include <xg/sprites/camera.h>
#include <xg/tiles.h>

#include <vector>

using namespace xg;

namespace {

class MapGame {
public:
    explicit MapGame(int32_t cells) : side(cells) {
        const std::vector<uint8_t> pixels(size_t{256} * 256 * 4, 255);
        const AssetLibrary& library = world.Get<AssetLibrary>();
        XG_ASSERT(library.Add("made:tiles", Texture{256, 256, PixelFormat::Rgba8Srgb, 0, pixels}), "no picture");
        TileMapData map{.pictures = {{.file = "made:tiles"}},
                        .tilesets = {{.count = 64, .columns = 8, .first = {0, 0, 0, 32, 32}}},
                        .levels = {MapLevel{}}};
        MapLayerData& data = map.layers.Push({.id = "walls", .name = "walls"});
        data.grid.cellSize = {32, 32};
        data.area = {0, 0, side, side};
        for (int32_t y = 0; y < side; ++y)
            for (int32_t x = 0; x < side; ++x) data.Put(x, y, 1 + uint32_t(x * 7 + y * 13) % 64);
        XG_ASSERT(library.Add("made:map", map), "no map");

        ecs::Entities entities(world.Id());
        layer = entities.Create(Transform{}, TileLayer{.map = "made:map", .id = world.Get<Pools>().Intern("walls")},
                                Collider2D{.shape = Shape2D::Terrain});
        entities.Create(Transform{{float(side) * 16, float(side) * -16, 0}}, Camera2D{});
        XG_ASSERT(engine.Tick(), "the game did not tick");
    }

    double ShowStill() {
        const Renderer& renderer = *engine.Scripts().GetSystem<Renderer>(ScriptId::Root);
        return bench::Seconds([&] {
            for (int frame = 0; frame < 200; ++frame) XG_ASSERT(engine.Tick() && renderer.Draw(world), "no frame");
        });
    }

    /// Digs and fills cells of the 64 by 64 at the middle, which also remakes their colliders.
    double SetTiles() {
        Tiles tiles(world.Id());
        Random random{++rounds};
        return bench::Seconds([&] {
            for (int count = 0; count < 500; ++count) {
                const int32_t x = side / 2 - 32 + int32_t(random.Below(64)),
                              y = side / 2 - 32 + int32_t(random.Below(64));
                XG_ASSERT(tiles.Set(layer, x, y, random.Below(2)), "the tile was not set");
            }
        });
    }

private:
    static Engine Open() {
        const ProjectConfig config{.rewind = {.seconds = 0}, .settings = {{"physics2d", R"({"enabled": true})"}}};
        return *Engine::Create({.config = &config, .options = {.renderer = "none", .headless = true, .threads = 1}});
    }

    const int32_t side;
    Engine engine = Open();
    ecs::World& world = *engine.Scripts().GetSystem<ecs::World>(ScriptId::Root);
    Entity layer;
    uint64_t rounds = 0;
};

} // namespace

void TileMapRows() {
    const std::string still = "200 still frames of a 4,096 by 4,096 map", set = "set 500 tiles of a 4,096 by 4,096 map";
    if (!bench::Selected(still) && !bench::Selected(set)) return;
    MapGame large(4096), small(64);
    bench::Compare(
        still, "64 by 64", bench::AtMost(1.2), [&] { return large.ShowStill(); }, [&] { return small.ShowStill(); });
    bench::Compare(
        set, "64 by 64", bench::AtMost(1.1), [&] { return large.SetTiles(); }, [&] { return small.SetTiles(); });
}
