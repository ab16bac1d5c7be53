// Recast's steps, from triangles to one tile's polygons.
#include "tile_builder.h"

#include <DetourAlloc.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>

namespace xg::navigation {
namespace {

constexpr float kEdgeErrorCells = 1.2f, kDetailStepCells = 6, kDetailErrorLayers = 2;
constexpr int kLongestEdgeCells = kTileCells, kLeastIslandCells = 9, kMergedRegionCells = 400;
constexpr unsigned short kBorderEdge = 0x8000;

/// What is solid in one column, in layers.
struct Solid {
    uint16_t top, bottom, column;
    uint8_t area;

    friend auto operator<=>(const Solid&, const Solid&) = default;
};

Box BoundsOf(const Share& share) {
    Box bounds;
    for (const size_t triangle : share.triangles)
        for (size_t corner = 0; corner < 3; ++corner)
            bounds = Merge(bounds, share.piece->corners[triangle * 3 + corner]);
    return bounds;
}

bool IsOnFlatTop(const Share& share, Vec3 point) {
    const float top = share.piece->bounds.max.y;
    return std::ranges::any_of(share.triangles, [&](size_t triangle) {
        const Vec3* corners = &share.piece->corners[triangle * 3];
        for (int at = 0; at < 3; ++at)
            if (corners[at].y != top || Side(corners[at], corners[(at + 1) % 3], point) < 0) return false;
        return true;
    });
}

class TileBuilder {
public:
    TileBuilder(const Kind& agent, TilePlace tile) : kind(agent), place(tile), bounds(SurroundingsOf(agent, tile)) {}

    Result<TileData> Build(Span<const Share> shares, Span<const Volume> volumes) {
        ChooseLayers(shares);
        if (shares.size() == 1 && volumes.empty() && IsOpenGround(shares[0]))
            return BuildSquare(shares[0].piece->bounds.max.y);

        rcCompactHeightfield ground;
        rcContourSet contours;
        rcPolyMesh polygons;
        const std::unique_ptr<rcPolyMeshDetail, void (*)(rcPolyMeshDetail*)> detail(rcAllocPolyMeshDetail(),
                                                                                    rcFreePolyMeshDetail);
        const bool isBuilt =
            FindGround(shares, ground) && MarkGround(volumes, ground) && rcBuildDistanceField(&context, ground) &&
            rcBuildRegions(&context, ground, kind.BorderCells(), kLeastIslandCells, kMergedRegionCells) &&
            rcBuildContours(&context, ground, kEdgeErrorCells, kLongestEdgeCells, contours);
        if (isBuilt && contours.nconts == 0) return TileData();
        if (!isBuilt || !rcBuildPolyMesh(&context, contours, DT_VERTS_PER_POLYGON, polygons)) return TooIntricate();
        if (polygons.npolys == 0) return TileData();

        // Recast's triangulation of heights can fail where the polygons themselves are good.
        if (rcBuildPolyMeshDetail(&context, polygons, ground, kDetailStepCells * kind.cell, kDetailErrorLayers * layer,
                                  *detail))
            if (Result<TileData> tile = Assemble(polygons, detail.get())) return tile;
        return Assemble(polygons, nullptr);
    }

private:
    /// Layers are 5 cm for a person, so that floors at round heights come out exact.
    void ChooseLayers(Span<const Share> shares) {
        Box all;
        for (const Share& share : shares) all = Merge(all, BoundsOf(share));
        while (kind.height / layer < 16) layer /= 2;
        while (kind.height / layer > 128 || (all.max.y - all.min.y) / layer > RC_SPAN_MAX_HEIGHT - 8) layer *= 2;
        bounds.min.y = (Floor(all.min.y / layer) - 1) * layer - Nudge();
        bounds.max.y = all.max.y + 2 * layer;
        heightLayers = Max(3, static_cast<int>(Ceil(kind.height / layer - 0.01f)));
        const float slopeLayers = Ceil(kind.cell * Tan(kind.maxSlope) / layer);
        climbLayers = static_cast<int>(Max(Floor(kind.stepHeight / layer + 0.01f), slopeLayers));
    }
    /// Keeps a floor at a round height off the line between two layers.
    float Nudge() const { return layer / 16; }
    /// Recast takes the top of the layer that a surface lies in. This leads back down to that layer's round height.
    float Correction() const { return Nudge() - layer; }
    int Cells() const { return kTileCells + 2 * kind.BorderCells(); }

    /// A wide floor is mostly such tiles, which need none of Recast's work.
    bool IsOpenGround(const Share& share) const {
        if (!share.piece->isConvex) return false;
        for (const float x : {bounds.min.x, bounds.max.x})
            for (const float z : {bounds.min.z, bounds.max.z})
                if (!IsOnFlatTop(share, {x, 0, z})) return false;
        return true;
    }

    Result<TileData> BuildSquare(float height) const {
        constexpr unsigned short kSide = kTileCells, kNone = RC_MESH_NULL_IDX, kPassable = 1;
        const unsigned short corners[] = {0, 0, 0, 0, 0, kSide, kSide, 0, kSide, kSide, 0, 0};
        unsigned short polygon[2 * DT_VERTS_PER_POLYGON];
        std::ranges::fill(polygon, kNone);
        for (unsigned short edge = 0; edge < 4; ++edge) {
            polygon[edge] = edge;
            polygon[DT_VERTS_PER_POLYGON + edge] = kBorderEdge | edge;
        }
        const float base = bounds.min.y + Correction() + layer * (Floor((height - bounds.min.y) / layer) + 1);
        return Create({.verts = corners,
                       .vertCount = 4,
                       .polys = polygon,
                       .polyFlags = &kPassable,
                       .polyAreas = &kPlainArea,
                       .polyCount = 1},
                      base);
    }

    bool Open(rcHeightfield& field) {
        return rcCreateHeightfield(&context, field, Cells(), Cells(), Floats(bounds.min), Floats(bounds.max), kind.cell,
                                   layer);
    }

    int CellOf(float coordinate, int axis, float slack) const {
        const float cell = Floor((coordinate - bounds.min[axis]) / kind.cell) + slack;
        return static_cast<int>(Clamp(cell, 0.0f, static_cast<float>(Cells() - 1)));
    }

    template <class Visit>
    void ForEachColumn(const Box& box, Visit visit) const {
        const int firstX = CellOf(box.min.x, 0, -1), lastX = CellOf(box.max.x, 0, 1), lastZ = CellOf(box.max.z, 2, 1);
        for (int z = CellOf(box.min.z, 2, -1); z <= lastZ; ++z)
            for (int x = firstX; x <= lastX; ++x) visit(x, z, x + z * Cells());
    }

    /// Leaves the field empty again.
    bool AppendSolids(const Share& share, rcHeightfield& field, std::vector<Solid>& solids) {
        const float leastUp = Cos(kind.maxSlope) - 1e-6f;
        for (const size_t triangle : share.triangles) {
            const Vec3* corners = &share.piece->corners[triangle * 3];
            const Vec3 normal = Normalize(Cross(corners[1] - corners[0], corners[2] - corners[0]));
            const uint8_t area = normal.y >= leastUp ? kPlainArea : kBlockedArea;
            if (!rcRasterizeTriangle(&context, Floats(corners[0]), Floats(corners[1]), Floats(corners[2]), area, field,
                                     climbLayers))
                return false;
        }
        ForEachColumn(BoundsOf(share), [&](int, int, int column) {
            const rcSpan* const lowest = std::exchange(field.spans[column], nullptr);
            for (const rcSpan* span = lowest; span; span = span->next) {
                if (share.piece->isConvex && span->next) continue;
                const unsigned bottom = share.piece->isConvex ? lowest->smin : span->smin;
                solids.push_back({static_cast<uint16_t>(span->smax), static_cast<uint16_t>(bottom),
                                  static_cast<uint16_t>(column), static_cast<uint8_t>(span->area)});
            }
        });
        return true;
    }

    // Recast's filter for ledges is left out. It cuts holes in steep stairs, and erosion keeps agents off edges anyway.
    bool FindGround(Span<const Share> shares, rcCompactHeightfield& ground) {
        rcHeightfield scratch, field;
        std::vector<Solid> solids;
        if (!Open(scratch) || !Open(field)) return false;
        for (const Share& share : shares)
            if (!AppendSolids(share, scratch, solids)) return false;
        // Lowest first: a floor that Recast merges into a higher, steep surface would make that walkable.
        std::ranges::sort(solids);
        for (const Solid& solid : solids)
            if (!rcAddSpan(&context, field, solid.column % Cells(), solid.column / Cells(), solid.bottom, solid.top,
                           solid.area, climbLayers))
                return false;
        rcFilterLowHangingWalkableObstacles(&context, climbLayers, field);
        rcFilterWalkableLowHeightSpans(&context, heightLayers, field);
        return rcBuildCompactHeightfield(&context, heightLayers, climbLayers, field, ground);
    }

    /// An obstacle takes each cell where it meets an agent's body, and an area each whose ground it nearly touches.
    void Mark(const Volume& volume, rcCompactHeightfield& ground) const {
        const bool blocks = volume.area == kBlockedArea;
        const float spare = blocks ? kind.cell / 2 : 0; // so that a thin door cannot slip between two cells
        const Box box = Box::Around({}, volume.halfSize + Vec3{spare, spare, spare});
        const Quat toLocal = Inverse(volume.rotation);
        const float low = blocks ? 0 : -layer, high = blocks ? kind.height - spare : 2 * layer;
        ForEachColumn(volume.Bounds(), [&](int x, int z, int column) {
            const rcCompactCell& cell = ground.cells[column];
            for (unsigned span = cell.index; span - cell.index < cell.count; ++span) {
                if (ground.areas[span] == kBlockedArea) continue;
                const Vec3 feet = bounds.min + Vec3{(static_cast<float>(x) + 0.5f) * kind.cell,
                                                    ground.spans[span].y * layer + Correction() + low,
                                                    (static_cast<float>(z) + 0.5f) * kind.cell};
                if (Intersect(Ray{toLocal * (feet - volume.center), toLocal * kUp}, box) <= high - low)
                    ground.areas[span] = static_cast<uint8_t>(volume.area);
            }
        });
    }

    bool MarkGround(Span<const Volume> volumes, rcCompactHeightfield& ground) {
        for (const Volume& volume : volumes) Mark(volume, ground);
        return rcErodeWalkableArea(&context, kind.radiusCells, ground);
    }

    Result<TileData> Assemble(const rcPolyMesh& polygons, rcPolyMeshDetail* detail) const {
        const std::vector<unsigned short> flags(static_cast<size_t>(polygons.npolys), 1);
        dtNavMeshCreateParams parts{.verts = polygons.verts,
                                    .vertCount = polygons.nverts,
                                    .polys = polygons.polys,
                                    .polyFlags = flags.data(),
                                    .polyAreas = polygons.areas,
                                    .polyCount = polygons.npolys};
        if (detail) {
            // Recast lifts these by one more layer.
            for (int vertex = 0; vertex < detail->nverts; ++vertex)
                detail->verts[vertex * 3 + 1] += Correction() - layer;
            parts.detailMeshes = detail->meshes;
            parts.detailVerts = detail->verts;
            parts.detailVertsCount = detail->nverts;
            parts.detailTris = detail->tris;
            parts.detailTriCount = detail->ntris;
        }
        return Create(parts, bounds.min.y + Correction());
    }

    Result<TileData> Create(dtNavMeshCreateParams parts, float base) const {
        const float width = kind.TileWidth();
        const Vec3 low{static_cast<float>(place.x) * width, base, static_cast<float>(place.z) * width};
        const Vec3 high{low.x + width, bounds.max.y, low.z + width};
        rcVcopy(parts.bmin, Floats(low));
        rcVcopy(parts.bmax, Floats(high));
        parts.nvp = DT_VERTS_PER_POLYGON;
        parts.walkableHeight = kind.height;
        parts.walkableRadius = kind.radius;
        parts.walkableClimb = static_cast<float>(climbLayers) * layer;
        parts.cs = kind.cell;
        parts.ch = layer;

        unsigned char* data = nullptr;
        int size = 0;
        if (!dtCreateNavMeshData(&parts, &data, &size)) return TooIntricate();
        const std::unique_ptr<void, void (*)(void*)> owner(data, dtFree);
        TileData tile = WithoutLinks({data, static_cast<size_t>(size)});
        if (!IsSoundTile(tile)) return TooIntricate();
        return tile;
    }

    Error TooIntricate() const {
        return Fail(Code::LimitExceeded, "the level around x = {:.0}, z = {:.0} is too intricate for a navigation mesh",
                    bounds.Center().x, bounds.Center().z);
    }

    const Kind& kind;
    const TilePlace place;
    rcContext context{false};
    Box bounds;
    float layer = 0.05f;
    int heightLayers = 0, climbLayers = 0;
};

} // namespace

Box SurroundingsOf(const Kind& kind, TilePlace place) {
    const float width = kind.TileWidth(), border = static_cast<float>(kind.BorderCells()) * kind.cell;
    const float x = static_cast<float>(place.x) * width, z = static_cast<float>(place.z) * width;
    return {{x - border, -kInfinity, z - border}, {x + width + border, kInfinity, z + width + border}};
}

Result<TileData> BuildTile(const Kind& kind, TilePlace place, Span<const Share> shares, Span<const Volume> volumes) {
    return TileBuilder(kind, place).Build(shares, volumes);
}

} // namespace xg::navigation
