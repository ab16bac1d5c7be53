// A plugin's kind of asset, in a game.
#include "test.h"

#include <xg/runtime/plugin.h>
#include <xg/scene/held_assets.h>

#include "wind.h"

using namespace xg;
using fixture::Windy, fixture::WindMap;

namespace {

struct WindPlugin {
    Result<> Declare(Declarations& declare) {
        String extensions = ".wind";
        XG_TRY(declare.ReadSettings("windFiles", extensions));
        XG_TRY(declare.AddAssetKind<WindMap>({.name = "wind map", .extensions = extensions}));
        return declare.AddTypes<Windy>();
    }
};

} // namespace

XG_PLUGIN(wind_maps, WindPlugin)

namespace {

struct WindyProject : test::TempDir {
    WindyProject() {
        REQUIRE_OK(LinkModule(xg_module_entry_wind_maps));
        Write("project.json", R"({"plugins": ["wind_maps"], "startScene": "a.scene.json"})");
        Write("a.scene.json", R"({"version": 1, "entities": [{"components": {"Windy": {"map": "gale.wind"}}}]})");
        Write("assets/gale.wind", "strong");
    }
    Result<Engine> Open() const {
        return Engine::Create({.folder = Path(), .options = {.renderer = "none", .headless = true}});
    }
};

ecs::World& WorldOf(const Engine& engine) { return *engine.Scripts().GetSystem<ecs::World>(ScriptId::Root); }

} // namespace

TEST_CASE_FIXTURE(WindyProject, "a scene and a save name a plugin's asset, and the world holds it") {
    const std::string save = *this / "game.save";
    {
        Engine engine = UNWRAP(Open());
        CHECK(WorldOf(engine).Get<AssetLibrary>().LoadedCount() == 1);
        WorldOf(engine).Get<ecs::Entities>().ForEach([](Windy& windy) { windy.map = "breeze.wind"; });
        Write("assets/breeze.wind", "soft");
        REQUIRE_OK(engine.SaveGame(save));
    }
    Engine engine = UNWRAP(Open());
    REQUIRE_OK(engine.LoadGame(save));
    AssetRef<WindMap> named;
    WorldOf(engine).Get<ecs::Entities>().ForEach([&](const Windy& windy) { named = windy.map; });
    CHECK(UNWRAP(WorldOf(engine).Get<AssetLibrary>().Load(named))->strength == 4);
}

TEST_CASE_FIXTURE(WindyProject, "a kind belongs to the projects that list its plugin") {
    const PluginCatalog project = UNWRAP(PluginCatalog::Open(Path()));
    CHECK(project.AssetKinds().KindOfFile("a.wind") == kAssetKind<WindMap>);
    CHECK_FALSE(UNWRAP(PluginCatalog::Open()).AssetKinds().HasKind(kAssetKind<WindMap>));
}

TEST_CASE_FIXTURE(WindyProject, "a plugin that claims another's extension is one error") {
    Write("project.json", R"({"plugins": ["wind_maps"], "windFiles": ".hdr"})");
    CHECK_ERROR(Open(), Code::AlreadyExists,
                "the plugin wind_maps: the asset kind \"wind map\": the extension .hdr belongs to the asset kind "
                "\"environment\"");
}
