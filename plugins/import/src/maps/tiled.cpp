// A Tiled map's grid, its tree of layers, and its objects.
#include "tiled.h"

#include "maps.h"

#include <xg/platform/path.h>

#include <algorithm>

namespace xg::importer::maps {
namespace {

MapGrid ReadGrid(const Element& map) {
    constexpr std::string_view kOrientations[] = {"orthogonal", "isometric", "staggered", "hexagonal"};
    const std::string orientation = map.Text("orientation", "orthogonal"), order = map.Text("renderorder");
    const auto* found = std::ranges::find(kOrientations, orientation);
    if (found == std::end(kOrientations))
        Refuse(Code::InvalidData, "the orientation \"{}\" is not orthogonal, isometric, staggered or hexagonal",
               orientation);
    const auto pixels = [&](const char* key) { return static_cast<float>(map.Whole(key, 1, kMaxTextureSize)); };
    MapGrid grid{static_cast<MapOrientation>(found - kOrientations), {pixels("tilewidth"), pixels("tileheight")}};
    if (grid.orientation == MapOrientation::Hexagonal)
        grid.hexSide = static_cast<float>(map.Whole("hexsidelength", 0, kMaxTextureSize, 0));
    if (grid.orientation == MapOrientation::Isometric)
        grid.isometricLeft = Floor(map.Number("height", 0) * grid.cellSize.x / 2);
    grid.staggersColumns = map.Text("staggeraxis") == "x";
    grid.staggersEven = map.Text("staggerindex") == "even";
    grid.drawsLeftward = order.starts_with("left");
    grid.drawsUpward = order.ends_with("up");
    return grid;
}

class TiledReader {
public:
    explicit TiledReader(Builder& into) : builder(into), tilesets(into) {}

    void Read(const Element& root) {
        const bool isMap = root.xml ? std::string_view(root.xml.name()) == "map" : root.Has("layers");
        if (!isMap) Refuse(Code::InvalidData, "it is not a map of Tiled");
        const auto cells = [&](const char* key) { return static_cast<int32_t>(root.Whole(key, 0, kMaxMapCell)); };
        MapLevel level{.name = FileStem(builder.job.host.fileName), .grid = ReadGrid(root)};
        level.area = {0, 0, cells("width"), cells("height")};
        if (const std::string color = root.Text("backgroundcolor"); !color.empty()) level.background = ColorOf(color);
        level.properties = ReadProperties(root, {});
        tilesets.AddAll(root);

        MapLayerData top;
        top.grid = level.grid;
        top.area = level.area;
        top.isEndless = root.Flag("infinite");
        top.parallaxOrigin = {root.Number("parallaxoriginx", 0), -root.Number("parallaxoriginy", 0)};
        ReadLayers(root, top, 0);

        MapArea covered;
        for (const MapLayerData& layer : builder.map.layers)
            if (layer.kind == MapLayerKind::Tiles) covered = covered.JoinedWith(layer.area);
        if (top.isEndless && covered.width > 0) level.area = covered;
        builder.map.levels.Push(std::move(level));
        builder.map.editor = "Tiled";
    }

private:
    struct Template {
        std::unique_ptr<Document> document;
        Element object;
        uint32_t tile = 0;
        Array<MapProperty> properties;
    };

    /// `group` has what the layers inherit.
    void ReadLayers(const Element& parent, const MapLayerData& group, uint32_t depth) {
        if (depth > kMaxNesting) Refuse(Code::LimitExceeded, "groups are nested more than {} deep", kMaxNesting);
        std::vector<Element> children = parent.All("layers");
        for (const pugi::xml_node child : parent.xml.children()) children.emplace_back(child);
        for (const Element& child : children) {
            const std::string kind = child.xml ? child.xml.name() : child.Text("type");
            const bool isLayer = kind == "layer" || kind == "tilelayer" || kind == "objectgroup" ||
                                 kind == "imagelayer" || kind == "group";
            if (!isLayer && child.xml) continue;
            Within(Format("layer \"{}\"", child.Text("name")), [&] {
                if (!isLayer) Refuse(Code::InvalidData, "\"{}\" is not a type of layer", kind);
                ReadLayer(child, kind, group, depth);
            });
        }
    }

    static void Inherit(const Element& source, MapLayerData& layer) {
        layer.name = StringView(source.Text("name"));
        if (const std::string type = source.Text("class"); !type.empty()) layer.type = StringView(type);
        layer.offset += Vec2{source.Number("offsetx", 0), -source.Number("offsety", 0)};
        layer.parallax = layer.parallax * Vec2{source.Number("parallaxx", 1), source.Number("parallaxy", 1)};
        layer.visible &= source.Flag("visible", true);
        const std::string tintText = source.Text("tintcolor");
        const Color tint = tintText.empty() ? Color{} : ColorOf(tintText);
        const float opacity = Clamp(source.Number("opacity", 1), 0.0f, 1.0f);
        // Tiled multiplies the colours as they are stored.
        const auto times = [](float a, float b) {
            return a == 1 || b == 1 ? a * b : SrgbToLinear(LinearToSrgb(a) * LinearToSrgb(b));
        };
        layer.tint = {times(layer.tint.r, tint.r), times(layer.tint.g, tint.g), times(layer.tint.b, tint.b),
                      layer.tint.a * tint.a * opacity};
        Override(layer.properties, ReadProperties(source, {}));
    }

    void ReadLayer(const Element& source, std::string_view kind, MapLayerData layer, uint32_t depth) {
        Inherit(source, layer);
        builder.job.Spend(layer.properties.size() * sizeof(MapProperty));
        if (kind == "group") return ReadLayers(source, layer, depth + 1);
        // Layers have had ids since Tiled 1.2.
        const int64_t id = source.Whole("id", 0, INT32_MAX, 0);
        const String label = id > 0 ? Format("layer-{}", id) : Format("layer-at-{}", builder.map.layers.size());
        layer.id = StringView(builder.Claim(label.c_str()));
        if (kind == "objectgroup") {
            layer.kind = MapLayerKind::Objects;
            ReadObjects(source, layer);
        } else if (kind == "imagelayer") {
            layer.kind = MapLayerKind::Image;
            layer.image = ReadImage(builder, source, {});
            layer.imageSize = {static_cast<float>(layer.image.width), static_cast<float>(layer.image.height)};
            layer.repeatX = source.Flag("repeatx");
            layer.repeatY = source.Flag("repeaty");
            if (!source.Has("offsetx")) layer.offset += Vec2{source.Number("x", 0), -source.Number("y", 0)};
        } else {
            ReadCells(builder, source, layer);
        }
        builder.AddLayer(std::move(layer));
    }

    void ReadObjects(const Element& source, MapLayerData& layer) {
        std::vector<Element> objects = source.All("object", "objects");
        const auto placeOf = [](const Element& object) { return Format("object {}", object.Real("id", 0)); };
        const auto heightOf = [&](const Element& object) {
            return Within(placeOf(object), [&] { return object.Real("y", 0); });
        };
        std::vector<std::pair<double, size_t>> order;
        const bool isTopDown = source.Text("draworder", "topdown") == "topdown";
        for (const Element& object : objects) order.emplace_back(isTopDown ? heightOf(object) : 0, order.size());
        std::ranges::sort(order);
        for (const auto& entry : order) {
            const Element& object = objects[entry.second];
            const String unnumbered = Format("{}-object-{}", layer.id, entry.second);
            layer.objects.Push(Within(placeOf(object), [&] { return ReadObject(object, layer.grid, unnumbered); }));
        }
    }

    MapObjectData ReadObject(const Element& own, const MapGrid& grid, const String& unnumbered) {
        const Template& base = TemplateAt(PathFrom({}, own.Text("template")));
        const ObjectSource source{own, base.object};
        const int64_t id = own.Whole("id", 0, INT32_MAX, 0);
        MapObjectData object{.id = StringView(builder.Claim(id > 0 ? std::to_string(id) : unnumbered.c_str()))};
        object.name = StringView(source.With("name").Text("name"));
        object.type = StringView(ClassOf(own).empty() ? ClassOf(base.object) : ClassOf(own));
        object.visible = source.With("visible").Flag("visible", true);
        object.opacity = Clamp(source.With("opacity").Number("opacity", 1), 0.0f, 1.0f);
        object.tile = static_cast<uint32_t>(own.Whole("gid", 0, UINT32_MAX, base.tile));
        if (object.tile == 0) {
            ReadShape(source, grid, object);
        } else {
            const FoundTile tile = FindTile(builder.map.tilesets, object.tile);
            if (!tile)
                Refuse(Code::InvalidData, "it shows the tile {}, which no tileset has", object.tile & kTileNumberMask);
            PlaceTileObject(source, grid, tile, tilesets.AnchorOf(*tile.tileset, grid), object);
            if (tile.details && object.type.empty()) object.type = tile.details->type;
            if (tile.details) object.properties = tile.details->properties;
        }
        if (const Element text = own["text"] ? own["text"] : base.object["text"]) {
            const std::string words = text.xml ? text.xml.text().get() : text.Text("text");
            Override(object.properties, {{.name = "text", .kind = MapPropertyKind::Text, .text = StringView(words)}});
        }
        Override(object.properties, base.properties);
        Override(object.properties, ReadProperties(own, {}));
        builder.job.Spend(object.properties.size() * sizeof(MapProperty) + object.points.size() * sizeof(Vec2));
        return object;
    }

    /// An empty path gives an empty template.
    const Template& TemplateAt(const std::string& path) {
        const auto [known, isNew] = templates.try_emplace(path);
        Template& loaded = known->second;
        if (!isNew || path.empty()) return loaded;
        Within(Format("template {}", path), [&] {
            const std::string file = builder.Find(path);
            loaded.document = std::make_unique<Document>(builder.job.Read(file));
            const Element root = loaded.document->Root();
            loaded.object = root["object"];
            if (!loaded.object) Refuse(Code::InvalidData, "it has no object");
            loaded.properties = ReadProperties(loaded.object, ParentPath(file));
            const auto tile = static_cast<uint32_t>(loaded.object.Whole("gid", 0, UINT32_MAX, 0));
            if (tile == 0) return;
            const auto ownFirst = static_cast<uint32_t>(root["tileset"].Whole("firstgid", 1, tile & kTileNumberMask));
            loaded.tile = tile - ownFirst + tilesets.FirstTileOf(root["tileset"], ParentPath(file));
        });
        return loaded;
    }

    Builder& builder;
    TiledTilesets tilesets;
    std::map<std::string, Template> templates;
};

} // namespace

void ReadTiled(Builder& builder, const Element& root) { TiledReader(builder).Read(root); }

} // namespace xg::importer::maps
