#include "tile_data.h"

#include <xg/base/byte_reader.h>

#include <cstring>

namespace xg::navigation {
namespace {

/// Detour joins an edge on a tile's border to at most this many polygons.
constexpr size_t kLinksOfBorderEdge = 4;

dtMeshHeader HeaderOf(Bytes tile) { return ByteReader(tile).Fixed<dtMeshHeader>(); }

size_t LinksOffset(const dtMeshHeader& header) {
    return sizeof(header) + sizeof(Vec3) * static_cast<size_t>(header.vertCount) +
           sizeof(dtPoly) * static_cast<size_t>(header.polyCount);
}

template <class T>
std::vector<T> ReadItems(ByteReader& reader, int count) {
    const Bytes stored = reader.Raw(uint64_t{static_cast<uint32_t>(count)} * sizeof(T));
    std::vector<T> items(stored.size() / sizeof(T));
    if (!items.empty()) std::memcpy(static_cast<void*>(items.data()), stored.data(), stored.size());
    return items;
}

bool IsSoundPolygon(const dtPoly& polygon, const dtMeshHeader& header) {
    if (polygon.vertCount < 3 || polygon.vertCount > DT_VERTS_PER_POLYGON) return false;
    for (int corner = 0; corner < polygon.vertCount; ++corner) {
        const int beside = polygon.neis[corner];
        if (polygon.verts[corner] >= header.vertCount) return false;
        if (beside & DT_EXT_LINK ? (beside & ~(DT_EXT_LINK | 6)) != 0 : beside > header.polyCount) return false;
    }
    return polygon.getType() == DT_POLYTYPE_GROUND;
}

struct DetailTriangle {
    uint8_t corners[3], borderEdges;
};

bool IsSoundDetail(const dtPolyDetail& detail, const dtPoly& polygon, size_t vertexCount,
                   const std::vector<DetailTriangle>& triangles) {
    if (uint64_t{detail.vertBase} + detail.vertCount > vertexCount) return false;
    if (uint64_t{detail.triBase} + detail.triCount > triangles.size()) return false;
    bool hasBorder = false;
    for (const DetailTriangle& triangle :
         Span<const DetailTriangle>(triangles).Slice(detail.triBase, detail.triCount)) {
        for (int corner = 0; corner < 3; ++corner) {
            if (triangle.corners[corner] >= polygon.vertCount + detail.vertCount) return false;
            hasBorder |= (dtGetDetailTriEdgeFlags(triangle.borderEdges, corner) & DT_DETAIL_EDGE_BOUNDARY) != 0;
        }
    }
    return hasBorder;
}

} // namespace

TileData WithoutLinks(Bytes detourTile) {
    dtMeshHeader header = HeaderOf(detourTile);
    const size_t links = LinksOffset(header);
    const Bytes rest = detourTile.Slice(links + sizeof(dtLink) * static_cast<size_t>(header.maxLinkCount));
    TileData tile(detourTile.begin(), detourTile.begin() + links);
    tile.insert(tile.end(), rest.begin(), rest.end());
    header.maxLinkCount = 0;
    std::memcpy(tile.data(), &header, sizeof(header));
    return tile;
}

bool IsSoundTile(Bytes tile) {
    if (tile.empty()) return true;
    ByteReader reader(tile);
    const auto header = reader.Fixed<dtMeshHeader>();
    if (header.magic != DT_NAVMESH_MAGIC || header.version != DT_NAVMESH_VERSION) return false;
    if (header.polyCount < 1 || header.polyCount > UINT16_MAX || header.detailMeshCount != header.polyCount)
        return false;
    if (header.layer != 0 || header.bvNodeCount != 0 || header.offMeshConCount != 0) return false;

    const auto vertices = ReadItems<Vec3>(reader, header.vertCount);
    const auto polygons = ReadItems<dtPoly>(reader, header.polyCount);
    const auto details = ReadItems<dtPolyDetail>(reader, header.polyCount);
    const auto detailVertices = ReadItems<Vec3>(reader, header.detailVertCount);
    const auto triangles = ReadItems<DetailTriangle>(reader, header.detailTriCount);
    if (!reader.Ok() || reader.Remaining() != 0) return false;
    for (const std::vector<Vec3>* points : {&vertices, &detailVertices})
        for (const Vec3 point : *points)
            if (!IsInWorld(point / 2)) return false;
    for (size_t index = 0; index < polygons.size(); ++index)
        if (!IsSoundPolygon(polygons[index], header) ||
            !IsSoundDetail(details[index], polygons[index], detailVertices.size(), triangles))
            return false;
    return true;
}

// Detour's own estimate of the links can fall short, and which ones it then drops depends on the order of the tiles.
LiveTile::LiveTile(const TileData& tile, TilePlace place) {
    dtMeshHeader header = HeaderOf(tile);
    const size_t links = LinksOffset(header);
    ByteReader reader(Bytes(tile).Slice(sizeof(header) + sizeof(Vec3) * static_cast<size_t>(header.vertCount)));
    size_t linkCount = 0;
    for (const dtPoly& polygon : ReadItems<dtPoly>(reader, header.polyCount))
        for (int edge = 0; edge < polygon.vertCount; ++edge)
            linkCount += polygon.neis[edge] & DT_EXT_LINK ? kLinksOfBorderEdge : 1;
    header.maxLinkCount = static_cast<int>(linkCount);
    header.x = place.x;
    header.y = place.z;

    offset = links % alignof(dtLink); // Detour aligns its arrays to only four bytes
    size = tile.size() + linkCount * sizeof(dtLink);
    words.resize((offset + size) / sizeof(uint64_t) + 1);
    std::memcpy(Data(), tile.data(), links);
    std::memcpy(Data(), &header, sizeof(header));
    std::memcpy(Data() + links + linkCount * sizeof(dtLink), tile.data() + links, tile.size() - links);
}

} // namespace xg::navigation
