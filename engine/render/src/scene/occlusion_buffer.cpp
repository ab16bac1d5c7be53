#include "scene/occlusion_buffer.h"

#include <algorithm>
#include <cmath>

namespace xg::render {
namespace {

constexpr float kMostCellsAcross = 128;
constexpr uint32_t kNoTouch = UINT32_MAX;
constexpr size_t kMostTouches = 1 << 17, kMostTouchesOfACell = 48;
/// In cells. Triangles grow by this much, so that rounding opens no seam between neighbours.
constexpr double kSeamWidth = 2.5e-4;
/// In pixels. It allows for the width of lines and points, for jitter and for the device's rounding.
constexpr float kBoxMargin = 1.5f;

float LeastLane(Float4 v) {
    v = Min(v, Shuffle<2, 3, 0, 1>(v, v));
    return Min(v, Shuffle<1, 0, 3, 2>(v, v))[0];
}

float GreatestLane(Float4 v) {
    v = Max(v, Shuffle<2, 3, 0, 1>(v, v));
    return Max(v, Shuffle<1, 0, 3, 2>(v, v))[0];
}

/// The cell that holds a place, or the one just outside the row.
int CellAt(float place, int count) { return static_cast<int>(std::floor(Clamp(place, -1.0f, float(count)))); }

/// The function a * x + b * y + c. Doubles keep the edges of a huge triangle exact to far less than a seam.
struct ScreenLine {
    double a = 0, b = 0, c = 1;

    /// Scaled to give the distance in cells, and then moved outward.
    ScreenLine Grown(double by) const {
        constexpr double kFarOutside = 1e6;
        const double length = Sqrt(a * a + b * b);
        if (!(length * kFarOutside > std::abs(c))) return {0, 0, c > 0 ? 1.0 : -1.0};
        return {a / length, b / length, c / length + by};
    }
};

/// One row of a matrix, for the points of one instance.
struct LocalRow {
    LocalRow(Vec4 row, const Affine& pose) {
        for (int axis = 0; axis < 3; ++axis) {
            const Float4 local = Load4(&pose.rows[axis].x);
            for (int column = 0; column < 4; ++column) terms[column] += double{row.Xyz()[axis]} * local[column];
        }
        terms[3] += row.w;
    }
    double At(Vec3 point) const { return terms[0] * point.x + terms[1] * point.y + terms[2] * point.z + terms[3]; }

    double terms[4] = {};
};

} // namespace

/// Before the division by w.
struct OcclusionBuffer::Corner {
    double x, y, w, nearness;
};

/// A convex part of a cell, measured from the cell's corner.
struct OcclusionBuffer::Piece {
    static constexpr int kMostCorners = 10;

    /// Keeps the side where the line is positive, and returns the other.
    Piece Cut(float a, float b, float c) {
        const Piece whole = *this;
        Piece outside;
        count = 0;
        for (int index = 0; index < whole.count; ++index) {
            const Vec2 from = whole.corners[index], to = whole.corners[index + 1 < whole.count ? index + 1 : 0];
            const float here = a * from.x + b * from.y + c, there = a * to.x + b * to.y + c;
            (here >= 0 ? *this : outside).Add(from);
            if ((here >= 0) == (there >= 0)) continue;
            const Vec2 crossing = from + (to - from) * (here / (here - there));
            Add(crossing);
            outside.Add(crossing);
        }
        return outside;
    }
    void Add(Vec2 corner) { corners[count++] = corner; }

    int count = 0;
    Vec2 corners[2 * kMostCorners]; ///< with room for any cut
};

void OcclusionBuffer::Begin(const DepthView& depthView) {
    view = depthView;
    const auto width = static_cast<float>(view.width), height = static_cast<float>(view.height);
    const float cellSize = Max(Max(width, height) / kMostCellsAcross, 2.0f);
    columns = Max(static_cast<int>(width / cellSize), 1);
    rows = Max(static_cast<int>(height / cellSize), 1);
    pixel = Max(float(columns) / width, float(rows) / height);

    const Mat4 matrix = Transpose(view.viewProjection);
    const auto& [x, y, z, w] = matrix.columns;
    toX = (x + w) * (float(columns) / 2);
    toY = (y + w) * (float(rows) / 2);
    toW = w;
    toNearness = view.reversed ? z : w - z;
    cellsPerMetre = Length(y.Xyz()) * float(rows) / 2;
    depthRounding = view.reversed && !IsOrthographic() ? 0 : 1e-6f;
    isEmpty = true;
}

void OcclusionBuffer::Draw(const Affine& pose, Span<const TriangleCorners> corners, DrawnSides sides) {
    if (std::exchange(isEmpty, false)) {
        nearness.assign(CellCount(), 0);
        firstTouches.assign(CellCount(), kNoTouch);
        touches.clear();
        triangles.clear();
    }
    const LocalRow x(toX, pose), y(toY, pose), w(toW, pose), depth(toNearness, pose);
    const auto place = [&](Vec3 point) {
        Corner corner{x.At(point), y.At(point), w.At(point), depth.At(point)};
        if (view.flattens) corner.nearness = Min(corner.nearness, corner.w);
        return corner;
    };
    for (const auto& [a, b, c] : corners) DrawTriangle({place(a), place(b), place(c)}, sides);
}

/// The edges come from the corners before the division, so a triangle that passes the eye needs no clipping.
void OcclusionBuffer::DrawTriangle(const Corner (&corners)[3], DrawnSides sides) {
    const auto all = [&](auto holds) { return holds(corners[0]) && holds(corners[1]) && holds(corners[2]); };
    ScreenLine lines[4];
    for (int index = 0; index < 3; ++index) {
        const Corner &p = corners[(index + 1) % 3], &q = corners[(index + 2) % 3];
        lines[index] = {p.y * q.w - p.w * q.y, p.w * q.x - p.x * q.w, p.x * q.y - p.y * q.x};
    }
    const double turn = lines[0].a * corners[0].x + lines[0].b * corners[0].y + lines[0].c * corners[0].w;
    const bool isDrawn = turn > 0 ? sides != DrawnSides::Clockwise : turn < 0 && sides != DrawnSides::Anticlockwise;
    if (!isDrawn || !std::isfinite(turn) || all([](const Corner& at) { return at.nearness > at.w; })) return;
    if (all([](const Corner& at) { return at.x < 0; }) || all([&](const Corner& at) { return at.x > at.w * columns; }))
        return;
    if (all([](const Corner& at) { return at.y < 0; }) || all([&](const Corner& at) { return at.y > at.w * rows; }))
        return;

    ScreenLine depth{0, 0, 0};
    const double inverseTurn = 1 / turn;
    for (int index = 0; index < 3; ++index) {
        const ScreenLine weight{lines[index].a * inverseTurn, lines[index].b * inverseTurn,
                                lines[index].c * inverseTurn};
        const double own = corners[index].nearness;
        depth = {depth.a + weight.a * own, depth.b + weight.b * own, depth.c + weight.c * own};
        lines[index] = weight.Grown(kSeamWidth);
    }
    const double steepness = std::abs(depth.a) + std::abs(depth.b);
    if (!(steepness + std::abs(depth.c) < 1e20)) return;
    constexpr double kNearPlane = 1 - 1e-5;
    if (!view.flattens && !all([](const Corner& at) { return at.nearness < at.w * kNearPlane; }))
        lines[3] = ScreenLine{-depth.a, -depth.b, kNearPlane - depth.c}.Grown(-pixel);

    CellRange range{0, columns - 1, 0, rows - 1};
    float farthest = 0;
    if (all([](const Corner& at) { return at.w > 1e-9; })) {
        Float4 low = Splat4(kInfinity), high = Splat4(-kInfinity);
        for (const Corner& at : corners) {
            const Float4 point = Float4{float(at.x), float(at.y), float(at.nearness), 0} / Splat4(float(at.w));
            low = Min(low, point);
            high = Max(high, point);
        }
        constexpr auto kGrowth = static_cast<float>(kSeamWidth);
        range = {Max(CellAt(low[0] - kGrowth, columns), 0), Min(CellAt(high[0] + kGrowth, columns), columns - 1),
                 Max(CellAt(low[1] - kGrowth, rows), 0), Min(CellAt(high[1] + kGrowth, rows), rows - 1)};
        farthest = low[2];
    }

    const double bias = steepness * pixel * view.slopeBias, rounding = steepness * pixel / 16;
    const double atOrigin = depth.c + Min(depth.a, 0.0) + Min(depth.b, 0.0) - bias - rounding;
    const auto lanes = [&](double ScreenLine::* term) {
        return Float4{float(lines[0].*term), float(lines[1].*term), float(lines[2].*term), float(lines[3].*term)};
    };
    Fill({lanes(&ScreenLine::a), lanes(&ScreenLine::b), lanes(&ScreenLine::c)},
         {float(depth.a), float(depth.b), float(atOrigin), farthest - float(bias)}, range);
}

void OcclusionBuffer::Fill(const Edges& edges, const Slope& slope, const CellRange& range) {
    // An edge bounds a row on the left or on the right, and is moved far out of the way of the other bound.
    constexpr float kFlattest = 1e-9f, kFarAway = 1e30f;
    float steps[4], notLeft[4], notRight[4];
    for (int lane = 0; lane < 4; ++lane) {
        const float a = Abs(edges.a[lane]) < kFlattest ? kFlattest : edges.a[lane];
        steps[lane] = -1 / a;
        notLeft[lane] = a > 0 ? 0 : -kFarAway;
        notRight[lane] = a > 0 ? kFarAway : 0;
    }
    const auto cellsInside = [&](Float4 atFirstCell) {
        const Float4 crossings = atFirstCell * Load4(steps);
        const float left = Clamp(GreatestLane(crossings + Load4(notLeft)), float(range.left), float(range.right + 1));
        const float right = Clamp(LeastLane(crossings + Load4(notRight)), float(range.left - 1), float(range.right));
        return std::pair(static_cast<int>(std::ceil(left)), static_cast<int>(std::floor(right)));
    };

    const Float4 zero = Splat4(0);
    const Float4 bestCorner = edges.c + Max(edges.a, zero) + Max(edges.b, zero);
    const Float4 worstCorner = edges.c + Min(edges.a, zero) + Min(edges.b, zero);
    const auto triangle = static_cast<uint32_t>(triangles.size());
    const size_t touchesBefore = touches.size();
    const float perColumn = slope.perColumn, least = slope.least;
    for (int row = range.bottom; row <= range.top; ++row) {
        const Float4 rise = edges.b * Splat4(float(row));
        const auto [first, last] = cellsInside(bestCorner + rise);
        auto [firstWhole, lastWhole] = cellsInside(worstCorner + rise);
        if (firstWhole > lastWhole) {
            firstWhole = last + 1;
            lastWhole = last;
        }
        const float atRow = slope.atOrigin + slope.perRow * float(row);
        const auto nearnessAt = [=](int column) { return Max(atRow + perColumn * float(column), least); };
        const int start = row * columns;
        float* cells = &nearness[start];
        for (int column = firstWhole; column <= lastWhole; ++column)
            cells[column] = Max(cells[column], nearnessAt(column));
        const auto touch = [&](int column) {
            if (nearnessAt(column) <= cells[column] || touches.size() == kMostTouches) return;
            const uint32_t next = std::exchange(firstTouches[start + column], static_cast<uint32_t>(touches.size()));
            touches.push_back({nearnessAt(column), triangle, next});
        };
        for (int column = first; column < firstWhole; ++column) touch(column);
        for (int column = lastWhole + 1; column <= last; ++column) touch(column);
    }
    if (touches.size() > touchesBefore) triangles.push_back(edges);
}

/// Finds how near the triangles that touch a cell cover it together.
void OcclusionBuffer::Settle(int column, int row) {
    const int cell = row * columns + column;
    settling.clear();
    for (uint32_t at = std::exchange(firstTouches[cell], kNoTouch); at != kNoTouch; at = touches[at].next)
        if (touches[at].nearness > nearness[cell]) settling.push_back(touches[at]);
    if (settling.size() < 2) return;
    std::sort(settling.begin(), settling.end(), [](const Touch& a, const Touch& b) {
        return a.nearness != b.nearness ? a.nearness > b.nearness : a.triangle < b.triangle;
    });
    settling.resize(Min(settling.size(), kMostTouchesOfACell));

    int steps = 512;
    const Piece whole{4, {{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
    nearness[cell] = Max(nearness[cell], CoveredTo(whole, 0, {float(column), float(row)}, steps));
}

/// The nearness of the farthest triangle that it takes to cover the piece. Zero if they leave some of it open, or if
/// finding out takes too many steps.
float OcclusionBuffer::CoveredTo(Piece piece, size_t firstTouch, Vec2 origin, int& steps) const {
    for (size_t index = firstTouch; index < settling.size() && steps > 0; ++index, --steps) {
        const Edges& edges = triangles[settling[index].triangle];
        const Float4 c = edges.c + edges.a * Splat4(origin.x) + edges.b * Splat4(origin.y);
        uint32_t excluding = 15, cutting = 0;
        for (const Vec2 corner : Span<const Vec2>(piece.corners, size_t(piece.count))) {
            const uint32_t outside =
                LessEqualMask(edges.a * Splat4(corner.x) + edges.b * Splat4(corner.y) + c, Splat4(0));
            excluding &= outside;
            cutting |= outside;
        }
        if (excluding != 0) continue;

        float covered = settling[index].nearness;
        for (; cutting != 0 && covered > 0 && piece.count > 0; cutting &= cutting - 1) {
            if (piece.count > Piece::kMostCorners) return 0;
            const int edge = LowestSetBit(cutting);
            const Piece rest = piece.Cut(edges.a[edge], edges.b[edge], c[edge]);
            if (rest.count > 0) covered = Min(covered, CoveredTo(rest, index + 1, origin, --steps));
        }
        return covered;
    }
    return 0;
}

bool OcclusionBuffer::Hides(Vec3 center, Vec3 halfSize) {
    if (isEmpty) return false;
    const float rounding = 2e-6f * Dot(Abs(center) + halfSize, Vec3{1, 1, 1});
    const Vec3 half = halfSize + Vec3{rounding, rounding, rounding};
    const auto atCorners = [&](Vec4 row) {
        const Float4 middle = Splat4(Dot(row.Xyz(), center) + row.w) + Splat4(row.x * half.x) * Float4{-1, 1, -1, 1} +
                              Splat4(row.y * half.y) * Float4{-1, -1, 1, 1};
        return std::array{middle - Splat4(row.z * half.z), middle + Splat4(row.z * half.z)};
    };
    const auto w = atCorners(toW), x = atCorners(toX), y = atCorners(toY), depth = atCorners(toNearness);
    if ((LessEqualMask(Splat4(1e-9f), w[0]) & LessEqualMask(Splat4(1e-9f), w[1])) != 15) return false;
    const Float4 back = Splat4(1) / w[0], front = Splat4(1) / w[1];
    const float nearest = GreatestLane(Max(depth[0] * back, depth[1] * front)) * (1 + 1e-5f) + depthRounding;
    const float margin = kBoxMargin * pixel;
    const float left = LeastLane(Min(x[0] * back, x[1] * front)) - margin;
    const float right = GreatestLane(Max(x[0] * back, x[1] * front)) + margin;
    const float bottom = LeastLane(Min(y[0] * back, y[1] * front)) - margin;
    const float top = GreatestLane(Max(y[0] * back, y[1] * front)) + margin;
    if (!(nearest < 1 && left <= right && bottom <= top)) return false;

    const CellRange range{Max(CellAt(left, columns), 0), Min(CellAt(right, columns), columns - 1),
                          Max(CellAt(bottom, rows), 0), Min(CellAt(top, rows), rows - 1)};
    for (int row = range.top; row >= range.bottom; --row) {
        const int start = row * columns;
        for (int column = range.left; column <= range.right; ++column) {
            const int cell = start + column;
            if (nearness[cell] > nearest) continue;
            if (firstTouches[cell] == kNoTouch) return false;
            Settle(column, row);
            if (nearness[cell] <= nearest) return false;
        }
    }
    return true;
}

} // namespace xg::render
