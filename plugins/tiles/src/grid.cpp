#include "grid.h"

#include <cstdlib>

namespace xg::tiles {
namespace {

bool IsStaggered(const MapGrid& grid) { return grid.orientation >= MapOrientation::Staggered; }

/// The measures of a staggered or hexagonal grid, rounded as Tiled rounds them.
struct Stagger {
    explicit Stagger(const MapGrid& grid) : isEven(grid.staggersEven) {
        size = Max(Vec2{Floor(grid.cellSize.x / 2), Floor(grid.cellSize.y / 2)}, Vec2{1, 1}) * 2;
        if (grid.orientation == MapOrientation::Hexagonal)
            side = Min(grid.staggersColumns ? Vec2{grid.hexSide, 0} : Vec2{0, grid.hexSide}, size);
        slope = {Floor((size.x - side.x) / 2), Floor((size.y - side.y) / 2)};
        half = slope + side;
        step = grid.staggersColumns ? Vec2{half.x, size.y + side.y} : Vec2{size.x + side.x, half.y};
    }
    int32_t Shift(int32_t line) const {
        return (line & 1) ^ int32_t { isEven };
    }

    bool isEven;
    Vec2 size, side, slope, half;
    Vec2 step; ///< from a column or row to the next
};

int32_t WholeCell(float value) {
    constexpr float kFarthest = 4 * kMaxMapCell;
    return value > -kFarthest ? static_cast<int32_t>(Floor(Min(value, kFarthest))) : -4 * kMaxMapCell;
}

template <class Move>
Rectangle BoxAroundMoved(const Rectangle& box, const Move& move) {
    Rectangle around{move(box.min), move(box.min)};
    for (const Vec2 corner : box.Corners()) around = around.JoinedWith({move(corner), move(corner)});
    return around;
}

} // namespace

Vec2 Plane::Inward(Vec2 point) const {
    const Vec2 step = point - origin;
    const Vec2 crossed{step.x * yAxis.y - step.y * yAxis.x, xAxis.x * step.y - xAxis.y * step.x};
    return crossed / (xAxis.x * yAxis.y - xAxis.y * yAxis.x);
}

Rectangle Plane::Outward(const Rectangle& inside) const {
    return BoxAroundMoved(inside, [this](Vec2 point) { return Outward(point); });
}

Rectangle Plane::Inward(const Rectangle& outside) const {
    return BoxAroundMoved(outside, [this](Vec2 point) { return Inward(point); });
}

Vec2 FootOf(const MapGrid& grid, int32_t x, int32_t y) {
    const Vec2 size = grid.cellSize;
    if (grid.orientation == MapOrientation::Orthogonal) return {float(x) * size.x, -float(y + 1) * size.y};
    if (grid.orientation == MapOrientation::Isometric)
        return {float(x - y - 1) * size.x / 2 + grid.isometricLeft, -float(x + y + 2) * size.y / 2};
    const Stagger stagger(grid);
    Vec2 corner = Vec2{float(x), float(y)} * stagger.step;
    if (grid.staggersColumns) {
        corner.y += float(stagger.Shift(x)) * stagger.half.y;
    } else {
        corner.x += float(stagger.Shift(y)) * stagger.half.x;
    }
    return {corner.x, -corner.y - stagger.size.y};
}

Vec2 MiddleOf(const MapGrid& grid, int32_t x, int32_t y) {
    return FootOf(grid, x, y) + (IsStaggered(grid) ? Stagger(grid).size : grid.cellSize) / 2;
}

std::vector<Vec2> CellOutline(const MapGrid& grid) {
    const Vec2 size = IsStaggered(grid) ? Stagger(grid).size : grid.cellSize;
    if (grid.orientation == MapOrientation::Orthogonal) return {{0, 0}, {size.x, 0}, size, {0, size.y}};
    const Vec2 slope = IsStaggered(grid) ? Stagger(grid).slope : size / 2, far = size - slope;
    const Vec2 octagon[] = {{slope.x, 0},    {far.x, 0},        {size.x, slope.y}, {size.x, far.y},
                            {far.x, size.y}, {slope.x, size.y}, {0, far.y},        {0, slope.y}};
    std::vector<Vec2> outline;
    for (const Vec2 point : octagon)
        if (outline.empty() || (point != outline.back() && point != outline.front())) outline.push_back(point);
    return outline;
}

bool IsInside(Span<const Vec2> polygon, Vec2 point) {
    bool isInside = false;
    for (size_t at = 0; at < polygon.size(); ++at) {
        const Vec2 a = polygon[at], b = polygon[(at + 1) % polygon.size()];
        if ((a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x))
            isInside = !isInside;
    }
    return isInside;
}

TileCell CellUnder(const MapGrid& grid, Vec2 point) {
    const Vec2 down{point.x, -point.y};
    if (grid.orientation == MapOrientation::Orthogonal)
        return {WholeCell(down.x / grid.cellSize.x), WholeCell(down.y / grid.cellSize.y)};
    if (grid.orientation == MapOrientation::Isometric) {
        const Vec2 cells = (down - Vec2{grid.isometricLeft, 0}) / grid.cellSize;
        return {WholeCell(cells.y + cells.x), WholeCell(cells.y - cells.x)};
    }
    // Of the cells whose boxes may hold the point, it is in the one whose outline needs to grow least to reach it.
    const Stagger stagger(grid);
    const TileCell guess{WholeCell(down.x / stagger.step.x), WholeCell(down.y / stagger.step.y)};
    const Vec2 radius = stagger.size / 2;
    TileCell best = guess;
    float least = kInfinity;
    for (int32_t y = guess.y - 1; y <= guess.y; ++y) {
        for (int32_t x = guess.x - 1; x <= guess.x; ++x) {
            const Vec2 step = point - MiddleOf(grid, x, y), away{Abs(step.x), Abs(step.y)};
            const float reach = radius.x * stagger.slope.y + (radius.y - stagger.slope.y) * stagger.slope.x;
            const float slanted = (away.x * stagger.slope.y + away.y * stagger.slope.x) / Max(reach, 1.0f);
            const float growth = Max(slanted, Max(away.x / radius.x, away.y / radius.y));
            if (growth >= least) continue;
            least = growth;
            best = {x, y};
        }
    }
    return best;
}

MapArea CellsAround(const MapGrid& grid, const Rectangle& box) {
    const int32_t spare = IsStaggered(grid) ? 1 : 0;
    MapArea area;
    for (const Vec2 corner : box.Corners()) {
        const TileCell cell = CellUnder(grid, corner);
        area = area.JoinedWith({cell.x - spare, cell.y - spare, 2 * spare + 1, 2 * spare + 1});
    }
    return area;
}

Rectangle BoundsOf(const MapGrid& grid, const MapArea& area) {
    Vec2 corner{float(area.x), float(area.y)}, size{float(area.width), float(area.height)};
    if (grid.orientation == MapOrientation::Orthogonal) {
        corner = corner * grid.cellSize;
        size = size * grid.cellSize;
    } else if (grid.orientation == MapOrientation::Isometric) {
        corner = Vec2{corner.x - corner.y - size.y, corner.x + corner.y} * grid.cellSize / 2;
        corner.x += grid.isometricLeft;
        size = grid.cellSize * (size.x + size.y) / 2;
    } else {
        const Stagger stagger(grid);
        corner = corner * stagger.step;
        size = size * stagger.step;
        size += grid.staggersColumns ? Vec2{stagger.slope.x, area.width > 1 ? stagger.half.y : 0}
                                     : Vec2{area.height > 1 ? stagger.half.x : 0, stagger.slope.y};
    }
    return {{corner.x, 0 - corner.y - size.y}, {corner.x + size.x, 0 - corner.y}};
}

MapArea Overlap(const MapArea& a, const MapArea& b) {
    const int32_t x = Max(a.x, b.x), y = Max(a.y, b.y);
    const MapArea both{x, y, Min(a.x + a.width, b.x + b.width) - x, Min(a.y + a.height, b.y + b.height) - y};
    return both.width > 0 && both.height > 0 ? both : MapArea();
}

void VisitInDrawingOrder(const MapGrid& grid, const MapArea& area, int32_t stride,
                         FunctionRef<void(int32_t x, int32_t y)> visit) {
    const int32_t columns = (area.width + stride - 1) / stride, rows = (area.height + stride - 1) / stride;
    const auto visitAt = [&](int32_t column, int32_t row) { visit(area.x + column * stride, area.y + row * stride); };
    if (grid.orientation == MapOrientation::Isometric) {
        for (int32_t sum = 0; sum < columns + rows - 1; ++sum)
            for (int32_t column = Max(sum - rows + 1, 0); column <= Min(sum, columns - 1); ++column)
                visitAt(column, sum - column);
    } else if (IsStaggered(grid) && grid.staggersColumns) {
        const int32_t firstHigh = Stagger(grid).Shift(area.x);
        for (int32_t row = 0; row < rows; ++row)
            for (const int32_t first : {firstHigh, 1 - firstHigh})
                for (int32_t column = first; column < columns; column += 2) visitAt(column, row);
    } else {
        const bool isOrthogonal = !IsStaggered(grid);
        for (int32_t row = 0; row < rows; ++row)
            for (int32_t column = 0; column < columns; ++column)
                visitAt(isOrthogonal && grid.drawsLeftward ? columns - 1 - column : column,
                        isOrthogonal && grid.drawsUpward ? rows - 1 - row : row);
    }
}

Neighbours NeighboursOf(const MapGrid& grid, TileCell cell) {
    // On a staggered grid, `along` follows a shifted line, and `across` goes to other lines.
    const bool isTurned = IsStaggered(grid) && grid.staggersColumns;
    const auto at = [&](int32_t along, int32_t across) {
        return isTurned ? TileCell{cell.x + across, cell.y + along} : TileCell{cell.x + along, cell.y + across};
    };
    if (!IsStaggered(grid))
        return {{at(1, 0), at(0, 1), at(-1, 0), at(0, -1)}, {at(1, 1), at(-1, 1), at(-1, -1), at(1, -1)}};
    const int32_t shift = Stagger(grid).Shift(isTurned ? cell.x : cell.y);
    return {{at(shift, -1), at(shift, 1), at(shift - 1, 1), at(shift - 1, -1), at(1, 0), at(-1, 0)},
            {at(1, 0), at(0, 2), at(-1, 0), at(0, -2)},
            grid.orientation == MapOrientation::Hexagonal ? 6u : 4u};
}

GridDistance DistanceOn(const MapGrid& grid, TileCell from, TileCell to) {
    int64_t a = std::abs(to.x - from.x), b = std::abs(to.y - from.y);
    if (IsStaggered(grid)) {
        const Stagger stagger(grid);
        const auto halves = [&](TileCell cell) {
            return grid.staggersColumns ? 2 * cell.y + stagger.Shift(cell.x) : 2 * cell.x + stagger.Shift(cell.y);
        };
        const int64_t along = std::abs(halves(to) - halves(from)), across = grid.staggersColumns ? a : b;
        if (grid.orientation == MapOrientation::Hexagonal) return {across + Max<int64_t>(along - across, 0) / 2, 0};
        a = (along + across) / 2;
        b = std::abs(along - across) / 2;
    }
    return {a + b, Min(a, b)};
}

Plane PlaceTile(const FoundTile& tile, uint32_t cell, Vec2 box, bool isHexagonal) {
    Vec2 scale = box / Max(SizeOf(tile.region), Vec2{1, 1});
    if (tile.tileset->keepsAspect) scale = Vec2{1, 1} * Min(scale.x, scale.y);
    bool flipsX = cell & kTileFlipX, flipsY = cell & kTileFlipY;
    Vec2 turn{1, 0}; // the cosine and sine of its turn, which is clockwise
    if (isHexagonal) {
        constexpr float kSine60 = 0.8660254f;
        constexpr Vec2 kTurns[] = {{1, 0}, {0.5f, kSine60}, {-0.5f, kSine60}, {-1, 0}};
        turn = kTurns[(cell & kTileFlipDiagonal ? 1 : 0) + (cell & kTileTurn120 ? 2 : 0)];
    } else if (cell & kTileFlipDiagonal) {
        turn = {0, 1};
        box = {box.y, box.x};
        flipsX = cell & kTileFlipY;
        flipsY = !(cell & kTileFlipX);
    }
    return {box / 2 + tile.tileset->offset * scale, Vec2{turn.x, -turn.y} * (flipsX ? -scale.x : scale.x),
            Vec2{turn.y, turn.x} * (flipsY ? -scale.y : scale.y)};
}

Plane PlaceInCell(const FoundTile& tile, uint32_t cell, const MapGrid& grid) {
    return PlaceTile(tile, cell, tile.tileset->fitsCell ? grid.cellSize : SizeOf(tile.region),
                     grid.orientation == MapOrientation::Hexagonal);
}

} // namespace xg::tiles
