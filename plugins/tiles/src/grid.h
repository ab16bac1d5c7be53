// Where the cells of a grid are, and how a tile lies on one. All is in a layer's own space.
#pragma once

#include <xg/tiles/tiles.h>

#include <array>
#include <vector>

namespace xg::tiles {

struct Rectangle {
    Vec2 min, max;

    Rectangle JoinedWith(const Rectangle& other) const { return {Min(min, other.min), Max(max, other.max)}; }
    bool Touches(const Rectangle& other) const {
        return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y && other.min.y <= max.y;
    }
    std::array<Vec2, 4> Corners() const { return {min, Vec2{max.x, min.y}, max, Vec2{min.x, max.y}}; }
};

/// An origin and two axes.
struct Plane {
    Vec2 origin, xAxis{1, 0}, yAxis{0, 1};

    Vec2 Along(Vec2 step) const { return xAxis * step.x + yAxis * step.y; }
    Vec2 Outward(Vec2 point) const { return origin + Along(point); }
    /// Not finite if the axes span no area.
    Vec2 Inward(Vec2 point) const;
    Rectangle Outward(const Rectangle& inside) const;
    Rectangle Inward(const Rectangle& outside) const;
};

/// The bottom left of the box around a cell, where its tile stands.
Vec2 FootOf(const MapGrid& grid, int32_t x, int32_t y);
Vec2 MiddleOf(const MapGrid& grid, int32_t x, int32_t y);
/// From its foot, anticlockwise.
std::vector<Vec2> CellOutline(const MapGrid& grid);
/// Never much beyond kMaxMapCell, whatever the point.
TileCell CellUnder(const MapGrid& grid, Vec2 point);
/// Holds every cell that touches the rectangle.
MapArea CellsAround(const MapGrid& grid, const Rectangle& box);
/// As Tiled measures a map.
Rectangle BoundsOf(const MapGrid& grid, const MapArea& area);
MapArea Overlap(const MapArea& a, const MapArea& b);
bool IsInside(Span<const Vec2> polygon, Vec2 point);

/// Visits every `stride`th cell along each axis, from the back to the front.
void VisitInDrawingOrder(const MapGrid& grid, const MapArea& area, int32_t stride,
                         FunctionRef<void(int32_t x, int32_t y)> visit);

/// The cells that share a side with one, in a ring. On a grid of four sides, corner i lies between side i and the next.
struct Neighbours {
    std::array<TileCell, 6> sides;
    std::array<TileCell, 4> corners;
    uint32_t sideCount = 4;
};
Neighbours NeighboursOf(const MapGrid& grid, TileCell cell);

/// The fewest steps between two cells, and how many pairs of those a step across a corner could replace.
struct GridDistance {
    int64_t steps = 0, diagonals = 0;
};
GridDistance DistanceOn(const MapGrid& grid, TileCell from, TileCell to);

/// Takes the pixels of a tile's picture, from its middle, to where they are drawn in a box that stands on the origin.
Plane PlaceTile(const FoundTile& tile, uint32_t cell, Vec2 box, bool isHexagonal);
/// The same in a cell of the grid, from its foot.
Plane PlaceInCell(const FoundTile& tile, uint32_t cell, const MapGrid& grid);
inline Vec2 SizeOf(const MapRegion& region) { return {float(region.width), float(region.height)}; }

} // namespace xg::tiles
