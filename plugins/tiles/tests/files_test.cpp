// Reading maps and drawing them, through the xge command.
#include "game.h"
#include "programs.h"

#include <xg/runtime/loading.h>

#include <sstream>

using namespace maps;

namespace {

uint32_t ColorAt(const Image& image, uint32_t x, uint32_t y) {
    const uint8_t* pixel = image.Pixel(x, y);
    return uint32_t{pixel[0]} << 16 | uint32_t{pixel[1]} << 8 | pixel[2];
}

Image View(const std::string& map, const std::string& ticks = "1") {
    const test::TempDir folder;
    const test::Run run =
        test::RunXge({"view", map, "--headless", "--ticks", ticks, "--screenshot", folder / "map.png"});
    REQUIRE_STATUS(run, 0);
    return UNWRAP(ReadPng(folder / "map.png"));
}

} // namespace

TEST_CASE("real maps have the counts of their table, and look as Tiled draws them") {
    if (test::MoreFilesDir().empty()) SKIP("XGE_TEST_MORE_FILES is not set");
    const std::string folder = test::MoreFilesDir() + "/tiled/";
    std::istringstream table(test::ReadFile(folder + "maps.tsv"));
    std::string file, tiles, objects, skipped;
    std::getline(table, skipped);
    while (table >> file >> skipped >> skipped >> skipped >> skipped >> skipped >> tiles >> objects &&
           std::getline(table, skipped)) {
        CAPTURE(file);
        const test::Run run = test::RunXge({"inspect", folder + file, "--json"});
        CHECK_MESSAGE(run.Said("\"tiles\": " + tiles + ",\n  \"objects\": " + objects + ","), run.out, run.err);

        const Image reference = UNWRAP(ReadPng(folder + file.substr(0, file.rfind('.')) + ".reference.png"));
        if (reference.width > 2600 && !std::getenv("XGE_TEST_LONG")) continue;
        const Image drawn = View(folder + file);
        REQUIRE((drawn.width == reference.width && drawn.height == reference.height));
        size_t wrong = 0;
        for (size_t at = 0; at < drawn.rgba.size(); at += 4) {
            const auto differs = [&](size_t channel) {
                return std::abs(reference.rgba[at + channel] * reference.rgba[at + 3] / 255 -
                                drawn.rgba[at + channel]) > 8;
            };
            wrong += differs(0) || differs(1) || differs(2);
        }
        // The reference has the outlines of objects, which are filled a little.
        const double share = double(wrong) / (double(drawn.width) * drawn.height);
        CHECK(share <= (objects == "0" ? 0 : 0.2));
    }
    const test::Run ldtk = test::RunXge({"inspect", test::MoreFilesDir() + "/ldtk/SeparateLevelFiles.ldtk"});
    CHECK_MESSAGE(ldtk.Said("levels: 3"), ldtk.out, ldtk.err);
}

TEST_CASE("flips, alignment, templates, colour keys, tints and sub-rectangles are drawn as Tiled does") {
    const Project project;
    project.Write("assets/sets/icons.tsj", R"({"type": "tileset", "name": "icons", "objectalignment": "center",
        "tiles": [{"id": 7, "image": "../maps/ground.png", "x": 32, "y": 0, "width": 16, "height": 8}]})");
    project.Write("assets/sets/icon.tj", R"({"type": "template", "tileset": {"firstgid": 1, "source": "icons.tsj"},
        "object": {"gid": 8, "width": 16, "height": 8, "rotation": 90}})");
    const Image drawn = View(project.WriteMap("look.tmx", R"(
        <map orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="16">
         <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="GROUND.png" trans="00ff00"/></tileset>
         <layer><data><tile gid="2147483649"/><tile gid="1610612737"/><tile gid="2"/><tile/><tile/><tile/><tile/><tile/></data></layer>
         <group tintcolor="#00ffff" opacity="0.5" offsetx="8"><layer offsetx="-8"><data encoding="csv">0,0,0,4,0,0,0,0</data></layer></group>
         <objectgroup><object id="1" template="../sets/icon.tj" x="24" y="24"/></objectgroup>
        </map>)"));
    CHECK(ColorAt(drawn, 15, 0) == 0xffffff);
    CHECK(ColorAt(drawn, 0, 0) == kTileColors[0]);
    CHECK(ColorAt(drawn, 16, 15) == 0xffffff); // turned left
    CHECK(ColorAt(drawn, 40, 8) == 0);
    CHECK((ColorAt(drawn, 56, 8) == 0x008000 || ColorAt(drawn, 56, 8) == 0x007f00));
    CHECK(ColorAt(drawn, 27, 16) == 0xffffff);
    CHECK(ColorAt(drawn, 20, 31) == kTileColors[2]);
    CHECK(ColorAt(drawn, 19, 24) == 0);

    const Image stacked = View(project / "assets/maps/worlds.ldtk");
    CHECK(((ColorAt(stacked, 8, 8) + 0x010100) & 0xf0f0ff) == 0x808000);
    CHECK(ColorAt(stacked, 56, 8) == 0xffffff);
}

TEST_CASE("an animated tile shows its next frame in time") {
    const Project project;
    const std::string map = project.WriteMap("clock.tmx", R"(
        <map width="1" height="1" tilewidth="16" tileheight="16">
         <tileset tilewidth="16" tileheight="16"><image source="ground.png"/><tile id="0">
          <animation><frame tileid="1" duration="100"/><frame tileid="2" duration="100000"/></animation>
         </tile></tileset>
         <layer><data encoding="csv">1</data></layer>
        </map>)");
    CHECK(ColorAt(View(map), 8, 8) == kTileColors[1]);
    CHECK(ColorAt(View(map, "30"), 8, 8) == kTileColors[2]);
}

TEST_CASE("JSON from before Tiled 1.2 keeps the properties of its tiles, and their types") {
    const Project project(R"("startScene": "assets/maps/old.json")");
    project.WriteMap("old.json", R"({"version": 1, "width": 2, "height": 1, "tilewidth": 16, "tileheight": 16,
        "properties": {"next": "two.json"}, "propertytypes": {"next": "file"},
        "tilesets": [{"firstgid": 1, "image": "ground.png", "tilewidth": 16, "tileheight": 16,
                      "tiles": {"0": {"type": "rock"}}, "tileproperties": {"0": {"cost": 2}, "1": {"cost": 9}}}],
        "layers": [{"type": "tilelayer", "name": "Ground", "data": [1, 2]}]})");
    Game game(project);
    game.Tick();
    CHECK(UNWRAP(game.tiles.TileProperty(game.Layer(), 1, "cost")).number == 2);
    CHECK(UNWRAP(game.tiles.TileProperty(game.Layer(), 2, "cost")).number == 9);
    CHECK(UNWRAP(game.tiles.Property(game.Object("map"), "next")).text == "assets/maps/two.json");
}

TEST_CASE("an entity of LDtk 0.9 shows its tile, and a PNG stands in for an Aseprite file") {
    const Project project;
    project.WriteMap("ground.aseprite", "not a picture");
    std::string text = Changed(Sample("worlds.ldtk"), "ground.png", "ground.aseprite");
    text = Changed(text, R"("iid": "b",)", R"("iid": "b", "__tile": {"tilesetUid": 1, "srcRect": [48, 0, 16, 16]},)");
    CHECK(ColorAt(View(project.WriteMap("old.ldtk", text)), 40, 8) == kTileColors[3]);
}

TEST_CASE("an entity of LDtk repeats, slices, covers or fits its box as its definition says") {
    const Project project;
    std::string definitions, entities;
    int row = 0;
    // Each shows two tiles, red and then green, in a row of its own.
    for (const char* mode : {"Repeat", "NineSlice", "Cover", "FitInside", "FullSizeCropped"}) {
        const char* comma = row == 0 ? "" : ",";
        definitions +=
            Format(R"({}{{"uid": {}, "tileRenderMode": "{}", "nineSliceBorders": [2, 12, 2, 4]}})", comma, row, mode)
                .c_str();
        const int width = row == 4 ? 16 : 64;
        entities += Format(R"({}{{"defUid": {}, "px": [64, {}], "__pivot": [1, 0], "width": {}, "height": 16,
            "__tile": {{"tilesetUid": 9, "x": 0, "y": 0, "w": 32, "h": 16}}}})",
                           comma, row, 16 * row, width)
                        .c_str();
        ++row;
    }
    const Image drawn = View(project.WriteMap("fills.ldtk", R"({"jsonVersion": "1.5.3", "defs": {"tilesets": [
        {"uid": 9, "relPath": "ground.png", "pxWid": 96, "pxHei": 16, "tileGridSize": 16}], "entities": [)" +
                                                                definitions + R"(]},
        "levels": [{"pxWid": 64, "pxHei": 80, "layerInstances": [{"__type": "Entities", "iid": "a", "__cWid": 4,
        "__cHei": 5, "__gridSize": 16, "entityInstances": [)" + entities +
                                                                "]}]}]}"));
    const auto rowAt = [&](uint32_t y) {
        std::string letters;
        for (uint32_t x = 2; x < 64; x += 4) {
            const uint32_t color = ColorAt(drawn, x, y);
            letters += color == kTileColors[0] ? 'r' : color == kTileColors[1] ? 'g' : '.';
        }
        return letters;
    };
    CHECK(rowAt(8) == "rrrrggggrrrrgggg");
    CHECK(rowAt(24) == "rrrrgrrrgrrrgggg");
    CHECK(rowAt(40) == "rrrrrrrrgggggggg");
    CHECK(ColorAt(drawn, 0, 33) != kTileColors[0]); // the white corner is twice as tall, too
    CHECK(rowAt(56) == "........rrrrgggg");
    CHECK(rowAt(72) == "............gggg");
}

TEST_CASE("a broken map names its file, layer and cause") {
    const Project project;
    const std::string room = Sample("room.tmx"), hexes = Sample("hexes.tmj"), worlds = Sample("worlds.ldtk");
    const std::string faults[][3] = {
        {"a.tmx", Changed(room, "1,1,1,1,1,1,1,1", "1,1"),
         R"(layer "Ground": its data has 34 cells, and its size needs 40)"},
        {"b.tmx", Changed(room, "0,0,2,", "0,0,77,"),
         R"(layer "Ground": cell 2, 2 has the tile 77, which no tileset has)"},
        {"c.tmx", Changed(room, "0,0,2,", "0,0,x,"), R"(layer "Ground": item 19 of its data, "x", is not)"},
        {"d.tmx", Changed(room, "</layer>", ""), "line 50, column 3: not valid XML"},
        {"e.tmx", Changed(room, "name=\"ground\"", "source=\"gone.tsx\""), "tileset gone.tsx: the file is not there"},
        {"f.tmx", Changed(room, "16,0 16,8", "16"),
         R"(layer "Things": layer "Objects": object 6: "16" is not a point)"},
        {"g.tmx", Changed(room, R"("Ground" width="8" height="5")", R"("Ground" width="9000" height="9000")"),
         R"(layer "Ground": 9000 by 9000 cells are past the limit)"},
        {"h.json", Changed(hexes, R"("encoding")", R"("compression": "zlib", "encoding")"),
         R"(layer "Ground": chunk -2, 0: its compressed data is damaged)"},
        {"i.ldtk", Changed(worlds, "[0, 1]", "[0, 5]"), R"(level "East": layer "Cells": cell 1, 0 has a value)"},
        {"j.ldtk", Changed(worlds, "1.5.3", "0.7.2"), "it is from LDtk 0.7.2; open it in 0.8 or later"},
        {"k.tmx",
         Changed(Changed(room, R"(ground.png" width="96" height="16")", R"(gone.png")"),
                 R"(<frame tileid="0" duration="500"/><frame tileid="1" duration="500"/>)", ""),
         R"(layer "Ground": cell 7, 0 has the tile 6, which no tileset has; the picture gone.png is not there)"},
        {"l.tsx", "<tileset/>", "a tileset, a template or a level's file is read only through a map"}};
    for (const auto& [name, text, message] : faults) {
        const test::Run run = test::RunXge({"inspect", project.WriteMap(name, text)});
        CHECK_STATUS(run, 1);
        CHECK_MESSAGE(run.Said(name + ": " + message), run.err);
    }
    const test::Run checked = test::RunXge({"check", project.Path()});
    CHECK_STATUS(checked, 1);
    CHECK(checked.Said("i.ldtk: " + faults[8][2]));
}

TEST_CASE("a map reads the same in UTF-16, and from its cooked form alone") {
    const Project project;
    std::string wide = "\xff\xfe";
    for (const char c : Sample("hexes.tmj")) wide += c == '\n' ? std::string("\r\0\n\0", 4) : std::string{c, '\0'};
    CHECK(test::RunXge({"inspect", project.WriteMap("wide.json", wide)}).Said("tiles: 2\nobjects: 1"));

    const test::Run cooked = test::RunXge({"cook", project / "assets", "--out", project / "cooked"});
    REQUIRE_STATUS(cooked, 0);
    REQUIRE_OK(RemovePath(project / "assets"));
    REQUIRE_OK(RenamePath(project / "cooked", project / "assets"));
    Game game(project);
    CHECK(game.At(2, 2) == 2);
    REQUIRE_OK(game.Get<SceneLoader>().Request("assets/maps/worlds.ldtk#West"));
    REQUIRE_OK(game.Get<SceneLoader>().Enter("assets/maps/worlds.ldtk#West"));
    CHECK(game.Layer("Cells"));
}
