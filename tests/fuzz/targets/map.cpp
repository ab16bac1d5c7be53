#include "fuzz.h"

#include <xg/assets/image.h>
#include <xg/platform/path.h>
#include <xg/runtime/engine.h>
#include <xg/runtime/script_engine.h>
#include <xg/scene/scenes.h>
#include <xg/tiles.h>

namespace fuzz {

/// Imports the input as TMX, Tiled's JSON or LDtk, and plays what loads.
void FuzzMap(Bytes input) {
    const String folder = ParentPath(Scratch("fuzz.tilemap", input));
    static const uint8_t kClear[96 * 16 * 4] = {};
    XG_ASSERT(WritePng(JoinPath(folder, "ground.png"), {96, 16, kClear}), "the picture was not written");
    const ProjectConfig config{.settings = {{"physics2d", R"({"enabled": true})"}}};
    const RunOptions options{.renderer = "none", .headless = true, .threads = 1, .discardSaves = true};
    Engine engine = *Engine::Create({.folder = folder, .assets = "", .config = &config, .options = options});
    ecs::Entities& entities = *engine.Scripts().GetSystem<ecs::Entities>(ScriptId::Root);
    if (!engine.Scripts().GetSystem<Scenes>(ScriptId::Root)->Load("fuzz.tilemap")) {
        XG_ASSERT(entities.Count() == 0, "a map that failed to load left entities");
        return;
    }
    Tiles tiles(entities.Id());
    entities.ForEach([&](Entity layer, const TileLayer&) {
        if (tiles.Set(layer, 0, 0, 1)) XG_ASSERT(*tiles.Get(layer, 0, 0) == 1, "a tile that was set is not there");
        (void)tiles.FindPath(layer, {8, -8}, {100, -60}, {.diagonal = true, .maxCells = 200});
    });
    XG_ASSERT(engine.Tick(), "a map stopped the game");
}

} // namespace fuzz
