#include "asset.h"

#include <xg/assets/recognizer.h>
#include <xg/platform/module.h>
#include <xg/reflect/binary.h>

#include <algorithm>
#include <string>

namespace xg::tiles {
namespace {

constexpr StringView kImporterName = "Tiled and LDtk", kAnyMapEnding = ".tilemap";
constexpr uint32_t kCookedMapVersion = 1;

bool IsModest(Vec2 value) { return Abs(value.x) <= 1e12f && Abs(value.y) <= 1e12f; }

bool IsSound(const MapGrid& grid, const MapArea& area) {
    const auto isCell = [](int64_t value) { return value >= -2 * kMaxMapCell && value <= 2 * kMaxMapCell; };
    return grid.orientation <= MapOrientation::Hexagonal && Min(grid.cellSize.x, grid.cellSize.y) >= 1 &&
           IsModest(grid.cellSize) && IsModest({grid.hexSide, grid.isometricLeft}) && grid.hexSide >= 0 &&
           area.width >= 0 && area.height >= 0 && isCell(area.x) && isCell(area.y) &&
           isCell(int64_t{area.x} + area.width) && isCell(int64_t{area.y} + area.height);
}

/// Checks all that is used as an index, since a cooked file can be damaged and code can make a map too.
Result<> CheckMap(const TileMapData& map) {
    const auto hasPicture = [&](const MapRegion& region) {
        return region.picture < 0 || static_cast<size_t>(region.picture) < map.pictures.size();
    };
    const auto isSoundSet = [&](const MapTileset& tileset) {
        return hasPicture(tileset.first) && std::ranges::all_of(tileset.tiles, hasPicture, &MapTile::region);
    };
    if (!std::ranges::all_of(map.tilesets, isSoundSet)) return Fail(Code::InvalidData, "a tileset has no such picture");
    for (const MapLevel& level : map.levels)
        if (!IsSound(level.grid, level.area) || !IsModest(level.position) || level.depth < -1000 || level.depth > 1000)
            return Fail(Code::InvalidData, "level \"{}\": its grid or its place is out of range", level.name);
    for (const MapLayerData& layer : map.layers) {
        const auto hasCells = [&](const auto& chunk) {
            const auto x = static_cast<int32_t>(chunk.key), y = static_cast<int32_t>(chunk.key >> 32);
            return size_t{chunk.value} + kMapChunkCells <= layer.cells.size() && Min(x, y) >= -kMaxMapCell &&
                   Max(x, y) <= kMaxMapCell;
        };
        const auto isPlaced = [](const MapStamp& stamp) {
            return Min(stamp.x, stamp.y) >= -kMaxMapCell && Max(stamp.x, stamp.y) <= kMaxMapCell;
        };
        const bool isSound = IsSound(layer.grid, layer.area) && IsModest(layer.offset) &&
                             layer.level < map.levels.size() && hasPicture(layer.image) &&
                             std::ranges::all_of(layer.values, isSoundSet) &&
                             std::all_of(layer.chunks.begin(), layer.chunks.end(), hasCells) &&
                             std::ranges::all_of(layer.stamps, isPlaced);
        if (!isSound)
            return Fail(Code::InvalidData, "layer \"{}\": it refers to what the map does not have", layer.name);
    }
    return {};
}

struct MapCodec {
    static Result<Array<uint8_t>> Encode(const TileMapData& map) { return ToBinary(map); }

    static Result<TileMapData> Load(const CookedAsset& cooked) {
        XG_TRY_ASSIGN(TileMapData map, FromBinary<TileMapData>(cooked.bytes));
        XG_TRY(CheckMap(map));
        for (MapPicture& picture : map.pictures) picture.texture = cooked.Refer<Texture>(picture.file);
        return map;
    }

    static Result<> Inspect(const TileMapData& map, const AssetFacts& facts) {
        constexpr StringView kOrientations[] = {"orthogonal", "isometric", "staggered", "hexagonal"};
        size_t tiles = 0, objects = 0, values = 0;
        for (const MapLayerData& layer : map.layers) {
            const size_t filled = layer.cells.size() - static_cast<size_t>(std::ranges::count(layer.cells, 0u));
            (layer.values.empty() ? tiles : values) += layer.stamps.empty() ? filled : layer.stamps.size();
            objects += layer.objects.size();
        }
        facts.text("editor", map.editor);
        facts.number("tiles", static_cast<double>(tiles));
        facts.number("objects", static_cast<double>(objects));
        facts.number("layers", static_cast<double>(map.layers.size()));
        facts.number("levels", static_cast<double>(map.levels.size()));
        if (map.levels.empty()) return {};
        XG_TRY_ASSIGN(const std::vector<uint32_t> levels, ChooseLevels(map, {}));
        const Rectangle bounds = PictureBounds(map, levels);
        facts.text("orientation", kOrientations[static_cast<size_t>(map.levels[0].grid.orientation)]);
        facts.number("width", bounds.max.x - bounds.min.x);
        facts.number("height", bounds.max.y - bounds.min.y);
        if (map.editor == "LDtk") facts.number("grid_values", static_cast<double>(values));
        return {};
    }
};

/// The readers are in the import module, which an exported game does not have.
Result<> ImportMapFile(const ImportJob& given) {
    const Result<Module> readers = Module::Load("import");
    if (!readers) return Fail(Code::Unsupported, "not cooked, and there is no importer ({})", readers.Message());
    XG_TRY_ASSIGN(const Importer* importer, readers->Find<Importer>());
    ImportJob job = given;
    job.extension = kAnyMapEnding;
    return Check(importer->import(&job));
}

/// Only a map has all of these keys. Its tilesets and templates, which may end in .json too, lack some.
bool IsMapJson(Bytes contents) {
    std::string narrowed; // UTF-16 has a zero beside each letter
    std::string_view text = AsText(contents);
    if (text.substr(0, 4).find('\0') != std::string_view::npos) {
        std::ranges::remove_copy(text, std::back_inserter(narrowed), '\0');
        text = narrowed;
    }
    const auto has = [&](const char* key) { return text.find(key) != std::string_view::npos; };
    if (has("\"jsonVersion\"")) return has("\"defs\"") && has("\"levels\"");
    return has("\"tilewidth\"") && has("\"layers\"") && has("\"tilesets\"");
}

} // namespace

Result<> DeclareMapAssets(Declarations& declare) {
    XG_TRY((declare.AddAssetKind<TileMapData, MapCodec>({.name = "tile map", .version = kCookedMapVersion})));
    XG_TRY(declare.AddImporter<TileMapData>({.name = kImporterName, .extensions = kAnyMapEnding}, ImportMapFile));
    // The endings are recognized and not claimed, so that a game or a plugin can go on reading such files by itself.
    const AssetLibraryRef kinds = PluginCatalog(declare.Id()).AssetKinds();
    for (const StringView ending : {".tmx", ".tmj", ".ldtk"})
        XG_TRY(AddRecognizer(kinds, kImporterName, ending, [](Bytes) { return true; }));
    return AddRecognizer(kinds, kImporterName, ".json", IsMapJson);
}

Result<std::vector<uint32_t>> ChooseLevels(const TileMapData& map, StringView part) {
    std::vector<uint32_t> chosen;
    if (map.levels.empty() && part.empty()) return chosen;
    for (uint32_t index = 0; index < map.levels.size(); ++index) {
        const MapLevel& level = map.levels[index];
        if (!part.empty() && (level.name.View() == part || level.id.View() == part)) return std::vector{index};
        if (level.world.View() == (part.empty() ? map.levels[0].world.View() : part)) chosen.push_back(index);
    }
    if (chosen.empty()) return Fail(Code::NotFound, "it has no level or world named \"{}\"", part);
    return chosen;
}

Rectangle BoundsOfLevel(const MapLevel& level) {
    return Plane{level.position}.Outward(BoundsOf(level.grid, level.area));
}

Rectangle PictureBounds(const TileMapData& map, Span<const uint32_t> levels) {
    Rectangle whole = levels.empty() ? Rectangle{} : BoundsOfLevel(map.levels[levels[0]]);
    for (const uint32_t index : levels) whole = whole.JoinedWith(BoundsOfLevel(map.levels[index]));
    if (map.levels.size() != 1 || map.editor == "LDtk") return whole;
    Rectangle margins;
    for (const MapLayerData& layer : map.layers) {
        const Vec2 offset = layer.offset;
        margins = margins.JoinedWith({{Floor(offset.x), Floor(offset.y)}, {Ceil(offset.x), Ceil(offset.y)}});
    }
    return {whole.min + margins.min, whole.max + margins.max};
}

bool IsSameName(StringView a, StringView b) {
    const auto next = [](StringView& rest) {
        while (!rest.empty() && (rest[0] == '_' || rest[0] == ' ' || rest[0] == '-')) rest = rest.Slice(1);
        const int letter = rest.empty() ? -1 : static_cast<uint8_t>(rest[0]);
        rest = rest.Slice(1);
        return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
    };
    while (!a.empty() || !b.empty())
        if (next(a) != next(b)) return false;
    return true;
}

const MapProperty* FindProperty(Span<const MapProperty> properties, StringView name) {
    for (const MapProperty& property : properties)
        if (property.name.View() == name) return &property;
    for (const MapProperty& property : properties)
        if (IsSameName(property.name, name)) return &property;
    return nullptr;
}

} // namespace xg::tiles
