// A small project with the maps of tests/maps.
#pragma once

#include "test.h"

#include <xg/assets/image.h>
#include <xg/platform/file.h>
#include <xg/runtime/engine.h>
#include <xg/runtime/script_engine.h>
#include <xg/scene/names.h>
#include <xg/scene/scenes.h>
#include <xg/tiles.h>

namespace maps {

using namespace xg;

/// The six tiles of ground.png. The top left pixel of each is white, to show how it is turned.
inline constexpr uint32_t kTileColors[] = {0xff0000, 0x00ff00, 0x0000ff, 0xffff00, 0x00ffff, 0xff00ff};

inline std::string Sample(const std::string& name) {
    return test::ReadFile(test::SourceDir() + "/plugins/tiles/tests/maps/" + name);
}

inline std::string Changed(std::string text, const std::string& from, const std::string& to) {
    REQUIRE_MESSAGE(text.find(from) != std::string::npos, from);
    return text.replace(text.find(from), from.size(), to);
}

struct Project : test::TempDir {
    explicit Project(const std::string& settings = R"("startScene": "assets/maps/room.tmx")") {
        Write("project.json", R"({"name": "maps", "hosts": ["lua"], )" + settings + "}");
        for (const char* name : {"room.tmx", "hexes.tmj", "worlds.ldtk"}) WriteMap(name, Sample(name));
        Image sheet{96, 16};
        for (uint32_t y = 0; y < 16; ++y)
            for (uint32_t x = 0; x < 96; ++x)
                for (const int shift : {16, 8, 0, 24})
                    sheet.rgba.Push(
                        uint8_t(((y == 0 && x % 16 == 0 ? 0xffffff : kTileColors[x / 16]) | 0xff000000) >> shift));
        REQUIRE_OK(WritePng(*this / "assets/maps/ground.png", sheet));
        Write("scenes/foes/slime.scene.json",
              R"({"version": 1, "entities": [{"id": "slime", "components": {"Slime": {}}}]})");
        Write("scripts/types.lua", R"(
            xg.Component("Slime", { speed = xg.Field { 1.0, range = { 0, 50 } }, friend = xg.Field { type = "entity" },
                glow = xg.Color(), route = xg.Field { type = "xg.Vec2[]" }, skin = xg.Field { type = "asset<xg.Texture>" } })
            xg.Component("Loot", { gold = 0 }))");
    }

    std::string WriteMap(const std::string& name, const std::string& text) const {
        return Write("assets/maps/" + name, text);
    }
};

struct Game {
    explicit Game(const Project& project, RunOptions options = {}) : engine(Start(project, std::move(options))) {}

    static Engine Start(const Project& project, RunOptions options) {
        if (options.renderer.empty()) options.renderer = "none";
        options.headless = true;
        options.threads = 1;
        return UNWRAP(Engine::Create({.folder = project.Path(), .options = options}));
    }

    template <class T>
    T& Get() {
        return *engine.Scripts().GetSystem<T>(ScriptId::Root);
    }
    void Tick(int count = 1) {
        while (count-- > 0) REQUIRE_OK(engine.Tick());
    }
    Entity Layer(StringView name = "Ground") { return UNWRAP(tiles.Layer(name)); }
    uint32_t At(int32_t x, int32_t y) { return UNWRAP(tiles.Get(Layer(), x, y)); }
    Entity Object(StringView id) { return Get<Scenes>().Find({1}, id); }
    Vec2 PlaceOf(Entity entity) {
        const Vec3 position = Get<ecs::Entities>().Get<const Transform>(entity)->position;
        return {position.x, position.y};
    }
    /// A field of a script's component.
    template <class T>
    T Field(Entity entity, StringView component, StringView name) {
        const TypeSchema* type = Get<TypeRegistry>().Find(component);
        const void* value = xg_ecs_read(Get<ecs::World>().Id(), entity, &type->info);
        REQUIRE(value);
        const FieldDesc* field = type->desc->FindField(name);
        REQUIRE(field->type->size == sizeof(T));
        return *static_cast<const T*>(field->In(value));
    }

    Engine engine;
    Tiles& tiles = Get<Tiles>();
};

} // namespace maps
