// Maps in a running game: objects, state, colliders and paths.
#include "game.h"
#include "programs.h"

#include <xg/net.h>
#include <xg/physics2d.h>
#include <xg/platform/system.h>
#include <xg/reflect/snapshot.h>
#include <xg/runtime/plugin_catalog.h>

#include <algorithm>
#include <map>

using namespace maps;

TEST_CASE("an object becomes the prefab of its class, and its properties set fields") {
    const Project project;
    Game game(project);
    const Entity first = game.Object("4"), second = game.Object("5");
    CHECK(game.PlaceOf(first) == Vec2{16, -8});
    CHECK(game.PlaceOf(second) == Vec2{40, -16});
    CHECK(game.Field<float>(first, "Slime", "speed") == 7.5f);
    CHECK(game.Field<float>(second, "Slime", "speed") == 1);
    CHECK(game.Field<Entity>(first, "Slime", "friend") == second);
    CHECK(game.Field<Color>(first, "Slime", "glow") == Color::FromSrgb(0xff0000, 128.0f / 255));
    CHECK(game.Field<AssetRef<Texture>>(first, "Slime", "skin").Name() == "maps/ground.png");
    CHECK(game.Field<int32_t>(first, "Loot", "gold") == 12);
    const Span<const Vec2> route = game.Get<Pools>().Read(game.Field<List<Vec2>>(first, "Slime", "route"));
    REQUIRE(route.size() == 3);
    CHECK(route[2] == Vec2{24, -40});

    CHECK(UNWRAP(game.tiles.Property(first, "Loot.gold")).number == 12);
    CHECK(UNWRAP(game.tiles.Property(first, "friend")).entity == second);
    CHECK(UNWRAP(game.tiles.Property(game.Object("map"), "next")).text == "assets/maps/cellar.tmx");
    CHECK(!UNWRAP(game.tiles.Property(second, "speed")).found);
    CHECK(UNWRAP(game.tiles.TileProperty(game.Layer(), 4, "cost")).number == 9);
    CHECK_ERROR(game.Get<Scenes>().Save({1}), Code::Unsupported, "another program's file");
}

TEST_CASE("a property that its field cannot hold names the file, layer, object and field") {
    const Project project(R"("seed": 1)");
    project.WriteMap("room.tmx", Changed(Sample("room.tmx"), "7.5", "99"));
    project.WriteMap("typo.tmx", Changed(Sample("room.tmx"), "\"speed\"", "\"sped\""));
    Game game(project);
    CHECK_ERROR(game.Get<Scenes>().Load("assets/maps/room.tmx"), Code::InvalidData,
                R"(room.tmx: layer "Objects": object 4 (Slime): property "speed": Slime.speed: 99 is outside)");
    const test::LogCapture log;
    REQUIRE_OK(game.Get<Scenes>().Load("assets/maps/typo.tmx"));
    CHECK(log.Contains(R"("sped" sets no field; did you mean "speed"?)"));
}

TEST_CASE("LDtk's worlds, levels, IntGrids and references load, whole or in part") {
    const Project project(R"("startScene": "assets/maps/worlds.ldtk")");
    Game game(project);
    CHECK(game.PlaceOf(game.Object("b")) == Vec2{40, -8});
    CHECK(game.Field<Entity>(game.Object("a"), "Slime", "friend") == game.Object("b"));
    CHECK(game.Get<Pools>().Read(game.Field<List<Vec2>>(game.Object("a"), "Slime", "route"))[0] == Vec2{24, -8});
    CHECK(!game.Object("c"));
    const Entity east = UNWRAP(game.tiles.LayerAt("Cells", {50, -8}));
    CHECK(east == UNWRAP(game.tiles.Layer("Cells", game.Object("e"))));
    CHECK(UNWRAP(game.tiles.Describe(east, 1, 0)).type == "wall");
    CHECK(UNWRAP(game.tiles.Describe(game.Layer("Cells.tiles"), 0, 0)).flips == TileFlips::X);
    const TilePath path = UNWRAP(game.tiles.FindPath(game.Layer("Cells"), {8, -8}, {56, -8}));
    CHECK(!path.found); // it ends in the next level, before the wall
    CHECK(path.points.end()[-1] == Vec2{40, -8});

    Scenes& scenes = game.Get<Scenes>();
    CHECK(!scenes.Find(UNWRAP(scenes.Load("assets/maps/worlds.ldtk#West")), "b"));
    REQUIRE_OK(scenes.Load("assets/maps/worlds.ldtk#Under"));
    CHECK_ERROR(scenes.Load("assets/maps/worlds.ldtk#North"), Code::NotFound, "no level or world named \"North\"");
}

TEST_CASE("tiles follow a model through random changes, queries and restores") {
    const Project project(R"("startScene": "assets/maps/hexes.tmj")");
    Game game(project);
    using Model = std::map<std::pair<int32_t, int32_t>, uint32_t>;
    Model model = {{{-2, 0}, 1}, {{-1, 0}, 2}}, kept = model;
    Snapshot snapshot = UNWRAP(game.engine.Snapshots().Capture());
    Random random{7};
    const auto change = [&] {
        const int32_t x = int32_t(random.Below(9)) * 5 - 22, y = int32_t(random.Below(5)) * 9 - 18;
        REQUIRE_OK(game.tiles.Set(game.Layer(), x, y, model[{x, y}] = random.Below(4)));
        CHECK(game.At(x, y) == model[{x, y}]);
    };
    for (int step = 0; step < 400; ++step) {
        const uint32_t choice = random.Below(10);
        if (choice == 0) {
            snapshot = UNWRAP(game.engine.Snapshots().Capture());
            kept = model;
        } else if (choice == 1) {
            REQUIRE_OK(game.engine.Snapshots().Restore(snapshot));
            for (auto& [cell, tile] : model) tile = kept[cell];
        } else if (choice == 2) {
            game.Get<ecs::Entities>().ForEach([&](const TileLayer&) { change(); });
        } else if (choice == 3) {
            game.Tick();
        } else {
            change();
        }
        if (random.Below(2) == 0) continue;
        for (const auto& [cell, tile] : model) REQUIRE(game.At(cell.first, cell.second) == tile);
    }
    REQUIRE_OK(game.Get<Scenes>().Unload({1}));
    game.Tick();
    CHECK(game.Get<ecs::Entities>().Count() == 0);
}

TEST_CASE("a save keeps what play changed, and takes the rest from a patched map") {
    const Project project;
    const std::string save = project / "slot.save";
    uint64_t hash = 0;
    {
        Game game(project);
        CHECK_ERROR(game.tiles.Set(game.Layer(), 8, 0, 1), Code::InvalidArgument, "outside the layer \"Ground\"");
        CHECK_ERROR(game.tiles.Set(game.Layer(), 0, 0, 7), Code::InvalidArgument, "no tile with the number 7");
        REQUIRE_OK(game.tiles.Set(game.Layer(), 0, 0, UNWRAP(game.tiles.TileNamed(game.Layer(), "mud")), TileFlips::Y));
        REQUIRE_OK(game.tiles.Set(game.Layer(), 1, 4, 0));
        game.Get<ecs::Entities>().Destroy(game.Object("5"));
        game.Tick();
        hash = UNWRAP(game.engine.StateHash());
        REQUIRE_OK(game.engine.SaveGame(save));
    }
    CHECK(UNWRAP(Game(project, {.load = StringView(save)}).engine.StateHash()) == hash);

    // A new tileset comes first, so the old tiles have other numbers.
    std::string patched = Changed(Sample("room.tmx"), R"(<tileset firstgid="1")",
                                  R"(<tileset firstgid="1" name="new" tilewidth="16" tileheight="16">
                                     <image source="ground.png"/></tileset><tileset firstgid="7")");
    patched =
        Changed(Changed(patched, "7.5", "9"), "<object id=\"6\"", R"(<object id="9" type="Slime"/><object id="6")");
    project.WriteMap("room.tmx", Changed(patched, "1,1,1,1,1,1,1,1", "7,7,8,7,7,7,7,7"));
    Game game(project, {.load = StringView(save)});
    CHECK(game.At(0, 0) == 10);
    CHECK(UNWRAP(game.tiles.Describe(game.Layer(), 0, 0)).flips == TileFlips::Y);
    CHECK(game.At(1, 4) == 0);
    CHECK(game.At(2, 4) == 8);
    CHECK(game.Field<float>(game.Object("4"), "Slime", "speed") == 9);
    CHECK(!game.Object("5"));
    CHECK(game.Object("9"));
}

TEST_CASE("a map reloads while the game runs") {
    const Project project(R"("startScene": "assets/maps/room.tmx", "physics2d": {"enabled": true})");
    Game game(project, {.watch = true, .ticks = 1});
    const Entity crate =
        game.Get<ecs::Entities>().Create(Transform{{8, -60, 0}}, Collider2D{.size = {8, 8}}, RigidBody2D{});
    game.Tick(90);
    REQUIRE(!game.Get<Physics2D>().IsAwake(crate));
    REQUIRE_OK(game.tiles.Set(game.Layer(), 0, 0, 4));
    project.WriteMap("room.tmx",
                     Changed(Changed(Sample("room.tmx"), "7.5", "9"), "1,1,1,1,1,1,1,1", "4,1,1,1,1,1,1,1"));
    for (const double end = NowSeconds() + 20; game.Field<float>(game.Object("4"), "Slime", "speed") != 9;) {
        REQUIRE(NowSeconds() < end);
        REQUIRE_OK(game.engine.Run());
    }
    CHECK(game.At(0, 4) == 4);
    CHECK(game.At(0, 0) == 4);
    game.Tick(30);
    CHECK(game.PlaceOf(crate).y < -100); // its floor has gone
}

TEST_CASE("a body keeps to the map's floor when a script reloads") {
    const Project project(R"("startScene": "assets/maps/room.tmx", "physics2d": {"enabled": true},
                             "modules": [{"type": "Pusher"}])");
    const std::string script = R"(
        local Pushed = xg.Component("Pushed", { first = 0 })
        local bodies = xg.entities:Query(xg.RigidBody2D)
        local Pusher = xg.Module("Pusher")
        function Pusher:Update() bodies:Each(function(body) body.velocity.x = 0 end) end)";
    project.Write("scripts/pusher.lua", script);
    Game game(project, {.watch = true, .ticks = 1});
    ecs::Entities& entities = game.Get<ecs::Entities>();
    const Entity crate = entities.Create(Transform{{8, -60, 0}}, Collider2D{.size = {8, 8}}, RigidBody2D{});
    game.Tick(10);
    project.Write("scripts/pusher.lua",
                  Changed(Changed(script, "x = 0", "x = 30"), "first = 0", "first = 0, more = 1"));
    for (const double end = NowSeconds() + 20; game.PlaceOf(crate).x < 8.2f;) {
        REQUIRE(NowSeconds() < end);
        REQUIRE_OK(game.engine.Run());
        game.Tick();
    }
    game.Tick(60);
    CHECK(game.PlaceOf(crate).x > 25);
    CHECK(game.PlaceOf(crate).y == doctest::Approx(-60).epsilon(0.01));
}

TEST_CASE("the editor's overlays outline a map's shapes and a mirrored collider") {
    const Project project(R"("startScene": "assets/maps/room.tmx", "physics2d": {"enabled": true})");
    Game game(project);
    game.Get<ecs::Entities>().Create(Transform{{200, 0, 0}, {}, {-1, 1, 1}}, Collider2D{.offset = {20, 0}});
    game.Tick();
    const auto reaches = [&](const String& overlay, Vec3 corner) {
        DebugDraw lines;
        const OverlayFrame frame{.world = game.Get<ecs::World>().Id(), .lines = &lines};
        REQUIRE_OK(PluginCatalog(game.engine).DrawOverlays(frame, {overlay}));
        return std::ranges::any_of(lines.vertices,
                                   [&](const auto& vertex) { return Distance(vertex.position, corner) < 0.01f; });
    };
    CHECK(reaches("Tile maps", {96, -48, 0})); // the top of the flipped slope
    CHECK(reaches("Tile maps", {24, -40, 0})); // the end of an object's line
    CHECK(reaches("Colliders", {96, -48, 0}));
    CHECK(reaches("Colliders", {172, 8, 0}));
    CHECK(!reaches("Colliders", {228, 8, 0}));
}

TEST_CASE("tile changes reach a client, which cannot make its own") {
    const Project project(
        R"("startScene": "assets/maps/hexes.tmj", "network": {"enabled": true, "interestRadius": 5})");
    const RunOptions options{
        .net = {.link = {.delay = 0.03f, .loss = 0.1f}, .tokenFolder = StringView(project / "tokens")}};
    MemoryNetwork wires;
    Game server(project, options), client(project, options);
    // More than one entity could hold, and before the client joins.
    for (int32_t cell = 0; cell < 80 * 80; ++cell)
        REQUIRE_OK(server.tiles.Set(server.Layer(), cell % 80, cell / 80, 1 + cell % 5));
    REQUIRE_OK(server.Get<Network>().HostOn(wires.ServerEnd()));
    REQUIRE_OK(client.Get<Network>().ConnectThrough(wires.ClientEnd()));
    for (int tick = 0; tick < 400; ++tick) {
        if (tick == 300) REQUIRE_OK(server.tiles.Set(server.Layer(), 3, 3, 0));
        if (tick == 300) REQUIRE_OK(client.tiles.Set(client.Layer(), -50, 0, 1));
        server.Tick();
        client.Tick();
    }
    for (int32_t cell = 0; cell < 80 * 80; ++cell)
        REQUIRE(client.At(cell % 80, cell / 80) == server.At(cell % 80, cell / 80));
    CHECK(client.At(-50, 0) == 0);
    CHECK(client.Object("1"));
}

TEST_CASE("tiles are solid, one-way or triggers, and their colliders follow changes and restores") {
    const Project project(R"("startScene": "assets/maps/room.tmx", "physics2d": {"enabled": true})");
    Game game(project);
    ecs::Entities& entities = game.Get<ecs::Entities>();
    Physics2D& physics = game.Get<Physics2D>();
    const auto floorAt = [&](float x) { return physics.CastRay({x, -10}, {0, -200}); };
    const Entity crate = entities.Create(Transform{{8, -50, 0}}, Collider2D{.size = {8, 8}}, RigidBody2D{});
    const Entity hero =
        entities.Create(Transform{{24, -64, 0}}, Character2D{.size = {6, 20}, .stepHeight = 0, .move = {60, 0}});
    std::string entered;
    for (int tick = 0; tick < 120; ++tick) {
        game.Tick();
        if (tick == 59) entities.Get<Character2D>(hero)->move = {};
        for (const Contact2D& contact : physics.Contacts())
            if (const TileTrigger* trigger = entities.Get<const TileTrigger>(contact.Other(hero)))
                entered = std::string(game.Get<Pools>().Read(trigger->name));
    }
    CHECK(game.PlaceOf(hero).x == doctest::Approx(84).epsilon(0.01)); // under the one-way tile, and over each seam
    CHECK(entered == "ladder");
    CHECK(floorAt(40).point.y == doctest::Approx(-32));
    CHECK(floorAt(100).point.y == doctest::Approx(-52)); // the slope is flipped
    CHECK(game.PlaceOf(crate).y == doctest::Approx(-60).epsilon(0.02));

    const Snapshot before = UNWRAP(game.engine.Snapshots().Capture());
    const auto dig = [&] {
        REQUIRE_OK(game.tiles.Set(game.Layer(), 0, 4, 0));
        CHECK(!floorAt(1));
        game.Tick(30);
        CHECK(game.PlaceOf(crate).y < -100);
        return UNWRAP(game.engine.StateHash());
    };
    const uint64_t hash = dig();
    REQUIRE_OK(game.engine.Snapshots().Restore(before));
    CHECK(dig() == hash);
    REQUIRE_OK(game.engine.Snapshots().Restore(before));
    game.Tick();
    CHECK(floorAt(1).point.y == doctest::Approx(-64));
}

TEST_CASE("a prefab's collider takes each object's shape, and a marked point leaves a solid tile whole") {
    const Project project(R"("startScene": "assets/maps/zones.tmx", "physics2d": {"enabled": true})");
    project.Write("scenes/zone.scene.json", R"({"version": 1, "entities": [{"id": "zone", "components": {
        "Transform": {}, "MapObject": {"fitsCollider": true}, "Collider2D": {}}}]})");
    project.WriteMap("zones.tmx", R"(<map width="1" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="ground.png"/>
         <tile id="0" type="solid"><objectgroup><object id="1" x="8" y="8"><point/></object></objectgroup></tile></tileset>
        <layer><data encoding="csv">1</data></layer><objectgroup>
         <object id="1" type="Zone" x="100" y="10" width="40" height="6" rotation="90"/>
         <object id="2" type="Zone" x="200" y="20" width="30" height="30"><ellipse/></object>
         <object id="3" type="Zone" x="300" y="40"><polygon points="0,0 40,0 40,-20"/></object>
        </objectgroup></map>)");
    Game game(project);
    game.Tick();
    for (const Vec2 top : {Vec2{8, 0}, Vec2{97, -10}, Vec2{215, -20}, Vec2{320, -30}}) {
        const PhysicsHit2D hit = game.Get<Physics2D>().CastRay({top.x, 50}, {0, -200});
        CHECK((hit && Distance(hit.point, top) < 0.1f));
    }
}

TEST_CASE("a layer that sorts by height covers the sprites that stand behind its tiles") {
    const Project project(R"("startScene": "scenes/wood.scene.json")");
    project.WriteMap("wood.tmx", R"(<map width="2" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="ground.png"/></tileset>
        <layer><properties><property name="order" type="int" value="0"/>
         <property name="sortByHeight" type="bool" value="true"/></properties><data encoding="csv">1,1</data></layer></map>)");
    const std::string sprite = R"(, 0]}, "SpriteRenderer": {"region": {"width": 8, "height": 16}, "pivot": [0.5, 0],
        "sortByHeight": true}}})";
    project.Write("scenes/wood.scene.json", R"({"version": 1, "entities": [
        {"id": "wood", "prefab": "assets/maps/wood.tmx"},
        {"id": "behind", "components": {"Transform": {"position": [8, -14)" +
                                                sprite + R"(,
        {"id": "before", "components": {"Transform": {"position": [24, -18)" +
                                                sprite + "]}");
    const test::Run run = test::RunXge(
        {"run", project.Path(), "--headless", "--ticks", "1", "--size", "64x64", "--screenshot", project / "a.png"},
        {.environment = {"XGE_SOFTWARE_DRIVER=1"}});
    REQUIRE_STATUS(run, 0);
    const Image image = UNWRAP(ReadPng(project / "a.png"));
    CHECK(image.Pixel(40, 31)[1] == 255);
    CHECK(image.Pixel(40, 40)[1] == 0);
    CHECK(image.Pixel(56, 40)[1] == 255);
}

TEST_CASE("solid tiles shade what is behind them, and their seams shade nothing") {
    const Project project(R"("startScene": "scenes/night.scene.json")");
    // Two rows of rock cross from one chunk into the next, and a third of mud lies below them.
    std::string cells;
    for (const char* tile : {"0,", "1,", "1,", "2,"})
        for (int column = 0; column < 32; ++column) cells += tile;
    cells.pop_back();
    project.WriteMap("wall.tmx", R"(<map orientation="orthogonal" width="32" height="4" tilewidth="16" tileheight="16">
        <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="ground.png"/>
         <tile id="0" type="solid"/></tileset>
        <layer><data encoding="csv">)" +
                                     cells + "</data></layer></map>");
    project.Write("scenes/night.scene.json", R"({"version": 1, "entities": [
        {"id": "wall", "prefab": "assets/maps/wall.tmx"},
        {"id": "camera", "components": {"Transform": {"position": [256, -32, 0]}, "Camera2D": {}}},
        {"id": "lamp", "components": {"Transform": {"position": [226, -8, 0]}, "Light2D": {"radius": 400},
                                      "AmbientLight2D": {"color": [0, 0, 0]}}}]})");
    const test::Run run = test::RunXge(
        {"run", project.Path(), "--headless", "--ticks", "1", "--size", "64x64", "--screenshot", project / "a.png"},
        {.environment = {"XGE_SOFTWARE_DRIVER=1"}});
    REQUIRE_STATUS(run, 0);
    const Image image = UNWRAP(ReadPng(project / "a.png"));
    CHECK(image.Pixel(40, 40)[0] > 200);
    CHECK(image.Pixel(40, 58)[1] == 0);
}

TEST_CASE("on every grid, a path costs what a flood over touching cells finds") {
    constexpr int32_t kSide = 9;
    const Project project(R"("seed": 1)");
    Game game(project);
    Random random{3};
    int number = 0;
    for (const std::string grid : {R"("orthogonal")", R"("isometric")", R"("staggered" staggeraxis="y")",
                                   R"("staggered" staggeraxis="x" staggerindex="even")",
                                   R"("hexagonal" hexsidelength="8" staggeraxis="y" staggerindex="even")",
                                   R"("hexagonal" hexsidelength="8" staggeraxis="x")"}) {
        CAPTURE(grid);
        std::string cells = "0";
        for (int cell = 1; cell < kSide * kSide; ++cell) cells += "," + std::to_string(random.Below(6));
        const std::string name = "grid" + std::to_string(++number) + ".tmx";
        project.WriteMap(name, "<map orientation=" + grid + R"( width="9" height="9" tilewidth="16" tileheight="16">
            <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="ground.png"/><tile id="0" type="Wall"/>
            <tile id="1"><properties><property name="cost" type="float" value="3"/></properties></tile></tileset>
            <layer name="Ground"><data encoding="csv">)" +
                                   cells + "</data></layer></map>");
        const SceneId scene = UNWRAP(game.Get<Scenes>().Load("assets/maps/" + name));
        const Entity layer = game.Layer();
        const auto middle = [&](int cell) { return UNWRAP(game.tiles.CenterOf(layer, cell % kSide, cell / kSide)); };
        // Cells that share a side are 16 pixels apart or less, and as diamonds less than that.
        const float reach = number >= 2 && number <= 4 ? 12 : 16.5f;
        std::vector<float> best(kSide * kSide, kInfinity);
        best[0] = 0;
        for (int round = 0; round < 30; ++round) {
            for (int to = 0; to < kSide * kSide; ++to) {
                const uint32_t tile = game.At(to % kSide, to / kSide);
                for (int from = Max(to - 10, 0); from < Min(to + 11, kSide * kSide) && tile != 1; ++from)
                    if (Distance(middle(from), middle(to)) < reach)
                        best[to] = Min(best[to], best[from] + (tile == 2 ? 3 : 1));
            }
        }
        for (int to = 0; to < kSide * kSide; ++to) {
            const TileCell cell = UNWRAP(game.tiles.CellAt(layer, middle(to) + Vec2{3, -4}));
            CHECK(cell.y * kSide + cell.x == to);
            const TilePath path = UNWRAP(game.tiles.FindPath(layer, middle(0), middle(to)));
            CHECK((path.found ? path.cost : kInfinity) == best[to]);
            const TilePath across = UNWRAP(game.tiles.FindPath(layer, middle(0), middle(to), {.diagonal = true}));
            CHECK(across.found == path.found);
            if (path.found) CHECK(across.cost <= path.cost);
        }
        REQUIRE_OK(game.Get<Scenes>().Unload(scene));
    }
}
