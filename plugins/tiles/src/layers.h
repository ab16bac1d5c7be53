// The layers of one world as they are now: each one's map, with what play has changed laid over it.
// All of this is derived from the world's components, and follows them through restores and the network.
#pragma once

#include "rules.h"

#include <xg/ecs/observer.h>

#include <map>
#include <unordered_map>

namespace xg::tiles {

inline uint64_t KeyOf(Entity entity) { return uint64_t{entity.index} << 32 | entity.generation; }
/// The first cell of a chunk.
inline TileCell CornerOf(uint64_t chunk) {
    return {static_cast<int32_t>(chunk) * kMapChunkSide, static_cast<int32_t>(chunk >> 32) * kMapChunkSide};
}

/// What is worked out once for a layer of a map, and again when the map reloads.
struct LayerContent {
    LayerContent(const TilesConfig& config, const TileMapData& whole, const MapLayerData& one);

    const TileRules& RulesOf(uint32_t cell);
    /// Between a cell and the form that TileChanges keeps. A tile that the map no longer has gives nothing.
    uint64_t Store(uint32_t cell) const;
    std::optional<uint32_t> Recall(uint64_t stored) const;

    const TileMapData& map;
    const MapLayerData& data;
    const Span<const MapTileset> tilesets;
    const LayerRules rules;
    const std::vector<Piece> objectPieces;
    std::unordered_map<std::string_view, const MapObjectData*> objects; ///< by id
    std::unordered_map<uint64_t, std::vector<uint32_t>> stamps;         ///< by chunk
    float overhang = 0;                                                 ///< how far a tile may reach out of its cell

private:
    std::vector<uint32_t> tilesetKeys;
    std::unordered_map<uint32_t, TileRules> knownRules;
};

class LiveLayer {
public:
    static constexpr uint64_t kUnchanged = UINT64_MAX;

    struct ChangedChunk {
        Entity entity;
        std::array<uint64_t, kMapChunkCells> cells;
        TileChanges waiting; ///< the component, while the entity waits for the end of a query
    };

    bool Allows(int32_t x, int32_t y) const;
    /// With its flips.
    uint32_t At(int32_t x, int32_t y) const;
    /// Nothing if play has left the cell alone.
    std::optional<uint32_t> ChangeAt(int32_t x, int32_t y) const;
    /// Where there may be tiles.
    MapArea Extent() const;
    /// The shapes of a chunk's tiles, with whole cells merged into rectangles.
    std::vector<Piece> PiecesOf(uint64_t chunk);

    Entity entity;
    std::optional<LayerContent> content;
    std::unordered_map<uint64_t, ChangedChunk> changes;
    /// These are never used twice in a world. The first changes with the content, and the second with any cell too.
    uint64_t contentRevision = 0, revision = 0;
    /// The chunks that have changed since their colliders were made.
    std::set<uint64_t> staleChunks;
    /// Its file has been saved since then.
    bool isReloaded = false;

private:
    friend class Layers;

    Handle<const TileMapData> handle;
    AssetRef<TileMapData> asset;
    uint32_t version = 0;
    String id;
    Error failure;
    mutable std::optional<MapArea> extent;
};

class Layers {
public:
    Layers(ecs::WorldId home, TilesConfig settings);

    /// Finds the chunks that have come or gone, as in a restore. It costs nothing when there are none.
    void CatchUp();
    /// The same, and also finds chunks that something else has written.
    void CatchUpFully();

    /// The layer, with its content. Call CatchUp before reading its cells.
    Result<LiveLayer*> Find(Entity entity);
    /// Returns whether that changed the cell.
    bool Set(LiveLayer& layer, int32_t x, int32_t y, uint32_t cell);
    /// Forgets the layers that have gone.
    void Prune();

    Result<Handle<const TileMapData>> Load(AssetRef<TileMapData> map);
    /// Where the entity is at this moment.
    Plane PlaneOf(Entity entity) const;
    StringView Read(Text text) { return world.Get<Pools>().Read(text); }

    ecs::World world;
    ecs::Entities entities;
    const TilesConfig config;

private:
    struct Home {
        Entity layer;
        uint64_t chunk = 0;
    };

    void Mirror(Entity holder);
    void MarkChanged(LiveLayer& layer, uint64_t chunk);
    void Open(LiveLayer& layer, const TileLayer& component);

    ecs::Observer<TileChanges> comings, writes;
    std::unordered_map<uint64_t, LiveLayer> layers;
    std::unordered_map<uint64_t, Home> homes; ///< by the entity that holds the changes
    /// Those that Set made. An observer never hears of one that goes again before the next poll.
    std::vector<Entity> unconfirmed;
    uint64_t revisions = 0;
};

} // namespace xg::tiles
