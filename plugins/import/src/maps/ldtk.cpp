// LDtk's projects. The file holds the tiles that auto-layers placed, so their rules are not read.
#include "builder.h"
#include "maps.h"

#include <algorithm>
#include <tuple>

namespace xg::importer::maps {
namespace {

using Kind = MapPropertyKind;

Vec2 PairOf(const Element& source, const char* key) { return {source.NumberAt(key, 0), source.NumberAt(key, 1)}; }
int64_t UidOf(const Element& source, const char* key) { return source.Whole(key, -1, INT32_MAX, -1); }
uint16_t SideOf(float pixels) { return static_cast<uint16_t>(Clamp(pixels + 0.5f, 0.0f, float{kMaxTextureSize})); }
MapProperty NumberNamed(const char* name, double number) {
    return {.name = name, .kind = Kind::Number, .number = number};
}

/// Where the cells that a field's points count in lie.
struct PointSpace {
    Vec2 corner;
    float cell = 16;
};

class LdtkReader {
public:
    explicit LdtkReader(Builder& into) : builder(into), map(into.map) {}

    void Read(const Element& root) {
        const Element definitions = root["defs"];
        if (!definitions) Refuse(Code::InvalidData, "it is not a project of LDtk: \"defs\" is missing");
        const std::string version = root.Text("jsonVersion");
        if (version.starts_with("0.") && version.find('.', 2) == 3 && version[2] < '8')
            Refuse(Code::Unsupported, "it is from LDtk {}; open it in 0.8 or later, and save it", version);
        defaultCell = root.Number("defaultGridSize", 16);
        for (const Element& tileset : definitions.All("tilesets"))
            Within(Format("tileset \"{}\"", tileset.Text("identifier")), [&] { ReadTileset(tileset); });
        for (const Element& layer : definitions.All("layers")) layerDefinitions[UidOf(layer, "uid")] = layer;
        for (const Element& entity : definitions.All("entities")) entityDefinitions[UidOf(entity, "uid")] = entity;
        // Entities show any region of a tileset, so those become tiles of one more.
        map.tilesets.Push({.name = "entities' pictures", .firstTile = nextTile});

        ReadWorld(root, "World");
        for (const Element& world : root.All("worlds")) ReadWorld(world, world.Text("identifier"));
        map.editor = "LDtk";
    }

private:
    void ReadTileset(const Element& source) {
        if (map.tilesets.size() == kMaxTilesets)
            Refuse(Code::LimitExceeded, "a map has at most {} tilesets", kMaxTilesets);
        const std::string path = PathFrom({}, source.Text("relPath"));
        if (path.empty()) return; // the editor's own icons
        const MapRegion picture = builder.AddPicture(path, {source.Number("pxWid", 0), source.Number("pxHei", 0)});
        const auto side = static_cast<uint16_t>(source.Whole("tileGridSize", 1, kMaxTextureSize));
        const auto padding = static_cast<uint16_t>(source.Whole("padding", 0, kMaxTextureSize, 0));
        MapTileset tileset{.name = StringView(source.Text("identifier")), .firstTile = nextTile};
        tileset.spacing = static_cast<uint32_t>(source.Whole("spacing", 0, kMaxTextureSize, 0));
        tileset.first = {picture.picture, padding, padding, side, side};
        // LDtk counts a tile that the picture's edge cuts.
        const auto fitting = [&](const char* key, float pixels) {
            const float counted = Ceil(Max(pixels - 2 * padding, 1.0f) / static_cast<float>(side + tileset.spacing));
            return static_cast<uint32_t>(source.Whole(key, 0, kMaxTextureSize, static_cast<int64_t>(counted)));
        };
        tileset.columns = Max(fitting("__cWid", picture.width), 1u);
        tileset.count = tileset.columns * fitting("__cHei", picture.height);
        nextTile += tileset.count;
        if (nextTile > kTileNumberMask / 2) Refuse(Code::LimitExceeded, "the tilesets have too many tiles");

        std::map<uint32_t, MapTile> tiles;
        for (const Element& tag : source.All("enumTags"))
            for (const Element& id : tag.All("tileIds"))
                if (id.json && id.json->IsUint())
                    tiles[id.json->GetUint()].tags.Push(StringView(tag.Text("enumValueId")));
        for (const Element& custom : source.All("customData"))
            tiles[static_cast<uint32_t>(custom.Whole("tileId", 0, INT32_MAX))].properties = {
                {.name = "data", .kind = Kind::Text, .text = StringView(custom.Text("data"))}};
        for (auto& [id, tile] : tiles) tileset.tiles.Push(std::move(tile)).id = id;
        tilesetOfUid[UidOf(source, "uid")] = map.tilesets.size();
        map.tilesets.Push(std::move(tileset));
    }

    const MapTileset* TilesetOf(const Element& source, const char* key) const {
        const auto found = tilesetOfUid.find(UidOf(source, key));
        return found == tilesetOfUid.end() ? nullptr : &map.tilesets[found->second];
    }

    void ReadWorld(const Element& world, const std::string& name) {
        struct Placed {
            Element source;
            Vec2 position;
        };
        const std::string layout = world.Text("worldLayout");
        std::vector<Placed> levels;
        Vec2 next;
        for (const Element& level : world.All("levels")) {
            Within(Format("level \"{}\"", level.Text("identifier")), [&] {
                const Vec2 stored{level.Number("worldX", 0), -level.Number("worldY", 0)};
                levels.push_back({level, layout.starts_with("Linear") ? next : stored});
                next += layout == "LinearVertical" ? Vec2{0, -level.Number("pxHei")} : Vec2{level.Number("pxWid"), 0};
            });
        }
        std::ranges::stable_sort(levels, {}, [](const Placed& level) { return level.source.Real("worldDepth", 0); });
        for (const Placed& level : levels) {
            Within(Format("level \"{}\"", level.source.Text("identifier")), [&] {
                const std::string path = PathFrom({}, level.source.Text("externalRelPath"));
                if (path.empty() || level.source.Has("layerInstances"))
                    return ReadLevel(level.source, name, level.position);
                Within(path, [&] {
                    const Document document(builder.Read(builder.Find(path)));
                    ReadLevel(document.Root(), name, level.position);
                });
            });
        }
    }

    void ReadLevel(const Element& source, const std::string& world, Vec2 position) {
        const std::string name = source.Text("identifier");
        MapLevel level{.id = StringView(builder.Claim(source.Text("iid", "level-" + name))),
                       .name = StringView(name),
                       .world = StringView(world),
                       .position = position};
        const auto pixels = [&](const char* key) { return static_cast<int32_t>(source.Whole(key, 1, kMaxMapCell)); };
        level.depth = static_cast<int32_t>(source.Whole("worldDepth", -1000, 1000, 0));
        level.grid.cellSize = {1, 1};
        level.area = {0, 0, pixels("pxWid"), pixels("pxHei")};
        if (source.Has("__bgColor")) level.background = ColorOf(source.Text("__bgColor"));
        level.properties = ReadFields(source, {position, defaultCell});
        map.levels.Push(std::move(level));

        if (source.Has("bgRelPath") && source.Has("__bgPos")) Within("its background", [&] { ReadBackground(source); });
        const std::vector<Element> layers = source.All("layerInstances");
        for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer)
            Within(Format("layer \"{}\"", layer->Text("__identifier")), [&] { ReadLayer(*layer); });
    }

    Vec2 LevelSize() const {
        const MapArea& area = map.levels.Last().area;
        return {static_cast<float>(area.width), static_cast<float>(area.height)};
    }

    MapLayerData NewLayer(const std::string& id, StringView name, MapLayerKind kind) {
        MapLayerData layer{.id = StringView(builder.Claim(id)), .name = name, .kind = kind};
        layer.level = static_cast<uint32_t>(map.levels.size() - 1);
        layer.offset = map.levels.Last().position;
        return layer;
    }

    void ReadBackground(const Element& source) {
        const Element place = source["__bgPos"];
        const Vec2 cropped{place.NumberAt("cropRect", 2), place.NumberAt("cropRect", 3)};
        MapLayerData layer =
            NewLayer(map.levels.Last().id.c_str() + std::string("-background"), "Background", MapLayerKind::Image);
        layer.image = builder.AddPicture(PathFrom({}, source.Text("bgRelPath")), cropped);
        if (source.Text("bgPos") == "Repeat") {
            layer.imageSize = {static_cast<float>(layer.image.width), static_cast<float>(layer.image.height)};
            layer.repeatX = layer.repeatY = true;
            layer.repeatLimit = LevelSize();
        } else {
            const Vec2 corner = PairOf(place, "cropRect");
            layer.image = {layer.image.picture, SideOf(corner.x), SideOf(corner.y), SideOf(cropped.x),
                           SideOf(cropped.y)};
            layer.imageSize = cropped * PairOf(place, "scale");
            layer.offset += PairOf(place, "topLeftPx") * Vec2{1, -1};
        }
        builder.AddLayer(std::move(layer));
    }

    MapLayerData StartLayer(const Element& source, const Element& definition, const char* suffix, MapLayerKind kind) {
        const std::string name = source.Text("__identifier");
        const std::string id = source.Text("iid", map.levels.Last().id.c_str() + ("-" + name));
        MapLayerData layer = NewLayer(id + suffix, name + suffix, kind);
        const auto cells = [&](const char* key) { return static_cast<int32_t>(source.Whole(key, 0, kMaxMapCell)); };
        layer.area = {0, 0, cells("__cWid"), cells("__cHei")};
        layer.grid.cellSize = Vec2{1, 1} * static_cast<float>(source.Whole("__gridSize", 1, kMaxTextureSize));
        layer.tint.a = Clamp(source.Number("__opacity", 1), 0.0f, 1.0f);
        layer.visible = source.Flag("visible", true);

        const Vec2 factor{definition.Number("parallaxFactorX", 0), definition.Number("parallaxFactorY", 0)};
        const bool scales = definition.Flag("parallaxScaling", true);
        layer.parallax = Vec2{1, 1} - factor;
        layer.parallaxOrigin = layer.offset + (scales ? Vec2{} : LevelSize() * Vec2{0.5f, -0.5f});
        if (scales) layer.scale = Max(1 - factor.x, 0.01f);
        layer.offset += Vec2{source.Number("__pxTotalOffsetX", 0), -source.Number("__pxTotalOffsetY", 0)};
        return layer;
    }

    void ReadLayer(const Element& source) {
        const Element definition = layerDefinitions[UidOf(source, "layerDefUid")];
        const std::string type = source.Text("__type");
        if (type == "Entities") {
            MapLayerData layer = StartLayer(source, definition, "", MapLayerKind::Objects);
            const PointSpace space{layer.offset, layer.grid.cellSize.x};
            for (const Element& entity : source.All("entityInstances"))
                Within(Format("entity {} ({})", entity.Text("iid"), entity.Text("__identifier")),
                       [&] { ReadEntity(entity, space, layer); });
            return builder.AddLayer(std::move(layer));
        }
        if (type != "IntGrid" && type != "Tiles" && type != "AutoLayer")
            Refuse(Code::InvalidData, "\"{}\" is not a type of layer", type);
        const std::vector<Element> tiles = source.All(type == "Tiles" ? "gridTiles" : "autoLayerTiles");
        if (type == "IntGrid") {
            const bool hasTiles = !tiles.empty() || source.Has("__tilesetDefUid");
            MapLayerData layer = StartLayer(source, definition, "", MapLayerKind::Tiles);
            layer.visible &= !hasTiles;
            ReadValues(source, definition, layer);
            builder.AddLayer(std::move(layer));
            if (!hasTiles) return;
        }
        MapLayerData layer = StartLayer(source, definition, type == "IntGrid" ? ".tiles" : "", MapLayerKind::Tiles);
        const Vec2 pivot{definition.Number("tilePivotX", 0), definition.Number("tilePivotY", 0)};
        if (!tiles.empty()) ReadTiles(source, tiles, type == "Tiles" ? pivot : Vec2{}, layer);
        builder.AddLayer(std::move(layer));
    }

    void ReadValues(const Element& source, const Element& definition, MapLayerData& layer) {
        std::map<uint32_t, MapTile> values;
        const uint16_t side = SideOf(layer.grid.cellSize.x);
        for (const Element& value : definition.All("intGridValues")) {
            const auto counted = static_cast<int64_t>(values.size() + 1);
            const auto number = static_cast<uint32_t>(value.Whole("value", 1, kTileNumberMask, counted));
            values[number] = {.id = number - 1, .type = StringView(value.Text("identifier"))};
            values[number].region = {-1, 0, 0, side, side};
            values[number].color = ColorOf(value.Text("color", "#ffffff"));
        }
        builder.job.Spend(values.size() * sizeof(MapTile));
        MapTileset& set = layer.values.Push({.name = "values"});
        for (auto& entry : values) set.tiles.Push(std::move(entry.second));

        const std::vector<Element> cells = source.All("intGridCsv");
        const size_t width = static_cast<size_t>(layer.area.width),
                     count = width * static_cast<size_t>(layer.area.height);
        if (cells.size() != count)
            Refuse(Code::InvalidData, "\"intGridCsv\" has {} cells, and its size needs {}", cells.size(), count);
        for (size_t at = 0; at < count; ++at) {
            const auto x = static_cast<int32_t>(at % width), y = static_cast<int32_t>(at / width);
            const rapidjson::Value* value = cells[at].json;
            if (!value || !value->IsUint() || (value->GetUint() > 0 && !values.contains(value->GetUint())))
                Refuse(Code::InvalidData, "cell {}, {} has a value that the layer does not define", x, y);
            builder.Put(layer, x, y, value->GetUint());
        }
    }

    void ReadTiles(const Element& source, const std::vector<Element>& tiles, Vec2 pivot, MapLayerData& layer) {
        const MapTileset* tileset = TilesetOf(source, "__tilesetDefUid");
        if (!tileset)
            return builder.job.Warn("the layer \"{}\" has a tileset with no picture, and is left empty", layer.name);
        const float cell = layer.grid.cellSize.x, side = tileset->first.width;
        for (const Element& tile : tiles) {
            const Vec2 corner = PairOf(tile, "px") + pivot * (cell - side);
            const Vec2 home = (PairOf(tile, "px") + Vec2{1, 1} * (Min(cell, side) / 2)) / cell;
            if (Max(Abs(home.x), Abs(home.y)) >= kMaxMapCell)
                Refuse(Code::InvalidData, "a tile is far outside its level");
            const int64_t flips = tile.Whole("f", 0, 3, 0);
            MapStamp stamp{static_cast<int32_t>(Floor(home.x)), static_cast<int32_t>(Floor(home.y))};
            stamp.tile = tileset->firstTile + static_cast<uint32_t>(tile.Whole("t", 0, int64_t{tileset->count} - 1));
            stamp.tile |= (flips & 1 ? kTileFlipX : 0) | (flips & 2 ? kTileFlipY : 0);
            // A tile stands on the bottom left corner of its cell.
            stamp.offset = {corner.x - float(stamp.x) * cell, float(stamp.y + 1) * cell - corner.y - side};
            stamp.opacity = Clamp(tile.Number("a", 1), 0.0f, 1.0f);
            builder.Put(layer, stamp.x, stamp.y, stamp.tile);
            layer.stamps.Push(stamp);
        }
    }

    void ReadEntity(const Element& source, const PointSpace& space, MapLayerData& layer) {
        const String unnumbered = Format("{}-entity-{}", layer.id, layer.objects.size());
        MapObjectData object{.id = StringView(builder.Claim(source.Text("iid", unnumbered.View())))};
        object.name = object.type = StringView(source.Text("__identifier"));
        object.size = {source.Number("width"), source.Number("height")};
        const Vec2 middle = PairOf(source, "px") + (Vec2{0.5f, 0.5f} - PairOf(source, "__pivot")) * object.size;
        object.position = {middle.x, -middle.y};
        object.shape = MapShapeKind::Box;
        object.points = BoxOutline(object.size);
        object.properties = ReadFields(source, space);
        const Element definition = entityDefinitions[UidOf(source, "defUid")];
        object.tile = IconOf(source, definition);
        object.opacity = Clamp(definition.Number("tileOpacity", 1), 0.0f, 1.0f);
        layer.objects.Push(std::move(object));
    }

    /// How an entity's tile fills its box. The tiles plugin draws by these.
    static Array<MapProperty> FillOf(const Element& entity, const Element& definition) {
        const std::string mode = definition.Text("tileRenderMode", "FitInside");
        Array<MapProperty> fill = {{.name = "tileRenderMode", .kind = Kind::Text, .text = StringView(mode)},
                                   {.name = "pivot", .kind = Kind::Point, .point = PairOf(entity, "__pivot")}};
        if (mode != "NineSlice" || definition.All("nineSliceBorders").size() != 4) return fill;
        const auto border = [&](uint32_t side) { return definition.NumberAt("nineSliceBorders", side); };
        fill.Push({.name = "borderBefore", .kind = Kind::Point, .point = {border(3), border(0)}});
        fill.Push({.name = "borderAfter", .kind = Kind::Point, .point = {border(1), border(2)}});
        return fill;
    }

    uint32_t IconOf(const Element& entity, const Element& definition) {
        const Element rectangle = entity["__tile"];
        const MapTileset* from = TilesetOf(rectangle, "tilesetUid");
        if (!from) return 0;
        const bool isOld = rectangle.Has("srcRect"); // before LDtk 1.0
        const auto side = [&](const char* key, uint32_t index) {
            return SideOf(isOld ? rectangle.NumberAt("srcRect", index) : rectangle.Number(key));
        };
        const MapRegion region{from->first.picture, side("x", 0), side("y", 1), side("w", 2), side("h", 3)};
        MapTileset& set = map.tilesets.Last();
        const auto id = static_cast<uint32_t>(set.tiles.size());
        const auto [known, isNew] = icons.try_emplace(
            {UidOf(entity, "defUid"), region.picture, region.x, region.y, region.width, region.height}, id);
        if (isNew) set.tiles.Push({.id = id, .region = region, .properties = FillOf(entity, definition)});
        return set.firstTile + known->second;
    }

    Array<MapProperty> ReadFields(const Element& owner, const PointSpace& space) const {
        Array<MapProperty> fields;
        for (const Element& field : owner.All("fieldInstances")) {
            const std::string name = field.Text("__identifier"), type = field.Text("__type");
            Within(Format("field \"{}\"", name), [&] {
                if (!type.starts_with("Array<")) {
                    fields.Push(ReadValue(field["__value"], type, space));
                    return;
                }
                MapProperty& list = fields.Push({.kind = Kind::List});
                for (const Element& item : field.All("__value"))
                    list.members.Push(ReadValue(item, type.substr(6, type.size() - 7), space));
            });
            fields.Last().name = StringView(name);
        }
        return fields;
    }

    MapProperty ReadValue(const Element& value, const std::string& type, const PointSpace& space) const {
        if (!value) return {};
        if (type == "EntityRef") return {.kind = Kind::Object, .text = StringView(value.Text("entityIid"))};
        if (type == "Point") {
            const Vec2 cell{value.Number("cx"), value.Number("cy")};
            return {.kind = Kind::Point,
                    .point = space.corner + Vec2{cell.x + 0.5f, -cell.y - 0.5f} * space.cell,
                    .members = {NumberNamed("cx", cell.x), NumberNamed("cy", cell.y)}};
        }
        if (type == "Tile") {
            return {.kind = Kind::Group,
                    .members = {NumberNamed("x", value.Real("x")), NumberNamed("y", value.Real("y")),
                                NumberNamed("width", value.Real("w")), NumberNamed("height", value.Real("h"))}};
        }
        if (value.json->IsBool()) return {.kind = Kind::Flag, .number = value.json->GetBool() ? 1.0 : 0.0};
        if (value.json->IsNumber()) return {.kind = Kind::Number, .number = value.json->GetDouble()};
        if (!value.json->IsString()) Refuse(Code::InvalidData, "its value is not of the type {}", type);
        const std::string text = value.json->GetString();
        if (type == "Color") return {.kind = Kind::Color, .text = StringView(text), .color = ColorOf(text)};
        if (type == "FilePath") return {.kind = Kind::File, .text = StringView(PathFrom({}, text))};
        return {.kind = Kind::Text, .text = StringView(text)};
    }

    Builder& builder;
    TileMapData& map;
    float defaultCell = 16;
    uint32_t nextTile = 1;
    std::map<int64_t, size_t> tilesetOfUid;
    std::map<int64_t, Element> layerDefinitions, entityDefinitions;
    std::map<std::tuple<int64_t, int32_t, uint16_t, uint16_t, uint16_t, uint16_t>, uint32_t> icons;
};

} // namespace

void ReadLdtk(Builder& builder, const Element& root) { LdtkReader(builder).Read(root); }

} // namespace xg::importer::maps
