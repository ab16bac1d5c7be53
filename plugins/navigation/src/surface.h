// The mesh of one kind of agent. It is a function of the level alone: whatever changes led to a level, its polygons
// have the same names and the same order of neighbours. So a snapshot need not hold it.
#pragma once

#include "kind.h"
#include "tile_store.h"

namespace xg::navigation {

inline constexpr size_t kMaxTiles = 1 << 18;

/// One way across a link.
struct Jump {
    Entity link;
    Spot from, to;
    float height = 0, cost = 1;
};

class Surface {
public:
    explicit Surface(const Kind& agent) : kind(agent) {}

    /// A piece that is too large is refused.
    Result<> Add(const std::shared_ptr<const Piece>& piece);
    void Remove(const Piece& piece);
    void SetVolumes(std::vector<Volume> next);
    void SetLinks(const std::vector<Link>& next);

    /// Builds the tiles that those calls have changed. A tile that cannot be built is logged, and has no polygons.
    Result<> Update(TileStore& store, const Executor& executor);

    /// The rest is as the latest Update left it. Null when there are no tiles.
    const dtNavMesh* Mesh() const { return mesh.get(); }
    /// Changes whenever a search could give another answer.
    uint64_t Stamp() const { return stamp; }
    /// By the polygon that they start from.
    Span<const Jump> Jumps() const { return jumps; }
    Span<const Jump> JumpsFrom(dtPolyRef polygon) const;
    /// No metre costs less.
    float LeastCost() const { return leastCost; }
    size_t TileCount() const { return tiles.size(); }
    void CollectTiles(TileSet& all) const;

    const Kind kind;

private:
    static constexpr uint32_t kUnnumbered = UINT32_MAX;

    struct Tile {
        std::vector<Share> shares;
        bool isDirty = false;
        uint64_t key = 0; ///< of what `data` was made from
        SharedTile data;
        /// Its position among all the tiles, which is part of its polygons' names.
        uint32_t number = kUnnumbered;
        uint64_t stamp = 0; ///< of its number and data, while it is in the mesh
        LiveTile live;
    };
    using Tiles = std::map<TilePlace, Tile>;
    using Entry = Tiles::value_type;

    TilePlace PlaceOf(Vec3 point, float borders) const;
    template <class Visit>
    void ForEachTileNear(const Box& box, Visit visit);
    void MarkDirty(Entry& entry);
    std::vector<Entry*> Rebuild(TileStore& store, const Executor& executor);
    Result<> Assemble();
    void Install(Entry& entry);
    void OrderLinks(TilePlace place);
    void PlaceJumps();

    Tiles tiles;
    std::vector<TilePlace> dirty;
    std::vector<Volume> volumes; ///< by area, and then by their bytes
    std::vector<Link> links;
    bool linksChanged = true;

    std::unique_ptr<dtNavMesh> mesh;
    std::vector<Jump> jumps;
    uint64_t tileStamps = 0, stamp = 0;
    float leastCost = 1;
};

} // namespace xg::navigation
