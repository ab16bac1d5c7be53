// A small picture of depth, drawn on the CPU, that says which boxes are certainly hidden.
#pragma once

#include "resources/occluder_shape.h"
#include "resources/shader_data.h"

#include <vector>

namespace xg::render {

/// How the device will draw a view's depth.
struct DepthView {
    Mat4 viewProjection;
    uint32_t width = 0, height = 0; ///< in pixels
    bool reversed = true;           ///< depth is 1 at the near plane, and not at the far one
    bool flattens = false;          ///< what is before the near plane is moved onto it, and not cut off
    float slopeBias = 0;            ///< as in the pipeline

    friend bool operator==(const DepthView&, const DepthView&) = default;
};

enum class DrawnSides : uint8_t { Anticlockwise, Clockwise, Both };

/// Each cell holds a depth behind which ALL of the cell is covered, so no gap is missed, however thin. A cell that no
/// one triangle covers keeps a list of those that touch it, and they are subtracted from it when a box first asks.
/// Depth is kept as nearness: 1 at the near plane and 0 at the far one, and linear across the picture.
class OcclusionBuffer {
public:
    /// Sets the measures below. It is cheap: cells are cleared by the first Draw.
    void Begin(const DepthView& depthView);
    void Draw(const Affine& pose, Span<const TriangleCorners> corners, DrawnSides sides);
    bool IsEmpty() const { return isEmpty; }
    /// Call after every Draw.
    bool Hides(Vec3 center, Vec3 halfSize);

    uint32_t CellCount() const { return static_cast<uint32_t>(columns * rows); }
    /// How many cells a metre spans where the distance is 1.
    float CellsPerMetre() const { return cellsPerMetre; }
    /// What perspective divides by at the nearest point of a box: its depth, or 1 in an orthographic view.
    float DistanceTo(Vec3 center, Vec3 halfSize) const {
        return Dot(toW.Xyz(), center) + toW.w - Dot(Abs(toW.Xyz()), halfSize);
    }
    bool IsOrthographic() const { return toW.Xyz() == Vec3{}; }

private:
    /// Four lines, one in each lane: a triangle's edges and the near plane. Inside, a * x + b * y + c >= 0.
    struct Edges {
        Float4 a, b, c;
    };
    struct Slope {
        float perColumn, perRow, atOrigin; ///< of the least nearness in a cell
        float least;
    };
    struct CellRange {
        int left, right, bottom, top; ///< inclusive
    };
    /// A triangle that covers part of a cell.
    struct Touch {
        float nearness;
        uint32_t triangle, next;
    };
    struct Corner;
    struct Piece;

    void DrawTriangle(const Corner (&corners)[3], DrawnSides sides);
    void Fill(const Edges& edges, const Slope& slope, const CellRange& range);
    void Settle(int column, int row);
    float CoveredTo(Piece piece, size_t firstTouch, Vec2 origin, int& steps) const;

    DepthView view;
    int columns = 0, rows = 0;
    Vec4 toX, toY, toW, toNearness; ///< from the world, before the division by W
    float pixel = 0;                ///< in cells
    float cellsPerMetre = 0, depthRounding = 0;
    bool isEmpty = true;

    std::vector<float> nearness;
    std::vector<uint32_t> firstTouches;
    std::vector<Touch> touches, settling;
    std::vector<Edges> triangles;
};

} // namespace xg::render
