#include "painter.h"

#include "object_picture.h"
#include "outline.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace xg::tiles {
namespace {

/// Past this, cells are smaller than pixels, and only every second or third is drawn, enlarged.
constexpr int64_t kMostCellsDrawn = 1 << 20;
constexpr int32_t kMostRepeats = 256;
/// How many cameras' pictures a patch may go unused for.
constexpr uint64_t kKeptDraws = 16;

Plane PlaneOfBatch(const QuadBatch& batch) { return {batch.position, batch.xAxis, batch.yAxis}; }

uint64_t MixKeys(std::initializer_list<int64_t> values) {
    return HashName(AsText(AsBytes(Span<const int64_t>(values))));
}

/// The id of the tile that an animated one shows.
uint32_t FrameAt(const MapTile& tile, float seconds) {
    uint64_t whole = 0;
    for (const MapFrame& frame : tile.frames) whole += frame.milliseconds;
    uint64_t left = whole == 0 ? 0 : static_cast<uint64_t>(Max(double{seconds}, 0.0) * 1000) % whole;
    for (const MapFrame& frame : tile.frames) {
        if (left < frame.milliseconds) return frame.tile;
        left -= frame.milliseconds;
    }
    return tile.frames[0].tile;
}

bool IsAnimated(const FoundTile& tile) { return tile.details && !tile.details->frames.empty(); }

FoundTile Animated(const FoundTile& tile, float seconds) {
    return IsAnimated(tile) ? FindTile(*tile.tileset, FrameAt(*tile.details, seconds)) : tile;
}

SpriteQuad QuadOf(const FoundTile& tile, const Plane& place, float opacity) {
    const MapRegion& region = tile.region;
    const Vec2 size = SizeOf(region);
    Color color = tile.details ? tile.details->color : Color{};
    color.a *= opacity;
    return {place.Outward(size / -2),
            place.xAxis * size.x,
            place.yAxis * size.y,
            region.x,
            region.y,
            region.width,
            region.height,
            color};
}

AssetRef<Texture> TextureOf(const TileMapData& map, int32_t picture) {
    return picture < 0 ? AssetRef<Texture>() : map.pictures[static_cast<size_t>(picture)].texture;
}

/// With the layer's place in this frame, parallax included.
QuadBatch BatchFor(const SpriteView& view, Entity entity, const TileLayer& look) {
    QuadBatch batch{.tint = look.tint, .layer = look.order, .sortByHeight = look.sortByHeight, .lit = look.lit};
    view.place(entity, batch);
    batch.position += view.ParallaxShift(look.parallax, batch.position + look.parallaxOrigin);
    return batch;
}

void DrawBackground(const SpriteView& view, Entity entity, const TileMap& map) {
    if (map.background.a <= 0) return;
    const Vec2 size = map.max - map.min;
    const SpriteQuad quad{map.min, {size.x, 0}, {0, size.y}, 0, 0, 1, 1, map.background};
    QuadBatch batch{.quads = Span(&quad, 1), .layer = map.order};
    view.place(entity, batch);
    if (PlaneOfBatch(batch).Outward(Rectangle{map.min, map.max}).Touches({view.min, view.max})) view.draw(batch);
}

void DrawImage(const SpriteView& view, const LayerContent& content, QuadBatch batch) {
    const MapLayerData& data = content.data;
    const Vec2 size = data.imageSize;
    const Rectangle seen = PlaneOfBatch(batch).Inward(Rectangle{view.min, view.max});
    if (data.image.picture < 0 || !(size.x > 0 && size.y > 0) || !IsFinite(seen.min.x + seen.max.y)) return;
    // Copies count right and down.
    const auto copies = [](bool repeats, float from, float to, float one, float limit) {
        float first = Floor(from / one), last = Floor(to / one);
        if (!repeats || limit > 0) first = Max(first, 0.0f);
        if (!repeats || limit > 0) last = Min(last, repeats ? Ceil(limit / one) - 1 : 0);
        return std::pair(first, static_cast<int32_t>(Clamp(last - first + 1, 0.0f, float{kMostRepeats})));
    };
    const auto [left, columns] = copies(data.repeatX, seen.min.x, seen.max.x, size.x, data.repeatLimit.x);
    const auto [top, rows] = copies(data.repeatY, -seen.max.y, -seen.min.y, size.y, data.repeatLimit.y);
    std::vector<SpriteQuad> quads;
    for (int32_t row = 0; row < rows; ++row) {
        for (int32_t column = 0; column < columns; ++column) {
            const Vec2 corner = Vec2{left + float(column), top + float(row)} * size;
            const Vec2 shown = data.repeatLimit == Vec2{} ? size : Min(size, data.repeatLimit - corner);
            const Vec2 pixels = SizeOf(data.image) * Max(shown / size, Vec2{});
            quads.push_back({{corner.x, -corner.y - shown.y},
                             {shown.x, 0},
                             {0, shown.y},
                             data.image.x,
                             data.image.y,
                             static_cast<uint16_t>(Ceil(pixels.x)),
                             static_cast<uint16_t>(Ceil(pixels.y))});
        }
    }
    batch.texture = TextureOf(content.map, data.image.picture);
    batch.quads = quads;
    batch.sortByHeight = false;
    if (!quads.empty()) view.draw(batch);
}

/// The cells whose tiles may reach into the box. It grows to whole steps, so that a small move leaves it as it is.
MapArea CellsToCover(const LiveLayer& layer, const Rectangle& box, int32_t step) {
    const Vec2 reach = Vec2{1, 1} * layer.content->overhang;
    const MapArea seen = CellsAround(layer.content->data.grid, {box.min - reach, box.max + reach});
    const int32_t x = seen.x & -step, y = seen.y & -step;
    const MapArea grown{x, y, (seen.x + seen.width + step - 1 - x) & -step,
                        (seen.y + seen.height + step - 1 - y) & -step};
    return Overlap(grown, layer.Extent());
}

template <class Visit>
void VisitChunks(const MapArea& area, const Visit& visit) {
    for (int32_t y = area.y & -kMapChunkSide; y < area.y + area.height; y += kMapChunkSide)
        for (int32_t x = area.x & -kMapChunkSide; x < area.x + area.width; x += kMapChunkSide)
            visit(MapLayerData::ChunkKey(x, y));
}

} // namespace

void MapPainter::Draw(const SpriteView& view) {
    if (patches.empty() && layers.entities.Count<TileLayer>() + layers.entities.Count<TileMap>() == 0) return;
    ++draws;
    layers.CatchUpFully();
    layers.entities.ForEach([&](Entity entity, const TileMap& map) { DrawBackground(view, entity, map); });
    layers.entities.ForEach([&](Entity entity, const TileLayer& look) {
        const Result<LiveLayer*> found = layers.Find(entity);
        if (!found) return;
        LiveLayer& layer = **found;
        const QuadBatch batch = BatchFor(view, entity, look);
        if (view.wantsShadows && look.castsShadows) CastShadows(view, layer, PlaneOfBatch(batch));
        if (!look.visible || look.tint.a <= 0) return;
        if (layer.content->data.kind == MapLayerKind::Tiles) DrawTiles(view, look, layer, batch);
        if (layer.content->data.kind == MapLayerKind::Image) DrawImage(view, *layer.content, batch);
    });
    DrawObjects(view);
    const auto isOld = [&](const auto& entry) { return entry.second.lastUse + kKeptDraws < draws; };
    std::erase_if(patches, isOld);
    std::erase_if(shadows, isOld);
}

void MapPainter::DrawTiles(const SpriteView& view, const TileLayer& look, const LiveLayer& layer, QuadBatch batch) {
    const Plane plane = PlaneOfBatch(batch);
    const MapArea area = CellsToCover(layer, plane.Inward(Rectangle{view.min, view.max}), 8);
    if (area.width == 0) return;
    batch.key = MixKeys(
        {static_cast<int64_t>(layer.contentRevision), area.x, area.y, area.width, area.height, look.sortByHeight});
    Patch& patch = patches[batch.key];
    patch.lastUse = draws;
    const auto hasMovedOn = [&](const auto& shown) { return FrameAt(*shown.first, view.seconds) != shown.second; };
    if (patch.layerRevision != layer.revision || std::ranges::any_of(patch.frames, hasMovedOn))
        Fill(patch, layer, area, look.sortByHeight, view.seconds);

    const auto fill = [&](Array<SpriteQuad>& quads) { quads.Append(patch.quads); };
    batch.revision = patch.revision;
    batch.fill = fill;
    for (const Run& run : patch.runs) {
        batch.texture = TextureOf(layer.content->map, run.picture);
        batch.first = run.first;
        batch.count = run.count;
        if (look.sortByHeight) batch.sortValue = plane.Outward(Vec2{0, run.height}).y;
        view.draw(batch);
    }
}

void MapPainter::Fill(Patch& patch, const LiveLayer& layer, const MapArea& area, bool byHeight, float seconds) {
    const LayerContent& content = *layer.content;
    const MapGrid& grid = content.data.grid;
    int32_t stride = 1;
    while (int64_t{area.width / stride + 1} * (area.height / stride + 1) > kMostCellsDrawn) ++stride;

    patch = {layer.revision, ++revisions, draws};
    std::vector<Run> marks; // one for each quad
    const auto add = [&](int32_t x, int32_t y, uint32_t cell, Vec2 offset, float opacity) {
        const FoundTile still = FindTile(content.tilesets, cell);
        if (IsAnimated(still)) patch.frames[still.details] = FrameAt(*still.details, seconds);
        const FoundTile tile = Animated(still, seconds);
        if (!tile) return;
        Plane place = PlaceInCell(tile, cell, grid);
        const Vec2 middle = MiddleOf(grid, x + stride - 1, y + stride - 1) - MiddleOf(grid, x, y);
        place = {place.origin + FootOf(grid, x, y) + offset + middle / 2, place.xAxis * float(stride),
                 place.yAxis * float(stride)};
        const float height =
            grid.orientation == MapOrientation::Orthogonal ? FootOf(grid, x, y).y : MiddleOf(grid, x, y).y;
        marks.push_back({tile.region.picture, byHeight ? height : 0, static_cast<uint32_t>(patch.quads.size()), 1});
        patch.quads.push_back(QuadOf(tile, place, opacity));
    };
    const bool drawsStamps = !content.stamps.empty() && stride == 1;
    if (drawsStamps) {
        std::vector<uint32_t> order;
        VisitChunks(area, [&](uint64_t chunk) {
            if (const auto found = content.stamps.find(chunk); found != content.stamps.end())
                order.insert(order.end(), found->second.begin(), found->second.end());
        });
        std::ranges::sort(order);
        for (const uint32_t index : order) {
            const MapStamp& stamp = content.data.stamps[index];
            if (!layer.ChangeAt(stamp.x, stamp.y)) add(stamp.x, stamp.y, stamp.tile, stamp.offset, stamp.opacity);
        }
    }
    VisitInDrawingOrder(grid, area, stride, [&](int32_t x, int32_t y) {
        const uint32_t cell = drawsStamps ? layer.ChangeAt(x, y).value_or(0) : layer.At(x, y);
        if (cell != 0) add(x, y, cell, {}, 1);
    });

    // Tiles that cannot overlap may be drawn in any order, so each picture takes one draw.
    const bool hasSeveralPictures = !std::ranges::is_sorted(marks, {}, &Run::picture);
    if (hasSeveralPictures && content.overhang <= 0 && grid.orientation == MapOrientation::Orthogonal && !byHeight) {
        std::ranges::stable_sort(marks, {}, &Run::picture);
        std::vector<SpriteQuad> sorted;
        for (const Run& mark : marks) sorted.push_back(patch.quads[mark.first]);
        patch.quads = std::move(sorted);
    }
    for (uint32_t index = 0; index < marks.size(); ++index) {
        const Run& mark = marks[index];
        if (patch.runs.empty() || patch.runs.back().picture != mark.picture || patch.runs.back().height != mark.height)
            patch.runs.push_back({mark.picture, mark.height, index, 0});
        ++patch.runs.back().count;
    }
}

void MapPainter::DrawObjects(const SpriteView& view) {
    struct Shown {
        std::tuple<uint64_t, uint32_t, uint32_t> order;
        QuadBatch batch;
        SpriteQuad quad;
    };
    std::vector<Shown> shown;
    layers.entities.ForEach([&](Entity entity, const MapObject& object) {
        const TileLayer* look = object.tile ? layers.entities.Get<const TileLayer>(object.layer) : nullptr;
        if (!look || !look->visible || object.opacity <= 0) return;
        const Result<LiveLayer*> layer = layers.Find(object.layer);
        const FoundTile tile =
            layer ? Animated(FindTile((*layer)->content->tilesets, object.tile), view.seconds) : FoundTile();
        if (!tile) return;
        QuadBatch batch = BatchFor(view, object.layer, *look), own;
        view.place(object.layer, own);
        const Vec2 shift = batch.position - own.position;
        view.place(entity, own);
        const Plane plane{own.position + shift, own.xAxis, own.yAxis};
        const Vec2 size = SizeOf(tile.region), corner = object.middle - object.size / 2;
        const Rectangle box = PlaceTile(tile, 0, object.size, false).Outward(Rectangle{size / -2, size / 2});
        const Rectangle bounds = plane.Outward(Rectangle{box.min + corner, box.max + corner});
        // LDtk can show a tile that is larger than its box.
        if (!plane.Outward(Rectangle{box.min + corner - size, box.max + corner + size}).Touches({view.min, view.max}))
            return;
        batch.position = {};
        batch.xAxis = {1, 0};
        batch.yAxis = {0, 1};
        batch.texture = TextureOf((*layer)->content->map, tile.region.picture);
        if (look->sortByHeight) batch.sortValue = bounds.min.y;
        VisitPictureParts(tile, object, [&](const FoundTile& part, const Plane& inBox) {
            const Plane place{plane.Outward(inBox.origin + object.middle), plane.Along(inBox.xAxis),
                              plane.Along(inBox.yAxis)};
            shown.push_back(
                {{KeyOf(object.layer), object.order, entity.index}, batch, QuadOf(part, place, object.opacity)});
        });
    });
    std::ranges::sort(shown, {}, &Shown::order);
    std::vector<SpriteQuad> quads;
    for (size_t index = 0; index < shown.size(); ++index) {
        Shown& last = shown[index];
        quads.push_back(last.quad);
        const Shown* next = index + 1 < shown.size() ? &shown[index + 1] : nullptr;
        if (next && std::get<0>(next->order) == std::get<0>(last.order) && next->batch.texture == last.batch.texture &&
            next->batch.sortValue == last.batch.sortValue)
            continue;
        last.batch.quads = quads;
        view.draw(last.batch);
        quads.clear();
    }
}

void MapPainter::CastShadows(const SpriteView& view, LiveLayer& layer, const Plane& plane) {
    constexpr int64_t kMostCellsLit = 1 << 18;
    MapArea area;
    if (layer.content->data.kind == MapLayerKind::Tiles)
        area = CellsToCover(layer, plane.Inward(Rectangle{view.shadowMin, view.shadowMax}), kMapChunkSide);
    if (int64_t{area.width} * area.height > kMostCellsLit) area = {};
    Shadows& kept =
        shadows[MixKeys({static_cast<int64_t>(layer.contentRevision), area.x, area.y, area.width, area.height})];
    if (kept.layerRevision != layer.revision) {
        kept = {layer.revision};
        SolidOutline outline;
        outline.Add(layer.content->objectPieces);
        VisitChunks(area, [&](uint64_t chunk) { outline.Add(layer.PiecesOf(chunk)); });
        kept.edges = outline.Edges();
    }
    kept.lastUse = draws;
    std::vector<ShadowEdge> edges = kept.edges;
    for (ShadowEdge& edge : edges) edge = {plane.Outward(edge.from), plane.Outward(edge.to)};
    if (!edges.empty()) view.castShadows(edges);
}

} // namespace xg::tiles
