#include "layers.h"

#include <xg/ecs/pending.h>
#include <xg/net/components.h>
#include <xg/scene/transforms.h>

#include <algorithm>

namespace xg::tiles {

LayerContent::LayerContent(const TilesConfig& config, const TileMapData& whole, const MapLayerData& one)
    : map(whole), data(one), tilesets(TilesetsOf(whole, one)), rules(config, whole, one),
      objectPieces(rules.OfObjects()) {
    for (const MapObjectData& object : data.objects) objects.emplace(object.id.View(), &object);
    if (data.kind != MapLayerKind::Tiles) return;

    const float smallestSide = Min(data.grid.cellSize.x, data.grid.cellSize.y);
    for (const MapTileset& tileset : tilesets) {
        auto key = static_cast<uint32_t>(HashName(tileset.name));
        while (key == 0 || key == UINT32_MAX || std::ranges::count(tilesetKeys, key) > 0) ++key;
        tilesetKeys.push_back(key);

        Vec2 largest = SizeOf(tileset.first);
        for (const MapTile& tile : tileset.tiles) largest = Max(largest, SizeOf(tile.region));
        if (tileset.fitsCell) largest = data.grid.cellSize;
        const float moved = Max(Abs(tileset.offset.x), Abs(tileset.offset.y));
        overhang = Max(overhang, Max(largest.x, largest.y) - smallestSide + moved);
    }
    float farthest = 0;
    for (uint32_t index = 0; index < data.stamps.size(); ++index) {
        const MapStamp& stamp = data.stamps[index];
        stamps[MapLayerData::ChunkKey(stamp.x, stamp.y)].push_back(index);
        farthest = Max(farthest, Max(Abs(stamp.offset.x), Abs(stamp.offset.y)));
    }
    overhang += farthest;
}

const TileRules& LayerContent::RulesOf(uint32_t cell) {
    const auto [known, isNew] = knownRules.try_emplace(cell);
    if (isNew) known->second = rules.OfTile(cell);
    return known->second;
}

uint64_t LayerContent::Store(uint32_t cell) const {
    const FoundTile tile = FindTile(tilesets, cell);
    if (!tile) return 0;
    return uint64_t{tilesetKeys[static_cast<size_t>(tile.tileset - tilesets.data())]} << 32 |
           (cell - tile.tileset->firstTile);
}

std::optional<uint32_t> LayerContent::Recall(uint64_t stored) const {
    if (stored == 0) return 0;
    const auto key = std::ranges::find(tilesetKeys, static_cast<uint32_t>(stored >> 32));
    if (key == tilesetKeys.end()) return std::nullopt;
    const MapTileset& tileset = tilesets[static_cast<size_t>(key - tilesetKeys.begin())];
    const auto idAndFlips = static_cast<uint32_t>(stored);
    if (!FindTile(tileset, idAndFlips & kTileNumberMask)) return std::nullopt;
    return idAndFlips + tileset.firstTile;
}

bool LiveLayer::Allows(int32_t x, int32_t y) const {
    constexpr MapArea kEverywhere{-kMaxMapCell, -kMaxMapCell, 2 * kMaxMapCell, 2 * kMaxMapCell};
    const MapLayerData& data = content->data;
    return data.kind == MapLayerKind::Tiles && (data.isEndless ? kEverywhere : data.area).Contains(x, y);
}

std::optional<uint32_t> LiveLayer::ChangeAt(int32_t x, int32_t y) const {
    const auto chunk = changes.find(MapLayerData::ChunkKey(x, y));
    if (chunk == changes.end() || !Allows(x, y)) return std::nullopt;
    const uint64_t stored = chunk->second.cells[MapLayerData::PlaceInChunk(x, y)];
    return stored == kUnchanged ? std::nullopt : content->Recall(stored);
}

uint32_t LiveLayer::At(int32_t x, int32_t y) const {
    const std::optional<uint32_t> changed = ChangeAt(x, y);
    return changed ? *changed : content->data.At(x, y);
}

MapArea LiveLayer::Extent() const {
    if (!content->data.isEndless) return content->data.area;
    if (extent) return *extent;
    extent = content->data.area;
    for (const auto& chunk : changes) {
        const TileCell corner = CornerOf(chunk.first);
        extent = extent->JoinedWith({corner.x, corner.y, kMapChunkSide, kMapChunkSide});
    }
    return *extent;
}

std::vector<Piece> LiveLayer::PiecesOf(uint64_t chunk) {
    const MapGrid& grid = content->data.grid;
    const TileCell corner = CornerOf(chunk);
    std::vector<Piece> pieces;
    const Role* whole[kMapChunkSide][kMapChunkSide] = {};
    for (int32_t y = 0; y < kMapChunkSide; ++y) {
        for (int32_t x = 0; x < kMapChunkSide; ++x) {
            const uint32_t cell = At(corner.x + x, corner.y + y);
            if (cell == 0) continue;
            const TileRules& rules = content->RulesOf(cell);
            if (rules.fillsCell) {
                whole[y][x] = &rules.pieces[0].role;
                continue;
            }
            for (const Piece& piece : rules.pieces)
                for (Vec2& point : pieces.emplace_back(piece).points) point += FootOf(grid, corner.x + x, corner.y + y);
        }
    }
    for (int32_t y = 0; y < kMapChunkSide; ++y) {
        for (int32_t x = 0; x < kMapChunkSide; ++x) {
            const Role* role = whole[y][x];
            if (!role) continue;
            const auto isAlike = [&](const Role* other) { return other && *other == *role; };
            int32_t right = x + 1, bottom = y + 1;
            while (right < kMapChunkSide && isAlike(whole[y][right])) ++right;
            // Each row of one-way tiles has a top of its own.
            while (role->kind != Role::OneWay && bottom < kMapChunkSide &&
                   std::all_of(whole[bottom] + x, whole[bottom] + right, isAlike))
                ++bottom;
            for (int32_t row = y; row < bottom; ++row) std::fill(whole[row] + x, whole[row] + right, nullptr);
            const auto points = BoundsOf(grid, {corner.x + x, corner.y + y, right - x, bottom - y}).Corners();
            pieces.push_back({*role, {points.begin(), points.end()}});
        }
    }
    return pieces;
}

Layers::Layers(ecs::WorldId home, TilesConfig settings)
    : world(home), entities(home), config(std::move(settings)),
      comings(world, ecs::Events::Added | ecs::Events::Removed), writes(world, ecs::Events::Changed) {}

void Layers::CatchUp() {
    const ecs::Changes changes = comings.Poll();
    for (const Entity holder : changes.removed) Mirror(holder);
    std::erase_if(unconfirmed, [&](Entity holder) {
        if (ecs::IsPending(world.Id(), holder)) return false;
        Mirror(holder);
        return true;
    });
    for (const Entity holder : changes.added) Mirror(holder);
}

void Layers::CatchUpFully() {
    CatchUp();
    for (const Entity holder : writes.Poll().changed) Mirror(holder);
}

void Layers::MarkChanged(LiveLayer& layer, uint64_t chunk) {
    layer.revision = ++revisions;
    layer.staleChunks.insert(chunk);
}

void Layers::Mirror(Entity holder) {
    const TileChanges* now = entities.Get<const TileChanges>(holder);
    if (now && (!now->layer || Min(now->x, now->y) < -kMaxMapCell || Max(now->x, now->y) > kMaxMapCell)) now = nullptr;
    const Home home = now ? Home{now->layer, MapLayerData::ChunkKey(now->x, now->y)} : Home();
    const auto before = homes.find(KeyOf(holder));
    if (before != homes.end() && (before->second.layer != home.layer || before->second.chunk != home.chunk)) {
        LiveLayer& layer = layers[KeyOf(before->second.layer)];
        const auto chunk = layer.changes.find(before->second.chunk);
        if (chunk != layer.changes.end() && chunk->second.entity == holder) {
            MarkChanged(layer, chunk->first);
            layer.changes.erase(chunk);
            layer.extent.reset();
        }
        homes.erase(before);
    }
    if (!now) return;

    std::array<uint64_t, kMapChunkCells> cells;
    cells.fill(LiveLayer::kUnchanged);
    // Peeking, so that the next Set does not copy the list.
    using Entry = MapEntry<uint32_t, uint64_t>;
    const void* stored = xg_pools_peek_list(world.Get<Pools>().Id(), now->cells.entries.id, sizeof(Entry));
    for (const Entry& entry : Span(static_cast<const Entry*>(stored), stored ? now->cells.size() : 0))
        if (entry.key < cells.size()) cells[entry.key] = entry.value;

    homes[KeyOf(holder)] = home;
    LiveLayer& layer = layers[KeyOf(home.layer)];
    const auto [chunk, isNew] = layer.changes.try_emplace(home.chunk);
    if (isNew) layer.extent.reset();
    if (isNew || chunk->second.cells != cells) MarkChanged(layer, home.chunk);
    chunk->second = {holder, cells};
}

Result<Handle<const TileMapData>> Layers::Load(AssetRef<TileMapData> map) {
    return world.Get<AssetLibrary>().Load(map);
}

void Layers::Open(LiveLayer& layer, const TileLayer& component) {
    layer.isReloaded = layer.entity && layer.asset == component.map && layer.version != layer.handle.Version();
    layer.asset = component.map;
    layer.id = Read(component.id);
    layer.content.reset();
    layer.extent.reset();
    layer.contentRevision = layer.revision = ++revisions;
    const Result<Handle<const TileMapData>> loaded = Load(component.map);
    // A handle to a broken map tells when that has been mended.
    layer.handle = loaded ? *loaded : world.Get<AssetLibrary>().Request(component.map);
    layer.version = layer.handle.Version();
    layer.failure = loaded.GetError();
    if (!loaded) return;
    const TileMapData& map = *layer.handle;
    const MapLayerData* data = std::ranges::find(map.layers, layer.id, &MapLayerData::id);
    if (data == map.layers.end()) {
        layer.failure = Fail(Code::NotFound, "{} has no layer with the id \"{}\"", component.map.Name(), layer.id);
    } else {
        layer.content.emplace(config, map, *data);
    }
}

Result<LiveLayer*> Layers::Find(Entity entity) {
    const TileLayer* component = entities.Get<const TileLayer>(entity);
    if (!component) return Fail(Code::InvalidArgument, "entity {} is not a layer of a map", entity);
    LiveLayer& layer = layers[KeyOf(entity)];
    if (!layer.entity || layer.asset != component->map || layer.version != layer.handle.Version() ||
        layer.id.View() != Read(component->id))
        Open(layer, *component);
    layer.entity = entity;
    if (!layer.content) return layer.failure;
    return &layer;
}

bool Layers::Set(LiveLayer& layer, int32_t x, int32_t y, uint32_t cell) {
    // Setting what the file has takes the change away, so that the cell follows a later patch.
    const bool isOriginal = cell == layer.content->data.At(x, y);
    const uint64_t stored = isOriginal ? LiveLayer::kUnchanged : layer.content->Store(cell);
    const uint64_t key = MapLayerData::ChunkKey(x, y);
    const uint32_t place = MapLayerData::PlaceInChunk(x, y);
    auto found = layer.changes.find(key);
    if (stored == (found == layer.changes.end() ? LiveLayer::kUnchanged : found->second.cells[place])) return false;
    if (found == layer.changes.end()) {
        found = layer.changes.try_emplace(key).first;
        found->second.cells.fill(LiveLayer::kUnchanged);
        found->second.waiting = {layer.entity, CornerOf(key).x, CornerOf(key).y};
        found->second.entity = entities.Create(found->second.waiting, Networked{});
        homes[KeyOf(found->second.entity)] = {layer.entity, key};
        unconfirmed.push_back(found->second.entity);
        if (layer.extent) layer.extent = layer.extent->JoinedWith({x & -16, y & -16, kMapChunkSide, kMapChunkSide});
    }
    LiveLayer::ChangedChunk& chunk = found->second;
    TileChanges* living = entities.Get<TileChanges>(chunk.entity);
    TileChanges& changes = living ? *living : chunk.waiting;
    Pools& pools = world.Get<Pools>();
    if (isOriginal) {
        changes.cells.Remove(pools, place);
    } else {
        changes.cells.Set(pools, place, stored);
    }
    if (!living) entities.Add(chunk.entity, changes);
    chunk.cells[place] = stored;
    MarkChanged(layer, key);
    return true;
}

void Layers::Prune() {
    std::erase_if(layers, [&](const auto& entry) {
        return entry.second.changes.empty() && !entities.Has<TileLayer>(entry.second.entity);
    });
}

Plane Layers::PlaneOf(Entity entity) const {
    const Result<Mat4> matrix = ComputeWorldMatrix(entities, entity);
    if (!matrix) return {};
    const auto flat = [](Vec3 v) { return Vec2{v.x, v.y}; };
    return {flat(matrix->Position()), flat(matrix->Axis(0)), flat(matrix->Axis(1))};
}

} // namespace xg::tiles
