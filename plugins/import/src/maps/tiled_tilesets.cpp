#include "../text.h"
#include "tiled.h"

#include <xg/platform/path.h>

#include <algorithm>

namespace xg::importer::maps {
namespace {

uint16_t PixelsOf(const Element& source, const char* key, std::optional<int64_t> fallback = {}) {
    return static_cast<uint16_t>(source.Whole(key, 0, kMaxTextureSize, fallback));
}

/// As Tiled does, it counts the tiles that fit the picture, whatever the file says.
void CutSheet(const Element& source, const MapRegion& picture, MapTileset& tileset) {
    const uint16_t margin = PixelsOf(source, "margin", 0);
    tileset.spacing = PixelsOf(source, "spacing", 0);
    tileset.first = {picture.picture, margin, margin, PixelsOf(source, "tilewidth"), PixelsOf(source, "tileheight")};
    if (tileset.first.width == 0 || tileset.first.height == 0) Refuse(Code::InvalidData, "its tiles have no size");
    const auto fitting = [&](uint32_t whole, uint32_t one) {
        return whole < margin + one ? 0 : (whole - margin + tileset.spacing) / (one + tileset.spacing);
    };
    tileset.columns = Max(fitting(picture.width, tileset.first.width), 1u);
    tileset.count = fitting(picture.width, tileset.first.width) * fitting(picture.height, tileset.first.height);
}

uint32_t IdOf(const Element& source, const char* key) {
    return static_cast<uint32_t>(source.Whole(key, 0, kTileNumberMask));
}

} // namespace

MapRegion ReadImage(Builder& builder, const Element& owner, std::string_view folder) {
    const Element image = owner.xml ? owner["image"] : owner;
    const std::string key = image.Text(owner.xml ? "trans" : "transparentcolor");
    if (const pugi::xml_node data = image.xml.child("data")) {
        std::vector<uint8_t> file;
        if (!AppendFromBase64(file, Trimmed(data.text().get())))
            Refuse(Code::InvalidData, "its embedded picture is not valid base64");
        return builder.AddEmbeddedPicture(file, key);
    }
    const std::string written = image.Text(owner.xml ? "source" : "image");
    if (written.empty()) return {};
    const Vec2 declared{image.Number(owner.xml ? "width" : "imagewidth", 1),
                        image.Number(owner.xml ? "height" : "imageheight", 1)};
    return builder.AddPicture(PathFrom(folder, written), Max(declared, Vec2{1, 1}), key);
}

void TiledTilesets::AddAll(const Element& map) {
    std::vector<Element> listed = map.All("tileset", "tilesets");
    std::ranges::stable_sort(listed, {}, [](const Element& reference) { return reference.Real("firstgid", 1); });
    for (const Element& reference : listed)
        Add(reference, {}, static_cast<uint32_t>(reference.Whole("firstgid", 1, kTileNumberMask, 1)));
}

uint32_t TiledTilesets::FirstTileOf(const Element& reference, std::string_view folder) {
    const std::string path = PathFrom(folder, reference.Text("source"));
    const std::string file = Within(Format("tileset {}", path), [&] { return builder.Find(path); });
    if (const auto known = firstTileOfFile.find(file); known != firstTileOfFile.end()) return known->second;
    uint32_t next = 1;
    for (const MapTileset& last : Span<const MapTileset>(builder.map.tilesets).Slice(builder.map.tilesets.size() - 1))
        next = last.firstTile + Max(last.count, last.tiles.empty() ? 0 : last.tiles.end()[-1].id + 1);
    Add(reference, folder, next);
    return next;
}

Vec2 TiledTilesets::AnchorOf(const MapTileset& tileset, const MapGrid& grid) const {
    const std::string& alignment = alignments[static_cast<size_t>(&tileset - builder.map.tilesets.data())];
    if (alignment == "unspecified") return {grid.orientation == MapOrientation::Isometric ? 0.5f : 0, 1};
    Vec2 anchor{0.5f, 0.5f};
    if (alignment.ends_with("left")) anchor.x = 0;
    if (alignment.ends_with("right")) anchor.x = 1;
    if (alignment.starts_with("top")) anchor.y = 0;
    if (alignment.starts_with("bottom")) anchor.y = 1;
    return anchor;
}

void TiledTilesets::Add(const Element& reference, std::string_view folder, uint32_t firstTile) {
    if (alignments.size() == kMaxTilesets) Refuse(Code::LimitExceeded, "a map has at most {} tilesets", kMaxTilesets);
    if (!reference.Has("source"))
        return Within(Format("tileset \"{}\"", reference.Text("name")), [&] { Read(reference, folder, firstTile); });
    const std::string path = PathFrom(folder, reference.Text("source"));
    if (path.starts_with(':')) return Read({}, folder, firstTile); // Tiled's own tiles, for automapping rules
    Within(Format("tileset {}", path), [&] {
        const std::string file = builder.Find(path);
        const Document document(builder.job.Read(file));
        const Element root = document.Root();
        if (root.xml ? std::string_view(root.xml.name()) != "tileset" : root.Text("type", "tileset") != "tileset")
            Refuse(Code::InvalidData, "it is not a tileset");
        Read(root, ParentPath(file), firstTile);
        firstTileOfFile.try_emplace(file, firstTile);
    });
}

void TiledTilesets::Read(const Element& source, std::string_view folder, uint32_t firstTile) {
    MapTileset tileset{.name = StringView(source.Text("name")), .firstTile = firstTile};
    tileset.offset = {source["tileoffset"].Number("x", 0), -source["tileoffset"].Number("y", 0)};
    tileset.fitsCell = source.Text("tilerendersize") == "grid";
    tileset.keepsAspect = source.Text("fillmode") == "preserve-aspect-fit";
    if (const MapRegion picture = ReadImage(builder, source, folder); picture.width > 0)
        CutSheet(source, picture, tileset);

    std::map<uint32_t, Element> byId;
    const rapidjson::Value* keyed = source["tiles"].json;
    if (keyed && keyed->IsObject()) { // before Tiled 1.2
        for (const auto& member : keyed->GetObject()) {
            const double id = NumberOf(member.name.GetString()).value_or(-1);
            if (id < 0 || id > kTileNumberMask) Refuse(Code::InvalidData, "a key of \"tiles\" is not a tile's id");
            byId[static_cast<uint32_t>(id)] = Element(&member.value);
        }
    } else {
        for (const Element& tile : source.All("tile", "tiles")) byId[IdOf(tile, "id")] = tile;
    }
    for (const auto& entry : byId) {
        const auto read = [&] { return ReadTile(entry.second, source, tileset, folder); };
        tileset.tiles.Push(Within(Format("tile {}", entry.first), read)).id = entry.first;
    }
    for (const MapTile& tile : tileset.tiles)
        for (const MapFrame& frame : tile.frames)
            if (!FindTile(tileset, frame.tile))
                Refuse(Code::InvalidData, "tile {}: its animation has the tile {}, which is not there", tile.id,
                       frame.tile);
    builder.map.tilesets.Push(std::move(tileset));
    alignments.push_back(source.Text("objectalignment", "unspecified"));
}

MapTile TiledTilesets::ReadTile(const Element& source, const Element& set, const MapTileset& tileset,
                                std::string_view folder) {
    MapTile tile{.type = StringView(ClassOf(source)), .region = tileset.first};
    tile.properties = ReadProperties(source, folder);
    if (tileset.columns == 0) {
        const MapRegion whole = ReadImage(builder, source, folder);
        const uint16_t x = Min(PixelsOf(source, "x", 0), whole.width), y = Min(PixelsOf(source, "y", 0), whole.height);
        const auto side = [&](const char* key, int room) {
            return static_cast<uint16_t>(Min<int>(PixelsOf(source, key, room), room));
        };
        tile.region = {whole.picture, x, y, side("width", whole.width - x), side("height", whole.height - y)};
    }
    for (const Element& frame : source.xml ? source["animation"].All("frame") : source.All("animation"))
        tile.frames.Push({IdOf(frame, "tileid"), static_cast<uint32_t>(frame.Whole("duration", 0, INT32_MAX))});

    // The shapes of an isometric tileset lie on a cell at the foot of the picture.
    MapGrid grid;
    const Vec2 size{static_cast<float>(tile.region.width), static_cast<float>(tile.region.height)};
    Vec2 corner{-size.x / 2, size.y / 2};
    if (set["grid"].Text("orientation") == "isometric") {
        grid.orientation = MapOrientation::Isometric;
        grid.cellSize = Max(Vec2{set["grid"].Number("width"), set["grid"].Number("height")}, Vec2{1, 1});
        grid.isometricLeft = grid.cellSize.x / 2;
        corner.y -= size.y - grid.cellSize.y;
    }
    for (const Element& object : source["objectgroup"].All("object", "objects")) {
        MapObjectData& shape = tile.shapes.Push({.name = StringView(object.Text("name"))});
        shape.type = StringView(ClassOf(object));
        shape.properties = ReadProperties(object, folder);
        ReadShape({object, {}}, grid, shape);
        shape.position += corner;
    }
    return tile;
}

} // namespace xg::importer::maps
